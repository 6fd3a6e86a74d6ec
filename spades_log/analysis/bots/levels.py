"""The three opponents that a person or a program can play. Each answer depends on its turn, and on nothing else."""

from functools import lru_cache
from random import Random
from typing import Literal, get_args

from spades_log.analysis.bots.bot import Bot
from spades_log.analysis.coach.results import DROP, KEEP
from spades_log.analysis.play.turn import Answer, Player, Turn
from spades_log.errors import SpadesError
from spades_log.game.setup import Setup
from spades_log.text import did_you_mean, fold, listed, quoted

Level = Literal["easy", "good", "coach"]
LEVELS: tuple[Level, ...] = get_args(Level)
# How often the easy bot draws, or plays a card, without a thought.
_CARELESS_DRAWS, _CARELESS_CARDS = 0.2, 0.6
# In tricks. It bids above or below its hand's worth by one of these.
_EASY_CAUTIONS = (-0.5, 0, 0.5, 1, 1.5)


def level_named(name: str) -> Level:
    for level in LEVELS:
        if level == fold(name):
            return level
    raise SpadesError(f"There is no level {quoted(name)}.{did_you_mean(name, LEVELS)} Choose {listed(LEVELS, 'or')}.")


def easy(turn: Turn) -> Answer:
    knowledge = turn.knowledge
    rng = Random(knowledge.seed)
    if turn.question == "bid":
        return _bot(knowledge.position.setup, rng.choice(_EASY_CAUTIONS)).bid(turn)
    if turn.question == "draw" and rng.random() < _CARELESS_DRAWS:
        return rng.choice((KEEP, DROP))
    # Even a beginner attends to a Nil of their own side's.
    is_careful = bool(knowledge.position.bidding.nil_seats(knowledge.side))
    if turn.question == "play" and not is_careful and rng.random() < _CARELESS_CARDS:
        return rng.choice(sorted(turn.choices))
    return good(turn)


def good(turn: Turn) -> Answer:
    return _bot(turn.knowledge.position.setup, 0)(turn)


def coach(turn: Turn) -> Answer:
    if not needs_thought(turn):
        return good(turn)
    # Only the coach needs NumPy.
    from spades_log.analysis.coach.evaluation import best_choice

    return best_choice(turn.knowledge, turn.standing)


def needs_thought(turn: Turn) -> bool:
    """Whether the coach weighs this turn. It leaves blind bids and swaps to the rules of thumb."""
    return turn.question in ("draw", "bid", "play") and len(turn.choices) > 1


PLAYERS: dict[Level, Player] = {"easy": easy, "good": good, "coach": coach}


@lru_cache(maxsize=32)
def _bot(setup: Setup, caution: float) -> Bot:
    return Bot(setup, caution)
