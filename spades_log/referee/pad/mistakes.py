"""The usual ways in which a scorekeeper goes wrong: one list, for reading a pad and for explaining one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from spades_log.game.bids import BLIND_NIL, NIL
from spades_log.game.rules.house_rules import POINTS_A_TRICK, Rules
from spades_log.game.scoring import SideScore, are_scored_together, score_side
from spades_log.text import counted

# The chance of each, every time that it could be made. They are judgements: nobody has counted the slips on real pads.
# Where several give one figure, the audit names them in this order.
CHANCES = {
    "swapped_sides": 0.002,
    "missed_adjustment": 0.1,
    "missed_bag_penalty": 0.1,
    "nil_misscored": 0.008,
    "blind_misscored": 0.02,
    "boston_misscored": 0.02,
    "first_hand_misscored": 0.02,
    "set_misscored": 0.004,
    "bags_not_added": 0.004,
    "negative_total": 0.01,
    "bags_not_carried": 0.02,
    "extra_bag_penalty": 0.002,
    "transposed_digits": 0.001,
    "carry": 0.0007,
}
# With this many the pad was likely kept by other rules, and it has too many readings to follow them all.
MANY_SLIPS = 4
_CARRIES = (10, -10, 100, -100)


class Mistake(NamedTuple):
    code: str
    # What follows "the scorekeeper".
    words: str
    # What it adds to the figure.
    delta: int = 0


# These reach beyond one side's figure for one hand, so whoever meets them works out what they add.
SWAPPED_SIDES = Mistake("swapped_sides", "wrote each side's figure under the other")
MISSED_ADJUSTMENT = Mistake("missed_adjustment", "left out what the table agreed")
MISSED_BAG_PENALTY = Mistake("missed_bag_penalty", "did not take off the bag penalty")
BAGS_IN_THE_LAST_DIGIT = Mistake("negative_total", "kept the bags in the last digit of a negative total")


def bags_not_carried(hand: int, carried: int) -> Mistake:
    return Mistake("bags_not_carried", f"restarted the bags at 0 after hand {hand}, when {carried} should have carried")


def mistakes_in(rules: Rules, score: SideScore, total_before: int | None) -> Iterator[Mistake]:
    """Each that could be made in one side's points for a hand, or with `total_before`, in its total after it."""
    if score.penalties:
        yield MISSED_BAG_PENALTY._replace(delta=-score.penalty_points)
    yield from _nil(rules, score)
    yield from _blind(rules, score)
    yield from _boston(rules, score)
    yield from _first_hand(rules, score)
    yield from _set(rules, score)
    if score.bag_points:
        yield Mistake("bags_not_added", f"left out the points for {counted(score.new_bags, 'bag')}", -score.bag_points)
    if total_before is None:
        yield from mistakes_in_figure(score.points, rules.bag_penalty)
        return
    yield from _negative_total(rules, score, total_before)
    yield from mistakes_in_figure(total_before + score.points, rules.bag_penalty)
    yield from _transposed(score.points)


@lru_cache(maxsize=4096)
def mistakes_in_figure(figure: int, bag_penalty: int) -> tuple[Mistake, ...]:
    """Those that have nothing to do with what was bid and taken."""
    extra_penalty = Mistake("extra_bag_penalty", "took off a bag penalty that was not due", -bag_penalty)
    carries = (Mistake("carry", f"is off by {abs(carry)} in adding up", carry) for carry in _CARRIES)
    return (extra_penalty, *_transposed(figure), *carries)


@lru_cache(maxsize=4096)
def _transposed(figure: int) -> tuple[Mistake, ...]:
    mistakes = []
    for one, other in combinations(range(len(str(abs(figure)))), 2):
        digits = list(str(abs(figure)))
        digits[one], digits[other] = digits[other], digits[one]
        swapped = int("".join(digits)) if figure > 0 else -int("".join(digits))
        mistakes.append(Mistake("transposed_digits", f"swapped two digits: {swapped} for {figure}", swapped - figure))
    return tuple(mistakes)


def _negative_total(rules: Rules, score: SideScore, total_before: int) -> Iterator[Mistake]:
    if total_before < 0:
        for delta in (-2 * total_before, -2 * score.points):
            yield Mistake("negative_total", f"added as if {total_before} were positive", delta)
        with_that_digit = score_side(rules, score.outcome, -total_before % 10)
        yield BAGS_IN_THE_LAST_DIGIT._replace(delta=with_that_digit.points - score.points)
    if total_before + score.points < 0:
        yield BAGS_IN_THE_LAST_DIGIT._replace(delta=-2 * score.bags_after)


def _nil(rules: Rules, score: SideScore) -> Iterator[Mistake]:
    if are_scored_together(rules, score.outcome.nils):
        yield Mistake("nil_misscored", "left out the Nils", -score.nil_points)
        yield Mistake("nil_misscored", "gave the Nils the wrong sign", -2 * score.nil_points)
        yield Mistake("nil_misscored", "scored each Nil alone", _rescored(rules, score, both_nil=0))
        return
    for nil in score.outcome.nils:
        true = nil.points(rules)
        other_kind = nil._replace(bid=NIL if nil.bid.blind else BLIND_NIL)
        yield Mistake("nil_misscored", "left out the Nil", -true)
        yield Mistake("nil_misscored", "gave the Nil the wrong sign", -2 * true)
        yield Mistake("nil_misscored", "mixed up Nil and Blind Nil", other_kind.points(rules) - true)


def _blind(rules: Rules, score: SideScore) -> Iterator[Mistake]:
    if score.kind == "blind":
        as_ordinary = _rescored(rules, score, blind_bid=0)
        yield Mistake("blind_misscored", "scored the blind bid like any other", as_ordinary)
        as_won = _rescored(rules, score, blind_loss=rules.blind_win)
        yield Mistake("blind_misscored", "took off as much as the blind bid would have won", as_won)


def _boston(rules: Rules, score: SideScore) -> Iterator[Mistake]:
    if score.kind == "boston":
        as_ordinary = _rescored(rules, score, boston=0)
        yield Mistake("boston_misscored", "scored the Boston like any other hand", as_ordinary)
        yield Mistake("boston_misscored", "added the Boston on top of the bid", as_ordinary + score.contract_points)


def _first_hand(rules: Rules, score: SideScore) -> Iterator[Mistake]:
    if score.kind == "itself" and score.made is None:
        delta = rules.made_points(score.counted) - score.contract_points
        yield Mistake("first_hand_misscored", "scored the first hand's tricks as if they were bid", delta)


def _set(rules: Rules, score: SideScore) -> Iterator[Mistake]:
    if score.made is not False:
        return
    contract, took = score.outcome.contract or rules.min_bid, score.counted
    readings = [
        (0, "as 0"),
        (rules.made_points(contract), "as if it were made"),
        (-POINTS_A_TRICK * max(0, contract - took), "by the tricks short"),
        (-POINTS_A_TRICK * contract, "by the whole bid"),
        (POINTS_A_TRICK * took, "by the tricks won"),
        (-POINTS_A_TRICK * took, "by the tricks won"),
    ]
    for points, how in readings:
        yield Mistake("set_misscored", f"scored the missed bid {how}", points - score.contract_points)


def _rescored(rules: Rules, score: SideScore, **options: Any) -> int:
    """What other rules would add to a hand's points."""
    return score_side(replace(rules, **options), score.outcome, score.bags_before).points - score.points
