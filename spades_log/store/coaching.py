"""Having the coach review whole games, and turning its decisions into the rows that are stored."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee
from typing import NamedTuple

from spades_log.analysis.coach import COACH_VERSION
from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.results import CoachedHand
from spades_log.analysis.coach.review import coach_hands
from spades_log.referee.results import JudgedGame
from spades_log.store.reviews import decision_row
from spades_log.store.tables import Coached, DecisionRow


class GameReview(NamedTuple):
    game: JudgedGame
    hands: list[CoachedHand]
    how: Coached
    rows: list[DecisionRow]


def review_games(
    games: Iterable[JudgedGame], effort: Effort, advance: Callable[[int], None] = lambda _: None
) -> Iterator[GameReview]:
    """Yield each game's review as soon as it is done, while the other cores go on with the next games' hands."""
    to_send, to_collect = tee(games)
    coached = coach_hands(((game, hand) for game in to_send for hand in game.hands), effort, advance)
    for game in to_collect:
        hands = list(islice(coached, len(game.hands)))
        rows = [decision_row(decision) for hand in hands for decision in hand.decisions]
        yield GameReview(game, hands, Coached(COACH_VERSION, effort.deals_for(game.setup)), rows)
    # Running the coach to its end reports the last hand's progress, and stops its workers.
    next(coached, None)
