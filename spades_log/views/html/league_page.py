"""The league table alone, as one page to post or to print."""

from collections import defaultdict

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.league import HOW_RANKED_BY
from spades_log.game.variants import VARIANTS
from spades_log.log.dates import short_date
from spades_log.store.query import DictRow
from spades_log.store.report import all_reports
from spades_log.store.stats import Scope, cautions, in_scope, run_report
from spades_log.views.html.environment import templates
from spades_log.views.sentences.reports.results import league_places, league_row
from spades_log.views.sentences.verdicts import describe_filters, format_signed

_PLAYED = "SELECT count(DISTINCT game_id), min(evening), max(evening) FROM seated WHERE is_decided"


def league_html(connection: Connection, scope: Scope) -> str:
    report = all_reports()["league"]
    tables: dict[str, list[DictRow]] = defaultdict(list)
    for row in run_report(connection, report, scope).dicts():
        title = VARIANTS[row["variant"]].title.capitalize()
        tables[title].append(row)
    [(games, first_evening, last_evening)] = connection.execute(in_scope(_PLAYED, scope)).fetchall()
    page = templates().get_template("league.html")
    return page.render(
        tables={title: [league_row(row) for row in rows] for title, rows in tables.items()},
        answers={title: league_places(rows, scope.rank_by) for title, rows in tables.items()},
        season=scope.season,
        games=games,
        days=[short_date(day) for day in dict.fromkeys([first_evening, last_evening]) if day],
        filters=describe_filters(scope),
        rank_by=scope.rank_by,
        how_ranked=HOW_RANKED_BY[scope.rank_by],
        cautions=cautions(connection, scope, [report]),
        signed=format_signed,
    )
