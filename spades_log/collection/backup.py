"""A backup: a zip of the home's games, catalog, settings and reviews, laid out as the home is. No key is in it."""

import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory

from spades_log.collection.catalog import Catalog
from spades_log.collection.games import Collection, Contents
from spades_log.collection.home import Home
from spades_log.collection.opening import upgrade
from spades_log.collection.reviews import Reviews
from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, replacing
from spades_log.log.paths import logs_in

MAX_UNPACKED = 2 << 30
MAX_FILES = 200_000
_MAX_OTHER_FILE = 64 << 20
# The parts of a home, by their names in a zip.
_IN_A_ZIP = Home(Path())


def write_backup(collection: Collection, path: Path) -> Contents:
    """Logs go in as they are, even those that can't be read. It gives what was backed up."""
    home = collection.home
    with collection.writing() as contents:
        files = [
            *map(Path, contents.logs),
            *Reviews(home).files(),
            *([home.settings] if home.settings.is_file() else []),
        ]
        if len(files) >= MAX_FILES or sum(file.stat().st_size for file in files if file.is_file()) > MAX_UNPACKED:
            raise SpadesError(f"{_limits()} Copy the home folder instead: import takes that too.", str(home.folder))
        with (
            replacing(path) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped,
        ):
            zipped.writestr(_IN_A_ZIP.catalog.name, contents.catalog.model_dump_json(indent=1))
            for file in files:
                try:
                    zipped.write(file, file.relative_to(home.folder).as_posix().encode("utf-8", "replace").decode())
                except (FileNotFoundError, PermissionError) as error:
                    raise file_error(error, str(file)) from None
    return contents


def is_a_home(folder: Path) -> bool:
    home = Home(folder)
    has_its_parts = (
        home.catalog.is_file() or home.database.is_file() or (home.games.is_dir() and home.replaced.is_dir())
    )
    return has_its_parts and all(Path(log).parent != folder for log in logs_in(str(folder)))


@contextmanager
def other_home(path: Path) -> Iterator[Collection]:
    """A backup, or another computer's home folder, as a copy that is thrown away. The original is only read."""
    with TemporaryDirectory(prefix="spades-log-", ignore_cleanup_errors=True) as folder:
        home = _copied(Home(path), Home(Path(folder))) if path.is_dir() else _unpacked(path, Path(folder))
        collection = Collection(home)
        try:
            upgrade(collection, lambda _: None)
            Catalog.read(home.catalog)
        except SpadesError:
            problem = "Its list of games is damaged, or is not from this spades-log. Upgrade, or make the backup again."
            raise SpadesError(problem, str(path)) from None
        yield collection


def _copied(home: Home, copy: Home) -> Home:
    journal = home.database.with_name(home.database.name + ".wal")
    is_only_a_cache = Catalog.read(home.catalog).upgraded_from is not None
    for part in (
        home.games,
        home.reviews,
        home.catalog,
        home.settings,
        *([] if is_only_a_cache else [home.database, journal]),
    ):
        if part.is_dir():
            shutil.copytree(part, copy.folder / part.name)
        elif part.exists():
            shutil.copy2(part, copy.folder / part.name)
    return copy


def _unpacked(path: Path, folder: Path) -> Home:
    try:
        with zipfile.ZipFile(path) as zipped:
            root, members = _checked_members(zipped)
            for member in members:
                written = zipped.extract(member, folder)
                changed = time.mktime((*member.date_time, 0, 0, -1))
                os.utime(written, (changed, changed))
    except SpadesError as error:
        raise error.at(str(path)) from None
    # RuntimeError is for a password, or an unknown kind of compression.
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError):
        raise SpadesError("This zip is damaged, or has a password. Copy the backup again.", str(path)) from None
    except OSError as error:
        raise SpadesError(f"This zip cannot be unpacked: {error.strerror or error}.", str(path)) from None
    return Home(folder / root)


def _checked_members(zipped: zipfile.ZipFile) -> tuple[PurePosixPath, list[zipfile.ZipInfo]]:
    """The folder in it that is the home, as when a backup was unzipped and zipped again, and the files to take."""
    members = zipped.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise SpadesError(f"{_limits()} This one is larger, so it was not opened.")
    for member in members:
        name = PureWindowsPath(member.filename)
        if name.anchor or ".." in name.parts:
            raise SpadesError(
                "This zip has a path that leads out of it, so it is no backup of ours, and was not opened."
            )
    files = {PurePosixPath(member.filename): member for member in members if not member.is_dir()}
    roots = [name.parent for name in files if name.name == _IN_A_ZIP.catalog.name]
    if len(roots) != 1:
        raise SpadesError(
            "This zip is not a spades-log backup. If it has logs or sheets, unzip it and import the folder."
        )
    wanted = {part.name for part in (_IN_A_ZIP.games, _IN_A_ZIP.reviews, _IN_A_ZIP.catalog, _IN_A_ZIP.settings)}
    taken = []
    for file, member in files.items():
        part = file.relative_to(roots[0]).parts[:1] if file.is_relative_to(roots[0]) else ()
        if wanted.intersection(part):
            if part != (_IN_A_ZIP.games.name,) and member.file_size > _MAX_OTHER_FILE:
                raise SpadesError(f"Its {file.name} is over {_MAX_OTHER_FILE >> 20} MiB, so it is no backup of ours.")
            taken.append(member)
    return roots[0], taken


def _limits() -> str:
    return f"A backup may hold {MAX_FILES:,} files, and unpack to {MAX_UNPACKED >> 30} GiB at most."
