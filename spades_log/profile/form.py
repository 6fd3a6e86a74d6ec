"""Whether a player is getting better: the later half of their games beside the earlier half.

It goes by their own side's points a hand, which an opponent's bidding hardly moves. So one player's progress is not
taken for the other's decline. Where only results were kept, it has to go by wins.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from spades_log.game.rules.house_rules import RULES, Group
from spades_log.profile.attribution import MOSTLY_TOGETHER, Attribution, attribute
from spades_log.profile.career import Career, CareerGame
from spades_log.profile.rates import Figure, rate_of, squared_error
from spades_log.profile.trend import Trend, stretches_of

FormVerdict = Literal["better", "worse", "unknown"]

FEWEST_GAMES = 10
# Older games say little about how someone plays now.
_MOST_GAMES = 200
_FEWEST_IN_A_HALF = 3
_ERRORS, _ERRORS_WITHOUT_A_PARTNER = 2.3, 1.0
_FEWEST_IN_A_STRETCH = 2
_LEAST_TOP_OF_SCALE = 60


class Form(NamedTuple):
    verdict: FormVerdict
    is_by_wins: bool
    earlier: Sequence[CareerGame]
    later: Sequence[CareerGame]
    # Where the scores show only a team's change: what it is, and the partner.
    team: tuple[FormVerdict, str] | None = None

    def level(self, games: Sequence[CareerGame]) -> float:
        return rate_of([_figure(game, self.is_by_wins) for game in games])

    @property
    def trend(self) -> Trend:
        dated = [(game.day, _figure(game, self.is_by_wins)) for game in (*self.earlier, *self.later) if game.day]
        figure, least_top = ("Per cent won", 100) if self.is_by_wins else ("Points a hand", _LEAST_TOP_OF_SCALE)
        return Trend(figure, "game", least_top, stretches_of(dated, _FEWEST_IN_A_STRETCH))

    @property
    def _change_and_reach(self) -> tuple[float, float]:
        earlier, later = ([_figure(game, self.is_by_wins) for game in half] for half in (self.earlier, self.later))
        return change_and_reach(earlier, later)

    @property
    def has_side_changed(self) -> bool:
        """Whether the side's figure has clearly changed, whoever's doing that is."""
        change, reach = self._change_and_reach
        return abs(change) > reach

    @property
    def games_needed(self) -> int | None:
        """About how many more games would make the change clear, if it is real. None if twice as many would not."""
        (change, reach), games = self._change_and_reach, len(self.earlier) + len(self.later)
        if not reach / math.sqrt(2) < abs(change) < reach:
            return None
        needed = math.ceil(games * (reach / change) ** 2)
        return needed - games if needed <= _MOST_GAMES else None


class _Halves(NamedTuple):
    """A player's games with one partner, or with none."""

    partner: str | None
    earlier: list[Figure]
    later: list[Figure]


def judge_form(careers: Mapping[str, Career]) -> dict[str, Form]:
    """Judge each of one variant's players."""
    forms = {player: _unjudged(career.games) for player, career in careers.items()}
    halves = {
        player: _by_partner(form, careers[player])
        for player, form in forms.items()
        if len(form.earlier) + len(form.later) >= FEWEST_GAMES
    }
    found: Attribution[FormVerdict] = attribute(
        halves, {"better": _least_rise, "worse": _least_fall}, _ERRORS, _ERRORS_WITHOUT_A_PARTNER
    )
    for player, verdict in found.named.items():
        forms[player] = forms[player]._replace(verdict=verdict)
    for player, (verdict, partner) in found.teams.items():
        games = {each.partner: len(each.earlier) + len(each.later) for each in halves[player]}
        is_mostly_together = games[partner] >= MOSTLY_TOGETHER * sum(games.values())
        forms[player] = forms[player]._replace(
            verdict=verdict if is_mostly_together else "unknown", team=(verdict, partner)
        )
    return forms


def _unjudged(career: Sequence[CareerGame]) -> Form:
    dated = [game for game in career[-_MOST_GAMES:] if game.day]
    with_hands, with_results = [game for game in dated if game.hands], [game for game in dated if game.result]
    is_by_wins = 2 * len(with_hands) < len(with_results)
    games = with_results if is_by_wins else _under_one_scoring(with_hands)
    half = len(games) // 2
    return Form("unknown", is_by_wins, games[:half], games[half:])


def _under_one_scoring(games: Sequence[CareerGame]) -> list[CareerGame]:
    """A change of house rules changes everyone's points a hand. So it takes the latest that has enough games."""
    counts = Counter(_scoring(game.rules) for game in reversed(games))
    scoring = max(counts, key=lambda each: min(counts[each], FEWEST_GAMES), default=None)
    return [game for game in games if _scoring(game.rules) == scoring]


@cache
def _scoring(rules: str) -> str:
    """The house rules without those that only say when a game ends, or who leads."""
    options = json.loads(rules)
    others = (Group.ENDING, Group.PLAY)
    kept = {name: value for name, value in options.items() if name != "target" and RULES[name].form.group not in others}
    return json.dumps(kept, sort_keys=True)


def _figure(game: CareerGame, is_by_wins: bool) -> Figure:
    if is_by_wins:
        return Figure(100 if game.result == "won" else 0, 1)
    return Figure(game.points, game.hands)


def _by_partner(form: Form, career: Career) -> list[_Halves]:
    figures: dict[str | None, tuple[list[Figure], list[Figure]]] = defaultdict(lambda: ([], []))
    for half, games in enumerate((form.earlier, form.later)):
        for game in games:
            figures[career.partner_in(game)][half].append(_figure(game, form.is_by_wins))
    return [_Halves(partner, *halves) for partner, halves in figures.items()]


def _least_rise(halves: Sequence[_Halves], errors: float) -> float:
    change, reach = _change(halves, errors)
    return change - reach


def _least_fall(halves: Sequence[_Halves], errors: float) -> float:
    change, reach = _change(halves, errors)
    return -change - reach


def _change(halves: Sequence[_Halves], errors: float) -> tuple[float, float]:
    earlier = [figure for each in halves for figure in each.earlier]
    later = [figure for each in halves for figure in each.later]
    return change_and_reach(earlier, later, errors)


def change_and_reach(
    earlier: Sequence[Figure], later: Sequence[Figure], errors: float = _ERRORS
) -> tuple[float, float]:
    """The later level less the earlier, and how far luck could move that."""
    if min(len(earlier), len(later)) < _FEWEST_IN_A_HALF:
        return 0, math.inf
    error = math.sqrt(squared_error(earlier) + squared_error(later))
    if not error:
        # Five losses and then five wins have no spread within a half, and are no more certain for that.
        error = math.sqrt(squared_error([*earlier, *later]) * 4)
    # Student's correction for an error that is itself estimated, to its first term.
    freedom = len(earlier) + len(later) - 2
    return rate_of(later) - rate_of(earlier), error * (errors + (errors**3 + errors) / (4 * freedom))
