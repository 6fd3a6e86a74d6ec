"""A figure over time, for the small chart that goes with a line of a profile."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from spades_log.profile.rates import Figure, rate_of

_MOST_STRETCHES = 10


class Stretch(NamedTuple):
    """Some games or hands in a row."""

    first_day: date
    last_day: date
    length: int
    level: float


class Trend(NamedTuple):
    # What the levels are, and whether a stretch is of games or hands: "Points a hand", and "game".
    figure: str
    unit: str
    # The scale reaches at least this high, so that luck does not look like a trend.
    least_top: int
    stretches: Sequence[Stretch]

    @property
    def scale(self) -> tuple[int, int]:
        levels = [0, self.least_top, *(stretch.level for stretch in self.stretches)]
        return 10 * math.floor(min(levels) / 10), 10 * math.ceil(max(levels) / 10)

    @property
    def caption(self) -> str:
        length = round(sum(stretch.length for stretch in self.stretches) / len(self.stretches))
        return f"{self.figure}, {length} {self.unit}s at a time"


def stretches_of(dated: Sequence[tuple[date, Figure]], shortest: int) -> list[Stretch]:
    count, stretches = min(_MOST_STRETCHES, len(dated) // shortest), []
    for number in range(count):
        part = dated[number * len(dated) // count : (number + 1) * len(dated) // count]
        stretches.append(Stretch(part[0][0], part[-1][0], len(part), rate_of([figure for _, figure in part])))
    return stretches
