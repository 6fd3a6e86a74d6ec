"""A worksheet's cells, and the account of which have been read. Whatever is never read is listed as left out."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spades_log.errors import SpadesError

MAX_ROWS = 100_000
MAX_COLUMNS = 256
MAX_CELLS = 5_000_000

_INVISIBLE = dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])


class Cell(NamedTuple):
    """A cell's text, and where the user sees it, even in a transposed table. With no column, it is the whole row."""

    text: str
    row: int
    column: int | None

    def with_text(self, text: str) -> "Cell":
        return Cell(text, self.row, self.column)


class Row(NamedTuple):
    number: int
    texts: Sequence[str]
    after_gap: bool = False
    # In a row that was put together from other places, its cells.
    moved: Sequence[Cell] | None = None

    @classmethod
    def of(cls, cells: Sequence[Cell], after_gap: bool = False) -> "Row":
        return cls(cells[0].row, [cell.text for cell in cells], after_gap, cells)

    def text(self, column: int | None) -> str:
        return self.texts[column] if column is not None and column < len(self.texts) else ""

    def cell(self, column: int | None) -> Cell:
        if self.moved is None:
            return Cell(self.text(column), self.number, column)
        return self.moved[column] if column is not None and column < len(self.moved) else self.place

    def filled(self) -> Iterator[Cell]:
        return (self.cell(column) for column, text in enumerate(self.texts) if text)

    def without(self, columns: Collection[int]) -> "Row":
        """The row with those cells emptied."""
        if not any(map(self.text, columns)):
            return self
        texts = ["" if column in columns else text for column, text in enumerate(self.texts)]
        while texts and not texts[-1]:
            texts.pop()
        moved = self.moved and [cell.with_text(text) for cell, text in zip(self.moved, texts, strict=False)]
        return self._replace(texts=texts, moved=moved)

    @property
    def place(self) -> Cell:
        """Where a message about the whole row points."""
        is_a_column = self.moved is not None and self.moved[0].row != self.moved[-1].row
        return Cell("", self.number, self.moved[0].column if self.moved and is_a_column else None)


NO_ROW = Row(0, ())


class CellError(SpadesError):
    """What is wrong with one cell, or one row."""

    def __init__(self, place: str, cell: Cell, cause: str) -> None:
        where = "" if cell.column is None else f"Column {column_letter(cell.column)}: "
        super().__init__(where + cause, place, cell.row)
        self.unit, self.cell, self.cause = "row", cell, cause


@dataclass
class Worksheet:
    """A worksheet's rows that are not empty. `place` is how messages name the sheet."""

    place: str
    rows: list[Row]
    # The day that a date cell's 0 stands for is 1 January 1904, as in old workbooks from a Mac.
    counts_from_1904: bool = False
    name: str = ""
    # The scores that were read in spite of a mark, as in 510*.
    marked_scores: set[Cell] = field(default_factory=set)
    # By row, a bit for each column.
    _read: dict[int, int] = field(default_factory=dict)

    def mark_read(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            if cell.column is not None:
                self._read[cell.row] = self._read.get(cell.row, 0) | 1 << cell.column

    def was_read(self, cell: Cell) -> bool:
        return cell.column is None or bool(self._read.get(cell.row, 0) >> cell.column & 1)

    def unread(self, row: Row) -> list[Cell]:
        read = self._read.get(row.number, 0)
        return [Cell(text, row.number, at) for at, text in enumerate(row.texts) if text and not read >> at & 1]

    def error(self, cell: Cell, message: str) -> CellError:
        return CellError(self.place, cell, message)


@dataclass
class Workbook:
    sheets: list[Worksheet]
    notes: list[str]
    warnings: list[str] = field(default_factory=list)
    # Where the text is not Unicode and nobody named its encoding: the one that was taken.
    guessed_encoding: str | None = None


def cell_name(cell: Cell) -> str:
    """As a spreadsheet has it, such as D3."""
    return f"{column_letter(cell.column or 0)}{cell.row}"


def column_letter(column: int) -> str:
    rounds, letter = divmod(column, 26)
    before = column_letter(rounds - 1) if rounds else ""
    return before + chr(ord("A") + letter)


def too_large() -> SpadesError:
    limits = f"{MAX_ROWS:,} rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells"
    return SpadesError(f"A sheet may have {limits} at most. Split it, or clear any stray far-off cell.")


def rows_of(lines: Iterable[Iterable[str]]) -> list[Row]:
    rows: list[Row] = []
    for number, raw in enumerate(lines, 1):
        texts = [_clean(text) if text else "" for text in raw]
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            rows.append(Row(number, texts, after_gap=bool(rows) and rows[-1].number < number - 1))
        if len(texts) > MAX_COLUMNS or len(rows) > MAX_ROWS:
            raise too_large().at(line=number, unit="row")
    return rows


def _clean(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return " ".join(text.split())
