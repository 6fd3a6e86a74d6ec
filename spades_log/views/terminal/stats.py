"""A report in a terminal: every rate with its count and range, and a bar where that reads faster."""

import sys
from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import format_card
from spades_log.game.variants import VARIANTS
from spades_log.store.query import DictRow
from spades_log.store.report import Column, Report
from spades_log.text import listed
from spades_log.views.sentences.verdicts import format_signed, format_signed_span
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
_UNDER_THE_DATE = " " * len("2026-01-31  ")
_ROOM_FOR_BARS = 80
# Fitting a table to the screen takes a millisecond a row.
_MOST_FITTED_ROWS = 100


class Part(NamedTuple):
    """What a report says of one variant."""

    variant: str
    answer: Sequence[str]
    rows: Sequence[DictRow] = ()
    remarks: Sequence[str] = ()
    notes: Sequence[str] = ()


def print_report(report: Report, parts: Sequence[Part], further: Sequence[str], is_practice: bool) -> None:
    """Print each variant's answer and then its table, and at the end the reports that go further."""
    for place, part in enumerate(parts):
        variant = VARIANTS[part.variant].title
        if place:
            print_text()
        _print_answer(part.answer, f"{variant.capitalize()}: " if len(parts) > 1 else "")
        if not part.rows:
            continue
        if part.answer:
            print_text()
        print_text(f"{report.title}, {variant}")
        _print_rows(report, part.rows)
        for remark in part.remarks:
            print_text(remark)
        if part.notes:
            print_text(" ".join(part.notes), "dim")
    if further:
        print_text()
        print_text(f"More: stats {listed(further, 'or')}{', with --practice' if is_practice else ''}.", "dim")


def _print_answer(sentences: Sequence[str], label: str = "") -> None:
    if sentences:
        print_text(label + sentences[0], "bold")
    for sentence in sentences[1:]:
        print_text(sentence)


def print_games(answer: Sequence[str], rows: Sequence[DictRow], notes: Sequence[str]) -> None:
    """Print a line for each game, or two where a terminal is too narrow. The id stays whole, for copying."""
    _print_answer(answer)
    print_text()
    games = [(row["game_id"], _describe_game(row)) for row in rows]
    is_too_wide = sys.stdout.isatty() and any(len(f"{game_id}  {words}") > width() for game_id, words in games)
    for game_id, words in games:
        if not is_too_wide:
            print_line(f"{game_id}  {words}")
            continue
        for line in wrap(words, width(), subsequent_indent=_UNDER_THE_DATE):
            print_line(line)
        print_line(f"{_UNDER_THE_DATE}{game_id}")
    print_text(" ".join(notes), "dim")


def _describe_game(row: DictRow) -> str:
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
    return f"{row['date'] or 'no date'}  {row['sides']}, {score}{outcome}{hands}"


def _print_rows(report: Report, rows: Sequence[DictRow]) -> None:
    # Such as the draw, in games that are dealt.
    blank = [column for column in report.columns if all(row[column.name] is None for row in rows)]
    report = report._replace(columns=[column for column in report.columns if column not in blank])
    has_bar = any(column.name == report.bar for column in report.columns)
    headings = [column.heading for column in report.columns]
    lines = [[format_cell(column, row) for column in report.columns] for row in rows]
    if has_bar and width() >= max(_ROOM_FOR_BARS, _width_needed(headings, lines) + _BAR):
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
