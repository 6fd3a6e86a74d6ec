"""The home folder's database, which takes in the home's new games whenever it is asked something."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection import home
from spades_log.collection.sources import games_in_logs
from spades_log.errors import Notice, SpadesError
from spades_log.log.paths import logs_in
from spades_log.log.split import RawGame
from spades_log.store.connection import NoDatabase
from spades_log.store.lines import digest, known_digests
from spades_log.store.versions import Notify, reading, writing

if TYPE_CHECKING:
    from spades_log.store.load import Policy


@contextmanager
def home_database(
    load: "Callable[[Connection, Sequence[str], Policy], object]", notify: Notify
) -> Iterator[Connection]:
    """For reading. `load` puts logs into it, and is called only if some are new."""
    db = home.database()
    if _needs_loading(db, notify):
        from spades_log.store.load import Policy

        with writing(db, notify) as connection:
            load(connection, home.logs_latest_first()[::-1], Policy(honour_removals=True))
    with reading(db, notify) as connection:
        yield connection


def _needs_loading(db: Path, notify: Notify) -> bool:
    logs = logs_in(str(home.games_folder()))
    try:
        with reading(db, notify) as connection:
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
