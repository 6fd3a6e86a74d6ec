"""What each log holds, kept from one command to the next so that only changed files are read."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from spades_log.errors import Notice, SpadesError
from spades_log.game import ENGINE_VERSION
from spades_log.log.dates import evening_begun
from spades_log.log.disk import Stamp, opened, staged_name, stamp_of, write_whole
from spades_log.log.events import Game, Substitute, Uncounted
from spades_log.log.marks import PERSON_SEAT, revision_of
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import read_game
from spades_log.log.split import MAX_LINE, RawGame, starts_game
from spades_log.log.versions import Relation, compare, game_event_of, id_of, newest

# Raise the first number when a GameCopy or a FinalScore changes. The index is then made again.
_FORMAT = [4, ENGINE_VERSION]
# A game with this many more events than corrections surely has a move in it.
_EVENTS_THAT_PROVE_A_MOVE = 20


class GameCopy(NamedTuple):
    """One copy of a game. Its lines are read only when they are needed."""

    game_id: str
    digest: str
    revision: int = 0
    length: int = 0
    # Its date and then its time, as text that sorts.
    played: str = ""
    is_empty: bool = False
    uncounted: Uncounted | None = None
    # Everyone who sat in it, a line for each.
    names: str = ""
    # Where it is in its file: its first line's number, and its bytes.
    line: int = 1
    offset: int = 0
    size: int = 0
    file: str = ""
    # Gives the lines of a copy that is in no log.
    fetch: Callable[[], RawGame] | None = None

    @property
    def version(self) -> tuple[int, int]:
        """A later version of a game has a higher one."""
        return self.revision, self.length

    @property
    def day(self) -> str:
        return self.played.partition(" ")[0]

    @property
    def who_practised(self) -> str:
        """In a practice game, the one player who is no bot."""
        return self.names.split("\n")[PERSON_SEAT]

    @property
    def first_evening(self) -> date | None:
        day, _, time = self.played.partition(" ")
        return evening_begun(date.fromisoformat(day) if day else None, datetime.fromisoformat(time) if time else None)

    def read(self) -> RawGame:
        """Its lines, as they are now if they have changed since it was listed."""
        if self.fetch:
            return self.fetch()
        for file in (self.file, staged_name(self.file)):
            with suppress(OSError), opened(file) as stream:
                stream.seek(self.offset)
                raw = RawGame.from_text(self.file, stream.read(self.size), self.line)
                next_line = stream.readline(MAX_LINE)
                if raw.digest == self.digest and (not next_line or starts_game(next_line)):
                    return raw
        copies = _games_by_id(self.file, stamp_of(self.file)).get(self.game_id)
        if not copies:
            raise SpadesError(f"Game {self.game_id} was moved just now. Try again.", self.file)
        return next((raw for raw in copies if raw.line_numbers[0] == self.line), copies[-1])

    def in_memory(self) -> "GameCopy":
        """The same with its lines kept, so that they can be told of once they have been replaced."""
        raw = self.read()
        return self._replace(fetch=lambda: raw)

    def relation_to(self, other: "GameCopy") -> Relation:
        """What this is to another version of its game. One that can't be read has parted from every other."""
        with suppress(SpadesError):
            return Relation.SAME if self.digest == other.digest else compare(self.read(), other.read())
        return Relation.FORKED

    def continues(self, other: "GameCopy") -> bool:
        """Whether it has every event of the other."""
        return self.relation_to(other) in (Relation.SAME, Relation.LONGER)


class FinalScore(NamedTuple):
    seats: int
    is_result_only: bool
    # By folded name. It is empty if the game has no totals.
    totals: dict[str, int]


class IndexedLog(NamedTuple):
    stamp: Stamp
    copies: Sequence[GameCopy]
    problems: Sequence[SpadesError]


class Index(NamedTuple):
    logs: dict[str, IndexedLog]
    # By digest, for the few games whose scores had to be compared.
    scores: dict[str, FinalScore]

    @classmethod
    def read(cls, path: Path) -> "Index":
        with suppress(OSError, ValueError, TypeError, AttributeError):
            version, logs, scores = json.loads(path.read_bytes())
            if version == _FORMAT:
                return cls(
                    {
                        file: IndexedLog((size, changed), [GameCopy._make([*copy, file, None]) for copy in copies], ())
                        for file, size, changed, copies in logs
                    },
                    {digest: FinalScore._make(score) for digest, score in scores.items()},
                )
        return cls({}, {})

    def write(self, path: Path) -> None:
        """Save it, if that can be done. A log with a problem is left out, since the cause may pass."""
        sound = {file: log for file, log in self.logs.items() if not log.problems}
        logs = [[file, *log.stamp, [copy[:-2] for copy in log.copies]] for file, log in sound.items()]
        with suppress(SpadesError):
            write_whole(path, json.dumps([_FORMAT, logs, self.scores], separators=(",", ":")).encode())


def indexed(file: str, stamp: Stamp = (0, 0), is_staged: bool = False) -> IndexedLog:
    copies, problems, offset = [], [], 0
    for raw in raw_games_in(staged_name(file) if is_staged else file):
        if isinstance(raw, SpadesError):
            problems.append(raw)
            continue
        try:
            copies.append(copy_of(raw)._replace(file=file, offset=offset))
        except SpadesError as error:
            problems.append(error.at(file))
        offset += len(raw.text)
    if is_staged and any(not isinstance(problem, Notice) for problem in problems) and stamp_of(file) == stamp:
        # It was moved into place meanwhile.
        return indexed(file, stamp)
    return IndexedLog(stamp, copies, problems)


def copy_of(raw: RawGame, fetch: Callable[[], RawGame] | None = None) -> GameCopy:
    """Describe a game. Most are known well enough by their first line."""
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
    return GameCopy(
        game_id=game.id,
        digest=raw.digest,
        revision=revision_of(opening),
        length=len(raw.lines),
        played=_played(game),
        is_empty=is_empty,
        uncounted=game.uncounted,
        names="\n".join([*game.players, *substitutes]),
        line=raw.line_numbers[0],
        size=len(text),
        file=raw.file,
        fetch=fetch,
    )


def by_id(copies: Iterable[GameCopy]) -> dict[str, list[GameCopy]]:
    grouped: dict[str, list[GameCopy]] = {}
    for copy in copies:
        grouped.setdefault(copy.game_id, []).append(copy)
    return grouped


def newest_copy(copies: Sequence[GameCopy]) -> GameCopy:
    """The one that counts. It raises SpadesError if they have different pasts."""
    if len(copies) == 1:
        return copies[0]
    if len({copy.digest for copy in copies}) == 1:
        return max(copies, key=lambda copy: Path(copy.file).stem == copy.game_id)
    versions = [copy.read() for copy in copies]
    return copies[versions.index(newest(versions))]


@lru_cache(maxsize=4)
def _games_by_id(file: str, _: Stamp) -> Mapping[str | None, list[RawGame]]:
    """A log with CRLF, blank lines or another encoding has no usable offsets, so it is read once for all its games."""
    games = defaultdict(list)
    for raw in raw_games_in(file):
        if isinstance(raw, RawGame):
            games[id_of(raw)].append(raw)
    return games


def _played(game: Game) -> str:
    day = game.date or (game.at.date() if game.at else None)
    return f"{day or ''} {game.at.replace(tzinfo=None).isoformat() if game.at else ''}"
