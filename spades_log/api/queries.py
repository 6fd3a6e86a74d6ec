"""Many games in DuckDB: a connection of the caller's own, and the ready-made reports."""

import datetime
import json
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

from duckdb import DuckDBPyConnection as Connection

from spades_log.api.errors import names_an_argument, translate_errors, warn
from spades_log.api.files import PathLike, sources_in
from spades_log.api.game import Game, day_of, recorded_of
from spades_log.collection import home
from spades_log.collection.database import home_database
from spades_log.collection.importing.outcomes import Choices
from spades_log.collection.load import load_games
from spades_log.collection.seasons import chosen_season
from spades_log.errors import SpadesError
from spades_log.game.variants import VARIANTS, variant_for
from spades_log.log.reader import LoggedGame
from spades_log.log.split import RawGame
from spades_log.log.versions import Relation, compare, id_of
from spades_log.log.writer import event_line
from spades_log.parallel import without_workers
from spades_log.store.connection import empty_in_memory, literal
from spades_log.store.report import all_reports, report_named
from spades_log.store.stats import HANDS_WITH, Scope, check_names, checked_counts, checked_rank_by, run_report
from spades_log.store.versions import bring_up_to_date
from spades_log.text import did_you_mean, fold, listed, quoted
from spades_log.views.json.rows import row_json

Source = PathLike | Game | Iterable[PathLike | Game]
# What stands for the file of a game that is in none, as it does for a pipe.
_NO_FILE = "-"


@translate_errors
def connect(*sources: Source) -> Connection:
    """A database in memory, with these games, logs, folders or sheets, or with no argument the home's games.

    Each argument may be a list of them, and an empty list is no games.
    It is a copy that holds no file open. Nothing done to it is kept, and games recorded later are not in it.
    """
    connection = empty_in_memory()
    if sources:
        bring_up_to_date(connection, None, warn)
        with without_workers():
            load_games(connection, _raw_games(sources), Choices(), _raise)
        return connection
    with _home() as cache:
        [(file,)] = cache.execute("SELECT max(path) FROM duckdb_databases()").fetchall()
        if file is None:
            raise SpadesError("There is no room on the disk for the database. Free some, or give the games' folder.")
        # While it is open for reading, no other program can begin to write.
        connection.execute(f"ATTACH {literal(file)} AS home (READ_ONLY)")
        connection.execute("COPY FROM DATABASE home TO memory")
        connection.execute("DETACH home")
    return connection


@translate_errors
def report(
    name: str,
    *sources: Source,
    player: str | None = None,
    opponent: str | None = None,
    since: datetime.date | str | None = None,
    until: datetime.date | str | None = None,
    seats: int | None = None,
    variant: str | None = None,
    hands_with: str | None = None,
    by: str | None = None,
    uncounted: bool = False,
    practice: bool = False,
    season: str | None = None,
) -> list[dict[str, Any]]:
    """The rows of one of the reports that `stats` has, over the games that `connect` would take.

    With `uncounted`, it also counts the pads that were only checked. With `practice`, it counts practice games alone.
    It counts every season, unless `season` names one.
    """
    chosen = report_named(name)
    if chosen is None:
        names = sorted(all_reports())
        raise SpadesError(
            f"There is no report {quoted(name)}.{did_you_mean(name, names)} They are: {', '.join(names)}."
        )
    if variant is not None and fold(variant) not in VARIANTS:
        raise SpadesError(f"variant takes {listed(VARIANTS, 'or')}, not {quoted(variant)}.")
    if hands_with is not None and (chosen.name != "games" or hands_with not in HANDS_WITH):
        raise SpadesError(f"hands_with goes with the report games, and takes {listed(HANDS_WITH, 'or')}.")
    scope = Scope(
        player=player,
        opponent=opponent,
        since=day_of(since),
        until=day_of(until),
        seats=None if seats is None else variant_for(seats).size,
        variant=variant and fold(variant),
        hands_with=hands_with,
        aliases=home.aliases(),
        rank_by=checked_rank_by(by, chosen, "by"),
        counts=checked_counts(uncounted, practice, "practice or uncounted"),
        season=None if season is None else chosen_season(season),
    )
    with connect(*sources) if sources else _home() as connection:
        check_names(connection, scope, is_for_a_profile=chosen.fitted == "profile")
        result = run_report(connection, chosen, scope)
        return [json.loads(row_json(result.columns, row)) for row in result.rows]


@contextmanager
def _home() -> Iterator[Connection]:
    with without_workers(), home_database(warn) as connection:
        yield connection


def _raw_games(sources: Iterable[Source]) -> Iterator[RawGame]:
    paths: list[PathLike] = []
    # By id, the furthest that each given game has gone.
    given: dict[str | None, RawGame] = {}
    for source in _one_by_one(sources):
        if not isinstance(source, Game):
            paths.append(source)
            continue
        raw = _as_lines(recorded_of(source).logged)
        relation = compare(raw, given[source.id]) if source.id in given else Relation.LONGER
        if relation is Relation.FORKED:
            raise SpadesError(
                f"Game {source.id} is given twice, with different moves. Begin each game with its own call of Game.new."
            )
        if relation in (Relation.LONGER, Relation.CORRECTED):
            given[source.id] = raw
    yield from given.values()
    for raw in _games_at(paths):
        game_id = id_of(raw) if given else None
        if game_id in given and compare(raw, given[game_id]) is Relation.FORKED:
            message = f"Game {game_id} is also given as a Game, with different moves. Give only one of the two."
            raise SpadesError(message, raw.file, raw.line_numbers[0])
        yield raw


def _one_by_one(sources: Iterable[Source]) -> Iterator[PathLike | Game]:
    for source in sources:
        is_several = isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping)
        each: object
        for each in cast(Iterable[object], source) if is_several else [source]:
            if not isinstance(each, str | os.PathLike | Game):
                raise SpadesError(f"Give games or paths, or lists of them, and not {reprlib.repr(each)}.")
            yield each


def _as_lines(logged: LoggedGame) -> RawGame:
    return RawGame.of(logged.file or _NO_FILE, list(map(event_line, logged.events)))


def _games_at(paths: Iterable[PathLike]) -> Iterator[RawGame]:
    try:
        for game in sources_in(paths):
            yield game if isinstance(game, RawGame) else _as_lines(game)
    except SpadesError as error:
        if names_an_argument(error):
            error.problem += " That is an argument of read_games, whose games write_games can save as a log."
        raise


def _raise(error: SpadesError) -> None:
    raise error
