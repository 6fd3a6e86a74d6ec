"""Simulated seasons of players with habits of bidding. The tricks vary by about one around each hand's worth."""

import json
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from random import Random

from spades_log.game.scoring import Outcome
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.game.standing import Standing
from spades_log.profile.bid_costs import Gains, summed
from spades_log.profile.career import CareerGame
from spades_log.profile.profiles import ProfileRows

FIRST_DAY = date(2026, 1, 8)
# How many tricks below its worth a sound side bids. Neither one more nor one less gains at this.
SOUND_CAUTION = 1.0
# From a player's name and the share of the season that is past, how many tricks too high they bid.
Habit = Callable[[str, float], float]
# Each seat's bid, and each side's tricks.
Hand = tuple[list[int], list[int]]


def sound(player, past):
    return 0


def always(name, tricks) -> Habit:
    return lambda player, past: tricks if player == name else 0


def until_mid_season(name, tricks) -> Habit:
    return lambda player, past: tricks if player == name and past < 0.5 else 0


def tables(rng, names, games, seats, keep_partners=False) -> Iterator[tuple[float, Sequence[str]]]:
    """Each game's place in the season, and its players in seat order. Everyone plays `games` of them."""
    for number in range(games):
        drawn = list(names) if keep_partners else rng.sample(names, len(names))
        for first in range(0, len(drawn), seats):
            yield number / games, drawn[first : first + seats]


def played(rng, players, habit, past, caution=SOUND_CAUTION) -> tuple[list[Hand], list[list], Standing]:
    """One game: its hands, each hand's scores, and how it ended."""
    setup = setup_for(Names(tuple(players)))
    standing, hands, scores, members = Standing.at_start(setup.seating), [], [], setup.seating.members
    while standing.winner is None and len(hands) < 60:
        worth = min(9.5, max(3.5, rng.gauss(6.5, 1.3)))
        first = min(13, max(0, round(rng.gauss(worth, 1))))
        bids = [0] * len(players)
        for seats, of_side in zip(members, (worth, 13 - worth), strict=True):
            too_high = sum(habit(players[seat], past) for seat in seats)
            contract = min(13, max(len(seats), round(of_side - caution + too_high)))
            for place, seat in enumerate(seats):
                bids[seat] = (contract + place) // len(seats)
        tricks = [first, 13 - first]
        outcomes = [
            Outcome(sum(bids[seat] for seat in seats), took, 13) for seats, took in zip(members, tricks, strict=True)
        ]
        scored, standing = standing.scored(setup.rules, outcomes)
        standing = standing.decided(setup.rules)
        hands.append((bids, tricks))
        scores.append(scored)
    return hands, scores, standing


def season_rows(seed, names, seats, habit: Habit, games=40, caution=SOUND_CAUTION, keep_partners=False) -> ProfileRows:
    """A profile's rows, with no log. Other bids are priced here by the usual rules, apart from game/."""
    rng, variant, careers, gains = Random(seed), "two" if seats == 2 else "partners", [], []
    for number, (past, players) in enumerate(tables(rng, names, games, seats, keep_partners)):
        hands, scores, standing = played(rng, players, habit, past, caution)
        for seat, player in enumerate(players):
            side, partner = seat % 2, players[seat - 2] if seats == 4 else None
            own = [of_hand[side] for of_hand in scores]
            result = None if standing.winner is None else "won" if standing.winner == side else "lost"
            figures = [sum(score.points for score in own), len(own), sum(not score.made for score in own), 0]
            figures += [sum(score.new_bags for score in own), -sum(score.penalty_points for score in own)]
            of_game = []
            for (bids, tricks), score in zip(hands, own, strict=True):
                contract, took = score.outcome.contract, tricks[side]
                more = _worth(contract + 1, took) - _worth(contract, took)
                less = _worth(contract - 1, took) - _worth(contract, took) if bids[seat] > 1 else None
                of_game.append(Gains.of_a_hand(player, partner, more, less, score.points))
            [total] = summed(of_game)
            gains.append(total)
            figures += [0, 0, 0, 0, 0, total.one_more, total.one_less]
            day = FIRST_DAY + timedelta(weeks=round(past * games))
            careers.append(CareerGame(variant, player, str(number), day, "{}", str(side), result, len(own), *figures))
    return ProfileRows(careers, {variant: summed(gains)})


def _worth(contract, tricks):
    return 10 * contract - 9 * (tricks - contract) if tricks >= contract else -10 * contract


def season_logs(seed, names, seats, habit: Habit, games=40) -> Iterator[list[dict]]:
    """The same seasons, as the events of games that were kept by count."""
    rng = Random(seed)
    for number, (past, players) in enumerate(tables(rng, names, games, seats)):
        day = FIRST_DAY + timedelta(weeks=round(past * games))
        events = [{"type": "game", "format": 1, "id": f"game-{number}", "players": players, "date": str(day)}]
        for hand, (bids, tricks) in enumerate(played(rng, players, habit, past)[0]):
            events.append({"type": "hand"})
            order = [(hand + 1 + turn) % seats for turn in range(seats)]
            events += [{"type": "bid", "player": players[seat], "bid": bids[seat]} for seat in order]
            events.append({"type": "tally", "tricks": {players[0]: tricks[0], players[1]: tricks[1]}})
        yield events


def season_file(path, *season, **more):
    lines = (json.dumps(event) + "\n" for events in season_logs(*season, **more) for event in events)
    path.write_text("".join(lines))
    return path
