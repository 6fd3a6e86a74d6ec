"""Which database a command reads, and loading games with a progress bar."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection as Connection

from spades_log.cli.common.problems import Problems
from spades_log.collection import home
from spades_log.collection.sources import games_in_logs
from spades_log.errors import Notice, SpadesError
from spades_log.log.paths import expand, logs_in
from spades_log.log.split import RawGame
from spades_log.store.connection import NoDatabase
from spades_log.store.lines import digest, known_digests
from spades_log.store.versions import reading, writing
from spades_log.views.terminal.output import print_notice
from spades_log.views.terminal.progress import progress

if TYPE_CHECKING:
    from spades_log.store.load import LoadResult, Policy


def load_paths(connection: Connection, paths: Sequence[str], policy: "Policy", problems: Problems) -> "LoadResult":
    from spades_log.store.load import load_games

    files = list(problems.sift(expand(paths)))
    size = sum(os.path.getsize(file) for file in files if os.path.isfile(file))
    with progress("Loading", size or None) as advance:

        def games() -> Iterator[RawGame | SpadesError]:
            for game in games_in_logs(files, each_once=policy.replace):
                yield game
                if isinstance(game, RawGame):
                    advance(len(game.text))

        return load_games(connection, games(), policy, problems.report)


@contextmanager
def for_questions(db: Path | None) -> Iterator[Connection]:
    """The named database as it is, or the home folder's with its new games loaded."""
    if db is None:
        db = home.database()
        if _needs_loading(db):
            _load_home(db)
    with reading(db, print_notice) as connection:
        yield connection


@contextmanager
def in_memory(paths: Sequence[str], problems: Problems) -> Iterator[Connection]:
    from spades_log.store.load import Policy

    with writing(None, print_notice) as connection:
        load_paths(connection, paths, Policy(), problems)
        yield connection


def games_to_count(paths: Sequence[str], db: Path | None, problems: Problems) -> AbstractContextManager[Connection]:
    if paths and db:
        raise SpadesError("Give PATHs or --db, not both. To add games to a database, use load.")
    return in_memory(paths, problems) if paths else for_questions(db)


def _needs_loading(db: Path) -> bool:
    logs = logs_in(str(home.games_folder()))
    try:
        with reading(db, print_notice) as connection:
            known = known_digests(connection, set_aside_too=True) if logs else set()
    except NoDatabase:
        return True
    # Setting the stale copies aside takes a second pass, which is seldom needed.
    return _any_unknown(games_in_logs(logs), known) and _any_unknown(games_in_logs(logs, each_once=True), known)


def _any_unknown(games: Iterable[RawGame | SpadesError], known: set[str]) -> bool:
    for game in games:
        if isinstance(game, RawGame) and digest(game) not in known:
            return True
        if isinstance(game, SpadesError) and not isinstance(game, Notice):
            return True
    return False


def _load_home(db: Path) -> None:
    """A game that is refused here is only a warning."""
    from spades_log.store.load import Policy

    with writing(db, print_notice) as connection:
        load_paths(connection, home.logs_latest_first()[::-1], Policy(honour_removals=True), Problems())
