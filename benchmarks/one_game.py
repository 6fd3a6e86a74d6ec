"""The recorder, hindsight and the importer."""

import os
import time
from itertools import count, islice
from pathlib import Path
from statistics import median

from benchmarks.timing import SPADES_LOG, cost, fact, python, ratio, side_by_side
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.analysis.solver.hindsight import review_hand
from spades_log.game.bids import format_side_bids
from spades_log.log.events import Play
from spades_log.log.writer import log_bytes
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from tests.generators.logs import with_times


def twelve_hands() -> JudgedGame:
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
    game, log = twelve_hands(), folder / "long.jsonl"
    place = next(place for place in count(600) if isinstance(game.events[place], Play))
    so_far = log_bytes(with_times([game.timeline.game, *game.events[:place]]))

    def session() -> tuple[float, float, float]:
        """The time to the prompt, and the median move and undo."""
        log.write_bytes(so_far)
        screen, moves, undos = _Screen([*SPADES_LOG, "record", str(log)]), [], []
        start = screen.seconds_until(b"Resumed")
        for _ in range(7):
            time.sleep(0.05)
            moves.append(screen.seconds_until(b"corded", game.events[place].card.encode() + b"\r"))
            time.sleep(0.05)
            undos.append(screen.seconds_until(b"Took", b"undo\r"))
        screen.close()
        return start, median(moves), median(undos)

    rounds = [(*session(), cost(python("import prompt_toolkit")).seconds) for _ in range(15)]
    start, move, undo, bare = (1000 * min(times) for times in zip(*rounds, strict=True))
    ratio("record, to the prompt / import prompt_toolkit", start, bare, unit="ms")
    fact("the 600th move, Enter to the screen", f"{move:.1f} ms")
    fact("an undo there", f"{undo:.1f} ms")


def hindsight(folder: Path) -> None:
    record, log = twelve_hands(), folder / "twelve.jsonl"
    log.write_bytes(log_bytes(with_times([record.timeline.game, *record.events])))
    ours, audit = side_by_side(
        [
            lambda words=words: cost([*SPADES_LOG, *words, log]).seconds
            for words in (["review", "--hindsight"], ["audit"])
        ],
        7,
    )
    ratio("review --hindsight / audit, a 12-hand game", ours, audit, 10)
    records = (judge(simulated_game(2, number)) for number in count(1))
    times, memory = [], []
    for hand in islice((hand for record in records for hand in record.hands), 1000):
        start = time.perf_counter()
        review_hand(hand)
        times.append(1000 * (time.perf_counter() - start))
        memory.append(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20)
    fact("reviewing 1,000 hands", f"median {median(times):.1f} ms, worst {max(times):.0f} ms")
    ratio("memory after 1,000 / after 100 hands", memory[-1], memory[99], 1.2, "MiB")


def sheets(folder: Path) -> None:
    rows = ["Hand,Ann bid,Ann tricks,Ann total,Bob bid,Bob tricks,Bob total"]
    for number in count(1):
        for hand in judge(simulated_game(3, number)).hands:
            sides = [
                (format_side_bids(hand.moves.bidding, s), hand.moves.position.won[s], hand.after.totals[s])
                for s in (0, 1)
            ]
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
