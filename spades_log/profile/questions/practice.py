"""What do this player's decisions cost in practice, and is that falling?"""

from collections.abc import Sequence
from statistics import fmean

from spades_log.profile.career import PracticeGame
from spades_log.profile.form import change_and_reach
from spades_log.profile.line import GAMES_SHOWN, GameBehind, ProfileLine, Use, format_points
from spades_log.profile.rates import Figure, rate_of
from spades_log.profile.trend import Trend, stretches_of
from spades_log.text import counted

_FEWEST_HANDS = 20
# So many of the first hands are set beside as many of the latest.
_MOST_COMPARED = 100
_FEWEST_IN_A_STRETCH = 5
_LEAST_TOP_OF_SCALE = 30


def practice_line(player: str, games: Sequence[PracticeGame]) -> ProfileLine:
    """`games` are of one variant, the earliest first."""
    hands = [Figure(points, 1) for game in games for points in game.points_lost]
    verdict, use = "unknown", Use.RECORD
    if not hands:
        answer, use = f"The coach has yet to judge a hand that {player} played in practice.", Use.TOO_EARLY
    elif len(hands) < _FEWEST_HANDS:
        answer = f"{_gives_up(player, hands)}, going by only {counted(len(hands), 'hand')}."
    else:
        compared = min(len(hands) // 2, _MOST_COMPARED)
        first, latest = hands[:compared], hands[-compared:]
        change, reach = change_and_reach(first, latest)
        # Two figures that read the same are no change to tell of.
        if abs(change) > reach and round(rate_of(first)) != round(rate_of(latest)):
            verdict, way, use = ("better", "down", Use.NEWS) if change < 0 else ("worse", "up", Use.NEWS)
            answer = f"{_gives_up(player, latest)}, {way} from {round(rate_of(first)):,} in the first {compared} hands."
        else:
            lately = hands[-2 * _MOST_COMPARED :]
            answer = f"{_gives_up(player, lately)}, with no clear change over {len(hands):,} hands."
    return ProfileLine("practice", verdict, answer, "", use, None, _latest_games(games), _trend(games))


def _gives_up(player: str, hands: Sequence[Figure]) -> str:
    points = rate_of(hands)
    return (
        f"In practice {player} gives up {f'about {format_points(points)}' if round(points) else 'under a point'} a hand"
    )


def _latest_games(games: Sequence[PracticeGame]) -> list[GameBehind]:
    """Each leads to its replay, and an unfinished game's cards are not yet for showing."""
    shown = [game for game in games if game.result and game.points_lost][-GAMES_SHOWN:]
    results = {"won": "Won", "lost": "Lost", "drawn": "Drew", None: "Played"}
    return [
        GameBehind(
            game.game_id,
            game.day,
            f"{results[game.result]} in practice",
            f"Gave up {format_points(fmean(game.points_lost))} a hand",
        )
        for game in reversed(shown)
    ]


def _trend(games: Sequence[PracticeGame]) -> Trend | None:
    dated = [(game.day, Figure(points, 1)) for game in games if game.day for points in game.points_lost]
    if len(dated) < _FEWEST_HANDS:
        return None
    stretches = stretches_of(dated, _FEWEST_IN_A_STRETCH)
    return Trend("Points given up a hand in practice", "hand", _LEAST_TOP_OF_SCALE, stretches)
