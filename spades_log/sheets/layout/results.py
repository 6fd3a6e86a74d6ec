"""Tables that keep only each game's result: who played, the final scores, and perhaps the winner."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spades_log.sheets.layout.owners import (
    columns_naming,
    columns_of_names,
    is_opposing,
    named_from_above,
    names_by_position,
    own_and_opposing_columns,
)
from spades_log.sheets.read import values
from spades_log.sheets.read.dates import date_in_title
from spades_log.sheets.read.grid import NO_ROW, Cell, Row, Worksheet
from spades_log.sheets.read.headings import SCORES, Heading, heading_of, role_of
from spades_log.text import fold, listed

_ROWS_SAMPLED = 8
_BOTH_SCORES = re.compile(r"(-?[0-9]{1,4}) ?(?:-|–|:|/|to) ?(-?[0-9]{1,4})")
_NOT_A_GAME = re.compile(r"(\w+ )?(totals?|sum|average|avg|mean):?$")
_BYE = re.compile(r"\(?bye\)?")
_WINNER_OR_LOSER = re.compile(r"(winn|los)(?:ers?|ing)[ _]?(?:team|player|partner|pair|name)?s?[ _#]*[12ab]?")
# No game is won with as little as one hand can score.
_ONE_HANDS_POINTS = 200
NOT_A_PAIR = "one score"
_LABELS = ("game", "round", "table")


class _Side(NamedTuple):
    """Its name is in the cells of `named_in`, or else it is the heading's."""

    heading: str
    named_in: Sequence[int]
    score: int | None


class ResultsLayout(NamedTuple):
    header: Row
    sides: Sequence[_Side]
    date: int | None
    winner: int | None
    labels: Sequence[int]
    # The column that has both scores, as in 516-335.
    both_scores: int | None
    rows: Sequence[Row] = ()
    date_above: Cell | None = None
    # Its first side is the winners.
    is_by_winners: bool = False
    # Each row is one player's view of a game, so a game may have several.
    is_by_player: bool = False
    # The names that stand over its headings.
    names_above: Sequence[Cell] = ()


class SideCells(NamedTuple):
    name: str
    heading: str
    score: Cell | None


class SheetResult(NamedTuple):
    sheet: Worksheet
    place: Cell
    date: Cell | None
    sides: Sequence[SideCells]
    winner: Cell | None
    cells: Sequence[Cell]
    # Its game, round or table, where the sheet has such columns.
    label: tuple[str, ...]
    # Where each player has a row of their own, all of those rows.
    views: "Sequence[SheetResult]" = ()
    first_side_won: bool = False


class Bye(NamedTuple):
    row: int
    side: str


def results_layouts(rows: Sequence[Row], players_are_named: bool) -> list[ResultsLayout]:
    found = {place: table for place in range(len(rows)) if (table := _table_at(rows, place, players_are_named))}
    stops = [*list(found)[1:], len(rows)]
    return [
        table._replace(rows=rows[place + 1 : stop]) for (place, table), stop in zip(found.items(), stops, strict=False)
    ]


def _table_at(rows: Sequence[Row], place: int, players_are_named: bool) -> ResultsLayout | None:
    header, above = rows[place], rows[place - 1] if place else NO_ROW
    if any(values.maybe_number(text) is not None for text in header.texts) or len(header.texts) < 2:
        return None
    body = rows[place + 1 : place + 1 + _ROWS_SAMPLED]
    roles = [role_of(text) for text in header.texts]
    by_winners = _winners_and_losers(header, body)
    if not (any(roles) or by_winners) or not {"bid", "hand"}.isdisjoint(roles):
        return None
    first_of = {role: column for column, role in reversed(list(enumerate(roles)))}
    winner, labels = first_of.get("winner"), [column for column, role in enumerate(roles) if role in _LABELS]
    table = ResultsLayout(header, (), first_of.get("date"), winner, labels, None, (), date_in_title(above))
    numbers = [at for at, role in enumerate(roles) if role is None and header.text(at) and _has_numbers(body, at)]
    with_names = [column for column in columns_of_names(header, body) if column not in numbers]
    both = next((at for at, role in enumerate(roles) if role in (*SCORES, "result") and _has_both(body, at)), None)
    scores = [column for column, role in enumerate(roles) if role in SCORES and column != both]
    if by_winners:
        with_names = sorted(column for side in by_winners for column in side)
    elif winner is None and both is None and "result" in first_of:
        winner = first_of["result"] if body and values.is_a_name(body[0].text(first_of["result"])) else None
    if not scores and both is None and (len(numbers) == len(with_names) or not with_names):
        scores = numbers
    table = table._replace(winner=winner, both_scores=both)
    if by_winners and (not scores or max(map(len, by_winners)) > 1):
        return table._replace(sides=_sides_of_winners(header, by_winners, scores), winner=None, is_by_winners=True)
    own, opposing = own_and_opposing_columns(header, with_names)
    if own and opposing and (len(scores) == 1 or len(own) > 1) and (scores or winner is not None):
        theirs = next((column for column in scores if is_opposing(_owner_of(header, column))), None)
        ours = next((column for column in scores if column != theirs), None)
        if len(scores) < 2 or theirs is not None:
            sides = [_Side(header.text(own[0]), own, ours), _Side(header.text(opposing[0]), opposing, theirs)]
            return table._replace(sides=sides, is_by_player=True)
    is_a_list_of_games = "date" in first_of or "game" in first_of or winner is not None
    sides = _sides_named_in_cells(header, scores, with_names, by_result=winner is not None or both is not None)
    if not sides and len(scores) == 1 and with_names and ("game" in first_of or "table" in first_of):
        sides = [_Side("", with_names[-2:] if "partner" in first_of else with_names[-1:], scores[0])]
    elif not sides and is_a_list_of_games and (scores != numbers or winner is not None or players_are_named):
        sides = _sides_named_in_headings(header, scores)
    if not sides and not scores and winner is not None and len(with_names) == 1 and "game" in first_of:
        # A row for each player, with W or L in the place of a score.
        return table._replace(sides=[_Side("", with_names, winner)], winner=None)
    if (
        not sides
        and scores
        and is_a_list_of_games
        and (naming := named_from_above(dict.fromkeys(scores, Heading("score")), above))
    ):
        sides = [_Side(heading.owner or "", (), column) for column, heading in naming.figures.items()]
        table = table._replace(names_above=naming.cells)
    return table._replace(sides=sides) if sides else None


def _winners_and_losers(header: Row, body: Sequence[Row]) -> list[list[int]]:
    """The columns that name each, if the header has both."""
    columns: dict[str, list[int]] = {"winn": [], "los": []}
    for column, text in enumerate(header.texts):
        if (found := _WINNER_OR_LOSER.fullmatch(fold(text))) and not _has_numbers(body, column):
            columns[found[1]].append(column)
    return list(columns.values()) if all(columns.values()) else []


def _sides_of_winners(header: Row, by_winners: Sequence[list[int]], scores: Sequence[int]) -> list[_Side]:
    """Two scores stand in their sides' order, unless their headings say whose they are."""
    in_order = list(scores) if by_winners[0] < by_winners[1] else list(scores)[::-1]
    if len(scores) == 2 and fold(header.text(in_order[0])).startswith("los"):
        in_order.reverse()
    paired: Sequence[int | None] = in_order if len(scores) == 2 else [None, None]
    return [_Side(header.text(names[0]), names, score) for names, score in zip(by_winners, paired, strict=True)]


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


def placed_columns(table: ResultsLayout) -> list[int]:
    columns = [table.date, table.winner, table.both_scores, *table.labels]
    columns += [column for side in table.sides for column in (*side.named_in, side.score)]
    return [column for column in columns if column is not None]


def results_in(sheet: Worksheet, table: ResultsLayout) -> Iterator[SheetResult | Bye]:
    """A row with neither a score nor a winner is a game still to be played, or no game."""
    placed = placed_columns(table)
    sheet.mark_read([*map(table.header.cell, placed), *table.names_above])
    _check_everyone_has_a_side(sheet, table, placed)
    date, labels = table.date_above, dict[int, str]()
    results: list[tuple[tuple[str, ...], SheetResult]] = []
    sums = [0] * len(table.sides)
    for row in table.rows:
        sides = list(_played(table, row))
        scores = [values.maybe_number(row.text(side.score)) or 0 for side in table.sides]
        has_own_date = not values.is_blank(row.text(table.date))
        is_the_sum = len(results) > 1 and any(sums) and scores == sums and not table.is_by_player
        if is_the_sum or any(_NOT_A_GAME.match(fold(text)) for text in row.texts):
            continue
        winner = row.cell(table.winner) if not values.is_blank(row.text(table.winner)) else None
        has_a_result = any(side.score and side.score.text != "0" for side in sides) or (
            winner and any(side.name for side in sides)
        )
        is_played = bool(has_a_result) and (len(list(row.filled())) > 2 or any(scores) or len(placed) <= 2)
        is_played = is_played or (table.is_by_winners and all(side.name for side in sides))
        is_a_bye = any(_BYE.fullmatch(fold(text)) for text in row.texts)
        if has_own_date and (is_played or any(char.isdigit() for char in row.text(table.date))):
            date = row.cell(table.date)
        date = date_in_title(row) or date
        labels |= {at: fold(row.text(at)) for at in table.labels if row.text(at) and (is_played or is_a_bye)}
        is_a_part = len(table.sides) == 1 or table.is_by_player
        if is_a_bye:
            sheet.mark_read(map(row.cell, placed))
            names = [side.name for side in sides if side.name and not _BYE.match(fold(side.name))]
            yield Bye(row.number, listed(names) or "nobody")
        elif is_played or (is_a_part and sides and sides[0].score):
            cells = [*map(row.cell, placed), *([date] if date else [])]
            label = (date.text if date else "", *labels.values())
            result = SheetResult(sheet, row.place, date, sides, winner, cells, tuple(labels.values()))
            results.append((label, result._replace(first_side_won=table.is_by_winners)))
            sums = [so_far + score for so_far, score in zip(sums, scores, strict=True)]
    if table.is_by_player:
        yield from _views_joined(results)
        return
    _check_are_games(sheet, table, [result for _, result in results])
    if len(table.sides) > 1:
        yield from (result for _, result in results)
        return
    for _, of_game in groupby(results, lambda labelled: labelled[0]):
        yield _joined([result for _, result in of_game])


def _views_joined(views: Sequence[tuple[tuple[str, ...], SheetResult]]) -> Iterator[SheetResult]:
    """A player's first row against those opponents goes with everyone else's first, wherever the rows stand."""
    games: dict[object, list[SheetResult]] = defaultdict(list)
    seen = Counter[object]()
    for label, view in views:
        has_both_scores = all(side.score for side in view.sides)
        sides = frozenset(
            (values.name_key(side.name), side.score.text if side.score and has_both_scores else "")
            for side in view.sides
        )
        viewer = label, sides, fold(view.sides[0].name)
        seen[viewer] += 1
        games[label, sides, seen[viewer]].append(view)
    # A row of nothing but zeros is a game still to be played.
    for rows in games.values():
        if rows[0].winner or any(side.score and side.score.text != "0" for row in rows for side in row.sides):
            yield _joined(rows)._replace(views=rows)


def _joined(parts: Sequence[SheetResult]) -> SheetResult:
    sides = [side for part in parts for side in part.sides]
    return parts[0]._replace(sides=sides, cells=[cell for part in parts for cell in part.cells])


def _check_everyone_has_a_side(sheet: Worksheet, table: ResultsLayout, placed: Sequence[int]) -> None:
    if len(table.sides) < 2 or not all(side.named_in for side in table.sides):
        return
    for column in columns_of_names(table.header, table.rows[:_ROWS_SAMPLED]):
        if column not in placed and role_of(table.header.text(column).rstrip("1234 ")) == "player":
            advice = "Put each score just after its two players, or write each team in one cell, as Ann & Cat."
            raise sheet.error(table.header.cell(column), f"The sheet does not say who are partners. {advice}")


def _check_are_games(sheet: Worksheet, table: ResultsLayout, results: Sequence[SheetResult]) -> None:
    """The same players' totals, round after round from almost nothing, are one game's pad."""
    if (
        len(results) < 2
        or table.winner is not None
        or table.is_by_winners
        or all(role_of(table.header.text(at)) != "round" for at in table.labels)
    ):
        return
    first, second = results[:2]
    same_players = [side.name for side in first.sides] == [side.name for side in second.sides]
    scores = [values.maybe_number(side.score.text) if side.score else None for side in first.sides]
    numbers = sorted(score for score in scores if score is not None)
    may_be_a_forfeit = len(numbers) < len(scores) or numbers == [0, 1]
    if same_players and not may_be_a_forfeit and numbers[-1] <= _ONE_HANDS_POINTS:
        advice = "Add each player's bids, or keep only each game's final scores."
        raise sheet.error(first.place, f"These look like the totals after each hand of one game. {advice}")


def _played(table: ResultsLayout, row: Row) -> Iterator[SideCells]:
    both = row.cell(table.both_scores)
    pair = list(found.groups()) if (found := _BOTH_SCORES.fullmatch(both.text)) else [NOT_A_PAIR] * 2
    if found and table.is_by_winners:
        # The higher score is the winners', whichever is written first.
        pair.sort(key=int, reverse=True)
    for place, side in enumerate(table.sides):
        score = row.cell(side.score) if values.is_blank(both.text) else both.with_text(pair[place % 2])
        names = [row.text(column) for column in side.named_in if not values.is_blank(row.text(column))]
        is_blank = values.is_blank(score.text)
        if names or not is_blank or len(table.sides) == 2:
            name = " & ".join(names) if side.named_in else side.heading
            yield SideCells(name, side.heading, None if is_blank else score)
