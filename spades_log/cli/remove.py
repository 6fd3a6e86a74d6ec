"""`spades-log remove`: take games out of every count."""

from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.collection import home
from spades_log.collection.games import Collection
from spades_log.collection.importing.apply import import_offers
from spades_log.collection.importing.offers import Source, offer_of_logs
from spades_log.collection.importing.outcomes import Choices
from spades_log.collection.opening import open_collection
from spades_log.errors import SpadesError
from spades_log.log.disk import stamp_of
from spades_log.log.writer import log_name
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
        _bring_back(collection, game_ids)
        print_text(f"Brought back {games}.")
    else:
        covered = collection.contents().covered
        collection.remove(game_ids)
        print_line(f"Removed {games}. To bring one back: spades-log remove --undo {typed_argument(game_ids[0])}")
        for repeat in covered.keys() & collection.contents().games.keys():
            print_line(f"A sheet has that game too, and counts now. To take it out as well: spades-log remove {repeat}")
    if collection.home.database.exists():
        from spades_log.cli.common.database import for_questions

        # Other programs read the file itself.
        with for_questions(None):
            pass


def _bring_back(collection: Collection, game_ids: list[str]) -> None:
    """One that another game has replaced comes back from the home's replaced/, beside that one."""
    with collection.writing() as contents:
        replaced = {each for each in game_ids if contents.catalog.links_of(each) and each not in contents.copies}
        collection.bring_back(each for each in game_ids if each not in replaced)
        for game_id in replaced:
            files = collection.home.replaced.glob(f"{Path(log_name(game_id)).stem}.*")
            if not (latest := max(files, key=lambda file: stamp_of(file)[1], default=None)):
                raise SpadesError(f"Game {game_id} never counted here. Import its file with --keep-both.")
            offer = offer_of_logs([str(latest)], contents)._replace(source=Source.LOADED)
            import_offers(collection, [offer], Choices(keep_both=True))
            for other in contents.catalog.links_of(game_id).keys() & contents.games.keys():
                print_line(f"The game that replaced it counts too. To take that out: spades-log remove {other}")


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
