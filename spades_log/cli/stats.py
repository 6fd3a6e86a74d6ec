"""`spades-log stats`: run a report, or write the club's page."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from spades_log.cli.common import options
from spades_log.cli.common.database import for_questions, games_to_count
from spades_log.cli.common.problems import Problems
from spades_log.cli.common.report_text import print_for_people
from spades_log.collection import home
from spades_log.collection.seasons import chosen_season, current_season
from spades_log.errors import SpadesError
from spades_log.game.seasons import Season
from spades_log.game.variants import VARIANTS
from spades_log.log.paths import matching
from spades_log.store.notes import games_by_kind
from spades_log.store.people import everyone
from spades_log.store.report import DEFAULT_REPORT, Report, all_reports, report_named, reports_under
from spades_log.store.stats import (
    HANDS_WITH,
    Scope,
    cautions,
    check_names,
    checked_counts,
    checked_rank_by,
    report_sql,
    run_report,
)
from spades_log.text import did_you_mean, fold, listed, person_key, quoted, typed_argument
from spades_log.views.sentences.seasons import describe_season
from spades_log.views.terminal.output import print_notice, print_text, write
from spades_log.views.terminal.rows import write_rows


class ListingReports(TyperCommand):
    """A command whose help lists the reports as they declare themselves. They are read only when it is asked for."""

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        super().format_help_text(ctx, formatter)
        reports = all_reports().values()
        with formatter.section("Questions (the first is the default)"):
            formatter.write_dl([(report.name, report.question) for report in reports if report.question])
        with formatter.section("Other reports"):
            formatter.write_dl([(report.name, report.title) for report in _listed_under(None) if not report.question])


COMMAND_SETTINGS = {"cls": ListingReports}
# The club's page is asked for with no report, and so goes with the standings.
_OF_THE_CURRENT_SEASON = ("standings", "league")


def _listed_under(name: str | None) -> Iterator[Report]:
    for report in reports_under(name):
        yield report
        yield from _listed_under(report.name)


def stats(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[REPORT] [PATH]...", help="With PATHs, count just those games.")
    ] = None,
    db: options.DbOption = None,
    player: Annotated[str | None, typer.Option("--player", metavar="NAME", help="Just this player.")] = None,
    opponent: Annotated[
        str | None, typer.Option("--opponent", metavar="NAME", help="Just games against this player.")
    ] = None,
    since: Annotated[str | None, typer.Option("--since", metavar="DATE", help="From this day on.")] = None,
    until: Annotated[str | None, typer.Option("--until", metavar="DATE", help="Up to and including this day.")] = None,
    season: Annotated[
        str | None,
        typer.Option(
            "--season",
            metavar="NAME",
            help="Just this season, or all. The standings, the league and the club's page show the current one.",
        ),
    ] = None,
    seats: options.SeatsOption = None,
    variant: Annotated[
        str | None, typer.Option("--variant", metavar="NAME", help=f"Just games of {listed(VARIANTS, 'or')}.")
    ] = None,
    hands_with: Annotated[
        str | None,
        typer.Option(
            "--with",
            metavar="WHAT",
            help="For games: nil, failed-nil, blind-nil, blind-bid, boston, set, penalty or underbid.",
        ),
    ] = None,
    by: Annotated[
        str | None, typer.Option("--by", metavar="WHAT", help="For league: rank by wins, points or rate.")
    ] = None,
    uncounted: Annotated[
        bool, typer.Option("--uncounted", help="Also the pads that were only checked, which don't count.")
    ] = False,
    practice: Annotated[
        bool, typer.Option("--practice", help="Just the practice games against the bots, which don't count.")
    ] = False,
    kind: options.FormatOption = options.Format.table,
    show_sql: Annotated[
        bool, typer.Option("--show-sql", help="Print the report's query, as a start for your own.")
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(
            "--html", metavar="FILE", help="Write the club's page, with charts; or with league, just its table."
        ),
    ] = None,
    force: options.ForceOption = False,
) -> None:
    """Ready answers: who is best, what bags cost, how Nils turn out.

    \b
    Example:
      spades-log stats bags --player ann --since 2026-01-01
      spades-log stats --html club.html
    """
    report, paths = _report_and_paths(words or [], db)
    names_a_report, is_league = len(paths) < len(words or []), report.name == "league"
    if html and names_a_report and not is_league:
        raise SpadesError("--html writes the whole club's page, or with league just its table. Leave out the report.")
    if html and (show_sql or kind != options.Format.table):
        raise SpadesError("--html writes a page. Leave out --format and --show-sql.")
    is_list_of_games = report.name == "games"
    if hands_with is not None and (not is_list_of_games or hands_with not in HANDS_WITH):
        raise SpadesError(f"--with goes with stats games, and takes {listed(HANDS_WITH, 'or')}.")
    names_its_games = bool(paths or since or until or practice) or not home.is_the_homes(db)
    scope = Scope(
        player=player,
        opponent=opponent,
        since=options.date_option("--since", since),
        until=options.date_option("--until", until),
        seats=options.checked_seats(seats),
        variant=_checked_variant(variant),
        hands_with=hands_with,
        aliases=home.aliases(),
        rank_by=checked_rank_by(by, report, "--by"),
        counts=checked_counts(uncounted, practice, "--practice or --uncounted"),
        season=_season_to_count(season, report, names_its_games),
    )
    if show_sql:
        write(report_sql(report, scope))
        return
    problems, is_for_people = Problems(), kind == options.Format.table
    with games_to_count(paths, db, problems) as connection:
        if problems.errors and is_for_people and not any(games_by_kind(connection)):
            # Nothing could be read, and the errors have said why.
            problems.exit_if_any()
        check_names(connection, scope, is_for_a_profile=report.fitted == "profile")
        print_note = print_text if is_for_people else print_notice
        if html:
            from spades_log.cli.common.pages import write_page
            from spades_log.views.html.club_page import club_html
            from spades_log.views.html.league_page import league_html

            page_html = league_html if is_league else club_html
            write_page(html, lambda: page_html(connection, scope), force)
        elif is_for_people:
            print_for_people(connection, report, scope, is_stored=not paths)
        else:
            result = run_report(connection, report, scope)
            write_rows(result, kind)
            for remark in (remark for remarks in result.remarks.values() for remark in remarks):
                print_notice(remark)
        if scope.season:
            print_note(f"{describe_season(scope.season)} For every game: --season all")
        if not is_list_of_games and not html:
            for caution in cautions(connection, scope, [report, *reports_under(report.name)]):
                print_note(caution)
    problems.exit_if_any()


def _season_to_count(typed: str | None, report: Report, names_its_games: bool) -> Season | None:
    if typed is not None:
        return chosen_season(typed)
    if report.name in _OF_THE_CURRENT_SEASON and not names_its_games:
        return current_season()
    return None


def _checked_variant(typed: str | None) -> str | None:
    if typed is None:
        return None
    if fold(typed) not in VARIANTS:
        raise SpadesError(f"--variant takes {listed(VARIANTS, 'or')}, not {quoted(typed)}.")
    return fold(typed)


def _report_and_paths(words: list[str], db: Path | None) -> tuple[Report, list[str]]:
    reports = all_reports()
    if words and (report := report_named(words[0])):
        _refuse_a_player(words[1:], db)
        return report, words[1:]
    _refuse_a_player(words, db)
    if words and _is_missing(words[0]):
        raise SpadesError(
            f"{quoted(words[0])} is neither a report nor a file.{did_you_mean(words[0], reports)} "
            f"The reports are: {', '.join(sorted(reports))}. For one person, use --player."
        )
    return reports[DEFAULT_REPORT], words


def _is_missing(path: str) -> bool:
    return path != "-" and not os.path.exists(matching(path)[0])


def _refuse_a_player(paths: list[str], db: Path | None) -> None:
    """Catch a player's name, of one word or of several, in the place of a path."""
    words = [path for path in paths if _is_missing(path) and not os.path.dirname(path) and ".json" not in path]
    if not words:
        return
    aliases = home.aliases()
    with for_questions(db) as connection:
        players = {fold(each.person) for each in everyone(connection, aliases)}
    for name in (" ".join(words), *words):
        if person_key(name, aliases) in players:
            raise SpadesError(f"{quoted(name)} is a player, not a file. Use --player {typed_argument(name)}")
