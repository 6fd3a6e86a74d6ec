"""`spades-log recap`: sum up an evening."""

from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.common.database import games_to_count
from spades_log.cli.common.problems import Problems
from spades_log.collection import home
from spades_log.store.evenings import evenings_in
from spades_log.store.stats import Scope
from spades_log.views.sentences.recap import recap_lines
from spades_log.views.terminal.output import print_line


def recap(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Just the games in these logs.")
    ] = None,
    since: Annotated[str | None, typer.Option("--since", metavar="DATE", help="Every evening from this one.")] = None,
    until: Annotated[str | None, typer.Option("--until", metavar="DATE", help="No evening after this one.")] = None,
    db: options.DbOption = None,
) -> None:
    """The latest evening in a few lines, for the group chat.

    \b
    Example:
      spades-log recap --since monday
    """
    scope = Scope(
        since=options.date_option("--since", since), until=options.date_option("--until", until), aliases=home.aliases()
    )
    problems = Problems()
    with games_to_count(paths or [], db, problems) as connection:
        evenings = evenings_in(connection, scope)
    if evenings.games:
        for line in recap_lines(evenings):
            print_line(line)
    elif since or until:
        print_line("No game has a date in that time.")
    else:
        print_line("There are no games yet. Start with spades-log record, import or load.")
    problems.exit_if_any()
