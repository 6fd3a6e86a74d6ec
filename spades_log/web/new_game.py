"""The screens that come before a game: who plays, and by which rules."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.game.cards import JOKERS, STANDARD_CARDS
from spades_log.game.fields import MAX_NAME
from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import Options, checked_options
from spades_log.game.seating import Names, parse_names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import PARTNERS, TWO
from spades_log.text import fold
from spades_log.views.sentences.rules import rules_in_phrases
from spades_log.views.terminal.output import safe
from spades_log.web.params import Params
from spades_log.web.requests import checked_setup, for_players
from spades_log.web.summaries import Summary

_MOST_REMEMBERED = 16
_USUAL, _LAST_TIME = "Usual", "As last time"
_EVERY_CARD = (*STANDARD_CARDS, *JOKERS)
# The cards that tables raise above the ace, highest first, and those that they take out to make room.
_CARDS_OFFERED = {"high_trumps": ("BJ", "LJ", "2D", "2H", "2C", "2S"), "removed": ("2C", "2D", "2H", "2S", "3C")}


class RuleField(NamedTuple):
    """One house rule on the form. `kind` is choice, cards or number."""

    name: str
    label: str
    kind: str
    value: Any
    choices: dict[str, str]
    may_be_empty: bool
    is_signed: bool


class NewGameForm(NamedTuple):
    players: Sequence[str]
    remembered: Sequence[str]
    sets: Sequence[str]
    # What the address must keep of the choices so far: a set of rules, the changes to it, the sides and the dealer.
    choices: dict[str, str | None]
    chosen_set: str
    options: Options
    setup: Setup | None
    dealer: int
    summary: str
    # What is wrong with the name that was last typed, and with the rules.
    name_problem: str | None
    problem: str | None


def new_game_form(params: Params, past: Sequence[Summary], usual: Options) -> NewGameForm:
    """Read the form so far from its address. `usual` are the rules that the server was started with."""
    past = [game for game in past if not game.is_empty]
    players, name_problem = _players_in(params)
    names = Names(tuple(players))
    sets = dict(_rule_sets(names, past, usual))
    chosen = params["set"] if params.get("set") in sets else next(iter(sets))
    choices = {name: params.get(name) for name in ("then", "set", "rules", "solo", "first", "sure")}
    changes = _options_in(params.get("rules", "{}"))
    if "edited" in params and len(players) >= TWO.size:
        if chosen == _LAST_TIME:
            # That set goes when the players change, and these rules must stay.
            chosen, changes = _USUAL, sets[chosen] | changes
        changes = _changed(names, sets[chosen], _options_in(params["edited"]))
        choices |= {"set": chosen, "rules": json.dumps(changes) if changes else None}
    options = sets[chosen] | changes
    if "solo" in params:
        options |= {"solo": params["solo"] == "1"}
    setup, problem = None, None
    if len(players) >= TWO.size:
        try:
            setup = checked_setup(names, options)
        except SpadesError as error:
            problem = for_players(error)
    return NewGameForm(
        players=players,
        remembered=[name for name in _remembered(past) if fold(name) not in map(fold, players)],
        sets=list(sets),
        choices=choices,
        chosen_set=chosen,
        options=options,
        setup=setup,
        dealer=players.index(params["first"]) if params.get("first") in players else 0,
        summary=rules_in_phrases(setup) if setup else "",
        name_problem=name_problem,
        problem=problem,
    )


def _players_in(params: Params) -> tuple[list[str], str | None]:
    players: list[str] = []
    problem = None
    for name in filter(None, (" ".join(typed.split()) for typed in params.getlist("p"))):
        if fold(name) in map(fold, players):
            problem = f"{name} is playing already. If there are two, add an initial to one."
        elif len(players) == PARTNERS.size:
            problem = f"{name} was not added: a game has four players at most."
        elif len(name) > MAX_NAME or name != safe(name):
            problem = f"That name was not added. A name has {MAX_NAME} ordinary characters at most."
        else:
            players.append(name)
    return players, problem


def _changed(names: Names, of_set: Options, edited: Options) -> Options:
    """Keep the rules that were changed. The form sends every one, but the rest depend on the players."""
    before = _setup_to_edit(names, of_set).rules
    changes = {}
    for name, typed in edited.items():
        with suppress(SpadesError):
            typed = checked_options({name: typed})[name]
        if (tuple(typed) if isinstance(typed, list) else typed) != getattr(before, name):
            changes[name] = typed
    return changes


def _options_in(text: str) -> Options:
    """Read rules from JSON. Their values stay as they were typed, right or wrong."""
    try:
        rules = json.loads(text)
    except (ValueError, RecursionError):
        rules = None
    if not isinstance(rules, dict) or not rules.keys() <= RULES.keys():
        raise SpadesError("Those rules cannot be read.")
    return rules


def _rule_sets(names: Names, past: Sequence[Summary], usual: Options) -> Iterator[tuple[str, Options]]:
    """List the sets of rules to choose from. The first is chosen already."""
    if usual:
        yield "Ours", usual
    people = set(map(fold, names.players))
    last = next((game for game in past if set(map(fold, game.players)) == people), None)
    if last and last.options:
        yield _LAST_TIME, last.options
    yield _USUAL, {}
    with suppress(SpadesError):
        for name in home.table_names():
            yield name.capitalize(), home.named_table(name).rules_for(names)


def _remembered(past: Sequence[Summary]) -> list[str]:
    names = [name for game in past for name in game.players]
    with suppress(SpadesError):
        for table in map(home.named_table, home.table_names()):
            names += parse_names(table.players).players if table.players else ()
    first_spellings: dict[str, str] = {}
    for name in names:
        first_spellings.setdefault(fold(name), name)
    return sorted(list(first_spellings.values())[:_MOST_REMEMBERED], key=fold)


def rule_fields(setup: Setup, in_a_game: bool = False) -> list[RuleField]:
    fields = []
    for name, rule in RULES.items():
        value = getattr(setup.rules, name)
        if name == "solo" and (setup.seating.size != PARTNERS.size or not in_a_game):
            continue
        if isinstance(rule.default, bool):
            kind, value, choices = "choice", str(value).lower(), {"true": "yes", "false": "no"}
        elif isinstance(rule.default, tuple):
            offered = _CARDS_OFFERED.get(name, ())
            cards = offered if value == tuple(card for card in offered if card in value) else (*value, *offered)
            kind, choices = "cards", dict.fromkeys(cards, "")
        elif rule.choices:
            kind, choices = "choice", dict(rule.choices)
        else:
            kind, choices = "number", {}
        fields.append(RuleField(name, rule.label, kind, value, choices, rule.default is None, rule.may_be_negative))
    return fields


def form_fields(form: NewGameForm) -> list[RuleField]:
    return rule_fields(_setup_to_edit(Names(tuple(form.players)), form.options))


def _setup_to_edit(names: Names, options: Options) -> Setup:
    """Give a setup to show, even with rules that make no game, so that they can be put right."""
    with suppress(SpadesError):
        return setup_for(names, checked_options(options))
    usual = setup_for(names)
    chosen: Options = {}
    for name, value in options.items():
        if isinstance(RULES[name].default, tuple):
            chosen[name] = tuple(card for card in value if card in _EVERY_CARD) if isinstance(value, list) else ()
        else:
            chosen[name] = value
    return usual._replace(rules=replace(usual.rules, **chosen))
