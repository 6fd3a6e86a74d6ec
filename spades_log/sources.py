"""Paths to games. Only here is a score sheet told from a log, and each game then carries where it came from."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spades_log.game.errors import Notice, SpadesError
from spades_log.log.paths import expand, is_sheet, raw_games_in
from spades_log.log.split import RawGame

if TYPE_CHECKING:
    from spades_log.log.read import LoggedGame
    from spades_log.sheets.options import SheetOptions


def games_in(
    paths: Iterable[str], sheets: "SheetOptions | None" = None
) -> "Iterator[RawGame | LoggedGame | SpadesError]":
    """The games of logs, folders and sheets. What can't be read comes out as its error, and the rest go on."""
    for file in expand(paths):
        if isinstance(file, SpadesError):
            yield file
        elif is_sheet(file):
            yield from _games_in_sheet(file, sheets)
        else:
            yield from raw_games_in(file)


def games_in_logs(paths: Iterable[str]) -> Iterator[RawGame | SpadesError]:
    """For the database, which keeps a game's own lines. A sheet has none until it is imported."""
    for file in expand(paths):
        if isinstance(file, SpadesError):
            yield file
        elif is_sheet(file):
            yield SpadesError("This is a score sheet. Turn it into a log first, with: spades-log import", file)
        else:
            yield from raw_games_in(file)


def _games_in_sheet(file: str, options: "SheetOptions | None") -> "Iterator[LoggedGame | SpadesError]":
    from spades_log.sheets.convert import read_sheet
    from spades_log.sheets.options import SheetOptions

    try:
        sheet = read_sheet(file, options or SheetOptions())
    except SpadesError as error:
        yield error
    else:
        yield Notice(" ".join(sheet.notes), file)
        yield from sheet.games
