"""The geometry of the pages' charts: a game's scores, a club's ratings, and a player's trends."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from spades_log.game.bids import format_bid
from spades_log.game.scoring import SideScore
from spades_log.game.seating import Seating
from spades_log.log.dates import short_date
from spades_log.profile.trend import Trend
from spades_log.referee.results import JudgedGame
from spades_log.text import counted

_WIDTH, _HEIGHT = 420, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 16, 16, 34
_MOST_LEVELS = 7
_MOST_HAND_LABELS = 15
_MARK_SPACING = 15


class Mark(NamedTuple):
    """A marked point on the score chart. `kind` is penalty, made or failed."""

    x: float
    y: float
    side: int
    kind: str
    title: str


class Chart(NamedTuple):
    lines: list[str]
    marks: list[Mark]
    levels: list[tuple[float, int]]
    hands: list[tuple[float, int]]
    target_y: float
    width: int = _WIDTH
    height: int = _HEIGHT
    left: int = _LEFT


def chart_of(game: JudgedGame) -> Chart | None:
    scored = [hand for hand in game.hands if hand.scores]
    if not scored:
        return None
    totals_after = {0: scored[0].before.totals} | {hand.number: hand.after.totals for hand in scored}
    figures = [0, game.rules.target, *(total for totals in totals_after.values() for total in totals)]
    low, high, last = min(figures), max(figures), scored[-1].number

    def x(hand: int) -> float:
        return round(_LEFT + (_WIDTH - _LEFT - _RIGHT) * hand / last, 1)

    def y(total: int) -> float:
        return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * (high - total) / (high - low), 1)

    marks = []
    for hand in scored:
        for side, score in enumerate(hand.scores or ()):
            for place, (kind, what) in enumerate(_worth_a_mark(hand.seating, side, score)):
                height = y(hand.after.totals[side]) - _MARK_SPACING * place
                marks.append(Mark(x(hand.number), height, side, kind, f"Hand {hand.number}: {what}"))
    return Chart(
        lines=[
            " ".join(f"{x(hand)},{y(totals[side])}" for hand, totals in totals_after.items())
            for side in game.seating.sides
        ],
        marks=marks,
        levels=[(y(level), level) for level in round_levels(low, high)],
        hands=[(x(hand), hand) for hand in range(1, last + 1, last // _MOST_HAND_LABELS + 1)],
        target_y=y(game.rules.target),
    )


def _worth_a_mark(seating: Seating, side: int, score: SideScore) -> Iterator[tuple[str, str]]:
    for nil in score.outcome.nils:
        kind = "made" if nil.made else "failed"
        yield kind, f"{seating.players[nil.seat]}'s {format_bid(nil.bid)} {kind}"
    if score.penalties:
        yield "penalty", f"{seating.side_names[side]} lost {-score.penalty_points} for bags"


def round_levels(low: int, high: int) -> range:
    """Where a chart has its level lines."""
    step = _round_step(high - low)
    return range(low + -low % step, high + 1, step)


def _round_step(span: int) -> int:
    """The least of 10, 20, 50, 100 and so on that parts the span into few enough levels."""
    power = 10
    while True:
        for step in (power, 2 * power, 5 * power):
            if span <= step * _MOST_LEVELS:
                return step
        power *= 10


_MARGIN = 20
_MOST_FAINT_LINES = 24


class RatingScale(NamedTuple):
    low: float
    high: float

    def place(self, rating: float) -> float:
        """A rating's place, as a percentage of the way across."""
        return round(100 * (rating - self.low) / (self.high - self.low), 1)


class RatingLines(NamedTuple):
    # Each leader's name and points, and the points of some of the others.
    leaders: Sequence[tuple[str, str]]
    others: Sequence[str]
    levels: Sequence[tuple[float, int]]
    first_day: date
    last_day: date
    width: int = _WIDTH
    height: int = _HEIGHT
    left: int = _LEFT
    right: int = _WIDTH - _RIGHT


def rating_scale(rows: Sequence[Mapping[str, Any]]) -> RatingScale | None:
    from spades_log.store.ratings import AVERAGE

    if not rows:
        return None
    return RatingScale(
        min(AVERAGE - 1, *(row["low"] for row in rows)), max(AVERAGE + 1, *(row["high"] for row in rows))
    )


def rating_lines(
    history: Mapping[date, Mapping[str, float]], best_first: Sequence[str], most: int
) -> RatingLines | None:
    if len(history) < 2 or not best_first:
        return None
    first, last = min(history), max(history)
    shown = best_first[: most + _MOST_FAINT_LINES]
    figures = [ratings[name] for ratings in history.values() for name in shown if name in ratings]
    low, high = round(min(figures)) - _MARGIN, round(max(figures)) + _MARGIN

    def y(rating: float) -> float:
        return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * (high - rating) / (high - low), 1)

    def points(name: str) -> str:
        spots = [
            f"{_LEFT + (_WIDTH - _LEFT - _RIGHT) * (day - first) / (last - first):.0f},{y(ratings[name])}"
            for day, ratings in history.items()
            if name in ratings
        ]
        # One point alone would draw nothing.
        return " ".join(spots * 2 if len(spots) == 1 else spots)

    return RatingLines(
        leaders=[(name, points(name)) for name in shown[:most]],
        others=[points(name) for name in shown[most:]],
        levels=[(y(level), level) for level in round_levels(low, high)],
        first_day=first,
        last_day=last,
    )


_TREND_HEIGHT = 170


class TrendChart(NamedTuple):
    line: str
    # Each stretch: its place, and its words.
    dots: Sequence[tuple[float, float, str]]
    levels: Sequence[tuple[float, int]]
    caption: str
    first_day: str
    last_day: str
    width: int = _WIDTH
    height: int = _TREND_HEIGHT
    left: int = _LEFT
    right: int = _WIDTH - _RIGHT


def trend_chart(trend: Trend) -> TrendChart:
    (low, high), last = trend.scale, len(trend.stretches) - 1

    def y(level: float) -> float:
        return round(_TOP + (_TREND_HEIGHT - _TOP - _BOTTOM) * (high - level) / (high - low), 1)

    dots = [
        (
            round(_LEFT + (_WIDTH - _LEFT - _RIGHT) * place / last, 1),
            y(stretch.level),
            f"{stretch.level:.0f} in {counted(stretch.length, trend.unit)} from {short_date(stretch.first_day)}",
        )
        for place, stretch in enumerate(trend.stretches)
    ]
    return TrendChart(
        line=" ".join(f"{x},{height}" for x, height, _ in dots),
        dots=dots,
        levels=[(y(level), level) for level in round_levels(low, high)],
        caption=trend.caption,
        first_day=short_date(trend.stretches[0].first_day),
        last_day=short_date(trend.stretches[-1].last_day),
    )
