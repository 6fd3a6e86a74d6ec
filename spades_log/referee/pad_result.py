"""The result by the pad, which is the one that the table went home with."""

from collections.abc import Iterator

from spades_log.log.events import End
from spades_log.log.marks import NAMED_WINNER
from spades_log.referee.results import JudgedGame, JudgedHand

AS_AGREED = "as the pad had it"


def pad_winners(game: JudgedGame) -> Iterator[tuple[JudgedHand, int | None]]:
    """Each hand that has a score or a figure on the pad, and who has won after it if the pad is believed."""
    errors = [0 for _ in game.seating.sides]
    for hand in game.hands:
        for side in game.seating.sides:
            error, points = hand.pad_error(side), hand.written_points(side)
            if error is not None:
                errors[side] = error
            elif points is not None:
                errors[side] += points - (hand.scores[side].points if hand.scores else 0)
        if hand.scores or hand.pad:
            totals = tuple(total + error for total, error in zip(hand.after.totals, errors, strict=True))
            yield hand, hand.after._replace(totals=totals).decided(game.rules).winner


def agreed_end(game: JudgedGame) -> End | None:
    """The event that would let the pad's result stand, where the pad has a winner and the true score has none."""
    if game.finished or not game.hands:
        return None
    named = (game.timeline.game.meta or {}).get(NAMED_WINNER)
    if named in game.seating.side_names:
        return End(named, AS_AGREED)
    if not game.hands[-1].pad:
        return None
    *_, (_, winner) = pad_winners(game)
    return None if winner is None else End(game.seating.side_names[winner], AS_AGREED)
