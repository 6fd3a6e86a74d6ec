"""Checking the table's own score pad. An error that is only carried forward is not a new one."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.scoring import SideScore, score_side, widest_swing
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.referee.faults import Mismatch
from spades_log.referee.findings import Code, Finding
from spades_log.referee.score_events import PadFigures


class PadColumn(NamedTuple):
    """How far one side's column has strayed from the truth."""

    # The error in the last total and in the last count of bags, and the hand after which each was written.
    total_error: int = 0
    total_hand: int = 0
    bags_error: int = 0
    bags_hand: int = 0
    # The bags that the scorekeeper believes in, while they are not the true ones.
    believed_bags: int | None = None
    # What wrong points or bags, already reported, should add to the error in the next total.
    drift: int = 0
    # The pad counts hands that we could not score, so we know neither their points nor their bags.
    unscored_hands: int = 0
    bags_unknown: bool = False


class TrueScore(NamedTuple):
    """What the pad should show for a hand, which is 0 before the first."""

    hand: int
    scores: tuple[SideScore, ...] | None
    before: Standing
    after: Standing
    # The adjustment that outdated this score, if one did.
    until: int | None = None


def blank_pad(setup: Setup) -> tuple[PadColumn, ...]:
    return tuple(PadColumn() for _ in setup.seating.sides)


def check_pad(
    setup: Setup, columns: Sequence[PadColumn], truths: Sequence[TrueScore], entries: Sequence[PadFigures]
) -> tuple[tuple[PadColumn, ...], list[Finding]]:
    """The columns after what was written for one hand, and the findings on it. The last of `truths` is final."""
    checked, findings, truth = [], [], truths[-1]
    for side, column in enumerate(columns):
        checker = _ColumnChecker(setup, side, column, truths)
        if truth.hand and not truth.scores:
            checker.skip_unscored(entries)
        else:
            findings += checker.check(entries)
        checked.append(checker.column)
    return tuple(checked), findings


class _ColumnChecker:
    def __init__(self, setup: Setup, side: int, column: PadColumn, truths: Sequence[TrueScore]) -> None:
        self._setup, self._side, self._truths = setup, side, truths
        self._set_truth(truths[-1])
        self.column = column

    def skip_unscored(self, entries: Sequence[PadFigures]) -> None:
        self.column = self.column._replace(unscored_hands=self.column.unscored_hands + 1, bags_unknown=True)
        for entry in entries:
            if self._side in entry.totals:
                self._trust(entry.totals[self._side] - self._truth.after.totals[self._side])

    def check(self, entries: Sequence[PadFigures]) -> list[Finding]:
        side, findings = self._side, []
        knock_on = self._follow_believed_bags()
        for entry in entries:
            if len(self._truths) > 1:
                self._set_truth(self._nearest_truth(entry))
            wrong_total = wrong_points = wrong_bags = None
            if side in entry.points:
                wrong_points = self._check_points(entry.points[side], knock_on)
            if side in entry.totals:
                wrong_total = self._check_total(entry.totals[side])
            elif wrong_points:
                self.column = self.column._replace(drift=self.column.drift + wrong_points.delta)
            if side in entry.bags:
                wrong_bags = self._check_bags(entry.bags[side])
            if mismatch := wrong_total or wrong_points or wrong_bags:
                findings.append(Finding(Code.SCORE_MISMATCH, self._truth.hand, entry.event_index, mismatch))
        return findings

    def _set_truth(self, truth: TrueScore) -> None:
        self._truth = truth
        self._score = truth.scores[self._side] if truth.scores else None

    def _nearest_truth(self, entry: PadFigures) -> TrueScore:
        """The true score that these figures come nearest to.

        A penalty agreed later is no fault of the pad's: it may show the score with the penalty, or without.
        """
        side, column = self._side, self.column

        def distance(truth: TrueScore) -> tuple[int, int, int]:
            total = points = bags = 0
            if side in entry.totals:
                error = entry.totals[side] - truth.after.totals[side]
                total = min(abs(error), abs(error - column.total_error))
            if side in entry.points and truth.scores:
                with_adjustments = truth.after.totals[side] - truth.before.totals[side]
                points = min(abs(entry.points[side] - true) for true in (truth.scores[side].points, with_adjustments))
            if side in entry.bags:
                error = entry.bags[side] - truth.after.bags[side]
                bags = min(abs(error), abs(error - column.bags_error))
            return total, points, bags

        since_written = [truth for truth in self._truths if truth.until is None or entry.event_index < truth.until]
        return min(reversed(since_written), key=distance)

    def _follow_believed_bags(self) -> int:
        """Score the hand with the scorekeeper's wrong count of bags, and give the difference that this makes."""
        if self._score is None or self.column.believed_bags is None:
            return 0
        believed = score_side(self._setup.rules, self._score.outcome, self.column.believed_bags)
        knock_on = believed.points - self._score.points
        self.column = self.column._replace(believed_bags=believed.bags_after, drift=self.column.drift + knock_on)
        return knock_on

    def _trust(self, error: int) -> None:
        """Take a total that covers an unscored hand as it is. If it has not moved, the pad left that hand out too."""
        bags_unknown = self.column.bags_unknown and error != self.column.total_error
        self.column = self.column._replace(total_error=error, unscored_hands=0, drift=0, bags_unknown=bags_unknown)

    def _may_be_unknown_penalty(self, delta: int) -> bool:
        return self.column.bags_unknown and abs(delta) == self._setup.rules.bag_penalty

    def _check_total(self, written: int) -> Mismatch | None:
        column, true = self.column, self._truth.after.totals[self._side]
        error = written - true
        delta = error - column.total_error
        if column.unscored_hands:
            is_right = not error or abs(delta) <= column.unscored_hands * widest_swing(self._setup)
            self._trust(error)
        else:
            is_right = not error or delta in (0, column.drift) or self._may_be_unknown_penalty(delta)
        self.column = self.column._replace(total_error=error, total_hand=self._truth.hand, drift=0)
        if is_right:
            return None
        return Mismatch(self._side, "totals", written, true, delta, since=column.total_hand)

    def _check_points(self, written: int, knock_on: int) -> Mismatch | None:
        if self._score is None:
            return None
        delta = written - self._score.points
        with_adjustments = self._truth.after.totals[self._side] - self._truth.before.totals[self._side]
        if delta in (0, knock_on) or written == with_adjustments or self._may_be_unknown_penalty(delta):
            return None
        return Mismatch(self._side, "points", written, self._score.points, delta, since=self._truth.hand - 1)

    def _check_bags(self, written: int) -> Mismatch | None:
        column, true = self.column, self._truth.after.bags[self._side]
        error = written - true
        delta = error - column.bags_error
        believed_bags = max(0, written) if error else None
        self.column = column._replace(bags_error=error, bags_hand=self._truth.hand, believed_bags=believed_bags)
        if not error or not delta or written == column.believed_bags or column.bags_unknown:
            return None
        return Mismatch(self._side, "bags", written, true, delta, since=column.bags_hand)
