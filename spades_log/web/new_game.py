"""The screens that come before a game: who plays, and by which rules."""

import json
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.game.cards import JOKERS, STANDARD_CARDS
from spades_log.game.fields import MAX_NAME
from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import Options, checked_options
from spades_log.game.seating import Names, parse_names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import PARTNERS, TWO, Variant, variant_for
from spades_log.text import fold, person_key
from spades_log.views.sentences.rules import rules_in_phrases
from spades_log.views.terminal.output import safe
from spades_log.web.params import Params
from spades_log.web.requests import Start, checked_setup, for_players
from spades_log.web.screens import link
from spades_log.web.summaries import Summary

_MOST_REMEMBERED = 16
_USUAL, _LAST_TIME = "Usual", "As last time"
# The rules that choose a variant. This screen asks for them, and the form of rules does not.
_ASKED_HERE = ("solo", "dealt")
_EVERY_CARD = (*STANDARD_CARDS, *JOKERS)
_BETWEEN_NAMES = re.compile(r"\s*(?:[,;](?!\s*[js]r\b)|\svs?\.?\s)\s*", re.IGNORECASE)
_BETWEEN_PARTNERS = re.compile(r"\s*[&+]\s*|\s+and\s+", re.IGNORECASE)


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
    # The player who is being told from a namesake.
    to_rename: str | None
    summary: str
    # What is wrong with the name that was last typed, and with the rules.
    name_problem: str | None
    problem: str | None

    @property
    def variant(self) -> Variant:
        return variant_for(len(self.players), **{name: bool(self.options.get(name)) for name in _ASKED_HERE})


def new_game_form(params: Params, past: Sequence[Summary], usual: Options) -> NewGameForm:
    """Read the form so far from its address. `usual` are the rules that the server was started with."""
    past = [game for game in past if not game.is_empty]
    known = {fold(name) for game in past for name in game.players}
    players, name_problem = _players_in(_names_meant(params.getlist("p"), known))
    first, to_rename = params.get("first"), params["again"] if params.get("again") in players else None
    if to_rename and "renamed" in params:
        renamed = " ".join(params["renamed"].split()) or to_rename
        others = [name for name in players if name != to_rename]
        name_problem = _players_in([*others, renamed])[1]
        if fold(renamed) == fold(to_rename):
            name_problem = f"Add a letter or two, as in {to_rename} B."
        if not name_problem:
            players[players.index(to_rename)] = renamed
            first, to_rename = renamed if first == to_rename else first, None
    names = Names(tuple(players))
    sets = dict(_rule_sets(names, past, usual))
    chosen = params["set"] if params.get("set") in sets else next(iter(sets))
    choices = {name: params.get(name) for name in ("then", "set", "rules", *_ASKED_HERE, "sure")} | {"first": first}
    changes = options_in(params.get("rules", "{}"))
    if "edited" in params and len(players) >= TWO.size:
        before = sets[chosen] | changes
        choices |= {name: "1" for name in _ASKED_HERE if before.get(name) and name not in params}
        if chosen == _LAST_TIME:
            # That set goes when the players change, and these rules must stay.
            chosen = _USUAL
        changes = _changed(names, sets[chosen], options_in(params["edited"]))
        choices |= {"set": chosen, "rules": json.dumps(changes) if changes else None}
    options = sets[chosen] | changes | {name: choices[name] == "1" for name in _ASKED_HERE if choices[name] is not None}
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
        dealer=players.index(first) if first in players else 0,
        to_rename=to_rename,
        summary=rules_in_phrases(setup) if setup else "",
        name_problem=name_problem,
        problem=problem,
    )


def address_of_form(start: Start, **more: str) -> str:
    """Give the address of the form as it was when this game was asked for."""
    rules = {name: value for name, value in start.rules.items() if name not in _ASKED_HERE}
    return link(
        "new",
        p=start.players,
        set=_USUAL,
        rules=json.dumps(rules) if rules else None,
        solo=1 if start.rules.get("solo") else None,
        dealt=1 if start.rules.get("dealt") else None,
        first=start.players[start.dealer % len(start.players)],
        **more,
    )


def _names_meant(typed: Sequence[str], known: Container[str]) -> list[str]:
    """Part several names that were typed as one, and seat two pairs as partners. A known name stays whole."""

    def split(pattern: re.Pattern[str], text: str) -> list[str]:
        return [text] if fold(text) in known else [part for part in pattern.split(text) if part]

    entries = [entry for text in typed for entry in split(_BETWEEN_NAMES, " ".join(text.split()))]
    pairs = [split(_BETWEEN_PARTNERS, entry) for entry in entries]
    if [len(pair) for pair in pairs] == [2, 2]:
        (first, third), (second, fourth) = pairs
        return [first, second, third, fourth]
    if len(entries) == 1 and "&" in entries[0] and len(pairs[0]) == 2:
        # The other pair is still to come.
        return entries
    return [name for pair in pairs for name in pair]


def _players_in(typed: Sequence[str]) -> tuple[list[str], str | None]:
    players: list[str] = []
    problem = None
    for name in typed:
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


def options_in(text: str) -> Options:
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
    last = next(iter(games_of(names.players, past)), None)
    if last and last.options:
        yield _LAST_TIME, last.options
    yield _USUAL, {}
    with suppress(SpadesError):
        for name in home.table_names():
            yield name.capitalize(), home.named_table(name).rules_for(names)


def games_of(players: Sequence[str], games: Sequence[Summary]) -> list[Summary]:
    """Pick the games of just these people, however they sat."""
    aliases = home.usable_aliases()
    people = {person_key(name, aliases) for name in players}
    return [game for game in games if {person_key(name, aliases) for name in game.players} == people]


def _remembered(past: Sequence[Summary]) -> list[str]:
    names = [name for game in past for name in game.players]
    with suppress(SpadesError):
        for table in map(home.named_table, home.table_names()):
            names += parse_names(table.players).players if table.players else ()
    aliases, first_spellings = home.usable_aliases(), dict[str, str]()
    for name in (aliases.get(fold(name), name) for name in names):
        first_spellings.setdefault(fold(name), name)
    return sorted(list(first_spellings.values())[:_MOST_REMEMBERED], key=fold)


def setup_on_form(form: NewGameForm) -> Setup:
    return _setup_to_edit(Names(tuple(form.players)), form.options)


def _setup_to_edit(names: Names, options: Options) -> Setup:
    """Give a setup to show, even with rules that make no game, so that they can be put right."""
    with suppress(SpadesError):
        return setup_for(names, checked_options(options))
    usual = setup_for(names, {name: bool(options.get(name)) for name in _ASKED_HERE})
    chosen: Options = {}
    for name, value in options.items():
        if isinstance(RULES[name].default, tuple):
            chosen[name] = tuple(card for card in value if card in _EVERY_CARD) if isinstance(value, list) else ()
        else:
            chosen[name] = value
    return usual._replace(rules=replace(usual.rules, **chosen))
