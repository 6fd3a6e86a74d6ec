"""What the ends of many playouts are worth. Every score comes from `game/`, once for each different outcome."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spades_log.analysis.coach.playouts import Bids, Counts, Flags, Floats
from spades_log.game.bids import NIL, Bid
from spades_log.game.position import Position
from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import Nil, Outcome, score_side, widest_swing, worth
from spades_log.game.standing import Standing

# A hand moves one side's lead by about this much, and brings the leader about this much nearer the target.
_SWING_OF_A_HAND, _PACE = 90, 55
_A_FEW_BAGS = 4


class _Kind(NamedTuple):
    """All that a side's score depends on, besides its bids and tricks."""

    rules: Rules
    hand_size: int
    bids_itself: bool
    blind_contract: bool
    # By member.
    blind_nils: tuple[bool, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        """The dimensions by which outcomes are numbered.

        An outcome's number is made of its contract, its tricks, and for each member 0 or one more than a Nil's.
        """
        members = len(self.blind_nils)
        return (members * self.hand_size + 1, self.hand_size + 1, *[self.hand_size + 2] * members)

    def outcome(self, number: int) -> Outcome:
        contract, tricks, *of_members = map(int, np.unravel_index(number, self.shape))
        if self.bids_itself:
            return Outcome(None, tricks, self.hand_size)
        members = enumerate(zip(of_members, self.blind_nils, strict=True))
        nils = tuple(Nil(member, Bid(0, blind), took - 1) for member, (took, blind) in members if took)
        return Outcome(contract, tricks, self.hand_size, nils, self.blind_contract)


class SideResults(NamedTuple):
    """A side's figures at the end of the playouts: by deal, or as means over the deals."""

    worth: Floats
    contract_points: Floats
    nil_points: Floats
    made: Floats
    tricks: Floats
    bags: Floats
    # The bids were too low for the hand to be played. It then has no points, and the rest is as if it had been.
    thrown_in: Floats


def side_results(position: Position, bids: Bids, won: Counts, side: int) -> SideResults:
    kind = _kind(position, side)
    table, numbers = _table(kind), _numbers(kind, position, bids, won, side)
    for number in np.unique(numbers[np.isnan(table[0].take(numbers))]):
        score = score_side(kind.rules, kind.outcome(number))
        made = score.made is not False
        points = worth(kind.rules, score), score.contract_points, score.nil_points
        table[:, number] = *points, made, score.outcome.tricks, score.new_bags, False
    results = SideResults(*table.take(numbers, axis=1))
    if kind.rules.min_total:
        results.thrown_in[:] = is_thrown_in = _is_thrown_in(position, bids)
        for figures in (results.worth, results.contract_points, results.nil_points):
            figures[is_thrown_in] = 0
    return results


def _is_thrown_in(position: Position, bids: Bids) -> Flags:
    """For each deal, whether its bids are too low for the hand to be played."""
    least = 0 if position.bidding.bids_itself else position.setup.rules.min_total
    is_too_low: Flags = bids.contracts.sum(axis=0) < least
    return is_too_low


def lead(worths: list[Floats], side: int) -> Floats:
    """The side's lead over the mean of the other sides."""
    others: Floats = (np.sum(worths, axis=0) - worths[side]) / (len(worths) - 1)
    return worths[side] - others


def may_end(position: Position, standing: Standing) -> bool:
    """Whether this hand might end the game. It is False only where no hand with these bids could."""
    rules, swing = position.setup.rules, widest_swing(position.setup)
    if standing.is_timed_out or rules.max_sets or rules.sets_in_a_row:
        return True
    if rules.boston_wins or (rules.hands and standing.hands + 1 >= rules.hands):
        return True
    if rules.floor is not None and min(standing.totals) - swing <= rules.floor:
        return True
    if not position.bidding.complete:
        return max(standing.totals) + swing >= rules.target
    return any(total + _most_points(position, side) >= rules.target for side, total in enumerate(standing.totals))


def _most_points(position: Position, side: int) -> int:
    """The most that a side can score with its bids, with no bags from before."""
    kind, bidding = _kind(position, side), position.bidding
    nils = tuple(Nil(seat, bidding.by_seat[seat] or NIL, 0) for seat in bidding.nil_seats(side))
    contract = None if kind.bids_itself else bidding.contract(side)
    outcomes = (
        Outcome(contract, tricks, kind.hand_size, nils, kind.blind_contract) for tricks in range(kind.hand_size + 1)
    )
    return max(score_side(kind.rules, outcome).points for outcome in outcomes)


def is_likely_the_last(position: Position, standing: Standing) -> bool:
    """Whether the game ends if every bid is made, with a few tricks over."""
    setup, bidding = position.setup, position.bidding
    outcomes = []
    for side in setup.seating.sides:
        nils = tuple(Nil(seat, bidding.by_seat[seat] or NIL, 0) for seat in bidding.nil_seats(side))
        contract = bidding.contract(side) or 0
        outcomes.append(Outcome(contract, min(contract + _A_FEW_BAGS, setup.hand_size), setup.hand_size, nils))
    with_no_bags = standing._replace(bags=(0,) * len(outcomes))
    return with_no_bags.scored(setup.rules, outcomes)[1].decided(setup.rules).winner is not None


def game_chances(position: Position, bids: Bids, won: Counts, side: int, standing: Standing) -> tuple[Floats, Floats]:
    """By deal: whether the game ends, and the side's chance of winning it, which is only a guess where it goes on."""
    kinds = tuple(_kind(position, each) for each in position.setup.seating.sides)
    numbers = np.array([_numbers(kind, position, bids, won, each) for each, kind in enumerate(kinds)])
    as_one = np.zeros(numbers.shape[1], np.int64)
    for kind, of_side in zip(kinds, numbers, strict=True):
        as_one = as_one * _table(kind).shape[1] + of_side
    distinct, firsts, which = np.unique(as_one, return_index=True, return_inverse=True)
    known = _known_chances(kinds, standing, side)
    for number, first in zip(distinct.tolist(), firsts, strict=True):
        if number not in known:
            outcomes = [kind.outcome(each) for kind, each in zip(kinds, numbers[:, first], strict=True)]
            known[number] = _chances_after(position.setup.rules, standing, outcomes, side)
    ends, chances = np.array([known[number] for number in distinct.tolist()], float)[which].T
    is_played = ~_is_thrown_in(position, bids)
    return ends * is_played, np.where(is_played, chances, _chance_from(position.setup.rules, standing, side))


@lru_cache(maxsize=8)
def _known_chances(kinds: tuple[_Kind, ...], standing: Standing, side: int) -> dict[int, tuple[bool, float]]:
    """The cache of `_chances_after`, by outcome. It serves all of a player's turns in a hand."""
    return {}


def _chances_after(rules: Rules, standing: Standing, outcomes: list[Outcome], side: int) -> tuple[bool, float]:
    after = standing.scored(rules, outcomes)[1].decided(rules)
    return (False, _chance_from(rules, after, side)) if after.winner is None else (True, after.winner == side)


def _chance_from(rules: Rules, standing: Standing, side: int) -> float:
    hands_left = max(1.0, (rules.target - max(standing.totals)) / _PACE)
    if standing.is_timed_out:
        hands_left = 1
    elif rules.hands:
        hands_left = min(hands_left, max(1, rules.hands - standing.hands))
    totals = [
        total - rules.penalty_a_bag * bags / 2 for total, bags in zip(standing.totals, standing.bags, strict=True)
    ]
    odds = [math.exp(1.7 * (total - max(totals)) / (_SWING_OF_A_HAND * math.sqrt(hands_left))) for total in totals]
    return odds[side] / sum(odds)


def _kind(position: Position, side: int) -> _Kind:
    setup, bidding = position.setup, position.bidding
    blind_nils = tuple(seat in bidding.blind_nil_seats for seat in setup.seating.members[side])
    return _Kind(setup.rules, setup.hand_size, bidding.bids_itself, bidding.is_blind_contract(side), blind_nils)


@lru_cache(maxsize=8)
def _table(kind: _Kind) -> Floats:
    """The cache of `SideResults`, by outcome number. An outcome is NaN until it turns up."""
    return np.full((len(SideResults._fields), int(np.prod(kind.shape))), np.nan)


def _numbers(kind: _Kind, position: Position, bids: Bids, won: Counts, side: int) -> NDArray[np.intp]:
    members = list(position.setup.seating.members[side])
    numbers: NDArray[np.intp] = bids.contracts[side].astype(np.intp) * kind.shape[1] + won[members].sum(
        axis=0, dtype=np.int8
    )
    for seat in members:
        numbers = numbers * kind.shape[2] + (won[seat] + 1) * bids.nils[seat]
    return numbers
