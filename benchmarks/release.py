"""This checkout beside the first release: the same answers on seeded games, and a start that is no slower."""

import io
import json
import subprocess
import sys
import tarfile
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import duckdb

from benchmarks.timing import SPADES_LOG, Command, fact
from spades_log.analysis.simulate import simulated_game
from spades_log.game.events import Event
from spades_log.log.write import log_bytes
from spades_log.referee.judge import judge
from spades_log.store import PUBLIC_TABLES
from tests.generators.logs import DETAILS, at_detail, with_a_correction, with_a_fault, with_times
from tests.released.test_released import differences

FIRST_RELEASE = "55b22e3"
_GAMES = 2000
_RULES = (
    {},
    {},
    {"high_trumps": ["BJ", "LJ", "2D", "2S"], "removed": ["2H", "2C"]},
    {"dealer_first": True, "min_bid": 4, "ten_for_200": True, "set": "short", "nil_helps": True},
    {"break_spades": False, "bag_limit": 5, "bags_carry": False, "max_sets": 2, "blind_behind": 100},
)
# One process runs `review --json` on every game, since starting 2,000 would take a quarter of an hour.
_REVIEW_ALL = """
import pathlib, sys
from typer.testing import CliRunner
from spades_log.cli.main import app
for log in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    print(CliRunner().invoke(app, ["review", str(log), "--json", *sys.argv[2:]]).stdout.strip() or "null")
"""
# The first release had no coach, which would take hours over these games.
_LOAD_AND_SOLVE = """
from spades_log.cli import load, main
load._coach = lambda *_: 0
main.main()
"""


@cache
def released_code(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "spades_log"], cwd=Path(__file__).parent.parent)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / FIRST_RELEASE, filter="data")
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / FIRST_RELEASE], check=True)
    return folder / FIRST_RELEASE


def released_command(folder: Path) -> Command:
    return ["/usr/bin/env", f"PYTHONPATH={released_code(folder)}", *SPADES_LOG]


def release(folder: Path) -> None:
    logs = folder / "mixed"
    logs.mkdir(exist_ok=True)
    for number in range(1, _GAMES + 1):
        (logs / f"{number:04}.jsonl").write_bytes(log_bytes(_mixed_game(number)))
    then, now = (
        _answers(logs, folder / "then.duckdb", released_code(folder)),
        _answers(logs, folder / "now.duckdb", None),
    )
    games = then["audit"]["games"]
    codes = Counter(finding["code"] for game in games for finding in game["findings"])
    fact("games read by the first release", f"{len(games):,}, with {codes.total():,} findings of {len(codes)} kinds")
    fact("games in which findings are now given as one", f"{_unmerge(then, now):,}")
    for name, answer in then.items():
        found = list(differences(answer, now[name]))
        fact(f"differences in {name}", f"{len(found)} {' '.join(difference[:200] for difference in found[:3])}")


def _unmerge(then: dict[str, Any], now: dict[str, Any]) -> int:
    """Where one slip explains several findings, compare the codes and lines of those that it stands for."""
    merged = set()
    for old, new in zip(then["audit"]["games"], now["audit"]["games"], strict=True):
        if any(finding.get("otherwise") for finding in new["findings"]):
            merged.add(new["id"])
            for game in (old, new):
                each = [other for finding in game["findings"] for other in finding.get("otherwise") or [finding]]
                game["findings"] = sorted([finding["code"], finding["line"]] for finding in each)
                game["rules_that_fit"] = game["consequence"] = None
    for answers in (then, now):
        rows = answers["the table findings"]
        answers["the table findings"] = [row for row in rows if row["game_id"] not in merged]
    return len(merged)


def _mixed_game(number: int) -> list[Event]:
    """A quarter of the games are legal, and the others have up to twelve mistakes."""
    rng = Random(number)
    game = judge(simulated_game(5, number, rng.choice([2, 4]), rng.choice(_RULES)))
    events: list[Event] = [replace(game.timeline.game, id=f"mixed-{number:04}")]
    detail = rng.choice([*DETAILS, None])
    for hand in game.hands:
        events += at_detail(game, hand, detail or rng.choice(DETAILS))
    for _ in range(rng.choice([0, 1, 3, 12])):
        events = with_a_fault(events, game, rng)
    if rng.random() < 0.1:
        events = with_a_correction(events, game, rng)
    return with_times(events) if number % 2 else events


def _answers(logs: Path, database: Path, code: Path | None) -> dict[str, Any]:
    def printed(*arguments: object) -> str:
        command = ["/usr/bin/env", f"PYTHONPATH={code or ''}", sys.executable, "-P", *arguments]
        return subprocess.run([str(part) for part in command], capture_output=True, text=True).stdout

    answers = {
        "audit": json.loads(printed("-m", "spades_log", "audit", logs, "--json")),
        "review": [
            json.loads(line)
            for line in printed("-c", _REVIEW_ALL, logs, *([] if code else ["--hindsight"])).splitlines()
        ],
    }
    printed("-c", _LOAD_AND_SOLVE, "load", logs, "--review", "--db", database)
    with duckdb.connect(database, read_only=True) as connection:
        for table in (table for table in PUBLIC_TABLES if table != "decisions"):
            result = connection.execute(f"FROM {table} ORDER BY ALL")
            names = [name for name, *_ in result.description]
            answers[f"the table {table}"] = [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    return answers
