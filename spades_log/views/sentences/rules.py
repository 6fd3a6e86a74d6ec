"""House rules in players' words."""

from textwrap import wrap

from spades_log.game.cards import format_card, format_cards
from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import format_options
from spades_log.game.setup import Setup
from spades_log.text import listed

_COLUMN = 39
_OFF = {"nil": "no Nil", "blind_nil": "no Blind Nil", "break_spades": "spades may be led at any time"}
_JOKER_WORDS = {"BJ": "the big joker", "LJ": "the little joker"}
_IF_ONE = {"hands": "one hand", "max_sets": "one set loses the game", "sets_in_a_row": "one set loses the game"}
_PHRASES = {
    "solo": "no partners",
    "target": "game to {}",
    "floor": "a side loses at {}",
    "hands": "{} hands at most",
    "max_sets": "{} sets lose the game",
    "sets_in_a_row": "{} sets in a row lose the game",
    "ten_win": "a made bid of 10 or more scores {}",
    "ten_loss": "a failed bid of 10 or more costs {}",
    "both_nil": "two Nils on a side win or lose {} together",
    "min_total": "a hand is thrown in if its bids are under {}",
    "bidding": "{} bidding",
    "min_bid": "a side must bid {} or more",
    "blind_bid": "blind bids of {} or more",
    "blind_behind": "blind only when {} behind",
    "high_trumps": "the top spades are {}",
    "removed": "without {}",
    "dealt": "no draw",
    "club_lead": "the lowest club leads",
    "boston_wins": "a Boston wins the game",
}


def value_in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return format_cards(value) or "none"
    return "none" if value is None else str(value)


def _rule_in_words(setup: Setup, name: str) -> str:
    return f"{RULES[name].label}: {value_in_words(getattr(setup.rules, name))}"


def rules_changed(setup: Setup) -> list[str]:
    return [_rule_in_words(setup, name) for name in setup.options]


def describe_rules(setup: Setup) -> str:
    """What differs from the usual rules."""
    return _described(setup, rules_changed(setup))


def rules_in_phrases(setup: Setup) -> str:
    """What differs from the usual rules, for a page, where a rule's name is of no use since nobody types it."""
    phrases = []
    for name in setup.options:
        value = getattr(setup.rules, name)
        phrase = _OFF.get(name) if not value else _PHRASES.get(name, "").format(_value_on_a_page(value))
        if value == 1:
            phrase = _IF_ONE.get(name, phrase)
        phrases.append(phrase or RULES[name].common.get(value) or _rule_in_words(setup, name))
    return _described(setup, phrases)


def _value_on_a_page(value: object) -> str:
    if isinstance(value, tuple):
        return listed(_JOKER_WORDS.get(card) or format_card(card) for card in value)
    return value_in_words(value)


def _described(setup: Setup, changed: list[str]) -> str:
    described = "; ".join(changed) or f"the usual ones, to {setup.rules.target}"
    if setup.seating.variant.deck_size is None:
        # The deck is made to fit the table, so the table needs to be told.
        is_said = setup.rules.dealt or not setup.rules.removed
        without = "" if is_said else f", without {listed(map(format_card, setup.rules.removed))}"
        described += f". Deal {setup.hand_size} cards each{without}"
    return described


def numbered_rules(setup: Setup, columns: int) -> list[str]:
    """Every rule with its value, side by side where there is room. Only two players are offered `dealt`."""
    offered = [(number, name) for number, name in enumerate(RULES, 1) if name != "dealt" or setup.seating.size == 2]
    entries = [f"{number:>2} {_rule_in_words(setup, name)}" for number, name in offered]
    if columns < 2 * _COLUMN:
        return entries
    half = (len(entries) + 1) // 2
    left, right = entries[:half], [*entries[half:], ""]
    return [f"{one:<{_COLUMN}}{other}".rstrip() for one, other in zip(left, right, strict=False)]


def rules_in_force(setup: Setup, columns: int) -> list[str]:
    """List the rules for the recorder: this table's own, and then the others in the form that `rule` takes."""
    own = setup.options
    lines = [f"This game's rules are the usual ones{', except:' if own else '.'}"]
    for name, typed in zip(own, format_options(own), strict=True):
        lines.append(f"  {_rule_in_words(setup, name)}".ljust(_COLUMN) + f" {typed}")
    others = format_options({name: getattr(setup.rules, name) for name in RULES if name not in own})
    return [*lines, "", *wrap(f"As usual: {' '.join(others)}", columns - 1), "To correct one: rule NAME=VALUE"]
