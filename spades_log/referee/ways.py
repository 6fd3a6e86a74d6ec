"""Every way that a hand could have gone, where its tricks or the bags carried into it are not known."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from spades_log.game.scoring import Outcome, SideScore, TrickCount, score_side
from spades_log.game.setup import Setup
from spades_log.referee.asides import Adjustment, PadEntry, with_penalties
from spades_log.referee.judged import BagCounts, Carried, JudgedMoves


class Way(NamedTuple):
    """One side's part of the hand."""

    # Each of its players' tricks. They are None where the team's count is all that matters.
    shares: tuple[int | None, ...]
    score: SideScore
    # The bags carried from the last hand, and on to the next.
    bags_in: int
    bags_out: int
    # What a right pad may add to the side's total, or write as its points: a penalty may be agreed after it is written.
    gains: frozenset[int]
    points: frozenset[int]


# The ways for each side that go with one count of the sides' tricks.
Fit = tuple[Sequence[Way], ...]
Test = Callable[[Way], bool]


class Ways:
    def __init__(
        self,
        setup: Setup,
        moves: JudgedMoves,
        carried: Carried,
        adjustments: Sequence[Adjustment],
        pad: Sequence[PadEntry],
    ) -> None:
        self._setup, self._moves, self._adjustments = setup, moves, adjustments
        self._written_at = pad[0].at if pad else None
        self._bags = [_widened(setup, carried, counts) for counts in carried.bag_counts]
        self._tricks = sum(moves.final_count.by_side) if moves.final_count else setup.hand_size
        self._found: dict[tuple[int, int], list[Way]] = {}

    def of_side(self, side: int) -> list[Way]:
        """Whatever the others took."""
        possible = {bags for counts in self._bags for bags in counts[side]}
        return [way for bags in sorted(possible) for way in self._with_bags(side, bags)]

    def fitting(self, tests: Sequence[Test]) -> list[Fit]:
        """Those in which each side passes its test, and the tricks add up."""
        fits: list[Fit] = []
        for counts in self._bags:
            *others, last = [self._by_tricks(side, counts[side], test) for side, test in enumerate(tests)]
            for tricks in product(*others):
                if rest := last.get(self._tricks - sum(tricks)):
                    fits.append((*(ways[taken] for ways, taken in zip(others, tricks, strict=True)), rest))
        return fits

    def _by_tricks(self, side: int, possible_bags: frozenset[int], test: Test) -> dict[int, list[Way]]:
        by_tricks = defaultdict(list)
        for bags in sorted(possible_bags):
            for way in self._with_bags(side, bags):
                if test(way):
                    by_tricks[way.score.outcome.tricks].append(way)
        return by_tricks

    def _with_bags(self, side: int, bags: int) -> list[Way]:
        if (side, bags) not in self._found:
            self._found[side, bags] = [self._way(side, tricks, shares, bags) for tricks, shares in self._counts(side)]
        return self._found[side, bags]

    def _counts(self, side: int) -> Iterator[tuple[int, tuple[int | None, ...]]]:
        """Each count that the side could have, with its players' shares of it."""
        moves, members = self._moves, self._setup.seating.members[side]
        if moves.final_count:
            yield moves.final_count.by_side[side], tuple(moves.final_count.by_seat[seat] for seat in members)
            return
        assert moves.left_to_pad is not None
        of_side, of_players = moves.left_to_pad.by_side[side], [moves.left_to_pad.by_seat[seat] for seat in members]
        nothing_is_known = all(len(possible) > self._setup.hand_size for possible in of_players)
        if len(members) > 1 and nothing_is_known and not moves.bidding.nil_seats(side):
            for tricks in of_side:
                yield tricks, (None if tricks else 0,) * len(members)
            return
        for shares in product(*of_players):
            if sum(shares) in of_side:
                yield sum(shares), shares

    def _way(self, side: int, tricks: int, shares: tuple[int | None, ...], bags: int) -> Way:
        seating = self._setup.seating
        by_seat: list[int | None] = [None] * seating.size
        for seat, share in zip(seating.members[side], shares, strict=True):
            by_seat[seat] = share
        outcome = Outcome.of(self._moves.position, TrickCount(tuple(by_seat), (tricks,) * len(seating.sides)), side)
        agreed = [adjustment for adjustment in self._adjustments if adjustment.side == side]
        score, gain, bags_out = self._scored(side, outcome, bags, agreed)
        gains, points = {gain}, {score.points, gain}
        if agreed and self._written_at is not None:
            as_written = [adjustment for adjustment in agreed if adjustment.at < self._written_at]
            early_score, early_gain, _ = self._scored(side, outcome, bags, as_written)
            gains.add(early_gain)
            points.add(early_score.points)
        return Way(shares, score, bags, bags_out, frozenset(gains), frozenset(points))

    def _scored(self, side: int, outcome: Outcome, bags: int, agreed: list[Adjustment]) -> tuple[SideScore, int, int]:
        """The score, what the side's total gains, and its bags afterwards."""
        counted_at = self._moves.counted_at or 0
        in_play = sum(adjustment.event.bags for adjustment in agreed if adjustment.at < counted_at)
        afterwards = sum(adjustment.event.bags for adjustment in agreed) - in_play
        score = score_side(self._setup.rules, with_penalties(outcome, side, agreed), max(0, bags + in_play))
        gain = score.points + sum(adjustment.event.points for adjustment in agreed)
        return score, gain, max(0, score.bags_after + afterwards)


def any_bags(setup: Setup) -> frozenset[int]:
    return frozenset(range(min(setup.rules.bag_limit, 2 * setup.hand_size)))


def _widened(setup: Setup, carried: Carried, counts: BagCounts) -> BagCounts:
    """After a hand that could not be scored, a side may have any count of bags."""
    any_count = any_bags(setup)
    columns = zip(carried.pad_columns, counts, strict=True)
    return tuple(possible | any_count if column.bags_unknown else possible for column, possible in columns)
