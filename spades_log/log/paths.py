"""Finding logs: files, folders and standard input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator

from spades_log.game.errors import SpadesError
from spades_log.log.encoding import wide_encoding
from spades_log.log.split import RawGame, split_games

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_EVENTS = re.compile(r'"type"\s*:\s*"\s*(game|hand|bid|play|tally)\s*"', re.IGNORECASE)


def file_error(error: OSError, file: str, doing: str = "read") -> SpadesError:
    if isinstance(error, FileNotFoundError):
        return SpadesError("There is no such file or folder. Check the name.", file)
    return SpadesError(f"It cannot be {doing}: {(error.strerror or str(error)).lower()}.", file)


def is_sheet(path: str) -> bool:
    return path.lower().endswith(SHEET_SUFFIXES)


def check_log_name(path: str) -> None:
    """Refuse to write a log under a sheet's name, where it would be taken for one or overwrite one."""
    if is_sheet(path):
        raise SpadesError("This is a score sheet's name. Name a log, such as friday.jsonl.", path)


def expand(paths: Iterable[str]) -> Iterator[str | SpadesError]:
    """The files that `paths` stand for, each once."""
    seen = set()
    for path in paths:
        found = logs_in(path) if os.path.isdir(path) else [path]
        if not found:
            yield SpadesError("This folder holds no logs (.jsonl or .json files of events).", path)
        for file in found:
            if (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                yield file


def logs_in(folder: str) -> list[str]:
    if not os.path.isdir(folder):
        return []
    found = []
    # A folder that can't be listed is given as it is, so that reading it says what is wrong.
    for parent, folders, files in os.walk(folder, onerror=lambda error: found.append(error.filename)):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            path = os.path.join(parent, name)
            if not name.startswith(".") and _is_log(path):
                found.append(path)
    return found


def raw_games_in(file: str) -> Iterator[RawGame | SpadesError]:
    try:
        if file == "-":
            yield from split_games(sys.stdin.buffer, file)
        else:
            with open(file, "rb") as stream:
                yield from split_games(stream, file)
    except OSError as error:
        yield file_error(error, file)


def _is_log(path: str) -> bool:
    name = path.lower()
    return name.endswith(".jsonl") or (name.endswith(".json") and _holds_events(path))


def _holds_events(path: str) -> bool:
    try:
        with open(path, "rb") as stream:
            start = stream.read(8192)
    except OSError:
        # Reading it will say what is wrong.
        return True
    return bool(_EVENTS.search(start.decode(wide_encoding(start) or "utf-8", "replace")))
