"""How long work tells of its progress, to a caller that may show it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

# Given a label and a total, it gives a function that takes the amount just done.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


def no_progress(label: str, total: int | None) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda _: None)
