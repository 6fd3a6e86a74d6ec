"""Games from files, and to them."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from spades_log.api.errors import translate_errors, warn
from spades_log.api.game import Game, names_of, recorded_of
from spades_log.collection.opening import open_collection
from spades_log.collection.sources import SheetSummary, games_in
from spades_log.errors import Notice, SpadesError
from spades_log.game.rules.options import checked_options
from spades_log.log.disk import replacing
from spades_log.log.journal import Journal, open_journal
from spades_log.log.reader import LoggedGame, read_game
from spades_log.log.split import RawGame
from spades_log.log.writer import log_bytes
from spades_log.parallel import without_workers
from spades_log.recorder.state import RecordedGame
from spades_log.sheets.options import SheetOptions

PathLike = str | os.PathLike[str]


@translate_errors
def read_games(
    *paths: PathLike,
    players: Iterable[str] | str | None = None,
    rules: Mapping[str, Any] | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
) -> list[Game]:
    """The games of logs, folders or sheets, each once. With no paths, the home's.

    The other arguments say what a sheet does not. A log has its own.
    """
    names = None if players is None else names_of(players)
    sheets = SheetOptions(names, checked_options(rules or {}), day_first, encoding=encoding)
    sources = sources_in(paths, sheets) if paths else _home_games()
    return [Game(RecordedGame(read_game(game) if isinstance(game, RawGame) else game)) for game in sources]


@translate_errors
def write_games(path: PathLike, games: Iterable[Game] | Game, *, overwrite: bool = False) -> None:
    """Write one log, whole or not at all. Without `overwrite`, a file is replaced only if nothing in it is lost."""
    given = [games] if isinstance(games, Game) else list(games)
    if not given or not all(isinstance(game, Game) for game in given):
        raise SpadesError("Give one game or more to write.", os.fspath(path))
    [(game_id, times)] = Counter(game.id for game in given).most_common(1)
    if times > 1:
        raise SpadesError(f"Game {game_id} is given {times} times. Begin each game with its own call of Game.new.")
    with open_journal(Path(path)) as journal:
        if not overwrite and not _would_keep_all(journal, given):
            raise SpadesError("This file holds something else, which would be lost. Give overwrite=True.", str(path))
        with replacing(Path(path)) as stream:
            for game in given:
                stream.write(log_bytes(recorded_of(game).logged.events))


def audit_report(*paths: PathLike, rules: dict[str, Any] | None = None) -> dict[str, Any]:
    """Audit logs, folders or sheets, and return what `spades-log audit --json` prints.

    Unreadable input is listed under "errors". `rules` asks "what if we had played it so?", and raises
    `SpadesError` if it is not a set of house rules.
    """
    from spades_log.views.audit_reports import Form, audit_games, report_chunks

    results = audit_games(games_in([os.fspath(path) for path in paths]), checked_options(rules or {}), Form.JSON)
    with without_workers():
        report: dict[str, Any] = json.loads("".join(report_chunks(results)))
    return report


def sources_in(paths: Iterable[PathLike], sheets: SheetOptions | None = None) -> Iterator[RawGame | LoggedGame]:
    """Yield the games at these paths. What can't be read is raised, and a command's notices are warnings."""
    for source in games_in([os.fspath(path) for path in paths], sheets):
        if not isinstance(source, SpadesError):
            yield source
        elif not isinstance(source, Notice):
            raise source
        elif not isinstance(source, SheetSummary):
            warn(source)


def _home_games() -> Iterator[RawGame]:
    with without_workers():
        contents = open_collection(warn).contents()
    for problem in contents.problems:
        if not isinstance(problem, Notice):
            raise problem
        warn(problem)
    return (copy.read() for copy in reversed(list(contents.last_written())))


def _would_keep_all(journal: Journal, games: list[Game]) -> bool:
    """Whether each game in the file is the start of one of these."""
    if journal.is_new:
        return True
    events_of = {game.id: recorded_of(game).logged.events for game in games}
    try:
        earlier = [read_game(raw) for raw in journal.games()]
        return all(
            list(events_of.get(logged.timeline().game.id, ())[: len(logged.events)]) == list(logged.events)
            for logged in earlier
        )
    except SpadesError:
        return False
