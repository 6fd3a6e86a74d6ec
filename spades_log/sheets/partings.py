"""Where hands have no numbers, only their scores show which way up they stand, and which empty rows part games."""

from collections.abc import Iterator
from dataclasses import replace

from spades_log.referee.agreed import pad_winners
from spades_log.referee.findings import is_pad_wrong
from spades_log.referee.judged import JudgedGame
from spades_log.sheets.events import Chosen, judged_by_moves, judged_whole
from spades_log.sheets.hands import ReadGame

# No game is looked at further than this for its end.
_LONGEST_GAME = 60


def judged_with(game: ReadGame, counted_by: Chosen, chosen: Chosen) -> JudgedGame:
    return judged_whole(game, judged_by_moves(game, counted_by), chosen)


def parted(game: ReadGame, counted_by: Chosen, chosen: Chosen) -> Iterator[ReadGame]:
    """The games in a run of hands: one begins after an empty row, if the totals restart or the last is over."""
    start = 0
    for place, hand in enumerate(game.hands):
        if hand.may_open_a_game and 0 < place - start < _LONGEST_GAME:
            run = judged_with(_part(game, start, place + 1), counted_by, chosen)
            if _last_opens_a_game(run, judged_with(_part(game, place, place + 1), counted_by, chosen)):
                yield _part(game, start, place)
                start = place
    yield _part(game, start, len(game.hands)) if start else game


def _part(game: ReadGame, start: int, stop: int) -> ReadGame:
    return game._replace(hands=game.hands[start:stop], carried_in=None if start else game.carried_in)


def _last_opens_a_game(run: JudgedGame, alone: JudgedGame) -> bool:
    """`alone` is the run's last hand, judged as a first."""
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


def upside_down(game: ReadGame) -> ReadGame:
    """An empty row still stands between the same two hands."""
    below = [False, *(hand.may_open_a_game for hand in reversed(game.hands))]
    hands = [replace(hand, may_open_a_game=gap) for hand, gap in zip(reversed(game.hands), below, strict=False)]
    return game._replace(hands=hands)
