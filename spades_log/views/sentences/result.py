"""One game's result, in a few lines for a group chat."""

from spades_log.log.dates import long_date
from spades_log.messages.scores import describe_result
from spades_log.referee.results import JudgedGame


def result_lines(game: JudgedGame) -> list[str]:
    day = game.timeline.game.date
    lines = [f"♠ Spades, {long_date(day)}" if day else "♠ Spades", game.seating.title, describe_result(game)]
    for hand in game.hands:
        if hand.scores and not game.is_winner_in_doubt:
            lines.append(f"After hand {hand.number}: {' to '.join(map(str, hand.after.totals))}")
    return lines
