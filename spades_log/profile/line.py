"""One line of a profile: a question, its verdict, and what is behind it."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from enum import IntEnum
from typing import Literal, NamedTuple

from spades_log.profile.career import Career, CareerGame
from spades_log.profile.trend import Trend
from spades_log.text import counted, listed

Question = Literal["bidding", "sandbagging", "nil", "bags", "form", "record", "practice"]

GAMES_SHOWN = 5
_MOST_GAMES_NAMED = 50


class Use(IntEnum):
    """How useful a line is to its player. A profile has the most useful first."""

    ADVICE = 0
    NEWS = 1
    RECORD = 2
    ALL_IS_WELL = 3
    TOO_EARLY = 4
    # Only programs are given it. The line on bidding already says that no hands were kept.
    NONE = 5


class GameBehind(NamedTuple):
    game_id: str
    day: date | None
    # Such as "Beat Bob", and "Set in 4 of 9 hands".
    result: str
    figure: str


class ProfileLine(NamedTuple):
    question: Question
    verdict: str | None
    # Its first sentence is the answer, and the rest is the figure and what to do.
    answer: str
    detail: str
    use: Use
    # The report of `stats` that has its figures, if any has, and the games that show it best.
    report: str | None
    games: Sequence[GameBehind] = ()
    trend: Trend | None = None

    @property
    def text(self) -> str:
        return f"{self.answer} {self.detail}".strip()


def latest_games(
    career: Career, shows_it: Callable[[CareerGame], object], figure: Callable[[CareerGame], str]
) -> list[GameBehind]:
    """The latest few of a player's games that show something."""
    behind: list[GameBehind] = []
    for game in reversed(career.games):
        if len(behind) == GAMES_SHOWN:
            break
        if shows_it(game):
            against = listed(sorted(each.player for each in career.opponents_in(game)))
            result = {"won": "Beat", "lost": "Lost to", "drawn": "Drew with", None: "Against"}[game.result]
            behind.append(GameBehind(game.game_id, game.day, f"{result} {against}", figure(game)))
    return behind


def about_more_games(games: float) -> str:
    """An estimate, rounded so that it does not look exact."""
    if games > _MOST_GAMES_NAMED:
        return f"over {_MOST_GAMES_NAMED} more games"
    step = 1 if games <= 10 else 5
    return f"about {counted(max(1, step * math.ceil(games / step)), 'more game')}"


def format_points(points: float) -> str:
    whole = round(points)
    return f"{whole:,} {'point' if abs(whole) == 1 else 'points'}".replace("-", "−")
