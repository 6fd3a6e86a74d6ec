"""A game that came in by any door is seen by all of them."""

import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from spades_log.log.writer import log_name
from tests.helpers import SAMPLES, first_hand, game_of, hand, save

ONE = hand("B4 A7", Ann=8)


@pytest.fixture
def listed(cli):
    return lambda *flags: sorted(game["game_id"] for game in cli("stats", "games", "--format", "json", *flags).json)


def test_a_loaded_game_opens_after_its_file_and_the_database_are_gone(cli, home, listed):
    cli("load", save("a.jsonl", game_of(ONE)))
    Path("a.jsonl").unlink()
    (home / "spades.duckdb").unlink()
    assert listed() == ["test"] and "Ann 71, Bob 41" in cli("audit").out


def test_an_export_is_a_collection_on_another_laptop(cli, monkeypatch, listed):
    cli("load", SAMPLES / "season.jsonl")
    before = listed()
    cli("export", "--out", "logs", "--format", "jsonl")
    monkeypatch.setenv("SPADES_LOG_HOME", "other")
    cli("load", "logs")
    assert listed() == before and cli("audit", "--game", before[0], "--json").json["games"]


def test_a_removed_games_file_stays_and_is_read_by_its_path(cli, home, listed):
    cli("import", save("a.jsonl", game_of(ONE, name="a"), game_of(ONE, name="b")))
    cli("remove", "b")
    assert listed() == ["a"] and cli("audit", "--json").json["games"][0]["id"] == "a"
    assert "Ann 71" in cli("audit", home / "games" / log_name("b")).out
    assert "Still left out" in cli("import", "a.jsonl").out and listed() == ["a"]


def test_a_named_database_stands_alone(cli, home, listed):
    cli("load", save("a.jsonl", game_of(ONE)), "--db", "club.duckdb")
    assert not home.exists() and listed("--db", "club.duckdb") == ["test"]


def test_a_folder_of_logs_and_sheets_is_imported(cli, listed):
    Path("old/deeper").mkdir(parents=True)
    save("old/a.txt", game_of(ONE, name="a"))
    save("old/deeper/b.jsonl", game_of(ONE, name="b"))
    Path("old/readme.txt").write_text("Our games")
    Path("old/pad.csv").write_text("Date,Team 1,Team 2,Score 1,Score 2\n2026-09-03,Eve,Fay,516,335\n")
    cli("import", "old")
    assert [game_id[:5] for game_id in listed()] == ["a", "b", "sheet"]


def test_review_with_no_path_reviews_the_home(cli):
    cli("import", save("a.jsonl", first_hand(1)))
    assert "Solved 1 new hand" in cli("load", "--review", "--deals", "50").out


@pytest.mark.parametrize("read_only", [False, True])
def test_the_answer_is_right_while_another_program_holds_the_database(cli, home, listed, read_only, monkeypatch):
    monkeypatch.setattr("spades_log.store.connection._PATIENCE_SECONDS", 0)
    cli("load", save("a.jsonl", game_of(ONE, name="a"), game_of(ONE, name="b")))
    hold = f"import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only={read_only}); print(flush=True); input()"
    command = [sys.executable, "-c", hold, home / "spades.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as notebook:
        notebook.stdout.readline()
        cli("import", save("c.jsonl", game_of(ONE, name="c")))
        cli("load", save("d.jsonl", game_of(ONE, name="d")))
        cli("remove", "a")
        assert listed() == ["b", "c", "d"]
        notebook.communicate(b"\n")
    assert listed() == ["b", "c", "d"]


def test_a_log_that_is_deleted_by_mistake_leaves_a_copy(cli, home, listed):
    cli("load", save("a.jsonl", game_of(ONE)))
    (home / "games" / log_name("test")).unlink()
    assert "which has a copy" in " ".join(cli("stats", "games").err.split()) and listed() == []
    cli("import", home / "missing")
    assert listed() == ["test"]


def test_two_recorded_logs_with_different_ids_are_two_games(cli, listed):
    cli("import", save("a.jsonl", *(game_of([ONE] * 5, name=name, date=date(2026, 3, 5)) for name in "ab")))
    assert listed() == ["a", "b"]


def test_last_weeks_pad_gets_its_own_date(cli):
    def dates():
        return [game["date"] for game in cli("stats", "games", "--format", "json").json]

    cli("record", "--players", "Ann,Bob", "--date", "2026-03-05", stdin="row 7 8 / 4 5\n")
    assert dates() == ["2026-03-05"] and "5 March 2026" in cli("recap").out
    cli("amend", "date", "2026-03-12")
    assert dates() == ["2026-03-12"] and "12 March 2026" in cli("recap").out
    cli("amend", "undo")
    assert dates() == ["2026-03-05"]


def test_a_game_in_which_nothing_was_recorded_is_in_no_report(cli, listed):
    cli("record", "--players", "Ann,Bob", stdin="row 7 8 / 4 5\n")
    for lines in ("", "first dan\n", "4\nundo\n", "end\n"):
        cli("record", "--players", "Cat,Dan", stdin=lines)
    assert len(listed()) == 1
    assert not any("Cat" in cli(*command).out for command in (["recap"], ["stats"], ["stats", "players"]))
