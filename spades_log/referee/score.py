"""Scoring a hand: its points, the table's adjustments, and whether the game is won."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import SideScore, score_as_written
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.referee import faults
from spades_log.referee.findings import Code, Finding
from spades_log.referee.pad.check import TrueScore, check_pad
from spades_log.referee.pad.infer import Unproven, WorkedOut, any_bags, work_out
from spades_log.referee.results import BagCounts, Carried, JudgedMoves
from spades_log.referee.score_events import Adjustment, PadEntry, adjusted, with_penalties

# Each costs a scoring of the hand, and no table agrees more than this.
_MOST_LATE_ADJUSTMENTS = 10


class ScoredHand(NamedTuple):
    """`moves` now has any count that was left to the pad."""

    moves: JudgedMoves
    scores: tuple[SideScore, ...] | None
    carried: Carried
    findings: list[Finding]
    possible_scores: Sequence[Sequence[SideScore]] | None = None


def score_hand(
    setup: Setup,
    hand: int,
    moves: JudgedMoves,
    carried: Carried,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadEntry],
) -> ScoredHand:
    """Score a hand, and check the pad against it."""
    if moves.left_to_pad and moves.bidding.complete:
        scored = _score_from_pad(setup, hand, moves._replace(final_count=None), carried, adjustments, pad)
    elif carried.open_bags and moves.outcomes():
        scored = _score_from_pad(setup, hand, moves, carried, adjustments, pad)
    else:
        scored = _score_counted(setup, hand, moves, carried, adjustments, pad)
    return _across_the_gap(setup, carried, scored) if carried.has_a_gap else scored


def with_a_gap(setup: Setup, scored: ScoredHand) -> ScoredHand:
    """After a hand that is missing from the sheet, a side may have any count of bags."""
    any_count = tuple(any_bags(setup) | {bags} for bags in scored.carried.standing.bags)
    return scored._replace(carried=scored.carried._replace(open_bags=frozenset([any_count]), has_a_gap=True))


def _across_the_gap(setup: Setup, before: Carried, scored: ScoredHand) -> ScoredHand:
    """The pad's next totals are all that is known of a missing hand, so they become the score."""
    after = scored.carried
    if scored.findings or any(column.unscored_hands for column in after.pad_columns):
        return scored._replace(carried=after._replace(has_a_gap=not scored.findings))
    standing, columns = after.standing, []
    for side, (old, new) in enumerate(zip(before.pad_columns, after.pad_columns, strict=True)):
        standing = standing.adjusted(side, new.total_error - old.total_error, 0)
        columns.append(new._replace(total_error=old.total_error))
    return scored._replace(carried=after._replace(standing=standing.decided(setup.rules), pad_columns=tuple(columns)))


def _score_from_pad(
    setup: Setup,
    hand: int,
    moves: JudgedMoves,
    carried: Carried,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadEntry],
) -> ScoredHand:
    """The tricks, or the bags carried in, are not known, and the pad's figures must show them."""
    worked = work_out(setup, moves, carried, adjustments, pad)
    if isinstance(worked, WorkedOut):
        return _worked_out(setup, hand, moves, carried, adjustments, pad, worked)
    if worked:
        return _as_written(setup, hand, moves, carried, pad, worked)
    scored = _score_counted(setup, hand, moves, carried, adjustments, pad)
    if pad and any(column.unscored_hands for column in carried.pad_columns):
        # The hand before it is the cause, and has been told of.
        return scored
    fault = faults.BadTally(faults.TooFewFigures(), faults.ScoredBy.NOTHING)
    return scored._replace(findings=[Finding(Code.TALLY_MISMATCH, hand, moves.count_index or 0, fault)])


def _score_counted(
    setup: Setup,
    hand: int,
    moves: JudgedMoves,
    carried: Carried,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadEntry],
) -> ScoredHand:
    truths = true_scores(setup.rules, hand, moves, carried.standing, adjustments, pad)
    columns, findings = check_pad(setup, carried.pad_columns, truths, pad)
    return ScoredHand(moves, truths[-1].scores, Carried(truths[-1].after, columns, None, carried.open_bags), findings)


def true_scores(
    rules: Rules,
    hand: int,
    moves: JudgedMoves | None,
    before: Standing,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadEntry],
) -> list[TrueScore]:
    """The score as it stood before each adjustment that came after the pad, and last the final one."""
    truths: list[TrueScore] = []
    for agreed, adjustment in enumerate(adjustments):
        if pad and pad[0].event_index < adjustment.event_index and len(truths) < _MOST_LATE_ADJUSTMENTS:
            scores, after = _scored(rules, moves, before, adjustments[:agreed])
            truths.append(TrueScore(hand, scores, before, after, until=adjustment.event_index))
    scores, after = _scored(rules, moves, before, adjustments)
    return [*truths, TrueScore(hand, scores, before, after)]


def _scored(
    rules: Rules, moves: JudgedMoves | None, before: Standing, adjustments: Sequence[Adjustment]
) -> tuple[tuple[SideScore, ...] | None, Standing]:
    """The hand's scores, if it can be scored, and the standing after it. There are no moves before the first hand."""
    outcomes = moves.outcomes() if moves else None
    if moves is None or outcomes is None or moves.count_index is None:
        return None, adjusted(before, adjustments)
    if not adjustments:
        scores, after = before.scored(rules, outcomes)
        return scores, after.decided(rules)
    outcomes = [with_penalties(outcome, side, adjustments) for side, outcome in enumerate(outcomes)]
    in_play = [adjustment for adjustment in adjustments if adjustment.event_index < moves.count_index]
    afterwards = adjustments[len(in_play) :]
    scores, after = adjusted(before, in_play).scored(rules, outcomes)
    return scores, adjusted(after, afterwards).decided(rules)


def _worked_out(
    setup: Setup,
    hand: int,
    moves: JudgedMoves,
    carried: Carried,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadEntry],
    worked: WorkedOut,
) -> ScoredHand:
    by_seat = list(worked.tricks.by_seat)
    for members, way in zip(setup.seating.members, worked.chosen, strict=True):
        for seat, share in zip(members, way.shares, strict=True):
            by_seat[seat] = share
    chosen = moves._replace(final_count=worked.tricks._replace(by_seat=tuple(by_seat)))
    before = carried.standing._replace(bags=tuple(way.bags_in for way in worked.chosen))
    for side, error in enumerate(worked.shown_errors):
        before = before.adjusted(side, -error, 0)
    scored = _score_counted(setup, hand, chosen, carried._replace(standing=before), adjustments, pad)
    findings = scored.findings
    if worked.by_a_slip and len(findings) > 1:
        findings = [findings[0]._replace(otherwise=tuple(findings))]
    possible_scores = [list(dict.fromkeys(way.score for way in ways)) for ways in worked.ways]
    columns = [column._replace(possible_errors=frozenset()) for column in scored.carried.pad_columns]
    for side, scores in enumerate(possible_scores):
        if len({score.penalties for score in scores}) > 1 and len({score.points for score in scores}) > 1:
            # Nothing showed whether a penalty fell here, so the pad is not blamed for either.
            columns[side] = columns[side]._replace(bags_unknown=True)
    after = Carried(scored.carried.standing, tuple(columns), None, _if_open(worked.bag_counts))
    return ScoredHand(moves._replace(final_count=worked.tricks), scored.scores, after, findings, possible_scores)


def _as_written(
    setup: Setup, hand: int, moves: JudgedMoves, carried: Carried, pad: Sequence[PadEntry], unproven: Unproven
) -> ScoredHand:
    before, scores = carried.standing, []
    for side, gain in enumerate(unproven.gains):
        written = [entry.bags[side] - carried.pad_columns[side].bags_error for entry in pad if side in entry.bags]
        bags = max(0, written[0]) if written else min(unproven.bags[side])
        scores.append(score_as_written(moves.outcome_so_far(side), gain, before.bags[side], bags))
    after = before.after_hand(setup.rules, scores).decided(setup.rules)
    sides = zip(before.totals, after.totals, unproven.fault.needs, strict=True)
    believable = tuple(new if tricks else old for old, new, tricks in sides)
    if after._replace(totals=believable).decided(setup.rules).winner != after.winner:
        # A figure that its bid can't score is a typo, and ends no game.
        after = after._replace(winner=None)
    checked, _ = check_pad(setup, carried.pad_columns, [TrueScore(hand, tuple(scores), before, after)], pad)
    columns = tuple(
        column._replace(possible_errors=errors)
        for column, errors in zip(checked, unproven.possible_errors, strict=True)
    )
    finding = Finding(Code.SCORE_MISMATCH, hand, pad[0].event_index, unproven.fault)
    carried_out = Carried(after, columns, None, _if_open(frozenset([unproven.bags])))
    return ScoredHand(moves, tuple(scores), carried_out, [finding], [[] for _ in scores])


def _if_open(bag_counts: frozenset[BagCounts]) -> frozenset[BagCounts] | None:
    is_known = len(bag_counts) == 1 and all(len(possible) == 1 for counts in bag_counts for possible in counts)
    return None if is_known else bag_counts
