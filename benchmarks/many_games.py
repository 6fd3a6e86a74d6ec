"""audit, load and the reports, over simulated games at full detail."""

import io
import random
import time
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from benchmarks.timing import SPADES_LOG, cost, fact, python, ratio, side_by_side
from spades_log.store.stats import report_names

_JSON_LOOP = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)
"""


@cache
def season(folder: Path, games: int) -> Path:
    cost([*SPADES_LOG, "simulate", "--games", games, "--out", folder / str(games), "--seed", 1])
    return folder / str(games)


def _with_times(folder: Path, plain: Path) -> Path:
    """The same games as the recorder writes them, with a time on every line, so that no two lines are alike."""
    timed, now = folder / "timed", datetime(2026, 1, 1, microsecond=1, tzinfo=UTC)
    timed.mkdir()
    for path in plain.iterdir():
        with open(timed / path.name, "w") as out:
            for line in path.read_text().splitlines():
                now += timedelta(seconds=2)
                out.write(f'{line[:-1]},"at":"{now.isoformat()}"}}\n')
    return timed


def audit(folder: Path) -> None:
    games = season(folder, 1000)
    for name, logs, flags in (
        ("", games, []),
        (" --json", games, ["--json"]),
        (" with times", _with_times(folder, games), []),
    ):
        commands = [*SPADES_LOG, "audit", logs, *flags], python(_JSON_LOOP, logs)
        ours, loop = side_by_side([lambda command=command: cost(command).processor for command in commands], 7)
        ratio(f"audit{name}, 1,000 games / json.loads loop", ours, loop, 2)
        moves = sum(path.read_bytes().count(b"\n") for path in logs.iterdir())
        fact("  events read and checked", f"{moves / ours:,.0f} a second")
    fact("  python-chess, PGN moves read and checked", f"{_chess_rate():,.0f} a second")
    few, many = (cost([*SPADES_LOG, "audit", season(folder, n), "--json"], watch_memory=True) for n in (1000, 10_000))
    ratio("audit memory, 10,000 / 1,000 games", many.mebibytes, few.mebibytes, 1.2, "MiB")
    commands = ([*SPADES_LOG, "audit", season(folder, n)] for n in (10_000, 1000))
    more, fewer = side_by_side([lambda command=command: cost(command).processor for command in commands], 3)
    ratio("audit time, 10,000 / 1,000 games", more, fewer, 10)


def _chess_rate() -> float:
    import chess
    import chess.pgn

    rng, texts, moves = random.Random(1), [], 0
    for _ in range(300):
        board = chess.Board()
        while board.ply() < 80 and (legal := list(board.legal_moves)):
            board.push(rng.choice(legal))
        texts.append(str(chess.pgn.Game.from_board(board)))
        moves += board.ply()
    stream, start = io.StringIO("\n\n".join(texts)), time.process_time()
    while chess.pgn.read_game(stream):
        pass
    return moves / (time.process_time() - start)


def database(folder: Path) -> None:
    games, db = season(folder, 10_000), folder / "many.duckdb"
    few = cost([*SPADES_LOG, "load", season(folder, 1000), "--db", folder / "few.duckdb"])
    load = [*SPADES_LOG, "load", games, "--db", db]
    memory = cost(load, watch_memory=True).mebibytes

    def load_afresh() -> float:
        db.unlink()
        return cost(load).seconds

    jobs = load_afresh, lambda: cost(load).seconds, lambda: cost(python(_JSON_LOOP, games)).seconds
    first, again, loop = side_by_side(jobs, 3)
    ratio("load, 10,000 games / json.loads loop", first, loop, 2)
    ratio("load unchanged files / json.loads loop", again, loop, 0.3)
    ratio("load time, 10,000 / 1,000 games", first, few.seconds, 10)
    ratio("load memory, workers included / 1 GiB", memory, 1024, 1, "MiB")
    commands = [
        python("import duckdb, typer, rich"),
        *([*SPADES_LOG, "stats", name, "--db", db] for name in report_names()),
    ]
    start_up, *reports = side_by_side([lambda command=command: cost(command).seconds for command in commands], 5)
    ranked = sorted(zip(reports, report_names(), strict=True), reverse=True)
    for seconds, name in (*ranked[:4], ranked[-1]):
        ratio(f"stats {name}, 10,000 games / imports", seconds, start_up, 3)
