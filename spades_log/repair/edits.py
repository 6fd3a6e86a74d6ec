"""The slips that whoever records a hand can make. A field named `index` is an event's index in the timeline."""

from typing import Literal, NamedTuple


class WrongCard(NamedTuple):
    event_index: int
    right: str


class WrongWayRound(NamedTuple):
    event_index: int
    other_index: int


class WrongPlayer(NamedTuple):
    event_index: int
    seat: int


class WrongWinner(NamedTuple):
    event_index: int
    seat: int


class CardTooMany(NamedTuple):
    event_index: int


class CardsLeftOut(NamedTuple):
    """They belong beside the card at `index`."""

    event_index: int
    where: Literal["before", "after"]
    cards: tuple[str, ...]


class TrickLeftOut(NamedTuple):
    """A trick whose cards are not known, beside the card at `index`."""

    event_index: int
    where: Literal["before", "after"]
    winner: int


class WrongHeldCard(NamedTuple):
    """In a draw, a deal or a swap."""

    event_index: int
    wrong: str
    right: str


PlaySlip = WrongCard | WrongWayRound | WrongPlayer | WrongWinner | CardTooMany | CardsLeftOut | TrickLeftOut
Slip = PlaySlip | WrongHeldCard


class Repair(NamedTuple):
    """A slip that, once mended, leaves its hand legal."""

    slip: Slip
    # The events that would be mistyped, or those on either side of what was left out.
    place: tuple[int, ...]
    # Whether other cards would do as well in that place.
    is_one_of_several: bool
