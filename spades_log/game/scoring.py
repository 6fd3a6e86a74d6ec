"""What one side scores in one hand."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from spades_log.game.bids import Bid, Bidding, objection_to_team_bid
from spades_log.game.position import Position
from spades_log.game.rules.house_rules import POINTS_A_TRICK, Rules
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup

# The rule that prices a side's tricks. It is "none" for a side that bid only Nil, and "written" where the
# pad's figure has to be taken on trust.
ContractKind = Literal["none", "bid", "blind", "itself", "boston", "written"]


class TrickCount(NamedTuple):
    """The tricks that were taken, by seat and by side. A seat's count is None where only its team's is known."""

    by_seat: tuple[int | None, ...]
    by_side: tuple[int, ...]

    @classmethod
    def of(cls, seating: Seating, won: Sequence[int]) -> "TrickCount":
        return cls(tuple(won), tuple(sum(won[seat] for seat in seats) for seats in seating.members))


class Nil(NamedTuple):
    seat: int
    bid: Bid
    tricks: int
    # Its bidder reneged while it still stood, which loses it.
    reneged: bool = False

    @property
    def made(self) -> bool:
        return self.tricks == 0 and not self.reneged

    def points(self, rules: Rules) -> int:
        stake = rules.nil_stake(self.bid.blind)
        return stake if self.made else -stake


class Outcome(NamedTuple):
    """What a side bid and took, of the `hand_size` tricks that there were. `tricks` includes a Nil bidder's."""

    # 0 for a side that bid only Nil, and None in a hand that bids itself.
    contract: int | None
    tricks: int
    hand_size: int
    nils: tuple[Nil, ...] = ()
    blind: bool = False
    # Penalties that the table agreed on.
    extra_tricks: int = 0
    forced_set: bool = False

    @classmethod
    def of(cls, position: Position, count: TrickCount, side: int) -> "Outcome":
        bidding, hand_size, tricks = position.bidding, position.setup.hand_size, count.by_side[side]
        if bidding.bids_itself:
            return cls(None, tricks, hand_size)
        nils = []
        for seat in bidding.seating.members[side]:
            bid = bidding.by_seat[seat]
            if bid and bid.is_nil:
                nils.append(Nil(seat, bid, count.by_seat[seat] or 0))
        return cls(bidding.contract(side) or 0, tricks, hand_size, tuple(nils), bidding.is_blind_contract(side))

    def with_penalty(self, tricks: int, forced_set: bool, lost_nil: int | None = None) -> "Outcome":
        """The outcome after an agreed penalty. `lost_nil` is the seat of a player who reneged on a Nil."""
        return self._replace(
            nils=tuple(nil._replace(reneged=True) if nil.seat == lost_nil else nil for nil in self.nils),
            extra_tricks=self.extra_tricks + tricks,
            forced_set=self.forced_set or forced_set,
        )


class ContractScore(NamedTuple):
    kind: ContractKind
    # None where there was nothing to make.
    made: bool | None
    points: int
    bags: int = 0


class SideScore(NamedTuple):
    """One side's points for a hand, with the working."""

    outcome: Outcome
    kind: ContractKind
    # The tricks that count towards the contract.
    counted: int
    # None where there was nothing to make.
    made: bool | None
    contract_points: int
    nil_points: int
    bags_before: int
    new_bags: int
    bag_points: int
    penalties: int
    penalty_points: int
    bags_after: int

    @property
    def points(self) -> int:
        return self.contract_points + self.nil_points + self.bag_points + self.penalty_points


def score_side(rules: Rules, outcome: Outcome, bags_before: int = 0) -> SideScore:
    apart = _tricks_apart(rules, outcome)
    counted = 0 if outcome.contract == 0 else max(0, outcome.tricks - apart + outcome.extra_tricks)
    contract = _score_contract(rules, outcome, counted)
    new_bags = contract.bags
    if rules.nil_bags and contract.kind != "boston":
        new_bags += apart
    penalties, bags_after = rules.bag_penalties(bags_before + new_bags)
    return SideScore(
        outcome=outcome,
        kind=contract.kind,
        counted=counted,
        made=contract.made,
        contract_points=contract.points,
        nil_points=nil_points(rules, outcome.nils),
        bags_before=bags_before,
        new_bags=new_bags,
        bag_points=new_bags * rules.bag_points,
        penalties=penalties,
        penalty_points=-penalties * rules.bag_penalty,
        bags_after=bags_after,
    )


def are_scored_together(rules: Rules, nils: Sequence[Nil]) -> bool:
    return bool(rules.both_nil) and len(nils) > 1


def nil_points(rules: Rules, nils: Sequence[Nil]) -> int:
    """The points for all of one side's Nils together."""
    if are_scored_together(rules, nils):
        return rules.both_nil if all(nil.made for nil in nils) else -rules.both_nil
    return sum([nil.points(rules) for nil in nils])


def worth(rules: Rules, score: SideScore) -> float:
    """The points in the long run, with each bag counted as its share of a penalty."""
    return score.points - score.penalty_points - rules.penalty_a_bag * score.new_bags


def gain_from_bidding(rules: Rules, bidding: Bidding, seat: int, outcome: Outcome, more: int) -> float | None:
    """The change in the side's `worth`, had this player, or the team, bid `more` and taken the same tricks.

    None for a Nil or a blind contract, and where the other bid would be Nil or is not allowed.
    """
    team_bid = bidding.by_team[bidding.seating.side_of[seat]]
    bid = team_bid or bidding.by_seat[seat]
    if bid is None or not outcome.contract or outcome.blind or bidding.is_nil(seat) or rules.bids_spades:
        return None
    other = Bid(bid.tricks + more)
    if not 0 < other.tricks <= outcome.hand_size:
        return None
    if objection_to_team_bid(rules, other) if team_bid else bidding.objection_to(rules, seat, other):
        return None
    otherwise = outcome._replace(contract=outcome.contract + more)
    return worth(rules, score_side(rules, otherwise)) - worth(rules, score_side(rules, outcome))


def score_as_written(outcome: Outcome, points: int, bags_before: int, bags_after: int) -> SideScore:
    """A score that has no working, since the tricks are not known."""
    return SideScore(outcome._replace(nils=()), "written", 0, None, points, 0, bags_before, 0, 0, 0, 0, bags_after)


def is_boston(rules: Rules, outcome: Outcome) -> bool:
    """Whether the side took every trick, as the rules ask. An agreed penalty spoils that."""
    if outcome.tricks != outcome.hand_size or outcome.extra_tricks < 0 or outcome.forced_set:
        return False
    return not rules.boston_bid or (outcome.contract or 0) >= outcome.hand_size


def tricks_needed(rules: Rules, outcome: Outcome, tricks_left: int) -> int | Literal["set"] | None:
    """How many more tricks would save the side from a set, if anything can. None if it has nothing to make."""
    goal = rules.min_bid if outcome.contract is None else outcome.contract
    if not goal:
        return None
    needed = max(0, goal - (outcome.tricks - _tricks_apart(rules, outcome) + outcome.extra_tricks))
    return "set" if outcome.forced_set or needed > tricks_left else needed


def widest_swing(setup: Setup) -> int:
    """A bound on how far one hand moves a side's score, up or down, apart from what the table agrees."""
    rules, size, players = setup.rules, setup.hand_size, len(setup.seating.members[0])
    for_the_bids = []
    for nils in range(players + 1):
        stakes = rules.both_nil if rules.both_nil and nils > 1 else nils * max(rules.nil, rules.blind_nil)
        for_the_bids.append(stakes + _widest_contract(rules, highest=(players - nils) * size))
    most_bags_carried = max(0, rules.bag_limit - 1)
    penalties, _ = rules.bag_penalties(most_bags_carried + size)
    return max(for_the_bids) + size * abs(rules.bag_points) + penalties * rules.bag_penalty


def _widest_contract(rules: Rules, highest: int) -> int:
    """The most that any contract up to `highest` wins or loses, or that a Boston wins."""
    points = [rules.boston, POINTS_A_TRICK * highest]
    for contract in range(1, highest + 1):
        points += [rules.made_points(contract), -rules.set_points(contract, 0)]
        if rules.blind_bid:
            points += [rules.blind_points(contract, made=True), -rules.blind_points(contract, made=False)]
    return max(points)


def _tricks_apart(rules: Rules, outcome: Outcome) -> int:
    """The tricks of failed Nils that do nothing for the contract."""
    if not outcome.nils or (rules.nil_helps and outcome.contract):
        return 0
    return sum(nil.tricks for nil in outcome.nils)


def _score_contract(rules: Rules, outcome: Outcome, counted: int) -> ContractScore:
    contract = outcome.contract
    if rules.boston and is_boston(rules, outcome):
        return ContractScore("boston", True if contract else None, rules.boston)
    if contract is None:
        return _score_unbid(rules, counted, outcome.forced_set)
    if contract == 0:
        return ContractScore("none", None, 0)
    made = counted >= contract and not outcome.forced_set
    bags = counted - contract if made else 0
    if outcome.blind and Bid(contract, blind=True).counts_as_blind(rules):
        return ContractScore("blind", made, rules.blind_points(contract, made), bags)
    points = rules.made_points(contract) if made else rules.set_points(contract, counted)
    return ContractScore("bid", made, points, bags)


def _score_unbid(rules: Rules, counted: int, forced_set: bool) -> ContractScore:
    """Score a hand that bids itself: the tricks are the bid, but never less than the lowest allowed."""
    if counted < rules.min_bid or forced_set:
        return ContractScore("itself", False, rules.set_points(max(counted, rules.min_bid), counted))
    return ContractScore("itself", None, POINTS_A_TRICK * counted)
