"""Which of a report's notes apply to the games that it counts, and how far the coach has got with those games."""

from collections.abc import Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.league import HOW_RANKED_BY
from spades_log.game.variants import VARIANTS
from spades_log.store.people import counted_sql
from spades_log.store.report import Note, Report
from spades_log.store.stats import Scope, in_scope

_COVERAGE = """
    WITH judged AS (SELECT DISTINCT game_id, player AS spelling FROM spades_log_decisions),
    waiting AS (
        SELECT DISTINCT game_id, player AS spelling FROM bids ANTI JOIN spades_log_coached USING (game_id)
        WHERE spades IS NOT NULL
    )
    SELECT variant, count(DISTINCT game_id), count(DISTINCT game_id) FILTER (judged.game_id IS NOT NULL),
        count(DISTINCT game_id) FILTER (waiting.game_id IS NOT NULL)
    FROM took_part LEFT JOIN judged USING (game_id, spelling) LEFT JOIN waiting USING (game_id, spelling)
    GROUP BY variant
"""
_WITH_BIDS = """
    SELECT count(DISTINCT game_id) FROM took_part WHERE game_id IN (
        SELECT game_id FROM bids WHERE bid IS NOT NULL UNION SELECT game_id FROM scores WHERE contract IS NOT NULL
    )
"""


class Coverage(NamedTuple):
    """How many games of one variant there are, and what the coach has made of them."""

    games: int
    judged: int
    # Their cards are known, but the coach has not been asked.
    waiting: int


class GamesByKind(NamedTuple):
    """How many games have anything in them, whatever the filters."""

    counting: int
    pads: int
    practice: int


def games_by_kind(connection: Connection) -> GamesByKind:
    query = f"""SELECT count(*) FILTER ({counted_sql()}), count(*) FILTER ({counted_sql("with_pads")}),
        count(*) FILTER ({counted_sql("practice")}) FROM games"""
    [(counting, with_pads, practice)] = connection.execute(query).fetchall()
    return GamesByKind(counting, with_pads - counting, practice)


def notes_on(connection: Connection, report: Report, scope: Scope) -> dict[str, list[str]]:
    """How to read this report of these games, by variant."""
    how_ranked = [Note(HOW_RANKED_BY[scope.rank_by])] if report.fitted == "league" else []
    return those_that_apply(connection, [*how_ranked, *report.notes], scope)


def those_that_apply(connection: Connection, notes: Sequence[Note], scope: Scope) -> dict[str, list[str]]:
    """The texts of the notes that apply to each variant."""
    tests = [f"SELECT DISTINCT {place}, variant FROM {note.if_any}" for place, note in enumerate(notes) if note.if_any]
    found = connection.execute(in_scope(" UNION ALL ".join(tests), scope)).fetchall() if tests else []
    return {
        variant: [
            note.text
            for place, note in enumerate(notes)
            if variant in note.variants and (not note.if_any or (place, variant) in found)
        ]
        for variant in VARIANTS
    }


def games_with_bids(connection: Connection, scope: Scope) -> int:
    [(games,)] = connection.execute(in_scope(_WITH_BIDS, scope)).fetchall()
    return int(games)


def coverage(connection: Connection, scope: Scope) -> dict[str, Coverage]:
    """For each variant that has games, in their usual order."""
    rows = connection.execute(in_scope(f"FROM ({_COVERAGE}) ORDER BY variant", scope)).fetchall()
    return {variant: Coverage(*counts) for variant, *counts in rows}
