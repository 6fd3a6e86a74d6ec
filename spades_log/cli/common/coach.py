"""Having the coach judge one game, with a progress bar. Importing this loads NumPy."""

from collections.abc import Sequence

from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.results import CoachedHand
from spades_log.analysis.coach.review import coach_hands
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.views.terminal.progress import progress


def coached(
    game: JudgedGame, hands: Sequence[JudgedHand] | None = None, deals: int | None = None, seed: int = 0
) -> list[CoachedHand]:
    hands = game.hands if hands is None else hands
    with progress("Reviewing", len(hands)) as advance:
        return list(coach_hands(((game, hand) for hand in hands), Effort(deals, seed), advance))
