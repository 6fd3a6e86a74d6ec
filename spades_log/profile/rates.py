"""Rates, and how far luck can move them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from spades_log.profile.attribution import errors_needed

# Fewer say nothing about a rate.
FEWEST_TRIES = 10


class Figure(NamedTuple):
    """One game's part in a rate, such as its points and its hands."""

    total: float
    out_of: int


def rate_of(figures: Sequence[Figure]) -> float:
    return sum(figure.total for figure in figures) / sum(figure.out_of for figure in figures)


def squared_error(figures: Sequence[Figure]) -> float:
    """The square of a rate's standard error. Games are the units, since a game's hands share its bags."""
    rate, games = rate_of(figures), len(figures)
    squares = sum((figure.total - rate * figure.out_of) ** 2 for figure in figures)
    return squares * games / (games - 1) / sum(figure.out_of for figure in figures) ** 2


def likely_rate(successes: int, tries: int) -> tuple[float, float]:
    """Wilson's 95% interval, which the reports have as a macro in SQL."""
    errors = errors_needed(1)
    middle = successes + errors**2 / 2
    reach = errors * math.sqrt(successes * (tries - successes) / tries + errors**2 / 4)
    return (middle - reach) / (tries + errors**2), (middle + reach) / (tries + errors**2)
