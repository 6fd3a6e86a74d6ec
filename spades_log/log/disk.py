"""Files that are written whole or not at all, and that survive a power cut."""

import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

from spades_log.errors import SpadesError

T = TypeVar("T")
# A file's size and the time of its last change, which tell whether it has changed since.
Stamp = tuple[int, int]

_TEMPORARY = re.compile(r"\.spades-log-(\d{1,9})-.*\.tmp(\.wal)?")
_PATIENCE_SECONDS = 1.5
_ABANDONED_SECONDS = 600


class NotSaved(SpadesError):
    """A write that the disk would not take."""


def on_windows() -> bool:
    return sys.platform == "win32"


def file_error(error: OSError, file: str, doing: str = "read") -> SpadesError:
    if isinstance(error, FileNotFoundError):
        return SpadesError("There is no such file or folder. Check the name.", file)
    kind = NotSaved if doing == "written" else SpadesError
    if _may_be_held_open(error) and os.path.isfile(file):
        cause = "another program, such as Excel, has it open" + (", or it is read-only" if doing == "written" else "")
        return kind(f"It cannot be {doing}: {cause}. Close it, and try again.", file)
    return kind(f"It cannot be {doing}: {(error.strerror or str(error)).lower()}.", file)


def stamp_of(path: str | Path) -> Stamp:
    """A file's size and time of change, or (0, 0) for a file that is not there."""
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def retry_if_locked(action: Callable[[], T]) -> T:
    """Run the action, and try again for a while if its file is locked.

    On Windows a virus scanner or a sync tool holds a file for a moment, and nobody else may touch it.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return action()
        except OSError as error:
            if not _may_be_held_open(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file through a temporary one, so that a crash leaves the old file or the new."""
    with replacing_by_name(path) as temporary, open(temporary, "wb") as stream:
        yield stream


@contextmanager
def replacing_by_name(path: Path) -> Iterator[Path]:
    """Like `replacing`, for a writer that opens the temporary file itself."""
    target = Path(os.path.realpath(path))
    with temporary_beside(path) as temporary:
        yield temporary
        sync_file(temporary)
        with suppress(FileNotFoundError):
            os.chmod(temporary, target.stat().st_mode)
        retry_if_locked(lambda: os.replace(temporary, target))
        sync_folder(target.parent)


@contextmanager
def temporary_beside(path: Path) -> Iterator[Path]:
    """Yield a hidden temporary path, and delete it afterwards. Errors name `path`, which the user knows."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".spades-log-{os.getpid()}-{target.name[:50]}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        delete_stale_temporaries(target.parent)
        yield temporary
    except OSError as error:
        raise file_error(error, str(path), "written") from None
    finally:
        _delete(temporary)


def staged_name(path: str | Path) -> str:
    """The hidden file in which an import keeps this one's next content, until it is moved into place."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.staged")


def name_for(content: bytes | bytearray, wanted: Path) -> Path:
    """Where a log can be written with no loss: that name, or a numbered one if it has something else in it."""
    path, number = wanted, 1
    while path.exists() and not content.startswith(path.read_bytes()):
        number += 1
        path = wanted.with_stem(f"{wanted.stem}.{number}")
    return path


@cache
def delete_stale_temporaries(folder: Path) -> None:
    """Delete the temporary files of commands that were killed. Once for each folder is enough."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if (temporary := _TEMPORARY.fullmatch(name)) and _is_abandoned(folder / name, int(temporary[1])):
                _delete(folder / name)


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's own cache. Network and some outside drives lack this call.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def opened(path: str | Path, mode: Literal["rb", "r+b"] = "rb") -> BinaryIO:
    return retry_if_locked(lambda: open(path, mode))


def sync_file(path: Path) -> None:
    with opened(path, "r+b") as stream:
        sync(stream.fileno())


def sync_folder(folder: Path) -> None:
    """Make a new name survive a power cut. Windows can't open a folder, and doesn't need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def _delete(temporary: Path) -> None:
    with suppress(OSError):
        if temporary.is_dir():
            shutil.rmtree(temporary)
        else:
            temporary.unlink()


def _may_be_held_open(error: OSError) -> bool:
    return on_windows() and isinstance(error, PermissionError)


def _is_abandoned(file: Path, process_id: int) -> bool:
    if on_windows():
        # There, os.kill cannot ask after a process without disturbing it.
        return time.time() - file.stat().st_mtime > _ABANDONED_SECONDS
    try:
        os.kill(process_id, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def write_without_loss(wanted: Path, content: bytes) -> Path:
    """Write under that name, or under a numbered one if it has something else in it. Return the path."""
    path = name_for(content, wanted)
    write_whole(path, content)
    return path
