"""Scoring a hand: its points, the table's adjustments, and whether the game is won."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import SideScore, TrickCount
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.referee import faults
from spades_log.referee.findings import Code, Finding
from spades_log.referee.pad.check import TrueScore, check_pad
from spades_log.referee.pad.column import WayPlayed
from spades_log.referee.pad.infer import InferredHand
from spades_log.referee.pad.mistakes import SWAPPED_SIDES
from spades_log.referee.results import Carried, JudgedMoves
from spades_log.referee.score_events import Adjustment, PadFigures, adjusted, with_penalties

# Each costs a scoring of the hand, and no table agrees more than this.
_MOST_LATE_ADJUSTMENTS = 10


class HandToScore(NamedTuple):
    number: int
    moves: JudgedMoves
    adjustments: tuple[Adjustment, ...]
    pad: tuple[PadFigures, ...]
    # The sheet skips its number.
    is_missing: bool = False
    is_timed_out: bool = False

    @property
    def needs_inference(self) -> bool:
        """Whether only the pad can show its tricks, or the bags after it."""
        return self.moves.left_to_pad is not None or self.is_missing


class ScoredHand(NamedTuple):
    """A hand's scores, and what it carries on. `moves` now has any count that was left to the pad."""

    moves: JudgedMoves
    scores: tuple[SideScore, ...] | None
    carried: Carried
    findings: list[Finding]
    possible_scores: Sequence[Sequence[SideScore]] | None = None


def score_counted(setup: Setup, hand: HandToScore, carried: Carried) -> ScoredHand:
    """Score a hand by its count, if it has one, and check the pad against it."""
    truths = true_scores(setup.rules, hand.number, hand.moves, carried.standing, hand.adjustments, hand.pad)
    columns, findings = check_pad(setup, carried.pad_columns, truths, hand.pad)
    return ScoredHand(hand.moves, truths[-1].scores, Carried(truths[-1].after, columns, None), findings)


def score_inferred(setup: Setup, hand: HandToScore, carried: Carried, inferred: InferredHand) -> ScoredHand:
    """Score a hand by a reading of the game's pad, and check the pad against it."""
    ways = inferred.step.ways
    if ways is None:
        scored = _unscored(setup, hand, carried)
    elif inferred.step.is_as_written:
        scored = _as_written(setup, hand, carried, ways)
    else:
        scored = _as_read(setup, hand, carried, ways, inferred)
    scored = scored._replace(carried=scored.carried._replace(open_bags=inferred.open_bags))
    if carried.has_a_gap:
        scored = _across_the_gap(setup, carried, scored)
    return scored._replace(carried=scored.carried._replace(has_a_gap=True)) if hand.is_missing else scored


def true_scores(
    rules: Rules,
    hand: int,
    moves: JudgedMoves | None,
    before: Standing,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadFigures],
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


def _across_the_gap(setup: Setup, before: Carried, scored: ScoredHand) -> ScoredHand:
    """Carry the score across a missing hand. The pad's next totals are all that is known of it, so they stand."""
    after = scored.carried
    if scored.findings or any(column.unscored_hands for column in after.pad_columns):
        return scored._replace(carried=after._replace(has_a_gap=not scored.findings))
    standing, columns = after.standing, []
    for side, (old, new) in enumerate(zip(before.pad_columns, after.pad_columns, strict=True)):
        standing = standing.adjusted(side, new.total_error - old.total_error, 0)
        columns.append(new._replace(total_error=old.total_error))
    return scored._replace(carried=after._replace(standing=standing.decided(setup.rules), pad_columns=tuple(columns)))


def _unscored(setup: Setup, hand: HandToScore, carried: Carried) -> ScoredHand:
    scored = score_counted(setup, hand, carried)
    # Where a total covers an earlier hand too, that hand is the cause, and has been told of.
    follows_unscored = bool(hand.pad) and any(column.unscored_hands for column in carried.pad_columns)
    if not hand.moves.left_to_pad or not hand.moves.bidding.complete or follows_unscored:
        return scored
    fault = faults.BadTally(faults.TooFewFigures(), faults.ScoredBy.NOTHING)
    return scored._replace(findings=[Finding(Code.TALLY_MISMATCH, hand.number, hand.moves.count_index or 0, fault)])


def _as_read(
    setup: Setup, hand: HandToScore, carried: Carried, ways: Sequence[WayPlayed], inferred: InferredHand
) -> ScoredHand:
    counted = hand._replace(moves=hand.moves._replace(final_count=_count(setup.seating, ways, [[way] for way in ways])))
    # The reading has settled which penalties fell, so the check need not allow for any.
    columns = tuple(column._replace(bags_unknown=False) for column in carried.pad_columns)
    standing = carried.standing._replace(bags=tuple(way.bags_in for way in ways))
    if not setup.rules.bag_limit:
        # Bags that were not followed go on from the pad's own count, if it gives one.
        standing = standing._replace(bags=tuple(way.bags_in + way.bags_out - way.score.bags_after for way in ways))
    scored = score_counted(setup, counted, carried._replace(standing=standing, pad_columns=columns))
    findings = scored.findings
    if any(len({way.gain for way in possible}) > 1 for possible in inferred.possible):
        findings = [each._replace(fault=replace(each.mismatch, is_certain=False)) for each in findings if each.mismatch]
    if len(findings) > 1 and any(slip.code == SWAPPED_SIDES.code for slip in inferred.step.slips):
        findings = [findings[0]._replace(otherwise=tuple(findings))]
    moves = hand.moves
    if moves.left_to_pad:
        moves = moves._replace(final_count=_count(setup.seating, ways, inferred.possible))
    possible_scores = [list(dict.fromkeys(way.score for way in possible)) for possible in inferred.possible]
    return ScoredHand(moves, scored.scores, scored.carried, findings, possible_scores)


def _count(seating: Seating, ways: Sequence[WayPlayed], possible: Sequence[Sequence[WayPlayed]]) -> TrickCount:
    """The sides' tricks in `ways`, with each player's where all that are `possible` agree on them."""
    by_seat: list[int | None] = [None] * seating.size
    for members, of_side in zip(seating.members, possible, strict=True):
        for place, seat in enumerate(members):
            shares = {way.shares[place] for way in of_side}
            by_seat[seat] = shares.pop() if len(shares) == 1 else None
    return TrickCount(tuple(by_seat), tuple(way.score.outcome.tricks for way in ways))


def _as_written(setup: Setup, hand: HandToScore, carried: Carried, ways: Sequence[WayPlayed]) -> ScoredHand:
    """Score a hand by figures that no count explains. They stand unproven, and may be a typo, so they end no game."""
    before, scores = carried.standing, tuple(way.score for way in ways)
    after = adjusted(before.after_hand(setup.rules, scores), hand.adjustments)
    columns, _ = check_pad(setup, carried.pad_columns, [TrueScore(hand.number, scores, before, after)], hand.pad)
    entry = next((entry for entry in hand.pad if entry.totals or entry.points), None)
    if entry is None:
        return _unscored(setup, hand, carried)
    side, written = next(iter((entry.totals or entry.points).items()))
    fault = faults.NoCountFits(side, "totals" if entry.totals else "points", written, tuple(way.gain for way in ways))
    finding = Finding(Code.SCORE_MISMATCH, hand.number, entry.event_index, fault)
    return ScoredHand(hand.moves, scores, Carried(after, columns, None), [finding], [[] for _ in scores])
