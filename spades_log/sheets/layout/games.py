"""Sorting plain lines into games."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from spades_log.errors import SpadesError
from spades_log.sheets.layout.lines import Line
from spades_log.sheets.read.grid import Cell, Worksheet

# A longer jump in the hands' numbers is a typo, and not hands that were left out.
MOST_MISSING_HANDS = 30


@dataclass
class SheetGame:
    sheet: Worksheet
    lines: list[Line] = field(default_factory=list)
    last_number: int | None = None
    # Its first hand's number goes on from the last game's, so it shows no hand to be missing.
    numbered_on: bool = False
    problems: list[SpadesError] = field(default_factory=list)

    @property
    def date(self) -> Cell | None:
        return next((line.date for line in self.lines if line.date), None)


def games_in(sheet: Worksheet, lines: Iterable[Line], has_redeals: bool = False) -> list[SheetGame]:
    grouper = _GameGrouper(sheet, has_redeals)
    for line in lines:
        grouper.add(line)
    return grouper.games


class _GameGrouper:
    def __init__(self, sheet: Worksheet, has_redeals: bool) -> None:
        self._sheet, self._has_redeals = sheet, has_redeals
        self.games: list[SheetGame] = []
        # The latest game under each label, and of each set of players under it. Several tables' rows may be mixed.
        self._by_label: dict[object, SheetGame] = {}
        self._by_players: dict[object, SheetGame] = {}
        self._latest: SheetGame | None = None

    def add(self, line: Line) -> None:
        label = line.game, line.table
        players = label, frozenset(line.players)
        # A sheet that was sorted by hand has several days' games mixed.
        game = self._by_players.get((players, line.day)) or self._by_players.get(players)
        if game is None or self._is_another_game(line, game):
            game = (
                self._with_other_names(line, self._by_label.get(label))
                or self._continued_elsewhere(line)
                or self._new(line)
            )
        if line.number is not None:
            if problem := self._out_of_order(line, game):
                game.problems.append(problem)
            game.last_number = line.number
        elif game.last_number is not None and line.has("bid", "tricks"):
            game.last_number += 1
        if line.problem:
            game.problems.append(line.problem)
        game.lines.append(line)
        self._by_label[label] = self._by_players[players] = self._by_players[players, line.day] = self._latest = game

    def _new(self, line: Line) -> SheetGame:
        last = self._latest.last_number if self._latest else None
        self.games.append(SheetGame(self._sheet, numbered_on=last is not None and line.number == last + 1))
        return self.games[-1]

    def _is_another_game(self, line: Line, game: SheetGame) -> bool:
        last, previous = game.last_number, game.lines[-1]
        if self._is_a_redeal(line, game):
            return False
        if line.number is not None and last is not None:
            if line.number <= min(last, 1) or (line.number <= last and line.day != previous.day):
                return True
            if line.number == last + 1 and game is self._latest:
                # At most a page break, or midnight.
                return False
        is_interrupted = game is not self._latest
        if is_interrupted and line.number_cell is None and not line.game and not line.table:
            return True
        goes_by_date = is_interrupted or (line.number_cell is None and not line.game)
        return line.after_header or (goes_by_date and bool(previous.day) and line.day != previous.day)

    def _is_a_redeal(self, line: Line, game: SheetGame) -> bool:
        """Whether the line has the number of a hand that was bid and thrown in."""
        previous = game.lines[-1]
        is_unplayed = previous.has_column("tricks") and not previous.has("tricks")
        return self._has_redeals and is_unplayed and line.number is not None and line.number == game.last_number

    def _with_other_names(self, line: Line, game: SheetGame | None) -> SheetGame | None:
        """The game that this hand goes on with, although its players are not quite that game's."""
        if game is None or not line.names_in_cells or line.players.keys() == game.lines[-1].players.keys():
            return None
        names, before = line.players, game.lines[-1].players
        if line.number is not None:
            goes_on = game.last_number is not None and line.number > max(1, game.last_number)
        else:
            goes_on = not line.after_header and line.day == game.lines[-1].day
            goes_on = goes_on and (bool(line.game) or names.keys() < before.keys())
        return game if goes_on and not _people(names).isdisjoint(_people(before)) else None

    def _continued_elsewhere(self, line: Line) -> SheetGame | None:
        """The game that this hand goes on with at another table, or in another session, if any."""
        game = self._latest
        if game is None or game.last_number is None or line.number != game.last_number + 1:
            return None
        previous = game.lines[-1]
        return game if (previous.game, previous.players.keys()) == (line.game, line.players.keys()) else None

    def _out_of_order(self, line: Line, game: SheetGame) -> SpadesError | None:
        number, last = line.number or 0, game.last_number
        if last is None or last < number <= last + 1 + MOST_MISSING_HANDS or self._is_a_redeal(line, game):
            return None
        message = f"Hand {number} follows hand {last}. Put the hands in order, and start each game at 1."
        return self._sheet.error(line.number_cell or line.place, message)


def _people(keys: Iterable[str]) -> set[str]:
    return {person for key in keys for person in key.split(" & ")}
