"""What the Score, Points and Bags columns mean, judged by which reading fits more of the sheet's rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from spades_log.game.record import GameRecord
from spades_log.game.scoring import SideScore, bag_penalties
from spades_log.sheets.hands import ReadHand

TOTALS, POINTS = "a running total", "each hand's points"
NO_BAGS, NO_PENALTY = "each hand's points without its bags", "each hand's points before any penalty"
CARRIED, NEW, EVER = "the running count", "each hand's bags", "all the bags so far"


HAND_POINTS = (POINTS, NO_PENALTY, NO_BAGS)


def left_out(reading: str, score: SideScore) -> int:
    """The part of a hand's points that a column with this reading leaves to the total."""
    return {NO_PENALTY: score.penalty_points, NO_BAGS: score.penalty_points + score.bag_points}.get(reading, 0)


class Readings:
    def __init__(self) -> None:
        self._fits: dict[str, Counter[str]] = defaultdict(Counter)
        self._distance: dict[str, Counter[str]] = defaultdict(Counter)
        self._rows: Counter[str] = Counter()

    def weigh(self, hands: Sequence[ReadHand], record: GameRecord) -> None:
        """Compare a game's written figures with its true ones. A step is enough, so one slip spoils one row."""
        previous: dict[tuple[str, int], int] = {}
        for hand, judged in zip(hands, record.hands, strict=True):
            for (role, side), (figure, _) in hand.written.items():
                if not judged.scores:
                    continue
                score = judged.scores[side]
                if role == "bags":
                    ever = previous.get((role, side), 0) + score.new_bags
                    carried = (score.bags, bag_penalties(record.rules, ever)[1])
                    due = {CARRIED: carried, NEW: (score.new_bags,), EVER: (ever,)}
                else:
                    stepped = previous.get((role, side), judged.before.totals[side]) + score.points
                    due = {
                        TOTALS: (stepped, judged.after.totals[side]),
                        **{r: (score.points - left_out(r, score),) for r in HAND_POINTS},
                    }
                previous[role, side] = figure
                self._rows[role] += 1
                for reading, figures in due.items():
                    self._fits[role][reading] += figure in figures
                    self._distance[role][reading] += min(abs(figure - other) for other in figures)

    def chosen(self, roles: Iterable[str]) -> dict[str, str]:
        """The reading of each kind of column. Two score columns can't both be the same thing."""
        roles = set(roles)
        chosen = {"total": TOTALS, "bags": self._best("bags", (CARRIED, NEW, EVER))}
        if "total" in roles:
            # Only beside a total can the points leave something out without hiding a slip.
            chosen |= {role: self._best(role, (*HAND_POINTS, TOTALS)) for role in ("score", "points")}
        elif {"score", "points"} <= roles:
            fits = self._fits
            usual = fits["score"][TOTALS] + fits["points"][POINTS] >= fits["score"][POINTS] + fits["points"][TOTALS]
            chosen["score"], chosen["points"] = (TOTALS, POINTS) if usual else (POINTS, TOTALS)
        else:
            chosen["score"] = self._best("score", (TOTALS, POINTS))
            chosen["points"] = self._best("points", (POINTS, TOTALS))
        return {role: reading for role, reading in chosen.items() if role in roles}

    def notes(self, chosen: dict[str, str]) -> list[str]:
        return [
            f"{role.title()} was read as {reading}, "
            f"which fits {self._fits[role][reading]:,} of {self._rows[role]:,} figures."
            for role, reading in chosen.items()
            if role != "total"
        ]

    def _best(self, role: str, readings: Sequence[str]) -> str:
        return max(readings, key=lambda reading: (self._fits[role][reading], -self._distance[role][reading]))
