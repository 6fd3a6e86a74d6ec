"""The score sheet: each hand's bids, tricks and working."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from spades_log.game.bids import format_side_bids
from spades_log.log.events import Note
from spades_log.log.marks import MISSING, has_mark
from spades_log.messages.events import describe_adjustment
from spades_log.messages.scores import describe_substitution, short_working
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.views.terminal.output import new_grid, styled, truncated, width

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

_NAME_ROOM = 14
_HAND_HEADING = "hand"
_GAP = 2


class SheetCell(NamedTuple):
    """One side's part of a row. `pad` is the written total, where it is not the true one."""

    bid: str
    took: str
    points: str
    total: str = ""
    bags: str = ""
    pad: str = ""


class SheetRow(NamedTuple):
    hand: int
    has_findings: bool
    cells: Sequence[SheetCell]


class ScoreSheet(NamedTuple):
    side_names: Sequence[str]
    rows: Sequence[SheetRow]


def score_sheet(game: JudgedGame, last_hands: int | None = None) -> ScoreSheet:
    hands = game.hands[-last_hands:] if last_hands else game.hands
    # A pad may differ only because of a slip in the log, and then it is not struck out.
    on_the_pad = [each for finding in game.findings if finding.mismatch for each in finding.otherwise or [finding]]
    doubted = {finding.mismatch.side for finding in on_the_pad if finding.mismatch}
    rows = [
        SheetRow(
            hand.number, bool(hand.findings), [_cell(game, hand, side, side in doubted) for side in game.seating.sides]
        )
        for hand in hands
    ]
    return ScoreSheet(game.seating.side_names, rows)


def footnotes(game: JudgedGame) -> list[str]:
    """The table's substitutes, adjustments and notes, and whatever else the rows don't show."""
    sentences = [describe_substitution(game, substitution) for substitution in game.substitutions]
    for each in game.hands:
        sentences += [
            f"A deal of hand {each.number} was thrown in: its bids added up to {total}." for total in each.low_totals
        ]
        if each.is_timed_out and not each.after_end:
            sentences.append(f"Time was called at hand {each.number}.")
    for hand, side, event, *_ in game.adjustments:
        when = f"* Agreed in hand {hand}" if hand else "Before the first hand"
        sentences.append(f"{when}: {game.seating.side_names[side]} {describe_adjustment(event)}.")
    hand_starting_at = {hand.first_index: hand.number for hand in game.hands}
    label = "Note"
    for index, noted in enumerate(game.events):
        if index in hand_starting_at:
            label = f"Note in hand {hand_starting_at[index]}"
        if isinstance(noted, Note):
            sentences.append(f"{label}: {noted.text}")
    return sentences


def sheet_grid(sheet: ScoreSheet) -> "Table":
    """The score sheet as a grid: side by side where that fits, and otherwise a row for each side."""
    names = [truncated(name, _NAME_ROOM) for name in sheet.side_names]
    columns = [_columns_of(sheet, side) for side in range(len(names))]
    needed = len(_HAND_HEADING)
    for side, name in enumerate(names):
        for place, heading in enumerate(columns[side]):
            texts = [heading, name if place == 0 else "", *(row.cells[side][place] for row in sheet.rows)]
            needed += _GAP + max(len(text) for text in texts)
    if needed <= width():
        return _side_by_side(sheet, names, columns)
    return _stacked(sheet, names, max(columns, key=len))


def _cell(game: JudgedGame, hand: JudgedHand, side: int, is_pad_in_doubt: bool) -> SheetCell:
    moves = hand.moves
    bid = format_side_bids(moves.bidding, side)
    took = _if_known(hand.tricks_of(side)) if moves.play_began else ""
    if has_mark(game.events[hand.span.start], MISSING) and not moves.begun:
        return SheetCell(bid, took, "missing")
    if hand.after_end:
        return SheetCell(bid, took, "too late")
    if not hand.scores:
        return SheetCell(bid, took, "in play" if hand is game.hands[-1] and not moves.over else "no score")
    points = short_working(hand.scores[side], game.rules)
    if any(adjustment.side == side for adjustment in hand.adjustments):
        points += "*"
    pad = str(hand.written_total(side)) if is_pad_in_doubt and hand.pad_error(side) else ""
    return SheetCell(bid, took, points, str(hand.after.totals[side]), _if_known(hand.carried_out.bags_of(side)), pad)


def _if_known(figure: int | None) -> str:
    return "?" if figure is None else str(figure)


def _columns_of(sheet: ScoreSheet, side: int) -> Sequence[str]:
    """A side's columns. The pad's, which is the last, appears only where the pad differs."""
    if any(row.cells[side].pad for row in sheet.rows):
        return SheetCell._fields
    return SheetCell._fields[:-1]


def _side_by_side(sheet: ScoreSheet, names: Sequence[str], columns: Sequence[Sequence[str]]) -> "Table":
    headings = [f"\n{_HAND_HEADING}"]
    for name, (first, *others) in zip(names, columns, strict=True):
        headings += [f"{name}\n{first}", *(f"\n{other}" for other in others)]
    grid = new_grid(*headings, left=())
    for row in sheet.rows:
        texts = [text for side, cell in enumerate(row.cells) for text in cell[: len(columns[side])]]
        grid.add_row(_label(row), *(styled(text) for text in texts))
    return grid


def _stacked(sheet: ScoreSheet, names: Sequence[str], columns: Sequence[str]) -> "Table":
    grid = new_grid(_HAND_HEADING, "", *columns, left=(1,))
    for row in sheet.rows:
        for side, cell in enumerate(row.cells):
            label = _label(row) if side == 0 else ""
            grid.add_row(label, styled(names[side]), *(styled(text) for text in cell[: len(columns)]))
    return grid


def _label(row: SheetRow) -> "Text":
    return styled(f"!{row.hand}", "bold red") if row.has_findings else styled(row.hand)
