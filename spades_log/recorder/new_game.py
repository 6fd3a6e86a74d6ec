"""The first events of a game, and of its rematch."""

import os
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.setup import Setup, setup_for
from spades_log.log.events import Game, Uncounted, format_for, format_needed
from spades_log.log.marks import Meta
from spades_log.log.reader import LoggedGame, check_reads_back
from spades_log.log.timeline import Origin
from spades_log.log.writer import slug
from spades_log.recorder import commands
from spades_log.recorder.plan import plan
from spades_log.recorder.state import RecordedGame
from spades_log.referee.results import JudgedGame


class NewGame(NamedTuple):
    setup: Setup
    dealer: int = 0
    # When it was played, if that is not today.
    day: date | None = None
    uncounted: Uncounted | None = None
    meta: Meta = None


def new_game_event(
    setup: Setup, now: datetime, random_bytes: int = 2, day: date | None = None, uncounted: Uncounted | None = None
) -> Game:
    """The event that begins a game. The id's random ending need only tell apart one table's games of one day."""
    names, day = setup.seating.names, day or now.date()
    if uncounted == "practice":
        # One name may play the same bots many times a day, on phones that know nothing of each other.
        random_bytes = max(random_bytes, 4)
    parts = [day.isoformat(), slug(" ".join(setup.seating.side_names)), os.urandom(random_bytes).hex()]
    game_id = "-".join(part for part in parts if part)
    game = Game(format_for(setup), game_id, names.players, names.teams, day, setup.options or None, uncounted, at=now)
    game = replace(game, format=max(game.format, format_needed(game)))
    check_reads_back(game)
    return game


def begin_game(event: Game, dealer: int, now: datetime, file: str = "", line: int = 1) -> RecordedGame:
    game = RecordedGame(LoggedGame(Origin(file), [event], [line]))
    if not dealer:
        return game
    return plan(game, commands.Entry([commands.NameDealer(event.players[dealer])]), now=now).game


def rematch_of(game: JudgedGame) -> NewGame:
    """The same table's next game. If a past evening's game has just been copied in, the next is of that evening too."""
    if not game.finished:
        raise SpadesError("This game is not over.", hint="To stop it early, type: end")
    if game.timeline.is_practice:
        raise SpadesError("A game against the bots has no rematch.", hint="For another: spades-log play")
    if not game.timeline.counts:
        raise SpadesError("This pad is only being checked, so it has no rematch. Keep it first, or start a new game.")
    opening = game.timeline.game
    is_copied_today = opening.at is not None and opening.at.date() == date.today() != opening.date
    dealer = game.setup.next_dealer(game.hands[0].moves.dealer if game.hands else 0)
    setup = setup_for(game.seating.names_now, game.setup.options)
    return NewGame(setup, dealer, opening.date if is_copied_today else None)
