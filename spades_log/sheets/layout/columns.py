"""Finding the headers of an upright table of hands, and what each column is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from spades_log.sheets.layout.owners import Naming, name_columns
from spades_log.sheets.layout.strays import first_row_beneath, sample_rows
from spades_log.sheets.read.grid import NO_ROW, Cell, Row, Worksheet, column_letter
from spades_log.sheets.read.headings import FIGURES, SCORES, Heading, heading_of, role_of
from spades_log.sheets.read.values import (
    HAND_SIZES,
    bid_and_tricks,
    hand_number,
    is_a_name,
    looks_like_a_figure,
    maybe_number,
)
from spades_log.text import fold


@dataclass
class Owner:
    """One player's or team's columns, by role. Its name is in the heading, or else in the cells of `named_in`."""

    name: str
    columns: dict[str, int] = field(default_factory=dict)
    named_in: Sequence[int] = ()


@dataclass
class Layout:
    description: str
    header: Row
    owners: list[Owner]
    # The hand, date, dealer, winner and team columns, and those that tell games apart.
    shared: dict[str, int]
    labels: dict[int, str]
    # A row holds one player's part of a hand, not the whole hand.
    by_player: bool = False
    # The header's other cells, which name the players.
    name_cells: Sequence[Cell] = ()
    # Where the names stand, if in a row of their own above the headings.
    names_above: tuple[int, ...] = ()
    # Games that stand side by side under one header are each in a lane of their own.
    lane: int = 0
    unplaced: Sequence[int] = ()
    rows: Sequence[Row] = ()
    # The row just above the header, which may give the date.
    title: Row = NO_ROW


class _Header(NamedTuple):
    """A layout for each lane, and where in the rows the header starts and stops."""

    layouts: list[Layout]
    start: int
    stop: int


def layouts_in(sheet: Worksheet, rows: Sequence[Row], default_names: Sequence[str]) -> Iterator[Layout]:
    """Each header, with the rows beneath it."""
    places = [place for place in range(len(rows)) if is_header(rows, place)]
    found = [header for place in places if (header := _header_at(sheet, rows, place, default_names))]
    for header, following in zip_longest(found, found[1:]):
        for layout in header.layouts:
            body: list[Row] = []
            layout.title = rows[header.start - 1] if header.start else NO_ROW
            for row in rows[header.stop : following.start if following else len(rows)]:
                if names := _new_names(layout, row):
                    yield replace(layout, rows=body)
                    owners = [replace(owner, name=name.text) for owner, name in zip(layout.owners, names, strict=True)]
                    layout, body = replace(layout, owners=owners, name_cells=names, title=NO_ROW), []
                else:
                    body.append(row)
            yield replace(layout, rows=body)


def is_header(rows: Sequence[Row], place: int) -> bool:
    """Whether a row is the header of hands: it names bids, and something to score them by."""
    texts = rows[place].texts
    if any(text.isdigit() for text in texts):
        return False
    if len(_paired_columns(rows, place)) > 1:
        return True
    roles = {role_of(text) for text in texts}
    if "bid" not in roles:
        return False
    bidders = {fold(heading.owner) for text in texts if (heading := heading_of(text)) and heading.owner}
    has_bare_names = any(fold(text) in bidders for text in texts)
    return has_bare_names or not roles.isdisjoint(["tricks", "result", *SCORES]) or bool(_paired_columns(rows, place))


def _paired_columns(rows: Sequence[Row], place: int) -> list[int]:
    """The columns with a heading of words over cells such as 7/8."""
    header = rows[place]
    if not any("/" in text for row in rows[place + 1 : place + 4] for text in row.texts):
        return []
    below = first_row_beneath(rows, place)
    paired = [column for column, text in enumerate(below.texts) if "/" in text and bid_and_tricks(text)]
    if paired and any(role_of(text) == "bid" for text in header.texts):
        return [column for column in paired if role_of(header.text(column)) == "bid"]
    return [column for column in paired if _is_a_bare_name(header.text(column))]


def _is_a_bare_name(text: str) -> bool:
    return role_of(text) is None and is_a_name(text) and hand_number(text) is None


def _new_names(layout: Layout, row: Row) -> list[Cell]:
    """The names in this row, if other players take over the same columns without a new header."""
    if len(layout.names_above) != len(layout.owners) or _filled(row, layout.owners) != layout.names_above:
        return []
    names = [row.cell(column) for column in layout.names_above]
    are_names = all(name.text[0].isalpha() and not looks_like_a_figure(name.text) for name in names)
    are_distinct = len({fold(name.text) for name in names}) == len(names)
    has_hand_number = bool(row.text(layout.shared.get("hand")))
    return names if are_names and are_distinct and not has_hand_number else []


def _filled(row: Row, owners: Sequence[Owner]) -> tuple[int, ...]:
    owned = {column for owner in owners for column in owner.columns.values()}
    return tuple(column for column in sorted(owned) if row.text(column))


def _header_at(sheet: Worksheet, rows: Sequence[Row], place: int, default_names: Sequence[str]) -> _Header | None:
    above, body = rows[place - 1] if place else NO_ROW, sample_rows(rows, place)
    header = _merged_down(rows[place], above)
    headings = {column: heading for column, text in enumerate(header.texts) if (heading := heading_of(text))}
    for column in _paired_columns(rows, place):
        headings.setdefault(column, Heading("bid", header.text(column)))
    headings = dict(sorted(_with_results_settled(headings, body).items()))
    below = rows[place + 1] if place + 1 < len(rows) else NO_ROW
    naming = name_columns(sheet, header, headings, above, below, body, default_names)
    if naming is None:
        return None
    shared, labels = _shared_columns(sheet, header, headings, naming)
    hands = [row for row in body if row is not below or not naming.rows_below]
    lanes = [_owners(sheet, header, lane, naming) for lane in _lanes(naming.figures, header, hands)]
    placed = {*shared.values(), *labels}
    for owners in lanes:
        placed.update(column for owner in owners for column in [*owner.columns.values(), *owner.named_in])
    unplaced = [column for column, text in enumerate(header.texts) if text and column not in placed]
    description = naming.description + (", games side by side" if len(lanes) > 1 else "")
    layouts = []
    for lane, owners in enumerate(lanes):
        names_above = _filled(above, owners) if naming.rows_above else ()
        layouts.append(
            Layout(
                description, header, owners, shared, labels, naming.by_player, naming.cells, names_above, lane, unplaced
            )
        )
    return _Header(layouts, place - naming.rows_above, place + 1 + naming.rows_below)


def _merged_down(row: Row, above: Row) -> Row:
    """The header, with any heading such as Hand that is merged down from the row above."""
    cells = [row.cell(column) for column in range(max(len(row.texts), len(above.texts)))]
    for column, text in enumerate(above.texts):
        if not row.text(column) and role_of(text) not in (None, *FIGURES):
            cells[column] = above.cell(column)
    return Row.of(cells)


def _with_results_settled(headings: dict[int, Heading], body: Sequence[Row]) -> dict[int, Heading]:
    """Decide by its cells whether each column headed Result holds tricks, points or mere words."""
    results = [column for column, heading in headings.items() if heading.role == "result"]
    numbers = [number for row in body for column in results if (number := maybe_number(row.text(column))) is not None]
    settled = {column: heading for column, heading in headings.items() if column not in results}
    are_counts = all(0 <= number <= max(HAND_SIZES) for number in numbers)
    has_tricks = any(heading.role == "tricks" for heading in settled.values())
    are_points = any(abs(number) > max(HAND_SIZES) for number in numbers)
    if numbers and (are_points or (are_counts and not has_tricks)):
        settled |= {column: headings[column]._replace(role="points" if are_points else "tricks") for column in results}
    return settled


def _shared_columns(
    sheet: Worksheet, header: Row, headings: dict[int, Heading], naming: Naming
) -> tuple[dict[str, int], dict[int, str]]:
    has_hand = Heading("hand") in headings.values()
    shared: dict[str, int] = {}
    labels: dict[int, str] = {}
    for column, (role, _) in headings.items():
        if role == "round" and not has_hand:
            role = "hand"
        if role in ("game", "round", "table"):
            labels[column] = role
        elif role == "winner":
            shared.setdefault(role, column)
        elif role in ("hand", "date", "dealer") and shared.setdefault(role, column) != column:
            raise _duplicate_heading_error(sheet, header, column, shared[role], role)
    if naming.team_column is not None:
        shared["team"] = naming.team_column
    return shared, labels


def _duplicate_heading_error(sheet: Worksheet, header: Row, column: int, first: int, role: str) -> Exception:
    other = header.cell(first)
    place = f"Row {other.row}" if other.row != header.cell(column).row else f"Column {column_letter(other.column or 0)}"
    return sheet.error(header.cell(column), f"{place} is also headed as the {role}. Rename one of the two.")


def _lanes(figures: dict[int, Heading], header: Row, body: Sequence[Row]) -> list[dict[int, Heading]]:
    """Split games that stand side by side: where a bidder comes again, or at an empty column once tricks add up."""
    lanes: list[dict[int, Heading]] = [{}]
    for column, heading in figures.items():
        lane = lanes[-1]
        bidders = {fold(owner or "") for role, owner in lane.values() if role == "bid"}
        if heading.role == "bid" and len(bidders) > 1:
            later = [role for other, (role, _) in figures.items() if other >= column]
            tricks = [maybe_number(row.text(at)) or 0 for row in body[:1] for at in lane if lane[at].role == "tricks"]
            is_parted = not header.text(column - 1) and sum(tricks) in HAND_SIZES
            if later.count("bid") > 1 and (fold(heading.owner or "") in bidders or is_parted):
                lanes.append({})
        lanes[-1][column] = heading
    return lanes


def _owners(sheet: Worksheet, header: Row, figures: dict[int, Heading], naming: Naming) -> list[Owner]:
    owners: dict[str, Owner] = {}
    for column, (role, name) in figures.items():
        key = fold(name or "")
        owner = owners.setdefault(key, Owner(name or "", named_in=naming.named_in.get(key, ())))
        first = owner.columns.get(role)
        if first is not None and role in SCORES and fold(header.text(first)) != fold(header.text(column)):
            # What each of two such columns means is settled later, by its figures.
            role = next((spare for spare in SCORES[1:] if spare not in owner.columns), role)
        if owner.columns.setdefault(role, column) != column:
            raise _duplicate_heading_error(sheet, header, column, owner.columns[role], role)
    # Where the players' bids have more beside them, a bid that stands alone is some sum or check.
    has_whole_players = sum("bid" in owner.columns and len(owner.columns) > 1 for owner in owners.values()) > 1
    alone = [owner for owner in owners.values() if owner.columns.keys() == {"bid"}]
    all_have_more = has_whole_players and len(alone) == 1 and any("tricks" in each.columns for each in owners.values())
    return [owner for owner in owners.values() if not (all_have_more and owner in alone and _is_no_name(owner.name))]


def _is_no_name(name: str) -> bool:
    return fold(name) in ("over", "under", "combined", "sum", "all", "table", "both", "adjusted", "max", "min")
