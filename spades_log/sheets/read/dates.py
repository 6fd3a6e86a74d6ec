"""A sheet's dates. One that can be read only one way settles the others."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from spades_log.errors import SpadesError
from spades_log.log.dates import AmbiguousDate, parse_date
from spades_log.sheets.read.grid import Cell, Row
from spades_log.text import quoted

_SPREADSHEETS_DAY_ZERO = date(1899, 12, 30)
_OLD_MACS_DAY_ZERO = date(1904, 1, 1)


def only_order_that_fits(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, if the dates themselves say."""
    distinct = set(texts)
    orders = [day_first for day_first in (True, False) if all(_is_date(text, day_first) for text in distinct)]
    return orders[0] if len(orders) == 1 else None


def sheet_date(text: str, day_first: bool | None, counts_from_1904: bool = False) -> date:
    # A date cell that has lost its format shows the spreadsheet's own count of days.
    if re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text):
        day_zero = _OLD_MACS_DAY_ZERO if counts_from_1904 else _SPREADSHEETS_DAY_ZERO
        return day_zero + timedelta(days=int(text[:5]))
    try:
        return parse_date(text, day_first)
    except AmbiguousDate:
        advice = "Import with --day-first or --month-first."
        raise SpadesError(f"{quoted(text)} could be day/month or month/day. {advice}") from None


def _is_date(text: str, day_first: bool) -> bool:
    try:
        sheet_date(text, day_first)
    except SpadesError:
        return False
    return True


def plain_date(text: str) -> date | None:
    """The date that a title or a worksheet's name is, if it can be no other thing and no other day."""
    try:
        return (
            parse_date(re.sub(r"(?i)^date:? ", "", text))
            if re.search(r"[0-9]{4}", text) and not text.isdigit()
            else None
        )
    except SpadesError:
        return None


def date_in_title(row: Row) -> Cell | None:
    """A row that holds nothing but a date gives it to the games beneath."""
    cells = list(row.filled())
    day = plain_date(cells[0].text) if len(cells) == 1 else None
    return cells[0].with_text(day.isoformat()) if day else None
