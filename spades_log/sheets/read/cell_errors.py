"""Collecting what is wrong in a sheet, so that one message lists every cell that needs mending."""

from collections.abc import Iterable, Sequence
from types import TracebackType

from spades_log.errors import SpadesError
from spades_log.sheets.read.grid import CellError, cell_name
from spades_log.text import counted, listed, quoted

# Past this many causes, or cells with one cause, the fault is the whole sheet's and a list is no help.
_MOST_LISTED = 50


class SeveralErrors(SpadesError):
    """Errors as one message, with a line for each cause. Its own place is the first error's."""

    def __init__(self, errors: Sequence[SpadesError]) -> None:
        first = errors[0]
        by_cause: dict[object, list[SpadesError]] = {}
        for error in errors:
            by_cause.setdefault((error.file, _cause(error)), []).append(error)
        groups = list(by_cause.values())
        lines = [_place(same[0], first) + _describe(same) for same in groups[:_MOST_LISTED]]
        if unlisted := sum(map(len, groups[_MOST_LISTED:])):
            lines.append(f"And {counted(unlisted, 'more place')}, once these are mended.")
        super().__init__("\n".join(lines), first.file, first.line)
        self.unit, self.errors = first.unit, errors


class ErrorCollector:
    """A `with` block that fails on a cell ends there, and its error is kept for `raise_any`."""

    def __init__(self, errors: Iterable[SpadesError] = ()) -> None:
        self.errors = list(errors)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(error, CellError | SeveralErrors):
            self.errors += _flattened([error])
            return True
        return False

    def as_one(self) -> list[SpadesError]:
        """The errors as a list of one, or of none."""
        return [combined(self.errors)] if self.errors else []

    def raise_any(self) -> None:
        if self.errors:
            raise combined(self.errors)


def combined(errors: Iterable[SpadesError]) -> SpadesError:
    """One error that has all of these, each once, in the order of their worksheets and cells."""
    distinct = list({str(error): error for error in _flattened(errors)}.values())
    files = list(dict.fromkeys(error.file for error in distinct))

    def position(error: SpadesError) -> tuple[int, int, int]:
        column = error.cell.column if isinstance(error, CellError) else None
        return files.index(error.file), error.line or 0, column or 0

    return distinct[0] if len(distinct) == 1 else SeveralErrors(sorted(distinct, key=position))


def _flattened(errors: Iterable[SpadesError]) -> list[SpadesError]:
    return [each for error in errors for each in (error.errors if isinstance(error, SeveralErrors) else [error])]


def _cause(error: SpadesError) -> str:
    """What is wrong, without the cell's own text."""
    return error.cause.removeprefix(quoted(error.cell.text)) if isinstance(error, CellError) else error.message


def _place(error: SpadesError, first: SpadesError) -> str:
    if error is first or not error.line:
        return ""
    return f"Row {error.line}: " if error.file == first.file else f"{error.file}, row {error.line}: "


def _describe(same: Sequence[SpadesError]) -> str:
    first, *others = same
    places = [_short_place(error) for error in others[:_MOST_LISTED]]
    if len(others) > _MOST_LISTED:
        places.append(f"{len(others) - _MOST_LISTED:,} more")
    return f"{first.message} The same goes for {listed(places)}." if others else first.message


def _short_place(error: SpadesError) -> str:
    if not isinstance(error, CellError) or error.cell.column is None:
        return f"row {error.line}"
    name = cell_name(error.cell)
    return f"{name} ({quoted(error.cell.text)})" if error.cell.text else name
