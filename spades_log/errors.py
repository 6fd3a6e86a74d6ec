"""The one kind of error that reaches a user."""

from collections.abc import Callable
from typing import Self

# Tells the user something on the way: a sentence, or an error that does not stop the work.
Notify = Callable[["str | SpadesError"], None]


class SpadesError(Exception):
    """Bad input or usage: what is wrong, what to do, and where known the file and line."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None, *, hint: str = "") -> None:
        """`hint` is advice that holds only at a terminal, such as a flag to add. The Python API leaves it out."""
        super().__init__(message)
        self.problem = message
        self.hint = hint
        self.file = file
        self.line = line
        self.unit = "line"

    @property
    def message(self) -> str:
        return f"{self.problem} {self.hint}" if self.hint else self.problem

    def at(self, file: str | None = None, line: int | None = None, unit: str | None = None) -> Self:
        """Fill in whatever is not yet known of the place."""
        self.file = self.file or file
        self.line = self.line or line
        self.unit = unit or self.unit
        return self

    def __str__(self) -> str:
        place = []
        if self.file:
            place.append(self.file)
        if self.line:
            place.append(f"{self.unit} {self.line}")
        if not place:
            return self.message
        return f"{', '.join(place)}: {self.message}"


class Notice(SpadesError):
    """Something to tell the user about how a file was read. It does not make the command fail."""
