"""Checking the table's own score pad. An error that is only carried forward is not a new one."""

from collections.abc import Sequence
from dataclasses import dataclass

from spades_log.game.findings import Clerk, Code, Mismatch
from spades_log.game.record import PadEntry, Standing
from spades_log.game.rules import Rules
from spades_log.game.scoring import SideScore, score_side, widest_swing
from spades_log.game.words import counted


@dataclass(slots=True)
class PadColumn:
    """How far one side's column has strayed from the truth."""

    side: int
    name: str
    total_error: int = 0
    total_hand: int = 0
    bags_error: int = 0
    bags_hand: int = 0
    # The bags that the scorekeeper believes in, while they are not the true ones.
    believed_bags: int | None = None
    # What wrong points or bags, already reported, should add to the error in the next total.
    drift: int = 0
    # The pad counts a hand that we could not score, so we know neither its points nor its bags.
    unscored_hands: int = 0
    bags_unknown: bool = False

    def review(
        self,
        rules: Rules,
        scores: Sequence[SideScore] | None,
        before: Standing,
        after: Standing,
        entries: Sequence[PadEntry],
        clerk: Clerk,
    ) -> None:
        """Judge what was written after the clerk's hand, which is 0 before the first."""
        if clerk.hand and not scores:
            self._skip_unscored(after, entries)
            return
        score = scores[self.side] if scores else None
        knock_on = 0
        if score and self.believed_bags is not None:
            believed = score_side(rules, score.outcome, self.believed_bags)
            knock_on = believed.points - score.points
            self.believed_bags = believed.bags
            self.drift += knock_on
        for entry in entries:
            wrong_points = self._check_points(rules, entry, score, before, after, knock_on, clerk.hand)
            total_written = self.side in entry.totals
            wrong_total = self._check_total(rules, entry, after, clerk.hand) if total_written else None
            if wrong_points and not total_written:
                self.drift += wrong_points.slip
            wrong_bags = self._check_bags(entry, after, clerk.hand)
            if mismatch := wrong_total or wrong_points or wrong_bags:
                clerk.flag(Code.SCORE_MISMATCH, entry.at, self._message(mismatch)).mismatch = mismatch

    def _skip_unscored(self, after: Standing, entries: Sequence[PadEntry]) -> None:
        self.unscored_hands += 1
        self.bags_unknown = True
        for entry in entries:
            if self.side in entry.totals:
                self._take_up(entry.totals[self.side] - after.totals[self.side])

    def _take_up(self, error: int) -> None:
        if error == self.total_error:
            self.bags_unknown = False
        self.total_error, self.unscored_hands, self.drift = error, 0, 0

    def _may_be_unknown_penalty(self, rules: Rules, slip: int) -> bool:
        return self.bags_unknown and abs(slip) == rules.bag_penalty

    def _check_total(self, rules: Rules, entry: PadEntry, after: Standing, hand: int) -> Mismatch | None:
        written, true = entry.totals[self.side], after.totals[self.side]
        error, since = written - true, self.total_hand
        slip = error - self.total_error
        self.total_hand = hand
        if self.unscored_hands:
            could_be_theirs = not error or abs(slip) <= self.unscored_hands * widest_swing(rules)
            self._take_up(error)
            return None if could_be_theirs else Mismatch(self.side, "totals", written, true, slip, since)
        right = not error or slip in (0, self.drift) or self._may_be_unknown_penalty(rules, slip)
        self.total_error, self.drift = error, 0
        return None if right else Mismatch(self.side, "totals", written, true, slip, since)

    def _check_points(
        self,
        rules: Rules,
        entry: PadEntry,
        score: SideScore | None,
        before: Standing,
        after: Standing,
        knock_on: int,
        hand: int,
    ) -> Mismatch | None:
        if score is None or self.side not in entry.points:
            return None
        written = entry.points[self.side]
        slip = written - score.points
        with_adjustments = after.totals[self.side] - before.totals[self.side]
        if slip in (0, knock_on) or written == with_adjustments or self._may_be_unknown_penalty(rules, slip):
            return None
        return Mismatch(self.side, "points", written, score.points, slip, hand - 1)

    def _check_bags(self, entry: PadEntry, after: Standing, hand: int) -> Mismatch | None:
        if self.side not in entry.bags:
            return None
        written, true = entry.bags[self.side], after.bags[self.side]
        error, since = written - true, self.bags_hand
        slip = error - self.bags_error
        right = not error or not slip or written == self.believed_bags or self.bags_unknown
        self.bags_error, self.bags_hand = error, hand
        self.believed_bags = max(0, written) if error else None
        return None if right else Mismatch(self.side, "bags", written, true, slip, since)

    def _message(self, wrong: Mismatch) -> str:
        if wrong.field == "totals":
            return f"The pad gives {self.name} {wrong.written}, but the hands add up to {wrong.expected}."
        if wrong.field == "points":
            return f"The pad gives {self.name} {wrong.written} for this hand, but it scores {wrong.expected}."
        return f"The pad gives {self.name} {counted(wrong.written, 'bag')}, but the count is {wrong.expected}."
