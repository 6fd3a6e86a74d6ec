"""Seasons: each runs from its first day until the next one starts."""

import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.text import did_you_mean, fold, listed, quoted, typed_argument

# What is typed in the place of a season's name, for every game.
ALL = "all"
MAX_SEASON_NAME = 60


class Season(NamedTuple):
    """A game is in the season of the evening on which it began."""

    name: str
    first_day: date
    # The latest season has none.
    last_day: date | None = None

    def has(self, evening: date) -> bool:
        return self.first_day <= evening <= (self.last_day or date.max)


def seasons_from(first_days: Mapping[str, date]) -> list[Season]:
    """The seasons that start on these days, the earliest first. Any that could be mistaken for another is refused."""
    seasons: list[Season] = []
    for name, day in first_days.items():
        check_new_season(name, day, seasons)
        seasons.append(Season(name, day))
    seasons.sort(key=lambda season: season.first_day)
    ended = [season._replace(last_day=after.first_day - timedelta(days=1)) for season, after in pairwise(seasons)]
    return ended + seasons[-1:]


def check_new_season(name: str, first_day: date, others: Sequence[Season]) -> None:
    has_a_control_code = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if not name.strip() or len(name) > MAX_SEASON_NAME or has_a_control_code:
        raise SpadesError(f"A season's name must have 1 to {MAX_SEASON_NAME} characters, on one line.")
    if fold(name) == ALL:
        raise SpadesError(f"A season can't be called {quoted(name)}, which means every game. Pick another name.")
    for other in others:
        if fold(other.name) == fold(name):
            raise SpadesError(f"There is already a season {quoted(other.name)}. Pick another name, or remove that one.")
        if other.first_day == first_day:
            raise SpadesError(
                f"The season {quoted(other.name)} already starts on {first_day}. "
                f"Pick another day for {quoted(name)}, or remove that one."
            )


def season_on(evening: date, seasons: Sequence[Season]) -> Season | None:
    return next((season for season in seasons if season.has(evening)), None)


def season_named(name: str, seasons: Sequence[Season]) -> Season:
    for season in seasons:
        if fold(season.name) == fold(name):
            return season
    if not seasons:
        hint = f"To start it: spades-log season start {typed_argument(name[:MAX_SEASON_NAME])}"
        raise SpadesError(f"There is no season {quoted(name)}: none has been started.", hint=hint)
    names = [season.name for season in seasons]
    # "autumn" is as near to Autumn 2025 as to Autumn 2026.
    with_it = [each for each in names if fold(name) and fold(name) in fold(each)]
    nearest = f" Did you mean {listed(with_it, 'or')}?" if with_it else did_you_mean(name, names)
    raise SpadesError(f"There is no season {quoted(name)}.{nearest or f' You have {listed(names)}.'}")
