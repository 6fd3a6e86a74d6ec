"""Errors and notices as a program meets them: with no word of a flag or a prompt."""

import re
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from spades_log.errors import SpadesError
from spades_log.referee.findings import Code

P = ParamSpec("P")
R = TypeVar("R")

# What a message asks for at a terminal, and the argument that does the same.
_ARGUMENTS = {
    r"Import with --day-first or --month-first": "Give day_first=True or day_first=False",
    r"add --practice": "give practice=True",
    r"--(players|encoding)": r"\1=",
    r"--rule (\w+)=true": r'rules={"\1": True}',
    r"--rule (\w+)=(\w+)": r'rules={"\1": "\2"}',
    r" \(import --list-all lists them\)": "",
}


class IllegalMove(SpadesError):
    """A move that the referee refuses. `finding` has its `code`, `hand`, `trick`, `player` and `message`."""

    def __init__(self, message: str, finding: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.finding = finding or {}


def illegal_move(message: str, code: Code, hand: int, trick: int | None, player: str | None) -> IllegalMove:
    return IllegalMove(
        message, {"code": code.value, "hand": hand, "trick": trick, "player": player, "message": message}
    )


def translate_errors(function: Callable[P, R]) -> Callable[P, R]:
    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except IllegalMove:
            raise
        except SpadesError as error:
            raise _reworded(error) from None

    return wrapper


def warn(problem: SpadesError | str) -> None:
    """Give a Python warning, where a command would print a notice and go on."""
    message = problem if isinstance(problem, str) else str(_reworded(problem))
    warnings.warn(message, stacklevel=2)


def names_an_argument(error: SpadesError) -> bool:
    return any(re.search(flag, error.problem) for flag in _ARGUMENTS)


def _reworded(error: SpadesError) -> SpadesError:
    message = error.problem
    for flag, argument in _ARGUMENTS.items():
        message = re.sub(flag, argument, message)
    return SpadesError(message).at(error.file, error.line, error.unit)
