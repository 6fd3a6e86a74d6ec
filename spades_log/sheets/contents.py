"""Finding every table in a workbook, and the games in each."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from spades_log.errors import SpadesError
from spades_log.sheets.layout.columns import Layout, layouts_in
from spades_log.sheets.layout.games import SheetGame, games_in
from spades_log.sheets.layout.left_out import Region
from spades_log.sheets.layout.lines import plain_lines
from spades_log.sheets.layout.results import Bye, SheetResult, results_in, results_layouts
from spades_log.sheets.layout.shapes import lists_side_by_side, upright_shapes
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read.grid import Workbook, Worksheet
from spades_log.sheets.read.headings import SCORES, role_of

_ROWS_SEARCHED_FOR_A_HEADER = 50
_A_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"


@dataclass
class SheetContents:
    games: list[SheetGame] = field(default_factory=list)
    results: list[SheetResult] = field(default_factory=list)
    byes: list[Bye] = field(default_factory=list)
    # Each layout that was met, in words; and by worksheet, its tables.
    layouts: dict[str, None] = field(default_factory=dict)
    regions: dict[str, list[Region]] = field(default_factory=lambda: defaultdict(list))


def find_contents(book: Workbook, options: SheetOptions) -> SheetContents:
    found = SheetContents()
    for sheet in book.sheets:
        if options.roster:
            sheet.rows = options.roster.with_names_for_codes(sheet)
        if not _add_hands(found, sheet, options):
            _add_results(found, sheet, options)
    if not found.layouts:
        raise _no_header(book)
    return found


def _add_hands(found: SheetContents, sheet: Worksheet, options: SheetOptions) -> bool:
    side_names = options.setup(options.names).seating.side_names if options.names else ()
    lanes = []
    for shape in upright_shapes(sheet):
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


def _add_results(found: SheetContents, sheet: Worksheet, options: SheetOptions) -> None:
    lists = lists_side_by_side(sheet.rows)
    for table in (table for rows in lists for table in results_layouts(rows, options.names is not None)):
        found.layouts["results only"] = None
        found.regions[sheet.place].append(Region(table.header, table.rows))
        for result in results_in(sheet, table):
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
