"""A report in a terminal: every rate with its count and range, and a bar where that reads faster."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import format_card
from spades_log.game.variants import VARIANTS
from spades_log.store.query import DictRow
from spades_log.store.report import DEFAULT_REPORT, Column, Report, reports_under
from spades_log.text import counted, listed
from spades_log.views.sentences.verdicts import format_signed, format_signed_span, verdicts
from spades_log.views.terminal.output import (
    new_grid,
    plain_grid,
    print_grid,
    print_line,
    print_text,
    styled,
    width,
    write,
)

_BAR = 10
_GAP = 2
_ROOM_FOR_BARS = 80
# Fitting a table to the screen takes a millisecond a row.
_MOST_FITTED_ROWS = 100


class ReportRows(NamedTuple):
    report: Report
    rows: Sequence[DictRow]
    # By variant.
    remarks: Mapping[str, Sequence[str]]


def print_reports(together: Sequence[ReportRows]) -> None:
    """For each variant: what the first of these reports concludes, and then all their tables."""
    for variant in VARIANTS:
        parts = [
            (report, of_variant, remarks.get(variant, ()))
            for report, rows, remarks in together
            if (of_variant := [row for row in rows if row["variant"] == variant])
        ]
        for place, (report, rows, remarks) in enumerate(parts):
            print_text(f"{report.title}, {VARIANTS[variant].title}", "bold")
            if place == 0:
                costs = [row for each, its_rows, _ in parts if each.name == report.answered_by for row in its_rows]
                _print_answer(verdicts(report, rows, costs))
            _print_rows(report, rows)
            for remark in remarks:
                print_text(remark)
            if report.notes and report.name != DEFAULT_REPORT:
                print_text(report.notes, "dim")
            print_text()


def _print_answer(sentences: Sequence[str]) -> None:
    for sentence in sentences:
        print_text(sentence)
    if sentences:
        print_text()


def print_further_reports(report: Report) -> None:
    further = reports_under(None if report.name == DEFAULT_REPORT else report.name)
    if names := [each.name for each in further if each.name not in (report.name, report.answered_by)]:
        print_text(f"More: stats {listed(names, 'or')}.", "dim")


def print_games(rows: Sequence[DictRow]) -> None:
    """Print a line for each game, with the id whole so that it can be copied."""
    for row in rows:
        without_winner = "no winner" if row["finished"] else "unfinished"
        outcome = f"{row['winner']} won" if row["winner"] else without_winner
        if row["drawn"]:
            outcome = "a draw"
        elif row["forfeit"]:
            outcome += " by forfeit"
        elif row["in_doubt"]:
            outcome = "in doubt"
        score = f"{row['score']}, " if row["score"] else ""
        hands = f"  hand {row['in_hands']}" if row["in_hands"] else ""
        print_line(f"{row['game_id']}  {row['date'] or 'no date'}  {row['sides']}, {score}{outcome}{hands}")
    print_text(f"{counted(len(rows), 'game')}. To see one: spades-log replay --game ID", "dim")


def _print_rows(report: Report, rows: Sequence[DictRow]) -> None:
    headings = [column.heading for column in report.columns]
    lines = [[format_cell(column, row) for column in report.columns] for row in rows]
    if report.bar and width() >= max(_ROOM_FOR_BARS, _width_needed(headings, lines) + _BAR):
        place = _place_for_bar(report)
        headings.insert(place, "")
        for line, bar in zip(lines, _bars(report, rows), strict=True):
            line.insert(place, bar)
    words = {column.heading for column in report.columns if is_words(column)}
    left = [place for place, heading in enumerate(headings) if heading in words]
    if len(lines) > _MOST_FITTED_ROWS:
        write("".join(plain_grid(headings, lines, left)))
        return
    grid = new_grid(*headings, left=left)
    for line in lines:
        grid.add_row(*(styled(cell) for cell in line))
    print_grid(grid)


def _width_needed(headings: Sequence[str], lines: Sequence[Sequence[str]]) -> int:
    needed = 0
    for place, heading in enumerate(headings):
        texts = [*heading.split("\n"), *(line[place] for line in lines)]
        needed += _GAP + max(len(text) for text in texts)
    return needed


def _place_for_bar(report: Report) -> int:
    """The column at which a report's bar goes: after its figure, and after that figure's range."""
    place = [column.name for column in report.columns].index(report.bar or "") + 1
    if place < len(report.columns) and report.columns[place].format == "range":
        return place + 1
    return place


def _bars(report: Report, rows: Sequence[DictRow]) -> list[str]:
    [column] = [column for column in report.columns if column.name == report.bar]
    figures = [row[column.name] or 0 for row in rows]
    full = 1 if column.format == "percent" else max(figures) or 1
    return [("█" * round(_BAR * figure / full)).ljust(_BAR, "░") for figure in figures]


def format_cell(column: Column, row: Mapping[str, Any]) -> str:
    value = row[column.name]
    if value is None:
        return "-"
    match column.format:
        case "text":
            return str(value)
        case "count":
            return f"{value:,}"
        case "whole":
            return f"{value:.0f}"
        case "decimal":
            return f"{value:.2f}"
        case "percent":
            return f"{value:.0%}"
        case "range":
            return f"{100 * value:.0f}–{row['high']:.0%}"
        case "span":
            return f"{value:.0f}–{row['high']:.0f}"
        case "signed":
            return format_signed(value, 1)
        case "signed_span":
            return format_signed_span(value, row["high"])
        case "card":
            return format_card(value)
        case "choice":
            return _choice(value, row)
        case "kind":
            return str(value).replace("_", " ").title()


def _choice(choice: str, row: Mapping[str, Any]) -> str:
    if row["decision"] == "bid":
        return f"bid {format_bid(Bid(int(choice)))}"
    return format_card(choice) if row["decision"] == "play" else choice


def is_words(column: Column) -> bool:
    return column.format in ("text", "card", "choice", "kind")
