"""Who is seated at each point of a game."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.log.events import BidEvent, Deal, Draw, Exchange, GameEvent, Move, Play, Substitute, TrickWon
from spades_log.referee.score_events import InvalidEvent


class Substitution(NamedTuple):
    event_index: int
    seat: int
    before: Setup
    after: Setup

    @property
    def player(self) -> str:
        return self.after.seating.players[self.seat]

    @property
    def out(self) -> str:
        return self.before.seating.players[self.seat]


def read_substitutions(setup: Setup, events: Sequence[GameEvent]) -> tuple[Substitution, ...]:
    """Each substitution in the events, with the setup after it. `setup` has those who began the game."""
    substitutions = []
    for index, event in enumerate(events):
        if type(event) is Substitute:
            try:
                after = setup._replace(seating=setup.seating.with_substitute(event.player, event.out))
            except SpadesError as error:
                raise InvalidEvent(error.message, index) from None
            substitutions.append(Substitution(index, setup.seating.seat_named(event.out), setup, after))
            setup = after
    return tuple(substitutions)


def first_move(events: Sequence[GameEvent], span: range) -> int:
    """The index of the span's first move, or its end if nobody has moved. Whoever is seated by then plays the deal."""
    return next((index for index in span if isinstance(events[index], Move)), span.stop)


def check_all_are_seated(seating: Seating, events: Sequence[GameEvent], span: range) -> None:
    """Refuse a move by a player who is not seated. Only a count or a score may stand under a side's name."""
    for index in span:
        event = events[index]
        name = event.winner if isinstance(event, TrickWon) else None
        if isinstance(event, Play | Draw | Deal | Exchange | BidEvent):
            name = event.player
        try:
            if name is not None:
                seating.seated(name)
        except SpadesError as error:
            raise InvalidEvent(error.message, index) from None


def check_none_in_mid_hand(substitutions: Sequence[Substitution], in_play: range) -> None:
    for substitution in substitutions:
        if substitution.event_index in in_play:
            message = f"{substitution.player} comes in during a hand. Put this sub before the hand, or after it."
            raise InvalidEvent(message, substitution.event_index)
