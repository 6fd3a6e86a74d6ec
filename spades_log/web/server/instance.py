"""What one `serve` has to itself in a home that others may be serving too, and the key that they share."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout

from spades_log.log.disk import file_error, replacing_by_name
from spades_log.web.saved_state import RoomState

_KEY_BYTES = 16
_KEY = re.compile(rb"[0-9a-f]{32}")
# As earlier releases kept it, in the first state file.
_OLD_KEY = re.compile(rb'"key": ?"([0-9a-f]{32})"')
_OWNER_ONLY = 0o600


def key_of(folder: Path, is_new: bool) -> str:
    """Read the home's key, or make one. It has its own file, so that no running server can put an old one back."""
    path, key = folder / "serve.key", secrets.token_hex(_KEY_BYTES)
    if not is_new:
        with suppress(OSError):
            if _KEY.fullmatch(kept := path.read_bytes().strip()):
                return kept.decode()
        with suppress(OSError):
            if old := _OLD_KEY.search(_state_file(folder, 1).read_bytes()):
                key = old[1].decode()
    with replacing_by_name(path) as temporary:
        descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, _OWNER_ONLY)
        with open(descriptor, "w", encoding="utf-8") as stream:
            stream.write(key)
    return key


@contextmanager
def own_state_file(folder: Path, started_for: str, port: int | None) -> Iterator[Path]:
    """Lock a state file that no other `serve` is using: if possible, the one that this same command had before."""

    def unlikeness(path: Path) -> tuple[bool, bool]:
        state = RoomState.read(path)
        return bool(port) and state.port != port, state.started_for != started_for

    known = sorted(folder.glob("serve*.json"), key=lambda path: (unlikeness(path), len(path.name), path.name))
    for path in chain(known, (_state_file(folder, number) for number in count(1))):
        lock = FileLock(folder / f".{path.stem}.lock", blocking=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            continue
        except OSError as error:
            raise file_error(error, str(folder), "written") from None
        try:
            yield path
        finally:
            lock.release()
        return


def _state_file(folder: Path, number: int) -> Path:
    return folder / ("serve.json" if number == 1 else f"serve-{number}.json")
