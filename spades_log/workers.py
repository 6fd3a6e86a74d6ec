"""Running one function over many inputs on every core, in order, with little held in memory."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from spades_log.game.errors import SpadesError

T = TypeVar("T")
R = TypeVar("R")

# More workers than this only wait for the one process that takes their results.
_MAX_WORKERS = 4
_WORTH_STARTING = 4


def collect_garbage_less_often() -> None:
    """A replay makes many small objects and no cycles, so Python's usual checks would find nothing to free."""
    gc.set_threshold(100_000, 50, 100)


def in_parallel(job: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
    waiting = iter(inputs)
    first = list(islice(waiting, _WORTH_STARTING))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(first) < _WORTH_STARTING or cores == 1:
        yield from map(job, chain(first, waiting))
    else:
        yield from _in_pool(job, chain(first, waiting), min(cores, _MAX_WORKERS))


def _in_pool(job: Callable[[T], R], inputs: Iterable[T], workers: int) -> Iterator[R]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # A forked worker would inherit DuckDB's threads and its hold on the database.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    running: deque[Future[R]] = deque()
    try:
        for item in inputs:
            running.append(pool.submit(job, item))
            if len(running) > 12 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor:
        raise SpadesError("A worker was stopped, perhaps for lack of memory. Run the command again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    collect_garbage_less_often()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(0)
