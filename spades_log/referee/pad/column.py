"""One side's column of a pad, a row at a time: each way that the side's figures could have come about."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import Outcome, SideScore, score_side
from spades_log.referee.pad import mistakes
from spades_log.referee.pad.mistakes import CHANCES, Mistake
from spades_log.referee.pad.rows import Agreed, SideCount, SideRow
from spades_log.referee.results import Slip

# The chance that a total puts the pad's earlier error right, and that a figure is wrong in no usual way.
_PUT_RIGHT = 0.1
_UNUSUAL = 0.00003
_WRONG_BAGS = 0.002
_UNUSUAL_SLIP = "wrote a figure that no usual slip explains"

# Each true count of bags that a side may have, with the count that the scorekeeper then believes in.
Bags = frozenset[tuple[int, int]]
# With no penalty, bags that are open matter to no score, and are not followed.
NOT_FOLLOWED: Bags = frozenset()


class ColumnState(NamedTuple):
    """All that one row passes on to the next, for one side."""

    # What the pad carries on from, and how far that is from the truth.
    total: int
    error: int
    bags: Bags
    # The next total will also count a hand that has no score here, so it says nothing of its own hand.
    is_behind: bool = False

    @property
    def total_before(self) -> int | None:
        return None if self.is_behind else self.total


class WayPlayed(NamedTuple):
    """One side's hand as it really went."""

    shares: tuple[int | None, ...]
    score: SideScore
    # What its total gains, with what the table agreed, and its bags before and after.
    gain: int
    bags_in: int
    bags_out: int


class WayGroup(NamedTuple):
    """The ways that have the same true gain and the same slips."""

    chance: float
    gain: int
    # What the row adds to the column's error.
    delta: int
    slips: tuple[Slip, ...]
    is_unusual: bool
    # By the side's tricks: how likely those are, and each way with the bags that the scorekeeper believes in after it.
    chances: dict[int, float]
    ways: dict[int, list[tuple[WayPlayed, int]]]


class Leeway(IntEnum):
    """How far the scorekeeper may go wrong in a row."""

    NO_SLIP = auto()
    USUAL_SLIPS = auto()
    ANY_SLIP = auto()


class _Explained(NamedTuple):
    chance: float
    delta: int
    slips: tuple[Slip, ...] = ()


class ColumnReader:
    """It remembers what it has worked out, since many readings of a pad share most of their columns."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._scores: dict[tuple[Outcome, int], SideScore] = {}
        self._mistakes: dict[tuple[object, ...], list[Mistake]] = {}
        self._counts_by_points: dict[tuple[int, int], dict[int, list[SideCount]]] = {}
        self._accounts: dict[tuple[object, ...], list[tuple[SideCount, WayPlayed, _Explained]]] = {}
        self._options: dict[tuple[object, ...], list[WayGroup]] = {}

    def options(self, hand: int, side: int, row: SideRow, column: ColumnState, leeway: Leeway) -> list[WayGroup]:
        """The groups of ways that fit one side's row, the likeliest first."""
        key = hand, side, row.total, row.points, column, leeway
        if key not in self._options:
            self._options[key] = _grouped(self._ways(hand, side, row, column, leeway))
        return self._options[key]

    def way(self, count: SideCount, bags: int, agreed: Sequence[Agreed]) -> WayPlayed:
        if not agreed:
            score = self._score(count.outcome, bags)
            return WayPlayed(count.shares, score, score.points, bags, score.bags_after)
        outcome = count.outcome
        for each in agreed:
            outcome = outcome.with_penalty(each.tricks, each.set, each.nil)
        in_play = sum(each.bags for each in agreed if each.before_the_count)
        afterwards = sum(each.bags for each in agreed) - in_play
        score = self._score(outcome, max(0, bags + in_play))
        gain = score.points + sum(each.points for each in agreed)
        return WayPlayed(count.shares, score, gain, bags, max(0, score.bags_after + afterwards))

    def _score(self, outcome: Outcome, bags: int) -> SideScore:
        if (outcome, bags) not in self._scores:
            self._scores[outcome, bags] = score_side(self._rules, outcome, bags)
        return self._scores[outcome, bags]

    def _ways(
        self, hand: int, side: int, row: SideRow, column: ColumnState, leeway: Leeway
    ) -> Iterator[tuple[_Explained, SideCount, WayPlayed, int]]:
        total_before = None if row.total is None else column.total_before
        for bags, believed in sorted(column.bags) or [(0, 0)]:
            for count, worked, figures in self._accounts_of(hand, side, row, total_before, believed, leeway):
                way = worked if believed == bags else self.way(count, bags, row.agreed)
                delta = figures.delta + worked.gain - way.gain
                for chance, slips, after, believed_after in _explain_bags(hand, side, row, column, way, worked, leeway):
                    yield (
                        _Explained(figures.chance * chance, delta, figures.slips + slips),
                        count,
                        after,
                        believed_after,
                    )
            if column.error and total_before is not None:
                for count, way, _ in self._accounts_of(
                    hand, side, row, total_before - column.error, bags, Leeway.NO_SLIP
                ):
                    yield _Explained(_PUT_RIGHT, -column.error), count, way, way.bags_out

    def _accounts_of(
        self, hand: int, side: int, row: SideRow, total_before: int | None, bags: int, leeway: Leeway
    ) -> list[tuple[SideCount, WayPlayed, _Explained]]:
        """Each count that gives the row's total and points, as the scorekeeper would work it from these bags."""
        key = hand, side, row.total, row.points, total_before, bags, leeway
        if key not in self._accounts:
            counts: Iterable[SideCount] = row.counts
            if leeway is Leeway.NO_SLIP:
                counts = self.counts_that_may_give(hand, side, row, row.gain_from(total_before))
            ways = [(count, self.way(count, bags, row.agreed)) for count in counts]
            self._accounts[key] = [
                (count, way, figures)
                for count, way in ways
                for figures in self._explain_figures(hand, side, row, total_before, count, way, leeway)
            ]
        return self._accounts[key]

    def counts_that_may_give(self, hand: int, side: int, row: SideRow, gain: int | None) -> Sequence[SideCount]:
        """The counts that give this gain with no slip, after some number of penalties. It spares trying the others."""
        if gain is None or row.agreed:
            return row.counts
        if (hand, side) not in self._counts_by_points:
            by_points = self._counts_by_points[hand, side] = {}
            for count in row.counts:
                score = self._score(count.outcome, 0)
                by_points.setdefault(score.points - score.penalty_points, []).append(count)
        by_points, penalty = self._counts_by_points[hand, side], self._rules.bag_penalty
        if not penalty or not self._rules.bag_limit:
            return by_points.get(gain, ())
        return [
            count
            for points in by_points
            if points >= gain and (points - gain) % penalty == 0
            for count in by_points[points]
        ]

    def _explain_figures(
        self,
        hand: int,
        side: int,
        row: SideRow,
        total_before: int | None,
        count: SideCount,
        worked: WayPlayed,
        leeway: Leeway,
    ) -> Iterator[_Explained]:
        """The slips that would explain a row's figures.

        `worked` is what the scorekeeper should have made of this count.
        """
        stages = [worked]
        if row.agreed and not row.agreed[-1].before_the_pad:
            # The pad may have been written before an adjustment was agreed.
            stages.append(self.way(count, worked.bags_in, [each for each in row.agreed if each.before_the_pad]))
        points_fit = row.points is None or any(row.points in (stage.score.points, stage.gain) for stage in stages)
        if row.total is not None and total_before is not None:
            delta = row.total - total_before - worked.gain
            fits = row.total - total_before in (worked.gain, stages[-1].gain)
        else:
            delta = 0 if row.points is None or points_fit else row.points - worked.score.points
            fits = points_fit
        if fits and points_fit:
            yield _Explained(1, 0)
        elif fits and leeway > Leeway.NO_SLIP:
            yield _Explained(_UNUSUAL, 0, (Slip(hand, side, None, _UNUSUAL_SLIP),))
        if leeway is Leeway.NO_SLIP or not delta:
            return
        usual = [mistake for mistake in self._mistakes_in(worked.score, total_before) if mistake.delta == delta]
        if row.agreed and delta == self.way(count, worked.bags_in, ()).gain - worked.gain:
            usual.append(mistakes.MISSED_ADJUSTMENT)
        if usual:
            likeliest = max(usual, key=lambda mistake: CHANCES[mistake.code])
            chance = sum(CHANCES[code] for code in sorted({mistake.code for mistake in usual}))
            yield _Explained(chance, delta, (Slip(hand, side, likeliest.code, likeliest.words),))
        elif leeway is Leeway.ANY_SLIP and not fits:
            # A figure is likelier to be a little wrong than far wrong.
            yield _Explained(_UNUSUAL / (1 + abs(delta) / 10), delta, (Slip(hand, side, None, _UNUSUAL_SLIP),))

    def _mistakes_in(self, score: SideScore, total_before: int | None) -> list[Mistake]:
        # Only a negative total's mistakes depend on the bags that are carried on.
        is_negative = total_before is not None and total_before + score.points < 0
        key = score.outcome, score.penalties, total_before, score.bags_after if is_negative else 0
        if key not in self._mistakes:
            self._mistakes[key] = list(mistakes.mistakes_in(self._rules, score, total_before))
        return self._mistakes[key]


def _explain_bags(
    hand: int, side: int, row: SideRow, column: ColumnState, way: WayPlayed, worked: WayPlayed, leeway: Leeway
) -> Iterator[tuple[float, tuple[Slip, ...], WayPlayed, int]]:
    """Each account of the bags after the row: its chance and slips, the way, and the count then believed in."""
    if row.bags is not None and column.bags == NOT_FOLLOWED:
        yield 1, (), way._replace(bags_out=max(0, row.bags)), max(0, row.bags)
        return
    believed = worked.bags_out
    if row.bags in (None, believed, way.bags_out):
        yield 1, (), way, believed if row.bags is None else row.bags
    if leeway is Leeway.NO_SLIP:
        return
    if worked.score.penalties and believed and row.bags in (None, 0):
        mistake = mistakes.bags_not_carried(hand, believed)
        yield CHANCES[mistake.code], (Slip(hand, side, mistake.code, mistake.words),), way, 0
    elif row.bags is not None and row.bags not in (believed, way.bags_out):
        yield _WRONG_BAGS, (Slip(hand, side, None, "miscounted the bags"),), way, max(0, row.bags)


def _grouped(ways: Iterator[tuple[_Explained, SideCount, WayPlayed, int]]) -> list[WayGroup]:
    options: dict[tuple[object, ...], WayGroup] = {}
    chances: dict[tuple[object, ...], dict[SideCount, float]] = {}
    for explained, count, way, believed in ways:
        # A set is kept apart from a made bid with the same points, since sets can end a game.
        key = way.gain, explained.delta, explained.slips, way.score.made
        if key not in options:
            is_unusual = any(slip.words == _UNUSUAL_SLIP for slip in explained.slips)
            options[key] = WayGroup(0, way.gain, explained.delta, explained.slips, is_unusual, {}, {})
            chances[key] = {}
        options[key].ways.setdefault(count.outcome.tricks, []).append((way, believed))
        chances[key][count] = max(chances[key].get(count, 0), explained.chance * count.chance)
    for option, of_option in zip(options.values(), chances.values(), strict=True):
        for count, chance in of_option.items():
            option.chances[count.outcome.tricks] = option.chances.get(count.outcome.tricks, 0) + chance
    ranked = [option._replace(chance=sum(option.chances.values())) for option in options.values()]
    return sorted(ranked, key=lambda option: -option.chance)
