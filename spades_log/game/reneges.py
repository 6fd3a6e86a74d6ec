"""What a renege costs."""

from typing import NamedTuple

from spades_log.game.position import Position
from spades_log.game.setup import Setup

_RENEGE_TRICKS = 3


class Penalty(NamedTuple):
    side: int
    tricks: int = 0
    set: bool = False
    # The seat whose Nil is lost.
    nil: int | None = None


def renege_penalties(setup: Setup, side: int, standing_nil: int | None = None) -> list[Penalty]:
    """The penalties for a renege by this side. `standing_nil` is the player's seat, if their Nil still stood.

    To lose that Nil is then the whole penalty, under every `renege` rule.
    """
    if standing_nil is not None:
        return [Penalty(side, nil=standing_nil)]
    if setup.rules.renege == "set":
        return [Penalty(side, set=True)]
    penalties = [Penalty(side, -_RENEGE_TRICKS)]
    if setup.rules.renege == "give":
        penalties += [Penalty(other, _RENEGE_TRICKS) for other in setup.seating.other_sides(side)]
    return penalties


def had_taken_a_trick(position: Position, seat: int, before_trick: int) -> bool:
    """Whether a Nil had failed by then. To win the very trick of the renege comes too late to count."""
    return any(trick.winner == seat for trick in position.tricks[: before_trick - 1])
