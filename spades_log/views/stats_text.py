"""A report in a terminal: every rate with its count and range, and a bar where that reads faster."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.table import Table

from spades_log.game.variants import VARIANTS
from spades_log.game.words import counted, listed, plural
from spades_log.store.report import Report, reports_under
from spades_log.views.report_cells import format_cell, is_words
from spades_log.views.terminal import new_grid, print_grid, print_line, print_text, styled, width

Row = dict[str, Any]

_BAR = 10
_GAP = 2
_ROOM_FOR_BARS = 80
_STANDINGS_SHOWN = 8
_FEWEST_STANDINGS = 4


def print_report(report: Report, rows: Sequence[Row], most_rows: int | None = None) -> None:
    for title, of_variant in _by_variant(rows).items():
        print_text(f"{report.title}, {title}", "bold")
        print_grid(_grid(report, of_variant[:most_rows]))
        if most_rows and len(of_variant) > most_rows:
            more = counted(len(of_variant) - most_rows, "more row")
            print_text(f"And {more}: narrow it with --player, or add --format csv.", "dim")
        if report.notes:
            print_text(report.notes, "dim")
        print_text()


def print_overview(standings: Report, rows: Sequence[Row]) -> None:
    by_variant = _by_variant(rows)
    for of_variant in by_variant.values():
        with_highlights = standings._replace(notes=" ".join(_highlights(of_variant)))
        print_report(with_highlights, of_variant, max(_FEWEST_STANDINGS, _STANDINGS_SHOWN // len(by_variant)))
    others = [report.name for report in reports_under(None) if report.name != standings.name]
    print_text(f"More: stats {listed(others, 'or')}.", "dim")


def print_games(rows: Sequence[Row]) -> None:
    """A line for each, with the id whole so that it can be copied."""
    for row in rows:
        without_winner = "no winner" if row["finished"] else "unfinished"
        outcome = f"{row['winner']} won" if row["winner"] else without_winner
        hands = f"  hand {row['in_hands']}" if row["in_hands"] else ""
        print_line(f"{row['game_id']}  {row['date'] or 'no date'}  {row['sides']}, {row['score']}, {outcome}{hands}")
    print_text(f"{counted(len(rows), 'game')}. To see one: spades-log replay --game ID", "dim")


def _by_variant(rows: Sequence[Row]) -> dict[str, list[Row]]:
    return {VARIANTS[name].title: list(group) for name, group in groupby(rows, lambda row: row["variant"])}


def _highlights(rows: Sequence[Row]) -> list[str]:
    sentences = []
    best = rows[0]
    if best["wins"]:
        sentences.append(f"{best['player']} has the best record: {best['wins']:,} of {counted(best['games'], 'game')}.")
    bagger = max(rows, key=lambda row: row["bags_per_hand"] or 0)
    if bagger["bags_per_hand"] and any(row["bags_per_hand"] != bagger["bags_per_hand"] for row in rows):
        penalties = bagger["penalties"]
        paid = f", with {penalties:,} {plural(penalties, 'penalty', 'penalties')}" if penalties else ""
        sentences.append(f"{bagger['player']} takes the most bags: {bagger['bags_per_hand']:.2f} a hand{paid}.")
    if nils := sum(row["nils"] for row in rows):
        sentences.append(f"Nils made: {sum(row['nils_made'] for row in rows):,} of {nils:,}.")
    return sentences


def _grid(report: Report, rows: Sequence[Row]) -> Table:
    headings = [column.heading for column in report.columns]
    lines = [[format_cell(column, row) for column in report.columns] for row in rows]
    if report.bar and width() >= max(_ROOM_FOR_BARS, _room_needed(headings, lines) + _BAR):
        place = _place_for_bar(report)
        headings.insert(place, "")
        for line, bar in zip(lines, _bars(report, rows), strict=True):
            line.insert(place, bar)
    words = {column.heading for column in report.columns if is_words(column)}
    grid = new_grid(*headings, left=[place for place, heading in enumerate(headings) if heading in words])
    for line in lines:
        grid.add_row(*(styled(cell) for cell in line))
    return grid


def _room_needed(headings: Sequence[str], lines: Sequence[Sequence[str]]) -> int:
    needed = 0
    for place, heading in enumerate(headings):
        texts = [*heading.split("\n"), *(line[place] for line in lines)]
        needed += _GAP + max(len(text) for text in texts)
    return needed


def _place_for_bar(report: Report) -> int:
    """After its figure, and after that figure's range."""
    place = [column.name for column in report.columns].index(report.bar or "") + 1
    if place < len(report.columns) and report.columns[place].format == "range":
        return place + 1
    return place


def _bars(report: Report, rows: Sequence[Row]) -> list[str]:
    [column] = [column for column in report.columns if column.name == report.bar]
    figures = [row[column.name] or 0 for row in rows]
    full = 1 if column.format == "percent" else max(figures) or 1
    return [("█" * round(_BAR * figure / full)).ljust(_BAR, "░") for figure in figures]
