"""A file as worksheets of text. Its first bytes tell what it is, not its name."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, opened
from spades_log.sheets.read.grid import MAX_CELLS, MAX_COLUMNS, Workbook, Worksheet, rows_of, too_large
from spades_log.sheets.read.headings import heading_of
from spades_log.sheets.read.workbooks import is_workbook, read_workbook
from spades_log.text import UNICODE_ENCODINGS, detect_encoding, quoted

MAX_FILE = 16 << 20

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def read_file(path: str, encoding: str | None = None) -> Workbook:
    try:
        with opened(path) as stream:
            data = stream.read(MAX_FILE + 1)
        if len(data) > MAX_FILE:
            raise SpadesError(f"A sheet may be {MAX_FILE >> 20} MiB at most. Split it into smaller files.")
        return read_workbook(data, path) if is_workbook(data) else _read_text(data, path, encoding)
    except OSError as error:
        raise file_error(error, path) from None
    except SpadesError as error:
        raise error.at(path) from None


def _read_text(data: bytes, path: str, encoding: str | None) -> Workbook:
    detected = None if encoding else detect_encoding(data)
    text = _decoded(data, encoding or detected)
    separator = max(_SEPARATORS, key=lambda separator: _headings_found(text, separator))
    _check_size(text, separator)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = rows_of(_closed_quotes(reader, separator))
    except csv.Error:
        message = "A cell here is far too long. Look for a quotation mark that is never closed."
        raise SpadesError(message).at(path, reader.line_num, "row") from None
    notes = [f"A text sheet, separated by {_SEPARATORS[separator]}."]
    return Workbook(
        [Worksheet(path, rows)], notes, guessed_encoding=None if detected in UNICODE_ENCODINGS else detected
    )


def _decoded(data: bytes, encoding: str | None) -> str:
    if encoding is None:
        raise SpadesError(
            "This is neither a workbook nor plain text. Save it as xlsx or CSV UTF-8, or give --encoding."
        )
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise SpadesError(f"There is no encoding {quoted(encoding)}. Try utf-8, cp1252 or mac-roman.") from None
    except UnicodeError:
        raise SpadesError(
            f"The text is damaged, or is not {encoding}. Save it as UTF-8, or give --encoding, such as mac-roman."
        ) from None


def _check_size(text: str, separator: str) -> None:
    """Refuse text with too many cells, before any is made. Empty cells at the end of a line are not counted."""
    if len(text) <= MAX_CELLS:
        return
    lines = (line.rstrip(f"{separator} \n") for line in io.StringIO(text, newline=None))
    if sum(line.count(separator) + 1 for line in lines if line) > MAX_CELLS:
        raise too_large()


def _closed_quotes(reader: Iterable[list[str]], separator: str) -> Iterator[list[str]]:
    """Pass the rows on, and refuse a stray quotation mark, which would swallow later hands into one cell."""
    for number, cells in enumerate(reader, 1):
        swallowed = (line.split(separator) for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
        if any(len(parts) > 3 and sum(part.strip().isdigit() for part in parts) > 1 for parts in swallowed):
            message = "A quotation mark here is never closed, so later rows run into this one. Remove it."
            raise SpadesError(message).at(line=number, unit="row")
        yield cells


def _headings_found(text: str, separator: str) -> tuple[int, int]:
    """Count the headings: the most in one row, and in all the rows, since the headings may run down the side."""
    reader = csv.reader(io.StringIO(text[:30_000], newline=None), delimiter=separator, skipinitialspace=True)
    found = [sum(1 for cell in row[:MAX_COLUMNS] if heading_of(cell.strip())) for row in islice(reader, 200) if row[1:]]
    return max(found, default=0), sum(found)
