"""`spades-log remove`: take games out of every count."""

from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.text import counted, did_you_mean, quoted, typed_argument
from spades_log.views.terminal.output import print_line, print_notice, print_text


def remove(
    game_ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, as stats games lists them.")],
    db: options.DbOption = None,
    undo: Annotated[bool, typer.Option("--undo", help="Bring these games back.")] = False,
) -> None:
    """Take games out of every list and count. Their logs stay.

    \b
    Example:
      spades-log remove 2026-12-18-ann-bob-7f3a
    """
    from spades_log.collection.opening import open_collection

    game_ids = list(dict.fromkeys(game_ids))
    games = counted(len(game_ids), "game")
    if db and not home.is_the_homes(db):
        if undo:
            raise SpadesError("To bring a game back into that database, load its log again.")
        _remove_from_database(db, game_ids)
        print_text(f"Removed {games}. To bring one back, load its log again.")
        return
    collection = open_collection(print_notice)
    if undo:
        collection.bring_back(game_ids)
        print_text(f"Brought back {games}.")
    else:
        collection.remove(game_ids)
        print_line(f"Removed {games}. To bring one back: spades-log remove --undo {typed_argument(game_ids[0])}")
    if collection.home.database.exists():
        from spades_log.cli.common.database import for_questions

        # Other programs read the file itself.
        with for_questions(None):
            pass


def _remove_from_database(db: Path, game_ids: list[str]) -> None:
    from spades_log.store.lines import stored_digests
    from spades_log.store.versions import reading, writing
    from spades_log.store.writer import write_games

    with reading(db, print_notice) as connection:
        stored = stored_digests(connection)
    for game_id in game_ids:
        if game_id not in stored:
            hint = f"List them with: spades-log stats games --db {typed_argument(str(db))}"
            raise SpadesError(f"No game {quoted(game_id)} is stored.{did_you_mean(game_id, stored)}", hint=hint)
    with writing(db, print_notice) as connection:
        write_games(connection, dict.fromkeys(game_ids))
