"""Points for a hand, and the end of the game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spades_log.game.cards import TRICKS
from spades_log.game.rules import Rules
from spades_log.game.seating import SIDES


class Nil(NamedTuple):
    seat: int
    blind: bool
    tricks: int

    @property
    def made(self) -> bool:
        return self.tricks == 0

    def points(self, rules: Rules) -> int:
        value = rules.blind_nil if self.blind else rules.nil
        return value if self.made else -value


class Outcome(NamedTuple):
    """What a side bid and took. `tricks` includes a Nil bidder's; the last two are agreed penalties."""

    contract: int
    tricks: int
    nils: tuple[Nil, ...] = ()
    extra_tricks: int = 0
    forced_set: bool = False


@dataclass(slots=True)
class SideScore:
    """One side's points for a hand, with the working."""

    outcome: Outcome
    counted: int
    made: bool | None
    contract_points: int
    nil_points: int
    bags_before: int
    new_bags: int
    bag_points: int
    penalties: int
    penalty_points: int
    bags: int

    @property
    def points(self) -> int:
        return self.contract_points + self.nil_points + self.bag_points + self.penalty_points


def score_side(rules: Rules, outcome: Outcome, bags: int = 0) -> SideScore:
    """Score a side that came into the hand with `bags`. `made` is None for a side that bid only Nil."""
    contract, tricks, nils, extra_tricks, forced_set = outcome
    nil_points = apart = 0
    if nils:
        nil_points = sum(nil.points(rules) for nil in nils)
        apart = 0 if rules.nil_helps and contract else sum(nil.tricks for nil in nils)
    counted = max(0, tricks - apart + extra_tricks) if contract else 0
    made = counted >= contract and not forced_set if contract else None
    new_bags = (counted - contract if made else 0) + (apart if rules.nil_bags else 0)
    contract_points = made_points(rules, contract) if made else set_points(rules.set, contract, counted)
    penalties, carried = bag_penalties(rules, bags + new_bags)
    return SideScore(
        outcome,
        counted,
        made,
        contract_points,
        nil_points,
        bags,
        new_bags,
        new_bags * rules.bag_points,
        penalties,
        -penalties * rules.bag_penalty,
        carried,
    )


def tricks_needed(rules: Rules, outcome: Outcome) -> int:
    """How many more tricks would make the contract."""
    return max(0, outcome.contract - score_side(rules, outcome).counted)


def widest_swing(rules: Rules) -> int:
    """More than a side can win or lose in one hand."""
    return (
        made_points(rules, TRICKS)
        + max(rules.nil, rules.blind_nil)
        + TRICKS * abs(rules.bag_points)
        + rules.bag_penalty
    )


def made_points(rules: Rules, contract: int) -> int:
    return 200 if rules.ten_for_200 and contract >= 10 else 10 * contract


def set_points(style: str, contract: int, counted: int) -> int:
    if style == "zero":
        return 0
    return -10 * (contract if style == "bid" else max(0, contract - counted))


def bag_penalties(rules: Rules, bags: int) -> tuple[int, int]:
    """The penalties that a count of bags brings, and the bags left to carry."""
    if not rules.bag_limit or bags < rules.bag_limit:
        return 0, bags
    return divmod(bags, rules.bag_limit) if rules.bags_carry else (1, 0)


def game_winner(rules: Rules, totals: Sequence[int], sets: Sequence[int], hands: int) -> int | None:
    """The side that has won after this many hands, or None if play goes on."""
    set_out = [side for side in SIDES if rules.max_sets and sets[side] >= rules.max_sets]
    if len(set_out) == 1:
        return 1 - set_out[0]
    over = (
        set_out
        or max(totals) >= rules.target
        or (rules.floor is not None and min(totals) <= rules.floor)
        or (rules.hands is not None and hands >= rules.hands)
    )
    return totals.index(max(totals)) if over and totals[0] != totals[1] else None
