"""Games and matches between a program's functions and our bots."""

import datetime
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

from spades_log.analysis.bots.levels import PLAYERS, Level, good, level_named
from spades_log.analysis.coach.results import Choice
from spades_log.analysis.play.loop import play_game
from spades_log.analysis.play.match import MatchResult, match_setup, mirrored_lead
from spades_log.analysis.play.shuffle import Shuffler, new_seed
from spades_log.analysis.play.turn import Answer, Player, Turn
from spades_log.api.errors import IllegalMove, illegal_move, translate_errors
from spades_log.api.game import Game, names_of
from spades_log.api.view import View, turn_of, view_of
from spades_log.errors import SpadesError
from spades_log.game.rules.options import checked_options
from spades_log.game.seating import SEAT_NAMES, Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import variant_for
from spades_log.log import events
from spades_log.log.reader import LoggedGame, check_reads_back
from spades_log.log.timeline import Origin
from spades_log.recorder.state import RecordedGame
from spades_log.referee.findings import Code
from spades_log.text import listed

Chooser = Callable[[View], Any]


@dataclass(frozen=True)
class _Bot:
    level: Level

    def __call__(self, view: View) -> Answer:
        return PLAYERS[self.level](turn_of(view))

    def __repr__(self) -> str:
        return f"bot({self.level!r})"


@translate_errors
def bot(level: str = "good") -> Chooser:
    """One of our players, "easy", "good" or "coach". It is a function of a view, so one of your own may ask it."""
    if not isinstance(level, str):
        raise TypeError('bot takes a level, and gives the player: write bot("good"), with its brackets.')
    return _Bot(level_named(level))


def play(players: Mapping[str, Chooser], rules: Mapping[str, Any] | None = None, seed: int | None = None) -> Game:
    """Play a whole game. `players` are in seat order, each a name and a function that chooses from a `View`."""
    if not isinstance(players, Mapping):
        raise TypeError('Give each player by name, as in play({"Me": my_function, "Bot": bot("good")}).')
    setup, seed = _setup_of_game(list(players), rules), _checked_seed(seed)
    seats = [_as_a_player(chooser) for chooser in players.values()]
    moves = play_game(setup, partial(Shuffler.of, seed), lambda _: seats)
    log: list[events.Event] = [_game_event(setup, seed, moves), *moves]
    return Game(RecordedGame(LoggedGame(Origin(), log, range(1, len(log) + 1))))


def match(
    first: Chooser,
    second: Chooser,
    deals: int = 200,
    seats: int = 2,
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> MatchResult:
    """Play each deal once from every side, `first` on that side and `second` in every other seat."""
    if isinstance(deals, bool) or not isinstance(deals, Integral) or deals < 1:
        raise SpadesError(f"deals is a whole number from 1, not {deals!r}.")
    setup, seed = _setup_of_match(seats, rules), _checked_seed(seed)
    ours, theirs = _as_a_player(first, "The first player"), _as_a_player(second, "The second player")
    return MatchResult.of([mirrored_lead(setup, ours, theirs, seed, number) for number in range(1, deals + 1)])


@translate_errors
def _setup_of_game(names: Sequence[str], rules: Mapping[str, Any] | None) -> Setup:
    setup = setup_for(names_of(names), checked_options(rules or {}))
    check_reads_back(_game_event(setup, 0, ()))
    return setup


@translate_errors
def _setup_of_match(seats: int, rules: Mapping[str, Any] | None) -> Setup:
    return match_setup(Names(SEAT_NAMES[: variant_for(seats).size]), checked_options(rules or {}))


def _checked_seed(seed: object) -> int:
    if seed is None:
        return new_seed()
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise SpadesError(f"A seed is a whole number, not {seed!r}.")
    return int(seed)


def _as_a_player(chooser: Chooser, called: str | None = None) -> Player:
    """It is `called` so in an error, if its seat's name would not say whose function it is."""
    if isinstance(chooser, _Bot):
        return PLAYERS[chooser.level]
    if not callable(chooser):
        raise TypeError(f'A player is a function of a view, or one such as bot("good"), and not {chooser!r}.')
    return partial(_ask, chooser, called)


def _ask(chooser: Chooser, called: str | None, turn: Turn) -> Answer:
    if turn.question not in ("draw", "bid", "play"):
        return good(turn)
    chosen = chooser(view_of(turn))
    # NumPy's numbers and strings will do, but True is no bid.
    if isinstance(chosen, str | Integral) and not isinstance(chosen, bool):
        choice: Choice = str(chosen) if isinstance(chosen, str) else int(chosen)
        if turn.allows(choice):
            return choice
    raise _illegal(turn, chosen, called)


def _illegal(turn: Turn, chosen: object, called: str | None) -> IllegalMove:
    knowledge, hand = turn.knowledge, turn.standing.hands + 1
    trick = knowledge.position.trick_number if turn.question == "play" else None
    when = f"trick {trick}" if trick else f"the {turn.question}"
    choices = listed(map(repr, view_of(turn).choices), "or")
    who = f"{called}, as {knowledge.player}," if called else knowledge.player
    message = f"{who} chose {chosen!r} at {when} of hand {hand}, where the choices were {choices}."
    return illegal_move(message, _code_for(turn, chosen), hand, trick, knowledge.player)


def _code_for(turn: Turn, chosen: object) -> Code:
    position = turn.knowledge.position
    if turn.question != "play":
        return Code.BAD_BID if turn.question == "bid" else Code.BAD_DRAW
    if not isinstance(chosen, str) or chosen not in turn.knowledge.hand:
        return Code.CARD_NOT_HELD
    if position.card_due:
        return Code.BAD_LEAD
    return Code.REVOKE if position.current_trick else Code.SPADE_LEAD


def _game_event(setup: Setup, seed: int, moves: Sequence[events.GameEvent]) -> events.Game:
    """The id is made of all that happened, so a game that is played again is the same game, and no other is."""
    names, options = setup.seating.players, setup.options
    # Printing every event would take as long as playing it did.
    in_brief = [_in_brief(move) for move in moves]
    digest = hashlib.sha256(ascii([names, options, in_brief]).encode()).hexdigest()[:16]
    return events.Game(
        events.format_for(setup),
        f"played-{digest}",
        names,
        date=datetime.date.today(),
        rules=options or None,
        meta={"simulated": True, "seed": seed},
    )


def _in_brief(event: events.GameEvent) -> object:
    match event:
        case events.Play():
            return event.card
        case events.Draw():
            return event.kept, event.discarded, event.took
    return event
