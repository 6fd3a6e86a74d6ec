"""Lists of results: whose each score is, a column for each person, footers, marks, and dates with no year."""

from datetime import date
from pathlib import Path

import pytest

from spades_log.errors import SpadesError
from tests.sheets.layouts import FORMATS, RESULT_LAYOUTS, season
from tests.sheets.test_import import HEADER, read, workbook
from tests.sheets.test_real_sheets import TWO_HANDS, games, results, said

LIST = "Date,Team 1,Team 2,Score 1,Score 2"


def sheet(text):
    return text.replace("|", "\n") + "\n"


def scores(text, **options):
    played = games(sheet(text), **options)
    return [dict(zip(game.seating.side_names, game.standing.totals, strict=True)) for game in played]


def refusals(text, **options):
    try:
        return "\n".join(map(str, read(sheet(text), **options).refused))
    except SpadesError as error:
        return str(error)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("layout", RESULT_LAYOUTS, ids=lambda layout: layout.__name__)
def test_a_season_of_results_reads_back_the_same(layout, kind):
    played = season(list(FORMATS).index(kind), partners=kind in ("csv", "xls"))
    found = games(FORMATS[kind](layout(played)))
    assert [dict(zip(game.seating.side_names, game.standing.totals, strict=True)) for game in found] == [
        {name: side.total for name, side in zip(game.names, game.hands[-1], strict=True)} for game in played
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Home,Away,Home score,Away score,Winner,Loser|2026-05-04,Larks,Moles,240,515,Moles,Larks",
        "Winner,Loser,Home,Away,Away pts,Home pts|Moles,Larks,Larks,Moles,515,240",
        "Home,Home score,Away,Away score,Winning team,Losing team|Larks,240,Moles,515,,Larks",
        "Team 1,Team 2,Score 1,Score 2,Loser,Winner|Larks,Moles,240,515,Team 1,Team 2",
        "Date,Red,Blue,For,Against,Winner,Loser|2026-05-04,Larks,Moles,240,515,Moles,Larks",
        "Larks score,Moles score,Winner,Loser|240,515,Moles,Larks",
        "Larks,Newts,Moles,Winner,Loser|240,,515,Moles,Larks",
        "Home,Away,Winning score,Losing score,Winner|Larks,Moles,515,240,Moles",
        "Home,Away,Winner,Loser,Loser score,Winner score|Larks,Moles,Moles,Larks,240,515",
        "Winner,Score,Loser,Score,Home,Away|Moles,515,Larks,240,Larks,Moles",
        "Winner,Loser,Home score,Away score|Moles,Larks,240,515",
        "Visitor,Home,Home score,Away score|Moles,Larks,240,515",
        "Home team,Away team,Away score,Home score|Larks,Moles,515,240",
        "Date,Larks,Moles,Venue,Loser|2026-05-04,2.4E+02,515,Pub,Larks",
        "Date,Us,For,Against,Them,Total|2026-05-04,Larks,240,515,Moles,755",
        "Larks score,Moles score,Dealer|240,515,Ida",
        "Date,Player,Opponent,Result,Score,Opp score|2026-05-04,Larks,Moles,Lost,240,515",
        "#,Team 1,Team 2,Score 1,Score 2,Hands|1,Larks,Moles,240,515,9",
        "Team 1,Team 2,Score 1,Score 2,Total,Score difference|Larks,Moles,240,515,755,275",
    ],
)
def test_each_score_goes_to_its_own_side(text):
    assert scores(text) == [{"Larks": 240, "Moles": 515}]
    assert [winner for *_, winner in results(sheet(text))] == ["Moles"]


def test_winner_and_loser_beside_three_players_and_beside_teams():
    three = "Player 1,Player 2,Player 3,Score 1,Score 2,Score 3,Winner,Loser|Ida,Jo,Kim,240,515,90,Jo,Kim"
    assert scores(three) == [{"Ida": 240, "Jo": 515, "Kim": 90}]
    teams = (
        "Home,Away,Home score,Away score,Winner 1,Winner 2,Loser 1,Loser 2|Ida & Jo,Kim & Lee,240,515,Kim,Lee,Ida,Jo"
    )
    assert scores(teams) == [{"Ida & Jo": 240, "Kim & Lee": 515}]


def test_a_column_for_each_person():
    text = (
        "Date,Ida,Jo,Kim,Lee,Venue,Margin|2026-05-04,505,,310,,Pub,195|2026-05-11,x,520,-,90,Pub,430"
        "|2026-05-18,530,530,200,200,Hall,330|2026-05-25,,120,501,330,Hall,171|2026-06-01||Wins,2,2,1,0|Top,4,3,2,1"
    )
    assert scores(text) == [
        {"Ida": 505, "Kim": 310},
        {"Jo": 520, "Lee": 90},
        {"Ida & Jo": 530, "Kim & Lee": 200},
        {"Jo": 120, "Kim": 501, "Lee": 330},
    ]
    assert "columns 'Venue' and 'Margin'" in said(sheet(text))
    assert scores("Game,Ida,Jo,Kim,Lee|1,505,400,300,200", rules={"solo": True})[0]["Kim"] == 300


@pytest.mark.parametrize("winner", ["", ",Winner"])
def test_someone_who_first_plays_late_in_the_season_has_their_games(winner):
    rows = [f"{game},{500 + game},300," for game in range(1, 31)]
    assert scores("|".join([f"Game,Ida,Jo,Kim{winner}", *rows, "31,200,,510"]))[-1] == {"Ida": 200, "Kim": 510}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Home,Away,Home score,Away score,Winner,Loser|Larks,Moles,240,515,Moles,Moles", "'Moles' is the winner too"),
        ("Home,Away,Home score,Away score,Winner,Loser|Larks,Moles,240,515,Moles,Newts", "loser 'Newts' is not"),
        ("Date,Home,Away,Winning score,Losing score|2026-05-04,Larks,Moles,515,240", "but no winner"),
        ("Game,Ida,Jo,Kim|1,505,300,200|2,,510,", "row 3: Only Jo has a score"),
        ("Game,Ida,Jo,Kim|1,505,300,|2,?,510,200", "row 3: There is no score for Ida"),
        ("Game,Ida,Jo,Kim|1,505,300,about 90|2,,510,200", "row 2: Column D: 'about 90' is not a whole number"),
        (LIST, "no game is filled in"),
        ("Game,Ida,Jo,Kim|1,505,300,0|2,0,510,200", "someone who did not play"),
        ("Game,Ida,Jo,Kim,Lee|1,505,505,300,300|2,510,510,200,", "row 3: Two partners share a score"),
        ("Game,Ida,Jo|1,505,300|2,905,810|3,1420,1100", "a season's running totals"),
        ("Date,Food,Drinks|2026-05-04,20,35", "No header"),
        (f"{LIST}|2026-05-04,Ida,Jo,505,300||2026-05-11,Ida,Jo,220,", "row 4: There is no score for Jo"),
        (f"{LIST}|2026-05-04,Ida,Jo,505,300||soon,Ida,Jo,220,510", "row 4: Column A: 'soon' is not a date"),
        (f"{LIST}|2026-05-04,Ida,Jo,505,300||2026-05-11,Ida,7,220,510", "row 4: The players seem to be called"),
        (f"{LIST}|4 May,Ida,Jo,505,300", "'4 May' has no year"),
        (f"{LIST}|1 Mar 2026,Ida,Jo,505,300|20 Dec,Ida,Jo,505,310", "'20 Dec' has no year"),
        (f"{LIST}|4 May 2025,Ida,Jo,505,1|11 May,Ida,Jo,505,2|18 May 2026,Ida,Jo,505,3", "'11 May' has no year"),
    ],
)
def test_a_result_that_would_be_a_guess_is_refused_with_its_cause(text, words):
    assert words in refusals(text)


def test_the_dues_on_another_worksheet_are_no_games():
    book = workbook(
        Games=[LIST.split(","), ["2026-05-04", "Ida", "Jo", 505, 300]],
        Dues=[["Date", "Ida", "Jo"], ["2026-05-11", 250, 150]],
    )
    assert len(games(book)) == 1 and "[Dues]" in said(book)


def test_a_team_or_a_note_that_sounds_like_a_summary_is_still_a_game():
    assert scores(f"{LIST},Winner,Notes|2026-05-04,Below Average,Moles,505,300,Below Average,best total") == [
        {"Below Average": 505, "Moles": 300}
    ]


@pytest.mark.parametrize("cell", ["505*", "505 *", "505?", "*505", "505†", "505 (?)"])
def test_a_score_with_a_mark_is_read_and_pointed_out(cell):
    text = f"{LIST}|2026-05-04,Ida,Jo,{cell},300"
    assert scores(text) == [{"Ida": 505, "Jo": 300}]
    assert f"'{cell}' in D2 was read as 505" in said(sheet(text)) and read(sheet(text)).needs_a_look


def test_a_mark_beside_a_pads_total_is_pointed_out_too():
    marked = HEADER + TWO_HANDS.replace("112", "112*")
    assert not games(marked)[0].findings and "'112*' in G3 was read as 112" in said(marked)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["22 Dec 2025", "Dec 29", "Mon 5 Jan"], ["2025-12-22", "2025-12-29", "2026-01-05"]),
        (["Dec 29", "5th January", "2026-01-12"], ["2025-12-29", "2026-01-05", "2026-01-12"]),
        (["12 Jan 2026", "5-Jan", "29-Dec", "22 Dec 2025"], ["2025-12-22", "2025-12-29", "2026-01-05", "2026-01-12"]),
        (["22/12/2025", "5/1"], ["2025-12-22", "2026-01-05"]),
        (["1 Sep 2027", "1 Dec", "29 Feb", "1 Jul"], ["2027-09-01", "2027-12-01", "2028-02-29", "2028-07-01"]),
    ],
)
def test_a_date_with_no_year_takes_it_from_those_around_it(written, meant):
    text = sheet("|".join([LIST, *(f"{day},Ida,Jo,505,{at}" for at, day in enumerate(written))]))
    assert [game.timeline.game.date.isoformat() for game in games(text)] == meant
    assert "y the dates around" in said(text)


def test_a_title_with_no_year_dates_the_hands_beneath_it():
    pad = f"29 December 2025\n{HEADER}{TWO_HANDS}5 January\n{TWO_HANDS}"
    assert [game.timeline.game.date for game in games(pad)] == [date(2025, 12, 29), date(2026, 1, 5)]


def test_one_message_lists_every_cell_that_needs_mending():
    said = refusals(HEADER + "1,7?,8,71,4,,41|2,6,5,1l,x,8,112|3b,,5,62,7,88,173|4,5,6,113,6,7,2e")
    assert said.splitlines() == [
        "sheet.csv, row 2: Column B: '7?' is not a bid. Write a number from 0 to 13, N for Nil, BN for Blind Nil, "
        "or 6b for a blind 6. The same goes for E3 ('x').",
        "Row 2: Column F: There is no count of tricks for Bob. Fill it in; a 0 too.",
        "Row 3: Column D: '1l' is not a whole number. Correct the cell, or empty it. The same goes for G5 ('2e').",
        "Row 4: Column A: '3b' is not a hand's number. Number the hands 1, 2, 3.",
        "Row 4: Column B: There is no bid for Ann. Fill it in; a 0 too.",
        "Row 4: Column F: '88' is not a count of tricks. Write a number from 0 to 13.",
    ]


def test_import_names_the_cells_of_every_game_and_counts_each_game_once(cli):
    bad = f"{LIST},Winner|someday,Ida,Jo,5oo,3oo,Kim|2026-05-11,Ida,Jo,505,two,"
    cells = ["'someday'", "'5oo'", "'3oo'", "'Kim'", "'two'"]
    for text in (bad, f"{bad}|2026-05-18,Ida,Jo,505,300,"):
        Path("sheet.csv").write_text(sheet(text))
        refusal = cli("import", "sheet.csv", status=2).err
        assert [refusal.count(cell) for cell in cells] == [1] * 5
    assert len(read(sheet(text)).refused) == 2
