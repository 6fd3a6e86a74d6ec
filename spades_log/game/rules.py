"""House rules: what each is, and what it does to a bid. The defaults never change, because logs rely on them.

A field here is all that `--rule`, the settings, the schema, the manual and the audit's search for rules need.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any, Literal, NamedTuple, TypeVar

from spades_log.game.bids import Bid
from spades_log.game.fields import STRICT, Card, Count, Number, Positive, Tricks

T = TypeVar("T")

POINTS_A_TRICK = 10

_YES_NO = "true or false"
_COUNT = "a whole number from 0 to 1,000,000"
_POSITIVE = "a whole number from 1 to 1,000,000"
_NUMBER = "a whole number within ±1,000,000"
_TRICKS = "a whole number from 0 to 13"
_CARDS = "cards such as BJ,LJ,2D, or none"


class RuleInfo(NamedTuple):
    default: Any
    takes: str
    meaning: str
    # The values that the audit tries on a wrong pad, each with the words that follow "This pad is right if".
    common: Mapping[Any, str]


class Objection(Enum):
    """Why the house rules forbid a bid."""

    NOT_PLAYED = auto()
    ONLY_NIL_IS_BLIND = auto()
    NOT_FAR_ENOUGH_BEHIND = auto()
    BELOW_MINIMUM = auto()


def _rule(default: T, takes: str, meaning: str, common: Mapping[Any, str] | None = None) -> T:
    return field(default=default, metadata={"info": RuleInfo(default, takes, meaning, common or {})})


@dataclass(frozen=True, slots=True)
class Rules:
    """A table's house rules. A log holds those that differ from the defaults."""

    __pydantic_config__ = STRICT

    target: Positive = _rule(500, _POSITIVE, "Points that win.")
    floor: Number | None = _rule(
        None, f"{_NUMBER}, or none", "The game also ends when a side falls to this. The higher score wins."
    )
    hands: Positive | None = _rule(
        None, f"{_POSITIVE}, or none", "The game also ends after this many hands. The higher score wins."
    )
    max_sets: Positive | None = _rule(
        None, f"{_POSITIVE}, or none", "A side that is set this often loses. A failed Nil is not a set."
    )
    set: Literal["bid", "short", "zero"] = _rule(
        "bid",
        "bid, short or zero",
        "A set costs 10 a trick of the bid (bid), 10 a trick short (short), or zero.",
        {
            "zero": "a set scores zero",
            "short": "a set costs 10 for each trick short",
            "bid": "a set costs 10 for each trick bid",
        },
    )
    ten_for_200: bool = _rule(
        False,
        _YES_NO,
        "A made contract of 10 or more scores 200, plus its bags.",
        {True: "a made bid of 10 or more scores 200", False: "a bid of 10 scores like any other"},
    )
    min_bid: Tricks = _rule(0, _TRICKS, "The lowest contract allowed, unless the side bids only Nil.")
    bag_points: Number = _rule(
        1,
        _NUMBER,
        "Points for each bag. May be 0 or negative.",
        {0: "bags score nothing", -1: "each bag costs 1", -10: "each bag costs 10", 1: "each bag scores 1"},
    )
    bag_limit: Count = _rule(
        10,
        _COUNT,
        "This many bags bring a penalty. 0 turns penalties off.",
        {0: "there is no bag penalty", 5: "the penalty comes at 5 bags", 10: "the penalty comes at 10 bags"},
    )
    bag_penalty: Count = _rule(
        100, _COUNT, "Points lost at the bag limit.", {50: "the bag penalty is 50", 100: "the bag penalty is 100"}
    )
    bags_carry: bool = _rule(
        True,
        _YES_NO,
        "Bags past the limit carry on. If false, a penalty resets them to 0.",
        {False: "bags restart at 0 after a penalty", True: "bags carry on after a penalty"},
    )
    nil: Count = _rule(
        100, _COUNT, "What a Nil wins or loses. 0 forbids the bid.", {50: "Nil is worth 50", 100: "Nil is worth 100"}
    )
    blind_nil: Count = _rule(
        200,
        _COUNT,
        "What a Blind Nil wins or loses. 0 forbids the bid.",
        {100: "Blind Nil is worth 100", 200: "Blind Nil is worth 200"},
    )
    blind_behind: Count = _rule(0, _COUNT, "How far behind a side must be to bid Blind Nil. 0 is any time.")
    nil_bags: bool = _rule(
        False,
        _YES_NO,
        "The tricks of a failed Nil are bags, even if the partner is set.",
        {True: "a failed Nil's tricks are bags", False: "a failed Nil's tricks are not bags"},
    )
    nil_helps: bool = _rule(
        False,
        _YES_NO,
        "The tricks of a failed Nil count towards the partner's bid instead.",
        {
            True: "a failed Nil's tricks count for the partner",
            False: "a failed Nil's tricks do not count for the partner",
        },
    )
    exchange: Tricks = _rule(3, _TRICKS, "The most cards that a Blind Nil may swap.")
    dealer_first: bool = _rule(False, _YES_NO, "Whoever draws first, or deals, also bids and leads first.")
    break_spades: bool = _rule(True, _YES_NO, "Spades must be broken before they are led.")
    high_trumps: tuple[Card, ...] = _rule(
        (), _CARDS, "Cards that are spades above the ace, highest first. The jokers are BJ and LJ."
    )
    removed: tuple[Card, ...] = _rule((), _CARDS, "Cards taken out to leave 52 when jokers are in.")

    def objection_to(self, bid: Bid, behind: int) -> Objection | None:
        """Why a side that trails the leader by `behind` may not make this bid, if it may not."""
        if bid.blind and not bid.is_nil:
            return Objection.ONLY_NIL_IS_BLIND
        if bid.is_nil and not self.nil_stake(bid):
            return Objection.NOT_PLAYED
        if bid.blind and self.blind_behind and behind < self.blind_behind:
            return Objection.NOT_FAR_ENOUGH_BEHIND
        return None

    def is_too_low(self, contract: int) -> bool:
        return 0 < contract < self.min_bid

    def swap_limit(self, bid: Bid | None) -> int | None:
        """The most cards that whoever made this bid may swap, or None if it earns no swap."""
        if bid and bid.is_blind_nil:
            return self.exchange
        return None

    def nil_stake(self, bid: Bid) -> int:
        return self.blind_nil if bid.blind else self.nil

    def made_points(self, contract: int) -> int:
        if self.ten_for_200 and contract >= 10:
            return 200
        return POINTS_A_TRICK * contract

    def set_points(self, contract: int, tricks: int) -> int:
        if self.set == "zero":
            return 0
        if self.set == "short":
            return -POINTS_A_TRICK * max(0, contract - tricks)
        return -POINTS_A_TRICK * contract

    def bag_penalties(self, bags: int) -> tuple[int, int]:
        """The penalties that a count of bags brings, and the bags left to carry."""
        if not self.bag_limit or bags < self.bag_limit:
            return 0, bags
        if not self.bags_carry:
            return 1, 0
        return divmod(bags, self.bag_limit)

    def bags_to_penalty(self, bags: int) -> int | None:
        return self.bag_limit - bags if self.bag_limit else None

    @property
    def penalty_a_bag(self) -> float:
        """One bag's share of a penalty."""
        return self.bag_penalty / self.bag_limit if self.bag_limit else 0


RULES: dict[str, RuleInfo] = {rule.name: rule.metadata["info"] for rule in fields(Rules)}
