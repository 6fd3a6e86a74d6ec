"""A sheet's dates. One that can be read only one way settles the others, and one with a year gives it to them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from spades_log.errors import SpadesError
from spades_log.log.dates import AmbiguousDate, parse_date
from spades_log.sheets.read.grid import Cell, Row, Worksheet
from spades_log.text import listed, plural, quoted

_SPREADSHEETS_DAY_ZERO = date(1899, 12, 30)
_OLD_MACS_DAY_ZERO = date(1904, 1, 1)
_DAY, _MONTH = r"[0-9]{1,2}(?:st|nd|rd|th|\.)?", r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEARLESS = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"(?:{_DAY}(?: of |[ /-]?){_MONTH}|{_MONTH}[ /-]?{_DAY}|[0-9]{{1,2}}(?:[/-][0-9]{{1,2}}|\.[0-9]{{1,2}}\.))",
    re.IGNORECASE,
)
_LEAP_YEAR = 2024
# How far a date with no year may be from its neighbour: in the sheet's own direction, and against it.
_MOST_DAYS_ON, _MOST_DAYS_BACK = 183, 31


class SheetDates:
    """Reads a workbook's date cells, once all of them have settled the order of day and month, and any missing year."""

    def __init__(self, day_first: bool | None) -> None:
        self._day_first = day_first
        self._order_was_inferred = False
        # By worksheet, the cells that have no year.
        self._inferred: dict[str, dict[Cell, date]] = {}

    def settle(self, dated: Sequence[tuple[Worksheet, Cell | None]]) -> None:
        if self._day_first is None:
            self._day_first = _only_order_that_fits(cell.text for _, cell in dated if cell)
            self._order_was_inferred = self._day_first is not None
        for sheet in {sheet.place: sheet for sheet, cell in dated if cell and is_yearless(cell.text)}.values():
            cells = sorted(
                {cell for of, cell in dated if of is sheet and cell}, key=lambda at: (at.row, at.column or 0)
            )
            if named_day := plain_date(sheet.name):
                cells.insert(0, Cell(named_day.isoformat(), 0, None))
            self._inferred[sheet.place] = _infer_years(cells, self._day_first, sheet.counts_from_1904)

    def read(self, sheet: Worksheet, cell: Cell | None) -> date | None:
        """The date in a cell, or with no cell, that in the worksheet's name."""
        if cell is None:
            return plain_date(sheet.name)
        try:
            day = _parse(cell.text, self._day_first, sheet.counts_from_1904)
        except SpadesError as error:
            raise sheet.error(cell, error.message) from None
        if not is_yearless(cell.text):
            return day
        if cell not in self._inferred[sheet.place]:
            advice = "Add the year to one, and the dates near it need none."
            raise sheet.error(cell, f"{quoted(cell.text)} has no year, and the other dates do not show which. {advice}")
        return self._inferred[sheet.place][cell]

    def notes(self) -> Iterator[str]:
        if self._order_was_inferred:
            yield f"Dates were read with the {'day' if self._day_first else 'month'} first."
        inferred = [(cell, day) for of_sheet in self._inferred.values() for cell, day in of_sheet.items()]
        read = [f"{quoted(cell.text)} is {day.isoformat()}" for cell, day in inferred]
        if len(read) > 2:
            yield f"{len(read):,} dates have no year. By the dates around them, {read[0]}, and so on until {read[-1]}."
        elif read:
            yield f"By the dates around {plural(len(read), 'it', 'them')}, {listed(read)}."


def _only_order_that_fits(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, if the dates themselves say."""
    # A cell that is no date either way round is refused on its own, and says nothing of the others.
    distinct = {text for text in set(texts) if _is_date(text, True) or _is_date(text, False)}
    orders = [day_first for day_first in (True, False) if all(_is_date(text, day_first) for text in distinct)]
    return orders[0] if len(orders) == 1 else None


def _parse(text: str, day_first: bool | None, counts_from_1904: bool = False) -> date:
    """Read a date cell. One with no year gives a day of a leap year, and is left to `_infer_years`."""
    # A date cell that has lost its format shows the spreadsheet's own count of days.
    if re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text):
        day_zero = _OLD_MACS_DAY_ZERO if counts_from_1904 else _SPREADSHEETS_DAY_ZERO
        return day_zero + timedelta(days=int(text[:5]))
    try:
        return parse_date(f"{text} {_LEAP_YEAR}" if is_yearless(text) else text, day_first)
    except AmbiguousDate:
        advice = "Import with --day-first or --month-first."
        raise SpadesError(f"{quoted(text)} could be day/month or month/day. {advice}") from None
    except SpadesError:
        raise SpadesError(f"{quoted(text)} is not a date. Write it as YYYY-MM-DD, such as 2026-03-14.") from None


def is_yearless(text: str) -> bool:
    return bool(_YEARLESS.fullmatch(text))


def _infer_years(cells: Sequence[Cell], day_first: bool | None, counts_from_1904: bool) -> dict[Cell, date]:
    """The date of each cell with no year, where the dates above and below it leave only one. They are in row order."""
    written: dict[Cell, date] = {}
    for cell in cells:
        with suppress(SpadesError):
            written[cell] = _parse(cell.text, day_first, counts_from_1904)
    full = [day for cell, day in written.items() if not is_yearless(cell.text)]
    direction = -1 if full and full[-1] < full[0] else 1
    from_above = _followed_on(list(written.items()), direction)
    from_below = _followed_on(list(written.items())[::-1], -direction)
    inferred = {}
    for cell, (above, by_above) in from_above.items():
        below, by_below = from_below[cell]
        days = {day for day in (by_above, by_below) if day}
        if len(days) > 1 and above and below:
            days = {day for day in days if min(above, below) <= day <= max(above, below)}
        if len(days) == 1:
            inferred[cell] = days.pop()
    return inferred


def _followed_on(written: Sequence[tuple[Cell, date]], direction: int) -> dict[Cell, tuple[date | None, date | None]]:
    """For each cell with no year: the last full date before it, and the date that follows on from that one."""
    found: dict[Cell, tuple[date | None, date | None]] = {}
    last_full: date | None = None
    previous: date | None = None
    for cell, day in written:
        if is_yearless(cell.text):
            near = _near(day, previous, direction) if previous else None
            found[cell], previous = (last_full, near), near or previous
        else:
            last_full = previous = day
    return found


def _near(day: date, neighbour: date, direction: int) -> date | None:
    for year in range(neighbour.year - 1, neighbour.year + 2):
        # Most years have no 29 February.
        with suppress(ValueError):
            if -_MOST_DAYS_BACK <= direction * (day.replace(year=year) - neighbour).days <= _MOST_DAYS_ON:
                return day.replace(year=year)
    return None


def _is_date(text: str, day_first: bool) -> bool:
    try:
        _parse(text, day_first)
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


def date_in_title(row: Row, after_a_date: bool = False) -> Cell | None:
    """The date of the games beneath a row that holds nothing else. After another date, it needs no year."""
    cells = list(row.filled())
    if len(cells) != 1:
        return None
    if after_a_date and is_yearless(cells[0].text) and any(map(str.isalpha, cells[0].text)):
        return cells[0]
    day = plain_date(cells[0].text)
    return cells[0].with_text(day.isoformat()) if day else None
