"""What a sheet's columns of scores show: what they mean, which way up the hands stand, and where each game ends."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spades_log.referee.findings import is_pad_wrong
from spades_log.referee.pad_result import pad_winners
from spades_log.referee.results import JudgedGame
from spades_log.sheets.interpret.column_meanings import POINTS, TOTALS, Readings
from spades_log.sheets.interpret.events import Chosen, is_left_to_pad, judged_by_moves, judged_whole
from spades_log.sheets.interpret.hands import ReadGame
from spades_log.sheets.read.headings import SCORES

_GAMES_SAMPLED = 10
_HANDS_SAMPLED = 30


def judged_games(games: Sequence[ReadGame], notes: list[str]) -> Iterator[tuple[ReadGame, JudgedGame]]:
    if not games:
        return
    if _stand_newest_first(games):
        notes.append("The totals run upwards, so the hands were read from the bottom.")
        games = [reversed_game(game) for game in reversed(games)]
    counted_by = _column_to_count_by(games)
    by_moves = [judged_by_moves(game, counted_by) for game in games]
    readings = Readings()
    for game, judged in zip(games, by_moves, strict=True):
        readings.weigh(game.last_deals, judged)
    chosen = readings.chosen(_roles(games), counted_by)
    notes += readings.notes(chosen)
    if chosen.keys().isdisjoint(SCORES):
        notes.append("No Total, Score or Points was found, so there is no written score to check.")
    for game, judged in zip(games, by_moves, strict=True):
        for part in split_games(game, counted_by, chosen):
            yield part, judged_whole(part, judged, chosen) if part is game else judged_with(part, counted_by, chosen)


def _roles(games: Sequence[ReadGame]) -> set[str]:
    return {role for game in games for hand in game.hands for role, _ in hand.written}


def _sample(games: Sequence[ReadGame]) -> list[ReadGame]:
    return [game._replace(hands=game.hands[:_HANDS_SAMPLED]) for game in games[:_GAMES_SAMPLED]]


def _column_to_count_by(games: Sequence[ReadGame]) -> Chosen:
    """The column to work tricks out from, and the reading of it: whichever leaves the fewest findings."""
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
    """Whether unnumbered hands run upwards: no game's totals are right from the top, and all from the bottom."""
    if any(hand.substitutes for game in games for hand in game.hands):
        return False
    sample = [game for game in games[:_GAMES_SAMPLED] if len(game.hands) > 1]
    roles = [role for role in SCORES if role in _roles(sample)]
    if not roles or any(line.number is not None for game in sample for line in game.source.lines):
        return False
    reading = {roles[0]: TOTALS}

    def starts_right(game: ReadGame) -> bool:
        opening = game._replace(hands=game.hands[:2])
        has_totals = all(hand.written for hand in opening.hands)
        return has_totals and not is_pad_wrong(judged_with(opening, reading, reading).findings)

    return all(not starts_right(game) and starts_right(reversed_game(game)) for game in sample)


# No game is looked at further than this for its end.
_LONGEST_GAME = 60


def judged_with(game: ReadGame, counted_by: Chosen, chosen: Chosen) -> JudgedGame:
    return judged_whole(game, judged_by_moves(game, counted_by), chosen)


def split_games(game: ReadGame, counted_by: Chosen, chosen: Chosen) -> Iterator[ReadGame]:
    """The games in a run of hands: one begins after an empty row, if the totals restart or the last is over."""
    start, has_substitutes = 0, any(hand.substitutes for hand in game.hands)
    for place, hand in enumerate(() if has_substitutes else game.hands):
        if (
            hand.may_open_a_game
            and not game.hands[place - 1].is_thrown_in(game.setup)
            and 0 < place - start < _LONGEST_GAME
        ):
            run = judged_with(_part(game, start, place + 1), counted_by, chosen)
            if _last_opens_a_game(run, judged_with(_part(game, place, place + 1), counted_by, chosen)):
                yield _part(game, start, place)
                start = place
    yield _part(game, start, len(game.hands)) if start else game


def _part(game: ReadGame, start: int, stop: int) -> ReadGame:
    return game._replace(hands=game.hands[start:stop], carried_in=None if start else game.carried_in)


def _last_opens_a_game(run: JudgedGame, alone: JudgedGame) -> bool:
    """Whether the run's last hand begins another game. `alone` is that hand, judged as a first."""
    *_, before, hand = run.hands
    first = alone.hands[0]
    written = {side: total for side in run.seating.sides if (total := first.written_total(side)) is not None}
    is_won_by_pad = any(each is before and winner is not None for each, winner in pad_winners(run))
    if not hand.after_end and not is_won_by_pad:
        return bool(written) and not alone.findings and is_pad_wrong(hand.findings)
    if not written:
        return True
    from_zero = sum(abs(total) for total in written.values())
    from_last = sum(abs(total - (before.written_total(side) or 0)) for side, total in written.items())
    return not alone.findings or from_zero < from_last


def reversed_game(game: ReadGame) -> ReadGame:
    """Reverse the hands. An empty row still stands between the same two hands."""
    below = [False, *(hand.may_open_a_game for hand in reversed(game.hands))]
    hands = [replace(hand, may_open_a_game=gap) for hand, gap in zip(reversed(game.hands), below, strict=False)]
    return game._replace(hands=hands)
