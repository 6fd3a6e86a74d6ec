"""Sorting a sheet's rows into games and hands, and setting aside what lies around them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from spades_log.game.words import fold, quoted
from spades_log.sheets.cells import Row, Worksheet
from spades_log.sheets.layout import Layout
from spades_log.sheets.values import is_blank, looks_like_a_figure, maybe_number

_SUMMARY = re.compile(r"(grand |sub-?|game )?(totals?|sum|final|average|avg|mean|winner|result)\b")
_BETWEEN_GAMES = re.compile(r"(game|match) ?#?[0-9]|(final|winner|new game)\b")
_HAND_NUMBER = re.compile(r"(?:hand|round|deal|[hr#]) ?([0-9]{1,6})|([0-9]{1,6})(?:st|nd|rd|th|\))")


class Cell(NamedTuple):
    text: str
    row: int
    column: int | None


class Entry(NamedTuple):
    """One player's or team's part of a row."""

    name: str
    row: Row
    columns: dict[str, int]
    team: str | None = None

    def cell(self, role: str) -> Cell:
        text = self.row.cell(self.columns.get(role))
        return Cell("" if is_blank(text) else text, self.row.number, self.columns.get(role))


@dataclass
class SheetHand:
    entries: dict[str, Entry] = field(default_factory=dict)
    dealer: Cell | None = None

    @property
    def row(self) -> int:
        return min(entry.row.number for entry in self.entries.values())

    def has(self, *roles: str) -> bool:
        return any(entry.cell(role).text for entry in self.entries.values() for role in roles)


@dataclass
class SheetGame:
    sheet: Worksheet
    date: Cell | None = None
    # By number. An unnumbered row with only a score stands between two hands.
    hands: dict[float, SheetHand] = field(default_factory=dict)
    last_hand: dict[str, int] = field(default_factory=dict)


class GameSorter:
    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self.games: list[SheetGame] = []
        self.skipped: list[int] = []
        self._by_label: dict[str, SheetGame] = {}
        # A Game, Date or Hand cell that is left empty, or merged, repeats the one above.
        self._label = ""
        self._date: Cell | None = None
        self._number: int | None = None

    def add(self, layout: Layout) -> None:
        after_header = True
        for row in layout.rows:
            if self._holds_figures(layout, row):
                self._add_row(layout, row, after_header)
                after_header = False
            else:
                self.skipped.append(row.number)
                # With no hand numbers to go by, a row such as `Game 2` is all that parts two games.
                first = fold(next(cell for cell in row.cells if cell))
                after_header = after_header or ("hand" not in layout.shared and bool(_BETWEEN_GAMES.match(first)))

    def _holds_figures(self, layout: Layout, row: Row) -> bool:
        if _hand_number(row.cell(layout.shared.get("hand"))) is not None:
            return True
        figure_columns = {column for columns in layout.figures.values() for column in columns.values()}
        labels = [row.cells[0], *(row.cell(layout.shared.get(role)) for role in ("hand", "game", "date"))]
        figures = [cell for column in figure_columns if looks_like_a_figure(cell := row.cell(column))]
        filled = [cell for cell in row.cells if cell]
        is_title = len(filled) <= 2 and all(re.search(r"[^\W\d]{4}|\d[-/.]\d+[-/.]\d", cell) for cell in filled)
        if is_title and not any(fold(cell).endswith("nil") for cell in filled):
            return False
        if "hand" in layout.shared and not self._bid_or_took(layout, row):
            labels += filled
        return bool(figures) and not any(_SUMMARY.match(fold(label)) for label in labels)

    def _bid_or_took(self, layout: Layout, row: Row) -> bool:
        return any(row.cell(columns.get(role)) for columns in layout.figures.values() for role in ("bid", "tricks"))

    def _add_row(self, layout: Layout, row: Row, after_header: bool) -> None:
        shared = {role: Cell(row.cell(column), row.number, column) for role, column in layout.shared.items()}
        filled = {role: cell for role, cell in shared.items() if not is_blank(cell.text)}
        entries = [Entry(name, row, columns) for name, columns in layout.figures.items()]
        if "" in layout.figures:
            if "player" not in filled:
                if self._bid_or_took(layout, row):
                    raise self.sheet.error(row.number, layout.shared["player"], "This row names no player.")
                return
            team = filled["team"].text if "team" in filled else None
            entries = [entries[0]._replace(name=filled["player"].text, team=team)]
        number = _hand_number(filled["hand"].text) if "hand" in filled else None
        if number is None and "hand" in filled and self._bid_or_took(layout, row):
            message = f"{quoted(filled['hand'].text)} is not a hand's number. Number the hands 1, 2, 3."
            raise self.sheet.error(row.number, filled["hand"].column, message)
        game = self._game_for(filled, entries, number, after_header, by_date=not {"hand", "game"} & shared.keys())
        last = game.last_hand.get(fold(entries[0].name), -1)
        if number is None and "" not in layout.figures and not self._bid_or_took(layout, row):
            game.hands[last + 0.5] = SheetHand({fold(entry.name): entry for entry in entries})
            return
        if number is None:
            in_same_hand = "" in layout.figures and self._number is not None and self._number > last
            number = self._number if in_same_hand and self._number is not None else last + 1
        elif number <= last:
            message = f"Hand {number} follows hand {last}. Put the hands in order, and start each game at 1."
            raise self.sheet.error(row.number, layout.shared["hand"], message)
        self._number = number if "hand" in layout.shared else None
        hand = game.hands.setdefault(number, SheetHand())
        hand.dealer = hand.dealer or filled.get("dealer")
        for entry in entries:
            hand.entries[fold(entry.name)] = entry
            game.last_hand[fold(entry.name)] = number

    def _game_for(
        self, filled: dict[str, Cell], entries: list[Entry], number: int | None, after_header: bool, by_date: bool
    ) -> SheetGame:
        label = fold(filled["game"].text) if "game" in filled else self._label
        self._date = filled.get("date", self._date)
        game = self._by_label.get(label)
        if game:
            last = game.last_hand.get(fold(entries[0].name))
            starts_again = number is not None and last is not None and number <= min(last, 1)
            # A new pair of players starts at hand 1 too.
            has_new_name = last is None and len(game.hands) > 1 and len(game.last_hand) > 1 and label == self._label
            only_a_page_break = number is not None and last is not None and number == last + 1
            another_day = (
                (by_date or label != self._label) and game.date and self._date and _day(game.date) != _day(self._date)
            )
            other_players = has_new_name and not _rows_run_by_player(game)
            if starts_again or another_day or other_players or (after_header and not only_a_page_break):
                game = None
        if game is None:
            game = self._by_label[label] = SheetGame(self.sheet, self._date)
            self.games.append(game)
            self._number = None
        game.date = game.date or self._date
        self._label = label
        return game


def _rows_run_by_player(game: SheetGame) -> bool:
    """Whether each player's rows stand together, so that a third name is another player and not another game."""
    first, second = list(game.hands.values())[:2]
    return second.row < max(entry.row.number for entry in first.entries.values())


def _day(cell: Cell) -> str:
    """A date cell without its time of day."""
    return re.sub(r"[T ]\d+:\d\d.*", "", cell.text)


def _hand_number(cell: str) -> int | None:
    number = maybe_number(cell)
    if number is None and (spelled := _HAND_NUMBER.fullmatch(fold(cell))):
        return int(spelled[1] or spelled[2])
    return number if number is not None and number >= 0 else None
