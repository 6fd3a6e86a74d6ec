"""The state of a game between hands, and when it is won."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import Outcome, SideScore, is_boston, score_side
from spades_log.game.seating import Seating, replaced


class Standing(NamedTuple):
    """The score between hands. Tuples are by side. `hands` counts those that were scored."""

    totals: tuple[int, ...]
    bags: tuple[int, ...]
    sets: tuple[int, ...]
    sets_in_a_row: tuple[int, ...]
    hands: int = 0
    winner: int | None = None
    # The side whose Boston has just won the game.
    boston: int | None = None
    # Time has been called, so the first hand that leaves a leader ends the game.
    is_timed_out: bool = False

    @classmethod
    def at_start(cls, seating: Seating) -> "Standing":
        zeros = (0,) * len(seating.sides)
        return cls(totals=zeros, bags=zeros, sets=zeros, sets_in_a_row=zeros)

    def lead(self, side: int) -> int:
        """The side's lead over the best of the others, which is negative if it is behind."""
        others = self.totals[:side] + self.totals[side + 1 :]
        return self.totals[side] - max(others)

    def adjusted(self, side: int, points: int, bags: int) -> "Standing":
        return self._replace(
            totals=replaced(self.totals, side, self.totals[side] + points),
            bags=replaced(self.bags, side, max(0, self.bags[side] + bags)),
        )

    def scored(self, rules: Rules, outcomes: Sequence[Outcome]) -> tuple[tuple[SideScore, ...], "Standing"]:
        """A hand's scores, and the standing after them. Whether the game is won is left to `decided`."""
        scores = tuple([score_side(rules, outcome, self.bags[side]) for side, outcome in enumerate(outcomes)])
        return scores, self.after_hand(rules, scores)

    def after_hand(self, rules: Rules, scores: Sequence[SideScore]) -> "Standing":
        totals, bags, sets, in_a_row = [], [], [], []
        boston = None
        for side, score in enumerate(scores):
            totals.append(self.totals[side] + score.points)
            bags.append(score.bags_after)
            sets.append(self.sets[side] + 1 if score.made is False else self.sets[side])
            # Counted only where it matters, since it keeps apart readings of a pad that are otherwise one.
            in_a_row.append(self.sets_in_a_row[side] + 1 if rules.sets_in_a_row and score.made is False else 0)
            if rules.boston_wins and is_boston(rules, score.outcome):
                boston = side
        return Standing(
            tuple(totals), tuple(bags), tuple(sets), tuple(in_a_row), self.hands + 1, None, boston, self.is_timed_out
        )

    def timed_out(self) -> "Standing":
        return self._replace(is_timed_out=True)

    def set_out(self, rules: Rules) -> list[int]:
        """The sides that have been set too often."""
        return [
            side
            for side, (sets, in_a_row) in enumerate(zip(self.sets, self.sets_in_a_row, strict=True))
            if (rules.max_sets and sets >= rules.max_sets) or (rules.sets_in_a_row and in_a_row >= rules.sets_in_a_row)
        ]

    def is_won_on_time(self, rules: Rules) -> bool:
        return self.winner is not None and self._replace(is_timed_out=False)._winner(rules) is None

    def decided(self, rules: Rules) -> "Standing":
        """The same standing, with its winner if the game ends here. A tie at the top plays on."""
        winner = self._winner(rules)
        return self if winner == self.winner else self._replace(winner=winner)

    def is_tied_at_the_end(self, rules: Rules) -> bool:
        """Whether the game would be over, but for a tie at the top."""
        return self._is_at_the_end(rules) and self._winner(rules) is None

    def _is_at_the_end(self, rules: Rules) -> bool:
        return (
            bool(self.set_out(rules))
            or self.is_timed_out
            or max(self.totals) >= rules.target
            or (rules.floor is not None and min(self.totals) <= rules.floor)
            or (rules.hands is not None and self.hands >= rules.hands)
        )

    def _winner(self, rules: Rules) -> int | None:
        if self.boston is not None:
            return self.boston
        if not self._is_at_the_end(rules):
            return None
        sides, set_out = range(len(self.totals)), self.set_out(rules)
        return self.highest([side for side in sides if side not in set_out] or sides)

    def highest(self, contenders: Sequence[int]) -> int | None:
        """Which of these sides has the highest total, unless they tie for it."""
        best = max(self.totals[side] for side in contenders)
        leaders = [side for side in contenders if self.totals[side] == best]
        return leaders[0] if len(leaders) == 1 else None

    @property
    def leaders(self) -> list[int]:
        return [side for side, total in enumerate(self.totals) if total == max(self.totals)]
