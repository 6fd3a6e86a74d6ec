"""The geometry of the page's score chart."""

from dataclasses import dataclass
from typing import NamedTuple

from spades_log.game.bidding import show_bid
from spades_log.game.record import GameRecord
from spades_log.game.seating import SIDES

WIDTH, HEIGHT = 420, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 16, 16, 26


class Mark(NamedTuple):
    """`kind` is penalty, made or failed."""

    x: float
    y: float
    side: int
    kind: str
    title: str


@dataclass
class Chart:
    lines: list[str]
    marks: list[Mark]
    levels: list[tuple[float, int]]
    hands: list[tuple[float, int]]
    target_y: float
    width: int = WIDTH
    height: int = HEIGHT
    left: int = _LEFT


def chart_of(record: GameRecord) -> Chart | None:
    scored = [hand for hand in record.hands if hand.scores]
    if not scored:
        return None
    points = [(0, scored[0].before.totals), *((hand.number, hand.after.totals) for hand in scored)]
    figures = [0, record.rules.target, *(total for _, totals in points for total in totals)]
    low, high, last = min(figures), max(figures), scored[-1].number
    step = next(
        size * 10**power for power in range(1, 20) for size in (1, 2, 5) if (high - low) / (size * 10**power) <= 7
    )

    def x(hand: int) -> float:
        return round(_LEFT + (WIDTH - _LEFT - _RIGHT) * hand / last, 1)

    def y(total: int) -> float:
        return round(_TOP + (HEIGHT - _TOP - _BOTTOM - 8) * (high - total) / (high - low), 1)

    marks = []
    for hand in scored:
        for side, score in enumerate(hand.scores or ()):
            here = [
                ("made" if nil.made else "failed", f"{record.seating.players[nil.seat]}'s {show_bid(0, nil.blind)}")
                for nil in score.outcome.nils
            ]
            here = [(kind, f"{what} {kind}") for kind, what in here]
            here += [("penalty", f"{record.seating.sides[side]} lost {-score.penalty_points} for bags")] * bool(
                score.penalties
            )
            for place, (kind, what) in enumerate(here):
                marks.append(
                    Mark(
                        x(hand.number),
                        y(hand.after.totals[side]) - 15 * place,
                        side,
                        kind,
                        f"Hand {hand.number}: {what}",
                    )
                )
    return Chart(
        [" ".join(f"{x(hand)},{y(totals[side])}" for hand, totals in points) for side in SIDES],
        marks,
        [(y(level), level) for level in range(-(-low // step) * step, high + 1, step)],
        [(x(hand), hand) for hand in range(1, last + 1, last // 15 + 1)],
        y(record.rules.target),
    )
