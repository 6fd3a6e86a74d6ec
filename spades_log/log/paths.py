"""Finding logs: files, folders and standard input."""

import glob
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator

from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, opened
from spades_log.log.split import RawGame, split_games
from spades_log.text import counted

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_EVENTS = re.compile(r'"type"\s*:\s*"\s*(game|hand|bid|play|tally)\s*"', re.IGNORECASE)


def is_sheet(path: str) -> bool:
    return path.lower().endswith(SHEET_SUFFIXES)


def check_log_name(path: str) -> None:
    """Refuse to write a log under a sheet's name, where it would be taken for one or overwrite one."""
    if is_sheet(path):
        raise SpadesError("This is a score sheet's name. Name a log, such as friday.jsonl.", path)


def matching(path: str) -> list[str]:
    """A path that doesn't exist may be a pattern, such as *.jsonl, which Windows leaves to each program."""
    if os.path.lexists(path):
        return [path]
    # Only * and ? are wild there, and a name such as game[1].jsonl must never stand for game1.jsonl.
    return sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]


def one_matching(path: str) -> str:
    first, *others = matching(path)
    if others:
        raise SpadesError(f"This matches {first} and {counted(len(others), 'other file')}. Name one.", path)
    return first


def expand(paths: Iterable[str]) -> Iterator[str | SpadesError]:
    """The files that `paths` stand for, each once."""
    seen = set()
    for path in (match for typed in paths for match in matching(typed)):
        found = logs_in(path) if os.path.isdir(path) else [path]
        if not found:
            yield SpadesError("This folder holds no logs (.jsonl, .json or .txt files of events).", path)
        for file in found:
            if (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                yield file


def logs_in(folder: str) -> list[str]:
    return files_in(folder, _is_log)


def sheets_in(folder: str) -> list[str]:
    """Not the lock files that Excel keeps beside an open workbook."""
    return files_in(folder, lambda path: is_sheet(path) and not os.path.basename(path).startswith("~$"))


def files_in(folder: str, is_wanted: Callable[[str], bool]) -> list[str]:
    """At any depth, but nothing that is hidden or in a drive's bin."""
    if not os.path.isdir(folder):
        return []
    found = []
    unlisted: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unlisted.append):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name.upper() != "$RECYCLE.BIN")
        start = os.path.join(parent, "")
        found += [start + name for name in sorted(files) if not name.startswith(".") and is_wanted(start + name)]
    # A folder that can't be listed is given as it is, so that reading it says what is wrong.
    return found + [error.filename for error in unlisted]


def raw_games_in(file: str) -> Iterator[RawGame | SpadesError]:
    try:
        if file == "-":
            yield from split_games(sys.stdin.buffer, file)
        else:
            with opened(file) as stream:
                yield from split_games(stream, file)
    except OSError as error:
        yield file_error(error, file)


def _is_log(path: str) -> bool:
    name = path.lower()
    return name.endswith(".jsonl") or (name.endswith((".json", ".txt")) and holds_events(path))


def holds_events(path: str) -> bool:
    try:
        with open(path, "rb") as stream:
            start = stream.read(8192)
    except OSError:
        # Reading it will say what is wrong.
        return True
    return bool(_EVENTS.search(start.decode(json.detect_encoding(start), "replace")))
