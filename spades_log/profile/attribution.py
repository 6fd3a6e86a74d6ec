"""Whose doing a figure is. Partners share a score, so what shows in one player's hands may be the other's habit."""

from collections.abc import Callable, Mapping, Sequence
from statistics import NormalDist
from typing import Generic, NamedTuple, Protocol, TypeVar

_CHANCE_OF_A_FALSE_CLAIM = 0.025
# A verdict on a team is also its players', if this share of their play was together.
MOSTLY_TOGETHER = 2 / 3


class WithPartner(Protocol):
    """Sums over what a player did beside one partner, or alone."""

    @property
    def partner(self) -> str | None: ...


Sums = TypeVar("Sums", bound=WithPartner)
Verdict = TypeVar("Verdict", bound=str)


class Attribution(NamedTuple, Generic[Verdict]):
    # Those of whom a verdict holds, whoever their partner is.
    named: dict[str, Verdict]
    # Those of whom it holds only as one of a team, each with that partner.
    teams: dict[str, tuple[Verdict, str]]


def errors_needed(compared: int) -> float:
    """How many standard errors make a difference clear. Among many players, one always looks high by chance."""
    return NormalDist().inv_cdf(1 - _CHANCE_OF_A_FALSE_CLAIM / compared)


def attribute(
    by_player: Mapping[str, Sequence[Sums]],
    tests: Mapping[Verdict, Callable[[Sequence[Sums], float], float]],
    errors: float,
    errors_without_a_partner: float,
) -> Attribution[Verdict]:
    """Find of whom each verdict holds. Its test gives the least that the effect can be, allowing so many errors.

    The surest is named first. Hands beside someone who is already named prove nothing, and the effect must also show
    without any one partner.
    """
    claims = [
        (-test(own, errors), player, verdict) for player, own in by_player.items() for verdict, test in tests.items()
    ]
    named: dict[str, Verdict] = {}
    suspected: list[tuple[str, Verdict, str]] = []
    for _, player, verdict in sorted(claims):
        test = tests[verdict]
        free = [each for each in by_player[player] if each.partner not in named]
        if player in named or test(free, errors) <= 0:
            continue
        needed = [
            (together.partner, together)
            for together in free
            if together.partner and test([each for each in free if each is not together], errors_without_a_partner) <= 0
        ]
        if not needed:
            named[player] = verdict
        suspected += [(player, verdict, partner) for partner, together in needed if test([together], errors) > 0]
    teams = {
        player: (verdict, partner)
        for player, verdict, partner in suspected
        if named.keys().isdisjoint((player, partner))
    }
    return Attribution(named, teams)
