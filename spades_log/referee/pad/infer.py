"""Working a hand's tricks, and the bags carried into it, out from the figures on the pad."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from spades_log.game.scoring import Outcome, SideScore, TrickCount, score_side
from spades_log.game.setup import Setup
from spades_log.referee.faults import NoCountFits
from spades_log.referee.pad.mistakes import usual_deltas
from spades_log.referee.results import BagCounts, Carried, JudgedMoves
from spades_log.referee.score_events import Adjustment, PadEntry, with_penalties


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
        self._pad_index = pad[0].event_index if pad else None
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
        if agreed and self._pad_index is not None:
            as_written = [adjustment for adjustment in agreed if adjustment.event_index < self._pad_index]
            early_score, early_gain, _ = self._scored(side, outcome, bags, as_written)
            gains.add(early_gain)
            points.add(early_score.points)
        return Way(shares, score, bags, bags_out, frozenset(gains), frozenset(points))

    def _scored(self, side: int, outcome: Outcome, bags: int, agreed: list[Adjustment]) -> tuple[SideScore, int, int]:
        """The score, what the side's total gains, and its bags afterwards."""
        count_index = self._moves.count_index or 0
        in_play = sum(adjustment.event.bags for adjustment in agreed if adjustment.event_index < count_index)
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


# Past this many, which side's count goes with which is forgotten. That can only excuse a pad, never blame it.
_MOST_BAG_COUNTS = 60


class Written(NamedTuple):
    """One side's figures for the hand, less any error that the pad was already carrying."""

    # What its total went up by, and what it did if the pad put an old error right in the same stroke.
    gain: int | None
    other_gains: frozenset[int]
    points: int | None
    bags: int | None
    total_before: int
    possible_errors: frozenset[int]

    def error_shown_by(self, way: Way) -> int:
        if self.gain is None or self.gain in way.gains:
            return 0
        return next((error for error in sorted(self.possible_errors) if self.gain + error in way.gains), 0)

    @property
    def figure(self) -> int | None:
        return self.points if self.gain is None else self.gain

    def is_given_by(self, way: Way) -> bool:
        return self.points_fit(way) if self.gain is None else self.gain in way.gains

    def points_fit(self, way: Way) -> bool:
        return self.points is None or self.points in way.points

    def bags_fit(self, way: Way) -> bool:
        return self.bags in (None, way.bags_out)


class WorkedOut(NamedTuple):
    """`chosen` is one way that fits, to score the hand by. `ways` has all that do, by side."""

    chosen: Sequence[Way]
    ways: Sequence[Sequence[Way]]
    tricks: TrickCount
    bag_counts: frozenset[BagCounts]
    # By side, what this hand shows that an unproven total before it was too high by.
    shown_errors: Sequence[int]
    # It fits only if the scorekeeper made a slip.
    by_a_slip: bool = False


class Unproven(NamedTuple):
    """No count fits, and the written figures stand."""

    fault: NoCountFits
    gains: Sequence[int]
    bags: BagCounts
    possible_errors: Sequence[frozenset[int]]


def work_out(
    setup: Setup, moves: JudgedMoves, carried: Carried, adjustments: Sequence[Adjustment], pad: Sequence[PadEntry]
) -> WorkedOut | Unproven | None:
    """None if the pad has too few figures to score the hand by."""
    ways = Ways(setup, moves, carried, adjustments, pad)
    written = [_written(carried, pad, side) for side in setup.seating.sides]
    fits = next((fits for tests in _as_written(written) if (fits := ways.fitting(tests))), None)
    if moves.final_count:
        # The tricks are known, so a figure that no count of bags gives is simply wrong.
        tests = [_if_any_pass(figures.is_given_by, ways.of_side(side)) for side, figures in enumerate(written)]
        return _result(setup, fits or ways.fitting(tests) or ways.fitting([_any] * len(written)), written)
    if fits:
        is_open = any(figures.figure is None and len(_points(fits, side)) > 1 for side, figures in enumerate(written))
        return None if is_open else _result(setup, fits, written)
    slipped = [fit for tests in _after_one_slip(setup, written) for fit in ways.fitting(tests)]
    if slipped and all(len(_points(slipped, side)) == 1 for side in setup.seating.sides):
        return _result(setup, slipped, written)._replace(by_a_slip=True)
    return _unproven(ways, written, pad)


def _written(carried: Carried, pad: Sequence[PadEntry], side: int) -> Written:
    def first(figures: Iterable[dict[int, int]]) -> int | None:
        return next((by_side[side] for by_side in figures if side in by_side), None)

    column = carried.pad_columns[side]
    total, bags = first(entry.totals for entry in pad), first(entry.bags for entry in pad)
    total_before = carried.standing.totals[side] + column.total_error
    gain, other_gains = None, frozenset[int]()
    # A total that also counts an unscored hand says nothing of this one.
    if total is not None and not column.unscored_hands:
        gain = total - total_before
        other_gains = frozenset(
            [gain + column.total_error, gain - column.drift, *(gain + error for error in column.possible_errors)]
        )
    if bags is not None:
        bags -= column.bags_error
    return Written(gain, other_gains, first(entry.points for entry in pad), bags, total_before, column.possible_errors)


def _as_written(written: Sequence[Written]) -> Iterator[list[Test]]:
    """Tests for each side, from all of its figures down to one. A figure that is dropped is then found wrong."""
    checks: list[Callable[[Written, Way], bool]] = [
        lambda figures, way: figures.is_given_by(way) and figures.points_fit(way) and figures.bags_fit(way),
        lambda figures, way: figures.is_given_by(way) and figures.points_fit(way),
        lambda figures, way: figures.is_given_by(way),
        lambda figures, way: figures.is_given_by(way) or not figures.other_gains.isdisjoint(way.gains),
    ]
    if all(figures.points is not None for figures in written):
        checks.append(Written.points_fit)
    for check in checks:
        yield [_test(check, figures) for figures in written]


def _test(check: Callable[[Written, Way], bool], figures: Written) -> Test:
    return lambda way: check(figures, way)


def _after_one_slip(setup: Setup, written: Sequence[Written]) -> Iterator[list[Test]]:
    def slipped(figures: Written, way: Way) -> bool:
        if figures.gain is None:
            deltas = usual_deltas(setup.rules, way.score, None)
            return figures.points is not None and figures.points - way.score.points in deltas
        deltas = usual_deltas(setup.rules, way.score, figures.total_before)
        return any(figures.gain - gain in deltas for gain in way.gains)

    for side, figures in enumerate(written):
        tests: list[Test] = [other.is_given_by for other in written]
        tests[side] = _test(slipped, figures)
        yield tests
    for one, other in combinations(range(len(written)), 2):
        # Each side's points, or its whole total, went in the other's column.
        for lead in {0, written[other].total_before - written[one].total_before}:
            swapped = list(written)
            swapped[one], swapped[other] = _gaining(written[other], lead), _gaining(written[one], -lead)
            yield [figures.is_given_by for figures in swapped]


def _gaining(figures: Written, more: int) -> Written:
    return figures if figures.gain is None else figures._replace(gain=figures.gain + more)


def _any(_: Way) -> bool:
    return True


def _if_any_pass(test: Test, ways: Sequence[Way]) -> Test:
    return test if any(test(way) for way in ways) else _any


def _points(fits: Sequence[Fit], side: int) -> set[int]:
    return {way.score.points for fit in fits for way in fit[side]}


def _result(setup: Setup, fits: Sequence[Fit], written: Sequence[Written]) -> WorkedOut:
    def distance(side: int, way: Way) -> int:
        figure = written[side].figure
        return 0 if figure is None else abs(figure - way.score.points)

    seating = setup.seating
    choices = ([min(ways, key=lambda way: distance(side, way)) for side, ways in enumerate(fit)] for fit in fits)
    chosen = min(choices, key=lambda choice: sum(distance(side, way) for side, way in enumerate(choice)))
    ways = [[way for fit in fits for way in fit[side]] for side in seating.sides]
    by_seat: list[int | None] = [None] * seating.size
    for side, members in enumerate(seating.members):
        for place, seat in enumerate(members):
            shares = {way.shares[place] for way in ways[side]}
            by_seat[seat] = shares.pop() if len(shares) == 1 else None
    count = TrickCount(tuple(by_seat), tuple(way.score.outcome.tricks for way in chosen))
    bag_counts = {tuple(frozenset(way.bags_out for way in of_side) for of_side in fit) for fit in fits}
    if len(bag_counts) > _MOST_BAG_COUNTS:
        bag_counts = {tuple(frozenset(way.bags_out for way in of_side) for of_side in ways)}
    errors = [figures.error_shown_by(way) for figures, way in zip(written, chosen, strict=True)]
    return WorkedOut(chosen, ways, count, frozenset(bag_counts), errors)


def _unproven(ways: Ways, written: Sequence[Written], pad: Sequence[PadEntry]) -> Unproven | None:
    gains = [figures.figure for figures in written if figures.figure is not None]
    if len(gains) < len(written):
        return None
    needs, bags, errors = [], [], []
    for side, figures in enumerate(written):
        # Either its own figure is right, or the others' are.
        own = [way for way in ways.of_side(side) if figures.is_given_by(way)]
        tests: list[Test] = [other.is_given_by for other in written]
        tests[side] = _any
        likely = own + [way for fit in ways.fitting(tests) for way in fit[side]]
        possible = {way.bags_out for way in likely or ways.of_side(side)}
        if figures.bags is not None:
            possible.add(max(0, figures.bags))
        if not possible:
            return None
        needs.append(tuple(sorted({way.score.outcome.tricks for way in own})))
        bags.append(frozenset(possible))
        errors.append(frozenset(gains[side] - gain for way in likely for gain in way.gains))
    side = next((side for side, tricks in enumerate(needs) if not tricks), 0)
    field = "points" if written[side].gain is None else "totals"
    figure = gains[side] if field == "points" else next(entry.totals[side] for entry in pad if side in entry.totals)
    return Unproven(NoCountFits(side, field, figure, tuple(gains), tuple(needs)), gains, tuple(bags), errors)
