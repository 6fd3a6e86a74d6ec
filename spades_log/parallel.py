"""Running one function over many inputs on every core, in order, with little held in memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from spades_log.errors import SpadesError

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

T = TypeVar("T")
R = TypeVar("R")

# Enough lines of games to be worth sending to a worker.
LINES_A_JOB = 10_000

# More workers than this only wait for the one process that takes their results.
_MAX_WORKERS = 4
_INPUTS_WORTH_A_POOL = 4
# Enough to keep the workers busy while the caller writes a batch of their results.
_INPUTS_AHEAD = 12
_BACKGROUND_NICENESS = 15
_MAY_START_WORKERS = ContextVar("may_start_workers", default=True)


def collect_garbage_less_often() -> None:
    """Raise the garbage collector's thresholds. A replay makes many small objects and no cycles for it to find."""
    gc.set_threshold(100_000, 50, 100)


def keep_numpy_to_one_thread() -> None:
    """Call this before NumPy is loaded. The coach has a process on each core, and threads would get in their way."""
    # The second is for macOS, where NumPy uses Apple's library.
    for name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def batches(items: Iterable[T], weigh: Callable[[T], int], weight: int) -> Iterator[list[T]]:
    """The items in order, in lists that each weigh about `weight`: enough to be worth sending to a worker."""
    batch: list[T] = []
    so_far = 0
    for item in items:
        batch.append(item)
        so_far += weigh(item)
        if so_far >= weight:
            yield batch
            batch, so_far = [], 0
    if batch:
        yield batch


def in_parallel(job: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
    """Run the job on each input, and yield the results in order.

    A few inputs need no workers, which are slow to start.
    """
    waiting = iter(inputs)
    first = list(islice(waiting, _INPUTS_WORTH_A_POOL))
    workers = min(_cores(), _MAX_WORKERS) if _MAY_START_WORKERS.get() else 1
    if len(first) < _INPUTS_WORTH_A_POOL or workers == 1:
        for item in chain(first, waiting):
            yield job(item)
    else:
        yield from _in_pool(job, chain(first, waiting), workers)


@contextmanager
def without_workers() -> Iterator[None]:
    """Keep all work in this process. In someone else's program, a new worker would run that program's script again."""
    token = _MAY_START_WORKERS.set(False)
    try:
        yield
    finally:
        _MAY_START_WORKERS.reset(token)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_pool(job: Callable[[T], R], inputs: Iterable[T], workers: int) -> Iterator[R]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork" if _may_fork() else "spawn"), _start_worker)
    running: deque[Future[R]] = deque()
    try:
        for item in inputs:
            running.append(pool.submit(job, item))
            if len(running) > _INPUTS_AHEAD * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor:
        raise SpadesError("A worker was stopped, perhaps for lack of memory. Run the command again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _may_fork() -> bool:
    """Whether it is safe to fork a worker.

    A forked worker is spared the imports, but would inherit the locks of any thread, and any open database.
    """
    return sys.platform == "linux" and threading.active_count() == 1 and "duckdb" not in sys.modules


def _start_worker() -> None:
    collect_garbage_less_often()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(0)


class Background:
    """One process, begun when it is first needed, for slow work that must not hold this one up."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, job: Callable[[], R]) -> "Future[R]":
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        if self._pool:
            with suppress(BrokenExecutor):
                return self._pool.submit(job)
        self._pool = ProcessPoolExecutor(1, get_context("spawn"), _start_in_background)
        return self._pool.submit(job)


def stop_workers() -> None:
    """Kill every worker at once, whatever it is doing."""
    from multiprocessing import active_children

    for worker in active_children():
        worker.kill()


def _start_in_background() -> None:
    _start_worker()
    if sys.platform != "win32":
        os.nice(_BACKGROUND_NICENESS)
