"""A log that is open for writing. What `append` accepts is on disk, and what it refuses leaves no trace."""

import codecs
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from spades_log.game.errors import SpadesError
from spades_log.game.events import Event
from spades_log.log.encoding import wide_encoding
from spades_log.log.paths import check_log_name, file_error, raw_games_in
from spades_log.log.split import MAX_LINE, CutOff, RawGame, is_cut_off
from spades_log.log.write import log_bytes, replacing, sync_folder

_GAME_START = b'{"type":"game"'


@contextmanager
def open_journal(path: Path) -> Iterator["Journal"]:
    """Hold the log against other writers. Readers are never kept out."""
    if path.exists() and not path.is_file():
        raise SpadesError("This is not a file. Name a log, such as friday.jsonl.", str(path))
    check_log_name(str(path))
    lock = FileLock(os.path.realpath(path) + ".lock", blocking=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise SpadesError("Another spades-log is recording to this file. Quit that one first.", str(path)) from None
    except OSError as error:
        raise file_error(error, str(path), "written") from None
    try:
        yield Journal(path)
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise file_error(error, str(path), "written") from None
    finally:
        # Safe while we hold it: filelock refuses a lock on a file that has been unlinked.
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._size = path.stat().st_size if path.exists() else 0
        self._start, self._tail = self._ends() if self._size else (b"", b"")

    @property
    def is_new(self) -> bool:
        """Whether there is no game yet: the file is missing or blank, or a crash cut its first line short."""
        if self._size > len(self._start):
            return False
        cut_short = self._start == self._tail and is_cut_off(self._tail)
        begins_a_game = _GAME_START.startswith(self._tail[: len(_GAME_START)])
        return not self._start.removeprefix(codecs.BOM_UTF8).strip() or (cut_short and begins_a_game)

    def games(self) -> Iterator[RawGame]:
        if wide_encoding(self._start) or self._start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"["):
            raise SpadesError(
                "Only a UTF-8 log with one event a line can be added to, and this file is not one. "
                "To convert a log, use load and then export --format jsonl.",
                str(self.path),
            )
        # To a reader, a bare dash is standard input.
        file = str(self.path.absolute()) if str(self.path) == "-" else str(self.path)
        for game in raw_games_in(file):
            if isinstance(game, RawGame):
                yield game
            elif not isinstance(game, CutOff):
                raise game

    def mend_ending(self) -> str | None:
        """Make the file end with a whole line, and say so if anything had to be moved."""
        tail, self._tail = self._tail, b""
        if not is_cut_off(tail):
            if tail:
                self._write(b"\n")
            return None
        torn = self.path.with_name(self.path.name + ".torn")
        with open(torn, "ab") as stream:
            if stream.tell():
                stream.write(b"\n")
            stream.write(tail)
            stream.flush()
            os.fsync(stream.fileno())
        self._size -= len(tail)
        os.truncate(self.path, self._size)
        return f"The last line was cut off, and has been moved to {torn.name}."

    def append(self, events: Sequence[Event]) -> None:
        self._write(log_bytes(events))

    def insert(self, after_line: int, events: Sequence[Event]) -> None:
        """Add to any game of the file, at its end."""
        # Latin-1 passes every byte through, and text mode knows all three line endings.
        with replacing(self.path) as new, open(self.path, encoding="latin-1", newline="") as old:
            new.writelines(line.encode("latin-1") for line in islice(old, after_line))
            new.write(log_bytes(events))
            new.writelines(line.encode("latin-1") for line in old)
        self._size = self.path.stat().st_size

    def _ends(self) -> tuple[bytes, bytes]:
        """The file's first bytes, and whatever follows its last newline."""
        with open(self.path, "rb") as stream:
            start = stream.read(MAX_LINE)
            stream.seek(max(0, self._size - MAX_LINE - 2))
            end = stream.read()
        return start, end[max(end.rfind(b"\n"), end.rfind(b"\r")) + 1 :]

    def _write(self, data: bytes) -> None:
        try:
            with open(self.path, "r+b" if self._size else "ab", buffering=0) as stream:
                if stream.seek(0, os.SEEK_END) != self._size:
                    message = "Another program changed this file, so the line was not written. Quit, and resume it."
                    raise SpadesError(message, str(self.path))
                try:
                    written = 0
                    while written < len(data):
                        written += stream.write(data[written:])
                    os.fsync(stream.fileno())
                except BaseException:
                    with suppress(OSError):
                        stream.truncate(self._size)
                    raise
        except OSError as error:
            problem = file_error(error, str(self.path), "written")
            raise SpadesError(
                f"{problem.message} That line is not saved; the log is as it was.", problem.file
            ) from None
        if not self._size:
            sync_folder(self.path.parent)
        self._size += len(data)
