"""Errors that don't stop a command: each is reported, and the exit status remembers."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import typer

from spades_log.errors import Notice, SpadesError
from spades_log.views.terminal.output import print_notice

T = TypeVar("T")
FINDINGS, BAD_INPUT = 1, 2


class Problems:
    def __init__(self) -> None:
        self.errors = 0

    def report(self, problem: SpadesError) -> None:
        print_notice(problem)
        if not isinstance(problem, Notice):
            self.errors += 1

    def sift(self, results: Iterable[T | SpadesError]) -> Iterator[T]:
        for result in results:
            if isinstance(result, SpadesError):
                self.report(result)
            else:
                yield result

    def exit_if_any(self) -> None:
        if self.errors:
            raise typer.Exit(BAD_INPUT)
