"""Running a command as a user would, and printing a measure beside its target."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

SPADES_LOG = [str(Path(sys.executable).with_name("spades-log"))]
Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    processor: float
    # The largest that the process and its workers were, added together.
    mebibytes: float


def python(code: str, *args: object) -> Command:
    return [sys.executable, "-c", code, *args]


def cost(command: Command, watch_memory: bool = False) -> Cost:
    start, peaks = time.perf_counter(), dict[str, int]()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG if watch_memory else 0))[0]:
        _note_peaks(str(process.pid), peaks)
        time.sleep(0.02)
    seconds, (_, status, usage) = time.perf_counter() - start, ended
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"This failed: {command}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, sum(peaks.values()) / 1024)


def _note_peaks(pid: str, peaks: dict[str, int]) -> None:
    try:
        peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            _note_peaks(child, peaks)
    except (OSError, IndexError):
        pass


def side_by_side(jobs: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """Each job's best time, since other work on the machine only ever adds. The jobs take turns."""
    return [min(times) for times in zip(*([job() for job in jobs] for _ in range(rounds)), strict=True)]


def best_costs(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """The same for whole commands, by each measure."""
    runs = zip(*([cost(command) for command in commands] for _ in range(rounds)), strict=True)
    return [Cost(*(min(measure) for measure in zip(*of_command, strict=True))) for of_command in runs]


def ratio(job: str, ours: float, yardstick: float, target: float | None = None, unit: str = "s") -> None:
    verdict = "" if target is None else f"  target {target:g}: {'met' if ours / yardstick <= target else 'MISSED'}"
    print(f"{job:<52}{ours:8.2f} {unit} / {yardstick:.2f} {unit} = {ours / yardstick:.2f}{verdict}", flush=True)


def fact(job: str, words: str) -> None:
    print(f"{job:<52}{words}", flush=True)
