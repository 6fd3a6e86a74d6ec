"""A report in a terminal: every rate with its count and range, and a bar where that reads faster."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.table import Table

from spades_log.game.cards import show_card
from spades_log.game.words import counted
from spades_log.views.terminal import safe, say, show, table, text, width, write

Row = dict[str, Any]

_BAR = 10
_ROOM_FOR_BARS = 80
_HEADERS = {
    "low": "likely\nrange",
    "others_rate": "others",
    "bags_per_hand": "bags\na hand",
    "points_per_hand": "points\na hand",
    "points_per_attempt": "points\na try",
    "attempts": "tries",
    "nils": "Nils",
    "nils_made": "Nils\nmade",
    "lost_to_bags": "lost to\nbags",
}
_BARRED = ("rate", "bags_per_hand", "failures")
_STANDINGS_SHOWN = 8


def show_report(title: str, notes: str, rows: Sequence[Row], most: int | None = None, bars: bool = True) -> None:
    """Two- and four-player games are shown apart."""
    for seats, group in groupby(rows, lambda row: row["seats"]):
        at_table = list(group)
        say(f"{title}, {'two' if seats == 2 else 'four'} players", "bold")
        show(_grid(at_table[:most], bars and width() >= _ROOM_FOR_BARS))
        if most and len(at_table) > most:
            say(
                f"And {counted(len(at_table) - most, 'more row')}: narrow it with --player, or add --format csv.", "dim"
            )
        if notes:
            say(notes, "dim")
        say()


def show_overview(rows: Sequence[Row]) -> None:
    tables = {seats: list(group) for seats, group in groupby(rows, lambda row: row["seats"])}
    for at_table in tables.values():
        show_report("Standings", " ".join(_notable(at_table)), at_table, _STANDINGS_SHOWN // len(tables), bars=False)
    say("More: stats bags, nil, bids, players, trend or games.", "dim")


def show_games(rows: Sequence[Row]) -> None:
    """A line for each, with the id whole so that it can be copied."""
    for row in rows:
        outcome = f"{row['winner']} won" if row["winner"] else "no winner"
        hands = f"  hand {row['in_hands']}" if row["in_hands"] else ""
        write(
            safe(f"{row['game_id']}  {row['date'] or 'no date'}  {row['sides']}, {row['score']}, {outcome}{hands}")
            + "\n"
        )
    say(f"{counted(len(rows), 'game')}. To see one: spades-log replay --game ID", "dim")


def _notable(rows: Sequence[Row]) -> list[str]:
    said = []
    if (best := rows[0])["wins"]:
        said.append(f"{best['player']} has the best record: {best['wins']:,} of {counted(best['games'], 'game')}.")
    if (bagger := max(rows, key=lambda row: row["bags_per_hand"] or 0))["bags_per_hand"]:
        paid = f", with {bagger['penalties']:,} {'penalty' if bagger['penalties'] == 1 else 'penalties'}" * bool(
            bagger["penalties"]
        )
        said.append(f"{bagger['player']} takes the most bags: {bagger['bags_per_hand']:.2f} a hand{paid}.")
    if nils := sum(row["nils"] for row in rows):
        said.append(f"Nils made: {sum(row['nils_made'] for row in rows):,} of {nils:,}.")
    return said


def _grid(rows: Sequence[Row], bars: bool) -> Table:
    keys = [key for key in rows[0] if key not in ("seats", "high")]
    barred = next((key for key in _BARRED if key in keys), None) if bars else None
    headers = [_HEADERS.get(key, key.replace("_", "\n")) for key in keys]
    cells = [[_cell(key, row) for key in keys] for row in rows]
    needed = sum(
        2 + max(map(len, [*header.split("\n"), *column])) for header, *column in zip(headers, *cells, strict=True)
    )
    left = [place for place, key in enumerate(keys) if isinstance(rows[0][key], str)]
    if barred and needed + _BAR <= width():
        full = 1 if barred == "rate" else max(row[barred] or 0 for row in rows) or 1
        place = keys.index("low" if barred == "rate" else barred) + 1
        headers.insert(place, "")
        for row, line in zip(rows, cells, strict=True):
            filled = round(_BAR * (row[barred] or 0) / full)
            line.insert(place, "█" * filled + "░" * (_BAR - filled))
    grid = table(*headers, left=tuple(left))
    for line in cells:
        grid.add_row(*map(text, line))
    return grid


def _cell(key: str, row: Row) -> str:
    value = row[key]
    if value is None:
        return "-"
    if key == "low":
        return f"{100 * value:.0f}–{row['high']:.0%}"
    if key.endswith("rate"):
        return f"{value:.0%}"
    if key == "kind":
        return str(value).replace("_", " ").title()
    if key == "card":
        return show_card(value)
    if isinstance(value, float):
        return f"{value:.0f}" if key in ("mean_margin", "points_per_attempt", "points_per_hand") else f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
