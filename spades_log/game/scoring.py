"""What one side scores in one hand."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.bids import Bid, Bidding
from spades_log.game.rules import Rules
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup


class TrickCount(NamedTuple):
    """A seat's count is None where only its team's is known."""

    by_seat: tuple[int | None, ...]
    by_side: tuple[int, ...]

    @classmethod
    def of(cls, seating: Seating, won: Sequence[int]) -> "TrickCount":
        return cls(tuple(won), tuple(sum(won[seat] for seat in seats) for seats in seating.members))


class Nil(NamedTuple):
    seat: int
    bid: Bid
    tricks: int

    @property
    def made(self) -> bool:
        return self.tricks == 0

    def points(self, rules: Rules) -> int:
        stake = rules.nil_stake(self.bid)
        return stake if self.made else -stake


class Outcome(NamedTuple):
    """What a side bid and took. `tricks` includes a Nil bidder's."""

    contract: int
    tricks: int
    nils: tuple[Nil, ...] = ()
    # Penalties that the table agreed on.
    extra_tricks: int = 0
    forced_set: bool = False

    @classmethod
    def of(cls, bidding: Bidding, count: TrickCount, side: int) -> "Outcome":
        nils = []
        for seat in bidding.seating.members[side]:
            bid = bidding.by_seat[seat]
            if bid and bid.is_nil:
                nils.append(Nil(seat, bid, count.by_seat[seat] or 0))
        return cls(bidding.contract(side) or 0, count.by_side[side], tuple(nils))

    def with_penalty(self, tricks: int, forced_set: bool) -> "Outcome":
        return self._replace(extra_tricks=self.extra_tricks + tricks, forced_set=self.forced_set or forced_set)


class SideScore(NamedTuple):
    """One side's points for a hand, with the working."""

    outcome: Outcome
    # The tricks that count towards the contract.
    counted: int
    # None for a side that bid only Nil.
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
    contract = outcome.contract
    nil_points = 0
    tricks_apart = 0
    for nil in outcome.nils:
        nil_points += nil.points(rules)
        if not (rules.nil_helps and contract):
            tricks_apart += nil.tricks

    made: bool | None = None
    counted = contract_points = new_bags = 0
    if contract:
        counted = max(0, outcome.tricks - tricks_apart + outcome.extra_tricks)
        made = counted >= contract and not outcome.forced_set
        if made:
            contract_points = rules.made_points(contract)
            new_bags = counted - contract
        else:
            contract_points = rules.set_points(contract, counted)
    if rules.nil_bags:
        new_bags += tricks_apart

    penalties, bags_after = rules.bag_penalties(bags_before + new_bags)
    return SideScore(
        outcome=outcome,
        counted=counted,
        made=made,
        contract_points=contract_points,
        nil_points=nil_points,
        bags_before=bags_before,
        new_bags=new_bags,
        bag_points=new_bags * rules.bag_points,
        penalties=penalties,
        penalty_points=-penalties * rules.bag_penalty,
        bags_after=bags_after,
    )


def tricks_needed(rules: Rules, outcome: Outcome) -> int:
    """How many more tricks would make the contract."""
    return max(0, outcome.contract - score_side(rules, outcome).counted)


def widest_swing(setup: Setup) -> int:
    """More than a side can win or lose in one hand."""
    rules = setup.rules
    return (
        rules.made_points(setup.hand_size)
        + max(rules.nil, rules.blind_nil)
        + setup.hand_size * abs(rules.bag_points)
        + rules.bag_penalty
    )
