"""The slips that would give exactly a wrong figure on the pad, likeliest first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.game.scoring import SideScore, score_side
from spades_log.referee.faults import Mismatch
from spades_log.referee.judge import standing_without_adjustments
from spades_log.referee.pad.mistakes import (
    BAGS_IN_THE_LAST_DIGIT,
    CHANCES,
    MISSED_ADJUSTMENT,
    MISSED_BAG_PENALTY,
    SWAPPED_SIDES,
    Mistake,
    bags_not_carried,
    mistakes_in,
    mistakes_in_figure,
)
from spades_log.referee.results import JudgedGame, JudgedHand

# How many hands back we look for a slip, or for the penalty after which the bags were dropped.
_MEMORY = 40


class Cause(NamedTuple):
    code: str
    hand: int
    words: str


def likely_causes(game: JudgedGame, hand: int, wrong: Mismatch, beside: Sequence[Mismatch]) -> list[Cause]:
    """The slips that would explain a wrong figure. `beside` are the other sides' wrong figures in the same hand."""
    return _CauseSearch(game, hand, wrong, beside).causes()


def _cause(mistake: Mistake, hand: int) -> Cause:
    return Cause(mistake.code, hand, mistake.words)


class _CauseSearch:
    """One wrong figure, and the hands since that side's figure was last written."""

    def __init__(self, game: JudgedGame, hand: int, wrong: Mismatch, beside: Sequence[Mismatch]) -> None:
        self.game = game
        self.rules = game.rules
        self.hand = hand
        self.wrong = wrong
        self.beside = {mismatch.side: mismatch for mismatch in beside}
        self.side = wrong.side
        self.delta = wrong.delta
        self.scores = self._scores(min(wrong.since + 1, hand), hand)
        self.possible_scores = game.hand_numbered(hand).possible_scores if hand else None
        self.slips = game.hand_numbered(hand).slips if hand else ()
        # What the scorekeeper should have written, going by the pad's own earlier figure.
        self.due = wrong.written - wrong.delta

    def causes(self) -> list[Cause]:
        found = [*self._swapped_sides()]
        dropped = list(self._bags_not_carried())
        if self.wrong.field == "bags":
            found += self._bags_not_reset()
        else:
            found += [*self._missed_adjustment(), *self._in_one_hand(), *self._over_several_hands()]
        found += [cause for cause, _ in dropped]
        if any(cause.code != "carry" for cause in found):
            found = [cause for cause in found if cause.code != "carry"]
        # Dropped bags look just like a missed penalty, so they come first only if the later pad bears them out.
        leading = [cause for cause, borne_out in dropped if borne_out]
        # A reading of a pad with no tricks has already weighed the slip that it puts here.
        leading += [cause for cause in found if any(slip.code == cause.code for slip in self.slips)]
        first: dict[str, Cause] = {}
        for cause in [*leading, *sorted(found, key=lambda cause: list(CHANCES).index(cause.code))]:
            first.setdefault(cause.code, cause)
        return list(first.values())

    def _hands(self, first: int, last: int) -> Sequence[JudgedHand]:
        return self.game.hands[max(first, self.hand - _MEMORY, 1) - 1 : last]

    def _scores(self, first: int, last: int) -> dict[int, SideScore]:
        return {hand.number: hand.scores[self.side] for hand in self._hands(first, last) if hand.scores}

    def _missed_adjustment(self) -> Iterator[Cause]:
        """Try a penalty that the pad lacks: its last figure may have been written before that was agreed."""
        for hand in self._hands(self.wrong.since, self.hand):
            if hand.scores and hand.adjustments:
                unadjusted = standing_without_adjustments(hand)
                if self.delta == unadjusted.totals[self.side] - hand.after.totals[self.side]:
                    yield _cause(MISSED_ADJUSTMENT, hand.number)

    def _in_one_hand(self) -> Iterator[Cause]:
        """Try a slip in each single hand. The latest comes first, since it is the one whose figure is written."""
        if not self.scores:
            yield from self._matching(self.hand, mistakes_in_figure(self.due, self.rules.bag_penalty))
        total = self.due
        for number, score in reversed(self.scores.items()):
            total -= score.points
            possible = self.possible_scores[self.side] if self.possible_scores and number == self.hand else []
            for each in [score, *(other for other in possible if other.points == score.points)]:
                yield from self._matching(
                    number, mistakes_in(self.rules, each, total if self.wrong.field == "totals" else None)
                )

    def _matching(self, hand: int, mistakes: Iterable[Mistake]) -> Iterator[Cause]:
        return (_cause(mistake, hand) for mistake in mistakes if mistake.delta == self.delta)

    def _over_several_hands(self) -> Iterator[Cause]:
        """Try the habits that run over several hands, which a total shows only in sum."""
        hands = [number for number, score in self.scores.items() if score.penalties]
        if hands and self.rules.bag_penalty:
            missed, rest = divmod(self.delta, self.rules.bag_penalty)
            if not rest and 1 <= missed <= sum(score.penalties for score in self.scores.values()):
                yield _cause(MISSED_BAG_PENALTY, hands[-1])
        if self.delta == -sum(score.bag_points for score in self.scores.values()):
            yield Cause("bags_not_added", self.hand, "left out the points for bags")
        true, score = self.wrong.expected, self.scores.get(self.hand)
        if self.wrong.field == "totals" and score and true < 0 and self.wrong.written == true - 2 * score.bags_after:
            yield _cause(BAGS_IN_THE_LAST_DIGIT, self.hand)

    def _bags_not_reset(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if score.penalties and self.delta == score.bags_before + score.new_bags - score.bags_after:
                yield Cause("missed_bag_penalty", number, "counted on past the bag limit")

    def _bags_not_carried(self) -> Iterator[tuple[Cause, bool]]:
        """Each penalty after which a restarted count explains the figure, and whether the later pad agrees."""
        history = self._scores(1, self.hand + _MEMORY)
        restarts = [n for n, score in history.items() if score.penalties and score.bags_after and n <= self.hand]
        for start in reversed(restarts):
            for rules in (self.rules, replace(self.rules, bags_carry=False)):
                bags, errors, counts = 0, {}, {start: 0}
                for number, score in history.items():
                    if number > start:
                        believed = score_side(rules, score.outcome, bags)
                        bags = counts[number] = believed.bags_after
                        errors[number] = believed.points - score.points
                if self.wrong.field == "bags":
                    fits = counts.get(self.hand) == self.wrong.written
                else:
                    fits = sum(errors.get(number, 0) for number in self.scores) == self.delta
                if fits:
                    yield (
                        _cause(bags_not_carried(start, history[start].bags_after), self.hand),
                        self._pad_follows(errors),
                    )

    def _pad_follows(self, errors: dict[int, int]) -> bool:
        """Whether the pad goes on to take the penalty late, just where a restarted count brings it."""
        late = next((number for number, error in errors.items() if number > self.hand and error), None)
        if late is None:
            return False
        hand = self.game.hand_numbered(late)
        error_then = hand.pad_error(self.side)
        if self.wrong.field == "totals" and error_then is not None:
            error_now = self.wrong.written - self.wrong.expected
            return error_then == error_now + errors[late]
        true = hand.scores[self.side].points if hand.scores else 0
        return any(entry.points.get(self.side) == true + errors[late] for entry in hand.pad)

    def _swapped_sides(self) -> Iterator[Cause]:
        cause = _cause(SWAPPED_SIDES, self.hand)
        hands = [hand for hand in self._hands(self.wrong.since + 1, self.hand) if hand.scores]
        for other in self.game.seating.other_sides(self.side):
            theirs = self.beside.get(other)
            is_mirrored = theirs is not None and theirs.delta == -self.delta
            if theirs and is_mirrored and theirs.written == self.due:
                yield cause
            if self.wrong.field == "bags" or not hands:
                continue
            theirs_is_written = any(other in entry.totals or other in entry.points for entry in hands[-1].pad)
            if is_mirrored or not theirs_is_written:
                for hand in hands:
                    if hand.scores and hand.scores[other].points - hand.scores[self.side].points == self.delta:
                        yield cause._replace(hand=hand.number)
