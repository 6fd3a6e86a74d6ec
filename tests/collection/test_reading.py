"""Reading the collection waits for no writer, and does without a cache that is damaged or can't be written."""

import errno
import json
import os
from pathlib import Path

import pytest

from spades_log.collection import games
from spades_log.collection.games import Collection
from spades_log.collection.home import Home, aliases
from spades_log.log import disk
from tests.collection.homes import results, writing_elsewhere
from tests.helpers import SAMPLES, game_of, hand, save

ONE = hand("B4 A7", Ann=8)


def listed(cli):
    return sorted(game["game_id"] for game in cli("stats", "games", "--format", "json").json)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_reader_waits_for_a_writer(cli, home, monkeypatch):
    monkeypatch.setattr(games, "_PATIENCE_SECONDS", 3600)
    cli("import", save("a.jsonl", game_of(ONE)))
    collection = Collection(Home(home))
    with writing_elsewhere(collection):
        cli("import", results("a.csv", "01,Ida,Joe,505,210"), "--out", home / "games" / "copied.jsonl")
        assert len(collection.contents().games) == len(listed(cli)) == 2
        assert "Wrote 2 games" in cli("backup", "spades.zip").out and "Ann 71" in cli("audit", "--game", "test").out


def test_a_snapshot_writes_nothing_and_maintenance_adopts_what_was_copied_in(cli, home):
    cli("import", results("a.csv", "01,Ida,Joe,505,210"), "--out", home / "games" / "copied.jsonl")
    collection, before = Collection(Home(home)), files_in(home)
    [game_id] = collection.contents().games
    assert files_in(home) == before
    collection.maintain()
    assert json.loads((home / "collection.json").read_text())["imported"] == [game_id]


@pytest.mark.parametrize(("left", "has_catalog"), [(0.01, True), (0.999, True), (0.5, False)])
def test_a_database_that_is_cut_short_is_made_again(cli, home, theirs, left, has_catalog):
    cli("load", SAMPLES / "clean.jsonl", SAMPLES / "revoke.jsonl")
    before, database = listed(cli), home / "spades.duckdb"
    os.truncate(database, int(database.stat().st_size * left))
    if not has_catalog:
        (home / "collection.json").unlink()
    assert "2 new" in theirs.run("import", home)
    assert "made again" in " ".join(cli("stats", "players").err.split())
    assert listed(cli) == before and cli("stats").err == ""


@pytest.mark.parametrize("where", ["the home", "anywhere"])
def test_reports_and_backups_work_where_nothing_can_be_written(cli, home, monkeypatch, where):
    cli("load", save("a.jsonl", game_of(ONE, name="a")))
    save(home / "games" / "b.jsonl", game_of(ONE, name="b"))
    (home / "spades.duckdb").unlink()
    before, delete_stale_temporaries = files_in(home), disk.delete_stale_temporaries

    def refuse(folder):
        if where == "anywhere" or Path(folder).is_relative_to(home):
            raise OSError(errno.ENOSPC, "No space left on device")
        delete_stale_temporaries(folder)

    monkeypatch.setattr(disk, "delete_stale_temporaries", refuse)
    assert listed(cli) == ["a", "b"]
    assert "only reads" in cli("sql", "DELETE FROM games", status=2).err
    if where == "the home":
        assert "Wrote 2 games" in cli("backup", "spades.zip").out
    assert files_in(home) == before


def test_a_renamed_home_has_its_new_folder_in_the_database(cli, home, monkeypatch):
    cli("load", save("a.jsonl", game_of(ONE)))
    moved = home.rename(home.with_name("moved"))
    monkeypatch.setenv("SPADES_LOG_HOME", str(moved))
    [game] = cli("sql", "SELECT file FROM games", "--format", "json").json
    assert Path(game["file"]).parent == moved / "games"


def test_a_merge_keeps_an_alias_that_another_wrote_while_it_waited(cli, home, monkeypatch):
    cli("import", results("a.csv", "01,Jon,Sue,505,210", "02,John,Susan,500,100"))
    writing = Collection.writing

    def after_another_merge(collection, wait=True):
        if wait:
            (home / "settings.toml").write_text('[aliases]\nSue = "Susan"\n')
        return writing(collection, wait)

    monkeypatch.setattr(Collection, "writing", after_another_merge)
    cli("people", "merge", "Jon", "John")
    assert aliases() == {"sue": "Susan", "jon": "John"}
