"""Bringing a worksheet into upright tables: headings along the top, and one table's width across."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spades_log.sheets.layout.columns import is_header
from spades_log.sheets.layout.strays import first_row_beneath, is_a_summary_label
from spades_log.sheets.read.grid import NO_ROW, Cell, Row, Worksheet
from spades_log.sheets.read.headings import FIGURES, heading_of, role_of
from spades_log.sheets.read.values import hand_number, looks_like_a_figure
from spades_log.text import fold

# Headings that run down the side are looked for in this many columns.
_COLUMNS_SEARCHED = 6
_ROWS_SEARCHED = 20
_HAND_IN_A_HEADING = re.compile(r"(?:(?<![^\W\d_])(?:hand|round|deal|rd|h|r))?[ _#]*([0-9]{1,3})", re.IGNORECASE)
_LABELS = ("date", "game", "table", "round", "hand")


class Shape(NamedTuple):
    """The rows of one upright table. `how` says what had to be done to them, if anything."""

    rows: Sequence[Row]
    how: tuple[str, ...] = ()


def upright_shapes(sheet: Worksheet, rows: Sequence[Row]) -> list[Shape]:
    shape = Shape(rows)
    if unfolded := _with_a_row_for_each_hand(sheet, rows):
        shape = Shape(unfolded, ("hands across the columns",))
    elif not _has_header(rows) and _has_header(_transposed(sheet.rows, _COLUMNS_SEARCHED)):
        shape = Shape(_with_hand_heading(_transposed(_without_footers(sheet.rows))), ("hands across the columns",))
    cuts = max((_cuts(shape.rows, place) for place in _header_places(shape.rows)), key=len, default=[])
    if not cuts:
        return [shape]
    return [Shape(rows, shape.how or ("games side by side",)) for rows in _sliced_at(shape.rows, cuts)]


def lists_side_by_side(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """Split tables of scores that stand side by side, each under a Date or Hand heading of its own."""
    for row in rows[:_ROWS_SEARCHED]:
        for role in ("date", "hand"):
            starts = [column for column, text in enumerate(row.texts) if role_of(text) == role]
            is_repeated = role == "date" or len({row.text(column) for column in starts}) == 1
            if len(starts) > 1 and starts[1] - starts[0] > 2 and is_repeated:
                return _sliced_at(rows, starts[1:])
    return [rows]


def _sliced_at(rows: Sequence[Row], cuts: Sequence[int]) -> list[Sequence[Row]]:
    width = max(len(row.texts) for row in rows)
    return [_slice(rows, range(start, stop)) for start, stop in pairwise([0, *cuts, width])]


def _header_places(rows: Sequence[Row]) -> Iterator[int]:
    return (place for place in range(len(rows)) if is_header(rows, place))


def _has_header(rows: Sequence[Row]) -> bool:
    return next(_header_places(rows), None) is not None


def _transposed(rows: Sequence[Row], most: int | None = None) -> list[Row]:
    used = sorted({column for row in rows for column, text in enumerate(row.texts) if text})[:most]
    return [Row.of([row.cell(column) for row in rows], column - 1 not in used) for column in used]


def _without_footers(rows: Sequence[Row]) -> list[Row]:
    """Drop rows such as `High score, 530`, which would be taken for a heading down the side. `Ann total` is one."""

    def is_a_footer(row: Row) -> bool:
        label, *figures = (cell.text for cell in row.filled())
        is_someones = role_of(label) in ("total", "points") and not (row.after_gap and fold(label) == "total")
        return len(figures) == 1 and is_a_summary_label(label) and not is_someones

    return [row for row in rows if not is_a_footer(row)]


def _with_hand_heading(rows: list[Row]) -> list[Row]:
    """Head the hands' numbers of a transposed table, whose corner is often empty or holds a title."""
    place = next(_header_places(rows))
    header, body = rows[place], rows[place + 1 : place + 3]
    cells = [header.cell(column) for column in range(len(header.texts))]
    for column, cell in enumerate(cells):
        numbers = [hand_number(row.text(column)) for row in body]
        is_unheaded = not any(heading_of(row.text(column)) for row in rows[: place + 1])
        follows_a_figure = column and role_of(cells[column - 1].text) in FIGURES and cell.text
        if is_unheaded and not follows_a_figure and (numbers in ([1], [1, 2], [1, None]) or _fall_by_one(numbers)):
            cells[column] = cell.with_text("Hand")
    return [*rows[:place], Row.of(cells), *rows[place + 1 :]]


def _fall_by_one(numbers: Sequence[int | None]) -> bool:
    return len(numbers) == 2 and numbers[1] is not None and numbers[0] == numbers[1] + 1


def _cuts(rows: Sequence[Row], place: int) -> list[int]:
    """The columns where another table begins: a heading such as Hand comes round again, after some bids."""
    header, above = rows[place], rows[place - 1] if place else NO_ROW
    cuts: list[int] = []
    seen: set[str] = set()
    has_bids = False
    for column, text in enumerate(header.texts):
        label = text or above.text(column)
        if role_of(label) in _LABELS:
            if fold(label) in seen and has_bids:
                cuts.append(column)
                seen, has_bids = set(), False
            seen.add(fold(label))
        elif text:
            has_bids = has_bids or role_of(text) in ("bid", None)
    return cuts if has_bids else cuts[:-1]


def _slice(rows: Sequence[Row], columns: range) -> list[Row]:
    sliced, after_gap = [], False
    for row in rows:
        if any(row.texts[columns.start : columns.stop]):
            sliced.append(Row.of([row.cell(column) for column in columns], after_gap or row.after_gap))
            after_gap = False
        else:
            after_gap = True
    return sliced


class _Across(NamedTuple):
    """The header of a table that has a row for each player, and a run of columns for each hand."""

    # The columns that are about the whole row, with their headings.
    shared: dict[int, Cell]
    name_column: int
    # By hand, and then by role.
    hands: dict[int, dict[str, int]]
    numbers: dict[int, Cell]
    cells: list[Cell]


def _with_a_row_for_each_hand(sheet: Worksheet, rows: Sequence[Row]) -> list[Row]:
    headers = {place: across for place in range(len(rows)) if (across := _across_at(rows, place))}
    unfolded: list[Row] = []
    for (place, across), stop in zip(headers.items(), [*list(headers)[1:], len(rows)], strict=False):
        for players in _games_in(across, rows[place + 1 : stop]):
            unfolded += _unfolded(across, players)
    if unfolded:
        sheet.mark_read(cell for across in headers.values() for cell in across.cells)
    return unfolded


def _across_at(rows: Sequence[Row], place: int) -> _Across | None:
    row, above = rows[place], rows[place - 1] if place else NO_ROW
    if any(text.isdigit() for text in row.texts) or not any(role_of(text) == "bid" for text in row.texts):
        return None
    across = _Across({}, 0, {}, {}, [])
    number_above = None
    for column in range(len(row.texts)):
        cell, over = row.cell(column), above.cell(column)
        if over.text:
            number_above = over if hand_number(over.text) is not None else None
        in_heading = _HAND_IN_A_HEADING.search(cell.text)
        heading = heading_of(_HAND_IN_A_HEADING.sub(" ", cell.text, 1).strip(" :_-()"))
        numbered = cell.with_text(in_heading[1]) if in_heading else number_above
        if heading and heading.role in FIGURES and not heading.owner and numbered:
            number = hand_number(numbered.text) or 0
            if across.hands.setdefault(number, {}).setdefault(heading.role, column) == column:
                across.numbers.setdefault(number, numbered)
                across.cells.extend([cell, numbered])
        elif not across.hands:
            across.shared[column] = cell if cell.text else over
    below = first_row_beneath(rows, place)
    names = [
        column
        for column, cell in across.shared.items()
        if role_of(cell.text) not in (*_LABELS, "notes", "partner") and _is_a_name(below.text(column))
    ]
    if len(names) > 1 and sorted(role_of(across.shared[column].text) or "" for column in names) == ["player", "team"]:
        names = [column for column in names if role_of(across.shared[column].text) == "player"]
    has_hand_column = any(role_of(cell.text) == "hand" for cell in across.shared.values())
    if len(names) != 1 or has_hand_column or not any("bid" in roles for roles in across.hands.values()):
        return None
    across.shared[names[0]] = across.shared[names[0]].with_text("Player")
    return across._replace(name_column=names[0])


def _is_a_name(text: str) -> bool:
    return any(char.isalpha() for char in text) and role_of(text) not in FIGURES


def _games_in(across: _Across, rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Group players' rows into games. The next begins at a name that comes again, a new label or an empty row."""
    bids = [roles["bid"] for roles in across.hands.values() if "bid" in roles]
    labels = [column for column, cell in across.shared.items() if role_of(cell.text) in _LABELS]
    game: list[Row] = []
    for row in rows:
        name = fold(row.text(across.name_column))
        if not name or role_of(name) in FIGURES or not any(looks_like_a_figure(row.text(column)) for column in bids):
            continue
        is_parted = row.after_gap and len(game) > 1 and not game[1].after_gap
        has_new_label = bool(game) and any(row.text(column) not in ("", game[0].text(column)) for column in labels)
        if is_parted or has_new_label or any(fold(other.text(across.name_column)) == name for other in game):
            yield game
            game = []
        game.append(row)
    if game:
        yield game


def _unfolded(across: _Across, players: Sequence[Row]) -> Iterator[Row]:
    roles = list(dict.fromkeys(role for of_hand in across.hands.values() for role in of_hand))
    nowhere = Cell("", players[0].number, None)
    yield Row.of([nowhere.with_text("Hand"), *across.shared.values(), *map(nowhere.with_text, roles)])
    for number, columns in sorted(across.hands.items()):
        for player in players:
            numbered = Cell(across.numbers[number].text, player.number, None)
            figures = [player.cell(columns.get(role)) for role in roles]
            yield Row.of([numbered, *map(player.cell, across.shared), *figures])
