"""Ratings, fitted to all games at once (Bradley–Terry).

A side's strength is the sum of its players', and its chance of winning is its share of exp(strength). A normal prior
pulls each player towards those at the same tables, and weakly towards the mean. A firm pull to the mean alone halves
the gap between two divisions, and then 95% ranges hold the truth only 75% of the time. How firm the first pull is, is
learnt from the games.
"""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spades_log.errors import SpadesError

AVERAGE = 1500
# On Elo's scale, 400 points are odds of ten to one.
_POINTS = 400 / math.log(10)
_Z = 1.959964
# The spread among table mates that is expected before any game, and how many players' evidence that belief is worth.
_USUAL_SPREAD, _BELIEF = 0.7, 4
_SPREAD_OF_DIVISIONS = 3.0
_MOST_STEPS, _SETTLED = 40, 5e-3
# The fit inverts a matrix of players by players.
MAX_PLAYERS = 3000

Floats = NDArray[np.float64]


class Seat(NamedTuple):
    """A player in a game. A game's seats come together, and so do a side's."""

    game_id: str
    date: datetime.date | None
    side: str
    player: str
    won: bool


class Rating(NamedTuple):
    player: str
    games: int
    rating: float
    low: float
    high: float


class Ratings(NamedTuple):
    """One variant's ratings, the highest first."""

    rated: list[Rating]
    # Sets of players between which no game has been played, and players who have only ever played together.
    groups: list[list[str]]
    inseparable: list[list[str]]


def fit_ratings(seats: Sequence[Seat]) -> Ratings:
    """Fit each player's rating to the games of one variant."""
    names = sorted({seat.player for seat in seats})
    if len(names) > MAX_PLAYERS:
        raise SpadesError(
            f"Ratings are for {MAX_PLAYERS:,} players at most. Narrow the games by date.",
            hint="Give --since or --until.",
        )
    players, won = _as_arrays(seats, names)
    strength, covariance = _fit(players, won, len(names))
    # Only differences mean anything, so each is measured from the mean.
    variance = np.diag(covariance) - 2 * covariance.mean(axis=0) + covariance.mean()
    ratings = AVERAGE + _POINTS * (strength - strength.mean())
    reach = _Z * _POINTS * np.sqrt(np.maximum(variance, 0))
    games = np.bincount(players.ravel(), minlength=len(names))
    rated = [
        Rating(name, int(count), round(rating, 1), round(rating - spread, 1), round(rating + spread, 1))
        for name, count, rating, spread in zip(names, games, ratings.tolist(), reach.tolist(), strict=True)
    ]
    rated.sort(key=lambda each: -each.rating)
    return Ratings(rated, _groups(players, names), _inseparable(players, names, games))


def _as_arrays(seats: Sequence[Seat], names: Sequence[str]) -> tuple[NDArray[np.intp], Floats]:
    """Players by game, side and place in the side; and by game and side, 1 for the winner."""
    first_game = [seat for seat in seats[:8] if seat.game_id == seats[0].game_id]
    sides = len({seat.side for seat in first_game})
    shape = (-1, sides, len(first_game) // sides)
    number = {name: place for place, name in enumerate(names)}
    players = np.array([number[seat.player] for seat in seats], dtype=np.intp).reshape(shape)
    return players, np.array([seat.won for seat in seats], dtype=np.float64).reshape(shape)[:, :, 0]


def _fit(players: NDArray[np.intp], won: Floats, count: int) -> tuple[Floats, Floats]:
    """Fit the strengths by Newton's method. Each step also moves the prior's width towards the spread that it finds."""
    games, sides, members = players.shape
    seated = players.reshape(games, -1)
    side_of = np.repeat(np.arange(sides), members)
    same_side = side_of[:, None] == side_of[None, :]
    pairs = (seated[:, :, None] * count + seated[:, None, :]).ravel()
    to_mates, to_mean = _prior_matrix(pairs, count), np.eye(count) / _SPREAD_OF_DIVISIONS**2
    pulls = np.linalg.eigvalsh(to_mates)
    strength, variance = np.zeros(count), _USUAL_SPREAD**2
    for _ in range(_MOST_STEPS):
        prior = to_mates / variance + to_mean
        power = strength[players].sum(axis=2)
        odds = np.exp(power - power.max(axis=1, keepdims=True))
        chance = (odds / odds.sum(axis=1, keepdims=True))[:, side_of]
        slope = np.bincount(seated.ravel(), (won[:, side_of] - chance).ravel(), count) - prior @ strength
        weights = chance[:, :, None] * (same_side - chance[:, None, :])
        curvature = np.bincount(pairs, weights.ravel(), count * count).reshape(count, count) + prior
        covariance: Floats = np.linalg.inv(curvature).astype(np.float64)
        step = covariance @ slope
        # A long step can overshoot where someone has won every game.
        strength += step / max(1, np.abs(step).max())
        # MacKay's update: the spread that shows, over the number of strengths that the games have settled.
        before_any_game = (pulls / (pulls + variance / _SPREAD_OF_DIVISIONS**2)).sum()
        settled = before_any_game - (to_mates * covariance).sum() / variance
        variance = (strength @ to_mates @ strength + _BELIEF * _USUAL_SPREAD**2) / (settled + _BELIEF)
        if np.abs(step).max() < _SETTLED:
            break
    return strength, covariance


def _prior_matrix(pairs: NDArray[np.intp], count: int) -> Floats:
    """The matrix that sums the squares of how far each player is from the mean of their usual tables."""
    met = np.bincount(pairs, minlength=count * count).reshape(count, count).astype(np.float64)
    np.fill_diagonal(met, 0)
    # Aliases can make one person of everyone at a table.
    met += 1e-9
    # A player counts in that mean as much as a usual table mate does.
    np.fill_diagonal(met, (met * met).sum(axis=1) / met.sum(axis=1))
    apart = np.eye(count) - met / met.sum(axis=1, keepdims=True)
    pull: Floats = apart.T @ apart
    return pull


def _groups(players: NDArray[np.intp], names: Sequence[str]) -> list[list[str]]:
    seated = players.reshape(len(players), -1)
    group = np.arange(len(names))
    while True:
        joined = group.copy()
        np.minimum.at(joined, seated, group[seated].min(axis=1, keepdims=True))
        joined = joined[joined]
        if (joined == group).all():
            return _group_by_label(zip(group.tolist(), names, strict=True))
        group = joined


def _inseparable(players: NDArray[np.intp], names: Sequence[str], games: NDArray[np.intp]) -> list[list[str]]:
    if players.shape[2] == 1:
        return []
    teams = np.sort(players.reshape(-1, 2), axis=1)
    pairs, together = np.unique(teams[:, 0] * len(names) + teams[:, 1], return_counts=True)
    one, other = np.divmod(pairs, len(names))
    always = (together == games[one]) & (together == games[other]) & (one != other)
    return [[names[first], names[second]] for first, second in zip(one[always], other[always], strict=True)]


def _group_by_label(labelled: Iterable[tuple[int, str]]) -> list[list[str]]:
    by_label = defaultdict(list)
    for label, name in labelled:
        by_label[label].append(name)
    return sorted(by_label.values(), key=len, reverse=True)


def ratings_over_time(seats: Sequence[Seat], most_days: int) -> dict[datetime.date, dict[str, float]]:
    """As they stood after each of some evenly chosen days, the last among them."""
    days = sorted({seat.date for seat in seats if seat.date})
    chosen = {days[round(place)] for place in np.linspace(0, len(days) - 1, min(len(days), most_days))}
    history = {}
    for day in sorted(chosen):
        so_far = [seat for seat in seats if seat.date is None or seat.date <= day]
        history[day] = {each.player: each.rating for each in fit_ratings(so_far).rated}
    return history
