"""What the Score, Points and Bags columns mean, judged by which reading fits more of the sheet's rows."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from spades_log.game.scoring import SideScore
from spades_log.referee.results import JudgedGame
from spades_log.sheets.interpret.figures import ReadHand
from spades_log.sheets.read.headings import BAGS

TOTALS, POINTS = "a running total", "each hand's points"
NO_BAGS, NO_PENALTY = "each hand's points without its bags", "each hand's points before any penalty"
CARRIED, NEW, EVER = "the running count", "each hand's bags", "all the bags so far"
HAND_POINTS = (POINTS, NO_PENALTY, NO_BAGS)


def left_out(reading: str, score: SideScore) -> int:
    """The part of a hand's points that a column with this reading leaves to the total."""
    if reading == NO_PENALTY:
        return score.penalty_points
    if reading == NO_BAGS:
        return score.penalty_points + score.bag_points
    return 0


class Readings:
    def __init__(self) -> None:
        self._fits: dict[str, Counter[str]] = defaultdict(Counter)
        self._distance: dict[str, Counter[str]] = defaultdict(Counter)
        self._rows: Counter[str] = Counter()

    def weigh(self, hands: Sequence[ReadHand], game: JudgedGame) -> None:
        """Compare a game's written figures with its true ones. A step is enough, so one slip spoils one row."""
        previous: dict[tuple[str, int], int] = {}
        for read, hand in zip(hands, game.hands, strict=True):
            if not hand.scores:
                continue
            for (role, side), (figure, _) in read.written.items():
                score = hand.scores[side]
                if role in BAGS:
                    ever = previous.get((role, side), 0) + score.new_bags
                    _, carried = game.rules.bag_penalties(ever)
                    due = {CARRIED: [score.bags_after, carried], NEW: [score.new_bags], EVER: [ever]}
                else:
                    stepped = previous.get((role, side), hand.before.totals[side]) + score.points
                    due = {reading: [score.points - left_out(reading, score)] for reading in HAND_POINTS}
                    due[TOTALS] = [stepped, hand.after.totals[side]]
                previous[role, side] = figure
                self._rows[role] += 1
                for reading, figures in due.items():
                    if figure in figures:
                        self._fits[role][reading] += 1
                    self._distance[role][reading] += min(abs(figure - other) for other in figures)

    def chosen(self, roles: set[str], settled: Mapping[str, str]) -> dict[str, str]:
        """The reading of each kind of column, but for those that are `settled`."""
        chosen = {"total": TOTALS, "final": self._best("final", (TOTALS, POINTS))}
        chosen |= {role: self._best(role, (CARRIED, NEW, EVER)) for role in BAGS}
        if "total" in roles or ("final" in roles and chosen["final"] == TOTALS):
            # Only beside a total can the points leave something out without hiding a slip.
            chosen |= {role: self._best(role, (*HAND_POINTS, TOTALS)) for role in ("score", "points")}
        elif {"score", "points"} <= roles:
            # The two can't both be the same thing.
            fits = self._fits
            usual = fits["score"][TOTALS] + fits["points"][POINTS] >= fits["score"][POINTS] + fits["points"][TOTALS]
            chosen["score"], chosen["points"] = (TOTALS, POINTS) if usual else (POINTS, TOTALS)
        else:
            chosen["score"] = self._best("score", (TOTALS, POINTS))
            chosen["points"] = self._best("points", (POINTS, TOTALS))
        return {role: settled.get(role, reading) for role, reading in chosen.items() if role in roles}

    def notes(self, chosen: dict[str, str]) -> list[str]:
        return [
            f"{role.capitalize()} was read as {reading}, "
            f"which fits {self._fits[role][reading]:,} of {self._rows[role]:,} figures."
            for role, reading in chosen.items()
            if role != "total"
        ]

    def _best(self, role: str, readings: Sequence[str]) -> str:
        return max(readings, key=lambda reading: (self._fits[role][reading], -self._distance[role][reading]))
