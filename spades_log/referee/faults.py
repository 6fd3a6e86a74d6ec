"""The facts of each kind of finding. A field that ends in `_index` is an event's index in the timeline."""

from dataclasses import dataclass
from enum import Enum, auto

from spades_log.game.bids import Bid, Objection
from spades_log.game.swaps import SwapObjection

# Bids. `team` is the side, where the bid was a team's.


@dataclass(frozen=True)
class SecondBid:
    first: Bid
    team: int | None = None


@dataclass(frozen=True)
class BidBesideTeamBid:
    bid: Bid


@dataclass(frozen=True)
class TeamBidBesideOwnBids:
    team: int


@dataclass(frozen=True)
class TeamNil:
    team: int


@dataclass(frozen=True)
class ForbiddenBid:
    bid: Bid
    objection: Objection
    team: int | None = None


@dataclass(frozen=True)
class FalseBid:
    """A bid that is not the number of spades held. `spades` are one more than it, or none if the bidder had too few."""

    bid: Bid
    spades: tuple[str, ...]
    team: int | None = None


@dataclass(frozen=True)
class NoSuicideNil:
    team: int


@dataclass(frozen=True)
class PlayedThoughThrownIn:
    total: int


@dataclass(frozen=True)
class LateBid:
    bid: Bid
    team: int | None = None


@dataclass(frozen=True)
class BlindAfterDrawing:
    bid: Bid


@dataclass(frozen=True)
class BidInUnbidHand:
    team: int | None = None


@dataclass(frozen=True)
class BidOutOfTurn:
    due: int


@dataclass(frozen=True)
class MissingBids:
    seats: tuple[int, ...]


BidFault = (
    SecondBid
    | BidBesideTeamBid
    | TeamBidBesideOwnBids
    | TeamNil
    | ForbiddenBid
    | FalseBid
    | NoSuicideNil
    | PlayedThoughThrownIn
    | LateBid
    | BlindAfterDrawing
    | BidInUnbidHand
    | BidOutOfTurn
    | MissingBids
)

# The draw, the deal and the swap.


class BadDraw(Enum):
    AFTER_PLAY_BEGAN = auto()
    CARDS_ARE_DEALT = auto()
    ONE_TOO_MANY = auto()
    SECOND_HAND = auto()


@dataclass(frozen=True)
class DrawOutOfTurn:
    due: int


@dataclass(frozen=True)
class DealAgainstDraws:
    card: str


@dataclass(frozen=True)
class HeldTwice:
    card: str
    first_index: int


@dataclass(frozen=True)
class GaveCardNotHeld:
    card: str


@dataclass(frozen=True)
class GotCardFromElsewhere:
    card: str


SwapFault = SwapObjection | GaveCardNotHeld | GotCardFromElsewhere
HoldingFault = BadDraw | DrawOutOfTurn | DealAgainstDraws | HeldTwice | SwapFault

# The play.


@dataclass(frozen=True)
class FalseVoid:
    """A revoke or an early spade lead: `card` was played while one of `held`, in the `owed` suits, was in the hand."""

    card: str
    owed: str
    held: tuple[str, ...]
    proof_index: int
    # The trick to which the held card was played. Until then it is known only from the draw or the deal.
    shown_in_trick: int | None


@dataclass(frozen=True)
class WrongOpeningCard:
    card: str
    due: str


@dataclass(frozen=True)
class CardOutOfTurn:
    card: str
    due: int
    is_lead: bool


@dataclass(frozen=True)
class CardWrittenTwice:
    card: str


@dataclass(frozen=True)
class SecondCardInTrick:
    card: str


@dataclass(frozen=True)
class CardAlreadyPlayed:
    card: str
    first_trick: int
    first_index: int


@dataclass(frozen=True)
class CardNotHeld:
    card: str


@dataclass(frozen=True)
class MoveAfterHand:
    """A move after its hand was over. `move` is the event's type."""

    move: str
    card: str | None = None


PlayFault = (
    FalseVoid
    | WrongOpeningCard
    | CardOutOfTurn
    | CardWrittenTwice
    | SecondCardInTrick
    | CardAlreadyPlayed
    | CardNotHeld
    | MoveAfterHand
)

# The tally.


@dataclass(frozen=True)
class TeamAgainstPlayers:
    team: int
    team_tricks: int
    players_tricks: int


@dataclass(frozen=True)
class WrongSum:
    tricks: int
    uncounted: tuple[int, ...] = ()


@dataclass(frozen=True)
class FewerThanRecorded:
    name: str
    tallied: int
    recorded: int


@dataclass(frozen=True)
class NilsUncounted:
    seats: tuple[int, ...]


@dataclass(frozen=True)
class TooFewFigures:
    """The count is left to the pad, which does not settle it."""


TallyProblem = TeamAgainstPlayers | WrongSum | FewerThanRecorded | NilsUncounted | TooFewFigures


class ScoredBy(Enum):
    TRICKS = auto()
    TALLY = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class BadTally:
    problem: TallyProblem
    scored_by: ScoredBy


class StrayTally(Enum):
    DIFFERS_FROM_FIRST = auto()
    AFTER_TABLE_STOPPED = auto()


# The pad, and the order of the hands.


@dataclass(frozen=True)
class Mismatch:
    """A figure on the pad that is wrong. `field` is totals, points or bags."""

    side: int
    field: str
    written: int
    expected: int
    # The part of the error that is new, and the hand after which this side's figure was last written.
    delta: int
    since: int
    # False where the tricks are not written, and another reading of the pad gives this hand other points.
    is_certain: bool = True


@dataclass(frozen=True)
class NoCountFits:
    """The pad has no tricks, and none give its figures. `side`, `field` and `written` are the first of them."""

    side: int
    field: str
    written: int
    # By side, the hand's points as the pad has them.
    points: tuple[int, ...]


class StrayHand(Enum):
    UNFINISHED = auto()
    AFTER_GAME_END = auto()


@dataclass(frozen=True)
class Misrecorded:
    """Several faults that one slip of the recorder's explains. The finding's repairs say which."""


Fault = BidFault | HoldingFault | PlayFault | BadTally | StrayTally | Mismatch | NoCountFits | StrayHand | Misrecorded
