"""The slips that would give exactly a wrong figure on the pad, likeliest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.game.scoring import SideScore, score_side
from spades_log.referee.faults import Mismatch
from spades_log.referee.judge import standing_without_adjustments
from spades_log.referee.pad.mistakes import CARRIES, negative_total_deltas, scoring_mistakes, transpositions
from spades_log.referee.results import JudgedGame, JudgedHand

# How many hands back we look for a slip, or for the penalty after which the bags were dropped.
_MEMORY = 40
_MISSCORINGS = (
    "nil_misscored",
    "blind_misscored",
    "boston_misscored",
    "first_hand_misscored",
    "set_misscored",
    "bags_not_added",
)


class Cause(NamedTuple):
    code: str
    hand: int
    words: str


def likely_causes(game: JudgedGame, hand: int, wrong: Mismatch, beside: Sequence[Mismatch]) -> list[Cause]:
    """`beside` are the other sides' wrong figures in the same hand."""
    return _CauseSearch(game, hand, wrong, beside).causes()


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
        # What the scorekeeper should have written, going by the pad's own earlier figure.
        self.due = wrong.written - wrong.delta

    def causes(self) -> list[Cause]:
        # Dropped bags look just like a missed penalty, so they come first only if the later pad bears them out.
        dropped = list(self._bags_not_carried())
        confirmed = [cause for cause, borne_out in dropped if borne_out]
        possible = [cause for cause, _ in dropped]
        if self.wrong.field == "bags":
            found = [*self._swapped_sides(), *self._bags_not_reset(), *possible]
        else:
            found = [
                *self._swapped_sides(),
                *self._missed_adjustment(),
                *confirmed,
                *self._missed_bag_penalty(),
                *self._misscored(),
                *self._negative_total(),
                *possible,
                *self._extra_bag_penalty(),
                *self._transposed_digits(),
            ]
            if not found and abs(self.delta) in CARRIES:
                found = [Cause("carry", self.hand, f"is off by {abs(self.delta)} in adding up")]
        first: dict[str, Cause] = {}
        for cause in found:
            first.setdefault(cause.code, cause)
        return list(first.values())

    def _hands(self, first: int, last: int) -> Sequence[JudgedHand]:
        return self.game.hands[max(first, self.hand - _MEMORY, 1) - 1 : last]

    def _scores(self, first: int, last: int) -> dict[int, SideScore]:
        return {hand.number: hand.scores[self.side] for hand in self._hands(first, last) if hand.scores}

    def _missed_adjustment(self) -> Iterator[Cause]:
        """The pad's last figure may have been written before that hand's penalty was agreed."""
        for hand in self._hands(self.wrong.since, self.hand):
            if hand.scores and hand.adjustments:
                unadjusted = standing_without_adjustments(hand)
                if self.delta == unadjusted.totals[self.side] - hand.after.totals[self.side]:
                    yield Cause("missed_adjustment", hand.number, "left out what the table agreed")

    def _missed_bag_penalty(self) -> Iterator[Cause]:
        hands = [number for number, score in self.scores.items() if score.penalties]
        due = sum(score.penalties for score in self.scores.values())
        if hands and self.rules.bag_penalty:
            missed, rest = divmod(self.delta, self.rules.bag_penalty)
            if not rest and 1 <= missed <= due:
                yield Cause("missed_bag_penalty", hands[-1], "did not take off the bag penalty")

    def _bags_not_reset(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if score.penalties and self.delta == score.bags_before + score.new_bags - score.bags_after:
                yield Cause("missed_bag_penalty", number, "counted on past the bag limit")

    def _extra_bag_penalty(self) -> Iterator[Cause]:
        if self.delta == -self.rules.bag_penalty:
            yield Cause("extra_bag_penalty", self.hand, "took off a bag penalty that was not due")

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
                    carried = history[start].bags_after
                    words = f"restarted the bags at 0 after hand {start}, when {carried} should have carried"
                    yield Cause("bags_not_carried", self.hand, words), self._pad_follows(errors)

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

    def _misscored(self) -> Iterator[Cause]:
        found = []
        for number, score in self.scores.items():
            possible = self.possible_scores[self.side] if self.possible_scores and number == self.hand else [score]
            for code, words, delta in (mistake for each in possible for mistake in scoring_mistakes(self.rules, each)):
                if delta == self.delta:
                    found.append(Cause(code, number, words))
        yield from sorted(found, key=lambda cause: _MISSCORINGS.index(cause.code))
        if self.delta == -sum(score.bag_points for score in self.scores.values()):
            yield Cause("bags_not_added", self.hand, "left out the points for bags")

    def _negative_total(self) -> Iterator[Cause]:
        if self.wrong.field != "totals":
            return
        last_digit = "kept the bags in the last digit of a negative total"
        previous = self.due - sum(score.points for score in self.scores.values())
        for number, score in self.scores.items():
            if previous < 0:
                if self.delta in negative_total_deltas(previous, score):
                    yield Cause("negative_total", number, f"added as if {previous} were positive")
                if score_side(self.rules, score.outcome, -previous % 10).points - score.points == self.delta:
                    yield Cause("negative_total", number, last_digit)
            previous += score.points
        if score_now := self.scores.get(self.hand):
            for total in (self.due, self.wrong.expected):
                if total < 0 and self.wrong.written == total - 2 * score_now.bags_after:
                    yield Cause("negative_total", self.hand, last_digit)

    def _swapped_sides(self) -> Iterator[Cause]:
        cause = Cause("swapped_sides", self.hand, "wrote each side's figure under the other")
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

    def _transposed_digits(self) -> Iterator[Cause]:
        figures = [(self.hand, self.due), *((number, score.points) for number, score in self.scores.items())]
        for number, figure in figures:
            if figure + self.delta in transpositions(figure):
                yield Cause("transposed_digits", number, f"swapped two digits: {figure + self.delta} for {figure}")
