"""Finding every table in a workbook, and the games in each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from spades_log.errors import SpadesError
from spades_log.sheets.layout.columns import Layout, layouts_in
from spades_log.sheets.layout.games import SheetGame, games_in
from spades_log.sheets.layout.left_out import Region
from spades_log.sheets.layout.lines import plain_lines
from spades_log.sheets.layout.result_rows import Bye, SheetResult, results_in
from spades_log.sheets.layout.results import ResultsLayout, results_layouts
from spades_log.sheets.layout.score_grids import (
    ScorePad,
    check_are_final_scores,
    grid_layouts,
    is_a_pad,
    is_a_pad_by_rounds,
    score_pad,
)
from spades_log.sheets.layout.shapes import lists_side_by_side, upright_shapes
from spades_log.sheets.layout.strays import without_margins
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read.grid import Row, Workbook, Worksheet
from spades_log.sheets.read.headings import SCORES, role_of

_ROWS_SEARCHED_FOR_A_HEADER = 50
_A_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"


@dataclass
class SheetContents:
    games: list[SheetGame] = field(default_factory=list)
    results: list[SheetResult] = field(default_factory=list)
    pads: list[ScorePad] = field(default_factory=list)
    byes: list[Bye] = field(default_factory=list)
    # Each layout that was met, in words; and by worksheet, its tables.
    layouts: dict[str, None] = field(default_factory=dict)
    regions: dict[str, list[Region]] = field(default_factory=lambda: defaultdict(list))


def find_contents(book: Workbook, options: SheetOptions) -> SheetContents:
    found = SheetContents()
    trimmed = []
    for sheet in book.sheets:
        if options.roster:
            sheet.rows = options.roster.with_names_for_codes(sheet)
        rows = without_margins(sheet.rows)
        trimmed.append((sheet, rows))
        if not _add_hands(found, sheet, rows, options):
            _add_results(found, sheet, rows, options)
    if not found.layouts:
        # These headers say little. Beside a worksheet of games, such a table is more likely a summary, or the dues.
        for sheet, rows in trimmed:
            if not _add_results(found, sheet, rows, options, loosely=True):
                _add_score_grids(found, sheet, rows)
    if not found.layouts:
        raise _no_header(book)
    return found


def _add_hands(found: SheetContents, sheet: Worksheet, rows: Sequence[Row], options: SheetOptions) -> bool:
    side_names = options.setup(options.names).seating.side_names if options.names else ()
    lanes = []
    for shape in upright_shapes(sheet, rows):
        by_lane: dict[int, list[Layout]] = defaultdict(list)
        for layout in layouts_in(sheet, shape.rows, side_names):
            by_lane[layout.lane].append(layout)
            found.regions[sheet.place].append(Region(layout.header, layout.rows))
        for layouts in by_lane.values():
            lines, is_newest_first = plain_lines(sheet, layouts)
            how = [*shape.how, "newest first"] if is_newest_first else shape.how
            for layout in layouts:
                is_unfolded = "hands across the columns" in how
                found.layouts[", ".join(how if is_unfolded else [layout.description, *how])] = None
            lanes.append(games_in(sheet, lines, has_redeals=bool(options.rules.get("min_total"))))
    games = [game for lane in lanes for game in lane]
    if len(lanes) > 1:
        # Games side by side are read as a page is: across, and then down.
        games.sort(key=lambda game: min(line.place.row for line in game.lines))
    found.games += games
    return bool(lanes)


def _add_results(
    found: SheetContents, sheet: Worksheet, rows: Sequence[Row], options: SheetOptions, loosely: bool = False
) -> bool:
    players_are_named = options.names is not None
    layouts = [
        each for of_list in lists_side_by_side(rows) for each in results_layouts(of_list, players_are_named, loosely)
    ]
    for layout in layouts:
        if is_a_pad(layout) if loosely else is_a_pad_by_rounds(layout):
            _add_pad(found, sheet, layout)
        else:
            _add_list(found, sheet, layout)
    return bool(layouts)


def _add_score_grids(found: SheetContents, sheet: Worksheet, rows: Sequence[Row]) -> None:
    for layout in (each for of_list in lists_side_by_side(rows) for each in grid_layouts(of_list)):
        if is_a_pad(layout):
            _add_pad(found, sheet, layout)
        else:
            check_are_final_scores(sheet, layout)
            _add_list(found, sheet, layout)


def _add_pad(found: SheetContents, sheet: Worksheet, layout: ResultsLayout) -> None:
    found.layouts["a row of scores for each hand"] = None
    found.regions[sheet.place].append(Region(layout.header, layout.rows))
    found.pads.append(score_pad(sheet, layout))


def _add_list(found: SheetContents, sheet: Worksheet, layout: ResultsLayout) -> None:
    found.layouts["results only"] = None
    found.regions[sheet.place].append(Region(layout.header, layout.rows))
    for result in results_in(sheet, layout):
        if isinstance(result, Bye):
            found.byes.append(result)
        else:
            found.results.append(result)


def _no_header(book: Workbook) -> SpadesError:
    hands = "Hand, Ann bid, Ann tricks, Ann total, Bob bid, Bob tricks, Bob total"
    examples = f"such as: {hands}. For results alone: Date, Team 1, Team 2, Score 1, Score 2."
    for sheet in book.sheets:
        for row in sheet.rows[:_ROWS_SEARCHED_FOR_A_HEADER]:
            roles = {role_of(text) for text in row.texts}
            if len(row.texts) < 2 or roles == {None}:
                continue
            if "hand" in roles and any(re.match(_A_DATE, text) for below in sheet.rows[:5] for text in below.texts[2:]):
                advice = "A spreadsheet turns 7/8 into a date. Format the columns as text, and type them again."
                return sheet.error(row.place, f"Beneath this header are dates, and no bids. {advice}")
            if "bid" in roles and roles.isdisjoint(["tricks", *SCORES]):
                return sheet.error(row.place, f"This header has no tricks or score column. Hands need one, {examples}")
            if "bid" not in roles and not roles.isdisjoint(["hand", "round", "tricks"]) and "winner" not in roles:
                return sheet.error(row.place, f"This header has no bid column. Hands need their bids, {examples}")
            if "bid" not in roles and not roles.isdisjoint(["winner", *SCORES]):
                return sheet.error(
                    row.place, f"This header does not show which games and sides these are. Use one {examples}"
                )
    place = book.sheets[0].place if book.sheets else None
    return SpadesError(f"No header of bids or results was found. A sheet needs one, {examples}", place)
