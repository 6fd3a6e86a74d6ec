"""A CSV, TSV or xlsx file as rows of text."""

import csv
import datetime
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from spades_log.game.errors import SpadesError
from spades_log.game.words import counted
from spades_log.log.disk import file_error, opened
from spades_log.log.encoding import decode_text
from spades_log.sheets.headings import heading_of

MAX_FILE = 16 << 20
MAX_UNPACKED = 64 << 20
MAX_ROWS = 100_000
MAX_COLUMNS = 256
MAX_CELLS = 5_000_000

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]*[^<>/])>")
_REFERENCE = re.compile(rb"""\br=["']([A-Za-z]{1,9})([0-9]{1,12})""")
_NO_VALUE = re.compile(rb"""</f>(?:<v\s*/>|<v></v>)?</c>|\st=["']e["']""")
_INVISIBLE = dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])


class Row(NamedTuple):
    number: int
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class Worksheet:
    """The rows that are not empty. `place` is how messages name the sheet."""

    place: str
    rows: list[Row]

    def error(self, row: int, column: int | None, message: str) -> SpadesError:
        where = "" if column is None else f"Column {column_letter(column)}: "
        return SpadesError(where + message).at(self.place, row, "row")


@dataclass
class Workbook:
    sheets: list[Worksheet]
    notes: list[str]
    cautions: list[str] = field(default_factory=list)


def column_letter(column: int) -> str:
    rounds, letter = divmod(column, 26)
    before = column_letter(rounds - 1) if rounds else ""
    return before + chr(ord("A") + letter)


def read_workbook(path: str, encoding: str | None = None) -> Workbook:
    try:
        with opened(path) as stream:
            data = stream.read(MAX_FILE + 1)
        if len(data) > MAX_FILE:
            raise SpadesError(f"A sheet may be {MAX_FILE >> 20} MiB at most. Split it into smaller files.")
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise SpadesError("This is an old or password-protected Excel file. Save it as plain .xlsx or CSV.")
        return _read_xlsx(data, path) if data.startswith(b"PK\x03\x04") else _read_text(data, path, encoding)
    except OSError as error:
        raise file_error(error, path) from None
    except SpadesError as error:
        raise error.at(path) from None


def _read_text(data: bytes, path: str, encoding: str | None) -> Workbook:
    text, judged = decode_text(data, encoding)
    separator = max(_SEPARATORS, key=lambda separator: _headings_found(text, separator))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = _rows(_closed_quotes(reader, separator))
    except csv.Error:
        message = "A cell here is far too long. Look for a quotation mark that is never closed."
        raise SpadesError(message).at(path, reader.line_num, "row") from None
    notes = [f"A text sheet, separated by {_SEPARATORS[separator]}."]
    if judged:
        notes.append(f"It is not UTF-8, so it was read as {judged}. If a name looks wrong, give --encoding.")
    return Workbook([Worksheet(path, rows)], notes)


def _closed_quotes(reader: Iterable[list[str]], separator: str) -> Iterator[list[str]]:
    """A stray quotation mark swallows the rows after it into one cell, and those hands would vanish."""
    for number, cells in enumerate(reader, 1):
        swallowed = (line.split(separator) for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
        if any(len(parts) > 3 and sum(part.strip().isdigit() for part in parts) > 1 for parts in swallowed):
            message = "A quotation mark here is never closed, so later rows run into this one. Remove it."
            raise SpadesError(message).at(line=number, unit="row")
        yield cells


def _headings_found(text: str, separator: str) -> int:
    reader = csv.reader(io.StringIO(text[:30_000], newline=None), delimiter=separator, skipinitialspace=True)
    most = 0
    for row in islice(reader, 200):
        headings = [cell for cell in row[:MAX_COLUMNS] if heading_of(cell.strip())]
        most = max(most, len(headings))
    return most


def _read_xlsx(data: bytes, path: str) -> Workbook:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        cautions, notes = _inspect_xlsx(data), []
        book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                notes.append(f"The hidden worksheet {about.name} was left out.")
            elif about.typ == SheetTypeEnum.WorkSheet:
                values = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                texts = ([_as_text(value) for value in row] for row in values)
                sheets.append(Worksheet(f"{path} [{about.name}]", _rows(texts)))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise SpadesError("This workbook is damaged. Open it in a spreadsheet and save it again.") from None
    if sum(len(sheet.rows) for sheet in sheets) > MAX_ROWS:
        raise _too_large()
    if len(sheets) == 1:
        sheets[0].place = path
    return Workbook(sheets, [f"A workbook with {counted(len(sheets), 'worksheet')}.", *notes], cautions)


def _inspect_xlsx(data: bytes) -> list[str]:
    """Check the limits first: calamine makes room for every cell up to the farthest one that is filled."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise SpadesError("This is not an Excel workbook. Export it as .xlsx or CSV.")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise SpadesError(f"A workbook may unpack to {MAX_UNPACKED >> 20} MiB at most. Split it up.")
        cells = valueless = 0
        for name in archive.namelist():
            if name.startswith("xl/") and name.endswith(".xml") and "calcChain" not in name:
                xml, height, letters = archive.read(name), 0, set()
                for cell in _CELL.finditer(xml):
                    if reference := _REFERENCE.search(cell[1]):
                        letters.add(reference[1].upper())
                        height = max(height, int(reference[2]))
                width = max((_column_count(column) for column in letters), default=0)
                cells += height * width
                if height > MAX_ROWS or width > MAX_COLUMNS or cells > MAX_CELLS:
                    raise _too_large()
                valueless += len(_NO_VALUE.findall(xml))
    note = f"Read as empty: {counted(valueless, 'cell')} with an error, or a formula whose result was never saved."
    return [note] if valueless else []


def _column_count(letters: bytes) -> int:
    count = 0
    for letter in letters:
        count = 26 * count + letter - ord("A") + 1
    return count


def _too_large() -> SpadesError:
    limits = f"{MAX_ROWS:,} rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells"
    return SpadesError(f"A sheet may have {limits} at most. Split it, or clear any stray far-off cell.")


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def _rows(lines: Iterable[Iterable[str]]) -> list[Row]:
    rows = []
    for number, raw in enumerate(lines, 1):
        cells = [_clean(cell) if cell else "" for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, cells))
        if len(cells) > MAX_COLUMNS or len(rows) > MAX_ROWS:
            raise _too_large().at(line=number, unit="row")
    return rows


def _clean(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    return " ".join(cell.split())
