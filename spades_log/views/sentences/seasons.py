"""Seasons in words, for the terminal and the phones."""

from collections.abc import Sequence
from datetime import date

from spades_log.game.seasons import Season, season_on
from spades_log.log.dates import long_date, short_date

_DAYS_IN_A_YEAR = 366


def describe_days(season: Season) -> str:
    if season.last_day is None:
        return f"from {short_date(season.first_day)}"
    return " to ".join(map(short_date, dict.fromkeys([season.first_day, season.last_day])))


def describe_season(season: Season) -> str:
    return f"Season: {season.name}, {describe_days(season)}."


def describe_start(season: Season, tonight: date) -> str:
    shown = "the standings, the league and the club's page"
    if season.first_day > tonight:
        return f"{season.name} will start on {long_date(season.first_day)}. From then, {shown} will show it."
    if season.has(tonight):
        return f"{season.name} has started, on {long_date(season.first_day)}. Now {shown} show it."
    return f"{season.name} is an earlier season: {describe_days(season)}."


def doubt_about_the_year(first_day: date, tonight: date) -> str:
    """A warning for a start that is over a year away, as a mistyped year is. Otherwise it is empty."""
    if abs((first_day - tonight).days) <= _DAYS_IN_A_YEAR:
        return ""
    return f"{long_date(first_day)} is over a year {'from now' if first_day > tonight else 'ago'}."


def describe_removal(season: Season, left: Sequence[Season]) -> str:
    heir = season_on(season.first_day, left)
    return f"The season {season.name} is removed. Its games are kept{f', as part of {heir.name}' if heir else ''}."
