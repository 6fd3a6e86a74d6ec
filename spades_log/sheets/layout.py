"""Finding a sheet's headers, and what each column is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from spades_log.game.words import fold
from spades_log.sheets.cells import Row, Worksheet, column_letter
from spades_log.sheets.headings import FIGURES, Heading, heading_of
from spades_log.sheets.values import looks_like_a_figure

_NOTES = re.compile(r"note|comment|remark")


@dataclass
class Layout:
    """`figures` maps an owner's name to its columns by role. The name is "" if a Player column gives it."""

    name: str
    shared: dict[str, int] = field(default_factory=dict)
    figures: dict[str, dict[str, int]] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    # Where the names stand, if in a row of their own above the headings.
    name_columns: tuple[int, ...] = ()
    rows: list[Row] = field(default_factory=list)


class _Header(NamedTuple):
    """A layout, and where in the sheet's rows its header starts and stops."""

    layout: Layout
    start: int
    stop: int


def layouts_in(sheet: Worksheet, default_names: Sequence[str]) -> Iterator[Layout]:
    """Each header, with the rows beneath it."""
    rows = sheet.rows
    headers = [place for place, row in enumerate(rows) if _is_header(row)]
    found = [header for place in headers if (header := _header_at(sheet, place, default_names))]
    for header, following in zip_longest(found, found[1:]):
        layout = header.layout
        for row in rows[header.stop : following.start if following else len(rows)]:
            if names := _new_names(layout, row):
                yield layout
                layout = replace(layout, figures=dict(zip(names, layout.figures.values(), strict=True)), rows=[])
            else:
                layout.rows.append(row)
        yield layout


def _is_header(row: Row) -> bool:
    roles = {heading.role for cell in row.cells if not cell.isdigit() and (heading := heading_of(cell))}
    return {"bid", "tricks"} <= roles and not any(cell.isdigit() for cell in row.cells)


def _filled(row: Row, layout: Layout) -> tuple[int, ...]:
    owned = {column for columns in layout.figures.values() for column in columns.values()}
    return tuple(column for column in sorted(owned) if row.cell(column))


def _new_names(layout: Layout, row: Row) -> list[str]:
    """Other players may take over the same columns, with only their names written again."""
    if len(layout.name_columns) != len(layout.figures) or _filled(row, layout) != layout.name_columns:
        return []
    names = [row.cell(column) for column in layout.name_columns]
    are_names = all(name[0].isalpha() and not looks_like_a_figure(name) for name in names)
    are_distinct = len({fold(name) for name in names}) == len(names)
    has_hand_number = bool(row.cell(layout.shared.get("hand")))
    return names if are_names and are_distinct and not has_hand_number else []


def _header_at(sheet: Worksheet, place: int, default_names: Sequence[str]) -> _Header | None:
    row = sheet.rows[place]
    above = sheet.rows[place - 1] if place else Row(0, [])
    below = sheet.rows[place + 1] if place + 1 < len(sheet.rows) else Row(0, [])
    headings = _headings(row, above)
    start, stop, name = place, place + 1, "a row for each hand"
    figures = {column: heading for column, heading in headings.items() if heading.role in FIGURES}
    bids = [heading for heading in figures.values() if heading.role == "bid"]
    if any(heading.owner for heading in bids):
        figures = _owned(figures, row)
    elif any(heading.role == "player" for heading in headings.values()):
        name = "a row for each player in a hand"
        figures = {column: heading for column, heading in figures.items() if not heading.owner}
    elif named := _named_from_above(figures, above):
        figures, start, name = named, place - 1, "a row for each hand, with the names above"
    elif named := _named_from_below(figures, row, below):
        figures, stop, name = named, place + 2, "a row for each hand, with the names beneath the headings"
    elif len(bids) == 1:
        # One column of bids and no players: a table of the rules, say.
        return None
    elif not (figures := _named(figures, default_names)):
        message = "The header does not say whose bids these are. Put names just above it, or give --players."
        raise sheet.error(row.number, None, message)
    layout, spelling = Layout(name), dict[str, str]()
    read = {column: heading for column, heading in headings.items() if heading.role not in FIGURES} | figures
    for column, (role, owner) in sorted(read.items()):
        owner = spelling.setdefault(fold(owner or ""), owner or "")
        columns = layout.figures.setdefault(owner, {}) if role in FIGURES else layout.shared
        if columns.setdefault(role, column) != column:
            message = f"Column {column_letter(columns[role])} is also headed as the {role}. Rename one of the two."
            raise sheet.error(row.number, column, message)
    for columns in layout.figures.values():
        if "total bags" in columns:
            columns["bags"] = columns.pop("total bags")
    layout.unread = [
        cell for column, cell in enumerate(row.cells) if cell and column not in read and not _NOTES.search(fold(cell))
    ]
    layout.name_columns = _filled(above, layout) if start < place else ()
    return _Header(layout, start, stop)


def _headings(row: Row, above: Row) -> dict[int, Heading]:
    headings = {column: heading for column, cell in enumerate(row.cells) if (heading := heading_of(cell))}
    for column, cell in enumerate(above.cells):
        # A heading such as Hand may be merged down over both header rows.
        if not row.cell(column) and (heading := heading_of(cell)) and heading.role not in FIGURES:
            headings[column] = heading
    if Heading("player") not in headings.values():
        headings = {column: Heading("player") if h.role == "team" else h for column, h in headings.items()}
    return dict(sorted(headings.items()))


def _owned(figures: dict[int, Heading], row: Row) -> dict[int, Heading]:
    """Give an owner to the columns that have none, in a header that names its bidders."""
    owned = {column: heading for column, heading in figures.items() if heading.owner}
    bidders = {fold(owner): owner for role, owner in owned.values() if owner and role == "bid"}
    roles = [role for role, owner in figures.values() if not owner]
    owner = None
    for column, cell in enumerate(row.cells):
        heading = figures.get(column)
        if heading and heading.owner:
            owner = heading.owner
        # One plain `Total tricks` is a check and nobody's count, but a plain `Score` after each player is theirs.
        elif heading and owner and roles.count(heading.role) > 1:
            owned[column] = Heading(heading.role, owner)
        elif not heading and fold(cell) in bidders and not {"total", "score"} & {role for role, _ in figures.values()}:
            owned[column] = Heading("score", bidders[fold(cell)])
    return owned


def _groups(figures: dict[int, Heading]) -> list[list[int]]:
    """Each player's run of columns: a new one starts where a heading comes round again."""
    groups: list[list[int]] = [[]]
    for column, heading in figures.items():
        if any(figures[earlier].role == heading.role for earlier in groups[-1]):
            groups.append([])
        groups[-1].append(column)
    return groups


def _named(figures: dict[int, Heading], names: Sequence[str]) -> dict[int, Heading]:
    groups = _groups(figures)
    if len(names) != len(groups):
        return {}
    pairs = zip(groups, names, strict=True)
    return {column: Heading(figures[column].role, name) for group, name in pairs for column in group}


def _named_from_above(figures: dict[int, Heading], above: Row) -> dict[int, Heading]:
    names: list[str] = []
    for group in _groups(figures):
        over_group = {above.cell(column) for column in range(group[0], group[-1] + 1)} - {""}
        if len(over_group) != 1:
            return {}
        names += over_group
    if len(names) < 2 or any(name.lstrip("-").isdigit() for name in names):
        return {}
    return _named(figures, names)


def _named_from_below(figures: dict[int, Heading], row: Row, below: Row) -> dict[int, Heading]:
    """`Bid, , Tricks,` over `Ann, Bob, Ann, Bob`."""
    named, role = {}, None
    for column, name in enumerate(below.cells):
        if row.cell(column):
            role = figures[column].role if column in figures else None
        if role and name:
            named[column] = Heading(role, name)
    owners = [{owner for role, owner in named.values() if role == wanted} for wanted in ("bid", "tricks")]
    are_names = not any(heading.owner and heading.owner.isdigit() for heading in named.values())
    return named if are_names and len(owners[0]) > 1 and owners[0] == owners[1] else {}
