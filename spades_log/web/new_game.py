"""The screens that come before a game: who plays, and by which rules."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.game.fields import MAX_NAME
from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import Options, checked_options
from spades_log.game.seating import Names, parse_names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import PARTNERS, TWO
from spades_log.referee.results import JudgedGame
from spades_log.text import fold
from spades_log.views.sentences.rules import rules_in_phrases
from spades_log.web.params import Params

_MOST_REMEMBERED = 16
# The cards that tables raise above the ace, highest first, and those that they take out to make room.
_CARDS_OFFERED = {"high_trumps": ("BJ", "LJ", "2D", "2H", "2C", "2S"), "removed": ("2C", "2D", "2H", "2S", "3C")}


class RuleField(NamedTuple):
    """`kind` is choice, cards or number."""

    name: str
    label: str
    kind: str
    value: Any
    choices: dict[str, str]
    may_be_empty: bool


class NewGameForm(NamedTuple):
    players: Sequence[str]
    remembered: Sequence[str]
    # Each set of rules: its name, and whether it is the one chosen.
    sets: Sequence[tuple[str, bool]]
    options: Options
    setup: Setup | None
    summary: str
    problem: str | None


def new_game_form(params: Params, past: Sequence[JudgedGame], usual: Options) -> NewGameForm:
    """`usual` are the rules that the server was started with."""
    typed = (name.strip()[:MAX_NAME] for name in params.getlist("p"))
    players = list({fold(name): name for name in typed if name and name.isprintable()}.values())[: PARTNERS.size]
    names = Names(tuple(players))
    sets = dict(_rule_sets(names, past, usual))
    options = _options_in(params) if "rules" in params else sets.get(params.get("set", ""), next(iter(sets.values())))
    if "solo" in params:
        options = options | {"solo": params["solo"] == "1"}
    setup, problem = None, None
    if len(players) >= TWO.size:
        try:
            setup = setup_for(names, options)
        except SpadesError as error:
            problem = error.message
    chosen = "" if "rules" in params else params.get("set", next(iter(sets)))
    offered = [(name, name == chosen) for name in sets]
    remembered = [name for name in _remembered(past) if fold(name) not in map(fold, players)]
    return NewGameForm(players, remembered, offered, options, setup, rules_in_phrases(setup) if setup else "", problem)


def _options_in(params: Params) -> Options:
    try:
        rules = json.loads(params["rules"])
    except (ValueError, RecursionError):
        rules = None
    if not isinstance(rules, dict):
        raise SpadesError("Those rules cannot be read.")
    return checked_options(rules)


def _rule_sets(names: Names, past: Sequence[JudgedGame], usual: Options) -> Iterator[tuple[str, Options]]:
    """The first is the one that is offered."""
    if usual:
        yield "Ours", usual
    people = set(map(fold, names.players))
    last = next((game for game in past if set(map(fold, game.seating.players)) == people), None)
    if last and last.setup.options:
        yield "As last time", last.setup.options
    yield "Usual", {}
    with suppress(SpadesError):
        for name in home.table_names():
            yield name.capitalize(), home.named_table(name).rules_for(names)


def _remembered(past: Sequence[JudgedGame]) -> list[str]:
    names = [name for game in past for name in game.seating.players]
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
        if isinstance(value, bool):
            kind, value, choices = "choice", str(value).lower(), {"true": "yes", "false": "no"}
        elif isinstance(value, tuple):
            offered = _CARDS_OFFERED.get(name, ())
            cards = offered if value == tuple(card for card in offered if card in value) else (*value, *offered)
            kind, choices = "cards", dict.fromkeys(cards, "")
        elif isinstance(value, str):
            kind, choices = "choice", dict(rule.choices)
        else:
            kind, choices = "number", {}
        fields.append(RuleField(name, rule.label, kind, value, choices, may_be_empty=rule.default is None))
    return fields


def setup_to_edit(form: NewGameForm) -> Setup:
    """Rules that make no game must still be shown, so that they can be put right."""
    if form.setup:
        return form.setup
    usual = setup_for(Names(tuple(form.players)))
    chosen: Options = {name: tuple(value) if isinstance(value, list) else value for name, value in form.options.items()}
    return usual._replace(rules=replace(usual.rules, **chosen))
