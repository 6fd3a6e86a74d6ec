"""What a seat is asked, and all that it is told."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import Choice
from spades_log.game.standing import Standing

# In a Nil's swap the bidder gives cards, and any partner gives as many back.
Question = Literal["blind", "draw", "bid", "give", "give back", "play"]
# In a swap it is the cards that are given.
Answer = Choice | tuple[str, ...]
# The choice of someone who bids nothing blind.
LOOK = "look"


class Turn(NamedTuple):
    question: Question
    knowledge: Knowledge
    # The score as the hand began.
    standing: Standing
    # In a swap, these are the cards to pick from.
    choices: Sequence[Choice]
    # In a swap, how many may be picked.
    swap_sizes: range | None = None

    def allows(self, answer: Answer) -> bool:
        if self.swap_sizes is None:
            return answer in self.choices
        if not isinstance(answer, tuple):
            return False
        return len(answer) in self.swap_sizes and len(set(answer).intersection(self.choices)) == len(answer)


Player = Callable[[Turn], Answer]
