"""The sheets that tables and clubs really keep."""

import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlwt
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from spades_log import audit_report
from spades_log.errors import SpadesError
from spades_log.game.seating import Names
from tests.helpers import FOUR, codes
from tests.sheets.layouts import as_ods, as_xls, as_xlsx
from tests.sheets.test_import import BODY, CLEAN, HEADER, events, read

TEAMS = Names(FOUR, ("Us", "Them"))
TWO_HANDS = "1,7,8,71,4,5,41\n2,6,5,11,7,8,112\n"


def games(content, **options):
    sheet = read(content, **options)
    assert not sheet.refused
    return [game.judged for game in sheet.read]


def results(content, **options):
    return [(game.seating.title, game.standing.totals, game.winner_name) for game in games(content, **options)]


def said(content, **options):
    return " ".join(read(content, **options).notes())


@pytest.mark.parametrize(
    "content",
    [
        HEADER.replace(" bid", "Bid").replace(" tricks", "Tricks").replace(" total", "Total") + TWO_HANDS,
        HEADER.replace(" ", "").lower() + TWO_HANDS,
        HEADER.replace("total", "final score") + TWO_HANDS,
        ",Ann,,,Bob\nHand,Bid,Result,Total,Bid,Result,Total\n" + TWO_HANDS,
        HEADER + TWO_HANDS + "\nLeast,6,5,11,4,5,41\nMost,7,8,71,7,8,112\n",
        "Name,Bid: Hand 1,Won: Hand 1,Total 1,Bid: Hand 2,Won: Hand 2,Total 2\nAnn,7,8,71,6,5,11\nBob,4,5,41,7,8,112",
        ",Hand 1,,,Hand 2\n,Bid,Won,Total,Bid,Won,Total\nAnn,7,8,71,6,5,11\nBob,4,5,41,7,8,112",
        ",,1,2\nAnn,Bid,7,6\n,Won,8,5\n,Total,71,11\nBob,Bid,4,7\n,Won,5,8\n,Total,41,112",
        "Hand,Ann won/bid,Ann total,Bob won/bid,Bob total\n1,8/7,71,5/4,41\n2,5/6,11,8/7,112",
        "Hand,Player 1,Player 2,Bid 1,Won 1,Total 1,Bid 2,Won 2,Total 2\n1,Ann,Bob,7,8,71,4,5,41\n2,,,6,5,11,7,8,112",
        "Player,Bid,Won,Total,Opponent,Opp bid,Opp won,Opp total\nAnn,7,8,71,Bob,4,5,41\nAnn,6,5,11,Bob,7,8,112",
        "Hand,Player,Bid,Won,Total\n2,Ann,6,5,11\n,Bob,7,8,112\n1,Ann,7,8,71\n,Bob,4,5,41",
        HEADER[5:] + "6,5,11,7,8,112\n7,8,71,4,5,41",
        HEADER.strip() + ",Cat bid,Cat tricks,Cat total\n" + TWO_HANDS,
    ],
)
def test_more_ways_to_write_the_same_game(content):
    assert events(content) == events(HEADER + TWO_HANDS)


def test_scorekeeping_programs_spellings():
    assert events(CLEAN.replace("BN", "dbl") + "5,?,?,?,?,?,?\n") == events(CLEAN)
    [game] = games(HEADER + TWO_HANDS + "3,5,?,?,6,?,?\n")
    assert (game.findings, game.open_hand.number) == ((), 3)


def test_team1_is_read_as_team_1_is():
    sheet = "Round,Team1Bid,Team1Tricks,Team2Bid,Team2Tricks\n1,7,8,4,5\n"
    with pytest.raises(SpadesError, match="Team 1=Ann"):
        read(sheet)
    assert results(sheet, names=TEAMS) == [("Us v Them", (71, 41), None)]


def test_a_final_score_beside_the_points_is_checked():
    header = "Hand,Ann bid,Ann won,Ann points,Ann final score,Bob bid,Bob won,Bob points,Bob final score\n"
    [game] = games(header + "1,7,8,71,71,4,5,41,41\n2,6,5,-60,999,7,8,71,112\n")
    assert [(found.hand, found.mismatch.expected) for found in game.findings] == [(2, 11)]
    [repeated_in_each_row] = games(header + "1,7,8,71,11,4,5,41,112\n2,6,5,-60,11,7,8,71,112\n")
    assert not repeated_in_each_row.findings


def test_two_columns_that_mean_the_same_are_both_checked():
    header = "Ann bid,Ann won,Ann score,Ann total,Bob bid,Bob won\n"
    [game] = games(header + "7,8,71,71,4,5\n6,5,11,11,7,8\n5,6,63,62,6,7\n")
    assert [found.mismatch.written for found in game.findings] == [63]


def test_a_score_that_cannot_be_placed_is_in_the_audits_first_line_even_after_import(cli):
    Path("pad.csv").write_text(CLEAN.replace("total", "punkte"))
    assert "unchecked" in cli("import", "pad.csv").out.splitlines()[-1]
    assert "'Ann punkte' and 'Bob punkte' went unchecked" in cli("audit").out.splitlines()[0]


def test_a_second_bid_column_is_listed_as_left_out():
    sheet = "Round,Player,Bid,Adjusted bid,Tricks\n1,Ann,7,7,8\n1,Bob,4,4,5\n"
    assert results(sheet) == [("Ann v Bob", (71, 41), None)] and "Left out: column 'Adjusted bid'" in said(sheet)


def test_a_skipped_number_is_a_missing_hand_and_the_pad_is_not_blamed():
    sheet = HEADER + "1,7,8,71,4,5,41\n3,5,6,62,6,7,173\n4,5,6,113,6,7,235\n"
    [game] = games(sheet)
    assert "Hand 2 is missing" in said(sheet)
    assert [(found.hand, found.mismatch.written) for found in game.findings] == [(4, 235)]
    [no_tricks] = games("Hand,Ann bid,Ann total,Bob bid,Bob total\n1,7,71,4,41\n3,5,62,6,173\n4,5,113,6,234\n")
    assert (no_tricks.findings, no_tricks.hands[3].tricks_of(0)) == ((), 6)


def test_a_pad_with_each_hands_points_and_no_tricks():
    [game] = games("Ann bid,Ann score,Bob bid,Bob score\n7,71,4,41\n6,-60,7,71\n5,51,6,61\n")
    assert (game.findings, game.standing.totals, game.timeline.game.format) == ((), (62, 173), 2)


@pytest.mark.parametrize(
    ("cells", "totals", "found"),
    [
        ("yes,", (152, 51), []),
        ("no,-48", (-48, 51), []),
        ("failed,-147", (-147, 51), []),
        ("no,", (0, 0), ["tally_mismatch"]),
    ],
)
def test_a_nil_kept_only_as_made_or_failed(cells, totals, found):
    [game] = games(f"Us bid,Us books,Cat nil made,Us total,Them bid,Them books\n5+N Cat,7,{cells},5,6\n", names=TEAMS)
    assert (game.standing.totals, codes(game)) == (totals, found)


CLUB = "Date,Round,Table,Hand,Team,Bid,Books,Score,Team,Bid,Books,Score\n"


def test_names_in_cells_change_from_game_to_game_and_tables_rows_may_be_mixed():
    rows = [
        "2026-09-03,1,1,1,Ann & Cat,7,8,71,Bob and Dan,4,5,41",
        "2026-09-03,1,2,1,Eve+Fay,5,4,-50,Gus/Hal,7,9,72",
        "2026-09-03,1,1,2,Cat & Ann,6,5,11,Bob and Dan,7,8,112",
    ]
    first, second = games(CLUB + "\n".join(rows))
    assert (first.seating.players, first.standing.totals) == (FOUR, (11, 112))
    assert (second.seating.players, second.standing.totals) == (("Eve", "Gus", "Fay", "Hal"), (-50, 72))


@pytest.mark.parametrize(
    "rows",
    [
        "1,Ann,Cat,7,8\n1,Bob,Dan,4,5",
        "1,Ann,Cat,3,4\n1,Cat,Ann,4,4\n1,Bob,Dan,2,2\n1,Dan,Bob,2,3",
    ],
)
def test_player_and_partner(rows):
    assert results("Hand,Player,Partner,Bid,Won\n" + rows) == [("Ann & Cat v Bob & Dan", (71, 41), None)]


def test_one_game_that_cannot_be_read_is_named_and_skip_bad_takes_the_rest(cli, home):
    rows = ["1,1,Ann & Cat,7,8,71,Bob & Dan,4,5,41", "1,2,Fay & Eve,6,5,11,Bob & Dan,7,8,112"]
    rows += ["2,1,Ann & Bob,7,8,71,Cat & Dan,4,5,41"]
    Path("club.csv").write_text(CLUB + "".join(f"2026-09-03,1,{row}\n" for row in rows))
    refusal = cli("import", "club.csv", status=2).err
    assert "row 3: Fay & Eve takes the place of Ann & Cat" in refusal and "--skip-bad" in refusal
    assert not (home / "games").exists()
    assert "1 new" in cli("import", "club.csv", "--skip-bad").out
    report = audit_report("club.csv")
    assert (len(report["games"]), [error["line"] for error in report["errors"]]) == (1, [3])


@pytest.mark.parametrize(
    "content",
    [
        "Date,Round,Table,Team 1,Team 2,Score 1,Score 2,Winner\n2026-09-03,1,1,Ann & Cat,Bob & Dan,335,516,Bob & Dan",
        "Date,Home,Away,Away score,Home score,Venue\n2026-09-03,Ann & Cat,Bob & Dan,516,335,The hall",
        "Date,Red,Pts,Blue,Pts,Won by\n2026-09-03,Ann & Cat,335,Bob & Dan,516,Blue",
        "Date,Player,Partner,Score,Player,Partner,Score\n2026-09-03,Ann,Cat,335,Bob,Dan,516",
        "Date,Us,Them,Result\n2026-09-03,Ann & Cat,Bob & Dan,335-516",
        "Date,Us,Them,For,Against\n2026-09-03,Ann & Cat,Bob & Dan,335,516",
        "Date,Game,Team,Score\n2026-09-03,1,Ann & Cat,335\n,,Bob & Dan,516",
        "Date,Ann & Cat score,Bob & Dan score\n2026-09-03,335,516\n2026-09-10,,\nTotal,335,516",
    ],
)
def test_results_only(content):
    [game] = games(content)
    assert results(content) == [("Ann & Cat v Bob & Dan", (335, 516), "Bob & Dan")]
    assert (game.hands, game.timeline.game.date, game.timeline.game.format) == ((), date(2026, 9, 3), 2)


def test_a_named_winner_with_the_lower_score_stands_and_is_pointed_out():
    sheet = "Team 1,Team 2,Score 1,Score 2,Winner\nAnn,Bob,335,516,Ann\nAnn,Bob,400,400,\n"
    assert [winner for *_, winner in results(sheet)] == ["Ann", None]
    assert "Row 2 names Ann as the winner, with the lower score" in said(sheet)


def test_a_winner_with_no_scores_has_no_margin(cli):
    Path("won.csv").write_text("Date,Winner,Loser\n2026-09-03,Bob,Ann\n")
    cli("import", "won.csv")
    best = cli("stats", "players", "--format", "json").json[0]
    assert (best["player"], best["wins"], best["mean_margin"]) == ("Bob", 1, None)


def test_a_summary_of_the_same_games_is_not_counted_again():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for line in CLEAN.splitlines():
        book.active.append(line.split(","))
    summary = book.create_sheet("Results")
    summary.append(["Game", "Ann score", "Bob score"])
    summary.append([1, -79, 172])
    book.save(out)
    assert len(games(out.getvalue())) == 1 and "[Results]" in said(out.getvalue())


def xlsx_with(old, new, rows=None):
    rows = rows or [["Date", *HEADER.strip().split(",")], [46095, 1, 7, 8, 71, 4, 5, 41]]
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(as_xlsx(rows))) as source, zipfile.ZipFile(out, "w") as changed:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            changed.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


def test_what_a_formula_shows_is_what_is_read():
    assert not games(xlsx_with(b"<v>71</v>", b"<v>70.99999999999999</v>"))[0].findings
    blank = b'</row><row r="3"><c r="E3" t="str"><f>IF(1,"","")</f><v></v></c></row></sheetData>'
    assert "Read as empty" not in said(xlsx_with(b"</row></sheetData>", blank))


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def dated_book(day):
    book = openpyxl.Workbook()
    book.active.append(["Date", *HEADER.strip().split(",")])
    book.active.append([day, 1, 7, 8, 71, 4, 5, 41])
    return book


def test_dates_that_count_from_1904_and_a_wide_hidden_worksheet():
    book = dated_book(44633)
    book.epoch = CALENDAR_MAC_1904
    hidden = book.create_sheet("lookup")
    hidden["ZZ1"], hidden.sheet_state = 1, "hidden"
    assert games(saved(book))[0].timeline.game.date == date(2026, 3, 14)


def test_windows_text_with_quotes_and_dashes_is_not_taken_for_mac_text():
    sheet = "O’Neil bid,O’Neil won,José bid,José won,José total,Notes\n6,8,7,5,–70,“ouch”\n"
    assert results(sheet.encode("cp1252")) == [("O’Neil v José", (62, -70), None)]
    assert results(sheet.encode("mac-roman"), encoding="mac-roman") == [("O’Neil v José", (62, -70), None)]
    with pytest.raises(SpadesError, match=r"not a whole number.*read as cp1252.*--encoding, such as mac-roman"):
        read(sheet.encode("mac-roman"))


def impossible_date():
    book = dated_book(-(10**12))
    book.active["A2"].number_format = "yyyy-mm-dd"
    return saved(book)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace("Bob total", "Bbo total"), "heading 'Bbo total'"),
        ("Round,Ann bid,Ann won,Cat bid,Cat won,Team score\n1,3,4,2,2,51\n2,4,3,3,3,-19\n", "other team"),
        ("Hand,Bid 1,Won 1,Bid 2,Won 2\n1,7,8,4,5\n", "called 1 and 2"),
        ("Hand,Ann,Bob\n1,8/7,5/4\n2,5/3,8/7\n3,6/5,7/5\n", "wrong way round"),
        ("Hand,Ann score,Bob score\n1,71,41\n", "no bid column"),
        ("Hand,Ann bid,Ann total,Bob bid,Bob total\n1,7,,4,\n2,6,11,7,112\n", "needs its score"),
        (HEADER + BODY.replace("1,7,", "1,2026-07-08,"), "turns 7/8 into a date"),
        ("Team 1,Team 2,Score 1,Score 2,Winner\nAnn,Bob,335,516,Cat\n", "winner 'Cat' is not Ann or Bob"),
        ("Team 1,Team 2,Score 1,Score 2\nAnn & Cat,Bob,335,516\n", "needs two teams of two"),
        (impossible_date, "damaged"),
        (lambda: as_xls([["Hand"]])[:700], "damaged"),
        (lambda: as_ods([["Hand"], [1]], last_row_repeats=10**9), "100,000 rows"),
        (lambda: ("1," * 99 + "1\n") * 50_001, "5,000,000 cells"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_what_makes_no_sense_is_refused_with_its_true_cause(content, words, capfd):
    with pytest.raises(SpadesError, match=words):
        read(content() if callable(content) else content)
    assert not capfd.readouterr().err


SINGLES = "Date,Team 1,Team 2,Score 1,Score 2\n"


def days(content):
    return [game.timeline.game.date.day for game in games(content)]


def test_a_row_of_sums_and_an_unplayed_fixture_are_no_games():
    sheet = "Date,Ann score,Bob score\n2026-10-01,510,320\n2026-10-08,410,520\n,920,840\n2026-10-15,0,0\n"
    assert days(sheet) == [1, 8] and "rows 4" in said(sheet)


def test_a_date_in_a_row_of_its_own_is_that_of_the_games_beneath():
    assert days(SINGLES + "2026-10-01,Ann,Bob,510,320\n2026-10-08\n,Eve,Fay,500,200\n") == [1, 8]
    assert days(f"Thursday 1 October 2026\n{HEADER}{TWO_HANDS}8 Oct 2026\n{TWO_HANDS}") == [1, 8]


def test_a_sheet_that_was_sorted_by_hand():
    rows = [f"2026-10-0{day},{row}\n" for row in TWO_HANDS.splitlines() for day in (1, 8)]
    assert [game.standing.totals for game in games("Date," + HEADER + "".join(rows))] == [(11, 112)] * 2


def test_a_result_that_is_written_from_both_sides_counts_once():
    sheet = "Date,Player,Opponent,Score,Opponent score\n2026-10-01,Ann,Bob,510,320\n2026-10-01,Bob,Ann,320,510\n"
    assert days(sheet) == [1] and "a copy" in said(sheet)


@pytest.mark.parametrize(
    ("content", "winners"),
    [
        ("Date,Ann score,Bob score,Cat score,Dan score\n2026-10-08,520,520,300,300", ["Ann & Bob"]),
        ("Date,Player,Opponent,Result\n2026-10-08,Ann,Bob,L", ["Bob"]),
        ("Date,Loser,Winner,Score\n2026-10-08,Bob,Ann,510-320", ["Ann"]),
        (f"{SINGLES.strip()},,{SINGLES}2026-10-01,Ann,Bob,510,320,,2026-10-08,Cat,Dan,100,500", ["Ann", "Dan"]),
    ],
)
def test_more_lists_of_results(content, winners):
    assert [winner for *_, winner in results(content)] == winners and "lower score" not in said(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Date,Round,Ann score,Bob score\n2026-10-01,1,61,51\n2026-10-01,2,102,122\n", "could be running totals"),
        ("Date,Player 1,Player 2,Player 3,Player 4,Score 1,Score 2\n2026-03-01,A,B,C,D,510,320\n", "who are partners"),
        ("Date,Team 1,Team 2,Score\n2026-03-01,Ann,Bob,510\n2026-03-01,Ann,Bob,510-320\n", "both sides"),
    ],
)
def test_results_that_would_be_a_guess(content, words):
    with pytest.raises(SpadesError, match=words):
        raise read(content).refused[0]


def test_cells_like_7_8_turned_and_beside_real_bid_columns():
    assert results("Player,Hand 1,Hand 2\nAnn,7/8,6/5\nBob,4/5,7/8\n") == [("Ann v Bob", (11, 112), None)]
    assert events(f"Played,{HEADER}3/1,1,7,8,71,4,5,41\n") == events(HEADER + "1,7,8,71,4,5,41\n")


def test_the_pads_totals_carry_the_game_across_a_missing_hand():
    [game] = games(HEADER + "1,7,8,71,4,5,41\n3,5,6,202,6,7,173\n4,5,6,153,6,7,234\n", rules={"target": 230})
    assert (game.findings, game.standing.totals, game.winner_name) == ((), (153, 234), "Bob")


@pytest.mark.parametrize("blank", [0, 1, 2])
def test_a_hand_whose_number_is_left_blank_is_not_missing(blank):
    rows = ["1,7,8,71,4,5,41", "2,6,5,11,7,8,112", "3,5,6,62,6,7,173", "4,5,6,113,6,7,234"]
    whole = events(HEADER + "\n".join(rows))
    rows[blank] = rows[blank][1:]
    assert events(HEADER + "\n".join(rows)) == whole


def test_a_row_of_sums_that_adds_up_the_hands_numbers_is_left_out():
    rows = "".join(f"2026-10-01,{row}\n" for row in TWO_HANDS.split())
    assert events(f"Date,{HEADER}{rows}Total,3,13,13,82,11,13,153\n") == events(f"Date,{HEADER}{rows}")


def test_an_error_cell_is_remarked_on_in_ods_and_xls():
    rows = [HEADER.strip().split(","), [1, 7, 8, 71, 4, 5, 41], [2, 6, 5, 11, 7, 8, 112]]
    cell = b'<table:table-cell office:value-type="float" office:value="112"/>'
    error = (
        b'<table:table-cell table:formula="of:=1/0" office:value-type="string" office:string-value="" '
        b'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>'
    )
    ods = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(as_ods(rows))) as source, zipfile.ZipFile(ods, "w") as changed:
        for name in source.namelist():
            changed.writestr(name, source.read(name).replace(cell, error))
    book, xls = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Scores")
    for number, row in enumerate([*rows[:2], rows[2][:-1]]):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    sheet.row(2).set_cell_error(6, "#DIV/0!")
    book.save(xls)
    assert all("Read as empty: 1 cell" in said(content.getvalue()) for content in (ods, xls))
    assert not any("Read as empty" in said(content) for content in (as_ods(rows), as_xls(rows)))
