"""The slips that would give exactly a wrong figure on the pad, likeliest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from spades_log.game.bids import BLIND_NIL, NIL
from spades_log.game.rules import POINTS_A_TRICK
from spades_log.game.scoring import SideScore, score_side
from spades_log.game.words import counted
from spades_log.referee.faults import Mismatch
from spades_log.referee.judged import JudgedGame, JudgedHand
from spades_log.referee.ledger import settle

# How many hands back we look for a slip, or for the penalty after which the bags were dropped.
_MEMORY = 40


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
        self.slip = wrong.slip
        self.scores = self._scores(min(wrong.since + 1, hand), hand)
        # What the scorekeeper should have written, going by the pad's own earlier figure.
        self.due = wrong.written - wrong.slip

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
                *self._nil_misscored(),
                *self._blind_misscored(),
                *self._boston_misscored(),
                *self._first_hand_misscored(),
                *self._set_misscored(),
                *self._bags_not_added(),
                *self._negative_total(),
                *possible,
                *self._extra_bag_penalty(),
                *self._transposed_digits(),
            ]
            if not found and abs(self.slip) in (10, 100):
                found = [Cause("carry", self.hand, f"is off by {abs(self.slip)} in adding up")]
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
                [unadjusted] = settle(self.rules, hand.number, hand.moves, hand.before, (), ())
                if self.slip == unadjusted.after.totals[self.side] - hand.after.totals[self.side]:
                    yield Cause("missed_adjustment", hand.number, "left out what the table agreed")

    def _missed_bag_penalty(self) -> Iterator[Cause]:
        hands = [number for number, score in self.scores.items() if score.penalties]
        due = sum(score.penalties for score in self.scores.values())
        if hands and self.rules.bag_penalty:
            missed, rest = divmod(self.slip, self.rules.bag_penalty)
            if not rest and 1 <= missed <= due:
                yield Cause("missed_bag_penalty", hands[-1], "did not take off the bag penalty")

    def _bags_not_reset(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if score.penalties and self.slip == score.bags_before + score.new_bags - score.bags_after:
                yield Cause("missed_bag_penalty", number, "counted on past the bag limit")

    def _extra_bag_penalty(self) -> Iterator[Cause]:
        if self.slip == -self.rules.bag_penalty:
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
                    fits = sum(errors.get(number, 0) for number in self.scores) == self.slip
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

    def _bags_not_added(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if self.slip == -score.bag_points:
                yield Cause("bags_not_added", number, f"left out the points for {counted(score.new_bags, 'bag')}")
        if self.slip == -sum(score.bag_points for score in self.scores.values()):
            yield Cause("bags_not_added", self.hand, "left out the points for bags")

    def _set_misscored(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if score.made is False:
                contract, took = score.outcome.contract or self.rules.min_bid, score.counted
                readings = [
                    (0, "as 0"),
                    (self.rules.made_points(contract), "as if it were made"),
                    (replace(self.rules, set="short").set_points(contract, took), "by the tricks short"),
                    (replace(self.rules, set="bid").set_points(contract, took), "by the whole bid"),
                    (POINTS_A_TRICK * took, "by the tricks won"),
                    (-POINTS_A_TRICK * took, "by the tricks won"),
                ]
                for points, how in readings:
                    if points - score.contract_points == self.slip:
                        yield Cause("set_misscored", number, f"scored the missed bid {how}")

    def _blind_misscored(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if score.kind != "blind":
                continue
            if self._rescored(score, blind_bid=0) == self.slip:
                yield Cause("blind_misscored", number, "scored the blind bid like any other")
            elif self._rescored(score, blind_loss=self.rules.blind_win) == self.slip:
                yield Cause("blind_misscored", number, "took off as much as the blind bid would have won")

    def _boston_misscored(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if score.kind != "boston":
                continue
            as_ordinary = self._rescored(score, boston=0)
            if as_ordinary == self.slip:
                yield Cause("boston_misscored", number, "scored the Boston like any other hand")
            elif as_ordinary + score.contract_points == self.slip:
                yield Cause("boston_misscored", number, "added the Boston on top of the bid")

    def _first_hand_misscored(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            if score.kind == "itself" and score.made is None:
                as_a_bid = self.rules.made_points(score.counted)
                if as_a_bid - score.contract_points == self.slip:
                    yield Cause("first_hand_misscored", number, "scored the first hand's tricks as if they were bid")

    def _rescored(self, score: SideScore, **options: Any) -> int:
        """What other rules would add to a hand's points."""
        return score_side(replace(self.rules, **options), score.outcome, score.bags_before).points - score.points

    def _nil_misscored(self) -> Iterator[Cause]:
        for number, score in self.scores.items():
            for nil in score.outcome.nils:
                true = nil.points(self.rules)
                other_kind = nil._replace(bid=NIL if nil.bid.blind else BLIND_NIL)
                readings = [
                    (0, "left out the Nil"),
                    (-true, "gave the Nil the wrong sign"),
                    (other_kind.points(self.rules), "mixed up Nil and Blind Nil"),
                ]
                for points, how in readings:
                    if points - true == self.slip:
                        yield Cause("nil_misscored", number, how)

    def _negative_total(self) -> Iterator[Cause]:
        if self.wrong.field != "totals":
            return
        last_digit = "kept the bags in the last digit of a negative total"
        previous = self.due - sum(score.points for score in self.scores.values())
        for number, score in self.scores.items():
            if previous < 0:
                if self.slip in (-2 * previous, -2 * score.points):
                    yield Cause("negative_total", number, f"added as if {previous} were positive")
                if score_side(self.rules, score.outcome, -previous % 10).points - score.points == self.slip:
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
            is_mirrored = theirs is not None and theirs.slip == -self.slip
            if theirs and is_mirrored and theirs.written == self.due:
                yield cause
            if self.wrong.field == "bags" or not hands:
                continue
            theirs_is_written = any(other in entry.totals or other in entry.points for entry in hands[-1].pad)
            if is_mirrored or not theirs_is_written:
                for hand in hands:
                    if hand.scores and hand.scores[other].points - hand.scores[self.side].points == self.slip:
                        yield cause._replace(hand=hand.number)

    def _transposed_digits(self) -> Iterator[Cause]:
        figures = [(self.hand, self.due), *((number, score.points) for number, score in self.scores.items())]
        for number, figure in figures:
            if figure + self.slip in _transpositions(figure):
                yield Cause("transposed_digits", number, f"swapped two digits: {figure + self.slip} for {figure}")


def _transpositions(figure: int) -> Iterator[int]:
    for one, other in combinations(range(len(str(abs(figure)))), 2):
        digits = list(str(abs(figure)))
        digits[one], digits[other] = digits[other], digits[one]
        swapped = int("".join(digits))
        yield -swapped if figure < 0 else swapped
