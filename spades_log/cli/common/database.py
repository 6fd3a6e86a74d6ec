"""Which database a command reads, and loading games with a progress bar."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection as Connection

from spades_log.cli.common.problems import Problems
from spades_log.collection.database import home_database
from spades_log.collection.home import usable_aliases
from spades_log.collection.sources import games_in_logs
from spades_log.errors import SpadesError
from spades_log.log.paths import expand
from spades_log.log.split import RawGame
from spades_log.store.connection import temporary_copy
from spades_log.store.people import are_people_named, name_people
from spades_log.store.versions import reading, writing
from spades_log.views.terminal.output import print_notice
from spades_log.views.terminal.progress import progress

if TYPE_CHECKING:
    from spades_log.collection.games import Collection
    from spades_log.collection.importing.outcomes import Choices
    from spades_log.collection.load import Loaded


def load_paths(
    connection: Connection,
    paths: Sequence[str],
    choices: "Choices",
    problems: Problems,
    collection: "Collection | None" = None,
) -> "Loaded":
    from spades_log.collection.load import load_games

    files = list(problems.sift(expand(paths)))
    size = sum(os.path.getsize(file) for file in files if os.path.isfile(file))
    with progress("Loading", size or None) as advance:

        def games() -> Iterator[RawGame | SpadesError]:
            for game in games_in_logs(files, each_once=choices.replace):
                yield game
                if isinstance(game, RawGame):
                    advance(len(game.text))

        return load_games(connection, games(), choices, problems.report, collection)


def for_questions(db: Path | None) -> AbstractContextManager[Connection]:
    """The named database as it is, or the home's, with the collection's games."""
    if db is not None:
        return reading(db, print_notice)
    return home_database(print_notice, progress)


@contextmanager
def with_people_named(db: Path | None) -> Iterator[Connection]:
    """For a command that shows `person`. A named database may be older than a merge, and a question changes no file."""
    with for_questions(db) as connection:
        if db is None or are_people_named(connection, usable_aliases()):
            yield connection
            return
    with temporary_copy(db) as copy:
        with writing(copy, print_notice) as connection:
            name_people(connection, usable_aliases())
        with reading(copy, print_notice) as connection:
            yield connection


@contextmanager
def in_memory(paths: Sequence[str], problems: Problems) -> Iterator[Connection]:
    from spades_log.collection.importing.outcomes import Choices

    with writing(None, print_notice) as connection:
        load_paths(connection, paths, Choices(), problems)
        yield connection


def games_to_count(paths: Sequence[str], db: Path | None, problems: Problems) -> AbstractContextManager[Connection]:
    if paths and db:
        raise SpadesError("Give PATHs or --db, not both. To add games to a database, use load.")
    return in_memory(paths, problems) if paths else for_questions(db)
