"""What the recorder can be asked to do. A player who is None is whoever's turn it is."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from spades_log.game.bids import Bid
from spades_log.game.rules.options import Options
from spades_log.log.events import Adjust, Note

# These add events to the game.


class MakeBid(NamedTuple):
    bid: Bid
    # A player or a team.
    bidder: str | None = None


class PlayCard(NamedTuple):
    card: str
    player: str | None = None


class WinTrick(NamedTuple):
    player: str


class WinTheRest(NamedTuple):
    player: str


class DrawCard(NamedTuple):
    kept: str | None
    discarded: str | None
    took: Literal["first", "second"] | None
    player: str | None = None
    private: bool = False


class HoldCards(NamedTuple):
    cards: tuple[str, ...]
    player: str


class SwapCards(NamedTuple):
    gave: tuple[str, ...]
    got: tuple[str, ...]
    player: str | None = None


class CountTricks(NamedTuple):
    """By player or team. The last count may be left out."""

    counts: Mapping[str, int]


class CopyRow(NamedTuple):
    """A whole hand off a paper pad. Bids and tricks are by player or team, and totals by side."""

    # A hand that bids itself has none.
    bids: Mapping[str, Bid]
    # None where the pad has no count.
    tricks: Mapping[str, int | None]
    totals: Mapping[str, int]


class WritePad(NamedTuple):
    totals: Mapping[str, int]
    bags: Mapping[str, int]


class NameDealer(NamedTuple):
    player: str


class Redeal(NamedTuple):
    pass


class AddEvent(NamedTuple):
    event: Adjust | Note


class Renege(NamedTuple):
    # A player, or a team.
    offender: str


class StopGame(NamedTuple):
    reason: str | None = None


class AgreeResult(NamedTuple):
    """The pad's result stands, although the true score has not ended the game."""


class Concede(NamedTuple):
    side: str


Addition = (
    MakeBid
    | PlayCard
    | WinTrick
    | WinTheRest
    | DrawCard
    | HoldCards
    | SwapCards
    | CountTricks
    | CopyRow
    | WritePad
    | NameDealer
    | Redeal
    | AddEvent
    | Renege
    | StopGame
    | AgreeResult
    | Concede
)

# These say what is wrong with one hand.


class Which(NamedTuple):
    """Picks among plays of the same card."""

    trick: int | None = None
    player: str | None = None


class FixCard(NamedTuple):
    wrong: str
    right: str
    which: Which = Which()


class InsertCards(NamedTuple):
    cards: tuple[str, ...]
    where: Literal["before", "after"]
    neighbour: str
    which: Which = Which()


class InsertTrick(NamedTuple):
    """A trick whose cards are not known."""

    winner: str
    where: Literal["before", "after"]
    neighbour: str
    which: Which = Which()


class ReverseCards(NamedTuple):
    """Two cards that were typed the wrong way round."""

    card: str
    other: str
    which: Which = Which()


class FixPlayer(NamedTuple):
    card: str
    player: str
    which: Which = Which()


class RemoveCard(NamedTuple):
    card: str
    which: Which = Which()


class FixHeldCard(NamedTuple):
    """A card that was drawn, dealt or swapped."""

    wrong: str
    right: str
    # Where the wrong card stands twice, the later is meant.
    last: bool = False


class FixWinner(NamedTuple):
    trick: int
    player: str


class FixBid(NamedTuple):
    bidder: str
    bid: Bid


class FixTally(NamedTuple):
    counts: Mapping[str, int]


class FixPad(NamedTuple):
    pad: WritePad


PlayEdit = FixCard | InsertCards | InsertTrick | ReverseCards | FixPlayer | RemoveCard
CardEdit = PlayEdit | FixHeldCard | FixWinner
Edit = CardEdit | FixBid | FixTally | FixPad

# These correct what is already in the game.


class Fix(NamedTuple):
    """With no hand, the latest that has the thing to be corrected."""

    edit: Edit
    hand: int | None = None


class FixDealer(NamedTuple):
    player: str
    hand: int | None = None


class Rename(NamedTuple):
    """A player's or a team's name."""

    old: str
    new: str


class ChangeRules(NamedTuple):
    options: Options


class Undo(NamedTuple):
    """A `device` passes over the hidden cards that other devices entered."""

    device: str | None = None
    only_hidden: bool = False


Correction = Fix | FixDealer | Rename | ChangeRules | Undo


class Entry(NamedTuple):
    """One typed line, or one tap: some additions, or one correction. It is taken whole or not at all."""

    commands: Sequence[Addition | Correction]
    # The table says that it really happened, so it is written even if it brings a finding.
    confirmed: bool = False

    @property
    def stops_game(self) -> bool:
        return any(isinstance(command, StopGame | Concede) for command in self.commands)


# These write nothing in the open game.


class Rematch(NamedTuple):
    pass


class ShowScore(NamedTuple):
    pass


class ShowRules(NamedTuple):
    pass


class ShowHelp(NamedTuple):
    topic: str | None = None


class Quit(NamedTuple):
    pass


Look = ShowScore | ShowRules | ShowHelp
Request = Entry | Rematch | Look | Quit
