"""One game in several files, and several games run together in one."""

import json
import os
from pathlib import Path

import duckdb
import pytest

from spades_log.cli.interactive.new_game import recent_games
from spades_log.log.writer import event_json, log_bytes
from spades_log.store.connection import _OFFLINE
from tests.helpers import game_of, hand, save, typed

FIRST, SECOND, OTHER = hand("B5 A6", Ann=7), hand("B4 A7", Ann=8), hand("B6 A6", Ann=6)
STALE, WHOLE, FORK = game_of(FIRST), game_of(FIRST, SECOND), game_of(FIRST, OTHER)


@pytest.fixture
def games(home):
    folder = home / "games"
    folder.mkdir(parents=True)
    return folder


def with_newer_copy(folder, copy, game=WHOLE):
    os.utime(save(folder / "test.jsonl", game), (1, 1))
    return folder / "test.jsonl", save(folder / "test (conflicted copy).jsonl", copy)


def files_audited(cli, *args):
    return [Path(game["file"]).name for game in cli("audit", *args, "--json").json["games"]]


def stored_hands(cli, *args):
    return [row["hands"] for row in cli("sql", "FROM games", "--format", "json", *args).json]


def test_every_way_of_choosing_a_game_takes_its_longest_version(cli, games):
    with_newer_copy(games, STALE)
    for args in ([], ["--game", "te"], [games], [games, "--game", "test"]):
        assert files_audited(cli, *args) == ["test.jsonl"]
    assert "Passed over 1 game here" in cli("audit", games).err
    assert stored_hands(cli) == [2]


def test_a_copy_that_an_editor_saved_another_way_is_still_a_copy(cli, games):
    _, copy = with_newer_copy(games, STALE)
    copy.write_text("\r\n".join(json.dumps(event_json(event)) for event in STALE), "utf-16")
    assert files_audited(cli, games) == files_audited(cli) == ["test.jsonl"]


@pytest.mark.parametrize("choice", [[], ["--game", "test"]])
def test_amend_corrects_the_longest_and_leaves_the_stale_copy(cli, games, choice):
    whole, copy = with_newer_copy(games, STALE)
    cli("amend", "hand", "1", "bid", "ann", "7", *choice)
    assert (b"amend" in whole.read_bytes(), copy.read_bytes()) == (True, log_bytes(STALE))


@pytest.mark.parametrize("command", [["audit"], ["audit", "home"], ["replay", "--game", "test"], ["amend", "undo"]])
def test_different_pasts_are_refused_naming_both(cli, games, command):
    files = with_newer_copy(games, FORK)
    said = cli(*command, status=2).err
    assert all(file.name in said for file in files)
    assert [file.read_bytes() for file in files] == [log_bytes(WHOLE), log_bytes(FORK)]


def test_a_removed_game_does_not_come_back_from_a_stale_copy(cli, games):
    with_newer_copy(games, STALE)
    cli("remove", "test")
    save(games / "later copy.jsonl", WHOLE[:3])
    assert stored_hands(cli) == []
    cli("load", games / "test.jsonl")
    assert stored_hands(cli) == [2]


def test_replace_does_not_swap_two_versions(cli, games):
    whole, fork = with_newer_copy(games, FORK)
    cli("load", whole, "--db", "g.duckdb")
    for paths in ([whole, fork], [fork, whole], [save("both.jsonl", WHOLE, FORK)]):
        assert "different past" in cli("load", *paths, "--replace", "--db", "g.duckdb", status=2).err
        assert cli("sql", "SELECT file FROM games", "--db", "g.duckdb", "--format", "json").json == [
            {"file": str(whole)}
        ]


def test_record_never_offers_to_resume_a_stale_copy_or_a_fork(cli, games, capsys):
    cli("record", games / "a.jsonl", "--players", "Ann,Bob", stdin="row 6 7 / 5 6\n")
    stale = (games / "a.jsonl").read_bytes()
    cli("record", games / "a.jsonl", stdin="row 6 7 / 5 6\n")
    (games / "b.jsonl").write_bytes(stale)
    assert [file.name for file, _ in recent_games()] == ["a.jsonl"]
    cli("record", games / "b.jsonl", stdin="row 3 7 / 5 6\n")
    assert recent_games() == [] and "a different past" in capsys.readouterr().err


def test_asking_for_one_game_still_lists_the_files_that_cannot_be_read(cli, games):
    save(games / "test.jsonl", WHOLE)
    (games / "empty.jsonl").touch()
    report = cli("audit", games, "--game", "test", "--json", status=2).json
    assert (len(report["games"]), [Path(error["file"]).name for error in report["errors"]]) == (1, ["empty.jsonl"])


@pytest.mark.parametrize("between", [b"", b" ", b"\xef\xbb\xbf"])
def test_logs_joined_without_a_final_newline_both_read_and_can_be_amended(cli, between):
    first = typed("4 7", "kh ah", "note }{ is no join", "2c", name="one").disk
    Path("both.jsonl").write_bytes(log_bytes(first)[:-1] + between + log_bytes(game_of(FIRST, name="two"))[:-1])
    cli("amend", "both.jsonl", "--game", "one", "bid", "ann", "5")
    report = cli("audit", "both.jsonl", "--json").json
    assert [(game["id"], len(game["amendments"])) for game in report["games"]] == [("one", 1), ("two", 0)]


def test_the_database_takes_neither_of_two_pasts(cli, games):
    files = with_newer_copy(games, FORK)
    run = cli("stats", "games", "--format", "json")
    assert (run.json, all(file.name in run.err for file in files)) == ([], True)
    cli("load", files[0])
    assert stored_hands(cli) == [2]


def test_a_stale_copy_does_not_make_every_report_write_to_the_database(cli, games, home):
    with_newer_copy(games, STALE)
    cli("stats")
    with duckdb.connect(home / "spades.duckdb", read_only=True, config=_OFFLINE):
        assert cli("stats").err == ""


def test_an_id_picks_the_longest_of_two_copies_in_one_file(cli):
    [game] = cli("audit", save("both.jsonl", WHOLE, STALE), "--game", "test", "--json").json["games"]
    assert len(game["hands"]) == 2


def test_writing_to_a_stale_copy_by_name_brings_a_warning(cli, games):
    whole, copy = with_newer_copy(games, STALE)
    assert f"{whole} has more" in cli("record", copy, stdin="").out
    assert f"{whole} has more" in cli("amend", copy, "undo").err
