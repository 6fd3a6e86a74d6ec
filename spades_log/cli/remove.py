from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.collection import home
from spades_log.text import counted
from spades_log.views.terminal.output import print_notice, print_text


def remove(
    game_ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, as stats games lists them.")],
    db: options.DbOption = None,
) -> None:
    """Take games out of the database. Their log files stay.

    \b
    Example:
      spades-log remove 2026-12-18-ann-bob-7f3a
    """
    from spades_log.cli.common.database import for_questions
    from spades_log.store.remove import remove_games
    from spades_log.store.versions import writing

    # This brings the home database up to date, and refuses a --db that does not exist.
    with for_questions(db):
        pass
    with writing(db or home.database(), print_notice) as connection:
        remove_games(connection, set(game_ids))
    print_text(f"Removed {counted(len(set(game_ids)), 'game')}. To bring one back, load its log again.")
