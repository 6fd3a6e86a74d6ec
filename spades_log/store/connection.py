"""Opening a database, and saying in plain words why it won't open."""

import os
import re
import shutil
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection as Connection

from spades_log.errors import SpadesError
from spades_log.log.disk import Stamp, delete_stale_temporaries, on_windows, stamp_of, sync_folder, temporary_beside

_PATIENCE_SECONDS = 3
_HEADER_BYTES = 3 * 4096
_OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
# Without a limit DuckDB keeps every loaded game in memory, and each checkpoint compresses the last rows again.
_LOADING = {"memory_limit": "400MB", "checkpoint_threshold": "64MB"}


class NoDatabase(SpadesError):
    """A database in which nothing has been stored yet."""


class DatabaseInUse(SpadesError):
    """A database that another program holds."""


class DatabaseDamaged(SpadesError):
    """A file that is no database at all, or cannot be read as one."""


class DatabaseTooNew(SpadesError):
    """A later release made it."""


def literal(text: str) -> str:
    """Text as an SQL constant."""
    plain = text.encode("utf-8", "replace").decode().replace("\0", "")
    return "'" + plain.replace("'", "''") + "'"


@contextmanager
def connect(path: Path | None, write: bool) -> Iterator[Connection]:
    """A connection to the file, or with no path to an empty database in memory."""
    name = str(path) if path else None
    try:
        with _open(path, write) if path else empty_in_memory() as connection:
            connection.execute("SET enable_progress_bar = false")
            if path:
                _check_is_whole(connection, path)
            with _interrupt_on_ctrl_c(connection):
                yield connection
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise _translate_error(error).at(name) from None
    except RuntimeError as error:
        if "interrupted" in str(error).lower():
            raise KeyboardInterrupt from None
        raise


@contextmanager
def temporary_copy(path: Path) -> Iterator[Path]:
    """Yield a copy of a database that is in use. It is missing if the file can't be read, or changes meanwhile."""
    with TemporaryDirectory(prefix="spades-log-", ignore_cleanup_errors=True) as folder:
        copy = Path(folder, path.name)
        try:
            before = _stamps(path)
            for file in before:
                shutil.copyfile(file, copy.with_name(file.name))
            is_whole = _stamps(path) == before
        except OSError:
            is_whole = False
        if not is_whole:
            for file in Path(folder).iterdir():
                file.unlink()
        yield copy


def _stamps(path: Path) -> dict[Path, Stamp]:
    return {file: stamp_of(file) for file in (path, path.with_name(path.name + ".wal")) if file.exists()}


def empty_in_memory() -> Connection:
    return duckdb.connect(config=_OFFLINE)


def lock_down(connection: Connection) -> None:
    """Lock the connection down, so that no query can reach a file or the network, or undo that."""
    connection.execute("SET enable_external_access = false")
    connection.execute("SET disabled_filesystems = 'LocalFileSystem'")
    connection.execute("SET lock_configuration = true")


@contextmanager
def _interrupt_on_ctrl_c(connection: Connection) -> Iterator[None]:
    """Interrupt the running query on Ctrl-C.

    DuckDB misses Ctrl-C while one of its own threads has the work, so a thread of ours listens for it.
    """
    if threading.current_thread() is not threading.main_thread():
        # Signals reach only the main thread, and only it may ask for them.
        yield
        return
    listener, bell = socket.socketpair()
    bell.setblocking(False)

    def listen() -> None:
        while number := listener.recv(1):
            if number[0] == signal.SIGINT:
                with suppress(duckdb.Error):
                    connection.interrupt()

    thread = threading.Thread(target=listen, daemon=True)
    thread.start()
    previous = signal.set_wakeup_fd(bell.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        bell.close()
        thread.join()
        listener.close()


def _open(path: Path, write: bool) -> Connection:
    delete_stale_temporaries(Path(os.path.realpath(path)).parent)
    if not _database_exists(path):
        if not write:
            raise NoDatabase("There is no database here yet.", str(path), hint="Put games in it with: spades-log load")
        _make_empty(path)
    config = _OFFLINE | (_LOADING if write else {})
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            # DuckDB would take a relative name such as md:games for a service.
            return duckdb.connect(path.absolute(), read_only=not write, config=config)
        except (duckdb.IOException, duckdb.ConnectionException) as error:
            if not _is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def _check_is_whole(connection: Connection, path: Path) -> None:
    """DuckDB opens a file that was cut short, and fails only at the query that needs what is missing."""
    [(needed,)] = connection.execute("SELECT max(block_size * total_blocks) FROM pragma_database_size()").fetchall()
    if stamp_of(path)[0] < _HEADER_BYTES + needed:
        # The missing blocks may be unused ones.
        for (table,) in connection.execute("SELECT table_name FROM duckdb_tables()").fetchall():
            connection.execute(f"SELECT max(hash(COLUMNS(*))) FROM query_table({literal(table)})").fetchall()


def _database_exists(path: Path) -> bool:
    """Whether there is a database at this path.

    A file that ends within DuckDB's headers is what a crash left of a database that never held anything.
    """
    try:
        with open(path, "rb") as stream:
            start = stream.read(_HEADER_BYTES)
    except FileNotFoundError:
        return False
    except OSError as error:
        # On Windows a busy database can't even be read; DuckDB will say so.
        if on_windows() and path.is_file():
            return True
        raise SpadesError(f"It cannot be opened: {(error.strerror or '').lower()}.", str(path)) from None
    if (start or not path.is_file()) and start[8:12] != b"DUCK":
        advice = "Give --db another name, and load your logs into that."
        raise DatabaseDamaged("This is not a DuckDB database, or it is damaged.", str(path), hint=advice)
    return len(start) == _HEADER_BYTES


def _make_empty(path: Path) -> None:
    """Create an empty database, under another name first, so that a kill or a full disk leaves nothing in the way."""
    if path.suffix.lower() in (".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".ndjson", ".gz", ".zst"):
        raise SpadesError("This is no name for a database. Give --db one such as games.duckdb.", str(path))
    target = Path(os.path.realpath(path))
    with temporary_beside(path) as temporary:
        try:
            duckdb.connect(temporary, config=_OFFLINE).close()
        except duckdb.Error as error:
            problem = _translate_error(error).problem
            raise SpadesError(problem.replace(str(temporary), str(path)), str(path)) from None
        if _database_exists(path):
            return
        if target.exists():
            target.unlink()
        # The journal of a database that was deleted would be replayed into this one.
        target.with_name(target.name + ".wal").unlink(missing_ok=True)
        try:
            # Unlike a rename, this never replaces a database that another command has just made.
            os.link(temporary, target)
        except OSError:
            if not target.exists():
                temporary.rename(target)
        sync_folder(target.parent)


def _is_busy(error: duckdb.Error) -> bool:
    return bool(re.search(r"set lock|another process|already open|different configuration", str(error)))


def _translate_error(error: duckdb.Error) -> SpadesError:
    text = str(error).split("\n")[0]
    if _is_busy(error):
        holder = re.search(r"(?:held in|open in)\s+(.+?\(PID \d+\))", str(error))
        user = holder[1] if holder else "another program"
        return DatabaseInUse(f"The database is in use by {user}. Close that, or wait, and try again.")
    if "newer version" in str(error) or "version number" in text:
        return DatabaseTooNew("A newer DuckDB made this database. Upgrade spades-log to open it.")
    if re.search(r"No space|Permission denied|Read-only|too large|Cannot open file|quota", text):
        return SpadesError(f"It cannot be written: check the disk's free space and the folder's permissions. ({text})")
    if isinstance(error, duckdb.OutOfMemoryException):
        return SpadesError(f"There is not enough memory for this. ({text})")
    if isinstance(error, duckdb.ParserException):
        return SpadesError(f"DuckDB refused a query of ours. Try upgrading spades-log. ({text})")
    return DatabaseDamaged(f"The database seems damaged. Move it aside, and load your logs into a new one. ({text})")
