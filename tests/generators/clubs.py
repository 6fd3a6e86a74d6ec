"""Simulated club seasons, as a score pad has them. No cards are dealt: a stronger side just takes more tricks."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from random import Random
from statistics import correlation, mean
from typing import NamedTuple

from spades_log.game.bids import NIL
from spades_log.game.scoring import Nil, Outcome
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.game.standing import Standing
from spades_log.profile.bid_costs import BidCost, Gains, judge_bidding, summed
from spades_log.store.ratings import AVERAGE, Seat, fit_ratings

MEMBERS = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida", "Joe", "Kim", "Lee")
FIRST_NIGHT = date(2026, 9, 3)
_POINTS_A_LOGIT = 173.7178
USUAL_CAUTION = 0.7
# A side this cautious would gain just less than nothing by bidding one more.
BREAK_EVEN_CAUTION = 1.52
_DAN_TAKES_BAGS = {"Dan": 1.3}


class PadSide(NamedTuple):
    bid: int
    tricks: int
    total: int
    # A partner who bid Nil beside the team's bid, and that player's own tricks.
    nil_by: str | None = None
    nil_tricks: int | None = None

    @property
    def bid_cell(self) -> str:
        return f"{self.bid}+N {self.nil_by}" if self.nil_by else str(self.bid)


class PadGame(NamedTuple):
    day: date
    sides: Sequence[Sequence[str]]
    hands: Sequence[Sequence[PadSide]]

    @property
    def names(self) -> list[str]:
        return [" & ".join(side) for side in self.sides]


def pad_game(
    rng: Random,
    day: date,
    sides: Sequence[Sequence[str]],
    edge: float = 0,
    nils: bool = False,
    cautions: Mapping[str, float] = _DAN_TAKES_BAGS,
) -> PadGame:
    """`edge` is how many tricks a hand the first side is better by, and a caution how many a side bids short."""
    setup = setup_for(Names(tuple(name for seat in zip(*sides, strict=True) for name in seat)))
    standing, hands = Standing.at_start(setup.seating), []
    while standing.winner is None:
        first = min(11, max(2, round(rng.gauss(6.5 + edge, 1.7))))
        outcomes = []
        for side, tricks in enumerate((first, 13 - first)):
            caution = max(cautions.get(name, USUAL_CAUTION) for name in sides[side])
            bid, nil = max(1, round(rng.gauss(tricks - caution, 0.9))), ()
            if nils and rng.random() < 0.12:
                nil = (Nil(side + rng.choice((0, 2)), NIL, 0 if rng.random() < 0.72 else 1),)
            outcomes.append(Outcome(bid, tricks, 13, nil))
        _, standing = standing.scored(setup.rules, outcomes)
        standing = standing.decided(setup.rules)
        hand = []
        for outcome, total in zip(outcomes, standing.totals, strict=True):
            own = [part for nil in outcome.nils for part in (setup.seating.players[nil.seat], nil.tricks)]
            hand.append(PadSide(outcome.contract, outcome.tricks, total, *own))
        hands.append(hand)
    return PadGame(day, sides, hands)


def club_season(
    seed: int,
    games: int,
    per_night: int = 6,
    cautions: Mapping[str, float] = _DAN_TAKES_BAGS,
    usual_partners: float = 0,
) -> list[PadGame]:
    """Twelve members, who draw for partners before each round of three tables.

    In a share of the rounds they keep their `usual_partners` instead: Ann has Bob, Cat has Dan, and so on.
    """
    rng, season = Random(seed), []
    skill = {name: rng.gauss(0, 0.3) for name in MEMBERS}
    for number in range(games):
        if number % 3 == 0:
            drawn = rng.sample(MEMBERS, len(MEMBERS))
            if usual_partners and rng.random() < usual_partners:
                pairs = [MEMBERS[first : first + 2] for first in range(0, len(MEMBERS), 2)]
                drawn = [name for pair in rng.sample(pairs, len(pairs)) for name in pair]
        four = drawn[4 * (number % 3) :][:4]
        edge = skill[four[0]] + skill[four[1]] - skill[four[2]] - skill[four[3]]
        day = FIRST_NIGHT + timedelta(weeks=number // per_night)
        season.append(pad_game(rng, day, (four[:2], four[2:]), edge, nils=True, cautions=cautions))
    return season


def _one_more(season: Sequence[PadGame]) -> Iterator[tuple[str, str | None, int, int]]:
    """Each player's hands: the partner who shared the contract, the gain from one more, and the side's points.

    They are priced here by the usual rules, apart from game/, so as to check it.
    """
    for game in season:
        for number, hand in enumerate(game.hands):
            for place, (names, side) in enumerate(zip(game.sides, hand, strict=True)):
                over = side.tricks - (side.nil_tricks or 0) - side.bid
                gain = 19 if over > 0 else -10 if over < 0 else -20 * side.bid - 10
                points = side.total - (game.hands[number - 1][place].total if number else 0)
                for player, partner in (names, names[::-1]):
                    if player != side.nil_by and side.bid < 13:
                        yield player, None if side.nil_by else partner, gain, points


def season_costs(season: Sequence[PadGame]) -> list[BidCost]:
    """What `stats bid-costs` gives, without a database. There is no `if_one_less`."""
    gains = (
        Gains.of_a_hand(player, partner, gain, None, points) for player, partner, gain, points in _one_more(season)
    )
    return [bidding.cost for bidding in judge_bidding(summed(gains))]


def true_gain(caution: float, games: int) -> float:
    """What one more is worth a hand to a player this cautious, in the long run."""
    season = club_season(-1, games, cautions=dict.fromkeys(MEMBERS, caution))
    return mean(gain for _, _, gain, _ in _one_more(season))


def club_rows(season: Sequence[PadGame], per_night: int = 6) -> list[list[object]]:
    figures = ["Bid", "Books", "Nil books", "Score"]
    rows: list[list[object]] = [["Date", "Round", "Table", "Hand", "Team 1", *figures, "Team 2", *figures]]
    for place, game in enumerate(season):
        for number, hand in enumerate(game.hands, 1):
            row = [game.day, place % per_night // 3 + 1, place % 3 + 1, number]
            for name, side in zip(game.names, hand, strict=True):
                row += [name, side.bid_cell, side.tricks, side.nil_tricks, side.total]
            rows.append(row)
    return rows


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def league(seed: int, players: int, games: int, members: int, spread: float = 0.8):
    """True skills, and each game's winners and losers. Players mostly meet their own division, of two."""
    rng = Random(seed)
    skill = {f"Member{number}": rng.gauss(0, spread) for number in range(players)}
    ranked = sorted(skill, key=lambda name: skill[name] + rng.gauss(0, spread / 2))
    divisions, results = [ranked[: players // 2], ranked[players // 2 :]], []
    for _ in range(games):
        table = rng.sample(ranked if rng.random() < 0.15 else rng.choice(divisions), 2 * members)
        one, other = table[:members], table[members:]
        lead = sum(map(skill.get, one)) - sum(map(skill.get, other))
        results.append((one, other) if rng.random() < 1 / (1 + math.exp(-lead)) else (other, one))
    return skill, results


def league_rows(results) -> list[list[object]]:
    rows: list[list[object]] = [["Date", "Team 1", "Team 2", "Score 1", "Score 2"]]
    for number, (winners, losers) in enumerate(results):
        day = FIRST_NIGHT + timedelta(days=number // 30)
        rows.append([day, " & ".join(winners), " & ".join(losers), 500 + number % 60, 499 - number % 300])
    return rows


def recovery(seed: int, members: int, spread: float = 0.8) -> tuple[float, float]:
    """For 40 players and 1,500 games: the ratings' correlation with the true skills, and how many ranges cover them."""
    skill, results = league(seed, 40, 1500, members, spread)
    seats = [
        Seat(str(number), None, str(side), player, won=side == 0)
        for number, game in enumerate(results)
        for side, players in enumerate(game)
        for player in players
    ]
    rated, middle = fit_ratings(seats).rated, mean(skill.values())
    truths = [AVERAGE + _POINTS_A_LOGIT * (skill[each.player] - middle) for each in rated]
    covered = mean(each.low <= truth <= each.high for each, truth in zip(rated, truths, strict=True))
    return correlation([each.rating for each in rated], truths), covered
