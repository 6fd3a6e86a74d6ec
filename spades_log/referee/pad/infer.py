"""Reading a pad that has no tricks: one search, over the whole pad, for the counts and slips that explain it.

A reading is a path through the rows. Readings that come to the same state are joined, so the work grows in step with
the hands, and a later row can settle an earlier one. A pad that some reading explains with no slip is right.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations, islice, takewhile
from math import prod
from typing import NamedTuple

from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import score_as_written
from spades_log.game.standing import Standing
from spades_log.referee.pad.column import NOT_FOLLOWED, Bags, ColumnReader, ColumnState, Leeway, WayGroup, WayPlayed
from spades_log.referee.pad.mistakes import CHANCES, MANY_SLIPS, SWAPPED_SIDES
from spades_log.referee.pad.rows import HandRow, SideRow
from spades_log.referee.results import Slip


class _Beam(NamedTuple):
    """A reading is followed while it is among the first `width`, and has this share of the likeliest's chance."""

    width: int
    least_share: float


_WIDE_BEAM, _NARROW_BEAM = _Beam(40, 1e-5), _Beam(5, 0.002)
# Where a row has no likelier account than this, one of its figures may be wrong in any way.
_TRY_UNUSUAL_BELOW = 1e-4
# Another winner is told of if it has this share of all the readings' chances, and other figures if they have this.
_DOUBTS_THE_WINNER, _DOUBTS_A_FIGURE = 0.002, 0.05
# With more readings than this, which side's bags go with which is forgotten. That can only excuse a pad.
_MOST_KEPT_APART = 30
_MOST_OPEN_BAGS = 36
_MOST_RIVAL_PATHS = 6


class RowReading(NamedTuple):
    """One row in one reading."""

    # One way that it went, by side, or None if it has no score. And by side, every way that is as good.
    ways: Sequence[WayPlayed] | None
    possible: Sequence[Sequence[WayPlayed]] = ()
    slips: tuple[Slip, ...] = ()
    # No count explains its figures, which stand as they are written.
    is_as_written: bool = False


class InferredHand(NamedTuple):
    step: RowReading
    # By side, the ways in every reading that is not far less likely, and whether those leave its bags open.
    possible: Sequence[Sequence[WayPlayed]]
    open_bags: Sequence[bool]


# A hand for each row.
Reading = Sequence[InferredHand]


class _ReadingState(NamedTuple):
    columns: tuple[ColumnState, ...]
    # The true one. It stays as it is once the game is won, though later rows are still evidence.
    standing: Standing
    has_a_gap: bool = False


# Each row's step, with the state after it.
_Path = list[tuple[_ReadingState, RowReading]]


@dataclass(eq=False)
class _Node:
    state: _ReadingState
    chance: float = 0
    # Those on its likeliest path.
    slips: frozenset[Slip] = frozenset()
    # Each way of coming here: its chance, the node before, and the step from it.
    arrivals: list[tuple[float, "_Node", RowReading]] = field(default_factory=list)

    @cached_property
    def likeliest_arrival(self) -> tuple["_Node", RowReading]:
        # Of two that are equally likely, the one with its slip later: a slip tends to show soon.
        _, before, step = max(self.arrivals, key=lambda each: (round(each[0] / self.chance, 9), len(each[2].slips)))
        return before, step


@lru_cache(maxsize=8)
def readings_of(rules: Rules, start: Standing, rows: tuple[HandRow, ...]) -> list[Reading]:
    """The likeliest reading, and then the likeliest with each other winner or totals that can't be ruled out.

    Last come other ways to those other winners, since it takes an answer to each to settle the doubt.
    It is cached because the recorder judges a game again after each event of a row.
    """
    layers = _ReadingSearch(rules, slips=False).layers(start, rows)
    if len(layers) > len(rows):
        return [_reading(_likeliest_path(layers[-1][0]), _possible(layers, least_share=0))]
    layers = _ReadingSearch(rules, slips=True).layers(start, rows)
    layers[-1] = [end for end in layers[-1] if not _has_a_needless_slip(end, layers[-1])]
    possible = _possible(layers, _DOUBTS_A_FIGURE)
    likeliest, *others = _ends_to_report(layers[-1])
    paths = [_likeliest_path(end) for end in (likeliest, *others)]
    rivals = {end.state.standing.winner for end in others} - {likeliest.state.standing.winner}
    rival_ends = [end for end in layers[-1] if end.state.standing.winner in rivals]
    least = _DOUBTS_THE_WINNER * sum(end.chance for end in layers[-1])
    paths += [path for path in islice(_path_for_each_slip(rival_ends, least), _MOST_RIVAL_PATHS) if path not in paths]
    return [_reading(path, possible) for path in paths]


def rows_that_fit(rules: Rules, start: Standing, rows: Sequence[HandRow]) -> int:
    """How many of the first rows need no slip."""
    return len(_ReadingSearch(rules, slips=False).layers(start, rows)) - 1


def _has_a_needless_slip(node: _Node, others: Sequence[_Node]) -> bool:
    """Whether another reading needs only some of this one's slips.

    A slip that leaves a legal pad could be added to any reading, even of a right pad. It is no cause for doubt.
    """
    return any(other.slips < node.slips for other in others)


def _likeliest_path(end: _Node) -> _Path:
    path, node = [], end
    while node.arrivals:
        before, step = node.likeliest_arrival
        path.append((node.state, step))
        node = before
    return path[::-1]


def _path_for_each_slip(ends: Sequence[_Node], least: float) -> Iterator[_Path]:
    """A path to one of these ends through each slip whose paths there have at least this chance together."""
    chances = {end: end.chance for end in ends}
    onward: dict[_Node, _Path] = {end: [] for end in ends}
    while chances:
        earlier: dict[_Node, float] = defaultdict(float)
        by_slips: dict[tuple[Slip, ...], list[tuple[float, _Node, RowReading, _Node]]] = defaultdict(list)
        for node, through_node in chances.items():
            for chance, before, step in node.arrivals:
                through_step = through_node * chance / node.chance
                earlier[before] += through_step
                by_slips[step.slips].append((through_step, before, step, node))
                if before not in onward:
                    onward[before] = [(node.state, step), *onward[node]]
        for slips, steps in by_slips.items():
            if slips and sum(chance for chance, *_ in steps) >= least:
                _, before, step, node = max(steps, key=lambda each: each[0])
                yield [*_likeliest_path(before), (node.state, step), *onward[node]]
        chances = earlier


def _ends_to_report(ends: Sequence[_Node]) -> Iterator[_Node]:
    by_result: dict[tuple[object, ...], list[_Node]] = defaultdict(list)
    by_winner: dict[int | None, float] = defaultdict(float)
    for end in ends:
        by_result[end.state.standing.totals, end.state.standing.winner].append(end)
        by_winner[end.state.standing.winner] += end.chance
    whole, winners_told = sum(by_winner.values()), set()
    for nodes in sorted(by_result.values(), key=lambda nodes: -sum(node.chance for node in nodes)):
        winner = nodes[0].state.standing.winner
        is_new_winner = winner not in winners_told and by_winner[winner] >= _DOUBTS_THE_WINNER * whole
        if is_new_winner or sum(node.chance for node in nodes) >= _DOUBTS_A_FIGURE * whole:
            winners_told.add(winner)
            yield nodes[0]


def _possible(layers: Sequence[Sequence[_Node]], least_share: float) -> list[list[tuple[RowReading, _ReadingState]]]:
    """For each row, its steps in the readings that reach the end, but for any with too small a share of them."""
    whole = sum(node.chance for node in layers[-1])
    shares = {node: node.chance / whole for node in layers[-1]}
    possible = []
    for _ in layers[1:]:
        earlier: dict[_Node, float] = defaultdict(float)
        # Steps with the same slips, errors and gains differ only in what the pad leaves open.
        alike: dict[object, list[tuple[RowReading, _ReadingState]]] = defaultdict(list)
        share_of: dict[object, float] = defaultdict(float)
        for node, share in shares.items():
            for chance, before, step in node.arrivals:
                earlier[before] += share * chance / node.chance
                errors = tuple(column.error for column in node.state.columns)
                kind = step.slips, errors, tuple(way.gain for way in step.ways or ())
                alike[kind].append((step, node.state))
                share_of[kind] += share * chance / node.chance
        possible.append([each for kind, steps in alike.items() if share_of[kind] >= least_share for each in steps])
        shares = earlier
    return possible[::-1]


def _reading(path: _Path, possible: Sequence[Sequence[tuple[RowReading, _ReadingState]]]) -> Reading:
    hands = []
    for (state, step), of_row in zip(path, possible, strict=True):
        steps = [(step, state), *of_row]
        ways, open_bags = [], []
        for side, column in enumerate(state.columns):
            ways.append([way for each, _ in steps if each.possible for way in each.possible[side]])
            counts = {bags for _, after in steps for bags, _ in after.columns[side].bags}
            is_followed = step.ways is not None or state.has_a_gap
            open_bags.append(is_followed and (len(counts) > 1 or column.bags == NOT_FOLLOWED))
        hands.append(InferredHand(step, ways, open_bags))
    return hands


class _ReadingSearch:
    def __init__(self, rules: Rules, slips: bool) -> None:
        self._rules, self._slips = rules, slips
        self._columns = ColumnReader(rules)
        # For the row in hand: the nodes after it, and the chance below which a step is not worth taking.
        self._next: dict[_ReadingState, _Node] = {}
        self._floor, self._beam = 0.0, _WIDE_BEAM
        self._keeps_bags_apart = True
        self._swaps: dict[tuple[int | None, ...], list[tuple[int, list[SideRow]]]] = {}

    def layers(self, start: Standing, rows: Sequence[HandRow]) -> list[list[_Node]]:
        """The nodes before any row and after each, the likeliest first. It stops at a row that nothing explains."""
        sides = zip(start.totals, start.bags, strict=True)
        columns = tuple(ColumnState(total, 0, frozenset([(bags, bags)])) for total, bags in sides)
        layers = [[_Node(_ReadingState(columns, start), 1)]]
        for row in rows:
            if not (nodes := self._after_row(layers[-1], row)):
                break
            layers.append(nodes)
        return layers

    def _after_row(self, nodes: Sequence[_Node], row: HandRow) -> list[_Node]:
        self._next, self._floor, self._swaps = {}, 0.0, {}
        self._beam = _WIDE_BEAM if len(nodes[0].slips) < MANY_SLIPS else _NARROW_BEAM
        nodes = nodes[: self._beam.width] if self._slips else nodes
        self._keeps_bags_apart = len(row.sides) == 2 and len(nodes) < _MOST_KEPT_APART
        # Chances are measured against the likeliest node's, or they would dwindle to nothing in a long game.
        weighted = [(node, node.chance / nodes[0].chance) for node in nodes]
        for node, weight in weighted:
            self._follow(node, weight, row, Leeway.ANY_SLIP if row.is_counted else Leeway.USUAL_SLIPS)
        if self._slips and not row.is_counted and self._floor < _TRY_UNUSUAL_BELOW * self._beam.least_share:
            self._next, self._swaps = {}, {}
            for node, weight in weighted:
                self._follow(node, weight, row, Leeway.ANY_SLIP)
        if self._slips and not self._next:
            for node, weight in weighted:
                self._as_written(node, weight, row)
        ranked = sorted(self._next.values(), key=lambda node: -node.chance)
        if not self._slips:
            return ranked
        followed: list[_Node] = []
        by_bags: dict[tuple[Bags, ...], list[_Node]] = defaultdict(list)
        for node in takewhile(lambda node: node.chance >= self._floor, ranked):
            before, step = node.likeliest_arrival
            node.slips = before.slips.union(step.slips)
            # With the same bags, later rows will fit both alike, unless the next one puts this row's slip right.
            alike = by_bags[tuple(column.bags for column in node.state.columns)]
            if step.slips or not _has_a_needless_slip(node, alike):
                alike.append(node)
                followed.append(node)
        return followed[: self._beam.width]

    def _follow(self, node: _Node, weight: float, row: HandRow, leeway: Leeway) -> None:
        if not all(side.counts for side in row.sides) or self._has_too_few_figures(node, row):
            self._unscored(node, weight, row)
            return
        # Most nodes are too unlikely to bear another slip.
        slips = self._slips and weight * max(CHANCES.values()) >= self._floor
        options = self._options(node, row, row.sides, leeway if slips else Leeway.NO_SLIP)
        for chosen in self._combinations(options, weight, row):
            self._arrive(node, weight, row, chosen)
        if slips and weight * CHANCES[SWAPPED_SIDES.code] >= self._floor:
            self._follow_swaps(node, weight * CHANCES[SWAPPED_SIDES.code], row, leeway)

    def _options(
        self, node: _Node, row: HandRow, sides: Sequence[SideRow], leeway: Leeway = Leeway.NO_SLIP
    ) -> list[list[WayGroup]]:
        return [
            self._columns.options(row.hand, side, sides[side], column, leeway)
            for side, column in enumerate(node.state.columns)
        ]

    def _has_too_few_figures(self, node: _Node, row: HandRow) -> bool:
        """Whether a side has no figure for this hand, and the others' figures do not settle its points."""
        gains = [
            side.gain_from(column.total_before) for side, column in zip(row.sides, node.state.columns, strict=True)
        ]
        if row.is_counted or None not in gains:
            return False
        fitting = self._combinations(self._options(node, row, row.sides), weight=1, row=row, floor=0)
        return len({tuple(option.gain for option in chosen) for chosen in fitting}) != 1

    def _combinations(
        self, options: Sequence[Sequence[WayGroup]], weight: float, row: HandRow, floor: float | None = None
    ) -> Iterator[tuple[WayGroup, ...]]:
        """An option for each side, where their tricks can add up and they are likely enough."""
        if not all(options):
            return
        at_best = [prod(of_side[0].chance for of_side in options[side + 1 :]) for side in range(len(options))]

        def extended(chosen: tuple[WayGroup, ...], chance: float, sums: set[int]) -> Iterator[tuple[WayGroup, ...]]:
            side = len(chosen)
            has_unusual = not row.is_counted and any(option.is_unusual for option in chosen)
            for option in options[side]:
                if chance * option.chance * at_best[side] < (self._floor if floor is None else floor):
                    break
                if has_unusual and option.is_unusual:
                    # With two figures that could be anything, so could the count.
                    continue
                if side == len(options) - 1:
                    if any(row.tricks - tricks in sums for tricks in option.chances):
                        yield (*chosen, option)
                elif more := {
                    so_far + tricks for so_far in sums for tricks in option.chances if so_far + tricks <= row.tricks
                }:
                    yield from extended((*chosen, option), chance * option.chance, more)

        yield from extended((), weight, {0})

    def _follow_swaps(self, node: _Node, weight: float, row: HandRow, leeway: Leeway) -> None:
        """Follow the readings in which two sides' figures were swapped.

        Only a row that is hard to explain is tried with a swap and another slip together.
        """
        with_a_slip = leeway is Leeway.ANY_SLIP and not row.is_counted
        totals = tuple(column.total_before for column in node.state.columns)
        if totals not in self._swaps:
            self._swaps[totals] = list(self._swaps_that_may_fit(row, totals, misfits=int(with_a_slip)))
        for side, meant in self._swaps[totals]:
            slip = Slip(row.hand, side, SWAPPED_SIDES.code, SWAPPED_SIDES.words)
            deltas = [_figure(written) - _figure(other) for written, other in zip(row.sides, meant, strict=True)]
            options = self._options(node, row, meant, Leeway.USUAL_SLIPS if with_a_slip else Leeway.NO_SLIP)
            for chosen in self._combinations(options, weight, row):
                swapped = [
                    option._replace(delta=option.delta + delta) for option, delta in zip(chosen, deltas, strict=True)
                ]
                self._arrive(node, weight, row, swapped, slip)

    def _swaps_that_may_fit(
        self, row: HandRow, totals: Sequence[int | None], misfits: int
    ) -> Iterator[tuple[int, list[SideRow]]]:
        """Two sides' points, or their whole totals, went in each other's columns: the first, and the row as meant."""
        for one, other in combinations(range(len(totals)), 2):
            for lead in {0, (totals[one] or 0) - (totals[other] or 0)}:
                meant = list(row.sides)
                meant[one] = _with_figures(row.sides[one], row.sides[other], lead)
                meant[other] = _with_figures(row.sides[other], row.sides[one], -lead)
                if _figure(meant[one]) != _figure(row.sides[one]) and misfits >= sum(
                    not self._columns.counts_that_may_give(row.hand, side, meant[side], meant[side].gain_from(total))
                    for side, total in enumerate(totals)
                ):
                    yield one, meant

    def _arrive(self, node: _Node, weight: float, row: HandRow, options: Sequence[WayGroup], *more: Slip) -> None:
        slips = (*more, *(slip for option in options for slip in option.slips))
        counts = _counts_that_add_up(options, row.tricks)
        groups = [[count] for count in counts] if self._keeps_bags_apart else [counts]
        for group in groups:
            chance = weight * sum(chance for chance, _ in group)
            if chance < self._floor:
                continue
            _, likeliest = max(group)
            possible, columns = [], []
            for side, (option, column) in enumerate(zip(options, node.state.columns, strict=True)):
                ways = [each for tricks in sorted({count[side] for _, count in group}) for each in option.ways[tricks]]
                possible.append([way for way, _ in ways])
                bags = frozenset([(way.bags_out, believed) for way, believed in ways])
                if not self._rules.bag_limit and row.sides[side].bags is None and (len(bags) > 1 or not column.bags):
                    bags = NOT_FOLLOWED
                columns.append(_column_after(column, row.sides[side], option.gain, column.error + option.delta, bags))
            chosen = [option.ways[tricks][0][0] for option, tricks in zip(options, likeliest, strict=True)]
            self._add(node, chance, row, RowReading(chosen, possible, slips), columns)

    def _unscored(self, node: _Node, weight: float, row: HandRow) -> None:
        """Follow a row that has no score.

        The pad's total is taken on trust, and the bags may be anything, unless the pad left the hand out too.
        """
        columns = []
        for side, column in zip(row.sides, node.state.columns, strict=True):
            agreed = sum(each.points for each in side.agreed)
            is_left_out = side.total == column.total + agreed and not column.is_behind
            bags = column.bags if is_left_out else self._any_bags(column)
            bags = _with_agreed_bags(bags, side)
            columns.append(_column_after(column._replace(is_behind=True), side, agreed, column.error, bags))
        self._add(node, weight, row, RowReading(None), columns)

    def _as_written(self, node: _Node, weight: float, row: HandRow) -> None:
        ways, columns = [], []
        for side, column in zip(row.sides, node.state.columns, strict=True):
            gain = side.gain_from(column.total_before) or 0
            bags = min(column.bags, default=(0, 0))[0]
            bags_out = bags if side.bags is None else max(0, side.bags)
            points = gain - sum(each.points for each in side.agreed)
            score = score_as_written(side.counts[0].outcome._replace(tricks=0), points, bags, bags_out)
            ways.append(WayPlayed((None,) * len(side.counts[0].shares), score, gain, bags, bags_out))
            after: Bags = frozenset([(bags_out, bags_out)])
            if side.bags is None:
                after = _with_agreed_bags(self._any_bags(column), side)
            columns.append(_column_after(column, side, gain, column.error, after))
        self._add(node, weight, row, RowReading(ways, is_as_written=True), columns)

    def _any_bags(self, column: ColumnState) -> Bags:
        if not self._rules.bag_limit:
            return NOT_FOLLOWED
        return column.bags | {(bags, bags) for bags in range(min(self._rules.bag_limit, _MOST_OPEN_BAGS))}

    def _add(
        self, before: _Node, chance: float, row: HandRow, step: RowReading, columns: Sequence[ColumnState]
    ) -> None:
        standing, has_a_gap = before.state.standing, before.state.has_a_gap or row.is_missing
        if has_a_gap and not any(column.is_behind for column in columns):
            # The pad's next totals are all that is known of a missing hand, so they become the score.
            earlier = zip(columns, before.state.columns, strict=True)
            columns, has_a_gap = [column._replace(error=old.error) for column, old in earlier], False
        if standing.winner is None:
            if row.is_timed_out:
                standing = standing.timed_out()
            if step.ways:
                standing = standing.after_hand(self._rules, [way.score for way in step.ways])
            totals = tuple([column.total - column.error for column in columns])
            # The columns have the bags.
            standing = standing._replace(totals=totals, bags=(0,) * len(totals))
            if step.ways and not step.is_as_written:
                standing = standing.decided(self._rules)
        state = _ReadingState(tuple(columns), standing, has_a_gap)
        node = self._next.get(state) or self._next.setdefault(state, _Node(state))
        node.chance += chance
        node.arrivals.append((chance, before, step))
        if self._slips:
            self._floor = max(self._floor, self._beam.least_share * node.chance)


def _column_after(column: ColumnState, row: SideRow, gain: int, error: int, bags: Bags) -> ColumnState:
    true_total = column.total - column.error + gain
    if not column.is_behind:
        return ColumnState(true_total + error, error, bags)
    if row.total is None:
        return ColumnState(true_total + error, error, bags, is_behind=True)
    return ColumnState(row.total, row.total - true_total, bags)


def _counts_that_add_up(options: Sequence[WayGroup], tricks: int) -> list[tuple[float, tuple[int, ...]]]:
    """Each count by side that these options allow, and its chance."""
    *others, last = options
    partial: list[tuple[float, tuple[int, ...]]] = [(1, ())]
    for option in others:
        partial = [
            (so_far * chance, (*count, taken))
            for so_far, count in partial
            for taken, chance in option.chances.items()
            if sum(count) + taken <= tricks
        ]
    return [
        (so_far * last.chances[rest], (*count, rest))
        for so_far, count in partial
        if (rest := tricks - sum(count)) in last.chances
    ]


def _with_agreed_bags(bags: Bags, row: SideRow) -> Bags:
    agreed = sum(each.bags for each in row.agreed)
    return frozenset((max(0, true + agreed), max(0, believed + agreed)) for true, believed in bags)


def _with_figures(side: SideRow, other: SideRow, lead: int) -> SideRow:
    """The side's row with the other's figures. Adding `lead` to the total leaves just the points changed over."""
    if (side.total is None) != (other.total is None) or (side.points is None) != (other.points is None):
        return side
    return side._replace(total=None if other.total is None else other.total + lead, points=other.points)


def _figure(side: SideRow) -> int:
    return (side.points or 0) if side.total is None else side.total
