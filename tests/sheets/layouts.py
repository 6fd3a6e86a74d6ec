"""A simulated season, written down in each of the ways that people keep one."""

import io
import zipfile
from random import Random
from xml.sax.saxutils import escape

import openpyxl
import xlwt

from tests.generators.clubs import FIRST_NIGHT, as_csv, pad_game

FIGURES = ("bid", "tricks", "total")


def season(seed, partners):
    rng = Random(seed)
    sides = (("Ann", "Cat"), ("Bob", "Dan")) if partners else (("Ann",), ("Bob",))
    return [pad_game(rng, FIRST_NIGHT, sides) for _ in range(rng.randint(2, 3))]


class Figure(int):
    """A cell that holds one of the game's own figures."""


def figures(side, kept=FIGURES):
    return [Figure(getattr(side, name)) for name in kept]


def header(game, kept=FIGURES):
    return [f"{name} {figure}" for name in game.names for figure in kept]


def hand_rows(game, kept=FIGURES):
    return [[number, *figures(one, kept), *figures(other, kept)] for number, (one, other) in enumerate(game.hands, 1)]


def plain(games, kept=FIGURES):
    return [["Hand", *header(games[0], kept)], *(row for game in games for row in hand_rows(game, kept))]


def names_above(games):
    one, other = games[0].names
    top = [["", one, "", "", other], ["Round", "Bid", "Got", "Score", "Bid", "Got", "Score"]]
    return [row for game in games for row in [*top, *hand_rows(game)]]


def names_in_cells(games):
    rows = [["Table", "Hand", "Home", "Bid", "Books", "Score", "Away", "Bid", "Books", "Score"]]
    for table, game in enumerate(games, 1):
        for number, (one, other) in enumerate(game.hands, 1):
            rows.append([table, number, game.names[0], *figures(one), game.names[1], *figures(other)])
    return rows


def by_player(games):
    rows = [["GameID", "Hand", "Name", "Bid", "Won", "Total"]]
    for label, game in enumerate(games, 1):
        for number, hand in enumerate(game.hands, 1):
            rows += [[label, number, name, *figures(side)] for name, side in zip(game.names, hand, strict=True)]
    return rows


def newest_first(games):
    top, *rows = plain(games)
    return [top, *reversed(rows)]


def one_cell(games):
    rows = [["Hand", *(text for name in games[0].names for text in (name, f"{name} score"))]]
    for game in games:
        for number, hand in enumerate(game.hands, 1):
            rows.append(
                [number, *(cell for side in hand for cell in (f"{side.bid}/{side.tricks}", Figure(side.total)))]
            )
    return rows


def parted_by_empty_rows(games):
    return [header(games[0]), *(row[1:] for game in games for row in [*hand_rows(game), []])]


def side_by_side(games):
    tables = [plain([game]) for game in games]
    return [
        [cell for table in tables for cell in [*(table[at] if at < len(table) else [""] * 7), ""]]
        for at in range(max(map(len, tables)))
    ]


def turned(games):
    return [list(column) for game in games for column in [*zip(*plain([game]), strict=True), []]]


def hands_across(games):
    numbers = range(1, max(len(game.hands) for game in games) + 1)
    rows = [["Game", "Player", *(f"R{number} {name}" for number in numbers for name in FIGURES)]]
    for label, game in enumerate(games, 1):
        for side, name in enumerate(game.names):
            rows.append([label, name, *(figure for hand in game.hands for figure in figures(hand[side]))])
    return rows


def no_tricks(games):
    return plain(games, ("bid", "total"))


LAYOUTS = [
    plain,
    names_above,
    names_in_cells,
    by_player,
    newest_first,
    one_cell,
    parted_by_empty_rows,
    side_by_side,
    turned,
    hands_across,
    no_tricks,
]


def with_clutter(rows, rng):
    """The rows, and a word from each thing that was put around them."""
    rows, words = [list(row) for row in rows], []
    if rng.random() < 0.5:
        width, row = max(map(len, rows)), rng.choice([row for row in rows[2:] if len(row) > 2])
        row += [""] * (width + 1 - len(row)) + ["pizza"]
        words.append("pizza")
    if rng.random() < 0.5:
        rows += [[], ["Kept by the secretary"]]
        words.append("Kept")
    if rng.random() < 0.5:
        rows = [["Thursday league, autumn"], [], *rows]
        words.append("Thursday")
    if rng.random() < 0.3:
        rows = [["", *row] for row in rows]
    return rows, words


def as_xlsx(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([int(cell) if isinstance(cell, int) else cell or None for cell in row])
    book.save(out)
    return out.getvalue()


def as_xls(rows):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Scores")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(out)
    return out.getvalue()


def as_ods(rows, last_row_repeats=1):
    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if not value:
            return "<table:table-cell/>"
        return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'

    body = ""
    for row in rows:
        repeats = last_row_repeats if row is rows[-1] else 1
        cells = "".join(map(cell, row or [""]))
        body += f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'
    # A spreadsheet pads the sheet out to its full size with empty cells.
    padding = '<table:table-cell table:number-columns-repeated="1024"/>'
    body += f'<table:table-row table:number-rows-repeated="900000">{padding}</table:table-row>'
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<office:spreadsheet><table:table table:name="Scores">{body}</table:table></office:spreadsheet>'
        archive.writestr(
            "content.xml", f"<office:document-content><office:body>{table}</office:body></office:document-content>"
        )
    return out.getvalue()


FORMATS = {"csv": lambda rows: as_csv(rows).encode(), "xlsx": as_xlsx, "xls": as_xls, "ods": as_ods}


def finals(game):
    return [Figure(side.total) for side in game.hands[-1]]


def dated(games):
    return [(f"2026-03-{day + 1:02}", game) for day, game in enumerate(games)]


def by_outcome(game):
    """Each side's name and final score, the winner's first."""
    return sorted(zip(game.names, finals(game), strict=True), key=lambda side: -side[1])


def results(games):
    top = ["Date", "Team 1", "Team 2", "Score 1", "Score 2"]
    return [top, *([day, *game.names, *finals(game)] for day, game in dated(games))]


def for_and_against(games):
    return [["Date", "Red", "Blue", "For", "Against"], *results(games)[1:]]


def home_away_and_loser(games):
    top = ["Date", "Home", "Away", "Home score", "Away score", "Winner", "Loser"]
    rows = [[day, *game.names, *finals(game), *(name for name, _ in by_outcome(game))] for day, game in dated(games)]
    return [top, *rows]


def winners_and_losers(games):
    top = ["Date", "Winner", "Winner score", "Loser", "Loser score"]
    return [top, *([day, *(cell for side in by_outcome(game) for cell in side)] for day, game in dated(games))]


def result_for_each_side(games):
    rows = [[label, *side] for label, game in enumerate(games, 1) for side in by_outcome(game)]
    return [["Game", "Team", "Score"], *rows]


def column_for_each_person(games):
    return [["Date", *games[0].names, "Zed"], *([day, *finals(game)] for day, game in dated(games))]


def totals_only(games):
    return plain(games, ("total",))


RESULT_LAYOUTS = [
    results,
    for_and_against,
    home_away_and_loser,
    winners_and_losers,
    result_for_each_side,
    column_for_each_person,
    totals_only,
]
