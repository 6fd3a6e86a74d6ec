"""A stray row or cell never changes how the header is read."""

from random import Random

import pytest

from spades_log.sheets.read.grid import column_letter
from tests.sheets.layouts import LAYOUTS, RESULT_LAYOUTS, season
from tests.sheets.test_layouts import read

FOOTERS = [
    [["Games played", 3]],
    [["Total", 17]],
    [["High score", 530], ["Kept by", "the secretary"]],
    [["* by phone"]],
    [["Standings"], ["Team", "Wins", "Losses"], ["Larks", 2, 0], ["Moles", 0, 2], ["Newts", 1, 1]],
]
NOTES = ["pizza break", "Christmas: no games", "see the back page"]
CELLS = ["pizza", 3, 2026, "510*", "Total", "Winner", "Date", "Bid", "bye", "Ann"]
SIDE_TABLES = [
    [["Games played", 3], ["High score", 530]],
    [["Team", "Wins", "Points"], ["Larks", 2, 1015], ["Moles", 0, 520]],
]
# Their headings run down the side, so a row beneath them is one more heading.
TRANSPOSED = ("turned",)


def put(rows, top, left, block):
    for at, cells in enumerate(block, top):
        rows[at] += [""] * (left - len(rows[at])) + cells


def with_a_stray(rows, rng, is_transposed):
    """The rows, and what was added to them."""
    rows, width = [list(row) for row in rows], max(map(len, rows))
    kind = rng.choice(["footer", "title", "note", "cell", "header's cell", "number", "side table"])
    if kind == "footer":
        footer = rng.choice(FOOTERS[:4] if is_transposed else FOOTERS)
        return [*rows, [], *footer], footer
    if kind == "title":
        title = rng.choice([["Thursday league", 2026], ["Games played", 3], ["Scores"]])
        return [title, [], *rows], title
    if kind == "note" and not is_transposed:
        first_figures = next(at for at, row in enumerate(rows) if any(isinstance(cell, int) for cell in row))
        rows.insert(rng.choice([first_figures, len(rows)]), [rng.choice(NOTES)])
        return rows, "a note"
    if kind == "side table" and not is_transposed:
        put(rows, 0, width + 1, rng.choice(SIDE_TABLES))
        return rows, "a side table"
    if kind == "number" and not is_transposed:
        put(rows, 0, width, [[2026]])
        return rows, "a number just beside the header"
    at, cell = 0 if kind == "header's cell" else rng.randrange(len(rows)), rng.choice(CELLS)
    put(rows, at, width + rng.randint(1, 2), [[cell]])
    return rows, f"{cell} past {column_letter(width)}{at + 1}"


def outcome(rows):
    sheet = read(rows)
    return [game.events for game in sheet.games], [str(error) for error in sheet.refused]


def check_strays(layout, seed, how_many):
    rng = Random(seed)
    games = season(seed, partners=seed % 2 == 0)
    if layout in LAYOUTS:
        games = [game._replace(hands=game.hands[:3]) for game in games[:2]]
    rows = layout(games)
    clean = outcome(rows)
    assert len(clean[0]) == len(games) and not clean[1]
    for _ in range(how_many):
        strayed, what = with_a_stray(rows, rng, layout.__name__ in TRANSPOSED)
        sheet = read(strayed)
        assert ([game.events for game in sheet.games], sheet.refused) == clean, what
        assert "Left out" in " ".join(sheet.notes()), what


each_layout = pytest.mark.parametrize("layout", LAYOUTS + RESULT_LAYOUTS, ids=lambda layout: layout.__name__)


@each_layout
def test_a_stray_row_or_cell_changes_no_game_and_is_listed(layout):
    check_strays(layout, seed=1, how_many=20)


@pytest.mark.slow
@each_layout
def test_strays_in_many_seasons(layout):
    for seed in range(2, 12):
        check_strays(layout, seed, how_many=15)


@pytest.mark.parametrize("layout", RESULT_LAYOUTS[:5], ids=lambda layout: layout.__name__)
def test_a_slip_in_any_one_cell_costs_at_most_its_own_game(layout):
    games = season(3, partners=False) + season(4, partners=False)
    rows = layout(games)
    clean = [game.events[1:] for game in read(rows).games]
    for row in range(1, 3):
        for column, cell in enumerate(rows[row]):
            slipped = [list(each) for each in rows]
            slipped[row][column] = "oops" if isinstance(cell, int) else 7
            still_read = [game.events[1:] for game in read(slipped).games]
            assert sum(game not in still_read for game in clean) <= 1, (row, column)
