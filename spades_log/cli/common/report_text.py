"""A report as text for people: its answer and its table, or why it has neither."""

from duckdb import DuckDBPyConnection as Connection

from spades_log.store.people import counted_sql
from spades_log.store.report import Report, all_reports
from spades_log.store.stats import Scope, run_together
from spades_log.views.terminal.output import print_text


def print_for_people(connection: Connection, report: Report, scope: Scope, is_stored: bool) -> None:
    reports = [report, all_reports()[report.answered_by]] if report.answered_by else [report]
    with run_together(connection, reports, scope) as results:
        # Loading rich takes as long as a query, so the two overlap.
        from spades_log.views.terminal import stats as stats_view

        together = [stats_view.ReportRows(each, *result) for each, result in zip(reports, results, strict=True)]
    rows = together[0].rows
    if not rows and not is_stored and report.coached:
        print_text("This report needs the coach's work. Run spades-log load PATH --review, and then ask with no PATH.")
    elif not rows:
        print_text(_why_empty(connection, report, scope))
    if rows and report.name == "games":
        stats_view.print_games(rows)
    elif any(each.rows for each in together):
        if not rows:
            print_text()
        stats_view.print_reports(together)
        stats_view.print_further_reports(report)


def _why_empty(connection: Connection, report: Report, scope: Scope) -> str:
    [(stored, counting)] = connection.execute(
        f"SELECT countif(NOT empty), countif({counted_sql(scope.with_uncounted)}) FROM games"
    ).fetchall()
    if stored and not counting:
        return "No game here counts: each is a pad that was only checked. To see them too, add --uncounted."
    if not stored:
        return "There are no games yet. Start with spades-log record, import or load."
    if report.coached:
        return (
            f"{report.title}: nothing to count. The coach needs games with their cards, and load --review."
            " Without cards, stats bags and stats nil say what bids and Nils cost."
        )
    return f"{report.title}: nothing to count in these games. {report.notes}".strip()
