"""A backup: a zip of the home's games, catalog, settings and reviews, laid out as the home is. No key is in it."""

import errno
import hashlib
import os
import shutil
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from pydantic import Field

from spades_log.collection.catalog import Catalog
from spades_log.collection.contents import Contents
from spades_log.collection.games import Collection
from spades_log.collection.home import Home
from spades_log.collection.opening import copy_home, upgrade
from spades_log.collection.reviews import Reviews
from spades_log.collection.staging import current_file
from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, replacing
from spades_log.log.paths import logs_in

MAX_UNPACKED = 2 << 30
MAX_FILES = 200_000
_MAX_OTHER_FILE = 64 << 20
# The parts of a home, by their names in a zip.
_IN_A_ZIP = Home(Path())
_DAMAGED = "This zip is damaged, or has a password. Copy the backup again, or make a new one."


class _BackupCatalog(Catalog):
    # By name, the SHA-256 of every other file. The first backups had no such list.
    files: dict[str, str] = Field(default_factory=dict)


def write_backup(collection: Collection, path: Path) -> Contents:
    """Logs go in as they are, even those that can't be read. It gives what was backed up."""
    with replacing(path) as stream:
        while True:
            contents, error = collection.contents(), None
            try:
                with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as zipped:
                    _write_home(zipped, collection.home, contents)
            except SpadesError as failure:
                error = failure
            if Catalog.read(collection.home.catalog) == contents.catalog:
                break
            # An import was committed meanwhile, so the files may not belong together.
            stream.seek(0)
            stream.truncate()
        if error:
            raise error
    return contents


def _write_home(zipped: zipfile.ZipFile, home: Home, contents: Contents) -> None:
    files = [*map(Path, contents.logs), *Reviews(home).files(), *([home.settings] if home.settings.is_file() else [])]
    if len(files) >= MAX_FILES or sum(file.stat().st_size for file in files if file.is_file()) > MAX_UNPACKED:
        raise SpadesError(f"{_limits()} Copy the home folder instead: import takes that too.", str(home.folder))
    catalog = _BackupCatalog.model_validate(contents.catalog.model_dump(exclude={"staged"}))
    for file in files:
        name = file.relative_to(home.folder).as_posix().encode("utf-8", "replace").decode()
        source = current_file(home, contents.catalog, file)
        try:
            member, content = zipfile.ZipInfo.from_file(source, name, strict_timestamps=False), source.read_bytes()
        except OSError as error:
            raise file_error(error, str(file)) from None
        zipped.writestr(member, content, zipped.compression)
        catalog.files[name] = hashlib.sha256(content).hexdigest()
    zipped.writestr(_IN_A_ZIP.catalog.name, catalog.model_dump_json(indent=1))


def is_a_home(folder: Path) -> bool:
    home = Home(folder)
    has_its_parts = (
        home.catalog.is_file() or home.database.is_file() or (home.games.is_dir() and home.replaced.is_dir())
    )
    return has_its_parts and all(Path(log).parent != folder for log in logs_in(str(folder)))


def has_a_catalog(zip_file: str) -> bool:
    """Whether the zip seems to be a backup."""
    name = _IN_A_ZIP.catalog.name
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile), zipfile.ZipFile(zip_file) as zipped:
        return any(PureWindowsPath(member).name == name for member in zipped.namelist())
    return False


@contextmanager
def other_home(path: Path) -> Iterator[Collection]:
    """A backup, or another computer's home folder, as a copy that is thrown away. The original is only read."""
    with TemporaryDirectory(prefix="spades-log-", ignore_cleanup_errors=True) as folder:
        home = copy_home(Home(path), Path(folder)) if path.is_dir() else _unpacked(path, Path(folder))
        collection = Collection(home)
        try:
            upgrade(collection, lambda _: None)
            listed = {} if path.is_dir() else _BackupCatalog.read(home.catalog).files
        except SpadesError:
            problem = "Its list of games is damaged, or is not from this spades-log. Upgrade, or make the backup again."
            raise SpadesError(problem, str(path)) from None
        # A name may have been respelled by whatever zipped it again, so only the hashes are compared.
        found = {_hash_of(file) for file in home.folder.rglob("*") if listed and file.is_file()}
        if missing := next((name for name, digest in listed.items() if digest not in found), None):
            raise SpadesError(f"This backup is damaged: its {missing} is missing or changed. Copy it again.", str(path))
        yield collection


def _hash_of(file: Path) -> str:
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _unpacked(path: Path, folder: Path) -> Home:
    try:
        with zipfile.ZipFile(path) as zipped:
            for name, member in _checked_members(zipped).items():
                file = folder / name
                file.parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(member) as source, open(file, "wb") as target:
                    shutil.copyfileobj(source, target)
                changed = time.mktime((*member.date_time, 0, 0, -1))
                os.utime(file, (changed, changed))
    except SpadesError as error:
        raise error.at(str(path)) from None
    # Each kind of compression has an error of its own, and bzip2's is an OSError with no number.
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise SpadesError(f"This zip cannot be unpacked: {error.strerror}.", str(path)) from None
        raise SpadesError(_DAMAGED, str(path)) from None
    return Home(folder)


def _checked_members(zipped: zipfile.ZipFile) -> dict[Path, zipfile.ZipInfo]:
    """The files to take, by their places in the home. It may be in a folder, if it was unzipped and zipped again."""
    members = zipped.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise SpadesError(f"{_limits()} This one is larger, so it was not opened.")
    files: list[tuple[PureWindowsPath, zipfile.ZipInfo]] = []
    for member in members:
        # A zip has each name twice, and this compares the two.
        zipped.open(member).close()
        # PowerShell writes names with backslashes.
        name = PureWindowsPath(member.filename)
        if name.anchor or any(part == ".." or PureWindowsPath(part).drive for part in name.parts):
            raise SpadesError(
                "This zip has a path that leads out of it, so it is no backup of ours, and was not opened."
            )
        if not member.filename.endswith(("/", "\\")):
            files.append((name, member))
    roots = [name.parent for name, _ in files if name.name == _IN_A_ZIP.catalog.name]
    if len(roots) != 1:
        raise SpadesError(
            "This zip is damaged, or is not a spades-log backup. If it has logs or sheets, unzip it and import those."
        )
    wanted = {part.name for part in (_IN_A_ZIP.games, _IN_A_ZIP.reviews, _IN_A_ZIP.catalog, _IN_A_ZIP.settings)}
    inside = [(name.relative_to(roots[0]).parts, member) for name, member in files if roots[0] in name.parents]
    taken = {Path(*parts): member for parts, member in inside if parts[0] in wanted}
    for file, member in taken.items():
        if file.parts[0] != _IN_A_ZIP.games.name and member.file_size > _MAX_OTHER_FILE:
            raise SpadesError(f"Its {file.name} is over {_MAX_OTHER_FILE >> 20} MiB, so it is no backup of ours.")
    return taken


def _limits() -> str:
    return f"A backup may hold {MAX_FILES:,} files, and unpack to {MAX_UNPACKED >> 30} GiB at most."
