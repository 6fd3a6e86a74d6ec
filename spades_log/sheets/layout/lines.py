"""The one plain form that every layout is read into: a line for each hand, oldest first, with every player in it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Substitute
from spades_log.sheets.layout.columns import Layout, Owner
from spades_log.sheets.layout.strays import is_a_summary_label
from spades_log.sheets.read.dates import date_in_title
from spades_log.sheets.read.grid import Cell, Row, Worksheet
from spades_log.sheets.read.headings import SCORES, names_tricks_first, role_of
from spades_log.sheets.read.values import (
    HAND_SIZES,
    bid_and_tricks,
    hand_number,
    is_blank,
    is_nobodys_score,
    looks_like_a_figure,
    maybe_number,
    name_key,
)
from spades_log.text import fold, quoted

_SUMMARY = re.compile(
    r"(grand |sub-?|game )?(totals?|sum|final|average|avg|mean|median|min|max|minimum|maximum|winner|result)\b"
)
_BETWEEN_GAMES = re.compile(r"(game|match) ?#?[0-9]|(final|winner|new game)\b")
_TITLE = re.compile(r"[^\W\d]{4}|\d[-/.]\d+[-/.]\d")


class PlayerCells(NamedTuple):
    """One player's or team's part of a hand."""

    name: str
    cells: dict[str, Cell]
    headings: dict[str, Cell]
    team: str | None = None

    def cell(self, role: str) -> Cell:
        cell = self.cells.get(role) or next(iter(self.cells.values()))._replace(text="", column=None)
        return cell.with_text("") if is_blank(cell.text) else cell


@dataclass
class Line:
    place: Cell
    players: dict[str, PlayerCells]
    number: int | None
    number_cell: Cell | None
    date: Cell | None
    dealer: Cell | None
    # What tells its game from others: the Game column's text, and that of Round, Table and the like.
    game: tuple[str, ...]
    table: tuple[str, ...]
    # Its cells that are no figures. They have been read once the hand has.
    labels: list[Cell]
    # The headings of columns that could not be placed, and seem to hold a score here.
    unplaced: list[str] = field(default_factory=list)
    names_in_cells: bool = False
    after_header: bool = False
    after_gap: bool = False
    problem: SpadesError | None = None
    winner: Cell | None = None
    # The cards dealt to each player, where the sheet has a column for them.
    cards: int | None = None
    # Those who come in for this hand.
    substitutes: Sequence[Substitute] = ()

    def has(self, *roles: str) -> bool:
        return any(player.cell(role).text for player in self.players.values() for role in roles)

    def has_column(self, role: str) -> bool:
        return any(role in player.cells for player in self.players.values())

    @property
    def day(self) -> str:
        """The date cell without its time of day."""
        return re.sub(r"[T ]\d+:\d\d.*", "", self.date.text) if self.date else ""


def plain_lines(sheet: Worksheet, layouts: Sequence[Layout]) -> tuple[list[Line], bool]:
    """The lines of one lane of a table, and whether they stood newest first."""
    reader, lines = _LineReader(sheet), []
    for layout in layouts:
        of_layout = list(reader.lines(layout))
        lines += _joined(of_layout) if layout.by_player else of_layout
    numbers = [line.number for line in lines if line.number is not None]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    if steps.count(-1) <= steps.count(1):
        return lines, False
    return reversed_lines(lines), True


def reversed_lines(lines: Sequence[Line]) -> list[Line]:
    """Reverse the lines. A header or a gap stays between the same two."""
    pairs = pairwise([replace(lines[0], after_header=True, after_gap=False), *reversed(lines)])
    return [replace(line, after_header=below.after_header, after_gap=below.after_gap) for below, line in pairs]


class _LineReader:
    """Reads rows as lines. An empty or merged date, game, hand's number or name repeats the one above."""

    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet
        self._date: Cell | None = None
        self._labels: dict[int, str] = {}
        self._names: dict[int, str] = {}

    def lines(self, layout: Layout) -> Iterator[Line]:
        placed = [column for column in range(len(layout.header.texts)) if column not in layout.unplaced]
        self._sheet.mark_read([*map(layout.header.cell, placed), *layout.name_cells])
        self._names = {}
        self._date = date_in_title(layout.title, bool(self._date)) or self._date
        partner_has_a_row = _has_rows_for_partners(layout)
        after_header, after_gap = True, False
        for place, row in enumerate(layout.rows):
            after_gap = after_gap or row.after_gap
            if len(row.texts) - row.texts.count("") == 1 and (date := date_in_title(row, bool(self._date))):
                self._date, after_gap = date, True
            elif _holds_a_hand(layout, place):
                line = self._line(layout, row, partner_has_a_row)
                line.after_header, line.after_gap = after_header, after_gap
                yield line
                after_header = after_gap = False
            elif "hand" not in layout.shared and _BETWEEN_GAMES.match(fold(next(row.filled()).text)):
                # With no hand numbers to go by, a row such as `Game 2` parts two games.
                after_header = True
            else:
                after_gap = True

    def _line(self, layout: Layout, row: Row, partner_has_a_row: bool) -> Line:
        shared = {role: row.cell(column) for role, column in layout.shared.items()}
        filled = {role: cell for role, cell in shared.items() if not is_blank(cell.text)}
        self._date = filled.get("date", self._date)
        self._labels |= {column: fold(row.text(column)) for column in layout.labels if row.text(column)}
        name_columns = [column for owner in layout.owners for column in owner.named_in]
        line = Line(
            place=row.place,
            players={},
            number=hand_number(filled["hand"].text) if "hand" in filled else None,
            number_cell=shared.get("hand"),
            date=self._date,
            dealer=filled.get("dealer"),
            game=tuple(self._labels.get(at, "") for at, role in layout.labels.items() if role == "game"),
            table=tuple(self._labels.get(at, "") for at, role in layout.labels.items() if role != "game"),
            labels=[
                *(cell for role, cell in shared.items() if role != "winner"),
                *([self._date] if self._date else []),
                *map(row.cell, [*layout.labels, *name_columns]),
            ],
            unplaced=[layout.header.text(at) for at in layout.unplaced if _seems_a_score(layout, at, row)],
            names_in_cells=bool(name_columns),
            winner=filled.get("winner"),
            cards=next(
                (maybe_number(row.text(at)) for at in layout.unplaced if _is_cards(layout.header.text(at))), None
            ),
        )
        for owner in layout.owners:
            player = self._player_cells(layout, owner, row, partner_has_a_row)
            if not player.name:
                line.problem = self._sheet.error(row.cell(owner.named_in[0]), "This row names no player.")
            elif name_key(player.name) in line.players:
                line.problem = self._sheet.error(row.place, f"This row names {quoted(player.name)} twice.")
            line.players[name_key(player.name)] = (
                player._replace(team=filled["team"].text) if "team" in filled else player
            )
        if line.number is None and "hand" in filled and line.has("bid", "tricks"):
            message = f"{quoted(filled['hand'].text)} is not a hand's number. Number the hands 1, 2, 3."
            line.problem = self._sheet.error(filled["hand"], message)
        return line

    def _player_cells(self, layout: Layout, owner: Owner, row: Row, partner_has_a_row: bool) -> PlayerCells:
        cells = {role: row.cell(column) for role, column in owner.columns.items()}
        headings = {role: layout.header.cell(column) for role, column in owner.columns.items()}
        if "bid" in cells and "tricks" not in cells and (pair := bid_and_tricks(cells["bid"].text)):
            bid, tricks = reversed(pair) if names_tricks_first(headings["bid"].text) else pair
            cells |= {"bid": cells["bid"].with_text(bid), "tricks": cells["bid"].with_text(tricks)}
        if not owner.named_in:
            return PlayerCells(owner.name, cells, headings)
        names = [row.text(column) for column in owner.named_in if not is_blank(row.text(column))]
        if partner_has_a_row and names:
            return PlayerCells(names[0], cells, headings, team=" & ".join(sorted(names)))
        if names or layout.by_player:
            self._names[owner.named_in[0]] = " & ".join(names)
        return PlayerCells(self._names.get(owner.named_in[0], ""), cells, headings)


def _is_cards(heading: str) -> bool:
    return fold(heading) in ("cards", "cards dealt", "cards each", "hand size")


def _has_rows_for_partners(layout: Layout) -> bool:
    """Whether, under Player and Partner, each partner has a row, and not each team."""
    if not layout.by_player or len(layout.owners[0].named_in) < 2 or not layout.rows:
        return False
    player, partner = layout.owners[0].named_in
    first = layout.rows[0]
    turned = [
        row for row in layout.rows if (row.text(partner), row.text(player)) == (first.text(player), first.text(partner))
    ]
    hand = layout.shared.get("hand")
    return bool(turned) and turned[0].text(hand) in ("", first.text(hand))


def _has_bid_or_tricks(layout: Layout, row: Row) -> bool:
    return any(row.text(owner.columns.get(role)) for owner in layout.owners for role in ("bid", "tricks"))


def _holds_a_hand(layout: Layout, place: int) -> bool:
    row = layout.rows[place]
    number = row.text(layout.shared.get("hand"))
    if layout.by_player and not row.text(layout.owners[0].named_in[0]) and not _has_bid_or_tricks(layout, row):
        return False
    figures = [row.text(column) for owner in layout.owners for column in owner.columns.values()]
    filled = [text for text in row.texts if text]
    if len(filled) == 1 and row.after_gap and "hand" in layout.shared and hand_number(number) != 1:
        # One cell that stands apart is a stray, unless it opens a game.
        return False
    if hand_number(number) is not None:
        # A row of sums may add up the hands' numbers too.
        return fold(row.text(0)).rstrip(":") not in ("total", "totals", "sum")
    is_title = len(filled) <= 2 and all(_TITLE.search(text) for text in filled)
    if not any(map(looks_like_a_figure, figures)) or (
        is_title and not any(fold(text).endswith("nil") for text in filled)
    ):
        return False
    labels = [number, row.text(layout.shared.get("date")), *map(row.text, layout.labels)]
    # A player may be called Max, and has a label or a hand's number in front.
    if 0 not in (column for owner in layout.owners for column in owner.named_in) or role_of(row.text(0)) in SCORES:
        labels.append(row.text(0))
    if "hand" in layout.shared and not _has_bid_or_tricks(layout, row):
        labels += filled
    if any(_SUMMARY.match(fold(label)) or is_a_summary_label(label) for label in labels):
        return False
    is_a_word = bool(number) and not is_blank(number) and not any(char.isdigit() for char in number)
    return not (is_a_word and place and _has_bid_or_tricks(layout, row) and _is_below_the_hands(layout, place))


def _is_below_the_hands(layout: Layout, place: int) -> bool:
    """Whether no later hand goes on from those above."""
    numbers = (hand_number(layout.rows[at].text(layout.shared["hand"])) for at in range(place, len(layout.rows)))
    return next((number for number in numbers if number is not None), 1) <= 1


def _seems_a_score(layout: Layout, column: int, row: Row) -> bool:
    heading, number = fold(layout.header.text(column)), maybe_number(row.text(column))
    if number is None or is_nobodys_score(heading) or role_of(heading) == "notes":
        return False
    if role_of(heading) in SCORES:
        return True
    has_scores = any(role in owner.columns for owner in layout.owners for role in SCORES)
    names_a_player = any(owner.name and fold(owner.name) in heading for owner in layout.owners if not owner.named_in)
    return abs(number) > max(HAND_SIZES) and (names_a_player or not has_scores) and role_of(heading) is None


def _joined(parts: Sequence[Line]) -> list[Line]:
    """Whole hands, from lines that each have one player's part."""
    runs_by_player = len(parts) > 1 and parts[0].players.keys() == parts[1].players.keys()
    by_label: dict[object, list[Line]] = defaultdict(list)
    for part in parts:
        by_label[part.game, part.table, part.day if runs_by_player and (part.game or part.table) else ""].append(part)
    join = _joined_across_runs if runs_by_player else _joined_in_turn
    order = {id(part): place for place, part in enumerate(parts)}
    return sorted((hand for same in by_label.values() for hand in join(same)), key=lambda hand: order[id(hand)])


def _joined_in_turn(parts: Sequence[Line]) -> list[Line]:
    hands: list[Line] = []
    for part in parts:
        if hands and _is_same_hand(part, hands[-1], hands[-2] if len(hands) > 1 else None):
            _add_part(hands[-1], part)
        else:
            hands.append(part)
    return hands


def _is_same_hand(part: Line, hand: Line, previous: Line | None) -> bool:
    if part.after_header or not hand.players.keys().isdisjoint(part.players):
        return False
    if part.number is not None:
        return part.number == hand.number and (part.day == hand.day or len(hand.players) == 1)
    is_full = hand.number is None and previous is not None and hand.players.keys() == previous.players.keys()
    return not is_full and (part.day == hand.day or len(hand.players) == 1)


def _joined_across_runs(parts: Sequence[Line]) -> list[Line]:
    """Join the parts where all of one player's hands stand together, and then all of the next's."""
    hands: list[Line] = []
    by_number: dict[int, Line] = {}
    run = 0
    for previous, part in zip([None, *parts], parts, strict=False):
        run = run + 1 if previous and previous.players.keys() == part.players.keys() else 1
        number = run if part.number is None else part.number
        if number in by_number and not by_number[number].players.keys().isdisjoint(part.players):
            by_number = {}
        if number in by_number:
            _add_part(by_number[number], part)
        else:
            by_number[number] = part
            hands.append(part)
    return hands


def _add_part(hand: Line, part: Line) -> None:
    hand.players |= part.players
    hand.labels += part.labels
    hand.unplaced += part.unplaced
    hand.dealer = hand.dealer or part.dealer
    hand.winner = hand.winner or part.winner
    hand.problem = hand.problem or part.problem
