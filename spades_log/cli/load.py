"""`spades-log load`: store logs in a database, and review them."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from duckdb import DuckDBPyConnection as Connection

from spades_log.cli.common import options
from spades_log.cli.common.database import load_paths
from spades_log.cli.common.problems import Problems
from spades_log.collection import home
from spades_log.collection.cache import update
from spades_log.collection.database import updated_database
from spades_log.collection.games import Collection
from spades_log.collection.importing.outcomes import Arrival, Choices
from spades_log.collection.load import Loaded
from spades_log.collection.opening import upgrade
from spades_log.collection.reviews import Reviews
from spades_log.errors import SpadesError
from spades_log.store.lines import stored_digests
from spades_log.store.versions import writing
from spades_log.text import counted
from spades_log.views.sentences.imports import games_summary
from spades_log.views.terminal.output import print_notice, print_text
from spades_log.views.terminal.progress import progress


def load(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Logs, folders or -. By default, the games you have."),
    ] = None,
    db: options.DbOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Store this version of a game that differs.")] = False,
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="An imported game only looks like a stored one.")
    ] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Also have the coach judge each game. It takes seconds a game.")
    ] = False,
    deals: options.DealsOption = None,
) -> None:
    """Add logs to your games or to a database, or review them.

    Loading a game again changes nothing.

    \b
    Example:
      spades-log load --review
      spades-log load club-games/ --db club.duckdb
    """
    if replace and keep_both:
        raise SpadesError("Give --replace or --keep-both, not both.")
    if not paths and not review:
        raise SpadesError("Name the logs to load. To have the coach judge the games that you have, add --review.")
    if db and not paths and not db.exists():
        raise SpadesError("There is no database here yet. Name the logs to load into it.", str(db))
    problems, collection = Problems(), Collection(home.this_home()) if home.is_the_homes(db) else None
    with _home_database(collection) if collection else writing(db, print_notice) as connection:
        if paths:
            with collection.writing() if collection else nullcontext():
                loaded = load_paths(connection, paths, Choices(replace, keep_both), problems, collection)
            _tell_of(loaded, problems.errors, replace, None if collection else db)
        if review:
            from spades_log.cli.common.load_reviews import coach_games, solve_games

            game_ids = (
                {outcome.offered.game_id for outcome in loaded.outcomes} if paths else stored_digests(connection).keys()
            )
            reviews = Reviews(collection.home) if collection else None
            print_text(f"Solved {counted(solve_games(connection, game_ids, reviews), 'new hand')}.")
            print_text(f"Judged {counted(coach_games(connection, game_ids, deals, reviews), 'new decision')}.")
    problems.exit_if_any()


@contextmanager
def _home_database(collection: Collection) -> Iterator[Connection]:
    """Each game goes into the collection and here together, so that it is replayed only once."""
    upgrade(collection, print_notice)
    # What is wrong in the collection is told once, and after the load has had its chance to mend it.
    with updated_database(print_notice, progress) as (path, connection, _):
        yield connection
        for warning in update(connection, collection, print_notice, progress, is_kept=path == collection.home.database):
            print_notice(warning)


def _tell_of(loaded: Loaded, refused: int, replace: bool, db: Path | None) -> None:
    findings = f" With something wrong: {loaded.with_findings:,}." if loaded.with_findings else ""
    where = f"Database: {db}" if db else f"Home: {home.folder()}"
    print_text(f"{games_summary(loaded.outcomes, refused=refused)}{findings} {where}")
    if replace and any(outcome.arrival is Arrival.OLDER for outcome in loaded.outcomes):
        print_text("To go back to an older version of a game, first remove it.")
    if loaded.has_replaced:
        print_text(f"Each earlier version is saved in {home.this_home().replaced}")
