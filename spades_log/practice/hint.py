"""What the coach would do at the person's turn."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from spades_log.analysis.bots.levels import good, needs_thought
from spades_log.analysis.coach.results import Choice, Option, cost_of
from spades_log.analysis.play.turn import Answer, Turn
from spades_log.practice.game import Think, think_here


class Hint(NamedTuple):
    turn: Turn
    answer: Answer
    # The best first. There are none where there was nothing to weigh.
    options: Sequence[Option] = ()

    def names(self, choice: Choice) -> bool:
        """Whether the hint points at this: a card to swap, the bid, or any card or draw that is as good as the best."""
        if isinstance(self.answer, tuple):
            return choice in self.answer
        if self.turn.question == "bid":
            return choice == self.answer
        equals = (option.choice for option in self.options if not cost_of(option, self.options[0]))
        return choice == self.answer or choice in equals


def hint_at(turn: Turn, think: Think = think_here) -> Hint:
    if not needs_thought(turn):
        return Hint(turn, good(turn))
    options: list[Option] = think(partial(_advice, turn))
    return Hint(turn, options[0].choice, options)


def _advice(turn: Turn) -> list[Option]:
    # NumPy is loaded only where the coach thinks.
    from spades_log.analysis.coach.evaluation import Effort, Evaluation

    return Evaluation(turn.knowledge, Effort(), turn.standing).advice()
