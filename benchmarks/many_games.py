"""audit, load and the reports, over simulated games at full detail."""

import io
import os
import random
import shutil
import time
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path
from statistics import median

from benchmarks.phones import TABLES, Phone, Server
from benchmarks.timing import SPADES_LOG, Cost, best_costs, cost, fact, python, ratio, side_by_side
from spades_log.audit.audit import audit_game
from spades_log.collection.sources import games_in_logs
from spades_log.log.split import RawGame
from spades_log.store.report import reports_under

_JSON_LOOP = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)
"""


@cache
def season(folder: Path, games: int) -> Path:
    """Games as `record` writes them: each line has its time and its entry's number, so that no two are alike."""
    logs = folder / str(games)
    cost([*SPADES_LOG, "simulate", "--games", games, "--out", logs, "--seed", 1])
    _add_times(logs)
    return logs


def _add_times(logs: Path) -> None:
    now = datetime(2026, 1, 1, microsecond=1, tzinfo=UTC)
    for path in sorted(logs.iterdir()):
        lines = path.read_text().splitlines()
        with open(path, "w") as log:
            for number, line in enumerate(lines, 1):
                now += timedelta(seconds=2)
                entry = f',"meta":{{"entry":{number}}}' if number > 1 else ""
                log.write(f'{line[:-1]},"at":"{now.isoformat()}"{entry}}}\n')


@cache
def season_in_one_file(folder: Path, games: int) -> Path:
    joined = folder / f"{games}-joined"
    joined.mkdir()
    (joined / "season.jsonl").write_bytes(b"".join(path.read_bytes() for path in season(folder, games).iterdir()))
    return joined


def audit(folder: Path) -> None:
    games = season(folder, 1000)
    cases = {"": [games], " --json": [games, "--json"], ", one file": [season_in_one_file(folder, 1000)]}
    for name, arguments in cases.items():
        ours, loop = best_costs([[*SPADES_LOG, "audit", *arguments], python(_JSON_LOOP, arguments[0])], 7)
        ratio(f"audit{name}, 1,000 games / loop", ours.seconds, loop.seconds, 2)
        ratio("  in processor time", ours.processor, loop.processor, 3.5)
    events = sum(path.read_bytes().count(b"\n") for path in games.iterdir())
    fact("events read and checked, on one core", f"{events / ours.processor:,.0f} a second")
    fact("python-chess, PGN moves read and checked", f"{_chess_rate():,.0f} a second")
    few, many = (cost([*SPADES_LOG, "audit", season(folder, n), "--json"], watch_memory=True) for n in (1000, 10_000))
    ratio("audit memory, 10,000 / 1,000 games", many.mebibytes, few.mebibytes, 1.2, "MiB")
    ratio("audit time, 10,000 / 1,000 games", many.seconds, few.seconds, 10)


def variants(folder: Path) -> None:
    """What one card costs the audit, once the command has started."""
    tables = {"three": ["--seats", 3], "partners": ["--seats", 4], "solo": ["--seats", 4, "--rule", "solo=true"]}
    games: dict[str, list[RawGame]] = {}
    for name, flags in tables.items():
        cost([*SPADES_LOG, "simulate", "--games", 200, "--out", folder / name, *flags])
        _add_times(folder / name)
        games[name] = [game for game in games_in_logs([str(folder / name)]) if isinstance(game, RawGame)]

    def microseconds_a_card(raw_games: list[RawGame]) -> float:
        start = time.process_time()
        for raw in raw_games:
            audit_game(raw)
        return 1e6 * (time.process_time() - start) / sum(raw.text.count(b'"play"') for raw in raw_games)

    three, partners, solo = side_by_side([partial(microseconds_a_card, games[name]) for name in tables], 9)
    ratio("a card, three players / partners", three, partners, 1, "µs")
    ratio("a card, three players / four alone", three, solo, 1, "µs")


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
    db = folder / "many.duckdb"

    def load_afresh(logs: Path) -> Cost:
        db.unlink(missing_ok=True)
        return cost([*SPADES_LOG, "load", logs, "--db", db], watch_memory=True)

    def loop(logs: Path) -> float:
        return cost(python(_JSON_LOOP, logs)).seconds

    joined = season_in_one_file(folder, 1000)
    ours, yardstick = side_by_side([lambda: load_afresh(joined).seconds, lambda: loop(joined)], 5)
    ratio("load, 1,000 games in one file / loop", ours, yardstick, 3.5)
    games = season(folder, 10_000)
    ratio("load memory, workers included / 1 GiB", load_afresh(games).mebibytes, 1024, 1, "MiB")
    jobs = [
        lambda: load_afresh(games).seconds,
        lambda: cost([*SPADES_LOG, "load", games, "--db", db]).seconds,
        lambda: loop(games),
    ]
    first, again, yardstick = side_by_side(jobs, 2)
    ratio("load, 10,000 games / loop", first, yardstick, 3)
    ratio("load of the same files again / loop", again, yardstick, 0.3)


def reports(folder: Path) -> None:
    db = folder / "reports.duckdb"
    cost([*SPADES_LOG, "load", season(folder, 10_000), "--db", db])
    for report in reports_under(None):
        ours, bare = best_costs([[*SPADES_LOG, "stats", report.name, "--db", db], python("import duckdb")], 11)
        ratio(f"stats {report.name}, 10,000 games / import duckdb", ours.seconds, bare.seconds)


def collection(folder: Path) -> None:
    """The pages are fetched from two servers, one on each home."""
    homes = {}
    for games in (100, 10_000):
        homes[games] = folder / f"home-{games}"
        shutil.copytree(season(folder, games), homes[games] / "games", copy_function=os.link)
    stats = ["env", f"SPADES_LOG_HOME={homes[10_000]}", *SPADES_LOG, "stats"]
    cost(stats)
    named = shutil.copy(homes[10_000] / "spades.duckdb", folder / "named.duckdb")
    ours, alone = best_costs([stats, [*stats, "--db", named]], 11)
    ratio("stats, 10,000 games in the home / with --db", ours.seconds, alone.seconds, 1.5)
    with Server(home=homes[100]) as few, Server(home=homes[10_000]) as many:

        def page(phone: Phone, skip: int) -> float:
            start = time.perf_counter()
            phone.ask(f"/screen/past?skip={skip}")
            return 1000 * (time.perf_counter() - start)

        for name, skips in {"first": (0, 0), "late": (84, 9984)}.items():
            jobs = [partial(page, Phone(server), skip) for server, skip in zip((few, many), skips, strict=True)]
            of_few, of_many = side_by_side(jobs, 9)
            ratio(f"a {name} page of past games, 10,000 / 100", of_many, of_few, 2, "ms")


def tonight(folder: Path) -> None:
    """A wall follows 12 tables through two rounds, and each screen that it is sent is checked for the new score."""
    for games in (100, 10_000):
        home = folder / f"tonight-{games}"
        shutil.copytree(season(folder, games), home / "games", copy_function=os.link)
        with Server(home=home) as server:
            wall, times = Phone(server), []
            wall.listen("tonight")
            for _ in range(2):
                tables = [Phone(server) for _ in range(TABLES)]
                for number, table in enumerate(tables):
                    table.start([f"{name} {number}" for name in ("Ann", "Bob", "Cat", "Dan")], rules={"target": 350})
                for _ in range(5):
                    for number, table in enumerate(tables):
                        table.tap(line="us: 7")
                        table.tap(line="them: 5")
                        time.sleep(0.2)
                        before, start = wall.ask("/screen/tonight"), time.perf_counter()
                        table.tap(line=f"tally us {7 + number % 2}")
                        while (shown := wall.next_screen()) and wall.shown == before:
                            pass
                        times.append(1000 * (shown - start))
            ratio(f"Tonight follows a scored hand, {games:,} games: median", median(times), 500, 1, "ms")
            ratio(f"  the slowest of {len(times)}", max(times), 500, 1, "ms")
