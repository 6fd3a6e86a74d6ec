"""`spades-log sql`: run a user's query."""

from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.common.database import with_people_named
from spades_log.store.connection import lock_down
from spades_log.store.query import users_query
from spades_log.views.terminal.rows import write_rows

# A query may start with a comment, which is not an option.
COMMAND_SETTINGS = {"context_settings": {"ignore_unknown_options": True}}


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A question in DuckDB's SQL.")],
    db: options.DbOption = None,
    kind: options.FormatOption = options.Format.table,
) -> None:
    """Ask the database anything. It cannot change or reach files.

    The tables are games, players, bids, scores, plays, draws, adjustments, findings and reviews.

    \b
    Example:
      spades-log sql "SELECT side, sum(bags) FROM scores GROUP BY side"
    """
    with with_people_named(db) as connection:
        lock_down(connection)
        with users_query(connection, query) as result:
            write_rows(result, kind)
