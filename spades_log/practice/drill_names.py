"""Who sits at a drill. The names are written for the middle of a sentence."""

from spades_log.game.seating import Names
from spades_log.game.variants import TWO
from spades_log.practice.start import DEFAULT_LEVEL, names_at_practice

_YOU, _OPPONENT, _TEAMS = "you", "your opponent", ("your side", "the other side")
DESCRIPTIONS = (_YOU, _OPPONENT, *_TEAMS)


def names_in_a_drill(seats: int, partnered: bool = False) -> Names:
    if seats == TWO.size:
        return Names((_YOU, _OPPONENT))
    return names_at_practice(_YOU, seats, DEFAULT_LEVEL)._replace(teams=_TEAMS if partnered else None)
