"""The solver's answers, kept by deal, and the coach's, kept by game. So nothing is worked out twice."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection as Connection

from spades_log.analysis.coach import COACH_VERSION
from spades_log.store.packed import append_rows
from spades_log.store.tables import COACHED_TABLES, Coached, DecisionRow, Solved

if TYPE_CHECKING:
    from spades_log.analysis.coach.knowledge import Knowledge
    from spades_log.analysis.coach.results import Decision


def unsolved_deals(connection: Connection, game_ids: Collection[str]) -> list[str]:
    rows = connection.execute(
        "SELECT game_id, deal FROM spades_log_deals ANTI JOIN spades_log_solved USING (deal)"
    ).fetchall()
    return list(dict.fromkeys(deal for game_id, deal in rows if game_id in game_ids))


def store_solved(connection: Connection, solved: Iterable[Solved]) -> None:
    append_rows(connection, "spades_log_solved", solved)


def uncoached_games(connection: Connection, game_ids: Collection[str], deals: int | None) -> dict[str, int]:
    """The games with cards that need a review, each with its number of hands.

    An older coach's, or a rougher review, is redone.
    """
    from spades_log.analysis.coach.evaluation import USUAL_DEALS

    usual = " ".join(f"WHEN '{variant}' THEN {deals or number}" for variant, number in USUAL_DEALS.items())
    rows = connection.execute(f"""
        SELECT game_id, hands FROM games LEFT JOIN spades_log_coached USING (game_id)
        WHERE (coalesce(coach, 0) < {COACH_VERSION} OR coach = {COACH_VERSION} AND deals < CASE variant {usual} END)
        AND game_id IN (SELECT game_id FROM plays UNION SELECT game_id FROM draws
            UNION SELECT game_id FROM bids WHERE spades IS NOT NULL)
        ORDER BY date DESC, game_id
    """).fetchall()
    return {game_id: hands for game_id, hands in rows if game_id in game_ids}


def store_decisions(connection: Connection, game_id: str, how: Coached, decisions: Iterable[DecisionRow]) -> None:
    """Replace a game's stored decisions, all or none."""
    connection.begin()
    for table in COACHED_TABLES:
        connection.execute(f"DELETE FROM {table} WHERE game_id = ?", [game_id])
    append_rows(connection, "spades_log_decisions", [(game_id, *decision) for decision in decisions])
    append_rows(connection, "spades_log_coached", [(game_id, how.deals, how.coach)])
    connection.commit()


def stored_solved(connection: Connection) -> list[Solved]:
    return connection.execute("FROM spades_log_solved").fetchall()


def coached_games(connection: Connection) -> dict[str, Coached]:
    """How each game was reviewed. It also reads an earlier release's database, which knew only the first coach."""
    rows = connection.execute("FROM spades_log_coached").fetchall()
    return {game_id: Coached(coach[0] if coach else 1, deals) for game_id, deals, *coach in rows}


def stored_decisions(connection: Connection, game_id: str) -> list[DecisionRow]:
    rows = connection.execute("FROM spades_log_decisions WHERE game_id = ? ORDER BY rowid", [game_id]).fetchall()
    return [DecisionRow(*row[1:]) for row in rows]


def decision_row(decision: "Decision") -> DecisionRow:
    knowledge, chosen = decision.knowledge, decision.chosen
    return DecisionRow(
        hand=decision.hand,
        trick=decision.trick,
        player=knowledge.player,
        decision=knowledge.decision,
        choice=str(decision.choice),
        best=str(decision.best),
        loss=round(decision.loss, 1),
        grade=decision.grade,
        for_the_game=decision.for_the_game,
        turned_up=knowledge.turned_up,
        odds=round(chosen.made, 3) if chosen and not knowledge.turned_up else None,
        nil_odds=next((round(option.made, 3) for option in decision.options if option.choice == 0), None),
    )


def is_the_turn(row: DecisionRow, knowledge: "Knowledge") -> bool:
    """Whether a stored decision was made at this turn, given that the turn is in the row's hand."""
    is_that_trick = row.trick in (None, knowledge.position.trick_number)
    return is_that_trick and (row.player, row.decision, row.turned_up) == (
        knowledge.player,
        knowledge.decision,
        knowledge.turned_up,
    )
