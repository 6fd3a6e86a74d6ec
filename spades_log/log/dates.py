"""Dates as people write them. A date that could mean two days is never guessed."""

import re
from datetime import date, datetime, timedelta

from spades_log.errors import SpadesError
from spades_log.text import fold, quoted

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_TIME = re.compile(r"(?:(?<=\d)t|[ ,]+)\d{1,2}:\d\d.*$")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
# On the table's own clock.
_EVENING_ENDS = 6


class AmbiguousDate(SpadesError):
    """Day and month could be either way round."""


def parse_typed_date(text: str, today: date | None = None) -> date:
    """Read a date from the command line. It may also be today, yesterday or the latest such weekday, today included."""
    word, today = fold(text), today or date.today()
    days_ago = {"today": 0, "yesterday": 1}
    for number, weekday in enumerate(_WEEKDAYS):
        days_ago[weekday] = days_ago[weekday[:3]] = (today.weekday() - number) % 7
    return today - timedelta(days=days_ago[word]) if word in days_ago else parse_date(text)


def parse_date(text: str, day_first: bool | None = None) -> date:
    plain = _WEEKDAY.sub("", _TIME.sub("", fold(text)))
    if re.fullmatch(r"[0-9]{8}", plain):
        plain = f"{plain[:4]}-{plain[4:6]}-{plain[6:]}"
    parts = [part for part in re.findall(r"[0-9]+|[a-z]+", plain) if part not in ("st", "nd", "rd", "th", "of")]
    readings = {day for year, month, number in _orders(parts, plain, day_first) if (day := _date(year, month, number))}
    if len(readings) > 1:
        raise AmbiguousDate(f"{quoted(text)} could be day/month or month/day. Write it as YYYY-MM-DD.")
    if not readings:
        raise SpadesError(f"{quoted(text)} is not a date. Write it as YYYY-MM-DD, such as 2026-03-14.")
    return readings.pop()


def _orders(parts: list[str], plain: str, day_first: bool | None) -> list[tuple[str, str, str]]:
    """Each way that the three parts could be a year, a month and a day."""
    if len(parts) != 3:
        return []
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        return [(first, second, third)]
    if first.isalpha():
        return [(third, first, second)]
    # Dots are the day-first countries' spelling.
    if second.isalpha() or day_first or (day_first is None and "." in plain):
        return [(third, second, first)]
    if day_first is None:
        return [(third, first, second), (third, second, first)]
    return [(third, first, second)]


def _date(year: str, month: str, day: str) -> date | None:
    if month.isalpha():
        month = next((str(n) for n, name in enumerate(_MONTHS, 1) if len(month) >= 3 and name.startswith(month)), "0")
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    try:
        return date(_full_year(year), int(month), int(day))
    except ValueError:
        return None


def _full_year(year: str) -> int:
    if len(year) == 4:
        return int(year)
    return int(year) + (1900 if int(year) >= 70 else 2000)


def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b} {day.year}"


def evening_begun(day: date | None, at: datetime | None) -> date | None:
    """The evening of a game that has this date, and was opened at this time."""
    return evening_of(at) if at and day in (None, at.date()) else day


def evening_of(time: datetime) -> date:
    """The date of the evening that this time is part of. The small hours belong to the evening before."""
    if time.hour < _EVENING_ENDS and time.date() > date.min:
        return time.date() - timedelta(days=1)
    return time.date()
