"""The rows beneath a header of results, as games, byes, and rows that are neither."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spades_log.sheets.layout.owners import columns_of_names
from spades_log.sheets.layout.results import ResultsLayout, ScoreOrder, both_scores
from spades_log.sheets.layout.strays import is_a_summary_label, sample_rows
from spades_log.sheets.read import values
from spades_log.sheets.read.dates import date_in_title
from spades_log.sheets.read.grid import Cell, Row, Worksheet
from spades_log.sheets.read.headings import role_of
from spades_log.text import fold, listed

_BYE = ("bye", "(bye)")
NOT_A_PAIR = "one score"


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
    loser: Cell | None = None
    score_order: ScoreOrder = ScoreOrder.BY_SIDE
    # Where the row is one hand of a pad.
    hand_number: int | None = None


class Bye(NamedTuple):
    row: int
    side: str


def results_in(sheet: Worksheet, layout: ResultsLayout) -> Iterator[SheetResult | Bye]:
    """Read the rows as games. One with neither a score nor a winner is still to be played, or no game."""
    placed = layout.placed_columns
    sheet.mark_read([*map(layout.header.cell, placed), *layout.names_above])
    _check_everyone_has_a_side(sheet, layout, placed)
    date, labels = layout.date_above, dict[int, str]()
    results: list[tuple[tuple[str, ...], SheetResult]] = []
    sums = [0] * len(layout.sides)
    for row in game_rows(layout):
        sides = list(sides_in(layout, row))
        scores = [values.maybe_score(row.text(side.score)) or 0 for side in layout.sides]
        if len(results) > 1 and any(sums) and scores == sums and not layout.is_by_player:
            continue
        winner, loser = filled_cell(row, layout.winner), filled_cell(row, layout.loser)
        has_a_result = any(side.score and side.score.text != "0" for side in sides) or (
            (winner or loser) and any(side.name for side in sides)
        )
        is_played = bool(has_a_result) and (len(list(row.filled())) > 2 or any(scores) or len(placed) <= 2)
        is_played = is_played or (layout.is_by_winners and all(side.name for side in sides))
        is_a_bye = any(fold(text) in _BYE for text in row.texts[: len(layout.header.texts)])
        if filled_cell(row, layout.date) and (is_played or any(map(str.isdigit, row.text(layout.date)))):
            date = row.cell(layout.date)
        date = date_in_title(row, bool(date)) or date
        labels |= {at: fold(row.text(at)) for at in layout.labels if row.text(at) and (is_played or is_a_bye)}
        is_a_part = len(layout.sides) == 1 or layout.is_by_player
        if is_a_bye:
            sheet.mark_read(map(row.cell, placed))
            names = [side.name for side in sides if side.name and fold(side.name) not in _BYE]
            yield Bye(row.number, listed(names) or "nobody")
        elif is_played or (is_a_part and sides and sides[0].score):
            cells = [*map(row.cell, placed), *([date] if date else [])]
            label = (date.text if date else "", *labels.values())
            result = SheetResult(sheet, row.place, date, sides, winner, cells, tuple(labels.values()))
            result = result._replace(first_side_won=layout.is_by_winners, loser=loser, score_order=layout.score_order)
            results.append((label, result))
            sums = [so_far + score for so_far, score in zip(sums, scores, strict=True)]
    if layout.is_by_player:
        yield from _views_joined(results)
    elif len(layout.sides) > 1:
        yield from (result for _, result in results)
    else:
        for _, of_game in groupby(results, lambda labelled: labelled[0]):
            yield _joined([result for _, result in of_game])


def filled_cell(row: Row, column: int | None) -> Cell | None:
    return None if values.is_blank(row.text(column)) else row.cell(column)


def game_rows(layout: ResultsLayout) -> list[Row]:
    """The table's rows, less its sums, its stray cells, and whatever footer stands beneath its last game."""
    rows = [row for row in layout.rows if not is_a_summary(layout, row) and not _is_a_stray_cell(layout, row)]
    last_game = max((at for at, row in enumerate(rows) if _has_a_games_shape(layout, row)), default=len(rows))
    # A footer starts after an empty row or a summary. A row just beneath the games is a game with a slip in it.
    for at in range(last_game + 1, len(rows)):
        if rows[at].number > rows[at - 1].number + 1 or not any(map(values.maybe_score, rows[at].texts)):
            return rows[:at] + [row for row in rows[at:] if _may_be_a_game(layout, row)]
    return rows


def is_a_summary(layout: ResultsLayout, row: Row) -> bool:
    """Whether a row is labelled as one. A team may be called Below Average, and a note may say anything."""
    named_in = {column for side in layout.sides for column in side.named_in}
    placed, header = layout.placed_columns, layout.header
    # Beside a date, what stands in a column that we don't read is about that game.
    is_dated = any(map(str.isdigit, row.text(layout.date)))
    unread = [] if is_dated else [at for at in range(max(placed)) if role_of(header.text(at)) != "notes"]
    labelled = {column for column in (*placed, *unread) if is_a_summary_label(row.text(column))}
    if labelled and labelled <= {*named_in, layout.winner, layout.loser}:
        return not any(values.is_a_name(row.text(column)) for column in named_in - labelled)
    return bool(labelled) or any(fold(row.text(at)) in ("won", "lost") for at in (layout.date, *layout.labels))


def _is_a_mark(text: str) -> bool:
    return fold(text) in values.SCORE_MARKS


def _is_a_stray_cell(layout: ResultsLayout, row: Row) -> bool:
    """Whether a row has just one figure, where a game would have names beside it."""
    filled = [column for column in layout.placed_columns if row.text(column)]
    has_names = len(layout.sides) > 1 and all(side.named_in for side in layout.sides)
    return has_names and len(filled) == 1 and filled[0] in (side.score for side in layout.sides)


def _has_a_games_shape(layout: ResultsLayout, row: Row) -> bool:
    """Whether a row has a game's names, something for its outcome, and no word in the place of its date."""
    has_names = all(values.is_a_name(row.text(side.named_in[0])) for side in layout.sides if side.named_in)
    scores = [side.score.text for side in sides_in(layout, row) if side.score]
    has_outcome = any(values.maybe_score(text) is not None or _is_a_mark(text) for text in scores)
    has_outcome = has_outcome or layout.is_by_winners or bool(row.text(layout.winner))
    return has_names and has_outcome and not _has_a_word_for_a_date(layout, row)


def _has_a_word_for_a_date(layout: ResultsLayout, row: Row) -> bool:
    return bool(filled_cell(row, layout.date)) and not any(map(str.isdigit, row.text(layout.date)))


def _may_be_a_game(layout: ResultsLayout, row: Row) -> bool:
    """Whether a row in the footer is enough like a game that its faults should be told, and not passed over."""
    names = [row.text(side.named_in[0]) for side in layout.sides if side.named_in]
    if any(fold(text) in _BYE for text in row.texts):
        return True
    if filled_cell(row, layout.date) and not _has_a_word_for_a_date(layout, row):
        return any(map(values.is_a_name, names)) or not names or values.maybe_number(row.text(layout.date)) is None
    is_a_heading = any(role_of(text) for text in row.texts) and not any(map(values.maybe_score, row.texts))
    has_no_number = all(values.maybe_score(name) is None for name in names)
    return any(map(values.is_a_name, names)) and has_no_number and not is_a_heading


def _views_joined(views: Sequence[tuple[tuple[str, ...], SheetResult]]) -> Iterator[SheetResult]:
    """Join players' rows into games. A player's first row against those opponents goes with everyone else's first."""
    games: dict[object, list[SheetResult]] = defaultdict(list)
    seen = Counter[object]()
    for label, view in views:
        has_both_scores = all(side.score for side in view.sides)
        sides = frozenset(
            (values.name_key(side.name), score_text(side) if has_both_scores else "") for side in view.sides
        )
        viewer = label, sides, fold(view.sides[0].name)
        seen[viewer] += 1
        games[label, sides, seen[viewer]].append(view)
    # A row of nothing but zeros is a game still to be played.
    for rows in games.values():
        if rows[0].winner or any(side.score and side.score.text != "0" for row in rows for side in row.sides):
            yield _joined(rows)._replace(views=rows)


def score_text(side: SideCells) -> str:
    """A side's score as written, without any mark, for comparing it with another."""
    return values.without_marks(side.score.text) if side.score else ""


def _joined(parts: Sequence[SheetResult]) -> SheetResult:
    sides = [side for part in parts for side in part.sides]
    return parts[0]._replace(sides=sides, cells=[cell for part in parts for cell in part.cells])


def _check_everyone_has_a_side(sheet: Worksheet, layout: ResultsLayout, placed: Sequence[int]) -> None:
    if len(layout.sides) < 2 or not all(side.named_in for side in layout.sides):
        return
    for column in columns_of_names(layout.header, sample_rows([layout.header, *layout.rows], 0)):
        if column not in placed and role_of(layout.header.text(column).rstrip("1234 ")) == "player":
            advice = "Put each score just after its two players, or write each team in one cell, as Ann & Cat."
            raise sheet.error(layout.header.cell(column), f"The sheet does not say who are partners. {advice}")


def sides_in(layout: ResultsLayout, row: Row) -> Iterator[SideCells]:
    """Those who played in a row, each with the cell of their score."""
    both = row.cell(layout.both_scores)
    pair = both_scores(both.text) or [NOT_A_PAIR] * 2
    if layout.is_by_winners:
        # The higher score is the winners', whichever is written first.
        pair.sort(key=lambda text: values.maybe_score(text) or 0, reverse=True)
    for place, side in enumerate(layout.sides):
        score = row.cell(side.score) if values.is_blank(both.text) else both.with_text(pair[place % 2])
        names = [row.text(column) for column in side.named_in if not values.is_blank(row.text(column))]
        is_blank = values.is_blank(score.text) or (not side.named_in and fold(score.text) in values.ABSENT)
        # A question mark is the score of someone who played.
        if names or not is_blank or len(layout.sides) == 2 or (not side.named_in and values.NOT_KNOWN in score.text):
            name = " & ".join(names) if side.named_in else side.heading
            yield SideCells(name, side.heading, None if is_blank else score)
