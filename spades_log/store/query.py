"""Running a question, and handing its rows over a few at a time."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import duckdb
from duckdb import DuckDBPyConnection as Connection

from spades_log.errors import SpadesError
from spades_log.store import PUBLIC_TABLES

_ROWS_AT_ONCE = 2000
# A spreadsheet takes a cell that starts like this for a formula, unless an apostrophe comes first.
FORMULA_START = r"^\s*[=+@-]|^[\t\r]"

# One row of a result, by column.
DictRow = dict[str, Any]


class Result(NamedTuple):
    columns: list[str]
    rows: Iterator[tuple[Any, ...]]
    # By variant, what a reader of these rows should know.
    remarks: Mapping[str, Sequence[str]] = {}

    def dicts(self) -> list[DictRow]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def run(connection: Connection, query: str) -> Result:
    connection.execute(query)

    def rows() -> Iterator[tuple[Any, ...]]:
        while batch := connection.fetchmany(_ROWS_AT_ONCE):
            yield from batch

    return Result(_unique_column_names([name for name, *_ in connection.description or ()]), rows())


def _unique_column_names(names: list[str]) -> list[str]:
    """Number any repeated column names. JSON would keep only one of two columns with the same name."""
    distinct: list[str] = []
    for name in names:
        new, repeats = name, 0
        while new in distinct:
            repeats += 1
            new = f"{name}_{repeats}"
        distinct.append(new)
    return distinct


@contextmanager
def users_query(connection: Connection, query: str) -> Iterator[Result]:
    """A user's own SQL, on a connection that `lock_down` has closed off."""
    try:
        if not connection.extract_statements(query):
            raise SpadesError('The query is empty. Try: spades-log sql "SELECT * FROM games"')
        yield run(connection, query)
    except duckdb.InterruptException:
        raise
    except (duckdb.Error, UnicodeError, OverflowError) as error:
        raise SpadesError(_describe_query_error(error)) from None


def _describe_query_error(error: Exception) -> str:
    text = str(error)
    if "read-only" in text or "read only" in text or "configuration has been locked" in text:
        return "sql only reads: it cannot change the database or its settings. To take a game out, use remove."
    if isinstance(error, duckdb.OutOfMemoryException) or "File system LocalFileSystem has been disabled" in text:
        return (
            "sql cannot reach files, so it can't read one, write one, or spill a query that is too big for memory. "
            "Narrow the query, or use export."
        )
    if isinstance(error, duckdb.PermissionException):
        return "sql cannot reach files or the network. To get the tables out, use export."
    if "pytz" in text:
        return "A time with a time zone cannot be shown. Cast it, as in now()::TIMESTAMP."
    tables = f"\nThe tables are: {', '.join(PUBLIC_TABLES)}." if "Table with name" in text else ""
    return f"The query failed. {text}{tables}"
