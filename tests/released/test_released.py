"""What a release stored opens whole, and gives the answers that it gave then."""

import gzip
import json
import shutil
from pathlib import Path

import duckdb
import pytest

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
        assert list(differences(then["json"], now)) == [], then["command"]


def test_the_stored_logs_come_back_byte_for_byte(cli, release):
    cli("export", "--out", "again", "--format", "jsonl")
    exported = {file.read_bytes() for file in Path("again").iterdir()}
    logs = {file.name: file.read_bytes() for file in Path("games").iterdir()}
    assert [name for name, data in logs.items() if data not in exported] == ["removed.jsonl"]


def test_an_unfinished_game_can_be_resumed_and_its_corrections_undone(cli, release):
    assert "Resumed" in cli("record", "games/teams.jsonl", stdin="3 4 3\ntally us 7\n").out
    assert "Took back" in cli("amend", "games/two.jsonl", "undo").out
    assert cli("audit", "games/two.jsonl", "--json", status=1).json["games"][0]["totals"] == {"Ann": 192, "Bob": 232}
