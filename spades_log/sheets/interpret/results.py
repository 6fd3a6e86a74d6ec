"""One row of results, or a game's few rows, as its players and its end."""

from collections.abc import Sequence
from statistics import median

from spades_log.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.log.events import FORFEIT, End
from spades_log.sheets.interpret.people import names_of, resolve
from spades_log.sheets.layout.result_rows import NOT_A_PAIR, SheetResult, SideCells, score_text
from spades_log.sheets.layout.results import ScoreOrder
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read import values
from spades_log.sheets.read.cell_errors import ErrorCollector, combined
from spades_log.sheets.read.grid import Cell
from spades_log.sheets.read.values import FORFEITED, LOST, WON
from spades_log.sheets.roster import NotInRoster
from spades_log.text import fold, listed, quoted

_NO_WINNER = ("tie", "tied", "draw", "drawn", "d", "t", "none", "nobody")
# Beside games that are won with this much, 1 to 0 is no score.
_IN_THE_HUNDREDS = 100


def read_result(result: SheetResult, options: SheetOptions) -> tuple[Setup, End]:
    problems = ErrorCollector(_unreadable_scores(result))
    try:
        setup = _setup(result, options)
        seating = setup.seating
        sides = [seating.side_named(resolve(side.name, seating, bool(options.names))) for side in result.sides]
    except NotInRoster:
        raise
    except SpadesError as error:
        raise combined([result.sheet.error(result.place, error.message), *problems.errors]) from None
    named: list[tuple[SheetResult, int | None]] = []
    for view in result.views or [result]:
        with problems:
            if view.winner:
                named.append((view, _side_named(view, view.winner, seating, options)))
    winners = {side for _, side in named}
    with problems:
        winners |= _winners_by_loser(result, winners, seating, options)
    problems.raise_any()
    by_marks = _end_by_marks(result, sides, seating)
    if by_marks:
        winners.add(seating.side_named(by_marks.winner or ""))
    if len(winners) > 1:
        raise result.sheet.error(result.place, "This game is given to both sides. Correct one.")
    if by_marks:
        return setup, by_marks
    totals = _in_sides_order(result, _totals(result, sides, seating), sides, winners)
    if winners:
        winner = winners.pop()
    elif result.first_side_won or not totals:
        winner = sides[0]
    else:
        standing = Standing.at_start(seating)._replace(totals=tuple(totals[side] for side in seating.sides))
        winner = standing.highest(seating.sides)
    if winner is not None and any(view.winner and _is_a_forfeit(view.winner.text, seating) for view, _ in named):
        return setup, End(seating.side_names[winner], FORFEIT)
    by_name = {seating.side_names[side]: totals[side] for side in sorted(totals)}
    return setup, End(None if winner is None else seating.side_names[winner], totals=by_name or None)


def _unreadable_scores(result: SheetResult) -> list[SpadesError]:
    """The faults of a row's cells of scores. Beside W, L or F, the other cell may say anything."""
    cells = [side.score for side in result.sides if side.score]
    if any(fold(cell.text) in WON + LOST + FORFEITED for cell in cells):
        return []
    problems = ErrorCollector()
    for cell in cells:
        with problems:
            if cell.text == NOT_A_PAIR:
                raise result.sheet.error(cell.with_text(""), "This needs both sides' scores, as in 510-320.")
            values.read_score(result.sheet, cell)
    return problems.errors


def _winners_by_loser(
    result: SheetResult, winners: set[int | None], seating: Seating, options: SheetOptions
) -> set[int | None]:
    """The winner that the Loser cell shows, if it shows one."""
    if result.loser is None:
        return set()
    loser = _side_named(result, result.loser, seating, options, "loser")
    if loser is not None and loser in winners:
        raise result.sheet.error(result.loser, f"{quoted(result.loser.text)} is the winner too. Correct one.")
    return set(seating.other_sides(loser)) if loser is not None and len(seating.sides) == 2 else set()


def _in_sides_order(
    result: SheetResult, totals: dict[int, int], sides: Sequence[int], winners: set[int | None]
) -> dict[int, int]:
    """Give each side its own score, where the columns go by who won."""
    if result.score_order is ScoreOrder.BY_SIDE or len(set(totals.values())) < 2:
        return totals
    first, second = sides
    if result.score_order is ScoreOrder.WINNER_HIGHER:
        return {first: max(totals.values()), second: min(totals.values())}
    if not winners - {None}:
        raise result.sheet.error(result.place, "This row has a winning score, but no winner. Name one under Winner.")
    return totals if first in winners else {first: totals[second], second: totals[first]}


def as_forfeits(ends: Sequence[End]) -> dict[int, End]:
    """By place, the forfeit that each 1 to 0 stands for, if the other games' scores are in the hundreds."""
    scores = {place: sorted(end.totals.values()) for place, end in enumerate(ends) if end.totals}
    real = [totals[-1] for totals in scores.values() if totals != [0, 1]]
    if not real or median(real) < _IN_THE_HUNDREDS:
        return {}
    return {place: End(ends[place].winner, FORFEIT) for place, totals in scores.items() if totals == [0, 1]}


def _setup(result: SheetResult, options: SheetOptions) -> Setup:
    if not all(side.name for side in result.sides):
        raise SpadesError("This row has a score with no name beside it. Fill the name in.")
    if options.names:
        return options.setup(options.names)
    if len(result.sides) == 1:
        raise SpadesError(f"Only {result.sides[0].name} has a score in this game. Fill in the other's; a 0 too.")
    # Each partner may have a row that names the two of them.
    distinct: dict[object, SideCells] = {}
    for place, side in enumerate(result.sides):
        is_a_team = len(values.members_of(side.name)) > 1
        key = values.name_key(side.name) if is_a_team or result.views else place
        if key not in distinct or distinct[key].score is None:
            distinct[key] = distinct.get(key, side)._replace(score=side.score)
    scores = set(map(score_text, distinct.values()))
    is_a_row_each = not any(side.heading for side in result.sides)
    if is_a_row_each and len(distinct) == 4 and len(scores) == 1 and not options.rules.get("solo"):
        raise SpadesError("All four have the same score, so it does not show who are partners. Add a Partner column.")
    in_seats = _partners_opposite(list(distinct.values()), options.rules.get("solo", False))
    return options.setup(names_of([side.name for side in in_seats], options))


def _totals(result: SheetResult, sides: Sequence[int], seating: Seating) -> dict[int, int]:
    totals: dict[int, int] = {}
    for side, played in zip(sides, result.sides, strict=True):
        if played.score is None:
            continue
        figure = values.read_score(result.sheet, played.score)
        if totals.setdefault(side, figure) != figure:
            is_a_team = result.views or len(values.members_of(played.name)) > 1
            advice = "Correct one." if is_a_team else "If everyone played alone, add --rule solo=true."
            raise result.sheet.error(played.score, f"Partners have different scores here. {advice}")
    if totals and len(totals) < len(seating.sides):
        lacking = [name for side, name in enumerate(seating.side_names) if side not in totals]
        raise result.sheet.error(result.place, f"There is no score for {listed(lacking)}. Fill it in; a 0 too.")
    return totals


def _end_by_marks(result: SheetResult, sides: Sequence[int], seating: Seating) -> End | None:
    """The end that W, L or F gives in the place of a score. A win is a forfeit unless the other side has its L."""
    marks = [(side, fold(played.score.text)) for side, played in zip(sides, result.sides, strict=True) if played.score]
    won, lost, forfeited = ({side for side, mark in marks if mark in words} for words in (WON, LOST, FORFEITED))
    if not (won or lost or forfeited):
        return None
    winners = won or set(seating.sides) - lost - forfeited
    if len(winners) != 1 or winners & (lost | forfeited):
        message = "These marks show no one winner. Write W for the winner, and F for a side that forfeits."
        raise result.sheet.error(result.place, f"{message} If nobody won, empty both cells.")
    return End(seating.side_names[winners.pop()], None if lost else FORFEIT)


def _partners_opposite(players: Sequence[SideCells], solo: bool) -> Sequence[SideCells]:
    """Put the players in seat order. Where four each have a score, those who share one are partners."""
    scores = [score_text(played) for played in players]
    if solo or len(players) != 4 or scores.count(scores[0]) != 2:
        return players
    partner = scores.index(scores[0], 1)
    one, other = (played for place, played in enumerate(players) if place not in (0, partner))
    return [players[0], one, players[partner], other]


def _is_a_forfeit(written: str, seating: Seating) -> bool:
    return fold(written) in FORFEITED and not seating.is_player(written)


def _side_named(
    result: SheetResult, cell: Cell, seating: Seating, options: SheetOptions, role: str = "winner"
) -> int | None:
    """The side in a Winner or Loser cell: by name, or by the heading over the name, as in `Team 1` or `1`."""
    written = fold(values.without_marks(cell.text) if not seating.is_player(cell.text) else cell.text)
    sides = [seating.side_named(resolve(side.name, seating, bool(options.names))) for side in result.sides]
    if written in _NO_WINNER and not seating.is_player(written):
        return None
    if written in WON + LOST + FORFEITED and len(seating.sides) == 2 and not seating.is_player(written):
        return sides[0] if written in WON else seating.other_sides(sides[0])[0]
    is_a_player = seating.is_player(written)
    for side, played in zip(sides, result.sides, strict=True):
        heading = fold(played.heading)
        if heading and not is_a_player and written.replace(" ", "") in (heading.replace(" ", ""), heading.split()[-1]):
            return side
    try:
        return seating.side_named(resolve(written, seating, named_by_user=False))
    except SpadesError:
        message = f"The {role} {quoted(cell.text)} is not {listed(seating.side_names, 'or')}. Check the name."
        raise result.sheet.error(cell, message) from None
