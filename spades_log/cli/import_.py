from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from spades_log import home
from spades_log.cli import options
from spades_log.game.errors import SpadesError
from spades_log.game.words import counted
from spades_log.views.terminal import say


def import_sheet(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="A CSV, TSV or xlsx score sheet.")],
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="The log. By default, in the home folder.")
    ] = None,
    players: options.PlayersOption = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
    day: Annotated[str | None, typer.Option("--date", metavar="DATE", help="The date of games that have none.")] = None,
    day_first: options.DayFirstOption = None,
    encoding: options.EncodingOption = None,
    force: options.ForceOption = False,
) -> None:
    """Turn a score sheet into a log, mistakes and all.

    \b
    Example:
      spades-log import scores.xlsx
      spades-log import pad.csv --players 'Us=Ann+Cat,Them=Bob+Dan'
    """
    from spades_log.log.paths import is_sheet
    from spades_log.log.write import log_bytes, replacing
    from spades_log.sheets.convert import read_sheet

    if out and (is_sheet(out.name) or (out.exists() and sheet.exists() and out.samefile(sheet))):
        raise SpadesError("--out names the log to write, such as games.jsonl, and this is a sheet.", str(out))
    if out and out.exists() and not force:
        raise SpadesError("This file already exists. Choose another --out, or add --force.", str(out))
    read = read_sheet(
        str(sheet), options.sheet_options(options.setup_from(players, rule, table), day_first, encoding, day)
    )
    with_findings = sum(bool(game.judged().findings) for game in read.games)
    data = log_bytes(event for game in read.games for event in game.events)
    target, is_new_version = (out, False) if out else _home_file(read.games[0].timeline().game.id, data)
    with replacing(target) as stream:
        stream.write(data)
    for note in read.notes:
        say(note)
    say(f"Wrote {target}")
    if is_new_version:
        say(f"This differs from an earlier import. To count it instead: spades-log load --replace {_typed(target)}")
    if with_findings:
        games, has = counted(len(read.games), "game"), "has" if with_findings == 1 else "have"
        say(
            f"{with_findings:,} of {games} {has} findings. See why: spades-log audit {_typed(sheet)}",
            "bold",
        )
    else:
        say("No game has findings.", "bold")


def _home_file(game_id: str, data: bytes) -> tuple[Path, bool]:
    """An earlier import is overwritten only by one that holds all of it."""
    for version in count(1):
        path = home.games_folder() / f"{game_id}{f'.{version}' * (version > 1)}.jsonl"
        if not path.exists() or data.startswith(path.read_bytes()):
            break
    return path, version > 1


def _typed(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
