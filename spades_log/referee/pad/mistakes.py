"""The usual ways in which a scorekeeper gets one side's hand wrong."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from spades_log.game.bids import BLIND_NIL, NIL
from spades_log.game.rules.house_rules import POINTS_A_TRICK, Rules
from spades_log.game.scoring import SideScore, score_side
from spades_log.text import counted

# What a figure is off by, either way, when a carry is missed in adding up.
CARRIES = (10, 100)


class Mistake(NamedTuple):
    code: str
    words: str
    # What it adds to the hand's points.
    delta: int


def scoring_mistakes(rules: Rules, score: SideScore) -> Iterator[Mistake]:
    """The likeliest first."""
    yield from _nil(rules, score)
    yield from _blind(rules, score)
    yield from _boston(rules, score)
    yield from _first_hand(rules, score)
    yield from _set(rules, score)
    yield Mistake("bags_not_added", f"left out the points for {counted(score.new_bags, 'bag')}", -score.bag_points)


def negative_total_deltas(total_before: int, score: SideScore) -> tuple[int, ...]:
    """What comes of adding as if a negative total were positive."""
    return (-2 * total_before, -2 * score.points) if total_before < 0 else ()


def transpositions(figure: int) -> Iterator[int]:
    for one, other in combinations(range(len(str(abs(figure)))), 2):
        digits = list(str(abs(figure)))
        digits[one], digits[other] = digits[other], digits[one]
        swapped = int("".join(digits))
        yield -swapped if figure < 0 else swapped


def usual_deltas(rules: Rules, score: SideScore, total_before: int | None) -> set[int]:
    """Every error that one usual slip makes in a hand's points, or with `total_before` in the total after it."""
    deltas = {mistake.delta for mistake in scoring_mistakes(rules, score)}
    deltas |= {-score.penalty_points, -rules.bag_penalty, *CARRIES, *(-carry for carry in CARRIES)}
    figures = [score.points]
    if total_before is not None:
        figures.append(total_before + score.points)
        deltas.update(negative_total_deltas(total_before, score))
    deltas |= {swapped - figure for figure in figures for swapped in transpositions(figure)}
    return deltas - {0}


def _nil(rules: Rules, score: SideScore) -> Iterator[Mistake]:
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
        (replace(rules, set="short").set_points(contract, took), "by the tricks short"),
        (replace(rules, set="bid").set_points(contract, took), "by the whole bid"),
        (POINTS_A_TRICK * took, "by the tricks won"),
        (-POINTS_A_TRICK * took, "by the tricks won"),
    ]
    for points, how in readings:
        yield Mistake("set_misscored", f"scored the missed bid {how}", points - score.contract_points)


def _rescored(rules: Rules, score: SideScore, **options: Any) -> int:
    """What other rules would add to a hand's points."""
    return score_side(replace(rules, **options), score.outcome, score.bags_before).points - score.points
