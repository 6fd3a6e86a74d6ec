import subprocess
import sys
import warnings
from datetime import date
from pathlib import Path

import pytest

import spades_log as sl
from spades_log.store import PUBLIC_TABLES
from tests.helpers import COMMAND, SAMPLES, TWO, save, simulated

SEASON = SAMPLES / "season.jsonl"
SHEET = "Date,Ann bid,Ann won,Bob bid,Bob won\n3/4/26,7,8,4,5\n"


def test_games_read_back_as_they_were_written_corrections_and_all(cli):
    games = [
        sl.Game.new(TWO).enter("4 7 5h 2h\nfix 2h qh"),
        *sl.read_games(SAMPLES / "clean.jsonl", SAMPLES / "sheet.csv"),
    ]
    sl.write_games("out/games.jsonl", iter(games))
    assert sl.read_games("out") == games
    assert [game["totals"] for game in cli("audit", "out", "--json", status=1).json["games"]] == [
        game.totals for game in games
    ]


def test_a_file_is_replaced_only_if_nothing_in_it_is_lost():
    game = sl.Game.new(TWO).bid(4)
    sl.write_games("game.jsonl", game)
    sl.write_games("game.jsonl", [longer := game.bid(7)])
    Path("notes.jsonl").write_text("my notes\n")
    for path, games in [
        ("game.jsonl", game),
        ("game.jsonl", game.bid(6)),
        ("game.jsonl", sl.Game.new(TWO)),
        ("notes.jsonl", game),
    ]:
        with pytest.raises(sl.SpadesError, match="overwrite=True"):
            sl.write_games(path, games)
    assert (sl.read_games("game.jsonl"), Path("notes.jsonl").read_text()) == ([longer], "my notes\n")
    sl.write_games("game.jsonl", game, overwrite=True)
    assert sl.read_games("game.jsonl") == [game]


def test_what_would_make_no_sound_log_is_not_written():
    game = sl.Game.new(TWO)
    for path, games in [
        ("a.jsonl", []),
        ("a.jsonl", [game.bid(3), game.bid(4)]),
        ("a.jsonl", ["x"]),
        ("a.csv", [game]),
    ]:
        with pytest.raises(sl.SpadesError):
            sl.write_games(path, games)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("sheet", "advice", "arguments"),
    [
        (SHEET, "day_first=True", {"day_first": True}),
        ("bid,won,bid,won\n7,8,4,5\n", "players=", {"players": TWO}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*no written score")
def test_a_sheets_error_names_the_argument_that_mends_it(sheet, advice, arguments):
    Path("pad.csv").write_text(sheet)
    with pytest.raises(sl.SpadesError, match=advice) as raised:
        sl.read_games("pad.csv")
    assert "--" not in str(raised.value) and raised.value.file == "pad.csv"
    with pytest.raises(sl.SpadesError, match="argument of read_games"):
        sl.connect("pad.csv")
    assert [game.totals for game in sl.read_games("pad.csv", **arguments)] == [{"Ann": 71, "Bob": 41}]


def test_a_guess_is_a_warning_and_a_plain_sheet_brings_none():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        sl.read_games(SAMPLES / "sheet.csv", SAMPLES / "clean.jsonl")
    Path("pad.csv").write_bytes(SHEET.replace("Ann", "Zoë").encode("cp1252"))
    with pytest.warns(UserWarning, match="cp1252, which gives Zoë. If a name looks wrong, give encoding="):
        sl.read_games("pad.csv", day_first=True)


@pytest.mark.parametrize("read", [sl.read_games, sl.connect, lambda path: sl.report("nil", path)])
def test_a_file_that_cannot_be_read_is_raised_with_its_place(read):
    Path("bad.jsonl").write_text((SAMPLES / "disputed.jsonl").read_text() + '{"type":"bad"}\n')
    Path("empty.jsonl").touch()
    for path, line in [("bad.jsonl", 52), ("empty.jsonl", None), ("missing.jsonl", None)]:
        with pytest.raises(sl.SpadesError) as raised:
            read(path)
        assert (raised.value.file, raised.value.line) == (path, line) and "spades-log" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "arguments", "flags"),
    [
        ("nil", {"player": "dan"}, ["--player", "dan"]),
        ("ratings", {"variant": "Two"}, ["--variant", "two"]),
        ("games", {"hands_with": "set", "seats": 2}, ["--with", "set", "--seats", 2]),
        ("head_to_head", {"since": date(2000, 1, 1), "until": "2099-01-01"}, ["--since", "2000-01-01"]),
    ],
)
def test_a_report_has_the_rows_of_the_command(cli, name, arguments, flags):
    rows = cli("stats", name, SEASON, *flags, "--format", "json").json
    assert rows and sl.report(name, SEASON, **arguments) == rows


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("nill", {}),
        ("nil", {"player": "Zed"}),
        ("nil", {"variant": "x"}),
        ("nil", {"seats": "2; --"}),
        ("nil", {"since": "x"}),
    ],
)
def test_a_report_that_makes_no_sense_is_refused(name, arguments):
    with pytest.raises(sl.SpadesError):
        sl.report(name, SAMPLES / "clean.jsonl", **arguments)


def test_with_no_paths_they_see_the_homes_games(cli):
    assert (sl.read_games(), sl.report("players")) == ([], [])
    cli("record", "--players", "Ann,Bob", "--rule", "target=70", stdin="row 7 8 / 4 5\n")
    assert [game.winner for game in sl.read_games()] == ["Ann"]
    cli("load", SAMPLES / "clean.jsonl")
    assert sl.report("players") == cli("stats", "players", "--format", "json").json
    connection = sl.connect()
    assert {name for (name,) in connection.sql("SHOW TABLES").fetchall()} >= set(PUBLIC_TABLES)
    assert connection.execute("SELECT count(*) FROM games").fetchone() == (2,)


def test_a_connection_locks_nobody_out_and_changes_nothing(cli):
    cli("load", SAMPLES / "clean.jsonl")
    connection = sl.connect()
    connection.execute("DELETE FROM games")
    subprocess.run([*COMMAND, "load", SAMPLES / "disputed.jsonl"], check=True, capture_output=True)
    assert sl.connect().execute("SELECT count(*) FROM games").fetchone() == (2,)
    assert connection.execute("SELECT count(*) FROM games").fetchone() == (0,)


@pytest.mark.filterwarnings("ignore:.*running total")
def test_a_sheet_can_be_queried_without_an_import():
    assert sl.connect(SAMPLES / "club.csv").execute("SELECT count(*) FROM games").fetchone() == (48,)


def test_a_script_with_no_main_guard_runs_once_however_many_games():
    save("many.jsonl", *(simulated(number) for number in range(1, 81)))
    Path("script.py").write_text(
        "import spades_log as sl\n"
        "print(len(sl.report('games', 'many.jsonl')), len(sl.audit_report('many.jsonl')['games']))\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "80 80\n"


def played(seed):
    return sl.play({"Ann": sl.bot("easy"), "Bob": sl.bot("easy")}, rules={"hands": 1}, seed=seed)


@pytest.mark.filterwarnings("ignore:.*A text sheet")
def test_games_count_as_their_logs_would():
    games = [played(seed) for seed in range(4)]
    sl.write_games("all.jsonl", games)
    sl.write_games("last.jsonl", games[2:])
    expected = sl.report("standings", "all.jsonl")
    assert [row["games"] for row in expected] == [4, 4]
    for sources in (
        [games],
        games,
        [iter(games)],
        [games[0], [games[1], Path("last.jsonl")]],
        [games * 2, "all.jsonl"],
    ):
        assert sl.report("standings", *sources) == expected
    assert sl.connect(games[0]).execute("SELECT game_id, file FROM games").fetchall() == [(games[0].id, "-")]
    sheet = SAMPLES / "club.csv"
    assert sl.report("players", sl.read_games(sheet)) == sl.report("players", sheet)


def test_an_empty_list_is_no_games(cli):
    cli("import", SAMPLES / "club.csv")
    assert sl.report("games") and sl.report("games", []) == []
    assert sl.connect(iter(())).execute("FROM games").fetchall() == []


def test_one_game_at_two_stages_counts_once_and_two_ways_on_from_it_are_refused():
    begun = sl.Game.new(["Ann", "Bob"], id="one").enter("4 7")
    longer, other = begun.enter("tally ann 8"), begun.enter("tally ann 3")
    for games in ([begun, longer], [longer, begun]):
        assert sl.connect(games).execute("SELECT hands FROM games").fetchall() == [(1,)]
    with pytest.raises(sl.SpadesError, match="Game one is given twice, with different moves"):
        sl.connect(longer, begun, other)
    sl.write_games("other.jsonl", other)
    with pytest.raises(sl.SpadesError, match=r"other\.jsonl, line 1: Game one is also given as a Game"):
        sl.connect("other.jsonl", longer)


@pytest.mark.parametrize("source", [None, 3, [3], [["a.jsonl"]], {"Ann": 1}, b"a.jsonl"])
def test_what_is_neither_a_game_nor_a_path_is_refused(source):
    with pytest.raises(sl.SpadesError, match="Give games or paths, or lists of them, and not"):
        sl.report("games", source)
