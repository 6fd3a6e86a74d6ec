"""Any layout gives the same games, and no filled cell is passed over in silence."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spades_log.errors import SpadesError
from spades_log.sheets.convert import read_sheet
from spades_log.sheets.options import SheetOptions
from tests.sheets.layouts import FORMATS, LAYOUTS, Figure, season, with_clutter

each_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)


def read(rows, kind="csv"):
    Path(f"sheet.{kind}").write_bytes(FORMATS[kind](rows))
    return read_sheet(f"sheet.{kind}", SheetOptions())


def as_played(judged):
    def figures(hand, side):
        return hand.moves.bidding.contract(side), hand.tricks_of(side), hand.written_total(side)

    return list(judged.seating.side_names), [[figures(hand, 0), figures(hand, 1)] for hand in judged.hands]


@each_layout
@pytest.mark.parametrize(("seed", "kind"), list(enumerate(FORMATS)))
def test_a_season_in_each_layout_and_format_reads_back_the_same(layout, seed, kind):
    check_reads_back(layout, seed, seed % 2 == 1, kind)


@pytest.mark.slow
@each_layout
@settings(max_examples=20)
@given(seed=st.integers(0, 10**6), partners=st.booleans(), kind=st.sampled_from(list(FORMATS)))
def test_a_season_in_any_layout_with_any_clutter_reads_back_the_same(layout, seed, partners, kind):
    check_reads_back(layout, seed, partners, kind)


def check_reads_back(layout, seed, partners, kind):
    games = season(seed, partners)
    rows, clutter = with_clutter(layout(games), Random(seed))
    sheet = read(rows, kind)
    assert not sheet.refused and len(sheet.read) == len(games)
    for game, (judged, _) in zip(games, sheet.read, strict=True):
        names, hands = as_played(judged)
        assert (names, judged.findings, judged.finished) == (game.names, (), True)
        for written, hand in zip(game.hands, hands, strict=True):
            for side, (bid, tricks, total) in zip(written, hand, strict=True):
                assert (bid, total) == (side.bid, side.total)
                # Only where both sides are set can a pad with no tricks leave them open.
                assert tricks == side.tricks or (tricks is None and side.tricks < side.bid)
    said = " ".join(sheet.notes())
    assert all(word in said for word in clutter) and ("Left out" in said) == bool(clutter)


@each_layout
@pytest.mark.parametrize(("seed", "change"), [(1, -1), (2, 10), (3, 900)])
def test_changing_a_figure_changes_the_games_or_what_is_said(layout, seed, change):
    check_change_shows(layout, seed, change)


@pytest.mark.slow
@each_layout
@settings(max_examples=20)
@given(seed=st.integers(0, 10**6), change=st.sampled_from([-100, -1, 1, 2, 10, 900]))
def test_changing_any_one_figure_changes_the_games_or_what_is_said(layout, seed, change):
    check_change_shows(layout, seed, change)


def check_change_shows(layout, seed, change):
    def outcome(rows):
        try:
            sheet = read(rows)
        except SpadesError as error:
            return str(error)
        return [game.events for game in sheet.games], sheet.notes(), [str(error) for error in sheet.refused]

    rng = Random(seed)
    rows, _ = with_clutter(layout(season(seed, partners=False)), rng)
    before = outcome(rows)
    row, column = rng.choice([(row, at) for row in rows for at, cell in enumerate(row) if isinstance(cell, Figure)])
    row[column] += change
    assert outcome(rows) != before
