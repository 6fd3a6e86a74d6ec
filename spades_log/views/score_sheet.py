"""The score sheet: each hand's bids, tricks and working."""

from typing import NamedTuple

from rich.table import Table

from spades_log.game.events import Note
from spades_log.game.record import Adjustment, GameRecord, HandRecord
from spades_log.game.seating import SIDES
from spades_log.game.working import short_working, show_adjustment
from spades_log.views.terminal import short, table, text, width


class SheetCell(NamedTuple):
    """One side's part of a row. `pad` is the written total, where it is not the true one."""

    bid: str
    took: str
    working: str
    total: str
    bags: str
    pad: str


def sheet_cell(hand: HandRecord, side: int) -> SheetCell:
    played, true = hand.hand, hand.after.totals[side]
    took = str(played.count_so_far().by_side[side]) if played.bidding.closed else ""
    if not hand.scores:
        state = "too late" if hand.after_end else "in play" if not played.over else "no score"
        return SheetCell(played.bidding.show(side), took, state, "", "", "")
    written = hand.written_total(side)
    working = short_working(hand.scores[side], played.rules) + "*" * any(a.side == side for a in hand.adjustments)
    pad = "" if written in (None, true) else str(written)
    return SheetCell(played.bidding.show(side), took, working, str(true), str(hand.after.bags[side]), pad)


def score_sheet(record: GameRecord, last_hands: int | None = None) -> Table:
    """Side by side where that fits, and otherwise a row for each side."""
    hands = record.hands[-last_hands:] if last_hands else record.hands
    cells = {hand.number: [sheet_cell(hand, side) for side in SIDES] for hand in hands}
    names = [short(name, 14) for name in record.seating.sides]
    headings = ("bid", "took", "points", "total", "bags", "pad")
    # The pad's column appears only where the pad differs.
    sizes = [6 if any(row[side].pad for row in cells.values()) else 5 for side in SIDES]
    flagged = {finding.hand for finding in record.findings}
    labels = {
        number: text(f"{'!' if number in flagged else ''}{number}", "bold red" * (number in flagged))
        for number in cells
    }
    headers = [
        f"{names[side] if not place else ''}\n{headings[place]}" for side in SIDES for place in range(sizes[side])
    ]
    rows = {number: [cell for side in SIDES for cell in row[side][: sizes[side]]] for number, row in cells.items()}
    columns = zip([max(header.split("\n"), key=len) for header in headers], *rows.values(), strict=True)
    if 4 + sum(max(map(len, column)) + 2 for column in columns) <= width():
        grid = table("\nhand", *headers, left=())
        for number, row in rows.items():
            grid.add_row(labels[number], *map(text, row))
        return grid
    grid = table("hand", "", *headings[: max(sizes)], left=(1,))
    for number, pair in cells.items():
        for side in SIDES:
            grid.add_row("" if side else labels[number], text(names[side]), *map(text, pair[side][: max(sizes)]))
    return grid


def footnotes(record: GameRecord) -> list[str]:
    """The table's adjustments and notes."""
    said = [_adjustment(adjustment, record) for adjustment in record.adjustments]
    hand_at = {hand.span.start: hand.number for hand in record.hands}
    number = 0
    for at, event in enumerate(record.timeline.events):
        number = hand_at.get(at, number)
        if isinstance(event, Note):
            said.append(f"Note{f' in hand {number}' if number else ''}: {event.text}")
    return said


def _adjustment(adjustment: Adjustment, record: GameRecord) -> str:
    when = f"* Agreed in hand {adjustment.hand}" if adjustment.hand else "Before the first hand"
    return f"{when}: {record.seating.sides[adjustment.side]} {show_adjustment(adjustment.event)}."
