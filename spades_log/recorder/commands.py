"""What the recorder can be asked to do. A player who is None is whoever's turn it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from spades_log.game.bids import Bid
from spades_log.game.pad_row import PadRow
from spades_log.game.rules.options import Options
from spades_log.log.events import Adjust, Event
from spades_log.repair.edits import CardEdit, ReplaceOwnCard

# These add events to the game.


@dataclass(frozen=True)
class MakeBid:
    bid: Bid
    # A player or a team.
    bidder: str | None = None
    # A Nil that goes with the team's one bid, before it or after.
    for_team: bool = False


@dataclass(frozen=True)
class PlayCard:
    card: str
    player: str | None = None


@dataclass(frozen=True)
class WinTrick:
    player: str


@dataclass(frozen=True)
class WinTheRest:
    player: str


@dataclass(frozen=True)
class DrawCard:
    kept: str | None
    discarded: str | None
    took: Literal["first", "second"] | None
    player: str | None = None
    private: bool = False


@dataclass(frozen=True)
class HoldCards:
    cards: tuple[str, ...]
    player: str


@dataclass(frozen=True)
class SwapCards:
    gave: tuple[str, ...]
    got: tuple[str, ...]
    player: str | None = None
    # A device enters it at its own pace, so the referee takes it even after the first card.
    device: str | None = None


@dataclass(frozen=True)
class CountTricks:
    """A tally of tricks, by player or team. The last count may be left out."""

    counts: Mapping[str, int]


@dataclass(frozen=True)
class CopyRow:
    row: PadRow


@dataclass(frozen=True)
class WritePad:
    totals: Mapping[str, int]
    bags: Mapping[str, int]


@dataclass(frozen=True)
class NameDealer:
    player: str


@dataclass(frozen=True)
class Redeal:
    pass


@dataclass(frozen=True)
class AddNote:
    text: str


@dataclass(frozen=True)
class AdjustScores:
    """Agreed points, bags or tricks. With no hand, here as for a renege, it is the one in play or just finished."""

    adjustments: Sequence[Adjust]
    hand: int | None = None


@dataclass(frozen=True)
class Renege:
    # A player, or a team.
    offender: str
    hand: int | None = None
    # Whether the player's Nil still stood, and whether the deal has been thrown in since. None leaves it to the log.
    nil_stood: bool | None = None
    thrown_in: bool | None = None


@dataclass(frozen=True)
class StopGame:
    reason: str | None = None


@dataclass(frozen=True)
class AgreeResult:
    """The pad's result stands, although the true score has not ended the game."""


@dataclass(frozen=True)
class TakeLikeliest:
    """Nobody remembers the tricks, so the likeliest reading of the pad stands."""


@dataclass(frozen=True)
class Concede:
    side: str


@dataclass(frozen=True)
class Forfeit:
    """A forfeit by the side that did not play."""

    side: str


@dataclass(frozen=True)
class SubstitutePlayer:
    player: str
    out: str


@dataclass(frozen=True)
class CallTime:
    # The next hand is in play, although none of it is recorded yet.
    is_dealt: bool = False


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
    | AddNote
    | AdjustScores
    | Renege
    | StopGame
    | AgreeResult
    | TakeLikeliest
    | Concede
    | Forfeit
    | SubstitutePlayer
    | CallTime
)

# These say what is wrong with one hand's figures. `repair/edits.py` has the edits to its cards.


@dataclass(frozen=True)
class FixBid:
    bidder: str
    bid: Bid
    # What a Nil bidder took, where the hand was counted only by teams.
    took: int | None = None


@dataclass(frozen=True)
class FixTally:
    counts: Mapping[str, int]
    # Where every trick is recorded, they give the count. So the last one makes way for it.
    replaces_last_trick: bool = False


@dataclass(frozen=True)
class FixPad:
    pad: WritePad


@dataclass(frozen=True)
class FixRow:
    row: PadRow


@dataclass(frozen=True)
class InsertRow:
    """A row that was missed, which goes before the hand."""

    row: PadRow


@dataclass(frozen=True)
class RemoveRow:
    pass


RowEdit = FixRow | InsertRow | RemoveRow
Edit = CardEdit | RowEdit | ReplaceOwnCard | FixBid | FixTally | FixPad | HoldCards

# These correct what is already in the game.


@dataclass(frozen=True)
class Fix:
    """An edit to a hand's cards. With no hand, it is the latest that has the thing to be corrected."""

    edit: Edit
    hand: int | None = None


@dataclass(frozen=True)
class PlayedRows:
    """Some players' cards, each in the order played. Each replaces any row that its player had.

    With no hand, it is the one in play or just finished. For a fix, it is the latest that is finished or has a row.
    """

    rows: Mapping[str, tuple[str, ...]]
    hand: int | None = None
    is_a_fix: bool = False
    # For each place in a row, what else a camera took its card for, each with its chance.
    guesses: Mapping[str, Sequence[Mapping[str, float]]] = field(default_factory=dict)


@dataclass(frozen=True)
class FixPads:
    """The pad's totals after several hands at once: by hand, and then by side."""

    totals: Mapping[int, Mapping[str, int]]


@dataclass(frozen=True)
class FixDealer:
    player: str
    hand: int | None = None
    # The moves that were entered with no name go to the players whose turns they now are.
    moves_follow_turns: bool = True


@dataclass(frozen=True)
class InsertDraw:
    """A draw that was left out of the hand in play. It goes beside the draw that had that card, or else last."""

    draw: DrawCard
    where: Literal["before", "after"] = "after"
    beside: str | None = None


@dataclass(frozen=True)
class FixSubstitute:
    """Enter a substitute who came in for that hand, and was not entered then."""

    substitute: SubstitutePlayer
    hand: int


@dataclass(frozen=True)
class Rename:
    """Respell players' or teams' names: the right spelling, by the wrong one."""

    names: Mapping[str, str]


@dataclass(frozen=True)
class SwapNames:
    """Players, or teams, who were entered under each other's names: the right name, by the wrong one."""

    names: Mapping[str, str]


Cancellable = Literal["adjust", "note", "pad", "swap", "nil", "sub", "time", "end"]


@dataclass(frozen=True)
class Cancel:
    """Strike out something that should never have been entered.

    By default it is the last of its kind, or else it is counted from 1.
    """

    what: Cancellable
    hand: int | None = None
    number: int | None = None


@dataclass(frozen=True)
class FixResult:
    """Correct the scores of a game that has no hands."""

    totals: Mapping[str, int]


@dataclass(frozen=True)
class ChangeRules:
    options: Options


@dataclass(frozen=True)
class FixDate:
    day: date


@dataclass(frozen=True)
class KeepGame:
    """Make a pad that was only being checked count, as a game of that day."""

    day: date


@dataclass(frozen=True)
class Undo:
    """Take back the last entry. A `device` passes over the hidden cards that other devices entered."""

    device: str | None = None
    only_hidden: bool = False


@dataclass(frozen=True)
class WriteEvents:
    """A practice game's moves or take-back, as whoever deals its cards has worked them out."""

    events: Sequence[Event]


Correction = (
    Fix
    | PlayedRows
    | FixPads
    | FixDealer
    | InsertDraw
    | SwapNames
    | FixSubstitute
    | FixDate
    | KeepGame
    | FixResult
    | Cancel
    | Rename
    | ChangeRules
    | Undo
)
Command = Addition | Correction | WriteEvents
# These may name their hand. The others are for the hand in play.
ForAnyHand = Fix | PlayedRows | FixDealer | Cancel | Renege | AdjustScores | FixSubstitute


@dataclass(frozen=True)
class Entry:
    """One typed line, or one tap: some additions, or one correction. It is taken whole or not at all."""

    commands: Sequence[Command]
    # The table says that it really happened, so it is written even if it brings a finding.
    confirmed: bool = False
    # A digest of the tap's id, by which the tap is known if it is sent again.
    tap: str | None = None
    # It is a repair that we offered, and that the table has checked against the cards.
    is_offered: bool = False
    # The house rules that the table turns off, so that it can stand.
    rules_off: Sequence[str] = ()
    # If it changes who starts a hand, the moves are put in that order, so that nobody is out of turn.
    keeps_turns: bool = False

    @property
    def stops_game(self) -> bool:
        return any(isinstance(command, StopGame | Concede | Forfeit) for command in self.commands)


# These write nothing in the open game.


@dataclass(frozen=True)
class Rematch:
    pass


@dataclass(frozen=True)
class ShowScore:
    pass


@dataclass(frozen=True)
class ShowRules:
    pass


@dataclass(frozen=True)
class ShowHelp:
    topic: str | None = None


@dataclass(frozen=True)
class Quit:
    pass


Look = ShowScore | ShowRules | ShowHelp
Parsed = Entry | Rematch | Look | Quit
