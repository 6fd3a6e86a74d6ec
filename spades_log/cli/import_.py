"""`spades-log import`: bring in sheets, logs and backups."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.collection.backup import other_home
from spades_log.collection.contents import Contents
from spades_log.collection.home import usable_aliases
from spades_log.collection.importing.apply import Applied, NotImported, import_offers
from spades_log.collection.importing.offers import OfferedGames, Source, offer_of_home, offer_of_logs
from spades_log.collection.importing.outcomes import Arrival, Choices
from spades_log.collection.importing.plan import OfferPlan
from spades_log.collection.opening import open_collection
from spades_log.collection.sources import Sorted, sort_out
from spades_log.errors import SpadesError
from spades_log.game.people import likely_misspellings
from spades_log.log.disk import replacing
from spades_log.log.marks import unchecked_columns
from spades_log.log.paths import check_log_name
from spades_log.log.writer import log_bytes
from spades_log.referee.results import JudgedGame
from spades_log.sheets.convert import ReadSheet, read_sheet
from spades_log.sheets.options import SheetOptions
from spades_log.text import counted, fold, plural, typed_argument
from spades_log.views.sentences import imports as words
from spades_log.views.terminal.output import print_notice, print_text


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
    keep_mine: Annotated[
        bool, typer.Option("--keep-mine", help="Keep the game that is here, and don't ask about it again.")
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
    if replace and (keep_both or keep_amended or keep_mine):
        raise SpadesError("Give --replace or a --keep flag, not both.")
    given, choices = sort_out(paths), Choices(replace, keep_both, keep_amended, keep_mine)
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

    reading_flags = _reading_flags(players, teams, rule, day_first)
    if out:
        [(sheet, read)] = sheets.items()
        with replacing(out) as stream:
            stream.write(log_bytes(event for logged in read.games for event in logged.events))
        _print([*read.notes(list_all), f"Wrote {out}"])
        _tell_of_findings([game.judged for game in read.read], sheet, reading_flags)
    else:
        _import(given, sheets, choices, skip_bad, list_all, reading_flags)


def _import(
    given: Sorted, sheets: Mapping[str, ReadSheet], choices: Choices, skip_bad: bool, list_all: bool, flags: list[str]
) -> None:
    """Every source is read first, and then all are written together."""
    with ExitStack() as stack:
        others = {str(path): stack.enter_context(other_home(path)) for path in given.homes}
        collection = open_collection(print_notice)
        before = collection.contents()
        offers = [offer_of_home(other, name, before) for name, other in others.items()]
        offers += [offer_of_logs(given.logs, before)] if given.logs else []
        offers += [OfferedGames(Source.SHEET, name, sheet_games=read.read) for name, read in sheets.items()]

        def warn(sentences: list[str]) -> None:
            for sentence in words.shortened(sentences, list_all):
                for name, other in others.items():
                    sentence = sentence.replace(str(other.home.folder), name)
                print_notice(sentence)

        try:
            plan, applied = import_offers(collection, offers, choices, skip_bad)
        except NotImported as refusal:
            if len(refusal.errors) == len(given.logs) == len(offers) == 1 and not offers[0].games:
                raise refusal.errors[0] from None
            warn([*map(words.describe_problem, refusal.errors), *map(words.describe_question, refusal.questions)])
            raise SpadesError(words.advice_on(refusal, choices)) from None
        after = collection.contents()
        for planned, settings_file in zip(plan.offers, applied.overruled_settings, strict=True):
            name, read = planned.offer.name, sheets.get(planned.offer.name)
            warn([words.describe_problem(problem) for problem in planned.problems])
            _print([f"{name or 'The logs'}:"] if len(offers) > 1 else [])
            how_read = read.notes(list_all) if read else []
            imported = words.what_was_imported(planned, before, after, list_all)
            # How a sheet was read is news only the first time.
            is_first_time = not planned.gone and all(each.arrival is Arrival.NEW for each in planned.outcomes)
            _print([*how_read, *imported] if is_first_time else [*imported, *how_read])
            _print(words.what_became_of_settings(planned, settings_file))
            if read:
                _print(words.shortened(_likely_misspellings(after, planned), list_all))
        _tell_of_files(applied, collection.home.replaced, lists_new_logs=len(sheets) == len(offers))
        for planned in plan.offers:
            if games := [outcome.sheet_game for outcome in planned.outcomes if outcome.sheet_game]:
                _tell_of_findings(games, planned.offer.name, flags)
        collection.maintain()


def _print(sentences: Sequence[str]) -> None:
    for sentence in sentences:
        print_text(sentence)


def _tell_of_files(applied: Applied, replaced: Path, lists_new_logs: bool) -> None:
    if applied.has_replaced:
        print_text(f"Each earlier version is saved in {replaced}")
    _print([f"Wrote {log}" for log in applied.new_logs if lists_new_logs])


def _read_sheets(
    sheets: list[str], sheet_options: SheetOptions, skip_bad: bool, list_all: bool, is_one_file: bool
) -> dict[str, ReadSheet]:
    """Every one, before any is written."""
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


def _check_out(out: Path, sheet: Path, force: bool) -> None:
    check_log_name(str(out))
    if out.exists() and sheet.exists() and out.samefile(sheet):
        raise SpadesError("--out names the log to write, such as games.jsonl, and this is the sheet.", str(out))
    if out.exists() and not force:
        raise SpadesError("This file already exists. Choose another --out, or add --force.", str(out))


def _tell_of_refusals(read: ReadSheet, skip_bad: bool, list_all: bool) -> None:
    if not read.refused:
        return
    # All that needs mending is listed, so that one visit to the sheet is enough.
    for sentence in words.shortened([str(error) for error in read.refused], list_all or not skip_bad):
        print_notice(sentence)
    bad, good = counted(len(read.refused), "game"), counted(len(read.read), "other game")
    if not skip_bad:
        raise SpadesError(f"Nothing was written, since {bad} cannot be read. To take the {good}, add --skip-bad.")
    print_notice(f"Skipped {bad}.")


def _likely_misspellings(contents: Contents, sheet: OfferPlan) -> list[str]:
    if all(outcome.arrival is not Arrival.NEW for outcome in sheet.outcomes):
        return []
    aliases, spellings, games_of = usable_aliases(), dict[str, str](), defaultdict[str, set[str]](set)
    for copy in contents.past_games:
        for name in (aliases.get(fold(name), name) for name in copy.names.split("\n")):
            games_of[spellings.setdefault(fold(name), name)].add(copy.game_id)
    imported = {fold(name) for outcome in sheet.outcomes for name in outcome.offered.names.split("\n")}
    return [
        words.describe_misspelling(*names, games_of)
        for names in likely_misspellings(games_of)
        if not imported.isdisjoint(map(fold, names))
    ]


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


def _tell_of_findings(games: Sequence[JudgedGame], sheet: str, reading_flags: Sequence[str]) -> None:
    audit_arguments = " ".join([typed_argument(sheet), *reading_flags])
    if sentence := words.ended_only_by_the_pad(games):
        print_text(sentence)
    if faulty := sum(1 for game in games if game.findings):
        how_many = f"{faulty:,} of {counted(len(games), 'game')} {plural(faulty, 'has', 'have')}"
        print_text(f"{how_many} something wrong. See what: spades-log audit {audit_arguments}", "bold")
    elif any(unchecked_columns(game.timeline.game) for game in games):
        print_text("Nothing wrong was found, but a column that looks like a score went unchecked.", "bold")
    else:
        print_text("Nothing wrong was found in any game.", "bold")
