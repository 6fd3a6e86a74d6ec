"""A query's rows as a plain table, JSON or CSV, written as they arrive."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice, takewhile
from typing import Any

from spades_log.game.words import counted
from spades_log.store.query import FORMULA_START, Result
from spades_log.views.terminal import reader_has_gone, safe, write

# A table's columns are sized to its first rows.
_MEASURED_ROWS = 1000
_WIDEST = 60
_FORMULA = re.compile(FORMULA_START)


def write_rows(result: Result, kind: str) -> None:
    lines = {"table": _table, "json": _json, "csv": _csv}[kind](result)
    for line in takewhile(lambda _: not reader_has_gone(), lines):
        write(line)


def _table(result: Result) -> Iterator[str]:
    from rich.cells import cell_len

    first = list(islice(result.rows, _MEASURED_ROWS))
    columns = list(zip(result.columns, *first, strict=True))
    widths = [min(_WIDEST, max(cell_len(_shown(value)) for value in column)) for column in columns]
    numeric = [
        any(isinstance(v, int | float | Decimal) and not isinstance(v, bool) for v in column) for column in columns
    ]

    def line(values: Any) -> str:
        cells = []
        for value, room, right in zip(map(_shown, values), widths, numeric, strict=True):
            padding = " " * (room - cell_len(value))
            cells.append(padding + value if right else value + padding)
        return "  ".join(cells).rstrip() + "\n"

    yield line(result.columns) + line("-" * room for room in widths)
    count = 0
    for row in chain(first, result.rows):
        count += 1
        yield line(row)
    yield f"({counted(count, 'row')})\n"


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 4):.12g}" if abs(value) >= 0.001 else f"{value:.4g}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else safe(value)


def _json(result: Result) -> Iterator[str]:
    separator = "\n"
    yield "["
    for row in result.rows:
        yield separator + json.dumps(dict(zip(result.columns, map(_for_json, row), strict=True)), default=str)
        separator = ",\n"
    yield "\n]\n"


def _for_json(value: object) -> object:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_for_json(item) for item in value]
    return {str(key): _for_json(item) for key, item in value.items()} if isinstance(value, dict) else value


def _csv(result: Result) -> Iterator[str]:
    to_terminal = sys.stdout.isatty()
    if isinstance(sys.stdout, io.TextIOWrapper) and not to_terminal:
        # A file of data must keep every letter of a name, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return str(value).lower() if isinstance(value, bool) else value
        return "'" * bool(_FORMULA.search(value)) + (safe(value) if to_terminal else value)

    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in chain([result.columns], result.rows):
        writer.writerow(map(cell, row))
        yield buffer.getvalue()[:-2] + "\n"
        buffer.seek(0)
        buffer.truncate()
