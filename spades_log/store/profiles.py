"""A profile's rows from DuckDB. Each function is given `scoped`, which puts the filters before a query."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from spades_log.profile.bid_costs import Gains
from spades_log.profile.career import CareerGame, CoachedGame
from spades_log.profile.profiles import ProfileRows
from spades_log.store.report import FOLDER, all_reports

Scoped = Callable[[str], str]
# Variants and players.
Asked = set[tuple[str, str]]


def gains_by_variant(connection: Connection, scoped: Scoped) -> tuple[dict[str, list[Gains]], Asked]:
    by_variant: dict[str, list[Gains]] = defaultdict(list)
    asked = set()
    for variant, player, *sums, is_asked in _rows(connection, scoped, all_reports()["bid-costs"].query):
        by_variant[variant].append(Gains(player, *sums))
        if is_asked:
            asked.add((variant, player))
    return by_variant, asked


def stored_rows(connection: Connection, scoped: Scoped) -> tuple[ProfileRows, Asked]:
    def the_rest() -> tuple[dict[str, list[Gains]], list[CoachedGame], Asked]:
        cursor = connection.cursor()
        coached = _rows(cursor, scoped, (FOLDER / "_coached_bids.sql").read_text("utf-8"))
        asked = _rows(cursor, scoped, "SELECT DISTINCT variant, player FROM took_part")
        return gains_by_variant(cursor, scoped)[0], list(map(CoachedGame._make, coached)), set(asked)

    # The other queries run while Python takes in this one's many rows.
    with ThreadPoolExecutor(1) as pool:
        rest = pool.submit(the_rest)
        games = list(map(CareerGame._make, _rows(connection, scoped, all_reports()["profile"].query)))
        gains, coached, asked = rest.result()
    return ProfileRows(games, gains, coached), asked


def _rows(connection: Connection, scoped: Scoped, query: str) -> list[tuple[Any, ...]]:
    return connection.execute(scoped(f"FROM (\n{query}\n)")).fetchall()
