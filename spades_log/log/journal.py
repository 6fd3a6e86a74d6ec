"""A log that is open for writing. What `append` accepts is on disk, and what it refuses leaves no trace."""

import codecs
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from spades_log.errors import SpadesError
from spades_log.log.disk import (
    NotSaved,
    delete_stale_temporaries,
    file_error,
    name_for,
    replacing,
    retry_if_locked,
    sync,
    sync_file,
    write_whole,
)
from spades_log.log.events import Event
from spades_log.log.paths import check_log_name
from spades_log.log.split import MAX_LINE, CutOff, RawGame, is_cut_off, split_at_game_starts, split_games
from spades_log.log.writer import log_bytes

_GAME_START = b'{"type":"game"'


class LogChanged(SpadesError):
    """Another program has changed the log. No further line can be written until the game is resumed."""


@contextmanager
def open_journal(path: Path, spare_folder: Path | None = None) -> Iterator["Journal"]:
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
        delete_stale_temporaries(Path(os.path.realpath(path)).parent)
        yield Journal(path, spare_folder)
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
    """A log that is open for writing.

    It remembers the whole file, so that it can tell any change by another program, and make good a loss.
    """

    def __init__(self, path: Path, spare_folder: Path | None = None) -> None:
        """Read the log. `spare_folder` takes it if its own folder goes, as when a drive is pulled out."""
        self.path = path
        # It is another file only if another program has spoilt this one.
        self.saved_in = path
        self._spare_folder = spare_folder
        self._content = bytearray(self._on_disk() or b"")
        self._notices: list[str] = []

    @property
    def is_new(self) -> bool:
        """Whether there is no game yet: the file is missing or blank, or a crash cut its first line short."""
        if len(self._content) > MAX_LINE:
            return False
        tail = self._tail()
        cut_short = self._content == tail and is_cut_off(tail)
        begins_a_game = _GAME_START.startswith(tail[: len(_GAME_START)])
        return not self._content.removeprefix(codecs.BOM_UTF8).strip() or (cut_short and begins_a_game)

    def games(self) -> Iterator[RawGame]:
        if not self._is_utf8_lines():
            raise SpadesError(
                "Only a UTF-8 log with one event a line can be added to, and this file is not one.",
                str(self.path),
                hint="To convert a log, use load and then export --format jsonl.",
            )
        return self._split()

    def take_notices(self) -> list[str]:
        """Return and forget the notices of what had to be done to the file."""
        notices, self._notices = self._notices, []
        return notices

    def ensure_saved(self) -> None:
        """Before the log is left, see that all that was written is still on disk, here or beside it."""
        found = self._on_disk()
        if found is None and self._content:
            self._recreate()
        elif found is not None and not found.startswith(self._content):
            self._notices.append(self._rescue(found))

    def repair_last_line(self) -> None:
        """Make the file end with a whole line."""
        tail = self._tail()
        if not is_cut_off(tail):
            if tail:
                self._write(b"\n")
            return
        self._check_unchanged()
        torn = self.path.with_name(self.path.name + ".torn")
        with open(torn, "ab") as stream:
            if stream.tell():
                stream.write(b"\n")
            stream.write(tail)
        sync_file(torn)
        del self._content[-len(tail) :]
        os.truncate(self.path, len(self._content))
        self._notices.append(f"The last line was cut off, and has been moved to {torn.name}.")

    def append(self, events: Sequence[Event]) -> None:
        self._write(log_bytes(events))

    def insert(self, place: int, events: Sequence[Event]) -> None:
        """Add to the end of the game that has this place in the file, counted from 0."""
        game = next(islice(self.games(), place, None))
        lines = bytes(self._content).splitlines(keepends=True)
        last = game.line_numbers[-1] - 1
        parts = split_at_game_starts(lines[last])
        if game.lines[-1] in parts[:-1]:
            # The next game starts on this same line.
            end = parts.index(game.lines[-1]) + 1
            lines[last] = b"\n".join(parts[:end]) + b"\n" + log_bytes(events) + b"".join(parts[end:])
        else:
            lines[last] += log_bytes(events)
        content = bytearray().join(lines)
        self._check_unchanged()
        try:
            write_whole(self.path, bytes(content))
        except SpadesError as error:
            raise NotSaved(f"{error.message} That is not saved; the log is as it was.", error.file) from None
        self._content = content

    def with_games_replaced(self, new_texts: Mapping[str, bytes]) -> bytes:
        """What the file would hold with other lines, or none, in the place of each game with one of these digests."""
        if self._is_utf8_lines():
            self.repair_last_line()
        games = [(game.digest, game) for game in self._split()]
        if problem := next((game.problem for _, game in games if game.problem), None):
            raise problem
        if not new_texts.keys() <= {key for key, _ in games}:
            raise LogChanged("Another program changed this log just now. Try again.", str(self.path))
        waiting = dict(new_texts)
        return b"".join(waiting.pop(key, b"") if key in new_texts else game.text for key, game in games)

    def _is_utf8_lines(self) -> bool:
        start = bytes(self._content[:MAX_LINE])
        is_utf8 = json.detect_encoding(start).startswith("utf-8")
        return is_utf8 and not start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"[")

    def _split(self) -> Iterator[RawGame]:
        for game in split_games(BytesIO(self._content), str(self.path)):
            if isinstance(game, RawGame):
                yield game
            elif not isinstance(game, CutOff):
                raise game

    def _tail(self) -> bytes:
        """Whatever follows the last newline."""
        end = self._content[-MAX_LINE - 2 :]
        return bytes(end[max(end.rfind(b"\n"), end.rfind(b"\r")) + 1 :])

    def _on_disk(self) -> bytes | None:
        try:
            return retry_if_locked(self.path.read_bytes)
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _check_unchanged(self) -> None:
        found = self._on_disk()
        if (found or b"") == self._content:
            return
        if found is None:
            self._recreate()
        elif found.startswith(self._content):
            message = "Another program added to this file, so the line was not written. Quit, and resume it."
            raise LogChanged(message, str(self.path))
        else:
            raise LogChanged(f"{self._rescue(found)} The line was not written. Quit, and resume one.", str(self.path))

    def _rescue(self, found: bytes) -> str:
        self.saved_in = self._save_copy(self.path.with_stem(self.path.stem + "-whole"))
        what = "put back an older version of" if self._content.startswith(found) else "changed"
        return f"Another program {what} this log. The whole game, as it was recorded here, is in {self.saved_in}."

    def _recreate(self) -> None:
        try:
            self._save_copy(self.path)
        except SpadesError:
            if self._spare_folder is None:
                raise
            self.path = self.saved_in = self._save_copy(self._spare_folder / self.path.name)
        self._notices.append(f"The log had been deleted or moved. The whole game is written out again in {self.path}")

    def _save_copy(self, wanted: Path) -> Path:
        path = name_for(self._content, wanted)
        with replacing(path) as stream:
            stream.write(self._content)
        return path

    def _write(self, data: bytes) -> None:
        try:
            self._check_unchanged()
            if self.path.exists():
                self._append_bytes(data)
            else:
                # A game that fails to begin leaves no file.
                write_whole(self.path, data)
        except LogChanged:
            raise
        except (OSError, SpadesError) as error:
            problem = error if isinstance(error, SpadesError) else file_error(error, str(self.path), "written")
            raise NotSaved(f"{problem.message} That line is not saved; the log is as it was.", problem.file) from None
        self._content += data

    def _append_bytes(self, data: bytes) -> None:
        with retry_if_locked(lambda: open(self.path, "ab", buffering=0)) as stream:
            try:
                written = 0
                while written < len(data):
                    written += stream.write(data[written:])
                sync(stream.fileno())
            except BaseException:
                with suppress(OSError):
                    stream.truncate(len(self._content))
                raise
