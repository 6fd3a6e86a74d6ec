"""A pad with scores and no bids, read as each game's result: whether its figures are totals or points, and who won."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.rules.house_rules import POINTS_A_TRICK
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.sheets.interpret.column_meanings import POINTS, TOTALS
from spades_log.sheets.interpret.results import read_result
from spades_log.sheets.layout.result_rows import SheetResult, SideCells, score_text
from spades_log.sheets.layout.score_grids import ScorePad, column_sum
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read import values
from spades_log.sheets.read.cell_errors import ErrorCollector
from spades_log.text import listed, quoted

# Our own bound on what a side gains or loses in one hand: a Blind Nil, and every trick bid.
_MOST_IN_A_HAND = 340
# A hand seldom changes a score by less than a trick's points. Points that are taken for totals often seem to.
_MOST_SMALL_CHANGES = 1 / 4


class PadResults(NamedTuple):
    results: list[SheetResult]
    refused: list[SpadesError]
    # The games that nobody has won yet. They have no result to keep.
    unfinished: list[SpadesError]
    note: str | None


class _PadGame(NamedTuple):
    hands: Sequence[SheetResult]
    setup: Setup
    # By hand, and then by side.
    figures: Sequence[tuple[int, ...]]

    def totals(self, meaning: str) -> list[tuple[int, ...]]:
        if meaning == TOTALS:
            return list(self.figures)
        return list(zip(*map(accumulate, zip(*self.figures, strict=True)), strict=True))

    def hand_that_ends_it(self, meaning: str) -> int | None:
        """The place of the first hand after which the game is won."""
        start = Standing.at_start(self.setup.seating)
        for place, totals in enumerate(self.totals(meaning)):
            hands = self.hands[place].hand_number or place + 1
            if start._replace(totals=totals, hands=hands).decided(self.setup.rules).winner is not None:
                return place
        return None

    def changes(self, meaning: str) -> list[list[int]]:
        """What each hand does to each side's score."""
        totals = [(0,) * len(self.figures[0]), *self.totals(meaning)]
        return [[now - before for before, now in zip(*pair, strict=True)] for pair in pairwise(totals)]

    def changes_too_large(self, meaning: str) -> int:
        return sum(abs(change) > _MOST_IN_A_HAND for hand in self.changes(meaning) for change in hand)

    def fits(self, meaning: str) -> bool:
        sizes = [abs(change) for hand in self.changes(meaning) for change in hand]
        small = sum(size < POINTS_A_TRICK for size in sizes)
        is_likely = not self.changes_too_large(meaning) and small <= _MOST_SMALL_CHANGES * len(sizes)
        return is_likely and self.hand_that_ends_it(meaning) in (None, len(self.figures) - 1)


def read_pad(pad: ScorePad, options: SheetOptions) -> PadResults:
    """Give each finished game's last totals as its result."""
    games, refused = [], list[SpadesError]()
    for hands in pad.games:
        problems = ErrorCollector()
        with problems:
            if played := _played_hands(hands, pad.role):
                games.append(_read_game(played, options))
        refused += problems.as_one()
    if not games:
        return PadResults([], refused, [], None)
    meaning = _meaning(games, pad)
    results, unfinished = [], list[SpadesError]()
    for game in games:
        problems = ErrorCollector()
        with problems:
            if result := _result(game, meaning, pad):
                results.append(result)
            else:
                unfinished.append(_unfinished(game, meaning))
        refused += problems.as_one()
    how = "running totals" if meaning == TOTALS else "each hand's points, and added up"
    note = f"The scores were read as {how}. With no bids, only the result is kept, and no hand is checked."
    return PadResults(results, refused, unfinished, note)


def _played_hands(hands: Sequence[SheetResult], role: str | None) -> list[SheetResult]:
    """Leave out the hands to come, which formulas fill with zeros or with the last totals."""
    played = list(hands)
    while played:
        scores = [score_text(side) for side in played[-1].sides]
        is_repeated = len(played) > 1 and role != "points" and scores == list(map(score_text, played[-2].sides))
        if not is_repeated and set(scores) - {"", "0"}:
            break
        played.pop()
    return played


def _read_game(hands: Sequence[SheetResult], options: SheetOptions) -> _PadGame:
    sheet, problems = hands[0].sheet, ErrorCollector()
    names = list(dict.fromkeys(side.name for hand in hands for side in hand.sides))
    for hand in hands:
        cells = {side.name: side.score for side in hand.sides}
        for name in names:
            with problems:
                if (cell := cells.get(name)) is None:
                    raise sheet.error(hand.place, f"There is no score for {name}. Fill it in; a 0 too.")
                values.read_score(sheet, cell)
    for before, hand in pairwise(hands):
        if hand.hand_number and before.hand_number and hand.hand_number <= before.hand_number:
            advice = "Put the hands in order, and start each game at 1."
            message = f"Hand {hand.hand_number} follows hand {before.hand_number}. {advice}"
            problems.errors.append(sheet.error(hand.place, message))
    problems.raise_any()
    # Four players' partners show in the hand whose scores differ most.
    clearest = max(hands, key=lambda hand: len(set(map(score_text, hand.sides))))
    setup, _ = read_result(clearest._replace(winner=None), options)
    seated = options._replace(names=setup.seating.names)
    figures = []
    for hand in hands:
        with problems:
            _, end = read_result(hand._replace(winner=None), seated)
            figures.append(tuple((end.totals or {}).values()))
    problems.raise_any()
    return _PadGame(hands, setup, figures)


def _meaning(games: Sequence[_PadGame], pad: ScorePad) -> str:
    """Whether the figures are running totals or each hand's points: by their heading, or by which alone fits."""
    fitting = {meaning: sum(game.fits(meaning) for game in games) for meaning in (TOTALS, POINTS)}
    if pad.role in ("total", "final", "points") or all(len(game.hands) == 1 for game in games):
        # People head either with either word, so the heading gives way to figures that plainly are the other.
        headed, other = (POINTS, TOTALS) if pad.role == "points" else (TOTALS, POINTS)
        return other if fitting[other] > fitting[headed] and _ends_the_games(games, other) else headed
    if fitting[TOTALS] != fitting[POINTS]:
        return max(fitting, key=fitting.__getitem__)
    if fitting[TOTALS]:
        likely = [meaning for meaning in fitting if all(_has_total_row(game, meaning, pad) for game in games)]
    else:
        # Neither fits. The nearer one shows which cells are at fault.
        too_large = {meaning: sum(game.changes_too_large(meaning) for game in games) for meaning in fitting}
        likely = [meaning for meaning in fitting if too_large[meaning] == min(too_large.values())]
    if len(likely) == 1:
        return likely[0]
    first = games[0].hands[0]
    name = first.sides[0].name
    advice = (
        f"Say which in the headings: {quoted(name + ' total')} for a running total, "
        f"or {quoted(name + ' points')} for each hand's points."
    )
    raise first.sheet.error(first.place, f"These scores could be running totals, or each hand's points. {advice}")


def _ends_the_games(games: Sequence[_PadGame], meaning: str) -> bool:
    """Whether each game is won in its last hand. The last of several may be unfinished."""
    return all(game.hand_that_ends_it(meaning) == len(game.hands) - 1 for game in games[:-1] or games)


def _has_total_row(game: _PadGame, meaning: str, pad: ScorePad) -> bool:
    """Whether a row beneath the game has the totals that this meaning ends it with."""
    row = pad.total_rows.get(game.hands[-1].place.row)
    written = {values.maybe_score(score_text(side)) for side in row.sides} if row else None
    return written == set(game.totals(meaning)[-1]) and _ends_the_games([game], meaning)


def _result(game: _PadGame, meaning: str, pad: ScorePad) -> SheetResult | None:
    """The last hand, with the final totals in the place of its figures. None if nobody has won."""
    last = game.hands[-1]
    ErrorCollector(_faults(game, meaning)).raise_any()
    winners = [hand.winner for hand in game.hands if hand.winner]
    winner = last.winner if len(winners) == 1 else None
    if game.hand_that_ends_it(meaning) is None and winner is None:
        return None
    sides = [
        SideCells(side.name, side.heading, side.score.with_text(str(column_sum(game.hands, side.name))))
        if meaning == POINTS and side.score
        else side
        for side in last.sides
    ]
    if total_row := pad.total_rows.get(last.place.row):
        _check_total_row(total_row, game, sides)
    cells = [cell for hand in game.hands for cell in hand.cells if cell not in winners or cell == winner]
    date = next((hand.date for hand in game.hands if hand.date), None)
    return last._replace(place=game.hands[0].place, date=date, sides=sides, winner=winner, cells=cells)


def _faults(game: _PadGame, meaning: str) -> list[SpadesError]:
    """What would make the last totals a wrong result."""
    sheet, names = game.hands[0].sheet, game.setup.seating.side_names
    numbers = [0, *(hand.hand_number for hand in game.hands)]
    faults: list[SpadesError] = []
    for hand, changes, (before, number) in zip(game.hands, game.changes(meaning), pairwise(numbers), strict=True):
        hands_since = number - before if number and before is not None else 1
        if hands_since > 1 and meaning == POINTS and before:
            faults.append(sheet.error(hand.place, f"Hand {before + 1} is missing, so the points can't be added up."))
        for name, change in zip(names, changes, strict=True):
            if abs(change) > _MOST_IN_A_HAND * hands_since:
                message = (
                    f"{name}'s score moves by {change:+,} here, too much for one hand. Check this row and the last."
                )
                faults.append(sheet.error(hand.place, message))
    end = game.hand_that_ends_it(meaning)
    if not faults and end is not None and end < len(game.hands) - 1:
        message = f"The game is won here, {_describe(game, game.totals(meaning)[end])}, but more hands follow."
        advice = "If you play to more, say so, as with --rule target=750. If they are a new game, number them from 1."
        faults.append(sheet.error(game.hands[end].place, f"{message} {advice}"))
    return faults


def _check_total_row(total_row: SheetResult, game: _PadGame, finals: Sequence[SideCells]) -> None:
    """Refuse a Total that is neither the final score nor its column's sum, as when bags have been taken off."""
    final_of = {side.name: values.maybe_score(score_text(side)) for side in finals}
    problems = ErrorCollector()
    for side in total_row.sides:
        written, final = values.maybe_score(score_text(side)), final_of.get(side.name)
        if side.score and final is not None and written not in (None, final, column_sum(game.hands, side.name)):
            message = f"This total is {written}, but {side.name}'s hands come to {final}."
            advice = "Correct one, or put any bag penalty into its hand."
            problems.errors.append(total_row.sheet.error(side.score, f"{message} {advice}"))
    problems.raise_any()


def _unfinished(game: _PadGame, meaning: str) -> SpadesError:
    standing, target = _describe(game, game.totals(meaning)[-1]), game.setup.rules.target
    message = (
        f"This game stops at {standing}, short of {target}. With no bid column, only a finished game can be kept. "
        "If it is over, name who won in a Winner column, or give your target, as with --rule target=300."
    )
    return game.hands[-1].sheet.error(game.hands[-1].place, message)


def _describe(game: _PadGame, totals: Sequence[int]) -> str:
    return listed(f"{name} {total}" for name, total in zip(game.setup.seating.side_names, totals, strict=True))
