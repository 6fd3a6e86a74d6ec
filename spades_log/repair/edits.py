"""The edits that can be made to a hand's cards. `fix` and a tap ask for one, and the search for repairs tries many."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Where = Literal["before", "after"]


class PlayRef(NamedTuple):
    """A played card as the table names it. The trick and the player pick among plays of the same card."""

    card: str
    trick: int | None = None
    player: str | None = None


@dataclass(frozen=True)
class ReplaceCard:
    play: PlayRef
    right: str


@dataclass(frozen=True)
class ReverseCards:
    """Two cards are the wrong way round. Where `other` was played twice, the nearer is meant."""

    play: PlayRef
    other: str


@dataclass(frozen=True)
class ReassignCard:
    play: PlayRef
    player: str


@dataclass(frozen=True)
class RemoveCard:
    play: PlayRef


@dataclass(frozen=True)
class InsertCards:
    play: PlayRef
    where: Where
    cards: tuple[str, ...]


@dataclass(frozen=True)
class InsertTrick:
    """Put in a trick whose cards are not known."""

    play: PlayRef
    where: Where
    winner: str


@dataclass(frozen=True)
class ReplaceWinner:
    """Change the winner of a trick whose cards are not known."""

    trick: int
    winner: str


@dataclass(frozen=True)
class ReplaceHeldCard:
    """Change a card that was drawn, dealt or swapped."""

    wrong: str
    right: str
    # Where the wrong card stands twice, the later is meant.
    last: bool = False


@dataclass(frozen=True)
class ReplaceOwnCard:
    """A player has `right`, and entered `wrong` for it. It changes several events, so the search never tries it."""

    player: str
    wrong: str
    right: str


PlayEdit = ReplaceCard | ReverseCards | ReassignCard | RemoveCard | InsertCards | InsertTrick
CardEdit = PlayEdit | ReplaceWinner | ReplaceHeldCard


class Repair(NamedTuple):
    """An edit that leaves a faulty hand legal."""

    edit: CardEdit
    # The event that the edit changes, or puts something beside.
    event_index: int
    # The events that would be mistyped, or those on either side of what was left out.
    place: tuple[int, ...]
    # Whether other cards would do as well in that place.
    is_one_of_several: bool
    # Whether the card that it names is so little likelier than those that the table should be asked for it.
    is_a_guess: bool
