"""Tables that keep only each game's result: who played, the final scores, and perhaps the winner."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.log.events import End
from spades_log.sheets.interpret.people import names_of, resolve
from spades_log.sheets.layout.owners import columns_naming, columns_of_names, names_by_position
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read import values
from spades_log.sheets.read.dates import date_in_title
from spades_log.sheets.read.grid import Cell, Row, Worksheet
from spades_log.sheets.read.headings import SCORES, heading_of, role_of
from spades_log.text import fold, listed, quoted

_ROWS_SAMPLED = 8
_BOTH_SCORES = re.compile(r"(-?[0-9]{1,4}) ?(?:-|–|:|/|to) ?(-?[0-9]{1,4})")
_NO_WINNER = ("tie", "tied", "draw", "drawn", "none", "nobody")
_NOT_A_GAME = re.compile(r"(\w+ )?(totals?|sum|average|avg|mean|bye):?$")
_FIRST_WON = {"w": True, "win": True, "won": True, "l": False, "loss": False, "lost": False}
# No game is won with as little as one hand can score.
_ONE_HANDS_POINTS = 200
_NOT_A_PAIR = "one score"
_LABELS = ("game", "round", "table")


class _Side(NamedTuple):
    """Its name is in the cells of `named_in`, or else it is the heading's."""

    heading: str
    named_in: Sequence[int]
    score: int | None


class ResultsTable(NamedTuple):
    header: Row
    sides: Sequence[_Side]
    date: int | None
    winner: int | None
    labels: Sequence[int]
    # The column that has both scores, as in 516-335.
    both_scores: int | None
    rows: Sequence[Row] = ()
    date_above: Cell | None = None


class _Played(NamedTuple):
    name: str
    heading: str
    score: Cell | None


class SheetResult(NamedTuple):
    sheet: Worksheet
    place: Cell
    date: Cell | None
    sides: Sequence[_Played]
    winner: Cell | None
    cells: Sequence[Cell]
    # Its game, round or table, where the sheet has such columns.
    label: tuple[str, ...]


def results_tables(rows: Sequence[Row], players_are_named: bool) -> list[ResultsTable]:
    found = {place: table for place in range(len(rows)) if (table := _table_at(rows, place, players_are_named))}
    stops = [*list(found)[1:], len(rows)]
    return [
        table._replace(rows=rows[place + 1 : stop]) for (place, table), stop in zip(found.items(), stops, strict=False)
    ]


def _table_at(rows: Sequence[Row], place: int, players_are_named: bool) -> ResultsTable | None:
    header = rows[place]
    if any(values.maybe_number(text) is not None for text in header.texts) or len(header.texts) < 2:
        return None
    body = rows[place + 1 : place + 1 + _ROWS_SAMPLED]
    roles = [role_of(text) for text in header.texts]
    if not any(roles) or not {"bid", "hand"}.isdisjoint(roles):
        return None
    first_of = {role: column for column, role in reversed(list(enumerate(roles)))}
    winner, labels = first_of.get("winner"), [column for column, role in enumerate(roles) if role in _LABELS]
    with_names = columns_of_names(header, body)
    both = next((at for at, role in enumerate(roles) if role in (*SCORES, "result") and _has_both(body, at)), None)
    scores = [column for column, role in enumerate(roles) if role in SCORES and column != both]
    if winner is not None and any(fold(header.text(column)).startswith("los") for column in with_names):
        with_names = sorted([winner, *with_names])
    elif winner is None and both is None and "result" in first_of:
        winner = first_of["result"] if body and values.is_a_name(body[0].text(first_of["result"])) else None
    numbers = [at for at, role in enumerate(roles) if role is None and header.text(at) and _has_numbers(body, at)]
    if not scores and both is None and (len(numbers) == len(with_names) or not with_names):
        scores = numbers
    is_a_list_of_games = "date" in first_of or "game" in first_of or winner is not None
    sides = _sides_named_in_cells(header, scores, with_names, by_result=winner is not None or both is not None)
    if not sides and len(scores) == 1 and with_names and ("game" in first_of or "table" in first_of):
        sides = [_Side("", with_names[-2:] if "partner" in first_of else with_names[-1:], scores[0])]
    elif not sides and is_a_list_of_games and (scores != numbers or winner is not None or players_are_named):
        sides = _sides_named_in_headings(header, scores)
    date_above = date_in_title(rows[place - 1]) if place else None
    return ResultsTable(header, sides, first_of.get("date"), winner, labels, both, (), date_above) if sides else None


def _has_both(body: Sequence[Row], column: int) -> bool:
    return any(_BOTH_SCORES.fullmatch(row.text(column)) for row in body)


def _has_numbers(body: Sequence[Row], column: int) -> bool:
    return any(values.maybe_number(row.text(column)) is not None for row in body)


def _owner_of(header: Row, column: int) -> str:
    heading = heading_of(header.text(column))
    return header.text(column) if heading is None else heading.owner or ""


def _sides_named_in_cells(header: Row, scores: list[int], with_names: list[int], by_result: bool) -> list[_Side]:
    if len(scores) > 1:
        named_in = [columns_naming(_owner_of(header, column), header, with_names) for column in scores]
        if not all(named_in) or len({tuple(columns) for columns in named_in}) < len(scores):
            named_in = names_by_position([(column, column) for column in scores], header, with_names)
        sides = [_Side(header.text(names[0]), names, score) for names, score in zip(named_in, scores, strict=False)]
        return sorted(sides, key=lambda side: side.named_in[0])
    if by_result and not scores:
        past_the_end = (len(header.texts), len(header.texts))
        return [
            _Side(header.text(names[0]), names, None)
            for names in names_by_position([past_the_end] * 2, header, with_names)
        ]
    return []


def _sides_named_in_headings(header: Row, scores: Sequence[int]) -> list[_Side]:
    sides = [_Side(_owner_of(header, column), (), column) for column in scores]
    named = [side for side in sides if side.heading and not values.is_nobodys_score(side.heading)]
    are_distinct = len({fold(side.heading) for side in named}) == len(named)
    return named if len(named) > 1 and are_distinct else []


def placed_columns(table: ResultsTable) -> list[int]:
    columns = [table.date, table.winner, table.both_scores, *table.labels]
    columns += [column for side in table.sides for column in (*side.named_in, side.score)]
    return [column for column in columns if column is not None]


def results_in(sheet: Worksheet, table: ResultsTable) -> Iterator[SheetResult]:
    """A row with neither a score nor a winner is a game still to be played, or no game."""
    placed = placed_columns(table)
    sheet.mark_read(map(table.header.cell, placed))
    _check_everyone_has_a_side(sheet, table, placed)
    date, labels = table.date_above, dict[int, str]()
    results: list[tuple[tuple[str, ...], SheetResult]] = []
    sums = [0] * len(table.sides)
    for row in table.rows:
        sides = list(_played(table, row))
        scores = [values.maybe_number(row.text(side.score)) or 0 for side in table.sides]
        has_own_date = not values.is_blank(row.text(table.date))
        if any(_NOT_A_GAME.match(fold(text)) for text in row.texts) or (
            len(results) > 1 and any(sums) and scores == sums
        ):
            continue
        winner = row.cell(table.winner) if not values.is_blank(row.text(table.winner)) else None
        has_a_result = any(side.score and side.score.text != "0" for side in sides) or (
            winner and any(side.name for side in sides)
        )
        is_played = bool(has_a_result) and (len(list(row.filled())) > 2 or any(scores) or len(placed) <= 2)
        if has_own_date and (is_played or any(char.isdigit() for char in row.text(table.date))):
            date = row.cell(table.date)
        date = date_in_title(row) or date
        labels |= {column: fold(row.text(column)) for column in table.labels if row.text(column) and is_played}
        if is_played or (len(table.sides) == 1 and sides and sides[0].score):
            cells = [*map(row.cell, placed), *([date] if date else [])]
            label = (date.text if date else "", *labels.values())
            results.append((label, SheetResult(sheet, row.place, date, sides, winner, cells, tuple(labels.values()))))
            sums = [so_far + score for so_far, score in zip(sums, scores, strict=True)]
    _check_are_games(sheet, table, [result for _, result in results])
    if len(table.sides) > 1:
        yield from (result for _, result in results)
        return
    for _, of_game in groupby(results, lambda labelled: labelled[0]):
        parts = [result for _, result in of_game]
        sides = [side for part in parts for side in part.sides]
        yield parts[0]._replace(sides=sides, cells=[cell for part in parts for cell in part.cells])


def _check_everyone_has_a_side(sheet: Worksheet, table: ResultsTable, placed: Sequence[int]) -> None:
    if len(table.sides) < 2 or not all(side.named_in for side in table.sides):
        return
    for column in columns_of_names(table.header, table.rows[:_ROWS_SAMPLED]):
        if column not in placed and role_of(table.header.text(column).rstrip("1234 ")) == "player":
            advice = "Put each score just after its two players, or write each team in one cell, as Ann & Cat."
            raise sheet.error(table.header.cell(column), f"The sheet does not say who are partners. {advice}")


def _check_are_games(sheet: Worksheet, table: ResultsTable, results: Sequence[SheetResult]) -> None:
    """The same players' totals, round after round from almost nothing, are one game's pad."""
    if (
        len(results) < 2
        or table.winner is not None
        or all(role_of(table.header.text(at)) != "round" for at in table.labels)
    ):
        return
    first, second = results[:2]
    same_players = [side.name for side in first.sides] == [side.name for side in second.sides]
    highest = max(values.maybe_number(side.score.text) or 0 if side.score else 0 for side in first.sides)
    if same_players and highest <= _ONE_HANDS_POINTS:
        advice = "Add each player's bids, or keep only each game's final scores."
        raise sheet.error(first.place, f"These look like the totals after each hand of one game. {advice}")


def _played(table: ResultsTable, row: Row) -> Iterator[_Played]:
    both = row.cell(table.both_scores)
    pair = list(found.groups()) if (found := _BOTH_SCORES.fullmatch(both.text)) else [_NOT_A_PAIR] * 2
    if found and table.winner is not None and any(table.winner in side.named_in for side in table.sides):
        # Under Winner and Loser, the higher score is the winner's, whichever is written first.
        pair.sort(key=int, reverse=table.winner in table.sides[0].named_in)
    for place, side in enumerate(table.sides):
        score = row.cell(side.score) if values.is_blank(both.text) else both.saying(pair[place % 2])
        names = [row.text(column) for column in side.named_in if not values.is_blank(row.text(column))]
        is_blank = values.is_blank(score.text)
        if names or not is_blank or len(table.sides) == 2:
            name = " & ".join(names) if side.named_in else side.heading
            yield _Played(name, side.heading, None if is_blank else score)


def read_result(result: SheetResult, options: SheetOptions) -> tuple[Setup, End]:
    place = result.place
    try:
        if not all(side.name for side in result.sides):
            raise SpadesError("This row has a score with no name beside it. Fill the name in.")
        solo = options.rules.get("solo", False)
        names = options.names or names_of([side.name for side in _partners_opposite(result.sides, solo)], solo)
        setup = options.setup(names)
        seating = setup.seating
        sides = [seating.side_named(resolve(side.name, seating, bool(options.names))) for side in result.sides]
        totals: dict[int, int] = {}
        for side, played in zip(sides, result.sides, strict=True):
            if played.score:
                place = played.score
                if place.text == _NOT_A_PAIR:
                    raise SpadesError("This needs both sides' scores, as in 510-320.")
                if totals.setdefault(side, values.figure(place.text)) != values.figure(place.text):
                    raise SpadesError(
                        "Partners have different scores here. If everyone played alone, add --rule solo=true."
                    )
        place = result.place
        if totals and len(totals) < len(seating.sides):
            lacking = [name for side, name in enumerate(seating.side_names) if side not in totals]
            raise SpadesError(f"There is no score for {listed(lacking)}. Fill it in; a 0 too.")
        if result.winner:
            place = result.winner
            winner = _winner_named(result, sides, seating)
        else:
            standing = Standing.at_start(seating)._replace(totals=tuple(totals[side] for side in seating.sides))
            winner = standing.highest(seating.sides)
    except SpadesError as error:
        raise result.sheet.error(place, error.message) from None
    by_name = {seating.side_names[side]: totals[side] for side in sorted(totals)}
    return setup, End(None if winner is None else seating.side_names[winner], totals=by_name or None)


def _partners_opposite(players: Sequence[_Played], solo: bool) -> Sequence[_Played]:
    """Where four players each have a score, those who share one are partners."""
    scores = [played.score.text if played.score else None for played in players]
    if solo or len(players) != 4 or scores.count(scores[0]) != 2:
        return players
    partner = scores.index(scores[0], 1)
    one, other = (played for place, played in enumerate(players) if place not in (0, partner))
    return [players[0], one, players[partner], other]


def _winner_named(result: SheetResult, sides: Sequence[int], seating: Seating) -> int | None:
    """By name, or by the heading over the name, as in `Team 1` or just `1`."""
    assert result.winner is not None
    written = fold(result.winner.text)
    if written in _NO_WINNER:
        return None
    if written in _FIRST_WON and len(sides) == 2 and not seating.is_player(written):
        return sides[0 if _FIRST_WON[written] else 1]
    is_a_player = seating.is_player(written)
    for side, played in zip(sides, result.sides, strict=True):
        heading = fold(played.heading)
        if heading and not is_a_player and written.replace(" ", "") in (heading.replace(" ", ""), heading.split()[-1]):
            return side
    try:
        return seating.side_named(resolve(written, seating, named_by_user=False))
    except SpadesError:
        message = f"The winner {quoted(result.winner.text)} is not {listed(seating.side_names, 'or')}. Check the name."
        raise SpadesError(message) from None
