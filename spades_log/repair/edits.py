"""The slips that whoever records a hand can make. A field named `at` is an event's index in the timeline."""

from typing import Literal, NamedTuple


class WrongCard(NamedTuple):
    at: int
    right: str


class WrongWayRound(NamedTuple):
    at: int
    other_at: int


class WrongPlayer(NamedTuple):
    at: int
    seat: int


class WrongWinner(NamedTuple):
    at: int
    seat: int


class CardTooMany(NamedTuple):
    at: int


class CardsLeftOut(NamedTuple):
    """They belong beside the card at `at`."""

    at: int
    where: Literal["before", "after"]
    cards: tuple[str, ...]


class TrickLeftOut(NamedTuple):
    """A trick whose cards are not known, beside the card at `at`."""

    at: int
    where: Literal["before", "after"]
    winner: int


class WrongHeldCard(NamedTuple):
    """In a draw, a deal or a swap."""

    at: int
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
