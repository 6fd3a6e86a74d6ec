"""The collection. Every door lists, finds, adds, revises and removes the home's games through this."""

import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from spades_log.collection.catalog import Catalog, Removal
from spades_log.collection.home import Home
from spades_log.collection.index import Entry, IndexedLog, errors_in, read_index, updated_index, write_index
from spades_log.collection.matching import repeats_among, sketches_of
from spades_log.errors import Notice, SpadesError
from spades_log.log.disk import Stamp, file_error, stamp_of, write_without_loss
from spades_log.log.journal import open_journal
from spades_log.log.marks import was_imported
from spades_log.log.split import RawGame
from spades_log.log.versions import Relation, compare, newest
from spades_log.log.writer import log_name
from spades_log.text import did_you_mean, listed, quoted, typed_argument

_PATIENCE_SECONDS = 30
_MOST_IDS_LISTED = 4
# A log that is edited by hand leaves no trace on its folder, and is noticed after this long.
_LISTING_SECONDS = 60
# A file's time is no finer than this, so a change this soon after the last may not show.
_CLOCK_TICK_NS = 50_000_000


class NoSuchGame(SpadesError):
    """No game has the id that was asked for."""


# Gives a game's new lines. They are fetched when they are needed, since a whole season may be waiting to be written.
Change = Callable[[], RawGame]


class Stored(NamedTuple):
    new_logs: list[Path]
    # Some game's earlier lines were moved to the home's replaced/.
    has_replaced: bool


class Contents:
    """The collection at one moment."""

    def __init__(self, logs: Mapping[str, IndexedLog], catalog: Catalog) -> None:
        self.catalog = catalog
        # The file that was changed last comes last.
        self.logs = dict(sorted(logs.items(), key=lambda item: item[1].stamp[1]))
        self.copies: dict[str, list[Entry]] = {}
        for log in self.logs.values():
            for entry in log.entries:
                self.copies.setdefault(entry.game_id, []).append(entry)
        # Each game is in one of these three: it counts, it was removed, or it waits for the user's word.
        self.games: dict[str, Entry] = {}
        self.removed: dict[str, Entry] = {}
        self.in_question: dict[str, SpadesError] = {}
        for game_id, copies in self.copies.items():
            removal = catalog.removals.get(game_id)
            if removal and all(removal.covers(copy.version) for copy in copies):
                self.removed[game_id] = max(copies, key=lambda copy: copy.version)
                continue
            try:
                self.games[game_id] = _newest(copies)
            except SpadesError as error:
                self.in_question[game_id] = error

    @property
    def problems(self) -> list[SpadesError]:
        return [
            *(error for file, log in self.logs.items() for error in errors_in(file, log)),
            *self.in_question.values(),
        ]

    @property
    def places(self) -> dict[str, int]:
        """The order in which the imported games came."""
        return {game_id: place for place, game_id in enumerate(self.catalog.imported)}

    @cached_property
    def past_games(self) -> list[Entry]:
        """Those in which something was recorded, the latest first. An import of old games does not bury tonight's."""
        played = (entry for entry in self.games.values() if not entry.is_empty)
        places = self.places
        return sorted(played, key=lambda entry: (entry.played, places.get(entry.game_id, len(places))))[::-1]

    @cached_property
    def names(self) -> Counter[str]:
        """Each spelling, and how many games it has."""
        return Counter(name for entry in self.games.values() if not entry.is_empty for name in entry.names.split("\n"))

    def recent(self, most: int) -> list[Entry]:
        """That many of the latest games, and any others among that many that were last written to by a recorder."""
        recorded = (entry for entry in self.last_written() if not was_imported(entry.game_id))
        return list(dict.fromkeys([*self.past_games[:most], *islice(recorded, most)]))

    def last_written(self) -> Iterator[Entry]:
        """The games that count, from the one that was last written to."""
        for log in reversed(self.logs.values()):
            yield from (entry for entry in reversed(log.entries) if self.games.get(entry.game_id) is entry)

    def latest(self) -> Entry | None:
        """The game that was last written to. If that can't be read, the one before it is not taken in its place."""
        for file, log in reversed(self.logs.items()):
            last_line = log.entries[-1].line if log.entries else 0
            for error in errors_in(file, log):
                if not isinstance(error, Notice) and (error.line or 1) > last_line:
                    raise error
            for entry in reversed(log.entries):
                if entry.game_id not in self.removed:
                    return self.find(entry.game_id)
        return None

    def find(self, game_id: str) -> Entry:
        if game_id in self.in_question:
            raise self.in_question[game_id]
        if game_id in self.removed:
            raise NoSuchGame(
                f"Game {game_id} was removed.",
                hint=f"To bring it back: spades-log remove --undo {typed_argument(game_id)}",
            )
        if game_id not in self.games:
            raise NoSuchGame(f"There is no game {quoted(game_id)}.{did_you_mean(game_id, self.games)}")
        return self.games[game_id]

    def find_by_start(self, typed: str) -> Entry:
        if typed in self.copies:
            return self.find(typed)
        return self.find(id_starting(typed, [*self.games, *self.in_question]))


def id_starting(typed: str, game_ids: Sequence[str]) -> str:
    """The one that is, or starts with, what was typed."""
    matches = [typed] if typed in game_ids else [game_id for game_id in game_ids if game_id.startswith(typed)]
    if not matches:
        raise NoSuchGame(f"There is no game {quoted(typed)}.{did_you_mean(typed, game_ids)}")
    if len(matches) > 1:
        some = listed(matches[:_MOST_IDS_LISTED], "or")
        raise SpadesError(f"{quoted(typed)} could be {some}. Give more of the id.")
    return matches[0]


def _newest(copies: Sequence[Entry]) -> Entry:
    if len({copy.digest for copy in copies}) == 1:
        return max(copies, key=lambda copy: Path(copy.file).stem == copy.game_id) if copies[1:] else copies[0]
    versions = [copy.read() for copy in copies]
    return copies[versions.index(newest(versions))]


class Collection:
    """The home's games/, and with `also`, the games of one more log. Any thread may use it.

    Get one from `open_collection`, which first sees to a home that an earlier release left.
    """

    def __init__(self, home: Home, also: Path | None = None) -> None:
        self.home, self.also = home, also
        self._file_lock = FileLock(self.home.folder / ".import.lock", timeout=_PATIENCE_SECONDS)
        self._thread_lock = threading.RLock()
        self._index: dict[str, IndexedLog] | None = None
        self._contents: Contents | None = None
        self._watched: dict[Path, Stamp] = {}
        self._listed_at = 0.0

    def contents(self, ignoring: Container[Path] = ()) -> Contents:
        """As it is now. While nothing has been written, asking again costs nothing, however many games there are.

        A caller that knows the games in some logs better need not wait for those to be read again.
        """
        with self._thread_lock:
            is_recent = time.monotonic() - self._listed_at < _LISTING_SECONDS
            has_changed = any(stamp_of(path) != was for path, was in self._watched.items() if path not in ignoring)
            if self._contents is None or not is_recent or has_changed:
                self._contents = self._read()
            return self._contents

    @contextmanager
    def writing(self) -> Iterator[Contents]:
        """Two commands at once would each take the same games for new. It may be entered again from within."""
        with self._thread_lock, self._locked():
            self._contents = None
            yield self.contents()

    def store(self, changes: Mapping[str, Change | None], restoring: bool = False) -> Stored:
        """Give each id its new lines, or with None remove it. No line that was here is lost.

        Each step leaves every game once, so a command that is cut short is finished by the next. When `restoring`,
        removals stand, and a new file takes the time of its source, so that it is not mistaken for the latest game.
        """
        with self.writing() as contents:
            edits: dict[str, dict[str, Change | None]] = defaultdict(dict)
            to_keep: list[Entry] = []
            new_files: dict[tuple[str, bool], dict[str, Change]] = defaultdict(dict)
            for game_id, change in changes.items():
                if change and game_id in contents.copies:
                    to_keep += _plan_revision(contents.copies[game_id], change, edits)
                elif change:
                    # A sheet's games stay together, which is how a later import knows that it is the same sheet.
                    together = was_imported(game_id)
                    new_files[change().file if together else game_id, together][game_id] = change
            # A log that a recorder holds is found out before anything is written.
            for file in edits:
                with open_journal(Path(file)):
                    pass
            self._note_in_catalog(contents, changes, restoring)
            for copy in to_keep:
                write_without_loss(self.home.replaced / log_name(copy.game_id), copy.read().text)
            for file, of_file in edits.items():
                with open_journal(Path(file)) as journal:
                    journal.replace_games({digest: new().text if new else b"" for digest, new in of_file.items()})
            new_logs = [self._write_new(games, restoring) for games in new_files.values()]
            self._contents = None
        return Stored(new_logs, bool(to_keep))

    def remove(self, game_ids: Iterable[str]) -> None:
        """Their files stay."""
        with self.writing() as contents:
            changes = dict.fromkeys(game_ids)
            for game_id in changes.keys() - contents.in_question.keys():
                contents.find(game_id)
            self.store(changes)

    def bring_back(self, game_ids: Iterable[str]) -> None:
        with self.writing() as contents:
            for game_id in game_ids:
                if game_id not in contents.removed:
                    raise NoSuchGame(
                        f"No game {quoted(game_id)} has been removed.{did_you_mean(game_id, contents.removed)}"
                    )
                contents.catalog.removals[game_id] = Removal(version=None)
            self.save_catalog(contents.catalog)

    def save_catalog(self, catalog: Catalog) -> None:
        """Inside `writing`."""
        self._contents = None
        catalog.write(self.home.catalog)

    def _note_in_catalog(self, contents: Contents, changes: Mapping[str, Change | None], restoring: bool) -> None:
        catalog = contents.catalog.model_copy(deep=True)
        catalog.add_imported([game_id for game_id, change in changes.items() if change and was_imported(game_id)])
        for game_id, change in changes.items():
            if change is None and game_id in contents.copies:
                catalog.removals[game_id] = Removal(version=max(copy.version for copy in contents.copies[game_id]))
            elif change and not restoring and game_id in catalog.removals:
                catalog.removals[game_id] = Removal(version=None)
        if catalog != contents.catalog:
            self.save_catalog(catalog)

    def _write_new(self, changes: Mapping[str, Change], restoring: bool) -> Path:
        games = [change() for change in changes.values()]
        path = write_without_loss(self.home.games / log_name(next(iter(changes))), b"".join(raw.text for raw in games))
        if restoring:
            _, changed = stamp_of(games[0].file)
            with suppress(OSError):
                os.utime(path, ns=(changed, changed))
        return path

    def _read(self) -> Contents:
        self._watch()
        index_file = self.home.folder / ".index.json"
        known = read_index(index_file) if self._index is None else self._index
        self._index = updated_index(known, self.home.stamps_of_logs(self.also))
        if any(known.get(file) is not log and not log.problems for file, log in self._index.items()):
            write_index(index_file, self._index)
        contents = Contents(self._index, Catalog.read(self.home.catalog))
        self._check_strangers(contents)
        return contents

    def _watch(self) -> None:
        """A recorder makes a lock file beside its log, and that changes their folder."""
        self._listed_at = time.monotonic()
        paths = [self.home.catalog, self.home.games, *([self.also] if self.also else [])]
        self._watched = {path: stamp_of(path) for path in paths}
        for parent, folders, files in os.walk(self.home.games):
            held = [name.removesuffix(".lock") for name in files if name.endswith(".lock")]
            self._watched |= {Path(parent, name): stamp_of(Path(parent, name)) for name in (*folders, *held)}
        if any(abs(time.time_ns() - changed) < _CLOCK_TICK_NS for _, changed in self._watched.values()):
            self._listed_at -= _LISTING_SECONDS

    def _check_strangers(self, contents: Contents) -> None:
        """An imported game that was put in games/ by hand may be another one over again, under a new id."""
        places = contents.places
        strangers = [each for each in contents.games if was_imported(each) and each not in places]
        if not strangers:
            return
        known = [each for each in places if each in contents.games]
        sketches = sketches_of(contents.games[each].read() for each in (*known, *strangers))
        for game_id, other in repeats_among(sketches, strangers).items():
            entry = contents.games.pop(game_id)
            contents.in_question[game_id] = SpadesError(
                f"Game {game_id} has the same players and hands as {other}, so it is not counted.",
                entry.file,
                entry.line,
                hint="If it is that game corrected, load this file with --replace. If not, load it with --keep-both.",
            )
        if accepted := [each for each in strangers if each in contents.games]:
            contents.catalog.add_imported(accepted)
            with suppress(SpadesError), self._locked():
                catalog = Catalog.read(self.home.catalog)
                catalog.add_imported(accepted)
                catalog.write(self.home.catalog)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.home.folder.mkdir(parents=True, exist_ok=True)
            self._file_lock.acquire()
        except Timeout:
            raise SpadesError("Another import is under way. Wait for it to finish.", str(self.home.folder)) from None
        except OSError as error:
            raise file_error(error, str(self.home.folder), "written") from None
        try:
            yield
        finally:
            self._file_lock.release()


def _plan_revision(copies: Sequence[Entry], change: Change, edits: dict[str, dict[str, Change | None]]) -> list[Entry]:
    """Add to `edits` what leaves the change the newest version, and give the copies whose lines that would lose."""
    new = change()
    relations = [(copy, compare(new, copy.read())) for copy in sorted(copies, key=lambda copy: copy.version)[::-1]]
    in_the_way = [copy for copy, relation in relations if relation not in (Relation.SAME, Relation.LONGER)]
    for copy in in_the_way:
        edits[copy.file][copy.digest] = None
    if all(relation is not Relation.SAME for _, relation in relations):
        newest_copy, _ = relations[0]
        edits[newest_copy.file][newest_copy.digest] = change
    return in_the_way


def change_to(raw: RawGame) -> Change:
    return lambda: raw
