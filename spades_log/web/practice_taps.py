"""The taps of a game against the bots. Each names the place in the game that it is for, and not a version."""

from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.practice.game import Practice, noting_points_lost, place_in
from spades_log.recorder import commands
from spades_log.referee.results import JudgedGame
from spades_log.web.requests import Tap
from spades_log.web.room import Room
from spades_log.web.shared_game import MovedOn, SharedGame

PRACTICE_TAPS = ("choose", "bots-move", "take-back", "points-lost")


def take_practice_tap(room: Room, shared: SharedGame, tap: Tap) -> SharedGame:
    """The bots think before the log's lock is taken, so nobody waits for them."""
    before = shared.recorded.judged
    if tap.do not in PRACTICE_TAPS:
        raise SpadesError("This game is against the bots, so nothing in it is recorded or corrected by hand.")
    bots_moves = _practice_at(tap, before).bots_moves(room.think) if tap.do == "bots-move" else None

    def entry_for(now: SharedGame) -> commands.Entry | None:
        game = now.recorded.judged
        if now.version_made_by(tap.digest):
            return None
        if bots_moves and place_in(game) != place_in(before):
            raise _moved_on()
        entry = bots_moves or _entry_of(tap, game)
        return entry and replace(entry, tap=tap.digest)

    return room.submit(shared, None, entry_for)[0]


def _entry_of(tap: Tap, game: JudgedGame) -> commands.Entry | None:
    if tap.do == "points-lost":
        return noting_points_lost(game, tap.needs("hand"), tap.needs("lost"))
    if tap.do == "choose":
        return _practice_at(tap, game).answer(tap.cards if tap.choice is None else tap.choice)
    # The bots may have moved since, and that changes nothing about what is taken back.
    practice = Practice(game)
    if practice.place_of_own_move != tap.needs("place"):
        raise _moved_on()
    return practice.take_back()


def _practice_at(tap: Tap, game: JudgedGame) -> Practice:
    if place_in(game) != tap.needs("place"):
        raise _moved_on()
    return Practice(game)


def _moved_on() -> MovedOn:
    return MovedOn("The game has moved on", "This is how it stands.")
