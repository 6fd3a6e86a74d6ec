from pathlib import Path
from typing import Annotated

import typer

from spades_log import home
from spades_log.cli import options
from spades_log.game.errors import SpadesError
from spades_log.game.words import counted, plural
from spades_log.views.terminal import print_text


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
      spades-log import pad.csv --players "Us=Ann+Cat,Them=Bob+Dan"
    """
    from spades_log.log.disk import name_for, replacing
    from spades_log.log.paths import check_log_name, one_matching
    from spades_log.log.write import log_bytes
    from spades_log.referee.judge import judge
    from spades_log.referee.merging import with_repairs
    from spades_log.sheets.convert import read_sheet
    from spades_log.sheets.options import SheetOptions

    sheet = Path(one_matching(str(sheet)))
    if out:
        check_log_name(str(out))
        if out.exists() and sheet.exists() and out.samefile(sheet):
            raise SpadesError("--out names the log to write, such as games.jsonl, and this is the sheet.", str(out))
        if out.exists() and not force:
            raise SpadesError("This file already exists. Choose another --out, or add --force.", str(out))
    names, rules = options.names_and_rules(players, rule, table)
    date, rule_flags = options.date_option("--date", day), options.RuleFlags(table, rule or [])
    read = read_sheet(str(sheet), SheetOptions(names, rules, day_first, date, encoding, rule_flags.options_for))
    games = [with_repairs(judge(logged.timeline())) for logged in read.games]
    data = log_bytes(event for logged in read.games for event in logged.events)
    in_home = home.games_folder() / f"{games[0].id}.jsonl"
    target = out or name_for(data, in_home)
    with replacing(target) as stream:
        stream.write(data)
    for note in read.notes:
        print_text(note)
    print_text(f"Wrote {target}")
    if not out and target != in_home:
        print_text(
            f"This differs from an earlier import. To count it instead: spades-log load --replace {_typed(target)}"
        )
    if with_findings := [game for game in games if game.findings]:
        how_many = (
            f"{len(with_findings):,} of {counted(len(games), 'game')} {plural(len(with_findings), 'has', 'have')}"
        )
        print_text(f"{how_many} findings. See why: spades-log audit {_typed(sheet)}", "bold")
    else:
        print_text("No game has findings.", "bold")


def _typed(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
