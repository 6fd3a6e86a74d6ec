"""Agreeing on a new game's rules at the prompt, in players' words."""

from spades_log.cli.interactive.questions import agrees, ask
from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.game.cards import STANDARD_CARDS
from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import Options, checked_options, parse_typed_options
from spades_log.game.rules.presets import RULE_SETS, options_in_words
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.recorder.questions.about_game import doubt_about_floor
from spades_log.text import fold, listed, quoted
from spades_log.views.sentences.rules import describe_rules, numbered_rules, value_in_words
from spades_log.views.terminal.output import print_line, print_notice, print_text, width

_DECK_RULES = ("high_trumps", "removed")
# These stand for every rule at once.
_WHOLE_SETS = ("usual", "last")
_SAY_NOTHING = ("no", "a", "to", "is")


def choose_rules(names: Names, offered: Options, last_rules: Options | None) -> Setup:
    """Start from the rules on offer, and take changes until the table is content."""
    chooser = _Chooser(names, offered, last_rules)
    print_text()
    chooser.print_choices()
    while True:
        print_text()
        print_text(f"{chooser.setup.seating.title}. Rules: {describe_rules(chooser.setup)}.", "bold")
        answer = ask("Enter to play, or type a change:")
        if fold(answer) in ("", "y", "yes", "ok", "play"):
            return chooser.setup
        try:
            chooser.take(answer)
        except SpadesError as error:
            print_text(error.message, "red")


class _Chooser:
    def __init__(self, names: Names, offered: Options, last_rules: Options | None) -> None:
        self._names = names
        self.setup = setup_for(names, offered)
        self._set_with_deck = offered
        # Each name that may be typed for a whole set of rules, with a few words on it.
        self._sets: dict[str, tuple[str, Options]] = {"usual": ("the usual rules", {})}
        if last_rules and last_rules != offered:
            self._sets["last"] = "as in your last game", last_rules
        for name, table in _named_tables().items():
            summary = table.built_in.summary if table.built_in else "from your settings"
            self._sets[fold(name)] = summary, table.rules_for(names)

    def print_choices(self) -> None:
        print_text("For other rules, type one of these, or a rule, such as no nil, to 300 or boston:")
        for name, (summary, _) in self._sets.items():
            print_text(f"{name:<11} {summary}", indent=2)
        if self.setup.seating.variant.drawn:
            print_text(f"{'deal':<11} 13 cards each, with no draw", indent=2)
        print_text(f"{'list':<11} every rule, to pick by its number", indent=2)

    def take(self, answer: str) -> None:
        floor = self.setup.rules.floor
        self._take(answer)
        if self.setup.rules.floor != floor and (doubt := doubt_about_floor(self.setup.rules)):
            print_text(doubt.text)
            likelier, _ = doubt.floors.values()
            if agrees(doubt.title):
                self._change({"floor": likelier})

    def _take(self, answer: str) -> None:
        word = fold(answer)
        if word in self._sets:
            self._take_set(word)
        elif phrase := options_in_words(word):
            self._change(phrase)
        elif word in ("list", "change", "rules", "help", "?", "n", "no"):
            print_text("Type a rule's number to change it.")
            for line in numbered_rules(self.setup, width()):
                print_line(line)
        elif "=" in answer:
            self._change(parse_typed_options(answer.removeprefix("rule ")))
        else:
            name, value = _rule_and_value(word)
            self._change(_with_value(name, value) if value else self._ask_value(name))

    def _take_set(self, name: str) -> None:
        """Apply a named set of rules.

        A set with a deck of its own takes the place of the last such set. The table's other changes stay.
        """
        _, options = self._sets[name]
        kept = {} if name in _WHOLE_SETS else self.setup.options
        has_a_deck = not options.keys().isdisjoint(_DECK_RULES)
        if has_a_deck:
            outgoing = {*self._set_with_deck, *_DECK_RULES}
            kept = {rule: value for rule, value in kept.items() if rule not in outgoing}
        self.setup = setup_for(self._names, kept | options)
        if has_a_deck or name in _WHOLE_SETS:
            self._set_with_deck = options

    def _ask_value(self, name: str) -> Options:
        rule = RULES[name]
        print_text(rule.meaning)
        takes = _takes(name)
        while value := ask(f"{rule.label} ({takes}) [{value_in_words(getattr(self.setup.rules, name))}]:"):
            try:
                return checked_options({name: value})
            except SpadesError:
                print_text(f"Type {takes}, or just Enter to leave it.", "red")
        return {}

    def _change(self, changes: Options) -> None:
        options = self.setup.options | changes
        is_a_short_deck = self.setup.rules.dealt and len(self.setup.deck.cards) < len(STANDARD_CARDS)
        if changes == {"high_trumps": []} and not is_a_short_deck:
            # Without jokers, the cards that made way for them come back.
            options.pop("removed", None)
        try:
            self.setup = setup_for(self._names, options)
        except SpadesError as error:
            unchanged = [name for name in _DECK_RULES if name not in changes]
            if len(unchanged) != 1 or self.setup.rules.dealt:
                raise
            # Jokers and the cards that make way for them can only change together.
            print_text(error.message)
            self.setup = setup_for(self._names, options | self._ask_value(unchanged[0]))


def _named_tables() -> dict[str, home.NamedTable]:
    """The tables on offer. If the settings have a mistake, just the built-in ones, so that a game can still start."""
    try:
        return {name: home.named_table(name) for name in home.table_names()}
    except SpadesError as error:
        print_notice(error)
        return {name: home.NamedTable(built_in=rule_set) for name, rule_set in RULE_SETS.items()}


def _with_value(name: str, value: str) -> Options:
    try:
        return checked_options({name: value})
    except SpadesError:
        raise SpadesError(f'"{RULES[name].label}" takes {_takes(name)}, not {quoted(value)}.') from None


def _takes(name: str) -> str:
    return "yes or no" if isinstance(RULES[name].default, bool) else RULES[name].takes


def _rule_and_value(answer: str) -> tuple[str, str]:
    """Read a rule's name and value from `4`, `boston`, or `points to win 300`. The value may be empty."""
    words = answer.replace(":", " ").split()
    for size in range(len(words), 0, -1):
        matches = _rules_called(" ".join(words[:size]))
        if len(matches) == 1:
            return matches[0], " ".join(words[size:])
        if matches:
            numbered = [f"{list(RULES).index(name) + 1} ({RULES[name].label})" for name in matches]
            raise SpadesError(f"Type the number of the one that you mean: {listed(numbered, 'or')}.")
    raise SpadesError(f"No rule or set is called {quoted(answer)}. Type list to see every rule.")


def _rules_called(words: str) -> list[str]:
    for number, (name, rule) in enumerate(RULES.items(), 1):
        if words in (str(number), name, name.replace("_", " "), fold(rule.label)):
            return [name]
    if words.isdigit() or words in _SAY_NOTHING:
        return []
    return [name for name, rule in RULES.items() if f" {words}" in f" {fold(rule.label)}"]
