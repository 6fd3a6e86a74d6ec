"""A verdict on bidding, checked against the games: whether it still holds, and whether a pad hides too much."""

import math
from collections.abc import Iterator, Sequence

from spades_log.profile.attribution import errors_needed
from spades_log.profile.bid_costs import FEWEST_HANDS_TO_BE_RIGHT, NOT_WORTH_A_CHANGE, Bidding, BiddingVerdict
from spades_log.profile.career import CareerGame
from spades_log.profile.rates import Figure, rate_of, squared_error

_FEWEST_GAMES = 5
# A set whose tricks are unknown can't be priced. In more than this share of the hands, such sets may hide a high bid.
_MOST_UNPRICED = 0.03


def as_it_is_now(bidding: Bidding, games: Sequence[CareerGame]) -> Bidding:
    """Withdraw a bad habit that the latest games are free of, since its advice would now do harm."""
    if bidding.verdict not in ("too_low", "too_high"):
        if not _hide_sets(games):
            return bidding
        return bidding._replace(verdict="unknown", has_hidden_sets=True)
    is_low, lately = bidding.verdict == "too_low", None
    for latest in _latest_stretches(games):
        more = [Figure(game.one_more, game.contracts) for game in latest]
        less = [Figure(game.one_less, game.contracts) for game in latest]
        advised, other = (more, less) if is_low else (less, more)
        if rate_of(advised) <= 0 and _at_most(advised) < NOT_WORTH_A_CHANGE:
            verdict: BiddingVerdict = "about_right" if _at_most(other) < NOT_WORTH_A_CHANGE else "unknown"
            given_up = bidding.verdict, len(latest)
            return bidding._replace(
                verdict=verdict, if_one_more=rate_of(more), if_one_less=rate_of(less), given_up=given_up
            )
        in_all = (bidding.if_one_more if is_low else bidding.if_one_less) or 0
        if lately is None and _at_most(advised) < in_all and rate_of(advised) < in_all / 2:
            lately = len(latest), rate_of(advised)
    return bidding._replace(lately=lately)


def _latest_stretches(games: Sequence[CareerGame]) -> Iterator[Sequence[CareerGame]]:
    """The later half of the games, then the later half of those, and so on while they are enough to judge."""
    latest = [game for game in games if game.contracts and game.day]
    while len(latest := latest[len(latest) // 2 :]) >= _FEWEST_GAMES:
        if sum(game.contracts for game in latest) >= FEWEST_HANDS_TO_BE_RIGHT and not _hide_sets(latest):
            yield latest


def _hide_sets(games: Sequence[CareerGame]) -> bool:
    return sum(game.unpriced_sets for game in games) > _MOST_UNPRICED * sum(game.contracts for game in games)


def _at_most(gains: Sequence[Figure]) -> float:
    return rate_of(gains) + errors_needed(1) * math.sqrt(squared_error(gains))
