import os
from typing import TYPE_CHECKING, Annotated

import typer

from spades_log import home
from spades_log.cli import options
from spades_log.cli.problems import Problems
from spades_log.game.errors import SpadesError
from spades_log.game.words import did_you_mean, fold, listed, quoted
from spades_log.views.terminal import say, tell, write

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

    from spades_log.store.stats import Scope

_FURTHER_ROWS = 16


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
    seats: options.SeatsOption = None,
    hands_with: Annotated[
        str | None,
        typer.Option("--with", metavar="WHAT", help="For games: nil, failed-nil, blind-nil, set, penalty or underbid."),
    ] = None,
    kind: options.FormatOption = options.Format.table,
    show_sql: Annotated[
        bool, typer.Option("--show-sql", help="Print the report's query, as a start for your own.")
    ] = False,
) -> None:
    """Ready answers: who wins, who sandbags, how Nils turn out.

    \b
    The reports, and the further tables that each shows. Any can be named alone.
      standings  (the default)
      bags       underbids, bag-pressure, bag-losses, sandbagging
      nil        nil-standing, nil-breakers, nil-tricks, nil-cards,
                 nil-spades, nil-review
      players    head-to-head, partners, covers
      bids, trend, games

    \b
    Example:
      spades-log stats bags --player ann --since 2026-01-01
    """
    from spades_log.cli.database import for_questions, in_memory
    from spades_log.store import stats as reports
    from spades_log.views.rows import write_rows

    report, paths = _report_and_paths(words or [], reports.report_names())
    if paths and db:
        raise SpadesError("Give PATHs or --db, not both. To add games to a database, use load.")
    if hands_with is not None and (report != "games" or hands_with not in reports.HANDS_WITH):
        raise SpadesError(f"--with goes with stats games, and takes {listed(reports.HANDS_WITH, 'or')}.")
    days = options.date_option("--since", since), options.date_option("--until", until)
    scope = reports.Scope(player, opponent, *days, options.checked_seats(seats), hands_with, home.aliases())
    if show_sql:
        write(reports.report_sql(report, scope))
        return
    problems = Problems()
    with in_memory(paths, problems) if paths else for_questions(db) as connection:
        reports.check_names(connection, scope)
        if kind == options.Format.table:
            _show(connection, report, scope)
        else:
            write_rows(reports.run_report(connection, report, scope), kind)
        for caution in reports.cautions(connection, scope) if report != "games" else ():
            (say if kind == options.Format.table else tell)(caution)
    problems.exit_if_any()


def _report_and_paths(words: list[str], names: list[str]) -> tuple[str, list[str]]:
    if words and (name := fold(words[0]).replace("_", "-")) in names:
        return name, words[1:]
    if words and words[0] != "-" and not os.path.exists(words[0]):
        raise SpadesError(
            f"{quoted(words[0])} is neither a report nor a file.{did_you_mean(words[0], names)} "
            f"The reports are: {', '.join(names)}. For one person, use --player."
        )
    return "standings", words


def _show(connection: "Connection", report: str, scope: "Scope") -> None:
    from spades_log.store import stats as reports

    names = (report, *reports.FURTHER.get(report, ()))
    with reports.run_together(connection, names, scope) as results:
        # Loading rich takes as long as a query, so the two overlap.
        from spades_log.views import stats_text

        rows = next(results)
        if not rows:
            [(stored,)] = connection.execute("SELECT count(*) FROM games").fetchall()
            hint = f"{reports.title_of(report)}: nothing to count in these games. {reports.notes_of(report)}"
            say(hint.strip() if stored else "There are no games yet. Start with spades-log record, import or load.")
        elif report == "standings":
            stats_text.show_overview(rows)
        elif report == "games":
            stats_text.show_games(rows)
        else:
            stats_text.show_report(reports.title_of(report), reports.notes_of(report), rows)
        for name, further in zip(names[1:], results, strict=True):
            stats_text.show_report(reports.title_of(name), reports.notes_of(name), further, _FURTHER_ROWS)
