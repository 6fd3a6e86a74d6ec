"""A query's rows in aligned columns, as JSON or as CSV, written as they arrive."""

import csv
import io
import re
import sys
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from spades_log.store.query import FORMULA_START, Result
from spades_log.text import counted
from spades_log.views.json.rows import row_json
from spades_log.views.terminal.output import is_stdout_closed, safe, write

# Columns are sized to the first rows.
_MEASURED_ROWS = 1000
_WIDEST = 60
_FORMULA = re.compile(FORMULA_START)


def write_rows(result: Result, kind: str) -> None:
    formatter = {"table": _aligned, "json": _json, "csv": _csv}[kind]
    for line in formatter(result):
        if is_stdout_closed():
            break
        write(line)


def _aligned(result: Result) -> Iterator[str]:
    from rich.cells import cell_len

    first = list(islice(result.rows, _MEASURED_ROWS))
    columns = list(zip(result.columns, *first, strict=True))
    widths = [min(_WIDEST, max(cell_len(_as_text(value)) for value in column)) for column in columns]
    numeric = [any(_is_number(value) for value in column) for column in columns]

    def line(values: Any) -> str:
        cells = []
        for value, room, is_numeric in zip(values, widths, numeric, strict=True):
            text = _as_text(value)
            padding = " " * (room - cell_len(text))
            cells.append(padding + text if is_numeric else text + padding)
        return "  ".join(cells).rstrip() + "\n"

    yield line(result.columns) + line("-" * room for room in widths)
    count = 0
    for row in chain(first, result.rows):
        count += 1
        yield line(row)
    yield f"({counted(count, 'row')})\n"


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 4):.12g}" if abs(value) >= 0.001 else f"{value:.4g}"
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else safe(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _json(result: Result) -> Iterator[str]:
    separator = "\n"
    yield "["
    for row in result.rows:
        yield separator + row_json(result.columns, row)
        separator = ",\n"
    yield "\n]\n"


def _csv(result: Result) -> Iterator[str]:
    to_terminal = sys.stdout.isatty()
    if isinstance(sys.stdout, io.TextIOWrapper) and not to_terminal:
        # A file of data must keep every letter of a name, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")

    def cell(value: object) -> object:
        if isinstance(value, bool):
            return str(value).lower()
        if not isinstance(value, str):
            return value
        text = safe(value) if to_terminal else value
        return f"'{text}" if _FORMULA.search(value) else text

    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in chain([result.columns], result.rows):
        writer.writerow([cell(value) for value in row])
        yield buffer.getvalue().removesuffix("\r\n") + "\n"
        buffer.seek(0)
        buffer.truncate()
