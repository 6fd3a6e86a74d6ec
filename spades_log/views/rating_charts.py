"""The geometry of the club page's two charts of ratings."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from spades_log.store.ratings import AVERAGE
from spades_log.views.chart import round_levels

_WIDTH, _HEIGHT = 420, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 10, 10, 26
_MARGIN = 20
_MOST_FAINT_LINES = 24


class RatingScale(NamedTuple):
    low: float
    high: float

    def place(self, rating: float) -> float:
        """As a percentage of the way across."""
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
