"""One game in several files, as backups and sync tools leave it. A log only grows, so the longest is the game."""

import hashlib
import os
import pickle
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from spades_log.errors import Notice, SpadesError
from spades_log.log.events import Event, Game
from spades_log.log.marks import revision_of, was_imported, without_pairing_marks
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import parse_line, read_game
from spades_log.log.split import RawGame
from spades_log.log.withheld import withheld
from spades_log.log.writer import event_line
from spades_log.text import counted

_SMALL_FILE = 1024 * 1024


class Relation(Enum):
    SAME = auto()
    LONGER = auto()
    SHORTER = auto()
    # A later import of their sheet has put it in the other's place, or the other in its place.
    CORRECTED = auto()
    OUTDATED = auto()
    # Each has something that the other lacks.
    FORKED = auto()


def game_event_of(raw: RawGame) -> Game | None:
    with suppress(SpadesError, IndexError):
        first = parse_line(raw.lines[0])
        return first if isinstance(first, Game) else None
    return None


def id_of(raw: RawGame) -> str | None:
    game = game_event_of(raw)
    return game.id if game else None


def revision_in(raw: RawGame) -> int:
    game = game_event_of(raw)
    return revision_of(game) if game else 0


def content_of(raw: RawGame) -> str:
    """A digest of the game that is the same whatever id and revision a home has given it."""
    game = game_event_of(raw)
    opening = event_line(replace(without_pairing_marks(game), format=1, id="id")) if game else b""
    return hashlib.sha256(b"\n".join([opening, *raw.lines[1:]])).hexdigest()


def compare(raw: RawGame, other: RawGame) -> Relation:
    """What `raw` is to another version of its game. Events are compared, since an editor may have saved a log."""
    if raw.lines[: len(other.lines)] != other.lines[: len(raw.lines)]:
        (events, revision), (other_events, other_revision) = _unmarked(raw), _unmarked(other)
        if revision > other_revision:
            return Relation.CORRECTED
        if revision < other_revision and events != other_events:
            return Relation.OUTDATED
        if events[: len(other_events)] != other_events[: len(events)]:
            return _compare_withheld(events, other_events)
    if len(raw.lines) == len(other.lines):
        return Relation.SAME
    return Relation.LONGER if len(raw.lines) > len(other.lines) else Relation.SHORTER


def _compare_withheld(events: Sequence[Event], other_events: Sequence[Event]) -> Relation:
    """Compare two versions whose events differ. One that lacks only hidden cards, and what came later, is shorter."""
    if _has_all_of(events, other_events):
        return Relation.LONGER
    return Relation.SHORTER if _has_all_of(other_events, events) else Relation.FORKED


def _has_all_of(whole: Sequence[Event], part: Sequence[Event]) -> bool:
    pairs = zip(whole, part, strict=False)
    return len(whole) >= len(part) and all(event == other or withheld(event) == other for event, other in pairs)


def newest(copies: Sequence[RawGame]) -> RawGame:
    """The copy that leaves every other behind, or SpadesError if none does.

    Among equals, it is the one in the file that bears the game's id.
    """
    game_id = id_of(copies[0])
    best = max(copies, key=lambda copy: (revision_in(copy), len(copy.lines), Path(copy.file).stem == game_id))
    # One that was saved without its hidden cards has as many lines as the whole.
    best = next((copy for copy in copies if compare(copy, best) is Relation.LONGER), best)
    for copy in copies:
        if compare(copy, best) is Relation.FORKED:
            where, advice = f"in {best.file}", "Audit each file alone, and then move the wrong one away."
            if best.file == copy.file:
                where, advice = f"from line {best.line_numbers[0]}", "Delete the wrong one's lines in a text editor."
            message = f"Game {game_id} has a different past {where}: the two part at this line. {advice}"
            raise SpadesError(message, copy.file, _first_differing_line(copy, best))
    return best


def warnings_of_longer_copies(game: RawGame) -> Iterator[str]:
    """Warn if a file beside the one that the user named has more of its game.

    Only files named like it are read, since its folder may hold thousands.
    """
    path, game_id = Path(game.file), id_of(game)
    for other in path.parent.glob("*.jsonl"):
        is_named_alike = other.stem.startswith(path.stem) or path.stem.startswith(other.stem)
        if is_named_alike and other.name != path.name:
            copies = [copy for copy in _games_in(str(other)) if id_of(copy) == game_id]
            if any(len(copy.lines) > len(game.lines) for copy in copies):
                yield f"This seems to be an old copy: {other} has more of this game."


class OneOfEach:
    """Reads these files so that a game which several of them hold comes out once, with its last copy."""

    def __init__(self, files: Sequence[str]) -> None:
        self._still_to_come = _shared_ids(files)
        # Packed, since a whole season may be waiting for its backup.
        self._waiting: dict[str, list[bytes]] = defaultdict(list)
        self._passed_over: Counter[tuple[str, str]] = Counter()

    def games_in(self, file: str) -> Iterator[RawGame | SpadesError]:
        for game in raw_games_in(file):
            game_id = id_of(game) if self._still_to_come and isinstance(game, RawGame) else None
            if game_id is None or game_id not in self._still_to_come:
                yield game
                continue
            self._waiting[game_id].append(zlib.compress(pickle.dumps(game), 1))
            self._still_to_come[game_id] -= 1
            if not self._still_to_come[game_id]:
                yield self._choose(game_id)

    def finish(self) -> Iterator[RawGame | SpadesError]:
        """Any game whose last copy never came, and a notice for each file that was passed over."""
        for game_id in list(self._waiting):
            yield self._choose(game_id)
        for (file, used), count in self._passed_over.items():
            yield Notice(f"Passed over {counted(count, 'game')} here, which {used} holds in full.", file)

    def _choose(self, game_id: str) -> RawGame | SpadesError:
        del self._still_to_come[game_id]
        copies = [pickle.loads(zlib.decompress(packed)) for packed in self._waiting.pop(game_id)]
        try:
            best = newest(copies)
        except SpadesError as error:
            return error
        self._passed_over.update((copy.file, best.file) for copy in copies if copy.file != best.file)
        return best


def _shared_ids(files: Sequence[str]) -> dict[str, int]:
    """The ids that more than one file holds, and how many copies there are of each."""
    if len(files) < 2:
        return {}
    files_of: dict[str, list[str]] = defaultdict(list)
    for file in files:
        for game_id in _ids_in(file):
            files_of[game_id].append(file)
    return {game_id: len(holders) for game_id, holders in files_of.items() if len(set(holders)) > 1}


def _ids_in(file: str) -> list[str]:
    """The ids of the file's games.

    Most files are small and hold one game, which has the only list of players. Their first line is enough.
    """
    with suppress(OSError):
        if file != "-" and os.path.isfile(file) and os.path.getsize(file) <= _SMALL_FILE:
            text = Path(file).read_bytes()
            first_line = RawGame.of(file, [text.partition(b"\n")[0]])
            if text.lower().count(b'"players"') == 1 and (game_id := id_of(first_line)):
                return [game_id]
    return [game_id for game in _games_in(file) if (game_id := id_of(game))]


def _games_in(file: str) -> Iterator[RawGame]:
    """The file's games, or none for a pipe, which can be read only once and is left for its real reader."""
    if file != "-" and os.path.isfile(file):
        yield from (game for game in raw_games_in(file) if isinstance(game, RawGame))


def _unmarked(raw: RawGame) -> tuple[list[Event], int]:
    """A game's events without the marks that `import` adds as it pairs, and the revision that those give."""
    first, *rest = read_game(raw).events
    if not isinstance(first, Game) or not was_imported(first.id):
        return [first, *rest], 0
    return [without_pairing_marks(first), *rest], revision_of(first)


def _first_differing_line(raw: RawGame, other: RawGame) -> int:
    pairs = zip(raw.line_numbers, _unmarked(raw)[0], _unmarked(other)[0], strict=False)
    return next(line for line, event, other_event in pairs if event != other_event)
