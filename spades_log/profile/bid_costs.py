"""What bidding one more or one less would have gained each player, and whether that is too clear to be luck."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from spades_log.profile.attribution import MOSTLY_TOGETHER, Attribution, attribute, errors_needed

BiddingVerdict = Literal["too_low", "too_high", "about_right", "unknown"]

_FEWEST_HANDS_FOR_A_RANGE = 10
FEWEST_HANDS_TO_BE_RIGHT = 50
# Points a hand. A habit is about right if neither bid could gain this much.
NOT_WORTH_A_CHANGE = 6
# Points a hand. After a lower bid the other side plays to give bags, so the same tricks flatter it by about this much.
_LEAST_GAIN_FROM_ONE_LESS = 2
_MOST_TIMES_AS_MANY = 64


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
    one_less_squared: float

    @classmethod
    def of_a_hand(cls, player: str, partner: str | None, more: float, less: float | None, points: int) -> "Gains":
        if less is None:
            return cls(player, partner, 1, more, more**2, abs(points), 0, 0, 0)
        return cls(player, partner, 1, more, more**2, abs(points), 1, less, less**2)


class BidCost(NamedTuple):
    player: str
    hands: int
    if_one_more: float
    low: float | None
    high: float | None
    if_one_less: float | None
    # The gain from one more is clear, and is this player's own.
    named: bool
    # That gain is clear, but only as a team with this partner.
    shared_with: str | None


class Bidding(NamedTuple):
    """One player's habit of bidding. The gains are for the hands that the verdict rests on."""

    cost: BidCost
    verdict: BiddingVerdict
    hands: int
    if_one_more: float | None = None
    if_one_less: float | None = None
    # Where the scores show only a team's habit: what it is, and the partner.
    team: tuple[BiddingVerdict, str] | None = None
    # The partners whose hands are left out, since their own habit would hide this player's.
    without: Sequence[str] = ()
    # About how many more hands would settle a verdict that is unknown.
    hands_needed: int = 0
    # A habit that has been given up, and how many of the latest games are free of it.
    given_up: tuple[BiddingVerdict, int] | None = None
    # Where a habit has lessened: in how many of the latest games, and to what gain.
    lately: tuple[int, float] | None = None
    # A pad with no tricks hides how far too many sets fell short.
    has_hidden_sets: bool = False
    # Whatever the verdict, one more would clearly not be worth it.
    is_high_enough: bool = False


class _Range(NamedTuple):
    low: float
    high: float


def summed(gains: Iterable[Gains]) -> list[Gains]:
    """Add up each player's gains with each partner."""
    together: dict[tuple[str, str | None], list[Gains]] = defaultdict(list)
    for each in gains:
        together[each.player, each.partner].append(each)
    return [Gains(player, partner, *_total(parts)[2:]) for (player, partner), parts in together.items()]


def judge_bidding(gains: Iterable[Gains]) -> list[Bidding]:
    """Judge each of one variant's players, the surest gain from one more first."""
    by_player: dict[str, list[Gains]] = defaultdict(list)
    for each in gains:
        by_player[each.player].append(each)
    usual, strict = errors_needed(1), errors_needed(max(1, len(by_player)))
    found: Attribution[BiddingVerdict] = attribute(
        by_player, {"too_low": _too_low, "too_high": _too_high}, strict, usual
    )
    ranked = sorted(by_player, key=lambda player: (-_too_low(by_player[player], usual), player))
    return [_bidding(player, by_player[player], found, strict) for player in ranked]


def _bidding(player: str, own: Sequence[Gains], found: Attribution[BiddingVerdict], strict: float) -> Bidding:
    cost, team = _cost(player, own, found), found.teams.get(player)
    if player in found.named:
        return Bidding(cost, found.named[player], cost.hands, cost.if_one_more, cost.if_one_less)
    if team:
        together = _total([each for each in own if each.partner == team[1]])
        verdict = team[0] if together.hands >= MOSTLY_TOGETHER * cost.hands else "unknown"
        return Bidding(cost, verdict, together.hands, *_means(together), team=team)
    without = sorted(each.partner for each in own if each.partner and each.partner in found.named)
    free = _total([each for each in own if each.partner not in without])
    if _is_about_right(free):
        return Bidding(cost, "about_right", free.hands, *_means(free), without=without)
    unknown = Bidding(cost, "unknown", free.hands, *_means(free), without=without)
    return unknown._replace(hands_needed=_hands_needed(free, strict), is_high_enough=_is_high_enough(free))


def _cost(player: str, own: Sequence[Gains], found: Attribution[BiddingVerdict]) -> BidCost:
    total = _total(own)
    if_one_more, if_one_less = _means(total)
    low, high = _one_more(total, errors_needed(1)) if total.hands >= _FEWEST_HANDS_FOR_A_RANGE else (None, None)
    team_verdict, partner = found.teams.get(player, ("unknown", None))
    return BidCost(
        player=player,
        hands=total.hands,
        if_one_more=if_one_more or 0.0,
        low=low,
        high=high,
        if_one_less=if_one_less,
        named=found.named.get(player) == "too_low",
        shared_with=partner if team_verdict == "too_low" else None,
    )


def _total(gains: Sequence[Gains]) -> Gains:
    sums = [sum(column) for column in zip(*(each[2:] for each in gains), strict=True)] or [0] * len(Gains._fields[2:])
    return Gains("", None, *sums)


def _means(total: Gains) -> tuple[float | None, float | None]:
    return (
        total.one_more / total.hands if total.hands else None,
        total.one_less / total.hands_one_less if total.hands_one_less else None,
    )


def _too_low(gains: Sequence[Gains], errors: float) -> float:
    return _one_more(_total(gains), errors).low


def _too_high(gains: Sequence[Gains], errors: float) -> float:
    return _one_less(_total(gains), errors).low - _LEAST_GAIN_FROM_ONE_LESS


def _is_high_enough(total: Gains) -> bool:
    return total.hands >= FEWEST_HANDS_TO_BE_RIGHT and _one_more(total, errors_needed(1)).high < NOT_WORTH_A_CHANGE


def _is_about_right(total: Gains) -> bool:
    is_low_enough = not total.hands_one_less or _one_less(total, errors_needed(1)).high < NOT_WORTH_A_CHANGE
    return is_low_enough and _is_high_enough(total)


def _hands_needed(total: Gains, errors: float) -> int:
    """How many more hands would give a verdict, if they went as these have. It is never fewer than a verdict needs."""
    if total.hands < _FEWEST_HANDS_FOR_A_RANGE:
        return FEWEST_HANDS_TO_BE_RIGHT - total.hands
    times = 1.25
    while times < _MOST_TIMES_AS_MANY:
        more = Gains("", None, *(times * figure for figure in total[2:]))  # type: ignore[arg-type]
        if _is_about_right(more) or _too_low([more], errors) > 0 or _too_high([more], errors) > 0:
            break
        times *= 1.25
    return max(round(total.hands * (times - 1)), FEWEST_HANDS_TO_BE_RIGHT - total.hands)


def _one_more(total: Gains, errors: float) -> _Range:
    """One more wins a little often, and loses a lot seldom."""
    return _range(total.hands, total.one_more, total.one_more_squared, _swing(total), errors)


def _one_less(total: Gains, errors: float) -> _Range:
    """One less is the mirror of that: it loses a little often, and seldom saves a set."""
    mirrored = _range(total.hands_one_less, -total.one_less, total.one_less_squared, _swing(total), errors)
    return _Range(-mirrored.high, -mirrored.low)


def _swing(total: Gains) -> float:
    """The size of a rare loss, which these hands may not show: a score that turns into its opposite."""
    return 2 * total.points_at_stake / max(1, total.hands)


def _range(hands: int, gained: float, squared: float, swing: float, errors: float) -> _Range:
    """The range of the mean of gains that have rare, large losses.

    A lucky run has a high mean and hardly any variance. As in Wilson's interval, the low end therefore takes the
    variance that it would itself have, with the losses that it implies.
    """
    if hands < _FEWEST_HANDS_FOR_A_RANGE:
        return _Range(-math.inf, math.inf)
    mean = gained / hands
    variance = max(0, squared / hands - mean**2)
    weight = errors**2 / (hands + errors**2)
    shift = weight * swing / 2
    low = mean - shift - math.sqrt(shift**2 + weight * variance)
    return _Range(low, mean + errors * math.sqrt(variance / (hands - 1)))
