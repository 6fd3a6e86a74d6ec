"""The facts of each kind of finding. A field that ends in `_index` is an event's index in the timeline."""

from enum import Enum, auto
from typing import NamedTuple

from spades_log.game.bids import Bid
from spades_log.game.rules.house_rules import Objection

# Bids. `team` is the side, where the bid was a team's.


class SecondBid(NamedTuple):
    first: Bid
    team: int | None = None


class BidBesideTeamBid(NamedTuple):
    bid: Bid


class TeamBidBesideOwnBids(NamedTuple):
    team: int


class TeamNil(NamedTuple):
    team: int


class ForbiddenBid(NamedTuple):
    bid: Bid
    objection: Objection
    team: int | None = None


class LateBid(NamedTuple):
    bid: Bid
    team: int | None = None


class BlindAfterDrawing(NamedTuple):
    bid: Bid


class BidInUnbidHand(NamedTuple):
    team: int | None = None


class BidOutOfTurn(NamedTuple):
    due: int


class MissingBids(NamedTuple):
    seats: tuple[int, ...]


BidFault = (
    SecondBid
    | BidBesideTeamBid
    | TeamBidBesideOwnBids
    | TeamNil
    | ForbiddenBid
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


class DrawOutOfTurn(NamedTuple):
    due: int


class DealAgainstDraws(NamedTuple):
    card: str


class HeldTwice(NamedTuple):
    card: str
    first_index: int


class BadSwap(Enum):
    NOT_EARNED = auto()
    AFTER_PLAY_BEGAN = auto()
    SECOND_TIME = auto()
    SAME_CARD_TWICE = auto()


class UnevenSwap(NamedTuple):
    gave: int
    got: int


class SwapOverLimit(NamedTuple):
    cards: int
    limit: int


class GaveCardNotHeld(NamedTuple):
    card: str


class GotCardFromElsewhere(NamedTuple):
    card: str


SwapFault = BadSwap | UnevenSwap | SwapOverLimit | GaveCardNotHeld | GotCardFromElsewhere
HoldingFault = BadDraw | DrawOutOfTurn | DealAgainstDraws | HeldTwice | SwapFault

# The play.


class FalseVoid(NamedTuple):
    """A revoke or an early spade lead: `card` was played while one of `held`, in the `owed` suits, was in the hand."""

    card: str
    owed: str
    held: tuple[str, ...]
    proof_index: int
    # The trick to which the held card was played. Until then it is known only from the draw or the deal.
    shown_in_trick: int | None


class WrongOpeningCard(NamedTuple):
    card: str
    due: str


class CardOutOfTurn(NamedTuple):
    card: str
    due: int
    is_lead: bool


class CardWrittenTwice(NamedTuple):
    card: str


class SecondCardInTrick(NamedTuple):
    card: str


class CardAlreadyPlayed(NamedTuple):
    card: str
    first_trick: int
    first_index: int


class CardNotHeld(NamedTuple):
    card: str


class MoveAfterHand(NamedTuple):
    """`move` is the event's type."""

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


class TeamAgainstPlayers(NamedTuple):
    team: int
    team_tricks: int
    players_tricks: int


class WrongSum(NamedTuple):
    tricks: int
    uncounted: tuple[int, ...] = ()


class FewerThanRecorded(NamedTuple):
    name: str
    tallied: int
    recorded: int


class NilsUncounted(NamedTuple):
    seats: tuple[int, ...]


class TooFewFigures(NamedTuple):
    """The count is left to the pad, which does not settle it."""


TallyProblem = TeamAgainstPlayers | WrongSum | FewerThanRecorded | NilsUncounted | TooFewFigures


class ScoredBy(Enum):
    TRICKS = auto()
    TALLY = auto()
    NOTHING = auto()


class BadTally(NamedTuple):
    problem: TallyProblem
    scored_by: ScoredBy


class StrayTally(Enum):
    DIFFERS_FROM_FIRST = auto()
    AFTER_TABLE_STOPPED = auto()


# The pad, and the order of the hands.


class Mismatch(NamedTuple):
    """A figure on the pad that is wrong. `field` is totals, points or bags."""

    side: int
    field: str
    written: int
    expected: int
    # The part of the error that is new, and the hand after which this side's figure was last written.
    delta: int
    since: int


class NoCountFits(NamedTuple):
    """The pad has no tricks, and none give its figures. `side`, `field` and `written` are the likeliest wrong one."""

    side: int
    field: str
    written: int
    # By side: the hand's points as the pad has them, and the counts of tricks that would give those.
    points: tuple[int, ...]
    needs: tuple[tuple[int, ...], ...]


class StrayHand(Enum):
    UNFINISHED = auto()
    AFTER_GAME_END = auto()


class Misrecorded(NamedTuple):
    """Several faults that one slip of the recorder's explains. The finding's repairs say which."""


Fault = BidFault | HoldingFault | PlayFault | BadTally | StrayTally | Mismatch | NoCountFits | StrayHand | Misrecorded
