"""Judging a sheet's games, once its own figures have shown what its columns of scores mean."""

from collections.abc import Iterator, Sequence

from spades_log.referee.findings import is_pad_wrong
from spades_log.referee.judged import JudgedGame
from spades_log.sheets.events import Chosen, is_left_to_pad, judged_by_moves, judged_whole
from spades_log.sheets.hands import ReadGame
from spades_log.sheets.headings import SCORES
from spades_log.sheets.partings import judged_with, parted, upside_down
from spades_log.sheets.readings import POINTS, TOTALS, Readings

_GAMES_SAMPLED = 10
_HANDS_SAMPLED = 30


def judged_games(games: Sequence[ReadGame], notes: list[str]) -> Iterator[tuple[ReadGame, JudgedGame]]:
    if not games:
        return
    if _stand_newest_first(games):
        notes.append("The totals run upwards, so the hands were read from the bottom.")
        games = [upside_down(game) for game in reversed(games)]
    counted_by = _column_to_count_by(games)
    by_moves = [judged_by_moves(game, counted_by) for game in games]
    readings = Readings()
    for game, judged in zip(games, by_moves, strict=True):
        readings.weigh(game.hands, judged)
    chosen = readings.chosen(_roles(games), counted_by)
    notes += readings.notes(chosen)
    if chosen.keys().isdisjoint(SCORES):
        notes.append("No Total, Score or Points was found, so there is no written score to check.")
    for game, judged in zip(games, by_moves, strict=True):
        for part in parted(game, counted_by, chosen):
            yield part, judged_whole(part, judged, chosen) if part is game else judged_with(part, counted_by, chosen)


def _roles(games: Sequence[ReadGame]) -> set[str]:
    return {role for game in games for hand in game.hands for role, _ in hand.written}


def _sample(games: Sequence[ReadGame]) -> list[ReadGame]:
    return [game._replace(hands=game.hands[:_HANDS_SAMPLED]) for game in games[:_GAMES_SAMPLED]]


def _column_to_count_by(games: Sequence[ReadGame]) -> Chosen:
    """Where tricks are to be worked out: the column, and the reading of it, that leaves the fewest findings."""
    sample = _sample([game for game in games if is_left_to_pad(game)])
    roles = [role for role in SCORES if role in _roles(sample)]
    if "total" in roles:
        return {"total": TOTALS}
    choices = [{role: POINTS if role == "points" else TOTALS} for role in roles]
    choices += [{role: TOTALS if role == "points" else POINTS} for role in roles]
    return min(
        choices, key=lambda choice: sum(len(judged_by_moves(game, choice).findings) for game in sample), default={}
    )


def _stand_newest_first(games: Sequence[ReadGame]) -> bool:
    """With no numbers to go by: no game's totals are right from the top, and every game's are from the bottom."""
    sample = [game for game in games[:_GAMES_SAMPLED] if len(game.hands) > 1]
    roles = [role for role in SCORES if role in _roles(sample)]
    if not roles or any(line.number is not None for game in sample for line in game.source.lines):
        return False
    reading = {roles[0]: TOTALS}

    def starts_right(game: ReadGame) -> bool:
        opening = game._replace(hands=game.hands[:2])
        has_totals = all(hand.written for hand in opening.hands)
        return has_totals and not is_pad_wrong(judged_with(opening, reading, reading).findings)

    return all(not starts_right(game) and starts_right(upside_down(game)) for game in sample)
