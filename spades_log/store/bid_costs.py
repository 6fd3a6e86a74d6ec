"""What bidding one more would have gained each player, and whose gain is too clear to be luck or a partner's doing."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

_CHANCE_OF_A_FALSE_CLAIM = 0.025
_FEWEST_HANDS_FOR_A_RANGE = 10


class Gains(NamedTuple):
    """Sums over a player's hands with one partner, or with nobody who shared the contract."""

    player: str
    partner: str | None
    hands: int
    one_more: float
    one_more_squared: float
    # The sizes of the side's scores.
    points_at_stake: float
    hands_one_less: int
    one_less: float


class BidCost(NamedTuple):
    player: str
    hands: int
    if_one_more: float
    low: float | None
    high: float | None
    if_one_less: float | None
    # The gain is clear, and is this player's own.
    named: bool
    # The gain is clear, but only as a team with this partner.
    shared_with: str | None


def errors_needed(compared: int) -> float:
    """How many standard errors make a difference clear. Among many players, one always looks high by chance."""
    return NormalDist().inv_cdf(1 - _CHANCE_OF_A_FALSE_CLAIM / compared)


def bid_costs(gains: Iterable[Gains]) -> list[BidCost]:
    """What each of one variant's players would gain by another bid, the surest gain first."""
    by_player: dict[str, list[Gains]] = defaultdict(list)
    for each in gains:
        by_player[each.player].append(each)
    usual = errors_needed(1)
    ranked = sorted(by_player, key=lambda player: (-_least_gain(by_player[player], usual), player))
    named, teams = _underbidders({player: by_player[player] for player in ranked})
    costs = []
    for player in ranked:
        own = by_player[player]
        hands, hands_one_less = sum(each.hands for each in own), sum(each.hands_one_less for each in own)
        mean, variance = _mean_and_variance(own)
        has_range = hands >= _FEWEST_HANDS_FOR_A_RANGE
        cost = BidCost(
            player=player,
            hands=hands,
            if_one_more=mean,
            low=_least_gain(own, usual) if has_range else None,
            high=mean + usual * math.sqrt(variance / (hands - 1)) if has_range else None,
            if_one_less=sum(each.one_less for each in own) / hands_one_less if hands_one_less else None,
            named=player in named,
            shared_with=teams.get(player),
        )
        costs.append(cost)
    return costs


def _underbidders(by_player: Mapping[str, Sequence[Gains]]) -> tuple[set[str], dict[str, str]]:
    """Those who can be named alone, and the partner of each who can be named only as one of a team.

    Partners share a figure. So hands beside someone who is already named prove nothing, and the gain must also show
    without any one partner.
    """
    usual, strict = errors_needed(1), errors_needed(max(1, len(by_player)))
    named: set[str] = set()
    suspected: list[Gains] = []
    for player, own in by_player.items():
        free = [each for each in own if each.partner not in named]
        if _least_gain(free, strict) <= 0:
            continue
        needed = [
            together
            for together in free
            if together.partner and _least_gain([each for each in free if each is not together], usual) <= 0
        ]
        if not needed:
            named.add(player)
        suspected += [together for together in needed if _least_gain([together], strict) > 0]
    teams = {}
    for together in suspected:
        if together.partner and together.partner not in named:
            teams[together.player] = together.partner
    return named, teams


def _mean_and_variance(gains: Sequence[Gains]) -> tuple[float, float]:
    hands = sum(each.hands for each in gains)
    mean = sum(each.one_more for each in gains) / hands
    return mean, max(0, sum(each.one_more_squared for each in gains) / hands - mean**2)


def _least_gain(gains: Sequence[Gains], errors: float) -> float:
    """The low end of the mean's range.

    One more wins a little often and loses a lot seldom, so a lucky run has a high mean and hardly any variance. As in
    Wilson's interval, the variance is therefore the one that the low end would have, with the sets that it implies.
    """
    hands = sum(each.hands for each in gains)
    if hands < _FEWEST_HANDS_FOR_A_RANGE:
        return -math.inf
    mean, variance = _mean_and_variance(gains)
    # The size of a rare loss, which these hands may not show: a score that turns into its opposite.
    swing = 2 * sum(each.points_at_stake for each in gains) / hands
    weight = errors**2 / (hands + errors**2)
    shift = weight * swing / 2
    return mean - shift - math.sqrt(shift**2 + weight * variance)
