"""Plays and draws are nine rows in ten. They travel as one text for each game, and DuckDB splits it into rows."""

from typing import TYPE_CHECKING, Any, cast

from spades_log.game.events import Draw
from spades_log.game.record import GameRecord

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_FIELDS = {
    "plays": "f[1], f[2], f[3], players[f[4]::INTEGER + 1], f[5], nullif(f[6], '')",
    "draws": "f[1], f[2], players[f[3]::INTEGER + 1], nullif(f[4], 'None'), nullif(f[5], 'None'), nullif(f[6], 'None')",
}


def append_rows(connection: "DuckDBPyConnection", table: str, rows: list[Any]) -> None:
    if table in _FIELDS:
        connection.execute("CREATE OR REPLACE TEMP TABLE arriving (game_id VARCHAR, players VARCHAR[], packed VARCHAR)")
        append_rows(connection, "arriving", rows)
        split = "SELECT game_id, players, string_split(unnest(string_split(packed, ';')), ',') AS f FROM arriving"
        connection.execute(f"INSERT INTO {table} SELECT game_id, {_FIELDS[table]} FROM ({split})")
    else:
        appender = connection.appender(table)
        appender.append_rows(rows)
        appender.flush()


def packed_cards(record: GameRecord) -> dict[str, list[tuple[Any, ...]]]:
    plays: list[str] = []
    draws: list[str] = []
    size, events = record.seating.size, cast(list[Draw], record.timeline.events)
    for hand in (judged.hand for judged in record.hands):
        for number, trick in enumerate(hand.tricks.done, 1):
            start, whole = f"{hand.number},{number}", len(trick.plays) == size
            for place, (seat, card, _) in enumerate(trick.plays, 1):
                position = place if whole else (seat - trick.leader) % size + 1
                plays.append(f"{start},{position},{seat},{card},{'t' if seat == trick.winner else 'f'}")
        for place, (seat, card, _) in enumerate(hand.tricks.table, 1):
            plays.append(f"{hand.number},{len(hand.tricks.done) + 1},{place},{seat},{card},")
        for seat, turns in enumerate(hand.holdings.draws):
            for turn, at in zip(range(1 if seat == hand.dealer else 2, 27, 2), turns, strict=False):
                draw = events[at]
                draws.append(f"{hand.number},{turn},{seat},{draw.kept},{draw.discarded},{draw.took}")
    tables = {"plays": plays, "draws": draws}
    return {
        table: [(record.game.id, list(record.seating.players), ";".join(rows))]
        for table, rows in tables.items()
        if rows
    }
