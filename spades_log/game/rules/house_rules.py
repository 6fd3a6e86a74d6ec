"""House rules: what each is, and what it does to a score. The defaults never change, because logs rely on them.

A field here is all that `--rule`, the phones' form, the settings, the schema, the manual and the audit's search need.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, Literal, NamedTuple, TypeVar

from spades_log.game.fields import STRICT, Card, Count, Number, Positive, Tricks
from spades_log.game.variants import PARTNERS, SOLO, TWO, TWO_DEALT, Variant
from spades_log.text import listed

T = TypeVar("T")

POINTS_A_TRICK = 10

_YES_NO = "true or false"
_COUNT = "a whole number from 0 to 1,000,000"
_POSITIVE = "a whole number from 1 to 1,000,000"
_NUMBER = "a whole number within ±1,000,000"
_TRICKS = "a whole number from 0 to the size of a hand"
_CARDS = "cards such as BJ,LJ,2D, or none"


class Group(Enum):
    """The headings of the phones' form, in order."""

    GAME = "The game"
    NIL_AND_BLIND = "Nil and blind bids"
    BIDS_AND_BAGS = "Bids and bags"
    BIDDING = "Other ways to bid"
    MORE_NIL = "More about Nil"
    SCORING = "Sets, bag points and Bostons"
    ENDING = "Other ways to end a game"
    PLAY = "Leads and reneges"
    OTHER = "Other rules"

    @property
    def is_common(self) -> bool:
        return self in (Group.GAME, Group.NIL_AND_BLIND, Group.BIDS_AND_BAGS)


class Switch(NamedTuple):
    """For a rule that 0, or none, turns off: what its switch is called, and the value that it comes on with."""

    label: str
    on: Any
    # Other rules that must change with it.
    along_with: Mapping[str, Any] = {}


class OnForm(NamedTuple):
    """How the phones' form shows a rule."""

    group: Group = Group.OTHER
    # One line, for a player. Without it, the rule's meaning is shown.
    help: str = ""
    switch: Switch | None = None
    # It is shown beneath this rule, and only while that is on.
    under: str | None = None
    applies_to: Callable[[Variant], bool] = lambda _: True


class RuleInfo(NamedTuple):
    # Its name in players' words.
    label: str
    default: Any
    takes: str
    # For a rule that takes one of a few words: each, and what a form calls it.
    choices: Mapping[str, str]
    meaning: str
    # The values that the audit tries on a wrong pad, each with the words that follow "This pad is right if".
    common: Mapping[Any, str]
    form: OnForm

    @property
    def may_be_negative(self) -> bool:
        return self.takes.startswith(_NUMBER)


def _partners(variant: Variant) -> bool:
    return variant is PARTNERS


def _rule(
    label: str,
    default: T,
    takes: str | Mapping[str, str],
    meaning: str,
    common: Mapping[Any, str] | None = None,
    form: OnForm | None = None,
) -> T:
    if isinstance(takes, str):
        info = RuleInfo(label, default, takes, {}, meaning, common or {}, form or OnForm())
    else:
        info = RuleInfo(label, default, listed(takes, "or"), takes, meaning, common or {}, form or OnForm())
    return field(default=default, metadata={"info": info})


@dataclass(frozen=True, slots=True)
class Rules:
    """A table's house rules. A log holds those that differ from the defaults."""

    __pydantic_config__ = STRICT

    solo: bool = _rule(
        "No partners",
        False,
        _YES_NO,
        "Four players have no partners.",
        form=OnForm(
            Group.GAME, "Each of the four plays alone.", applies_to=lambda variant: variant in (PARTNERS, SOLO)
        ),
    )
    target: Positive = _rule(
        "Points to win",
        500,
        _POSITIVE,
        "Points that win.",
        form=OnForm(Group.GAME, "The game ends when a side gets there."),
    )
    floor: Number | None = _rule(
        "Lose on falling to",
        None,
        f"{_NUMBER}, or none",
        "The game also ends when a side falls to this. The higher score wins.",
        form=OnForm(Group.ENDING, "The game also ends when a side falls this low.", Switch("A losing score", -200)),
    )
    hands: Positive | None = _rule(
        "Most hands",
        None,
        f"{_POSITIVE}, or none",
        "The game also ends after this many hands. The higher score wins.",
        form=OnForm(Group.ENDING, "Whoever leads after the last hand wins.", Switch("A limit on hands", 10)),
    )
    max_sets: Positive | None = _rule(
        "Sets that lose",
        None,
        f"{_POSITIVE}, or none",
        "A side that is set this often loses. A failed Nil is not a set.",
        form=OnForm(Group.ENDING, "A failed Nil is not a set.", Switch("Too many sets lose", 3)),
    )
    sets_in_a_row: Positive | None = _rule(
        "Sets in a row that lose",
        None,
        f"{_POSITIVE}, or none",
        "A side that is set this many hands running loses.",
        form=OnForm(Group.ENDING, "Being set hand after hand loses the game.", Switch("Sets in a row lose", 2)),
    )
    set: Literal["bid", "short", "zero"] = _rule(
        "A set costs",
        "bid",
        {"bid": "10 a trick bid", "short": "10 a trick short", "zero": "nothing"},
        "A set costs 10 a trick of the bid (bid), 10 a trick short (short), or zero.",
        {
            "zero": "a set scores zero",
            "short": "a set costs 10 for each trick short",
            "bid": "a set costs 10 for each trick bid",
        },
        form=OnForm(Group.SCORING, "What a side loses for missing its bid."),
    )
    ten_for_200: bool = _rule(
        "10 for 200",
        False,
        _YES_NO,
        "A made contract of 10 or more scores 200, plus its bags.",
        {True: "a made bid of 10 or more scores 200", False: "a bid of 10 scores like any other"},
        form=OnForm(Group.BIDS_AND_BAGS, "Bid 10 or more, make it, and score 200."),
    )
    ten_win: Count = _rule(
        "10 for 200 wins",
        200,
        _COUNT,
        "With 10 for 200, what a made contract of 10 or more scores, besides its bags.",
        form=OnForm(help="For making it, besides any bags.", under="ten_for_200"),
    )
    ten_loss: Count | None = _rule(
        "10 for 200 loses",
        None,
        f"{_COUNT}, or none",
        "With 10 for 200, what a failed contract of 10 or more loses. With none, it is like any other set.",
        {200: "a failed bid of 10 or more costs 200"},
        form=OnForm(
            help="Otherwise, missing it is like any other set.",
            switch=Switch("Missing it costs more", 200),
            under="ten_for_200",
        ),
    )
    bidding: Literal["usual", "mirror", "whiz", "suicide"] = _rule(
        "Bidding",
        "usual",
        {
            "usual": "as usual",
            "mirror": "Mirror: bid your spades",
            "whiz": "Whiz: your spades, or Nil",
            "suicide": "Suicide: a Nil, and 4 or more",
        },
        "With mirror, you bid the number of spades that you hold; with whiz, that or Nil. "
        "With suicide, one partner bids Nil, and the other 4 or more.",
        form=OnForm(Group.BIDDING, "Games in which you may not bid as you like."),
    )
    min_total: Tricks = _rule(
        "Lowest total of bids",
        0,
        _TRICKS,
        "If the bids add up to less, the hand is thrown in, and dealt again.",
        form=OnForm(Group.BIDDING, "If the bids add up to too few, deal again.", Switch("Throw in a low hand", 10)),
    )
    min_bid: Tricks = _rule(
        "Lowest bid (board)",
        0,
        _TRICKS,
        "The lowest contract allowed, unless the side bids only Nil.",
        form=OnForm(Group.BIDS_AND_BAGS, "A side must bid at least this, or go Nil.", Switch("Board", 4)),
    )
    first_hand: Literal["bid", "itself"] = _rule(
        "First hand",
        "bid",
        {"bid": "is bid", "itself": "bids itself"},
        "With itself, nobody bids in hand 1: 10 a trick, no bags, and a side short of the lowest bid is set.",
        {"itself": "the first hand bids itself"},
        form=OnForm(Group.BIDDING, "If it bids itself, nobody bids, and each trick scores 10."),
    )
    boston: Count = _rule(
        "A Boston scores",
        0,
        _COUNT,
        "What a side scores for taking every trick, in the place of its contract and with no bags. 0 is no such rule.",
        {200: "a Boston scores 200", 0: "a Boston scores like any other hand"},
        form=OnForm(Group.SCORING, "Taking every trick has a score of its own.", Switch("A bonus for a Boston", 200)),
    )
    boston_wins: bool = _rule(
        "A Boston wins the game",
        False,
        _YES_NO,
        "Taking every trick wins the game at once.",
        form=OnForm(Group.SCORING, "Take every trick, and the game is over."),
    )
    boston_bid: bool = _rule(
        "A Boston must be bid",
        False,
        _YES_NO,
        "A Boston scores or wins only if the side bid every trick.",
        {True: "a Boston must be bid", False: "a Boston need not be bid"},
        form=OnForm(Group.SCORING, "It counts only if the side bid every trick."),
    )
    bag_points: Number = _rule(
        "Points for a bag",
        1,
        _NUMBER,
        "Points for each bag. May be 0 or negative.",
        {0: "bags score nothing", -1: "each bag costs 1", -10: "each bag costs 10", 1: "each bag scores 1"},
        form=OnForm(Group.SCORING, "For each trick over the bid. It may be 0, or less."),
    )
    bag_limit: Count = _rule(
        "Bags to a penalty",
        10,
        _COUNT,
        "This many bags bring a penalty. 0 turns penalties off.",
        {0: "there is no bag penalty", 5: "the penalty comes at 5 bags", 10: "the penalty comes at 10 bags"},
        form=OnForm(
            Group.BIDS_AND_BAGS, "Too many tricks over your bids cost points.", Switch("Bags are penalised", 10)
        ),
    )
    bag_penalty: Count = _rule(
        "Bag penalty",
        100,
        _COUNT,
        "Points lost at the bag limit.",
        {50: "the bag penalty is 50", 100: "the bag penalty is 100"},
        form=OnForm(help="The points that come off.", under="bag_limit"),
    )
    bags_carry: bool = _rule(
        "Spare bags carry on",
        True,
        _YES_NO,
        "Bags past the limit carry on. If false, a penalty resets them to 0.",
        {False: "bags restart at 0 after a penalty", True: "bags carry on after a penalty"},
        form=OnForm(help="Otherwise, they start again at 0.", under="bag_limit"),
    )
    nil: Count = _rule(
        "Nil is worth",
        100,
        _COUNT,
        "What a Nil wins or loses. 0 forbids the bid.",
        {50: "Nil is worth 50", 100: "Nil is worth 100"},
        form=OnForm(Group.NIL_AND_BLIND, "A bid to take no tricks at all.", Switch("Nil", 100)),
    )
    blind_nil: Count = _rule(
        "Blind Nil is worth",
        200,
        _COUNT,
        "What a Blind Nil wins or loses. 0 forbids the bid.",
        {100: "Blind Nil is worth 100", 200: "Blind Nil is worth 200"},
        form=OnForm(Group.NIL_AND_BLIND, "Nil, bid before you look at your cards.", Switch("Blind Nil", 200)),
    )
    both_nil: Count = _rule(
        "Both partners Nil",
        0,
        _COUNT,
        "When both partners bid Nil, what they win if both hold, and otherwise lose. 0 scores each alone.",
        {200: "two Nils on a side win or lose 200 together", 400: "two Nils on a side win or lose 400 together"},
        form=OnForm(
            Group.MORE_NIL,
            "Partners who both go Nil win or lose together.",
            Switch("Double Nil", 400),
            applies_to=_partners,
        ),
    )
    blind_bid: Tricks = _rule(
        "Lowest blind bid",
        0,
        _TRICKS,
        "The least number that a side may bid blind, often 6. 0 forbids it.",
        {6: "a blind bid scores double"},
        form=OnForm(Group.NIL_AND_BLIND, "Bid a number before you look, for double.", Switch("Blind bids", 6)),
    )
    blind_win: Count = _rule(
        "Blind bid wins a trick",
        20,
        _COUNT,
        "What a blind bid wins for each trick bid. With 10 for 200, the larger win counts.",
        {20: "a blind bid wins 20 a trick", 10: "a blind bid wins only 10 a trick"},
        form=OnForm(help="For each trick bid, if it is made.", under="blind_bid"),
    )
    blind_loss: Count = _rule(
        "Blind bid loses a trick",
        10,
        _COUNT,
        "What a failed blind bid loses for each trick bid, whatever a set costs, or ten_loss if that is more.",
        {20: "a failed blind bid costs double", 10: "a failed blind bid costs 10 a trick"},
        form=OnForm(help="For each trick bid, if it is set.", under="blind_bid"),
    )
    blind_behind: Count = _rule(
        "Blind only if behind by",
        0,
        _COUNT,
        "How far behind a side must be to bid blind. 0 is any time.",
        form=OnForm(
            Group.NIL_AND_BLIND, "Otherwise, anyone may go blind at any time.", Switch("Blind only when behind", 100)
        ),
    )
    nil_bags: bool = _rule(
        "Failed Nil makes bags",
        False,
        _YES_NO,
        "The tricks of a failed Nil are bags, even if the partner is set.",
        {True: "a failed Nil's tricks are bags", False: "a failed Nil's tricks are not bags"},
        form=OnForm(Group.MORE_NIL, "Each trick that a Nil bidder takes is a bag."),
    )
    nil_helps: bool = _rule(
        "Failed Nil helps partner",
        False,
        _YES_NO,
        "The tricks of a failed Nil count towards the partner's bid instead.",
        {
            True: "a failed Nil's tricks count for the partner",
            False: "a failed Nil's tricks do not count for the partner",
        },
        form=OnForm(Group.MORE_NIL, "Its tricks count towards the partner's bid.", applies_to=_partners),
    )
    exchange: Tricks = _rule(
        "Blind Nil swaps",
        3,
        _TRICKS,
        "The most cards that a Blind Nil may swap.",
        form=OnForm(
            Group.MORE_NIL,
            "The bidder may change some cards before play.",
            Switch("A Blind Nil may swap cards", 2),
            applies_to=lambda variant: variant.drawn or _partners(variant),
        ),
    )
    nil_exchange: Tricks = _rule(
        "Nil swaps",
        0,
        _TRICKS,
        "The most cards that an ordinary Nil may swap with the partner.",
        form=OnForm(
            Group.MORE_NIL,
            "The bidder may trade cards with their partner.",
            Switch("Any Nil may swap cards", 1),
            applies_to=_partners,
        ),
    )
    renege: Literal["take", "give", "set"] = _rule(
        "A renege",
        "take",
        {"take": "costs 3 tricks", "give": "gives 3 tricks away", "set": "is a set"},
        "A renege costs three tricks (take); those go to the other side too (give); or the side is set.",
        form=OnForm(Group.PLAY, "The penalty for not following suit when you could."),
    )
    club_lead: bool = _rule(
        "Lowest club leads",
        False,
        _YES_NO,
        "Where the whole deck is dealt, whoever holds the lowest club leads it to the first trick.",
        form=OnForm(
            Group.PLAY, "Whoever holds it leads it to the first trick.", applies_to=lambda variant: not variant.drawn
        ),
    )
    dealer_first: bool = _rule(
        "Dealer goes first",
        False,
        _YES_NO,
        "Whoever draws first, or deals, also bids and leads first.",
        form=OnForm(Group.PLAY, "Whoever deals, or draws first, also bids and leads first."),
    )
    break_spades: bool = _rule(
        "Spades must be broken",
        True,
        _YES_NO,
        "Spades must be broken before they are led.",
        form=OnForm(Group.PLAY, "Nobody leads a spade until one has been played."),
    )
    high_trumps: tuple[Card, ...] = _rule(
        "Jokers, high trumps",
        (),
        _CARDS,
        "Cards that are spades above the ace, highest first. The jokers are BJ and LJ.",
        form=OnForm(
            Group.GAME,
            "Jokers, and any 2s that you pick, beat the ace of spades.",
            Switch("Jokers", ("BJ", "LJ"), along_with={"removed": ("2C", "2H")}),
        ),
    )
    removed: tuple[Card, ...] = _rule(
        "Cards taken out",
        (),
        _CARDS,
        "Cards taken out: one for each joker, or 2C so that three can share 51. With dealt, any that leave 26.",
        form=OnForm(Group.GAME, "These are not in the deck.", under="high_trumps"),
    )
    dealt: bool = _rule(
        "Two players deal",
        False,
        _YES_NO,
        "Two players are dealt 13 each, and do not draw. The other cards are never seen.",
        form=OnForm(
            Group.GAME,
            "Deal 13 each, with no draw. Nobody sees the rest.",
            applies_to=lambda variant: variant in (TWO, TWO_DEALT),
        ),
    )

    def bids_itself(self, hand: int) -> bool:
        return hand == 1 and self.first_hand == "itself"

    def nil_stake(self, blind: bool) -> int:
        return self.blind_nil if blind else self.nil

    @property
    def bids_spades(self) -> bool:
        """Whether a player's number must be that of their spades."""
        return self.bidding in ("mirror", "whiz")

    @property
    def starts_on_the_floor(self) -> bool:
        """Whether a side that has not scored has already fallen far enough to end the game."""
        return self.floor is not None and self.floor >= 0

    def is_too_low(self, total: int) -> bool:
        """Whether a hand whose bids add up to this is thrown in."""
        return total < self.min_total

    def is_ten(self, contract: int) -> bool:
        """Whether 10 for 200 prices this contract."""
        return self.ten_for_200 and contract >= 10

    def made_points(self, contract: int) -> int:
        if self.is_ten(contract):
            return self.ten_win
        return POINTS_A_TRICK * contract

    def blind_points(self, contract: int, made: bool) -> int:
        if not self.is_ten(contract):
            return self.blind_win * contract if made else -self.blind_loss * contract
        if made:
            return max(self.ten_win, self.blind_win * contract)
        return -max(self.ten_loss or 0, self.blind_loss * contract)

    def set_points(self, contract: int, tricks: int) -> int:
        if self.is_ten(contract) and self.ten_loss is not None:
            return -self.ten_loss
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
