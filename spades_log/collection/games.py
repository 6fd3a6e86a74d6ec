"""The collection. Every door reads the home's games through this, and holds its lock to change them."""

import os
import threading
import time
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from spades_log.collection.catalog import Catalog
from spades_log.collection.contents import Contents, NoSuchGame
from spades_log.collection.home import Home, usable_aliases
from spades_log.collection.index import Index, indexed
from spades_log.collection.staging import COARSEST_TICK_NS, current_file, move_into_place
from spades_log.errors import SpadesError
from spades_log.log.disk import Stamp, file_error, staged_name, stamp_of
from spades_log.log.marks import was_imported
from spades_log.text import did_you_mean, quoted

_PATIENCE_SECONDS = 30
# A log that is edited by hand leaves no trace on its folder, and is noticed after this long.
_LISTING_SECONDS = 60
# A file's time is no finer than this, so a change this soon after the last may not show.
_CLOCK_TICK_NS = 50_000_000


class WriterBusy(SpadesError):
    """Another command or thread is changing the collection."""


class Collection:
    """The home's games/, and with `extra_log`, the games of one more log. Any thread may use it.

    Get one from `open_collection`, which first sees to a home that an earlier release or a kill left.
    """

    def __init__(self, home: Home, extra_log: Path | None = None) -> None:
        self.home, self.extra_log = home, extra_log
        self._write_lock = FileLock(home.folder / ".import.lock")
        # No writer holds this one, so a reader waits at most for another reader.
        self._read_lock = threading.Lock()
        self._index_file = home.folder / ".index.json"
        self._index: Index | None = None
        self._is_index_saved = True
        self._contents: Contents | None = None
        self._watched: dict[Path, Stamp] = {}
        self._trusted_until = 0.0

    def contents(self, ignoring: Container[Path] = (), afresh: bool = False) -> Contents:
        """A snapshot, which neither waits for a writer nor writes. While nothing has changed, it costs nothing.

        A caller that knows the games in some logs better need not wait for those to be read again.
        """
        with self._read_lock:
            has_changed = any(stamp_of(path) != was for path, was in self._watched.items() if path not in ignoring)
            if self._contents is None or afresh or has_changed or time.monotonic() > self._trusted_until:
                self._contents = self._read()
            return self._contents

    def removed_among(self, game_ids: set[str]) -> set[str]:
        """It reads no log unless the catalog names one of them, so that a tap does not pay for an import."""
        removals = Catalog.read(self.home.catalog).removals
        suspects = {each for each in game_ids if each in removals and removals[each].version}
        return suspects & self.contents().removed.keys() if suspects else suspects

    @contextmanager
    def writing(self, wait: bool = True) -> Iterator[Contents]:
        """Keep other writers out, and give the contents as they then are. It may be entered again from within."""
        try:
            self.home.folder.mkdir(parents=True, exist_ok=True)
            self._write_lock.acquire(_PATIENCE_SECONDS if wait else 0)
        except Timeout:
            raise WriterBusy("Another import is under way. Wait for it to finish.", str(self.home.folder)) from None
        except OSError as error:
            raise file_error(error, str(self.home.folder), "written") from None
        try:
            move_into_place(self.home, Catalog.read(self.home.catalog))
            contents = self.contents(afresh=True)
            if contents.uncatalogued or contents.unnoted_covers:
                with self.editing_catalog() as catalog:
                    catalog.add_imported(contents.uncatalogued)
                    catalog.covered_by |= contents.unnoted_covers
            yield self.contents()
        finally:
            self._trusted_until = 0
            self._write_lock.release()

    def maintain(self) -> None:
        """Finish a killed import, adopt logs that were copied in, and save the index. It can all wait for next time."""
        with suppress(SpadesError):
            contents = self.contents()
            if contents.catalog.staged or contents.uncatalogued or contents.unnoted_covers:
                with self.writing(wait=False):
                    pass
        if self._index and not self._is_index_saved:
            self._is_index_saved = True
            self._index.write(self._index_file)

    def remove(self, game_ids: Iterable[str]) -> None:
        """Take games out of every count. Their files stay."""
        with self.writing() as contents, self.editing_catalog() as catalog:
            for game_id in game_ids:
                if game_id not in contents.in_question:
                    contents.find(game_id)
                catalog.set_removal(game_id, max(copy.version for copy in contents.copies[game_id]), datetime.now(UTC))

    def bring_back(self, game_ids: Iterable[str]) -> None:
        with self.writing() as contents, self.editing_catalog() as catalog:
            for game_id in game_ids:
                if game_id not in contents.removed:
                    hint = did_you_mean(game_id, contents.removed)
                    raise NoSuchGame(f"No game {quoted(game_id)} has been removed.{hint}")
                catalog.set_removal(game_id, None, datetime.now(UTC))

    @contextmanager
    def editing_catalog(self) -> Iterator[Catalog]:
        """Use it inside `writing`."""
        catalog = Catalog.read(self.home.catalog)
        yield catalog
        catalog.write(self.home.catalog)
        self._trusted_until = 0

    def _read(self) -> Contents:
        known = self._index = self._index or Index.read(self._index_file)
        while True:
            self._watch()
            catalog = Catalog.read(self.home.catalog)
            index = self._updated_index(catalog)
            # Only an imported game can be covered, and reading the settings slows every command's start.
            has_imported = any(was_imported(copy.game_id) for log in index.logs.values() for copy in log.copies)
            aliases = usable_aliases(current_file(self.home, catalog, self.home.settings)) if has_imported else {}
            # If an import was committed meanwhile, only some of its files may have been seen.
            if stamp_of(self.home.catalog) == self._watched[self.home.catalog]:
                break
        contents = Contents(index, catalog, aliases)
        has_new_logs = any(known.logs.get(file) is not log and not log.problems for file, log in index.logs.items())
        if has_new_logs or not index.scores.keys() <= known.scores.keys():
            self._is_index_saved = False
        self._index = index
        return contents

    def _updated_index(self, catalog: Catalog) -> Index:
        assert self._index is not None
        stamps, logs = self.home.stamps_of_logs(self.extra_log), {}
        staged = {str(self.home.folder / name) for name in catalog.staged if name.startswith(self.home.games.name)}
        for file in staged:
            stamps[file] = stamp_of(staged_name(file))
            if stamps[file] == (0, 0):
                stamps[file], staged = stamp_of(file), staged - {file}
            if not stamps[file][0]:
                del stamps[file]
        for file, stamp in stamps.items():
            log = self._index.logs.get(file)
            is_known = log is not None and log.stamp == stamp and not log.problems
            logs[file] = log if log and is_known else indexed(file, stamp, file in staged)
        digests = {copy.digest for log in logs.values() for copy in log.copies} if self._index.scores else set()
        return Index(logs, {digest: score for digest, score in self._index.scores.items() if digest in digests})

    def _watch(self) -> None:
        """Note what would show a change. A recorder makes a lock file beside its log, and that changes their folder."""
        paths = [self.home.catalog, self.home.settings, self.home.games, *([self.extra_log] if self.extra_log else [])]
        self._watched = {path: stamp_of(path) for path in paths}
        for parent, folders, files in os.walk(self.home.games):
            held = [name.removesuffix(".lock") for name in files if name.endswith(".lock")]
            self._watched |= {Path(parent, name): stamp_of(Path(parent, name)) for name in (*folders, *held)}
        is_too_fresh = any(abs(time.time_ns() - changed) < _CLOCK_TICK_NS for _, changed in self._watched.values())
        # Windows does not change the time of a folder on FAT, which is known by its coarse times.
        _, folder_time = self._watched[self.home.games]
        is_on_fat = folder_time > 0 and folder_time % COARSEST_TICK_NS == 0
        self._trusted_until = 0 if is_too_fresh or is_on_fat else time.monotonic() + _LISTING_SECONDS
