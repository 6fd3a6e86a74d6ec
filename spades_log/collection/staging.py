"""Changing several of the home's files at once. They are staged under hidden names, and one write commits them all.

From that write, readers take the staged files for the real ones. Whoever writes next moves them into place.
"""

import hashlib
import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from spades_log.collection.catalog import Catalog
from spades_log.collection.home import Home
from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, retry_if_locked, staged_name, stamp_of, sync, sync_folder
from spades_log.log.journal import open_journal

# FAT keeps a file's time no finer than this.
COARSEST_TICK_NS = 2_000_000_000


class Transaction:
    """Use it in a `with`, inside `Collection.writing`. Without `commit`, nothing has changed."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._replaced_hashes: dict[Path, str] = {}

    def __enter__(self) -> "Transaction":
        self._discard_staged()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(SpadesError):
            if not Catalog.read(self._home.catalog).staged:
                self._discard_staged()

    @property
    def is_empty(self) -> bool:
        return not self._replaced_hashes

    def stage(self, path: Path, content: bytes, changed_ns: int = 0) -> None:
        """Give the file its next content, or with none delete it. `changed_ns` is the time that it is to have."""
        staged = staged_name(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._replaced_hashes[path] = _hash_of(path)
            with open(staged, "wb") as stream:
                stream.write(content)
                stream.flush()
                sync(stream.fileno())
        except OSError as error:
            raise file_error(error, str(path), "written") from None
        if stamp_of(staged) == stamp_of(path):
            # The caches know a change by the file's size and time.
            changed_ns = stamp_of(path)[1] + COARSEST_TICK_NS
        if changed_ns:
            with suppress(OSError):
                os.utime(staged, ns=(changed_ns, changed_ns))

    def stage_new(self, wanted: Path, content: bytes, changed_ns: int = 0) -> Path:
        path = _free_name(wanted, self._replaced_hashes)
        self.stage(path, content, changed_ns)
        return path

    def commit(self, catalog: Catalog) -> None:
        for folder in {path.parent for path in self._replaced_hashes}:
            sync_folder(folder)
        catalog.staged = {self._name_of(path): was for path, was in self._replaced_hashes.items()}
        catalog.write(self._home.catalog)
        # It counts already, and if this fails the next command does it.
        with suppress(SpadesError):
            move_into_place(self._home, catalog)

    def _name_of(self, path: Path) -> str:
        folder = self._home.folder
        return (path.relative_to(folder) if path.is_relative_to(folder) else path.absolute()).as_posix()

    def _discard_staged(self) -> None:
        for path in (*self._home.folder.glob(staged_name("*")), *self._home.games.rglob(staged_name("*"))):
            with suppress(OSError):
                path.unlink()


def current_file(home: Home, catalog: Catalog, path: Path) -> Path:
    """Where that file's content is just now."""
    is_committed = any(home.folder / name == path for name in catalog.staged)
    return Path(staged_name(path)) if is_committed and os.path.exists(staged_name(path)) else path


def move_into_place(home: Home, catalog: Catalog) -> None:
    """Finish a committed transaction, if there is one. After a kill this simply starts again."""
    if not catalog.staged:
        return
    try:
        for name, replaced_hash in catalog.staged.items():
            if os.path.exists(staged_name(home.folder / name)):
                _move(home.folder / name, replaced_hash)
    except OSError as error:
        raise file_error(error, str(home.folder), "written") from None
    for folder in {(home.folder / name).parent for name in catalog.staged}:
        sync_folder(folder)
    catalog.staged = {}
    catalog.write(home.catalog)


def _move(path: Path, replaced_hash: str) -> None:
    """A log that a recorder has taken up since is left alone, and its new content goes beside it."""
    staged = Path(staged_name(path))
    if replaced_hash:
        with suppress(SpadesError), open_journal(path):
            if _hash_of(path) == replaced_hash:
                if staged.stat().st_size:
                    retry_if_locked(lambda: os.replace(staged, path))
                    return
                retry_if_locked(path.unlink)
    if staged.stat().st_size:
        retry_if_locked(lambda: os.replace(staged, _free_name(path)))
    else:
        staged.unlink()


def _free_name(wanted: Path, taken: Container[Path] = ()) -> Path:
    path, number = wanted, 1
    while path in taken or os.path.lexists(path):
        number += 1
        path = wanted.with_stem(f"{wanted.stem}.{number}")
    return path


def _hash_of(path: Path) -> str:
    return hashlib.sha256(retry_if_locked(path.read_bytes)).hexdigest() if path.exists() else ""
