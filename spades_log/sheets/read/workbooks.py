"""An xlsx, xls or ods workbook as worksheets of text."""

import datetime
import io
import os
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from xml.etree import ElementTree

from spades_log.errors import SpadesError
from spades_log.sheets.read.grid import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Workbook, Worksheet, rows_of, too_large
from spades_log.text import counted

MAX_UNPACKED = 64 << 20

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]*[^<>/])>")
_REFERENCE = re.compile(rb"""\br=["']([A-Za-z]{1,9})([0-9]{1,12})""")
# A formula whose result is empty text has t="str", and is simply an empty cell.
_NO_VALUE = re.compile(
    rb"""<c\s(?![^<>]*\bt=["']str)[^<>]*><f[^<>]*>[^<>]*</f>(?:<v\s*/>|<v></v>)?</c>|\st=["']e["']"""
)
_FROM_1904 = re.compile(rb"""date1904=["'](1|true)""")
_ODS_TAG = re.compile(rb"<(/?)table:(table|table-row|table-cell|covered-table-cell)\b(?!-)([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["']([0-9]{1,12})""")
_ODS_NO_VALUE = re.compile(rb"""value-type=["']error|^(?!.*value-type).*:formula=""", re.DOTALL)
# An xls file's records for an error, and for a formula whose result is one.
_XLS_ERROR = re.compile(
    rb"\x05\x02\x08\x00.{6}CODE\x01|\x06\x00.[\x00-\x20].{6}\x02\x00CODE\x00\x00\x00\xff\xff".replace(
        b"CODE", rb"[\x00\x07\x0f\x17\x1d\x24\x2a]"
    ),
    re.DOTALL,
)
# The record in an xls file that says its dates count from 1904.
_XLS_FROM_1904 = b"\x22\x00\x02\x00\x01\x00"
# A spreadsheet shows no more than this, so what differs further down is the noise of its arithmetic.
_DECIMALS = 9
_LOCKED = "This workbook has a password. Save a copy without one."


class _Inspection(NamedTuple):
    counts_from_1904: bool = False
    cells_without_value: int = 0


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, path: str) -> Workbook:
    from python_calamine import PasswordError

    try:
        with _without_panic_messages():
            return _read(data, path)
    except (SpadesError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise SpadesError(_LOCKED) from None
    # The library's panics are not even an Exception.
    except BaseException:
        advice = "Open it in a spreadsheet, correct any date that shows as ####, and save it again."
        raise SpadesError(f"This workbook is damaged. {advice}") from None


@contextmanager
def _without_panic_messages() -> Iterator[None]:
    """Silence standard error, where the library prints its own trace before it raises."""
    sys.stderr.flush()
    with open(os.devnull, "wb") as nowhere:
        kept = None
        with suppress(OSError):
            kept = os.dup(2)
            os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            if kept is not None:
                os.dup2(kept, 2)
                os.close(kept)


def _read(data: bytes, path: str) -> Workbook:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    inspection = _inspect(data)
    book, sheets, notes, cells = CalamineWorkbook.from_filelike(io.BytesIO(data)), [], [], 0
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            notes.append(f"The hidden worksheet {about.name} was left out.")
        elif about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            cells = _within_limits(cells, last_row + 1, last_column + 1)
            texts = ([_as_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False))
            sheets.append(Worksheet(f"{path} [{about.name}]", rows_of(texts), inspection.counts_from_1904, about.name))
    if sum(len(sheet.rows) for sheet in sheets) > MAX_ROWS:
        raise too_large()
    if len(sheets) == 1:
        sheets[0].place = path
    warnings = []
    if inspection.cells_without_value:
        how_many = counted(inspection.cells_without_value, "cell")
        warnings.append(f"Read as empty: {how_many} with an error, or a formula whose result was never saved.")
    return Workbook(sheets, [f"A workbook with {counted(len(sheets), 'worksheet')}.", *notes], warnings)


def _within_limits(cells_before: int, height: int, width: int) -> int:
    cells = cells_before + height * width
    if height > MAX_ROWS or width > MAX_COLUMNS or cells > MAX_CELLS:
        raise too_large()
    return cells


def _inspect(data: bytes) -> _Inspection:
    """Check the limits first: calamine makes room for every cell up to the farthest one that is filled."""
    if data.startswith(_OLD_EXCEL):
        if _ENCRYPTED in data:
            raise SpadesError(_LOCKED)
        return _Inspection(_XLS_FROM_1904 in data[:8192], len(_XLS_ERROR.findall(data)))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise SpadesError(f"A workbook may unpack to {MAX_UNPACKED >> 20} MiB at most. Split it up.")
        if "xl/workbook.xml" in archive.namelist():
            return _inspect_xlsx(archive)
        if "content.xml" in archive.namelist() and b"spreadsheet" in archive.read("mimetype"):
            return _inspect_ods(archive.read("content.xml"))
    raise SpadesError("This is not an Excel or OpenDocument workbook. Export it as .xlsx or CSV.")


def _inspect_xlsx(archive: zipfile.ZipFile) -> _Inspection:
    hidden = _hidden_parts(archive)
    cells = without_value = 0
    for name in archive.namelist():
        if name.startswith("xl/") and name.endswith(".xml") and "calcChain" not in name and name not in hidden:
            xml, height, letters = archive.read(name), 0, set()
            for cell in _CELL.finditer(xml):
                if reference := _REFERENCE.search(cell[1]):
                    letters.add(reference[1].upper())
                    height = max(height, int(reference[2]))
            cells = _within_limits(cells, height, max(map(_column_count, letters), default=0))
            without_value += len(_NO_VALUE.findall(xml))
    return _Inspection(bool(_FROM_1904.search(archive.read("xl/workbook.xml"))), without_value)


def _hidden_parts(archive: zipfile.ZipFile) -> set[str]:
    """The files in the archive that only hidden worksheets use. They are never opened."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links}
    hidden, shown = set(), set()
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        part = parts[next(value for key, value in sheet.items() if key.endswith("}id"))]
        if sheet.get("state", "visible") == "visible":
            shown.add(part)
        else:
            hidden.add(part)
    return hidden - shown


def _inspect_ods(xml: bytes) -> _Inspection:
    """Check an ods file's size, hidden worksheets included. One tag may stand for a million rows or cells."""
    cells = row = column = height = width = without_value = 0
    for closes, tag, attributes in (found.groups() for found in _ODS_TAG.finditer(xml)):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            cells = _within_limits(cells, height, width)
            row = height = width = 0
        elif tag == b"table-row" and not closes:
            row, column = row + repeats, 0
        elif not closes:
            column += repeats
            if _ODS_NO_VALUE.search(attributes):
                without_value += repeats
            if b"value-type" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
    _within_limits(cells, height, width)
    return _Inspection(cells_without_value=without_value)


def _column_count(letters: bytes) -> int:
    count = 0
    for letter in letters:
        count = 26 * count + letter - ord("A") + 1
    return count


def _as_text(value: object) -> str:
    if isinstance(value, float):
        shown = round(value, _DECIMALS)
        return str(int(shown)) if shown.is_integer() else str(shown)
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
