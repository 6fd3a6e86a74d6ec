"""Corrections to the `game` event: its rules, its date, and the spelling of its names."""

from dataclasses import replace
from datetime import date

from spades_log.errors import SpadesError
from spades_log.game.rules.options import Options, format_options
from spades_log.game.seating import Names, replaced
from spades_log.game.setup import setup_for
from spades_log.log.dates import long_date
from spades_log.log.events import Amend, format_for
from spades_log.log.reader import LoggedGame
from spades_log.log.rename import all_names
from spades_log.log.timeline import game_versions
from spades_log.referee.results import JudgedGame
from spades_log.text import fold, quoted


def change_rules(game: JudgedGame, changes: Options) -> tuple[Amend, str]:
    """The amendment, and what it does in words."""
    event = game.timeline.game
    setup = setup_for(event.names, (event.rules or {}) | changes)
    if setup.options == game.setup.options:
        raise SpadesError("The game already has those rules.")
    description = f"The rules become: {', '.join(format_options(setup.options)) or 'the defaults'}."
    amended = replace(event, rules=setup.options or None, format=max(event.format, format_for(setup)))
    return Amend(1, (amended,), description), description


def fix_date(game: JudgedGame, day: date) -> tuple[Amend, str]:
    if day == game.timeline.game.date:
        raise SpadesError("That is what the log already says.")
    description = f"The date becomes {long_date(day)}."
    return Amend(1, (replace(game.timeline.game, date=day),), description), description


def rename(logged: LoggedGame, game: JudgedGame, old: str, new: str) -> tuple[Amend, str]:
    event = game.timeline.game
    if new == old:
        raise SpadesError("That is what the log already says.")
    place = all_names(event).index(old)
    for version in game_versions(logged.events):
        for other_place, name in enumerate(all_names(version)):
            if other_place != place and fold(name) == fold(new):
                raise SpadesError(f"{quoted(new)} already names {all_names(event)[other_place]}. Choose another name.")
    names = _renamed_names(game, old, new)
    description = f"{old} becomes {new}."
    return Amend(1, (replace(event, players=names.players, teams=names.teams),), description), description


def _renamed_names(game: JudgedGame, old: str, new: str) -> Names:
    seating, team = game.seating, game.seating.team_named(old)
    if team is not None:
        first, second = replaced(seating.side_names, team, new)
        return Names(seating.players, (first, second))
    players = replaced(seating.players, seating.seat_named(old), new)
    if seating.names.teams is None:
        return Names(players)
    # A team that is called after its players follows their spelling.
    unnamed = setup_for(Names(players)).seating
    first, second = (
        unnamed.side_names[side] if name == seating.joined_names(side) else name
        for side, name in enumerate(seating.side_names)
    )
    return Names(players, (first, second))
