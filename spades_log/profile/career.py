"""The plain rows that a profile is made from. DuckDB gives them on a computer, and the replay does in the app."""

import json
import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from datetime import date
from functools import cached_property
from statistics import fmean
from typing import Any, Literal, NamedTuple

from spades_log.game.variants import PARTNERS

Result = Literal["won", "lost", "drawn"]

_HANDS_IN_A_USUAL_GAME = 10


class CareerGame(NamedTuple):
    """One player's part in one game. The figures are the side's, over the hands that this player sat in."""

    variant: str
    player: str
    game_id: str
    day: date | None
    # The game's house rules, as JSON.
    rules: str
    side: str
    # None if nobody won or drew, or if the seat's result is a substitute's.
    result: Result | None
    hands: int
    points: int
    # The hands with a contract whose bags are known, and how many of those were set.
    contracts: int
    sets: int
    # The sets whose tricks are not known, as on a pad that kept none.
    unpriced_sets: int
    bags: int
    lost_to_bags: int
    # The player's own, not counting Blind Nils.
    nils: int
    nils_made: int
    nil_points: int
    blind_nils: int
    blind_nils_made: int
    # What bidding one more in every hand would have gained, and one less.
    one_more: float
    one_less: float


class CoachedGame(NamedTuple):
    """What the coach found in one player's bids in one game, from the cards."""

    variant: str
    player: str
    game_id: str
    # Bids of one or more, those of them that were clearly too low, and those where Nil was clearly better.
    bids: int
    low_bids: int
    nils_passed_up: int
    nils: int
    good_nils: int


class PracticeGame(NamedTuple):
    """A person's game against the bots."""

    variant: str
    player: str
    game_id: str
    day: date | None
    result: Result | None
    # What their decisions cost in each hand that the coach has judged, in order.
    points_lost: Sequence[float]


class Career:
    """One player's games of one variant, the earliest first. `tables` has everyone's part in each game, by its id."""

    def __init__(self, games: Sequence[CareerGame], tables: Mapping[str, Sequence[CareerGame]]) -> None:
        self.games, self.tables = games, tables
        self.player, self.variant = games[0].player, games[0].variant

    def partner_in(self, game: CareerGame) -> str | None:
        """Where a substitute came in, it is whoever sat there longest."""
        team = [each for each in self.tables[game.game_id] if each.side == game.side and each.player != game.player]
        if not team or self.variant != PARTNERS.name:
            return None
        return max(team, key=lambda each: (each.hands, each.player)).player

    def opponents_in(self, game: CareerGame) -> list[CareerGame]:
        return [each for each in self.tables[game.game_id] if each.side != game.side]

    def sole_opponents(self, games: Sequence[CareerGame]) -> list[str]:
        """The opponents, if they were the same in all of these games."""
        line_ups = (sorted(each.player for each in self.opponents_in(game)) for game in games)
        first = next(line_ups, [])
        return first if all(line_up == first for line_up in line_ups) else []

    @cached_property
    def sole_partner(self) -> str | None:
        first = self.partner_in(self.games[0])
        return first if first and all(self.partner_in(game) == first for game in self.games) else None

    @cached_property
    def _columns(self) -> dict[str, tuple[Any, ...]]:
        return dict(zip(CareerGame._fields, zip(*self.games, strict=True), strict=True))

    def total(self, figure: str) -> int:
        """The sum of one of `CareerGame`'s figures."""
        return int(sum(self._columns[figure]))

    def was_mostly_under(self, rule: str, values: Container[object]) -> bool:
        """Whether a house rule had one of these values in most of the games."""
        by_rules = Counter(self._columns["rules"])
        under = sum(games for rules, games in by_rules.items() if json.loads(rules).get(rule) in values)
        return 2 * under > len(self.games)

    def games_for(self, hands: float) -> int:
        """About how many of this player's games have so many hands."""
        finished = [game.hands for game in self.games if game.hands and game.result]
        return math.ceil(hands / (fmean(finished) if finished else _HANDS_IN_A_USUAL_GAME))
