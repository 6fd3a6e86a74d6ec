"""What a release stored opens whole, and gives the answers that it gave then."""

import gzip
import json
import re
import shutil
from pathlib import Path
from random import Random

import duckdb
import pytest

from spades_log.collection.games import Collection
from spades_log.collection.home import Home
from tests.cli.test_kills import run_until
from tests.collection.homes import Laptop, games_in, writing_elsewhere

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.jsonl"))
# Sentences may be reworded.
WORDING = {"message", "explanation", "consequence", "unproven"}


def differences(then, now, place=""):
    """Where `now` has lost or changed something. It may have new keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            if key not in now:
                yield f"{place}/{key} is gone"
            elif key not in WORDING:
                yield from differences(then[key], now[key], f"{place}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, (old, new) in enumerate(zip(then, now, strict=True)):
            yield from differences(old, new, f"{place}/{number}")
    elif now != (pytest.approx(then) if isinstance(then, float) else then):
        yield f"{place} was {then!r}, and is {now!r}"


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request, home, monkeypatch):
    shutil.copytree(request.param, home)
    (home / "spades.duckdb").write_bytes(gzip.decompress((home / "spades.duckdb.gz").read_bytes()))
    monkeypatch.chdir(home)
    return home


@pytest.mark.parametrize("rebuilt", [False, True], ids=["as stored", "replayed from its lines"])
def test_every_command_gives_the_answer_that_it_gave(cli, release, rebuilt):
    if rebuilt:
        with duckdb.connect(release / "spades.duckdb") as database:
            database.execute("UPDATE spades_log_version SET engine_version = 0")
    for line in (release / "answers.jsonl").read_text().splitlines():
        then = json.loads(line)
        now = cli(*then["command"], status=then["status"]).json
        if then["command"][:3] == ["audit", "--game", "revoke"]:
            # Only the database had this game, so it is read from the log that has been written out.
            then["json"]["games"][0]["file"] = str(release / "games" / "revoke.jsonl")
        if isinstance(now, list) and now and "file" in then["json"][0]:
            # The home has moved, and each game's file with it.
            for old, new in zip(then["json"], now, strict=True):
                assert Path(new["file"]).parent == release / "games" and new["game_id"] in Path(new["file"]).read_text()
                old["file"] = new["file"]
        assert list(differences(then["json"], now)) == [], then["command"]


def test_the_stored_logs_come_back_byte_for_byte(cli, release):
    cli("export", "--out", "again", "--format", "jsonl")
    exported = {file.read_bytes() for file in Path("again").iterdir()}
    logs = [
        log for file in Path("games").iterdir() for log in re.split(rb'(?<=\n)(?={"type":"game")', file.read_bytes())
    ]
    left_out = {json.loads(log.splitlines()[0])["id"] for log in logs if log not in exported}
    assert left_out and left_out == json.loads(Path("collection.json").read_text())["removals"].keys()


def test_an_unfinished_game_can_be_resumed_and_its_corrections_undone(cli, release):
    assert "Resumed" in cli("record", "games/teams.jsonl", stdin="3 4 3\ntally us 7\n").out
    assert "Took back" in cli("amend", "games/two.jsonl", "undo").out
    assert cli("audit", "games/two.jsonl", "--json", status=1).json["games"][0]["totals"] == {"Ann": 192, "Bob": 232}


def everything_in(cli):
    tables = ("games", "scores", "reviews", "decisions")
    leave_out = {"games": " EXCLUDE (file)"}
    return [
        cli("sql", f"SELECT *{leave_out.get(name, '')} FROM {name} ORDER BY ALL", "--format", "json").json
        for name in tables
    ]


def test_once_opened_a_home_loses_nothing_with_its_database(cli, release):
    with duckdb.connect(release / "spades.duckdb", read_only=True) as database:
        stored = sorted(game_id for (game_id,) in database.execute("SELECT game_id FROM games").fetchall())
    was_only_stored = not (release / "games" / "revoke.jsonl").exists()
    assert ("only the database had" in cli("audit", "--game", "revoke", status=1).err) == was_only_stored
    before = everything_in(cli)
    assert [game["game_id"] for game in before[0]] == stored and before[2]
    (release / "spades.duckdb").unlink()
    assert everything_in(cli) == before


def test_a_copy_of_an_old_home_folder_is_imported_whole(cli, release, monkeypatch, tmp_path):
    monkeypatch.setenv("SPADES_LOG_HOME", str(tmp_path / "new laptop"))
    (release / "answers.jsonl").unlink()
    files = {path: path.read_bytes() for path in release.rglob("*") if path.is_file()}
    cli("import", release)
    moved = everything_in(cli)
    assert files == {path: path.read_bytes() for path in release.rglob("*") if path.is_file()}
    monkeypatch.setenv("SPADES_LOG_HOME", str(release))
    assert everything_in(cli) == moved


@pytest.mark.parametrize("release", [Path(__file__).with_name("9162594")], indirect=True)
def test_a_released_backup_restores_the_home_that_it_was_made_of(cli, release, monkeypatch, tmp_path):
    expected, backup = everything_in(cli), Path(__file__).with_name("9162594.zip")
    assert "Games: 14 unchanged." in cli("import", backup).out
    monkeypatch.setenv("SPADES_LOG_HOME", str(tmp_path / "new laptop"))
    cli("import", backup)
    assert everything_in(cli) == expected
    assert (tmp_path / "new laptop" / "settings.toml").read_bytes() == (release / "settings.toml").read_bytes()


@pytest.mark.parametrize("release", RELEASES[:1], indirect=True)
def test_an_old_home_that_cannot_be_upgraded_just_now_is_still_read_whole(cli, release):
    theirs = Laptop(cli, "theirs")
    with writing_elsewhere(Collection(Home(release))):
        listed = {game["game_id"] for game in cli("stats", "games", "--format", "json").json}
        cli("backup", "spades.zip")
    theirs.run("import", "spades.zip")
    assert "revoke" in listed and games_in(theirs.folder).keys() == listed


@pytest.mark.slow
def test_a_kill_in_the_upgrade_loses_nothing(cli, release, monkeypatch, tmp_path):
    def start_again(name):
        monkeypatch.setenv("SPADES_LOG_HOME", str(shutil.copytree(release, tmp_path / name)))

    start_again("whole")
    command = ["backup", tmp_path / "spades.zip", "--force"]
    touches = int(run_until(0, command).stderr.split()[-1])
    expected = everything_in(cli)
    for touch in Random(release.name).sample(range(1, touches), 4):
        start_again(str(touch))
        assert run_until(touch, command).returncode == -9
        cli(*command)
        (tmp_path / str(touch) / "spades.duckdb").unlink()
        assert everything_in(cli) == expected
