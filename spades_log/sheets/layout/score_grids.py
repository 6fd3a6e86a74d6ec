"""Tables of nothing but a column of scores for each side, with a row for each game or for each hand."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from spades_log.sheets.layout.owners import (
    columns_of_names,
    count_numbers_and_names,
    has_numbers,
    is_a_sides_heading,
    named_from_above,
)
from spades_log.sheets.layout.result_rows import (
    SheetResult,
    filled_cell,
    game_rows,
    is_a_summary,
    score_text,
    sides_in,
)
from spades_log.sheets.layout.results import (
    LABELS,
    ResultsLayout,
    SideColumns,
    may_be_a_person,
    owner_of,
    side_columns,
    with_rows,
)
from spades_log.sheets.layout.strays import sample_rows
from spades_log.sheets.read import values
from spades_log.sheets.read.cell_errors import combined
from spades_log.sheets.read.dates import date_in_title
from spades_log.sheets.read.grid import NO_ROW, Row, Worksheet
from spades_log.sheets.read.headings import SCORES, Heading, heading_of, role_of
from spades_log.sheets.read.values import FORFEITED, WON
from spades_log.text import fold

# No game is won with as little as one hand can score, or with as much as a season's games add up to.
_ONE_HANDS_POINTS, _A_SEASONS_POINTS = 200, 1200


class ScorePad(NamedTuple):
    """Games that have a row of scores for each hand, and no bids."""

    games: list[list[SheetResult]]
    # By the row of a game's last hand: the row beneath it that claims to be its total.
    total_rows: dict[int, SheetResult]
    # What the headings call the figures, such as total or points. None for bare names.
    role: str | None


def grid_layouts(rows: Sequence[Row]) -> list[ResultsLayout]:
    """Each header whose columns of scores are headed by who made them, as in `Date, Ann, Bob, Cat`."""
    found = with_rows(rows, {place: layout for place in range(len(rows)) if (layout := _grid_at(rows, place))})
    layouts = [layout._replace(sides=_sides_with_scores(layout)) for layout in found]
    return [layout for layout in layouts if len(layout.sides) > 1 and (is_a_pad(layout) or _is_a_list(layout))]


def _grid_at(rows: Sequence[Row], place: int) -> ResultsLayout | None:
    header, above = rows[place], rows[place - 1] if place else NO_ROW
    if len(header.texts) < 2 or any(values.maybe_score(text) is not None for text in header.texts):
        return None
    roles, body = [role_of(text) for text in header.texts], sample_rows(rows, place)
    if "bid" in roles or "tricks" in roles:
        return None
    if any(is_a_sides_heading(header.text(at)) for at in side_columns(header, columns_of_names(header, body))):
        return None
    first_of = {role: column for column, role in reversed(list(enumerate(roles)))}
    labels = [column for column, role in enumerate(roles) if role in (*LABELS, "hand")]
    if not header.text(0) and body and values.hand_number(body[0].text(0)) == 1:
        labels.insert(0, 0)
    layout = ResultsLayout(header, (), first_of.get("date"), first_of.get("winner"), labels, None)
    layout = layout._replace(date_above=date_in_title(above), sides=_sides_in_headings(header))
    scores = [column for column, role in enumerate(roles) if role in SCORES]
    if len(layout.sides) < 2 and (naming := named_from_above(dict.fromkeys(scores, Heading("score")), above)):
        sides = [SideColumns(heading.owner or "", (), column) for column, heading in naming.figures.items()]
        layout = layout._replace(sides=sides, names_above=naming.cells)
    scored = [side for side in layout.sides if side.score is not None and has_numbers(body, side.score)]
    # A row of words among the scores, such as `Kept by, Ann`, is no header.
    is_labelled = bool(labels) or layout.date is not None
    if len(scored) < 2 or not (is_labelled or scores or len(scored) == len(list(header.filled()))):
        return None
    return layout


def _sides_in_headings(header: Row) -> list[SideColumns]:
    """One column for each name. Of `Ann points` and `Ann total`, that is the total."""
    headings = {column: heading for column, text in enumerate(header.texts) if (heading := heading_of(text))}
    by_name: dict[str, int] = {}
    for role in SCORES:
        for column, heading in headings.items():
            if heading.role == role and heading.owner:
                by_name.setdefault(fold(heading.owner), column)
    bare = [at for at, text in enumerate(header.texts) if at not in headings and values.is_a_name(text)]
    if any(name in fold(header.text(column)) for name in by_name for column in bare if len(by_name) > 1):
        # Beside `Ann total`, `Ann bdi` is a heading that was not understood.
        return []
    columns = sorted(by_name.values()) if len(by_name) > 1 else sorted([*bare, *by_name.values()])
    sides = [SideColumns(owner_of(header, column), (), column) for column in columns]
    return [side for side in sides if may_be_a_person(side.heading)]


def _sides_with_scores(layout: ResultsLayout) -> list[SideColumns]:
    """Leave out the columns of words, such as Venue, and those of small counts."""
    rows = game_rows(layout)

    def has_scores(side: SideColumns) -> bool:
        assert side.score is not None
        numbers = [number for row in rows if (number := values.maybe_score(row.text(side.score))) is not None]
        is_a_count = len(numbers) > 1 and all(0 <= number <= max(values.HAND_SIZES) for number in numbers)
        _, words = count_numbers_and_names(rows, side.score)
        return bool(numbers) and len(numbers) >= words and not is_a_count

    return [side for side in layout.sides if has_scores(side)]


def _scores_by_row(layout: ResultsLayout) -> list[tuple[Row, list[int]]]:
    """The rows that have two scores or more, and not only zeros."""
    found = []
    for row in game_rows(layout):
        scores = [score for side in layout.sides if (score := values.maybe_score(row.text(side.score))) is not None]
        if len(scores) > 1 and any(scores):
            found.append((row, scores))
    return found


def _hand_column(layout: ResultsLayout) -> int | None:
    """The column that would number the hands, if the rows are hands."""
    roles = {role_of(layout.header.text(column)): column for column in reversed(layout.labels)}
    return next((roles[role] for role in ("hand", "round", None) if role in roles), None)


def is_a_pad(layout: ResultsLayout) -> bool:
    """Whether the rows are hands: they are headed so, or the same players start from next to nothing on one day."""
    if len(layout.sides) < 2 or layout.is_by_winners or layout.is_by_player or not (scored := _scores_by_row(layout)):
        return False
    hand = _hand_column(layout)
    if fold(layout.header.text(hand)).startswith(("hand", "deal")) and fold(layout.header.text(hand)) != "hands":
        return True
    has_marks = any(fold(row.text(side.score)) in WON + FORFEITED for row in layout.rows for side in layout.sides)
    if len(scored) < 2 or layout.winner is not None or has_marks:
        return False
    if values.hand_number(scored[-1][0].text(hand)) == 1 and values.hand_number(scored[-2][0].text(hand)) == 2:
        scored.reverse()
    (first, scores), (second, _) = scored[:2]
    of_the_game = [column for column in (layout.date, *layout.labels) if column != hand]
    is_one_game = all(second.text(column) in ("", first.text(column)) for column in of_the_game)
    same_players = [side.name for side in sides_in(layout, first)] == [side.name for side in sides_in(layout, second)]
    return is_one_game and same_players and sorted(scores) != [0, 1] and max(scores) <= _ONE_HANDS_POINTS


def is_a_pad_by_rounds(layout: ResultsLayout) -> bool:
    """Whether what has a header of results, with a column of rounds, is a pad after all."""
    return role_of(layout.header.text(_hand_column(layout))) == "round" and is_a_pad(layout)


def _is_a_list(layout: ResultsLayout) -> bool:
    """Whether the rows are games: they are dated, numbered or headed as scores, and as high as final scores."""
    highest = [max(scores) for _, scores in _scores_by_row(layout)]
    are_called_scores = all(role_of(layout.header.text(side.score)) in SCORES for side in layout.sides)
    is_labelled = layout.date is not None or bool(layout.labels) or are_called_scores
    return is_labelled and bool(highest) and median(highest) >= _ONE_HANDS_POINTS / 2


def check_are_final_scores(sheet: Worksheet, layout: ResultsLayout) -> None:
    """Refuse a list of games whose figures may not be each game's scores, or may not show who played."""
    scored = _scores_by_row(layout)
    rows = [scores for _, scores in scored]
    only_rise = all(len(a) == len(b) and sum(a) < sum(b) for a, b in pairwise(rows))
    if len(rows) > 2 and only_rise and max(rows[-1]) > _A_SEASONS_POINTS and max(rows[-1]) > 2 * max(rows[0]):
        message = "These scores only rise, like a season's running totals. Write each game's own final scores."
        raise sheet.error(scored[0][0].place, message)
    zeros = [row.cell(side.score) for row, _ in scored for side in layout.sides if row.text(side.score) == "0"]
    if len(layout.sides) > 2 and zeros and 2 * len({cell.row for cell in zeros}) >= len(rows):
        message = "'0' may be a score, or someone who did not play. Empty the cell if they did not, or write 0*."
        raise combined(sheet.error(cell, message) for cell in zeros)
    has_partners = any(len(scores) == 4 and len(set(scores)) == 2 for scores in rows)
    if has_partners and (odd := [row for row, scores in scored if len(scores) == 3 and len(set(scores)) == 2]):
        message = "Two partners share a score here, and the third player has no partner. Fill in the fourth score."
        raise combined(sheet.error(row.place, message) for row in odd)


def score_pad(sheet: Worksheet, layout: ResultsLayout) -> ScorePad:
    """Sort a pad's rows into games, oldest hand first."""
    sheet.mark_read([*map(layout.header.cell, layout.placed_columns), *layout.names_above])
    roles = {role_of(layout.header.text(side.score)) for side in layout.sides}
    pad = ScorePad([], {}, roles.pop() if len(roles) == 1 else None)
    hand = _hand_column(layout)
    numbers = [number for row in layout.rows if (number := values.hand_number(row.text(hand))) is not None]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    is_newest_first = steps.count(-1) > steps.count(1)
    last_number, is_parted = None, True
    for row, result in _pad_rows(sheet, layout):
        number = values.hand_number(row.text(hand))
        is_parted = is_parted or (row.after_gap and not numbers)
        if result is None:
            is_parted = is_parted or not numbers
        elif is_a_summary(layout, row) or (number is None and pad.games and _sums(pad.games[-1], result)):
            if pad.games and not any(fold(text).startswith("av") for text in row.texts):
                pad.total_rows.setdefault(pad.games[-1][-1].place.row, result)
            is_parted = is_parted or not numbers
        else:
            if number is not None and last_number is not None:
                is_parted = number >= last_number if is_newest_first else number <= min(last_number, 1)
            if is_parted or _is_another_game(result, pad.games[-1][-1], by_date=not numbers):
                pad.games.append([])
            pad.games[-1].append(result._replace(hand_number=number))
            last_number, is_parted = last_number if number is None else number, False
    return pad._replace(games=[game[::-1] for game in reversed(pad.games)]) if is_newest_first else pad


def _pad_rows(sheet: Worksheet, layout: ResultsLayout) -> Iterator[tuple[Row, SheetResult | None]]:
    """Each row, with its scores if it is a hand or a total."""
    hand, date, labels = _hand_column(layout), layout.date_above, dict[int, str]()
    for row in layout.rows:
        sides = list(sides_in(layout, row))
        has_scores = any(values.looks_like_a_figure(score_text(side)) for side in sides)
        label = row.text(hand)
        is_numbered = values.hand_number(label) is not None
        is_a_word = bool(label) and not is_numbered and not is_a_summary(layout, row)
        is_a_note = not is_numbered and sum(values.maybe_score(score_text(side)) is not None for side in sides) < 2
        if title := date_in_title(row, bool(date)):
            date = title
        if title or not has_scores or is_a_word or is_a_note:
            yield row, None
            continue
        if not is_a_summary(layout, row):
            date = filled_cell(row, layout.date) or date
            labels |= {at: fold(row.text(at)) for at in layout.labels if at != hand and row.text(at)}
        cells = [*map(row.cell, layout.placed_columns), *([date] if date else [])]
        winner = filled_cell(row, layout.winner)
        yield row, SheetResult(sheet, row.place, date, sides, winner, cells, tuple(labels.values()))


def _sums(hands: Sequence[SheetResult], row: SheetResult) -> bool:
    """Whether a row with no hand's number has the sums of the numbered hands above it."""
    if len(hands) < 2 or hands[-1].hand_number is None:
        return False
    return all(values.maybe_score(score_text(side)) == column_sum(hands, side.name) for side in row.sides)


def column_sum(hands: Sequence[SheetResult], name: str) -> int:
    return sum(values.maybe_score(score_text(side)) or 0 for hand in hands for side in hand.sides if side.name == name)


def _names(hand: SheetResult) -> set[str]:
    return {values.name_key(side.name) for side in hand.sides}


def _is_another_game(hand: SheetResult, previous: SheetResult, by_date: bool) -> bool:
    days = {each.date.text if each.date else None for each in (hand, previous)}
    has_other_names = any(side.heading != side.name for side in hand.sides) and _names(hand) != _names(previous)
    return has_other_names or hand.label != previous.label or (by_date and len(days) > 1)
