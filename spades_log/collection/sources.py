"""Paths to games. Only here is a score sheet told from a log, and each game then carries where it came from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from spades_log.collection.home import Home
from spades_log.errors import Notice, SpadesError
from spades_log.log.paths import expand, files_in, holds_events, is_sheet, logs_in, matching, raw_games_in, sheets_in
from spades_log.log.split import RawGame

if TYPE_CHECKING:
    from spades_log.log.reader import LoggedGame
    from spades_log.sheets.options import SheetOptions


class SheetSummary(Notice):
    """How a sheet was read, where nothing in it was guessed or left out."""


def games_in(
    paths: Iterable[str], sheets: "SheetOptions | None" = None
) -> "Iterator[RawGame | LoggedGame | SpadesError]":
    """The games of logs, folders and sheets, each once. What can't be read comes out as its error."""
    from spades_log.log.versions import OneOfEach

    files = list(expand(paths))
    logs = OneOfEach(_logs_among(files))
    for file in files:
        if isinstance(file, SpadesError):
            yield file
        elif is_sheet(file):
            yield from _games_in_sheet(file, sheets)
        else:
            yield from logs.games_in(file)
    yield from logs.finish()


def every_copy_in(
    paths: Iterable[str], sheets: "SheetOptions | None" = None
) -> "Iterator[RawGame | LoggedGame | SpadesError]":
    """For a command that wants one game, and has only that game's copies to choose among."""
    for file in expand(paths):
        if isinstance(file, SpadesError):
            yield file
        else:
            yield from games_in([file], sheets)


def games_in_logs(paths: Iterable[str], each_once: bool = False) -> Iterator[RawGame | SpadesError]:
    """For the database, which keeps a game's own lines. A sheet has none until it is imported."""
    files = list(expand(paths))
    for file in files:
        if isinstance(file, SpadesError):
            yield file
        elif is_sheet(file):
            yield SpadesError("This is a score sheet. Bring it in with: spades-log import", file)
        elif file.lower().endswith(".zip"):
            yield SpadesError("A backup is brought in with: spades-log import", file)
        elif not each_once:
            yield from raw_games_in(file)
    if each_once:
        yield from (game for game in games_in(_logs_among(files)) if isinstance(game, RawGame | SpadesError))


def _logs_among(files: Iterable[str | SpadesError]) -> list[str]:
    return [
        file for file in files if isinstance(file, str) and not is_sheet(file) and not file.lower().endswith(".zip")
    ]


def _games_in_sheet(file: str, options: "SheetOptions | None") -> "Iterator[LoggedGame | SpadesError]":
    from spades_log.sheets.convert import read_sheet
    from spades_log.sheets.options import SheetOptions

    try:
        sheet = read_sheet(file, options or SheetOptions())
    except SpadesError as error:
        yield error
    else:
        kind = Notice if sheet.needs_a_look else SheetSummary
        yield kind(" ".join(sheet.notes()), file)
        yield from sheet.refused
        yield from sheet.games


class Sorted(NamedTuple):
    """What a person has given to `import`, told apart by what is in each file."""

    sheets: list[str]
    logs: list[str]
    # Backups, and other computers' home folders.
    homes: list[Path]


def sort_out(paths: Iterable[str]) -> Sorted:
    from spades_log.collection.backup import is_a_home

    found = Sorted([], [], [])
    for path in dict.fromkeys(match for typed in paths for match in matching(typed)):
        if os.path.isdir(path) and is_a_home(Path(path)):
            found.homes.append(Path(path))
        elif os.path.isdir(path):
            homes = _homes_in(Path(path))
            logs, sheets = (
                [file for file in files if not _is_kept_by(homes, Path(file))]
                for files in (logs_in(path), sheets_in(path))
            )
            found.homes.extend(homes)
            if not logs and not sheets and not homes:
                raise SpadesError("This folder holds no logs and no score sheets.", path)
            found.logs.extend(logs)
            found.sheets.extend(sheets)
        elif _is_a_zip_but_no_workbook(path):
            found.homes.append(Path(path))
        elif path.lower().endswith((".jsonl", ".json")) or (os.path.isfile(path) and holds_events(path)):
            found.logs.append(path)
        else:
            found.sheets.append(path)
    return found


def _is_kept_by(homes: list[Path], file: Path) -> bool:
    """One that only lies beside a home's own folders is not."""
    return any(file.is_relative_to(home) and file.parent != home for home in homes)


def _homes_in(folder: Path) -> list[Path]:
    """Backups and home folders, at any depth."""
    from spades_log.collection.backup import has_a_catalog

    catalogs = files_in(str(folder), lambda file: os.path.basename(file) == Home(Path()).catalog.name)
    homes = [Path(file).parent for file in catalogs if Home(Path(file).parent).games.is_dir()]
    return homes + list(
        map(Path, files_in(str(folder), lambda file: file.lower().endswith(".zip") and has_a_catalog(file)))
    )


def _is_a_zip_but_no_workbook(path: str) -> bool:
    import zipfile

    if is_sheet(path) or not os.path.isfile(path):
        return False
    with suppress(OSError, ValueError, RuntimeError, zipfile.BadZipFile), zipfile.ZipFile(path) as zipped:
        return {"xl/workbook.xml", "content.xml"}.isdisjoint(zipped.namelist())
    return path.lower().endswith(".zip")
