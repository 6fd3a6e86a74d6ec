"""`spades-log import`: bring in sheets, logs and backups."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spades_log.cli.common import options
from spades_log.errors import SpadesError
from spades_log.text import counted, fold, plural, typed_argument
from spades_log.views.terminal.output import print_notice, print_text

if TYPE_CHECKING:
    from spades_log.collection.games import Collection
    from spades_log.collection.log_import import Offer
    from spades_log.collection.merge import Choices
    from spades_log.referee.results import JudgedGame
    from spades_log.sheets.convert import ReadSheet
    from spades_log.sheets.options import SheetOptions


def import_(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="A score sheet (CSV, xlsx, xls, ods), log, folder or backup.")
    ],
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="Write the whole sheet to this log, and not to the home folder."),
    ] = None,
    players: options.PlayersOption = None,
    teams: options.TeamsOption = None,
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
        bool, typer.Option("--replace", help="A game in doubt, or amended here, gives way to the new one.")
    ] = False,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="A game in doubt is a new one.")] = False,
    keep_amended: Annotated[
        bool, typer.Option("--keep-amended", help="A game that was amended here stays as it is.")
    ] = False,
    list_all: Annotated[bool, typer.Option("--list-all", help="List all that was left out or changed.")] = False,
    force: options.ForceOption = False,
) -> None:
    """Bring in a score sheet, a log, a folder or a backup.

    Import it again whenever it has changed. Each game counts once, mistakes and all.

    \b
    Example:
      spades-log import scores.xlsx
      spades-log import pad.csv --players "Us=Ann+Cat,Them=Bob+Dan"
      spades-log import results.csv --teams roster.csv
      spades-log import spades.zip
    """
    from spades_log.collection.backup import other_home
    from spades_log.collection.log_import import offer_of_home, offer_of_logs
    from spades_log.collection.merge import Choices
    from spades_log.collection.opening import open_collection
    from spades_log.collection.sources import sort_out
    from spades_log.sheets.options import SheetOptions

    if replace and (keep_both or keep_amended):
        raise SpadesError("Give --replace or a --keep flag, not both.")
    given, choices = sort_out(paths), Choices(replace, keep_both, keep_amended)
    if out:
        if given.logs or given.homes or len(given.sheets) > 1:
            raise SpadesError("--out turns one score sheet into a log. Leave it out, or name one sheet.")
        _check_out(out, Path(given.sheets[0]), force)
    if not given.sheets and (players or teams or rule or table or day or as_agreed):
        raise SpadesError("A log has its own players, rules and date. Import it as it is, and correct it with amend.")
    names, rules = options.names_and_rules(players, rule, table)
    date, rules_for = options.date_option("--date", day), options.RuleFlags(table, rule or []).options_for
    roster = options.roster_option(teams, players)
    sheet_options = SheetOptions(names, rules, day_first, date, encoding, as_agreed, rules_for, roster)
    is_one_file = len(given.sheets) == 1 and not given.logs and not given.homes
    sheets = _read_sheets(given.sheets, sheet_options, skip_bad, list_all, is_one_file)

    with ExitStack() as stack:
        # Every one is opened before any is written.
        others = {path: stack.enter_context(other_home(path)) for path in given.homes}
        for path, other in others.items():
            _import_logs(offer_of_home(other), path, choices, skip_bad, list_all)
    if given.logs:
        _import_logs(offer_of_logs(given.logs), None, choices, skip_bad, list_all)
    for sheet, read in sheets.items():
        if out:
            games, done = _write_whole(read, out)
        else:
            games, done = _write_paired(open_collection(print_notice), read, Path(sheet), choices, list_all)
        for sentence in [*([] if is_one_file else [f"{sheet}:"]), *read.notes(list_all), *done]:
            print_text(sentence)
        _tell_of_findings(games, " ".join([typed_argument(sheet), *_reading_flags(players, teams, rule, day_first)]))


def _read_sheets(
    sheets: list[str], sheet_options: "SheetOptions", skip_bad: bool, list_all: bool, is_one_file: bool
) -> "dict[str, ReadSheet]":
    """Every one, before any is written."""
    from spades_log.sheets.convert import read_sheet

    read = {}
    for sheet in sheets:
        try:
            read[sheet] = read_sheet(sheet, sheet_options)
        except SpadesError as error:
            if is_one_file:
                raise
            print_notice(error)
            if not skip_bad:
                raise SpadesError("Nothing was written. To take the other files, add --skip-bad.") from None
        else:
            _tell_of_refusals(read[sheet], skip_bad, list_all)
    return read


def _import_logs(offer: "Offer", original: Path | None, choices: "Choices", skip_bad: bool, list_all: bool) -> None:
    """`original` is the backup or the home that the offer is a copy of."""
    from spades_log.collection.log_import import NotImported, import_logs
    from spades_log.collection.opening import open_collection
    from spades_log.views.sentences import imports as import_words

    def tell(problems: Sequence[SpadesError]) -> None:
        sentences = [str(SpadesError(problem.problem, problem.file, problem.line)) for problem in problems]
        for sentence in _shortened(sentences, list_all):
            print_notice(sentence.replace(str(offer.home.folder), str(original)) if offer.home else sentence)

    collection = open_collection(print_notice)
    try:
        imported = import_logs(collection, offer, choices, skip_bad)
    except NotImported as refusal:
        if len(refusal.unreadable) == 1 and len(offer.entries) <= 1 and not offer.home:
            raise refusal.unreadable[0] from None
        tell([*refusal.unreadable, *refusal.questions])
        raise SpadesError(import_words.advice_on(refusal)) from None
    tell(imported.skipped)
    print_text(import_words.arrivals_summary(imported.counts))
    for why, game_ids in (
        ("Removed here too, as it was there", imported.newly_removed),
        ("Still left out, since you removed it", imported.still_removed),
    ):
        ways_back = [f"{why}. To bring it back: spades-log remove --undo {typed_argument(each)}" for each in game_ids]
        for sentence in _shortened(ways_back, list_all):
            print_text(sentence)
    if imported.has_replaced:
        print_text(f"The earlier lines of each replaced game are kept in {collection.home.replaced}")
    if imported.settings == collection.home.settings:
        print_text("Its settings are now in use here.")
    elif imported.settings:
        print_text(
            f"Its settings differ from yours, which stay. They are in {imported.settings}; --replace takes them."
        )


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
    collection: "Collection", read: "ReadSheet", sheet: Path, choices: "Choices", list_all: bool
) -> "tuple[list[JudgedGame], list[str]]":
    from spades_log.collection.pairing import earlier_imports, pair_games, recorded_at_the_table
    from spades_log.collection.sheet_import import keep
    from spades_log.views.sentences import imports as import_words

    with collection.writing() as contents:
        earlier = earlier_imports(contents)
        pairs = pair_games(read.read, earlier, choices)
        if problem := import_words.undecided(pairs, str(sheet)):
            raise problem
        recorded = {} if choices.keep_both else recorded_at_the_table(pairs, contents)
        pairs = [pair for pair in pairs if pair not in recorded]
        stored, gone = keep(collection, pairs, earlier, sheet.name)
    done = [import_words.summary(pairs)]
    for sentences in import_words.changes(pairs, gone):
        done += _shortened(sentences, list_all)
    done += _shortened(
        [
            f"Left out {pair.game.seating.title}, recorded as {game_id}. If it is another game, add --keep-both."
            for pair, game_id in recorded.items()
        ],
        list_all,
    )
    if stored.new_logs:
        done += _shortened(_likely_misspellings(collection, [pair.game for pair in pairs]), list_all)
    if stored.has_replaced:
        done.append(f"The earlier lines of each corrected game are kept in {collection.home.replaced}")
    done += [f"Wrote {log}" for log in stored.new_logs]
    return [pair.game for pair in pairs], done


def _likely_misspellings(collection: "Collection", games: "Sequence[JudgedGame]") -> list[str]:
    from spades_log.collection.home import usable_aliases
    from spades_log.game.people import likely_misspellings
    from spades_log.views.sentences.imports import describe_misspelling

    aliases, spellings, games_of = usable_aliases(), dict[str, str](), defaultdict[str, set[str]](set)
    for entry in collection.contents().past_games:
        for name in (aliases.get(fold(name), name) for name in entry.names.split("\n")):
            games_of[spellings.setdefault(fold(name), name)].add(entry.game_id)
    imported = {fold(name) for game in games for name in game.seating.everyone}
    return [
        describe_misspelling(*names, games_of)
        for names in likely_misspellings(games_of)
        if not imported.isdisjoint(map(fold, names))
    ]


def _shortened(sentences: list[str], list_all: bool) -> list[str]:
    from spades_log.views.sentences.imports import MOST_LISTED

    if list_all or len(sentences) <= MOST_LISTED + 1:
        return sentences
    return [*sentences[:MOST_LISTED], f"And {len(sentences) - MOST_LISTED:,} more like it. --list-all lists them."]


def _reading_flags(
    players: str | None, teams: str | None, rules: list[str] | None, day_first: bool | None
) -> list[str]:
    """Those that `audit` needs too, to read the sheet the same way."""
    flags = [f"--players {typed_argument(players)}"] if players else []
    flags += [f"--teams {typed_argument(teams)}"] if teams else []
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
