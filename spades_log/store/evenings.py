"""What happened in an evening's games, for a recap."""

import datetime
from dataclasses import replace
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.league import LeagueRow, SeatResult, league_table
from spades_log.store.people import counted_sql
from spades_log.store.query import DictRow, run
from spades_log.store.stats import Scope, in_scope

# Games with no date are taken for one evening, if no game has one.
_CHOSEN = """,
-- A game that took two evenings belongs to the second.
by_evening AS (SELECT * REPLACE (last_evening AS evening) FROM everyone),
chosen AS (FROM by_evening WHERE {evenings}),
sides AS (
    SELECT game_id, side, evening, started, sheet_place, finished, in_doubt, winner, won, total, is_a_draw, forfeit,
        min(seat) AS seat,
        if(contains(side, ' & ') OR count(*) = 1, string_agg(player, ' & ' ORDER BY player), side) AS name
    FROM chosen
    GROUP BY game_id, side, evening, started, sheet_place, finished, in_doubt, winner, won, total, is_a_draw, forfeit
)
"""
_IN_ORDER = "evening NULLS FIRST, started NULLS FIRST, sheet_place, game_id"
_QUERIES = {
    "games": f"""
        SELECT game_id, evening, started, sheet_place, finished, in_doubt, is_a_draw, forfeit,
            bool_or(won) AS has_winner,
            list(name ORDER BY won DESC, total DESC, seat) AS names,
            list(total ORDER BY won DESC, total DESC, seat) AS totals
        FROM sides GROUP BY ALL HAVING finished OR bool_or(total <> 0) ORDER BY {_IN_ORDER}""",
    "best_hands": """
        SELECT DISTINCT name, points FROM sides JOIN scores USING (game_id, side)
        WHERE points > 0 AND penalties IS NOT NULL QUALIFY points = max(points) OVER () ORDER BY name""",
    "nils": """
        SELECT player, kind = 'blind_nil' AS blind, count(*) AS tries, countif(made) AS made
        FROM nils SEMI JOIN chosen USING (game_id) GROUP BY ALL ORDER BY made DESC, tries, player""",
    "results": """
        SELECT game_id, side, player, won, drawn, points_for, points_against
        FROM chosen WHERE is_decided""",
    "penalties": """
        SELECT name, sum(penalty_points) AS points FROM sides JOIN scores USING (game_id, side)
        WHERE penalty_points > 0 GROUP BY ALL ORDER BY points DESC, name""",
    "comebacks": """
        SELECT name, -min(lead_before) AS behind FROM sides JOIN scores USING (game_id, side)
        WHERE won AND NOT in_doubt GROUP BY game_id, name QUALIFY behind = max(behind) OVER () ORDER BY name""",
    # The side is still called after whoever began in the seat.
    "substitutes": """
        SELECT game_id, owner.player, starter.player AS came_in_for
        FROM chosen AS owner JOIN in_games AS starter USING (game_id, seat)
        WHERE owner.finished AND NOT starter.has_result AND starter.player <> owner.player
            AND list_contains(string_split(owner.side, ' & '), starter.spelling)""",
    "streaks": f""",
        results AS (
            SELECT player, won AND NOT in_doubt AS won,
                row_number() OVER (PARTITION BY player ORDER BY {_IN_ORDER}) AS place
            FROM by_evening
            WHERE winner IS NOT NULL AND player IN (SELECT player FROM chosen WHERE winner IS NOT NULL)
                AND coalesce(evening <= (SELECT max(evening) FROM chosen), true)
        )
        SELECT player, max(place) - coalesce(max(place) FILTER (NOT won), 0) AS wins
        FROM results GROUP BY player QUALIFY wins = max(wins) OVER () ORDER BY player""",
}


class Evenings(NamedTuple):
    """The rows that a recap is made from. Where there is a best, the rows are all that tie for it."""

    games: list[DictRow]
    best_hands: list[DictRow]
    nils: list[DictRow]
    penalties: list[DictRow]
    comebacks: list[DictRow]
    streaks: list[DictRow]
    results: list[DictRow]
    substitutes: list[DictRow]

    @property
    def league(self) -> list[LeagueRow]:
        return league_table(SeatResult(**row) for row in self.results)


def evenings_in(connection: Connection, scope: Scope) -> Evenings:
    """Every evening from the scope's `since`, or with none, just the latest."""
    until = f"evening <= '{scope.until or datetime.date.max}'"
    if scope.since:
        evenings = f"evening >= '{scope.since}' AND {until}"
    elif scope.until:
        evenings = f"evening = (SELECT max(evening) FROM by_evening WHERE {until})"
    else:
        evenings = "evening IS NOT DISTINCT FROM (SELECT max(evening) FROM by_evening)"
    chosen, every_game = _CHOSEN.format(evenings=evenings), replace(scope, since=None, until=None)
    return Evenings(
        **{name: run(connection, in_scope(chosen + query, every_game)).dicts() for name, query in _QUERIES.items()}
    )


def games_by_evening(connection: Connection) -> dict[datetime.date | None, int]:
    """How many games that count began on each evening."""
    return dict(
        connection.execute(f"SELECT evening, count(*) FROM games WHERE {counted_sql()} GROUP BY ALL").fetchall()
    )
