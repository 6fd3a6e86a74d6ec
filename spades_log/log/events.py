"""The events of a log. These models judge an event's shape; the referee judges whether it was legal."""

import datetime
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from spades_log.game.bids import Bid
from spades_log.game.fields import MAX_TRICKS, STRICT, Card, Count, Name, Number, Positive, Tricks
from spades_log.game.seating import Names
from spades_log.game.setup import Setup
from spades_log.game.variants import PARTNERS, TWO

# The newest version of the log format. Every event is read under any version's number.
FORMAT = 4
# Any rule but `dealt` that is in neither of these sets needs format 3.
_FORMAT_1_VARIANTS = (TWO, PARTNERS)
_FORMAT_1_RULES = frozenset(
    {
        "target",
        "floor",
        "hands",
        "max_sets",
        "set",
        "ten_for_200",
        "min_bid",
        "bag_points",
        "bag_limit",
        "bag_penalty",
        "bags_carry",
        "nil",
        "blind_nil",
        "blind_behind",
        "nil_bags",
        "nil_helps",
        "exchange",
        "dealer_first",
        "break_spades",
        "high_trumps",
        "removed",
    }
)


_FORMAT_2_RULES = _FORMAT_1_RULES | {
    "solo",
    "first_hand",
    "boston",
    "boston_wins",
    "boston_bid",
    "blind_bid",
    "blind_win",
    "blind_loss",
    "nil_exchange",
    "renege",
    "club_lead",
}
# The reason on an `end` that gives a game to one side, unplayed.
FORFEIT = "forfeit"
# How the reason on a renege's `adjust` begins. The offender's name follows.
RENEGE_BY = "renege by"
# The reason on an `amend` that changes only the game's `format`.
NEWER_FORMAT = "newer format"
# Why a game does not count. "pad" is a paper pad that is only being checked, and "practice" is against the bots.
Uncounted = Literal["pad", "practice"]


@dataclass(frozen=True, slots=True, kw_only=True)
class _Event:
    __pydantic_config__ = STRICT

    at: datetime.datetime | None = None
    meta: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Game(_Event):
    """Starts a game. Players are in seat order; with partners, seats 1 and 3 play seats 2 and 4."""

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    id: Name
    players: Annotated[tuple[Name, ...], Field(json_schema_extra={"minItems": 2, "maxItems": 4})]
    teams: tuple[Name, Name] | None = None
    date: datetime.date | None = None
    rules: dict[str, Any] | None = None
    uncounted: Uncounted | None = None
    type: Literal["game"] = "game"

    @property
    def names(self) -> Names:
        return Names(self.players, self.teams)


@dataclass(frozen=True, slots=True)
class NewHand(_Event):
    """Starts a hand. The dealer is who draws first."""

    dealer: Name | None = None
    redeal: bool = False
    type: Literal["hand"] = "hand"


@dataclass(frozen=True, slots=True)
class Draw(_Event):
    """One turn of the two-player draw. Either card may be unknown. A `private` draw has no turn."""

    player: Name
    kept: Card | None = None
    discarded: Card | None = None
    took: Literal["first", "second"] | None = None
    private: bool = False
    type: Literal["draw"] = "draw"


@dataclass(frozen=True, slots=True)
class Deal(_Event):
    """The cards that a player held, before any exchange."""

    player: Name
    cards: Annotated[tuple[Card, ...], Field(json_schema_extra={"minItems": 1, "maxItems": MAX_TRICKS})]
    type: Literal["deal"] = "deal"


@dataclass(frozen=True, slots=True)
class Exchange(_Event):
    """A Nil's swap."""

    player: Name
    gave: tuple[Card, ...]
    got: tuple[Card, ...]
    type: Literal["exchange"] = "exchange"


@dataclass(frozen=True, slots=True, kw_only=True)
class BidEvent(_Event):
    """One player's bid, or with `side` a team's. 0 is Nil."""

    player: Name | None = None
    side: Name | None = None
    bid: Tricks
    blind: bool = False
    type: Literal["bid"] = "bid"

    @property
    def bidder(self) -> str:
        return self.player or self.side or ""

    @property
    def value(self) -> Bid:
        return Bid(self.bid, self.blind)


@dataclass(frozen=True, slots=True)
class Play(_Event):
    """One card."""

    player: Name
    card: Card
    type: Literal["play"] = "play"


@dataclass(frozen=True, slots=True)
class TrickWon(_Event):
    """Ends a trick whose cards were not all recorded."""

    winner: Name
    type: Literal["trick"] = "trick"


@dataclass(frozen=True, slots=True)
class Tally(_Event):
    """The hand's final count of tricks, by player or team. With `from_pad`, the pad's score is to give the rest."""

    tricks: dict[str, Count] = field(default_factory=dict)
    from_pad: bool = False
    # The Nil bidders who are known only to have taken a trick.
    failed_nils: tuple[Name, ...] = ()
    type: Literal["tally"] = "tally"


@dataclass(frozen=True, slots=True)
class Score(_Event):
    """What the table wrote on its pad after this hand, by side."""

    totals: dict[str, Number] | None = None
    points: dict[str, Number] | None = None
    bags: dict[str, Number] | None = None
    type: Literal["score"] = "score"


@dataclass(frozen=True, slots=True)
class Adjust(_Event):
    """A change that the table agreed on: a score carried in, or a penalty. `nil` is a player who loses a Nil."""

    side: Name
    points: Number = 0
    bags: Number = 0
    tricks: Number = 0
    set: bool = False
    reason: str | None = None
    nil: Name | None = None
    type: Literal["adjust"] = "adjust"

    @property
    def is_about_the_bids(self) -> bool:
        """Whether it rescores its hand's contract or a Nil, and so belongs to one deal."""
        return bool(self.tricks or self.set or self.nil)


@dataclass(frozen=True, slots=True)
class Note(_Event):
    """A remark."""

    text: str
    type: Literal["note"] = "note"


@dataclass(frozen=True, slots=True)
class Substitute(_Event):
    """Between hands, `player` takes the seat of `out`."""

    player: Name
    out: Name
    type: Literal["sub"] = "sub"


@dataclass(frozen=True, slots=True)
class TimeCalled(_Event):
    """The hand in play is finished, and then the leader wins. A tie plays on."""

    type: Literal["time"] = "time"


@dataclass(frozen=True, slots=True)
class End(_Event):
    """The table stopped early, or with `totals`, the result of a game that has no hands."""

    winner: Name | None = None
    reason: str | None = None
    totals: dict[str, Number] | None = None
    type: Literal["end"] = "end"


Move = Draw | Deal | Exchange | BidEvent | Play | TrickWon | Tally
GameEvent = Game | NewHand | Move | Score | Adjust | Note | Substitute | TimeCalled | End


@dataclass(frozen=True, slots=True)
class Amend(_Event):
    """Puts `events` in the place of event number `replaces`."""

    replaces: Positive
    events: tuple[Annotated[GameEvent, Field(discriminator="type")], ...]
    reason: str | None = None
    type: Literal["amend"] = "amend"


Event = GameEvent | Amend
TaggedEvent = Annotated[Event, Field(discriminator="type")]


def format_for(setup: Setup) -> int:
    """The oldest version of the log format that can hold this game, so that older releases can open it."""
    if setup.rules.dealt:
        return 4
    if setup.seating.variant in _FORMAT_1_VARIANTS and _FORMAT_1_RULES.issuperset(setup.options):
        return 1
    return 2 if _FORMAT_2_RULES.issuperset(setup.options) else 3


def format_needed(event: Event) -> int:
    """The oldest version of the log format that has this event."""
    match event:
        case Game(uncounted=str()):
            return 4
        case Adjust(nil=str()):
            return 4
        case Substitute() | TimeCalled():
            return 3
        case Tally(from_pad=True) | End(totals=dict()):
            return 2
        case Amend():
            return max(map(format_needed, event.events), default=1)
    return 1
