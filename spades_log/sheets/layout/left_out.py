"""The cells that nothing read, in words. This is worked out from the account, so none can go unmentioned."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spades_log.sheets.read.grid import Cell, Row, Worksheet, cell_name
from spades_log.text import listed, plural, quoted

_MOST_LISTED = 8


class Region(NamedTuple):
    """A header, and the rows beneath it."""

    header: Row
    rows: Sequence[Row]


class LeftOut(NamedTuple):
    place: str
    # Whole columns by their headings, whole rows by their first cells, and the cells that are in neither.
    columns: Sequence[str]
    rows: Sequence[Cell]
    cells: Sequence[Cell]

    def sentences(self, in_full: bool, name_the_sheet: bool) -> list[str]:
        parts = {
            "column": [quoted(heading) for heading in self.columns],
            "row": _runs(self.rows),
            "cell": [f"{cell_name(cell)} ({quoted(cell.text)})" for cell in self.cells],
        }
        sentences = []
        for kind, items in parts.items():
            if not items:
                continue
            shown = items if in_full else items[:_MOST_LISTED]
            if len(shown) < len(items):
                shown.append(f"{len(items) - len(shown):,} more (import --list-all lists them)")
            where = f" of {self.place}" if name_the_sheet else ""
            how_many = len(self.rows) if kind == "row" else len(items)
            sentences.append(f"Left out{where}: {plural(how_many, kind, kind + 's')} {listed(shown)}.")
        return sentences


def left_out_of(sheet: Worksheet, regions: Iterable[Region]) -> LeftOut:
    unread = {row.number: cells for row in sheet.rows if (cells := sheet.unread(row))}
    whole_rows = {row.number for row in sheet.rows if len(unread.get(row.number, ())) == sum(map(bool, row.texts))}
    headings: dict[str, None] = {}
    in_columns: set[tuple[int, int | None]] = set()
    for header, rows in regions if unread else ():
        for column, heading in enumerate(header.texts):
            cells = [cell for row in rows if row.text(column) and (cell := row.cell(column))]
            if heading and not any(map(sheet.was_read, cells)) and (cells or not sheet.was_read(header.cell(column))):
                is_only_in_unread_rows = all(cell.row in whole_rows for cell in cells)
                if not (is_only_in_unread_rows and sheet.was_read(header.cell(column))):
                    headings[heading] = None
                    in_columns.update((cell.row, cell.column) for cell in [header.cell(column), *cells])
    rows_left, cells_left = [], []
    for number, cells in unread.items():
        rest = [cell for cell in cells if (cell.row, cell.column) not in in_columns]
        if number in whole_rows:
            rows_left += cells[:1] if rest else []
        else:
            cells_left += rest
    return LeftOut(sheet.place, list(headings), rows_left, cells_left)


def _runs(first_cells: Sequence[Cell]) -> list[str]:
    runs: list[list[Cell]] = []
    for cell in first_cells:
        if runs and cell.row == runs[-1][-1].row + 1:
            runs[-1].append(cell)
        else:
            runs.append([cell])
    parts = []
    for run in runs:
        if len(run) > 2:
            parts.append(f"{run[0].row} to {run[-1].row} (from {quoted(run[0].text)})")
        else:
            parts += [f"{cell.row} ({quoted(cell.text)})" for cell in run]
    return parts
