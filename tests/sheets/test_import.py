import csv
import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from spades_log import audit_report
from spades_log.errors import SpadesError
from spades_log.game.seating import Names
from spades_log.referee.judge import judge
from spades_log.sheets.convert import read_sheet
from spades_log.sheets.options import SheetOptions
from spades_log.text import detect_encoding
from tests.helpers import FOUR, SAMPLES, TWO, placed

HEADER = "Hand,Ann bid,Ann tricks,Ann total,Bob bid,Bob tricks,Bob total\n"
BODY = "1,7,8,71,4,5,41\n2,Nil,0,171,9,13,135\n3,BN,2,-29,4,11,82\n4,5,4,-79,9,9,172\n"
CLEAN = HEADER + BODY
ROWS = [line.split(",") for line in BODY.splitlines()]
BY_PLAYER = [(row[0], name, *row[start : start + 3]) for row in ROWS for name, start in (("Ann", 1), ("Bob", 4))]


FOUR_ALONE = (
    "Hand," + ",".join(f"{name} bid,{name} tricks,{name} total" for name in FOUR) + "\n1,2,2,20,4,5,41,3,1,-30,3,5,32\n"
)


def as_csv(rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def read(content, name="sheet.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sheet(name, SheetOptions(**options))


def first_game(sheet):
    return judge(sheet.games[0].timeline())


def events(content, **options):
    return [game.events for game in read(content, **options).games]


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


SAME_GAME = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", ";;\r\n"),
    "spaces": CLEAN.replace(",", ", "),
    "a title and empty rows": "Friday spades, 2026\n\n,,,\n" + CLEAN.replace("\n", "\n\n"),
    "totals and unplayed hands": CLEAN + "5,,,-79,,13,172\n6,,,,,,\nTotal,12,14,-79,26,38,172\nBob is ahead!\n",
    "an unlabelled sum": CLEAN + ",12,14,,26,38,\n",
    "other words": "Round,Bid (Ann),Books (Ann),Running total (Ann),bob_bid,BOB_TRICKS_WON,Bob's score\n".replace(
        "bob_", "Bob_"
    ).replace("Running total", "Score")
    + BODY,
    "lower case": HEADER.lower().replace(" ", "_") + BODY.lower(),
    "no hand column": "".join(line.split(",", 1)[1] + "\n" for line in CLEAN.splitlines()),
    "a notes column": HEADER.replace("\n", ",Notes\n") + BODY.replace("41\n", '41,"pizza, then\nmore"\n'),
    "spellings": CLEAN.replace("-29", "(29)").replace("-79", "−79").replace("Nil", "N").replace("BN", "Double Nil"),
    "decimals": CLEAN.replace("7,8,71", "7.0,８,71.00").replace("135", "1.35E+02"),
    "names above": ",Ann,,,Bob,,\nHand,Bid,Got,Score,Bid,Got,Score\n" + BODY,
    "names centred above": "Hand,,Ann,,,Bob,\n,Bid,Got,Score,Bid,Got,Score\n" + BODY,
    "names beneath": "Hand,Bid,,Took,,Total,\n,Ann,Bob,Ann,Bob,Ann,Bob\n"
    + as_csv([r[i] for i in (0, 1, 4, 2, 5, 3, 6)] for r in ROWS),
    "a row for each player": "Hand,Player,Bid,Tricks,Total\n" + as_csv(BY_PLAYER),
    "sorted by player": "Hand,Player,Bid,Tricks,Total\n" + as_csv(sorted(BY_PLAYER, key=lambda row: row[1])),
    "merged hand numbers": "Hand,Player,Bid,Tricks,Total\n"
    + as_csv((n * (who == "Ann"), who, *r) for n, who, *r in BY_PLAYER),
    "a plain Score after each player": HEADER.replace("Ann total", "Score").replace("Bob total", "Score") + BODY,
    "scores under bare names": HEADER.replace(" total", "") + BODY,
    "unplayed hands filled with 0": CLEAN + "5,0,0,-79,0,0,172\n",
    "a Nil column": HEADER.replace("\n", ",Ann nil?\n")
    + as_csv(
        [r[0], r[1] * r[1].isdigit(), *r[2:], mark] for r, mark in zip(ROWS, ["no", "x", "Blind", ""], strict=True)
    ),
    "a page break": CLEAN.replace("3,BN", HEADER + "3,BN"),
    "xlsx": workbook(
        Scores=[[], [None, *HEADER.strip().split(",")], *([None, float(r[0]), *r[1:]] for r in ROWS)],
        Rules=[["Bid", "Tricks", "Points"], [4, 5, 41]],
    ),
}


@pytest.mark.parametrize("content", SAME_GAME.values(), ids=SAME_GAME)
def test_a_sheet_saved_or_laid_out_another_way_gives_the_same_log(content):
    assert events(content) == events(CLEAN)


def test_the_clean_sheet_is_a_clean_game():
    record = first_game(read(CLEAN))
    assert (record.findings, record.standing.totals, record.hands[2].moves.bidding.blind_nil_seats) == (
        (),
        (-79, 172),
        [0],
    )


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Zoë"), ("cp1252", "O’Neil"), ("cp1252", "José"), ("cp1252", "Chloé")]
)
def test_an_old_encoding_is_read_and_named_with_its_accented_names(encoding, name):
    sheet = read(CLEAN.replace("Ann", name).encode(encoding))
    assert sheet.games[0].events[0].players == (name, "Bob")
    assert f"read as {encoding}, which gives {name}. If a name looks wrong, give --encoding" in " ".join(sheet.notes())


@pytest.mark.parametrize(("encoding", "name"), [("mac-roman", "Zoë"), ("cp1251", "Иван"), ("cp1250", "Łukasz")])
def test_a_guess_at_the_encoding_shows_the_names_that_it_gave_and_the_flag_overrules_it(cli, encoding, name):
    Path("old.csv").write_bytes(CLEAN.replace("Ann", name).encode(encoding))
    guessed = cli("audit", "old.csv", "--json").json
    assert f"which gives {guessed['games'][0]['players'][0]}. " in guessed["warnings"][0]["message"]
    told = cli("audit", "old.csv", "--json", "--encoding", encoding).json
    assert told["games"][0]["players"] == [name, "Bob"] and "--encoding" not in told["warnings"][0]["message"]


@pytest.mark.parametrize(
    "text", ["Date,Ann bid,Ann won,Bob bid,Bob won\n2026-03-04,7,8,4,5\n", CLEAN, CLEAN.replace("Ann", "Zoë")]
)
def test_plain_and_unicode_text_is_never_called_a_guess(text):
    assert "--encoding" not in " ".join(read(text.encode()).notes())


def test_an_accent_far_down_a_long_unicode_or_windows_sheet_is_seen():
    for encoding in ("utf-8", "cp1252"):
        assert detect_encoding((CLEAN * 5000 + "Müller und Jürgen").encode(encoding)) == encoding


@pytest.mark.parametrize("data", [bytes(range(256)) * 4, b"\xff\xfeA\x00\x00\xd8x"])
def test_a_file_that_is_not_text_is_refused(data):
    with pytest.raises(SpadesError, match="--encoding"):
        read(data)


@pytest.mark.parametrize("name", ["[/b]", "O'Neil", "=1+1", "Player 1", "Mary Ann", "李"])
def test_any_name_stays_whole(name):
    assert events(CLEAN.replace("Ann", name))[0][0].players == (name, "Bob")


@pytest.mark.parametrize("sample", ["sheet.csv", "sheet.xlsx"])
def test_the_sample_sheets_give_the_disputed_games_answer_at_their_row(sample):
    [log], [sheet] = (audit_report(SAMPLES / name)["games"] for name in ("disputed.jsonl", sample))
    assert sheet["hands"] == log["hands"]
    [finding] = sheet["findings"]
    assert (finding["causes"], finding["line"] - finding["hand"]) == (
        log["findings"][0]["causes"],
        4 if "xlsx" in sample else 1,
    )


@pytest.mark.parametrize(
    ("bags", "words"), [("1,5,2,2", "running count"), ("1,4,7,0", "each hand's bags"), ("1,5,12,12", "so far")]
)
def test_score_and_bags_take_the_reading_that_fits_and_say_so(bags, words):
    figures = zip(ROWS, ["71", "100", "-200", "-50"], bags.split(","), strict=True)
    sheet = read(
        "Ann bid,Ann won,Ann score,Bob bid,Bob won,Bob bags\n" + as_csv([*r[1:3], p, *r[4:6], b] for r, p, b in figures)
    )
    assert "each hand's points" in " ".join(sheet.notes()) and words in " ".join(sheet.notes())
    assert not first_game(sheet).findings


@pytest.mark.parametrize(
    "content",
    [
        CLEAN + BODY,
        CLEAN + "\nGame 2\n" + CLEAN.replace("Bob", "Cat"),
        "Game," + HEADER[5:] + as_csv([game * (row[0] == "1"), *row[1:]] for game in "12" for row in ROWS),
        "Date," + HEADER[5:] + as_csv([day, *row[1:]] for day in ("2026-03-14", "2026-03-21") for row in ROWS),
        HEADER[5:] + "Game 2\n".join([as_csv(row[1:] for row in ROWS)] * 2),
        "Hand,Player,Bid,Tricks,Total\n" + as_csv(BY_PLAYER) + as_csv(BY_PLAYER).replace("Ann", "Cat"),
        workbook(One=[HEADER.strip().split(","), *ROWS], Two=[HEADER.strip().split(","), *ROWS]),
    ],
    ids=["numbers restart", "header repeats", "game column", "dates", "labels", "other players", "worksheets"],
)
def test_several_games_are_told_apart(content):
    records = [judge(game.timeline()) for game in read(content).games]
    assert [record.standing.totals for record in records] == [(-79, 172)] * 2
    assert records[0].id != records[1].id


def test_a_dealer_column_a_score_carried_in_and_a_hand_in_progress():
    record = first_game(
        read("Hand,Dealer,Ann bid,Ann won,Ann total,Bob bid,Bob won\nStart,,,,200,,\n1,b,7,8,271,4,5\n2,Bob,3,,,6,\n")
    )
    assert [(hand.moves.dealer, bool(hand.scores)) for hand in record.hands] == [(1, True), (1, False)]
    assert (record.findings, record.standing.totals) == ((), (271, 41))


def dated(*days):
    return "Date," + HEADER + "".join(f"{day},{line}\n" for day in days for line in BODY.splitlines())


def test_one_clear_date_or_an_option_settles_day_and_month():
    assert events(dated("3/4/26", "25/4/26"))[0][0].date == date(2026, 4, 3)
    assert events(dated("46095")) == events(dated("2026-03-14"))
    assert events(dated("3/4/26"), day_first=False)[0][0].date == date(2026, 3, 4)


def far_off_cell():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["XFD1048576"] = 1
    book.save(out)
    return out.getvalue()


def packed_too_well():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * (65 << 20))
    return out.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace("1,7,", "1,7?,"), r"row 2: Column B: '7\?' is not a bid"),
        (CLEAN.replace("1,7,8", "1,7,"), "row 2: Column C: There is no count of tricks for Ann"),
        (CLEAN.replace("1,7,8", "1,,8"), "row 2: Column B: There is no bid for Ann"),
        (CLEAN.replace("1,7,8", "1,7,8.5"), "Column C: '8.5' is not a count"),
        (CLEAN.replace("171", "#REF!"), "row 3: Column D"),
        (CLEAN.replace("2,Nil", ",,,-29,,,41\n2,Nil"), "row 3: This row has a score but no bids"),
        (CLEAN.replace("4,5,4,-", "2,5,4,-"), "Put the hands in order"),
        (CLEAN.replace("41\n", '41,"oops\n'), "never closed"),
        (CLEAN.replace("Ann total", "Ann books"), "also headed"),
        (CLEAN.replace("Ann", "Us").replace("Bob", "Them"), "--players"),
        (dated("3/4/26"), "row 2: Column A.*--day-first"),
        ("Hand,Player,Bid,Won\n1,A,4,4\n1,B,4,4\n1,C,4,5\n1,D,1,0\n1,E,1,0\n", "two, three or four"),
        (FOUR_ALONE, "add --rule solo=true"),
        (HEADER + "1,,7,70,,6,60\n", "first_hand=itself"),
        ((SAMPLES / "blank-sheet.csv").read_text(), "no hand is filled in"),
        ("", "No header"),
        (workbook(One=[[1]])[:300], "damaged"),
        (far_off_cell, "256 columns"),
        (packed_too_well, "64 MiB"),
        (lambda: HEADER + "1\n" * 100_001, "100,000 rows"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_a_sheet_that_cannot_be_read_names_the_place_and_the_cause(content, words):
    with pytest.raises(SpadesError, match=words):
        read(content() if callable(content) else content)


def test_team_columns_with_a_nil_beside_the_bid(cli):
    sheet = "Hand,Us bid,Us books,Cat books,Us total,Them bid,Them books,Them total\n"
    sheet += "1,4+N Cat,5,0,141,7,8,71\n2,6,6,,201,6,7,132\n"
    Path("pad.csv").write_text(sheet)
    players = ("--players", "Us=Ann+Cat,Them=Bob+Dan")
    assert "Nothing wrong was found in any game" in cli("import", "pad.csv", *players).out
    assert cli("audit", "--json").json["games"][0]["totals"] == {"Us": 201, "Them": 132}
    Path("pad.csv").write_text(sheet.replace("5,0,141", "5,,141"))
    assert cli("audit", "pad.csv", *players, "--json").json["games"][0]["hands"][0]["tricks"]["Cat"] == 0
    Path("pad.csv").write_text(sheet.replace("5,0,141", "5,,").replace("8,71", "8,"))
    assert "Cat tricks" in cli("import", "pad.csv", *players, status=2).err


def test_import_writes_nothing_on_an_error_and_overwrites_only_when_forced(cli):
    Path("bad.csv").write_text(CLEAN.replace("1,7,", "1,7?,"))
    cli("import", "bad.csv", "--out", "log.jsonl", status=2)
    assert not Path("log.jsonl").exists()
    Path("log.jsonl").write_text("mine")
    cli("import", SAMPLES / "sheet.csv", "--out", "log.jsonl", status=2)
    assert Path("log.jsonl").read_text() == "mine"
    assert (
        "1 of 1 game has something wrong" in cli("import", SAMPLES / "sheet.csv", "--out", "log.jsonl", "--force").out
    )


@pytest.mark.parametrize(
    ("edited", "status"),
    [
        (CLEAN, 0),
        (CLEAN + "5,4,4,-39,9,9,262\n", 0),
        (CLEAN.replace("-79", "-80"), 2),
        (CLEAN.replace("1,7,8", "1,6,8"), 2),
        (
            CLEAN.replace("1,7,8", "0,3,3,30,9,10,91\n1,7,8")
            .replace("0,3,3", "1,3,3")
            .replace("\n1,7", "\n,7")
            .replace("\n2,", "\n,")
            .replace("\n3,", "\n,")
            .replace("\n4,", "\n,"),
            2,
        ),
        (CLEAN[: CLEAN.index("3,BN")], 2),
        (dated("2026-03-14"), 2),
    ],
    ids=["same", "extended", "total corrected", "first hand corrected", "hand inserted", "cut short", "dated"],
)
def test_an_edited_sheet_never_counts_twice(cli, edited, status):
    for name, content in (("old", CLEAN), ("new", edited)):
        Path("pad.csv").write_text(content)
        cli("import", "pad.csv", "--out", f"{name}.jsonl")
    cli("load", "old.jsonl")
    cli("load", "new.jsonl", status=status)
    assert len(cli("sql", "FROM games", "--format", "json").json) == 1
    cli("load", "new.jsonl", "--replace")
    [stored] = cli("sql", "FROM games", "--format", "json").json
    assert stored["hands"] == len(edited.splitlines()) - 1


def test_two_games_that_only_look_alike_can_both_be_kept(cli):
    Path("pad.csv").write_text(dated("2026-03-14", "2026-03-21"))
    cli("import", "pad.csv", "--out", "log.jsonl")
    assert "--keep-both" in cli("load", "log.jsonl", "--replace", status=2).err
    cli("load", "log.jsonl", "--keep-both")
    assert "2 unchanged" in cli("load", "log.jsonl").out


def test_with_a_row_for_each_player_a_finding_names_that_players_row():
    [game] = read("Hand,Player,Bid,Tricks,Total\n1,Ann,7,8,71\n1,Bob,4,5,40\n").games
    assert placed(judge(game.timeline())) == [("score_mismatch", 3)]


def test_a_game_first_imported_with_only_its_opening_bids_never_counts_twice(cli):
    for name, content in (("old", HEADER + "1,7,,,4,,\n"), ("new", CLEAN)):
        Path("pad.csv").write_text(content)
        cli("import", "pad.csv", "--out", f"{name}.jsonl")
    assert "--replace" in cli("load", "old.jsonl", "new.jsonl", status=2).err
    assert "1 replaced" in cli("load", "new.jsonl", "--replace").out


def test_new_names_over_the_same_columns_are_new_players():
    sheet = read(SAME_GAME["names above"] + "\n,Cat,,,Dan\n" + BODY)
    assert [game.events[0].players for game in sheet.games] == [("Ann", "Bob"), ("Cat", "Dan")]


def test_what_was_not_read_is_said():
    notes = " ".join(read(CLEAN.replace("total", "punkte")).notes())
    assert "Left out: columns 'Ann punkte' and 'Bob punkte'" in notes and "no written score" in notes


@pytest.mark.parametrize(
    "content",
    [
        "Ann bid,Ann won,Cat bid,Cat won,Score,Bob bid,Bob won,Dan bid,Dan won,Score\n3,4,4,4,71,2,2,2,3,41\n",
        "Ann bid,Ann won,Cat bid,Cat won,Ann & Cat total,Bob bid,Bob won,Dan bid,Dan won\n3,4,4,4,71,2,2,2,3\n",
        "Team,Player,Bid,Won\nUs,Ann,3,4\nUs,Cat,4,4\nThem,Bob,2,2\nThem,Dan,2,3\n",
        "Player,Bid,Won,Total\nAnn,3,4,71\nCat,4,4,71\nBob,2,2,41\nDan,2,3,41\n",
        "Player,Bid,Won,Total\nAnn,3,4,71\nBob,2,2,41\nCat,4,4,71\nDan,2,3,41\n",
    ],
)
def test_the_sheet_itself_shows_who_are_partners(content):
    record = first_game(read(content))
    assert (record.seating.players, record.standing.totals, record.findings) == (FOUR, (71, 41), ())


def test_players_names_placeholder_columns():
    assert events(CLEAN.replace("Ann", "P1").replace("Bob", "Player 2"), names=Names(TWO)) == events(CLEAN)


def test_beside_a_total_the_points_may_leave_out_the_bags():
    header = ",Ann,,,,,,Bob\nHand,Bid,Won,Points,Bags,Total bags,Total,Bid,Won\n"
    assert not first_game(read(header + "1,7,8,70,1,1,71,4,5\n2,5,7,50,2,3,123,6,6\n")).findings


def test_a_nil_marked_in_a_teams_column_is_refused_rather_than_dropped():
    sheet = "Hand,Us bid,Us nil,Us books,Them bid,Them books\n1,4,Cat,5,7,8\n"
    with pytest.raises(SpadesError, match=r"row 2: Column C.*4\+N Cat"):
        read(sheet, names=Names(FOUR, ("Us", "Them")))


@pytest.mark.parametrize(
    ("content", "rules", "totals"),
    [
        ("Ann bid,Ann won,Bob bid,Bob won,Cat bid,Cat won\n14,15,1,0,Nil,2\n,,,,,17\n", {}, (141, -10, -98)),
        (FOUR_ALONE, {"solo": True}, (20, 41, -30, 32)),
        (
            HEADER + "1,,7,70,,6,60\n2,6b,7,191,board,6,102\n",
            {"first_hand": "itself", "blind_bid": 6, "min_bid": 4},
            (191, 102),
        ),
        (HEADER + "1,7,7,70,6,6,60\n2,Blind 6,5,10,5,8,113\n", {"first_hand": "itself", "blind_bid": 6}, (10, 113)),
        ("Ann bid,Ann blind,Ann won,Bob bid,Bob won\n6,x,7,5,6\n", {"blind_bid": 6}, (121, 51)),
    ],
)
def test_every_tables_game_can_be_imported(content, rules, totals):
    game = first_game(read(content, rules=rules))
    assert (game.standing.totals, game.findings, game.timeline.game.format) == (totals, (), 2)
