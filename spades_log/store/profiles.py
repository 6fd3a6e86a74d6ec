"""A profile's rows from DuckDB. Each function is given `scoped`, which puts the filters before a query."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from spades_log.log.marks import PERSON_SEAT
from spades_log.profile.bid_costs import Gains
from spades_log.profile.career import CareerGame, CoachedGame, PracticeGame
from spades_log.profile.profiles import ProfileRows
from spades_log.store.report import FOLDER, all_reports

Scoped = Callable[[str], str]
# Variants and players.
Asked = set[tuple[str, str]]
# The other games of those who are asked about, as against another opponent.
_LEFT_OUT = """
    SELECT player, game_id FROM in_games SEMI JOIN took_part USING (variant, player)
    ANTI JOIN took_part own USING (player, game_id)
"""
_PRACTICE = f"""
    SELECT variant, player, game_id, date,
        CASE WHEN is_decided THEN if(won, 'won', if(drawn, 'drawn', 'lost')) END, coalesce(points_lost, [])
    FROM seated LEFT JOIN (
        SELECT game_id, list(points ORDER BY hand) AS points_lost FROM spades_log_points_lost GROUP BY game_id
    ) USING (game_id)
    WHERE seat = {PERSON_SEAT + 1}
    ORDER BY date NULLS FIRST, started NULLS FIRST, game_id
"""


def practice_games(connection: Connection, scoped: Scoped) -> list[PracticeGame]:
    """`scoped` must count practice games."""
    return list(map(PracticeGame._make, _rows(connection, scoped, _PRACTICE)))


def stored_rows(connection: Connection, scoped: Scoped) -> tuple[ProfileRows, Asked]:
    # The other queries run while Python takes in this one's many rows.
    with ThreadPoolExecutor(1) as pool:
        rest = pool.submit(_all_but_the_games, connection.cursor(), scoped)
        games = list(map(CareerGame._make, _rows(connection, scoped, all_reports()["profile"].query)))
        rows, asked = rest.result()
    return rows._replace(games=games), asked


def _all_but_the_games(connection: Connection, scoped: Scoped) -> tuple[ProfileRows, Asked]:
    gains: dict[str, list[Gains]] = defaultdict(list)
    for variant, *sums in _rows(connection, scoped, all_reports()["bid-costs"].query):
        gains[variant].append(Gains(*sums))
    coached = map(CoachedGame._make, _rows(connection, scoped, (FOLDER / "_coached_bids.sql").read_text("utf-8")))
    rows = ProfileRows((), gains, list(coached), set(_rows(connection, scoped, _LEFT_OUT)))
    return rows, set(_rows(connection, scoped, "SELECT DISTINCT variant, player FROM took_part"))


def _rows(connection: Connection, scoped: Scoped, query: str) -> list[tuple[Any, ...]]:
    return connection.execute(scoped(f"FROM (\n{query}\n)")).fetchall()
