"""This checkout beside an earlier commit: exactly the same answers on seeded games of every kind."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import duckdb

from benchmarks.timing import fact
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.game.rules.options import parse_options
from spades_log.log.events import Event, Tally
from spades_log.log.writer import log_bytes
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.store import PUBLIC_TABLES
from tests.generators.logs import DETAILS, at_detail, with_a_correction, with_a_fault, with_times
from tests.helpers import ROOT, format_2_rules

BASELINE = "247e482"
_VARIANTS = ((2, []), (3, []), (4, []), (4, ["solo=true"]))
_DETAILS = (*DETAILS, "pad")
_SHOWN = 3
# One process runs `review` on every game, since starting one for each would take minutes.
_REVIEW_ALL = """
import json, pathlib, sys
from typer.testing import CliRunner
from spades_log.cli.main import app
for log in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    done = CliRunner().invoke(app, ["review", str(log), "--json", "--hindsight"], catch_exceptions=False)
    print(json.dumps({"status": done.exit_code, "json": json.loads(done.stdout or "null")}))
"""


def release(folder: Path, games: int = 2000, reviewed: int = 300, coached: int = 12) -> None:
    """The coach takes seconds a game, so only the first few fill the tables `reviews` and `decisions`."""
    for name in ("audited", "reviewed", "coached"):
        (folder / name).mkdir()
    for number in range(1, games + 1):
        log = folder / "audited" / f"{number:04}.jsonl"
        log.write_bytes(log_bytes(_mixed_game(number)))
        if number <= reviewed:
            shutil.copy(log, folder / "reviewed")
        if number <= coached:
            shutil.copy(log, folder / "coached")
    then = _answers(code_of(BASELINE, folder), folder, folder / "then.duckdb")
    now = _answers(ROOT, folder, folder / "now.duckdb")
    read = then["audit"]["games"]
    codes = Counter(finding["code"] for game in read for finding in game["findings"])
    fact(f"games read by {BASELINE}", f"{len(read):,}, with {codes.total():,} findings of {len(codes)} kinds")
    for name, answer in then.items():
        found = list(_differences(answer, now[name]))
        fact(f"differences in {name}", f"{len(found):,}, over {len(read if name == 'audit' else answer):,} compared")
        for difference in found[:_SHOWN]:
            print(f"  {difference[:300]}")


def code_of(commit: str, folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", commit, "spades_log"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / commit, filter="data")
    return folder / commit


def _mixed_game(number: int) -> list[Event]:
    """The variants take turns. A quarter of the games are legal, and the others have up to twelve mistakes."""
    rng = Random(number)
    seats, rules = _VARIANTS[number % len(_VARIANTS)]
    if rng.random() < 0.75:
        rules = rules + [rule for rule in format_2_rules(rng, seats) if rule != "solo=true"]
    game = judge(simulated_game(5, number, seats, parse_options(rules)))
    events: list[Event] = [replace(game.timeline.game, id=f"mixed-{number:04}")]
    # Only whole hands are solved, and the table `reviews` must not be empty.
    detail = "full" if number <= len(_VARIANTS) else rng.choice([*_DETAILS, None])
    for hand in game.hands:
        events += _as_kept(game, hand, detail or rng.choice(_DETAILS))
    faults = rng.choice([0, 1, 3, 12])
    for _ in range(faults):
        events = with_a_fault(events, game, rng)
    if faults and rng.random() < 0.15:
        events = with_a_correction(events, game, rng)
    return with_times(events) if rng.random() < 0.5 else events


def _as_kept(game: JudgedGame, hand: JudgedHand, detail: str) -> list[Event]:
    if detail != "pad":
        return at_detail(game, hand, detail)
    return [Tally(from_pad=True) if isinstance(event, Tally) else event for event in at_detail(game, hand, "tally")]


def _answers(code: Path, folder: Path, database: Path) -> dict[str, Any]:
    def printed(*arguments: object) -> str:
        command = ["/usr/bin/env", f"PYTHONPATH={code}", "SPADES_LOG_DEBUG=1", sys.executable, "-P", *arguments]
        done = subprocess.run([str(part) for part in command], capture_output=True, text=True)
        # The status cannot tell: findings and unreadable games are meant.
        if "Traceback" in done.stderr or not done.stdout:
            raise SystemExit(f"This failed: {command}\n{done.stderr}")
        return done.stdout

    answers = {
        "audit": json.loads(printed("-m", "spades_log", "audit", folder / "audited", "--json")),
        "review": [json.loads(line) for line in printed("-c", _REVIEW_ALL, folder / "reviewed").splitlines()],
    }
    printed("-m", "spades_log", "load", folder / "audited", "--db", database)
    printed("-m", "spades_log", "load", folder / "coached", "--review", "--deals", 50, "--db", database)
    with duckdb.connect(database, read_only=True) as connection:
        for table in PUBLIC_TABLES:
            result = connection.execute(f"FROM {table} ORDER BY ALL")
            names = [name for name, *_ in result.description]
            answers[f"the table {table}"] = [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    return answers


def _differences(then: Any, now: Any, place: str = "") -> Iterator[str]:
    """Nothing is let pass: not a new key, a reworded sentence, or 1 for true."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            if key in then and key in now:
                yield from _differences(then[key], now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is {'gone' if key in then else 'new'}"
    elif isinstance(then, list) and isinstance(now, list):
        if len(then) != len(now):
            yield f"{place} had {len(then)} items, and has {len(now)}"
        for number, (old, new) in enumerate(zip(then, now, strict=False)):
            yield from _differences(old, new, f"{place}/{number}")
    elif type(then) is not type(now) or then != now:
        yield f"{place} was {then!r}, and is {now!r}"
