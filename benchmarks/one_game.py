"""The recorder, the review and the importer."""

import os
import time
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median

from benchmarks.timing import SPADES_LOG, cost, fact, python, ratio, side_by_side
from spades_log.bots.simulate import simulated_game
from spades_log.game.events import Play
from spades_log.game.record import GameRecord
from spades_log.game.referee import judge
from spades_log.log.write import log_bytes
from spades_log.review.verdicts import review_hand

_LIBRARIES = "import typer, prompt_toolkit, rich.console, rich.table, filelock; from pydantic import TypeAdapter"


def _twelve_hands() -> GameRecord:
    return next(record for number in count(1) if len((record := judge(simulated_game(1, number))).hands) == 12)


class _Screen:
    """A command on a pseudo-terminal."""

    def __init__(self, command: list[str]) -> None:
        import pty

        self.start = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if not self.pid:
            os.execve(command[0], command, {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"})

    def seconds_until(self, words: bytes, keys: bytes = b"") -> float:
        seen = b""
        if keys:
            self.start = time.perf_counter()
            os.write(self.terminal, keys)
        while words not in seen:
            seen += os.read(self.terminal, 65536)
        return time.perf_counter() - self.start

    def close(self) -> None:
        os.kill(self.pid, 9)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)


def recorder(folder: Path) -> None:
    record, log = _twelve_hands(), folder / "long.jsonl"
    events = record.timeline.events
    place = next(place for place in count(600) if isinstance(events[place], Play))
    log.write_bytes(log_bytes([record.game, *events[:place]]))

    def until(command: list[str], words: bytes) -> float:
        screen = _Screen(command)
        seconds = screen.seconds_until(words)
        screen.close()
        return seconds

    resume = [*SPADES_LOG, "record", str(log)]
    importing = [str(part) for part in python(f"{_LIBRARIES}; print('ready'); input()")]
    ours, imports = side_by_side([partial(until, resume, b"Resumed"), partial(until, importing, b"ready")], 11)
    ratio("record, to the prompt / importing its libraries", ours, imports, 1.5)
    screen, moves, undos = _Screen(resume), [], []
    screen.seconds_until(b"Resumed")
    for _ in range(21):
        time.sleep(0.1)
        moves.append(screen.seconds_until(b"corded", events[place].card.encode() + b"\r"))
        time.sleep(0.1)
        undos.append(screen.seconds_until(b"Took", b"undo\r"))
    screen.close()
    ratio("the 600th move, Enter to the new board / 50 ms", 1000 * median(moves), 50, 1, "ms")
    ratio("an undo there / 50 ms", 1000 * median(undos), 50, 1, "ms")


def review(folder: Path) -> None:
    record, log = _twelve_hands(), folder / "twelve.jsonl"
    log.write_bytes(log_bytes([record.game, *record.timeline.events]))
    ours, audit = side_by_side(
        [lambda name=name: cost([*SPADES_LOG, name, log]).seconds for name in ("review", "audit")], 7
    )
    ratio("review / audit, a 12-hand game", ours, audit, 10)
    records = (judge(simulated_game(2, number)) for number in count(1))
    times, memory = [], []
    for game, hand in islice(((record, hand) for record in records for hand in record.hands), 1000):
        start = time.perf_counter()
        review_hand(game, hand)
        times.append(1000 * (time.perf_counter() - start))
        memory.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20)
    fact("reviewing 1,000 hands", f"median {median(times):.1f} ms, worst {max(times):.0f} ms")
    ratio("memory after 1,000 / after 100 hands", memory[-1], memory[99], 1.2, "MiB")


def sheets(folder: Path) -> None:
    rows = ["Hand,Ann bid,Ann tricks,Ann total,Bob bid,Bob tricks,Bob total"]
    for number in count(1):
        for hand in judge(simulated_game(3, number)).hands:
            sides = [(hand.hand.bidding.show(s), hand.hand.tricks.won[s], hand.after.totals[s]) for s in (0, 1)]
            rows.append(",".join(map(str, (hand.number, *sides[0], *sides[1]))))
        if len(rows) > 10_000:
            break
    costs = []
    for size in (1000, 10_000):
        (folder / "sheet.csv").write_text("\n".join(rows[: size + 1]))
        costs.append(
            cost([*SPADES_LOG, "import", folder / "sheet.csv", "--out", folder / f"{size}.jsonl"], watch_memory=True)
        )
    ratio("import time, 10,000 / 1,000 rows", costs[1].seconds, costs[0].seconds, 10)
    ratio("import memory, 10,000 / 1,000 rows", costs[1].mebibytes, costs[0].mebibytes, 10, "MiB")
