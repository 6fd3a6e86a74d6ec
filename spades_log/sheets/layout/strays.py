"""Telling a table from the notes, sums and standings around it, so that they never decide how it is read."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from spades_log.sheets.read.grid import NO_ROW, Row
from spades_log.sheets.read.headings import SCORES, role_of
from spades_log.sheets.read.values import bid_and_tricks, is_blank, maybe_score
from spades_log.text import fold

# How many rows beneath a heading show what its column holds, and among how many they are looked for.
_ROWS_SAMPLED, _ROWS_SEARCHED = 8, 24
_SUMMARY = re.compile(
    r"((\w+ )?(totals?|sum|averages?|avg|mean)"
    r"|(total|average|avg\.?|high|highest|best|low|lowest|worst) (scores?|points|games?|wins)"
    r"|games? (played|won|lost)|played|games|wins|losses|win ?(%|rate)"
    r"|best|worst|highest|lowest|median|count|standings):?"
)
_STANDINGS = ("wins", "losses", "lost", "played", "w", "l", "rank", "pos", "position", "standings")
_PLAIN_NAMES = ("team", "player", "name")


def is_a_summary_label(text: str) -> bool:
    """Whether a cell says that its row sums up the others, as Total, Average and Games played do."""
    return bool(text) and text[0].isalpha() and bool(_SUMMARY.fullmatch(fold(text)))


def sample_rows(rows: Sequence[Row], place: int) -> list[Row]:
    """The first of the table's own rows beneath the header at `place`: no note, no sum, and no later table."""
    header = rows[place]
    date = next((column for column, text in enumerate(header.texts) if role_of(text) == "date"), None)
    below: list[Row] = []
    for row in rows[place + 1 : place + 1 + _ROWS_SEARCHED]:
        if row.after_gap and not _has_figures(row) and _width(header, row) > 2 and any(map(_has_figures, below)):
            break
        below.append(row)
    is_a_full_table = any(_width(header, row) > 2 for row in below)

    def is_stray(row: Row) -> bool:
        if _width(header, row) <= (2 if is_a_full_table else 0):
            return True
        is_undated = not is_blank(row.text(date)) and not any(map(str.isdigit, row.text(date)))
        return _has_figures(row) and (is_undated or is_a_summary_label(next(row.filled()).text))

    return list(islice((row for row in below if not is_stray(row)), _ROWS_SAMPLED)) or below[:_ROWS_SAMPLED]


def first_row_beneath(rows: Sequence[Row], place: int) -> Row:
    """The table's own first row beneath the header at `place`."""
    below = rows[place + 1 : place + 1 + _ROWS_SAMPLED]
    # A title is no header of the table that begins further down, so only a row with next to nothing is passed over.
    least = 3 if _width(rows[place], rows[place]) > 2 else 0
    return next((row for row in below if _width(rows[place], row) >= least), below[0] if below else NO_ROW)


def _width(header: Row, row: Row) -> int:
    """How many cells a row has under the header. Its last heading may be merged over one more column."""
    return sum(map(bool, row.texts[: len(header.texts) + 1]))


def _has_figures(row: Row) -> bool:
    return any(map(_is_a_figure, row.texts))


def _is_a_figure(text: str) -> bool:
    return bool(text) and (maybe_score(text) is not None or bool(bid_and_tricks(text)))


def without_margins(rows: Sequence[Row]) -> Sequence[Row]:
    """Drop what stands beside the table, and standings beneath it. Being unread, they are listed as left out."""
    blocks = _column_blocks(rows)
    places = range(min(len(rows), _ROWS_SEARCHED))
    headers = [(place, block) for place in places for block in blocks if _heads_a_table(rows, place, block)]
    if not headers:
        return rows
    games = [(place, block) for place, block in headers if not _heads_standings(_texts(rows[place], block))]
    place, table = (games or headers)[0]
    rows = [*rows[: place + 1], *_without_standings(rows[place + 1 :])]
    in_header = set(_unheaded_ends(rows, place, table))
    everywhere: set[int] = set()
    for block in blocks:
        if block is not table and _is_a_margin(rows, place, block, table):
            # To the left, the other rows may have labels that matter, such as Total or a date.
            (everywhere if block.start > table.start else in_header).update(block)
    if not everywhere and not in_header:
        return rows
    kept, after_gap = [], False
    for at, row in enumerate(rows):
        # A cell that is alone in its row may be a title with the date.
        dropped = set() if _is_alone(row) else everywhere | in_header if at == place else everywhere
        trimmed = row.without(dropped)
        if trimmed.texts:
            kept.append(trimmed._replace(after_gap=after_gap or row.after_gap))
        after_gap = not trimmed.texts
    return kept


def _without_standings(rows: Sequence[Row]) -> Iterator[Row]:
    is_in_standings = False
    for row in rows:
        if len(row.texts) > 1 and not _has_figures(row):
            is_in_standings = _heads_standings(row.texts)
        elif row.after_gap:
            is_in_standings = False
        if not is_in_standings:
            yield row


def _heads_standings(texts: Sequence[str]) -> bool:
    """Whether these are headings such as Team, Wins, Losses."""
    words = set(map(fold, texts))
    is_of_games = not {"bid", "date", "game", "round", "hand"}.isdisjoint(map(role_of, texts))
    has_opponents = any(word.startswith("opp") for word in words)
    return not (words.isdisjoint(_STANDINGS) or words.isdisjoint(_PLAIN_NAMES) or is_of_games or has_opponents)


def _is_alone(row: Row) -> bool:
    return len(row.texts) - row.texts.count("") == 1


def _column_blocks(rows: Sequence[Row]) -> list[range]:
    """The runs of columns that empty columns part."""
    used = {column for row in rows if not _is_alone(row) for column, text in enumerate(row.texts) if text}
    runs = (list(run) for is_used, run in groupby(range(max(used, default=-1) + 1), used.__contains__) if is_used)
    return [range(run[0], run[-1] + 1) for run in runs]


def _texts(row: Row, block: range) -> list[str]:
    return [text for text in row.texts[block.start : block.stop] if text]


def _heads_a_table(rows: Sequence[Row], place: int, block: range) -> bool:
    """Whether these cells are three or more headings, one of them known, with no number between them."""
    texts = _texts(rows[place], block)
    words = [at for at, text in enumerate(texts) if not _is_a_figure(text)]
    if len(words) < 3 or words[-1] - words[0] >= len(words) or not any(map(role_of, texts)):
        return False
    return len(texts) - len(words) == len(list(_unheaded_ends(rows, place, block)))


def _unheaded_ends(rows: Sequence[Row], place: int, block: range) -> Iterator[int]:
    """The columns where a number stands in the header's row, with nothing beneath it."""
    below = rows[place + 1 : place + 1 + _ROWS_SAMPLED]
    for column in block:
        if _is_a_figure(rows[place].text(column)) and below and not any(row.text(column) for row in below):
            yield column


def _is_a_margin(rows: Sequence[Row], place: int, block: range, table: range) -> bool:
    """Whether a run of columns is neither more of this table nor a table of games itself."""
    for row in rows:
        texts = _texts(row, block)
        if len(texts) > 1 and not {"bid", "date"}.isdisjoint(map(role_of, texts)):
            return False
        if any("/" in text and bid_and_tricks(text) for text in texts):
            return False
    headings = _texts(rows[place], block)
    if any(map(_is_a_figure, headings)) or _are_standings(headings, _texts(rows[place], table)):
        return True
    if not headings:
        # Under a header of two rows, its headings may be in the other one.
        beside = [row for row in rows[max(place - 1, 0) : place + 2] if not _has_figures(row)]
        headings = [text for row in beside for text in _texts(row, block) if role_of(text)]
    is_filled = any(_texts(row, block) for row in rows[place + 1 :])
    return not headings or not is_filled


def _are_standings(headings: Sequence[str], of_table: Sequence[str]) -> bool:
    words, table_words = set(map(fold, headings)), set(map(fold, of_table))
    if len(words) < 2 or words <= table_words:
        return False
    table_has_both_sides = sum(role_of(text) in ("bid", *SCORES) for text in of_table) > 1
    has_points = any(role_of(text) in SCORES for text in headings) and not words.isdisjoint(_PLAIN_NAMES)
    return not words.isdisjoint(_STANDINGS) or (has_points and table_has_both_sides)
