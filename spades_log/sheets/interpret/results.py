"""One row of results, or a game's few rows, as its players and its end."""

from collections.abc import Sequence
from statistics import median

from spades_log.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.log.events import FORFEIT, End
from spades_log.sheets.interpret.people import names_of, resolve
from spades_log.sheets.layout.results import NOT_A_PAIR, SheetResult, SideCells
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read import values
from spades_log.sheets.roster import NotInRoster
from spades_log.text import fold, listed, quoted

_NO_WINNER = ("tie", "tied", "draw", "drawn", "d", "t", "none", "nobody")
_WON, _LOST = ("w", "win", "won"), ("l", "loss", "lost")
_FORFEITED = ("f", "ff", "forfeit", "forfeited")
# Beside games that are won with this much, 1 to 0 is no score.
_IN_THE_HUNDREDS = 100


def read_result(result: SheetResult, options: SheetOptions) -> tuple[Setup, End]:
    try:
        setup = _setup(result, options)
        seating = setup.seating
        sides = [seating.side_named(resolve(side.name, seating, bool(options.names))) for side in result.sides]
    except NotInRoster:
        raise
    except SpadesError as error:
        raise result.sheet.error(result.place, error.message) from None
    named = [(view, _winner_named(view, seating, options)) for view in result.views or [result] if view.winner]
    by_marks = _end_by_marks(result, sides, seating)
    winners = {side for _, side in named} | ({seating.side_named(by_marks.winner or "")} if by_marks else set())
    if len(winners) > 1:
        raise result.sheet.error(result.place, "This game is given to both sides. Correct one.")
    if by_marks:
        return setup, by_marks
    totals = _totals(result, sides, seating)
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
    # Each partner may have a row that names the two of them.
    distinct: dict[object, SideCells] = {}
    for place, side in enumerate(result.sides):
        is_a_team = len(values.members_of(side.name)) > 1
        key = values.name_key(side.name) if is_a_team or result.views else place
        if key not in distinct or distinct[key].score is None:
            distinct[key] = distinct.get(key, side)._replace(score=side.score)
    scores = {side.score.text if side.score else "" for side in distinct.values()}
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
        try:
            if played.score.text == NOT_A_PAIR:
                raise SpadesError("This needs both sides' scores, as in 510-320.")
            figure = values.figure(played.score.text)
            if totals.setdefault(side, figure) != figure:
                advice = (
                    "Correct one."
                    if result.views or len(values.members_of(played.name)) > 1
                    else "If everyone played alone, add --rule solo=true."
                )
                raise SpadesError(f"Partners have different scores here. {advice}")
        except SpadesError as error:
            raise result.sheet.error(played.score, error.message) from None
    if totals and len(totals) < len(seating.sides):
        lacking = [name for side, name in enumerate(seating.side_names) if side not in totals]
        raise result.sheet.error(result.place, f"There is no score for {listed(lacking)}. Fill it in; a 0 too.")
    return totals


def _end_by_marks(result: SheetResult, sides: Sequence[int], seating: Seating) -> End | None:
    """The end that W, L or F gives in the place of a score. A win is a forfeit unless the other side has its L."""
    marks = [(side, fold(played.score.text)) for side, played in zip(sides, result.sides, strict=True) if played.score]
    won, lost, forfeited = ({side for side, mark in marks if mark in words} for words in (_WON, _LOST, _FORFEITED))
    if not (won or lost or forfeited):
        return None
    winners = won or set(seating.sides) - lost - forfeited
    if len(winners) != 1 or winners & (lost | forfeited):
        message = "These marks show no one winner. Write W for the winner, and F for a side that forfeits."
        raise result.sheet.error(result.place, f"{message} If nobody won, empty both cells.")
    return End(seating.side_names[winners.pop()], None if lost else FORFEIT)


def _partners_opposite(players: Sequence[SideCells], solo: bool) -> Sequence[SideCells]:
    """Put the players in seat order. Where four each have a score, those who share one are partners."""
    scores = [played.score.text if played.score else None for played in players]
    if solo or len(players) != 4 or scores.count(scores[0]) != 2:
        return players
    partner = scores.index(scores[0], 1)
    one, other = (played for place, played in enumerate(players) if place not in (0, partner))
    return [players[0], one, players[partner], other]


def _is_a_forfeit(written: str, seating: Seating) -> bool:
    return fold(written) in _FORFEITED and not seating.is_player(written)


def _winner_named(result: SheetResult, seating: Seating, options: SheetOptions) -> int | None:
    """The side in the Winner cell: by name, or by the heading over the name, as in `Team 1` or just `1`."""
    assert result.winner is not None
    written = fold(result.winner.text)
    sides = [seating.side_named(resolve(side.name, seating, bool(options.names))) for side in result.sides]
    if written in _NO_WINNER and not seating.is_player(written):
        return None
    if written in _WON + _LOST + _FORFEITED and len(seating.sides) == 2 and not seating.is_player(written):
        return sides[0] if written in _WON else seating.other_sides(sides[0])[0]
    is_a_player = seating.is_player(written)
    for side, played in zip(sides, result.sides, strict=True):
        heading = fold(played.heading)
        if heading and not is_a_player and written.replace(" ", "") in (heading.replace(" ", ""), heading.split()[-1]):
            return side
    try:
        return seating.side_named(resolve(written, seating, named_by_user=False))
    except SpadesError:
        message = f"The winner {quoted(result.winner.text)} is not {listed(seating.side_names, 'or')}. Check the name."
        raise result.sheet.error(result.winner, message) from None
