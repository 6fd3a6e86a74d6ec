"""Each command that writes is killed at random moments. The next one works, and nothing is lost."""

import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import duckdb
import pytest
from typer.testing import CliRunner

from spades_log.cli.main import app
from tests.helpers import COMMAND, SAMPLES, game_of, hand, save, simulated

# A blind kill nearly always lands in the imports. This one comes at the Nth touch of a file, once they are done.
KILLED_AT_A_TOUCH = """
import os, sys
from spades_log.cli.main import main
left = int(sys.argv.pop(1))
def touch():
    global left
    left -= 1
    if left == 0:
        os.kill(os.getpid(), 9)
def on_call(frame, event, called):
    if event == "c_return" and called.__name__ in ("write", "fsync", "replace", "link", "connect", "execute", "commit"):
        if "spades_log" in frame.f_code.co_filename and not isinstance(getattr(called, "__self__", None), str):
            touch()
sys.setprofile(on_call)
try:
    main()
finally:
    print(-left, file=sys.stderr)
"""
ROWS = "row 6 7 / 5 6\n" * 3
COMMANDS = {
    "record": ["record", "new.jsonl", "--players", "Ann,Bob"],
    "amend": ["amend", "home/games/1.jsonl", "--rule", "target=9000"],
    "import": ["import", SAMPLES / "sheet.csv"],
    "first stats": ["stats"],
    "first load": ["load", "home/games"],
    "remove": ["remove", simulated(2)[0].id],
    "load a log": ["load", SAMPLES / "clean.jsonl", SAMPLES / "revoke.jsonl"],
    "import logs": ["import", SAMPLES / "clean.jsonl", SAMPLES / "revoke.jsonl"],
    "backup": ["backup", "spades.zip", "--force"],
    "export": ["export", "--out", "out", "--force"],
    "export logs": ["export", "--out", "out", "--force", "--format", "jsonl"],
    "page": ["replay", "home/games/3.jsonl", "--html", "page.html", "--force"],
    "simulate": ["simulate", "--games", "2", "--out", "out"],
}


def start_in(folder, monkeypatch, has_a_short_game=False):
    (folder / "home/games").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("SPADES_LOG_HOME", str(folder / "home"))
    for number in (1, 2):
        save(f"home/games/{number}.jsonl", simulated(number))
    if has_a_short_game:
        # The coach would take seconds over a page with cards, each time.
        save("home/games/3.jsonl", game_of(hand("B4 A7", Ann=8)))


def run_until(touch, args):
    command = [sys.executable, "-u", "-c", KILLED_AT_A_TOUCH, str(touch), *map(str, args)]
    return subprocess.run(command, input=ROWS, capture_output=True, text=True, check=False)


def outcome(cli):
    games = cli("sql", "SELECT game_id, hands, rules FROM games ORDER BY ALL", "--format", "json").json
    files = [path for path in Path().rglob("*") if path.is_file()]
    # These hold a time or a path, and so differ from run to run.
    unalike = ("new.jsonl", "1.jsonl", "spades.duckdb", "games.csv", ".index.json", "collection.json", "spades.zip")
    return games, {
        str(path): None if path.name in unalike else sorted(path.read_bytes().split(b"\n")) for path in files
    }


def rows_recorded():
    log = Path("new.jsonl")
    return log.read_bytes().count(b'"tally"') if log.exists() else 0


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="There a leftover is known by its age.")
@pytest.mark.parametrize("name", COMMANDS)
def test_after_a_kill_the_same_command_ends_as_if_there_had_been_none(cli, tmp_path, monkeypatch, name):
    args = COMMANDS[name]
    start_in(tmp_path / "whole", monkeypatch, name == "page")
    touches = int(run_until(0, args).stderr.split()[-1])
    expected = outcome(cli)
    for touch in {1, touches, *Random(name).sample(range(1, touches + 1), 2)}:
        start_in(tmp_path / str(touch), monkeypatch, name == "page")
        log = Path("home/games/1.jsonl").read_bytes()
        killed = run_until(touch, args)
        assert killed.returncode == -9
        kept = rows_recorded()
        assert kept >= killed.stdout.count("Recorded:")
        assert Path("home/games/1.jsonl").read_bytes().startswith(log)
        again = CliRunner().invoke(app, list(map(str, args)), input=ROWS, catch_exceptions=False)
        was_done_already = "was removed" in again.stderr or "already" in again.stderr
        assert again.exit_code == 0 or was_done_already, again.stderr
        assert outcome(cli) == expected
        assert rows_recorded() == kept + again.stdout.count("Recorded:")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_kill_while_duckdb_first_makes_its_file_leaves_nothing_in_the_way(cli, tmp_path, monkeypatch, seed):
    start_in(tmp_path / "killed", monkeypatch)
    with subprocess.Popen([*COMMAND, "stats"], stdout=subprocess.DEVNULL) as first:
        while not any("duckdb" in name for name in os.listdir("home")) and first.poll() is None:
            pass
        time.sleep(Random(seed).uniform(0, 0.02) * seed)
        first.kill()
    assert len(cli("stats", "games", "--format", "json").json) == 2
    assert sorted(os.listdir("home")) == [".import.lock", ".index.json", "collection.json", "games", "spades.duckdb"]


@pytest.mark.parametrize("size", [0, 4096, 8192, None])
def test_what_a_crash_left_of_a_first_database_is_not_in_the_way(cli, home, size):
    (home / "games").mkdir(parents=True)
    save(home / "games/1.jsonl", simulated(1))
    duckdb.connect(home / "spades.duckdb").close()
    if size is not None:
        os.truncate(home / "spades.duckdb", size)
    assert len(cli("stats", "games", "--format", "json").json) == 1


@pytest.mark.skipif(os.name == "nt", reason="It fills the disk with ulimit.")
@pytest.mark.parametrize(
    ("args", "known_name"),
    [(["load", SAMPLES / "clean.jsonl", "--db", "new.duckdb"], "new.duckdb"), (["export", "--out", "."], ".csv")],
)
def test_a_full_disk_names_the_users_file_and_leaves_no_other(cli, args, known_name):
    cli("load", SAMPLES / "clean.jsonl")
    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *COMMAND, *map(str, args)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (run.returncode, f"{known_name}: It cannot be written" in run.stderr) == (2, True), run.stderr
    assert ".tmp" not in run.stderr
    assert os.listdir() == ["home"]
