"""What each log in the home holds, kept from one command to the next so that only changed files are read."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from spades_log.errors import Notice, SpadesError
from spades_log.log.disk import Stamp, opened, write_whole
from spades_log.log.events import Game, Substitute
from spades_log.log.marks import revision_of
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import game_event_of, id_of

# Raise this when an Entry changes. The index is then made again.
_FORMAT = 2
# A game with this many more events than corrections surely has a move in it.
_EVENTS_THAT_PROVE_A_MOVE = 20


class Entry(NamedTuple):
    """One copy of a game."""

    game_id: str
    digest: str
    revision: int
    length: int
    # Its date and then its time, as text that sorts.
    played: str
    is_empty: bool
    # Everyone who sat in it, a line for each.
    names: str
    # Where it is in its file: its first line's number, and its bytes.
    line: int
    offset: int
    size: int
    file: str

    @property
    def version(self) -> tuple[int, int]:
        """A later version of a game has a higher one."""
        return self.revision, self.length

    def read(self) -> RawGame:
        """As it is now, if it has changed since it was listed."""
        with suppress(OSError), opened(self.file) as stream:
            stream.seek(self.offset)
            raw, rest = RawGame.from_text(self.file, stream.read(self.size), self.line), stream.read(100)
            if raw.digest == self.digest and (not rest or rest.startswith(b'{"type":"game"')):
                return raw
        copies = [raw for raw in raw_games_in(self.file) if isinstance(raw, RawGame) and id_of(raw) == self.game_id]
        if not copies:
            raise SpadesError(f"Game {self.game_id} was moved just now. Try again.", self.file)
        return next((raw for raw in copies if raw.line_numbers[0] == self.line), copies[-1])


class Problem(NamedTuple):
    message: str
    line: int | None
    is_notice: bool


class IndexedLog(NamedTuple):
    stamp: Stamp
    entries: Sequence[Entry]
    problems: Sequence[Problem]


def errors_in(file: str, log: IndexedLog) -> Iterator[SpadesError]:
    for message, line, is_notice in log.problems:
        yield (Notice if is_notice else SpadesError)(message, file, line)


def updated_index(known: Mapping[str, IndexedLog], stamps: Mapping[str, Stamp]) -> dict[str, IndexedLog]:
    """A log with a problem is read again each time, since the cause may have passed."""
    index = {}
    for file, stamp in stamps.items():
        log = known.get(file)
        index[file] = log if log and log.stamp == stamp and not log.problems else indexed(file, stamp)
    return index


def read_index(path: Path) -> dict[str, IndexedLog]:
    with suppress(OSError, ValueError, TypeError):
        version, logs = json.loads(path.read_bytes())
        if version == _FORMAT:
            return {
                file: IndexedLog((size, changed), [Entry._make([*entry, file]) for entry in entries], ())
                for file, size, changed, entries in logs
            }
    return {}


def write_index(path: Path, index: Mapping[str, IndexedLog]) -> None:
    """A home that can't be written costs only time."""
    logs = [
        [file, *log.stamp, [entry[:-1] for entry in log.entries]] for file, log in index.items() if not log.problems
    ]
    with suppress(SpadesError):
        write_whole(path, json.dumps([_FORMAT, logs], separators=(",", ":")).encode())


def indexed(file: str, stamp: Stamp = (0, 0)) -> IndexedLog:
    entries, problems, offset = [], [], 0
    for raw in raw_games_in(file):
        try:
            if isinstance(raw, SpadesError):
                raise raw
            entries.append(_entry(raw, offset))
        except SpadesError as error:
            problems.append(Problem(error.message, error.line, isinstance(error, Notice)))
        if isinstance(raw, RawGame):
            offset += len(raw.text)
    return IndexedLog(stamp, entries, problems)


def _entry(raw: RawGame, offset: int) -> Entry:
    """Most games are known well enough by their first line."""
    opening, text, is_empty = game_event_of(raw), raw.text, False
    if raw.problem or opening is None:
        opening = read_game(raw).timeline().game
    game, plain, substitutes = opening, text.lower(), []
    may_be_empty = len(raw.lines) - 2 * plain.count(b"amend") < _EVENTS_THAT_PROVE_A_MOVE
    if may_be_empty or plain.count(b'"players"') > 1 or b'"sub"' in plain:
        with suppress(SpadesError):
            timeline = read_game(raw).timeline()
            game, is_empty = timeline.game, timeline.is_empty
            substitutes = [event.player for event in timeline.events if isinstance(event, Substitute)]
    return Entry(
        game_id=game.id,
        digest=raw.digest,
        revision=revision_of(opening),
        length=len(raw.lines),
        played=_played(game),
        is_empty=is_empty,
        names="\n".join([*game.players, *substitutes]),
        line=raw.line_numbers[0],
        offset=offset,
        size=len(text),
        file=raw.file,
    )


def _played(game: Game) -> str:
    day = game.date or (game.at.date() if game.at else None)
    return f"{day or ''} {game.at.replace(tzinfo=None).isoformat() if game.at else ''}"
