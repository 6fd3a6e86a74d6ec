"""A progress bar on standard error, when that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_A_FRAME = 0.25


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Show a progress bar, and yield a function that takes the amount just done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # It is drawn from this thread, since workers start more slowly in a process that has a second one.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False) as bar:
        task, drawn_at = bar.add_task(label, total=total), time.monotonic()

        def advance(amount: int) -> None:
            nonlocal drawn_at
            bar.advance(task, amount)
            if time.monotonic() - drawn_at > _SECONDS_A_FRAME:
                bar.refresh()
                drawn_at = time.monotonic()

        yield advance
