from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spades_log.cli.common import options
from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.text import counted, plural, typed_argument
from spades_log.views.terminal.output import print_notice, print_text

if TYPE_CHECKING:
    from spades_log.collection.matching import Choices
    from spades_log.referee.results import JudgedGame
    from spades_log.sheets.convert import ReadSheet


def import_sheet(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="A CSV, TSV, xlsx, xls or ods score sheet.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="Write the whole sheet to this log, and not to the home folder."),
    ] = None,
    players: options.PlayersOption = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
    day: Annotated[str | None, typer.Option("--date", metavar="DATE", help="The date of games that have none.")] = None,
    day_first: options.DayFirstOption = None,
    encoding: options.EncodingOption = None,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Take the games that can be read.")] = False,
    as_agreed: Annotated[
        bool, typer.Option("--as-agreed", help="Where only the pad ends a game, let its result stand.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="A game in doubt, or amended here, gives way to the sheet's.")
    ] = False,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="A game in doubt is a new one.")] = False,
    keep_amended: Annotated[
        bool, typer.Option("--keep-amended", help="A game that was amended here stays as it is.")
    ] = False,
    list_all: Annotated[bool, typer.Option("--list-all", help="List all that was left out or changed.")] = False,
    force: options.ForceOption = False,
) -> None:
    """Bring a score sheet's games in, mistakes and all.

    Import the same sheet again whenever it has changed. Each game counts once.

    \b
    Example:
      spades-log import scores.xlsx
      spades-log import pad.csv --players "Us=Ann+Cat,Them=Bob+Dan"
    """
    from spades_log.collection.matching import Choices
    from spades_log.log.paths import one_matching
    from spades_log.sheets.convert import read_sheet
    from spades_log.sheets.options import SheetOptions

    sheet = Path(one_matching(str(sheet)))
    if replace and (keep_both or keep_amended):
        raise SpadesError("Give --replace or a --keep flag, not both.")
    if out:
        _check_out(out, sheet, force)
    names, rules = options.names_and_rules(players, rule, table)
    date, rules_for = options.date_option("--date", day), options.RuleFlags(table, rule or []).options_for
    read = read_sheet(str(sheet), SheetOptions(names, rules, day_first, date, encoding, as_agreed, rules_for))
    _tell_of_refusals(read, skip_bad, list_all)
    if out:
        games, done = _write_whole(read, out)
    else:
        games, done = _write_paired(read, sheet, Choices(replace, keep_both, keep_amended), list_all)
    for sentence in [*read.notes(list_all), *done]:
        print_text(sentence)
    _tell_of_findings(games, " ".join([typed_argument(str(sheet)), *_reading_flags(players, rule, day_first)]))


def _check_out(out: Path, sheet: Path, force: bool) -> None:
    from spades_log.log.paths import check_log_name

    check_log_name(str(out))
    if out.exists() and sheet.exists() and out.samefile(sheet):
        raise SpadesError("--out names the log to write, such as games.jsonl, and this is the sheet.", str(out))
    if out.exists() and not force:
        raise SpadesError("This file already exists. Choose another --out, or add --force.", str(out))


def _tell_of_refusals(read: "ReadSheet", skip_bad: bool, list_all: bool) -> None:
    if not read.refused:
        return
    for sentence in _shortened([str(error) for error in read.refused], list_all):
        print_notice(sentence)
    bad, good = counted(len(read.refused), "game"), counted(len(read.read), "other game")
    if not skip_bad:
        raise SpadesError(f"Nothing was written, since {bad} cannot be read. To take the {good}, add --skip-bad.")
    print_notice(f"Skipped {bad}.")


def _write_whole(read: "ReadSheet", out: Path) -> "tuple[list[JudgedGame], list[str]]":
    from spades_log.log.disk import replacing
    from spades_log.log.writer import log_bytes

    with replacing(out) as stream:
        stream.write(log_bytes(event for logged in read.games for event in logged.events))
    return [game.judged for game in read.read], [f"Wrote {out}"]


def _write_paired(
    read: "ReadSheet", sheet: Path, choices: "Choices", list_all: bool
) -> "tuple[list[JudgedGame], list[str]]":
    from spades_log.collection.apply import keep, one_import_at_a_time
    from spades_log.collection.earlier_imports import earlier_imports
    from spades_log.collection.matching import pair_games
    from spades_log.views.sentences import imports as import_words

    with one_import_at_a_time(home.folder()):
        earlier = earlier_imports(home.games_folder(), home.database(), print_notice)
        pairs = pair_games(read.read, earlier, choices)
        if problem := import_words.undecided(pairs, str(sheet)):
            raise problem
        kept = keep(pairs, earlier, home.games_folder(), sheet.name)
    done = [import_words.summary(pairs)]
    for sentences in import_words.changes(pairs, kept.gone):
        done += _shortened(sentences, list_all)
    if kept.replaced:
        done.append(f"The earlier lines of each corrected game are kept in {kept.replaced}")
    if kept.new_log:
        done.append(f"Wrote {kept.new_log}")
    return [pair.game for pair in pairs], done


def _shortened(sentences: list[str], list_all: bool) -> list[str]:
    from spades_log.views.sentences.imports import MOST_LISTED

    if list_all or len(sentences) <= MOST_LISTED + 1:
        return sentences
    return [*sentences[:MOST_LISTED], f"And {len(sentences) - MOST_LISTED:,} more like it. --list-all lists them."]


def _reading_flags(players: str | None, rules: list[str] | None, day_first: bool | None) -> list[str]:
    """Those that `audit` needs too, to read the sheet the same way."""
    flags = [f"--players {typed_argument(players)}"] if players else []
    flags += [f"--rule {typed_argument(rule)}" for rule in rules or ()]
    if day_first is not None:
        flags.append("--day-first" if day_first else "--month-first")
    return flags


def _tell_of_findings(games: "Sequence[JudgedGame]", audit_arguments: str) -> None:
    from spades_log.log.marks import unchecked_columns
    from spades_log.views.sentences.imports import ended_only_by_the_pad

    if sentence := ended_only_by_the_pad(games):
        print_text(sentence)
    if faulty := sum(1 for game in games if game.findings):
        how_many = f"{faulty:,} of {counted(len(games), 'game')} {plural(faulty, 'has', 'have')}"
        print_text(f"{how_many} findings. See why: spades-log audit {audit_arguments}", "bold")
    elif any(unchecked_columns(game.timeline.game) for game in games):
        print_text("No game has findings, but a column that looks like a score went unchecked.", "bold")
    else:
        print_text("No game has findings.", "bold")
