"""Each player's profile in each variant, the most useful line first."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from spades_log.game.variants import VARIANTS
from spades_log.profile.bid_costs import Gains, judge_bidding
from spades_log.profile.career import Career, CareerGame, CoachedGame, PracticeGame
from spades_log.profile.form import judge_form
from spades_log.profile.habit import as_it_is_now
from spades_log.profile.line import ProfileLine, Question, Use
from spades_log.profile.questions.bags import bags_line
from spades_log.profile.questions.bidding import bidding_line
from spades_log.profile.questions.form import form_line
from spades_log.profile.questions.nil import nil_line
from spades_log.profile.questions.practice import practice_line
from spades_log.profile.questions.record import record_line
from spades_log.profile.questions.sandbagging import sandbagging_line
from spades_log.text import counted, fold


class ProfileRows(NamedTuple):
    """Everyone's rows, since a player's figure may be a partner's doing."""

    # The earliest first.
    games: Sequence[CareerGame]
    # By variant.
    gains: Mapping[str, Sequence[Gains]]
    coached: Sequence[CoachedGame] = ()
    # Players and games that only fill a table, and are no part of that player's profile.
    left_out: Container[tuple[str, str]] = ()


class Profile(NamedTuple):
    player: str
    variant: str
    # None are counted for someone who has only practised this variant.
    games: int
    lines: Sequence[ProfileLine]
    practice_games: int = 0

    @property
    def about(self) -> str:
        games = counted(self.games, "game") if self.games else counted(self.practice_games, "practice game")
        return f"{VARIANTS[self.variant].title}, {games}"

    @property
    def lines_to_show(self) -> list[ProfileLine]:
        return [line for line in self.lines if line.use != Use.NONE]

    @property
    def as_text(self) -> list[str]:
        """Lines to paste into a chat."""
        return [f"♠ {self.player} ({self.about})", *(f"• {line.text}" for line in self.lines_to_show)]


def profiles(
    rows: ProfileRows, asked: Container[tuple[str, str]] | None = None, practice: Sequence[PracticeGame] = ()
) -> list[Profile]:
    """The profiles by name, with the variant that a player has played most first.

    `asked` has variants and players. `practice` has the games of only those who are asked about, the earliest first.
    """
    by_variant: dict[str, dict[str, list[CareerGame]]] = defaultdict(lambda: defaultdict(list))
    tables: dict[str, list[CareerGame]] = defaultdict(list)
    for game in rows.games:
        if (game.player, game.game_id) not in rows.left_out:
            by_variant[game.variant][game.player].append(game)
        tables[game.game_id].append(game)
    found: list[Profile] = []
    for variant, by_player in by_variant.items():
        careers = {player: Career(games, tables) for player, games in by_player.items()}
        coached = [game for game in rows.coached if game.variant == variant]
        found += _of_variant(careers, rows.gains.get(variant, ()), coached, asked)
    return sorted(
        _with_practice(found, practice),
        key=lambda each: (each.player.casefold(), each.player, -each.games, -each.practice_games, each.variant),
    )


def _with_practice(found: Sequence[Profile], practice: Sequence[PracticeGame]) -> list[Profile]:
    """A name may be spelled another way in practice, and the table's spelling is shown."""
    names = {fold(profile.player): profile.player for profile in found}
    practised: dict[tuple[str, str], list[PracticeGame]] = defaultdict(list)
    for game in practice:
        practised[names.get(fold(game.player), game.player), game.variant].append(game)
    by_key = {(profile.player, profile.variant): profile for profile in found}
    for (player, variant), games in practised.items():
        profile = by_key.get((player, variant), Profile(player, variant, 0, ()))
        lines = _most_useful_first([*profile.lines, practice_line(player, games)])
        by_key[player, variant] = profile._replace(lines=lines, practice_games=len(games))
    return list(by_key.values())


def _most_useful_first(lines: Iterable[ProfileLine]) -> list[ProfileLine]:
    return sorted(lines, key=lambda line: (line.use, get_args(Question).index(line.question)))


def _of_variant(
    careers: Mapping[str, Career],
    gains: Sequence[Gains],
    coached: Sequence[CoachedGame],
    asked: Container[tuple[str, str]] | None,
) -> Iterator[Profile]:
    habits = {bidding.cost.player: bidding for bidding in judge_bidding(gains)}
    forms = judge_form(careers)
    by_the_coach: dict[str, dict[str, CoachedGame]] = defaultdict(dict)
    for game in coached:
        by_the_coach[game.player][game.game_id] = game
    for player, career in careers.items():
        if asked is not None and (career.variant, player) not in asked:
            continue
        habit = as_it_is_now(habits[player], career.games) if player in habits else None
        lines = [
            record_line(career),
            bidding_line(career, habit),
            bags_line(career, habit),
            nil_line(career, by_the_coach[player]),
            form_line(career, forms[player]),
        ]
        if any(game.bids for game in by_the_coach[player].values()):
            lines.append(sandbagging_line(career, by_the_coach[player]))
        yield Profile(player, career.variant, len(career.games), _most_useful_first(lines))
