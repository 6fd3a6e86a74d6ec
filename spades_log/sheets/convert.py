"""A score sheet as logged games, whose lines are the sheet's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from spades_log.game.errors import SpadesError
from spades_log.game.setup import setup_for
from spades_log.game.words import counted, listed, plural
from spades_log.log.read import LoggedGame
from spades_log.sheets.cells import Workbook, read_workbook
from spades_log.sheets.dates import only_order_that_fits, sheet_date
from spades_log.sheets.events import game_event, judged_without_pad, with_pad
from spades_log.sheets.games import GameSorter, SheetGame
from spades_log.sheets.hands import GameReader
from spades_log.sheets.headings import heading_of
from spades_log.sheets.layout import layouts_in
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.readings import Readings

_MOST_TITLES_LISTED = 4
_MOST_ROWS_LISTED = 8
_MOST_COLUMNS_LISTED = 12
_ROWS_SEARCHED_FOR_A_HEADER = 50


class ReadSheet(NamedTuple):
    games: list[LoggedGame]
    # How the sheet was read, in sentences.
    notes: list[str]


def read_sheet(path: str, options: SheetOptions) -> ReadSheet:
    book = read_workbook(path, options.encoding)
    try:
        return _converted(book, path, options)
    except SpadesError as error:
        # A cell that only looks filled may be the cause.
        error.message = " ".join([error.message, *book.cautions])
        raise


def _converted(book: Workbook, path: str, options: SheetOptions) -> ReadSheet:
    notes = book.notes + book.cautions
    readers = [GameReader(game, options) for game in _sorted_games(book, options, notes)]
    readers = [reader for reader in readers if reader.hands]
    if not readers:
        raise SpadesError("The sheet has its headings, but no hand is filled in.", path)
    days = _dates([reader.game for reader in readers], options, notes)
    ids_taken = Counter[str]()
    readings = Readings()
    judged = []
    for reader, day in zip(readers, days, strict=True):
        game = judged_without_pad(reader, game_event(reader, day, ids_taken))
        readings.weigh(reader.hands, game)
        judged.append(game)
    chosen = readings.chosen(role for reader in readers for hand in reader.hands for role, _ in hand.written)
    notes += [*readings.notes(chosen), _contents(readers)]
    if not chosen:
        notes.append("No Total, Score or Points was found, so there is no written score to check.")
    return ReadSheet([with_pad(reader, game, chosen) for reader, game in zip(readers, judged, strict=True)], notes)


def _contents(readers: Sequence[GameReader]) -> str:
    titles = list(dict.fromkeys(reader.setup.seating.title for reader in readers))
    who = "; ".join(titles[:_MOST_TITLES_LISTED])
    if len(titles) > _MOST_TITLES_LISTED:
        who += f" and {len(titles) - _MOST_TITLES_LISTED} more"
    hands = sum(len(reader.hands) for reader in readers)
    return f"{counted(len(readers), 'game')}, {counted(hands, 'hand')}: {who}."


def _sorted_games(book: Workbook, options: SheetOptions, notes: list[str]) -> Iterator[SheetGame]:
    side_names = setup_for(options.names, options.rules).seating.side_names if options.names else ()
    layout_names: list[str] = []
    unread: list[str] = []
    for sheet in book.sheets:
        sorter = GameSorter(sheet)
        layouts = list(layouts_in(sheet, side_names))
        for layout in layouts:
            sorter.add(layout)
            layout_names.append(layout.name)
            unread += layout.unread
        if sorter.skipped:
            notes.append(f"Left out as totals or text: {sheet.place}, {_rows_named(sorter.skipped)}.")
        if sheet.rows and not layouts:
            notes.append(f"Left out, with no bid and tricks columns: {sheet.place}.")
        yield from sorter.games
    if not layout_names:
        raise _no_header(book)
    if unread:
        notes.append(f"These columns were not read: {listed(list(dict.fromkeys(unread))[:_MOST_COLUMNS_LISTED])}.")
    notes.insert(1, f"Layout: {listed(dict.fromkeys(layout_names))}.")


def _rows_named(rows: Sequence[int]) -> str:
    named: list[object] = list(rows[:_MOST_ROWS_LISTED])
    if len(rows) > _MOST_ROWS_LISTED:
        named.append(f"{len(rows) - _MOST_ROWS_LISTED} more")
    return f"{plural(len(rows), 'row', 'rows')} {listed(named)}"


def _no_header(book: Workbook) -> SpadesError:
    example = "such as: Hand, Ann bid, Ann tricks, Ann total, Bob bid, Bob tricks, Bob total"
    for sheet in book.sheets:
        for row in sheet.rows[:_ROWS_SEARCHED_FOR_A_HEADER]:
            roles = {heading.role for cell in row.cells if (heading := heading_of(cell))}
            missing = {"bid", "tricks"} - roles
            if len(row.cells) > 1 and roles and missing:
                message = f"This header has no {listed(sorted(missing), 'or')} column. Every hand needs both, {example}"
                return sheet.error(row.number, None, message)
    place = book.sheets[0].place if book.sheets else None
    return SpadesError(f"No header with each player's bid and tricks was found. A sheet needs one, {example}", place)


def _dates(games: Sequence[SheetGame], options: SheetOptions, notes: list[str]) -> list[date | None]:
    day_first = options.day_first
    if day_first is None:
        day_first = only_order_that_fits(game.date.text for game in games if game.date)
        if day_first is not None:
            notes.append(f"Dates were read with the {'day' if day_first else 'month'} first.")
    return [_date_of(game, day_first) or options.day for game in games]


def _date_of(game: SheetGame, day_first: bool | None) -> date | None:
    if game.date is None:
        return None
    try:
        return sheet_date(game.date.text, day_first)
    except SpadesError as error:
        raise game.sheet.error(game.date.row, game.date.column, error.message) from None
