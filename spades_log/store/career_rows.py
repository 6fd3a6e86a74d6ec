"""A profile's rows straight from the replay, for the app, which has no DuckDB. A test holds them to the queries'."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

from spades_log.game.people import name_of_each_spelling
from spades_log.log.marks import PERSON_SEAT
from spades_log.profile.bid_costs import Gains, summed
from spades_log.profile.career import CareerGame, PracticeGame, Result
from spades_log.profile.profiles import ProfileRows
from spades_log.referee.results import JudgedGame
from spades_log.store import tables
from spades_log.store.rows import game_row, hand_rows, other_player_rows, player_rows, points_lost_rows

_Hand = tuple[tables.BidRow, tables.ScoreRow]


class CareerRows(NamedTuple):
    """One game's rows, with each name as that game spells it."""

    started: datetime | None
    games: Sequence[CareerGame]
    gains: Sequence[Gains]
    points_lost: Sequence[float]


def career_rows(game: JudgedGame) -> CareerRows:
    about, (scores, bids) = game_row(game, ""), hand_rows(game)
    score_of = {(score.hand, score.side): score for score in scores}
    hands: dict[str, list[_Hand]] = defaultdict(list)
    for bid in bids:
        hands[bid.player].append((bid, score_of[bid.hand, bid.side]))
    seated = [(row.player, row.side, _result(about, row)) for row in player_rows(game)]
    seated += [(row.player, row.side, None) for row in other_player_rows(game)]
    games = [_career_game(game.id, about, player, side, result, hands[player]) for player, side, result in seated]
    points_lost = [row.points for row in points_lost_rows(game)]
    return CareerRows(about.started, games, summed(_gains(bids, score_of)), points_lost)


def practice_games(games: Iterable[CareerRows], aliases: Mapping[str, str]) -> list[PracticeGame]:
    """The person's part in each of these practice games, in order."""
    in_order = _in_order(games, {})
    name_of = name_of_each_spelling(Counter(game.player for rows in in_order for game in rows.games), aliases)
    own = ((rows.games[PERSON_SEAT], rows.points_lost) for rows in in_order)
    return [
        PracticeGame(game.variant, name_of[game.player], game.game_id, game.day, game.result, points_lost)
        for game, points_lost in own
    ]


def _in_order(games: Iterable[CareerRows], places: Mapping[str, int]) -> list[CareerRows]:
    def when(rows: CareerRows) -> tuple[date, datetime, int, str]:
        game = rows.games[0]
        return game.day or date.min, rows.started or datetime.min, places.get(game.game_id, 0), game.game_id

    return sorted(games, key=when)


def profile_rows(games: Iterable[CareerRows], places: Mapping[str, int], aliases: Mapping[str, str]) -> ProfileRows:
    """Put many games' rows in order, each person under one name. `places` is the order in which games were imported."""
    in_order = _in_order(games, places)
    name_of = name_of_each_spelling(Counter(game.player for rows in in_order for game in rows.games), aliases)
    gains: dict[str, list[Gains]] = defaultdict(list)
    for rows in in_order:
        for each in rows.gains:
            partner = each.partner and name_of[each.partner]
            gains[rows.games[0].variant].append(Gains(name_of[each.player], partner, *each[2:]))
    return ProfileRows(
        [game._replace(player=name_of[game.player]) for rows in in_order for game in rows.games],
        {variant: summed(of_variant) for variant, of_variant in gains.items()},
    )


def _result(about: tables.GameRow, seat: tables.PlayerRow) -> Result | None:
    if about.winner is None and not about.drawn:
        return None
    if seat.won:
        return "won"
    return "drawn" if seat.drawn else "lost"


def _career_game(
    game_id: str, about: tables.GameRow, player: str, side: str, result: Result | None, hands: Sequence[_Hand]
) -> CareerGame:
    with_a_contract = [score for _, score in hands if score.contract is not None]
    counted = [score for score in with_a_contract if score.bags is not None]
    every_nil = [bid for bid, _ in hands if bid.bid == 0 and bid.made is not None]
    nils, blind_nils = [bid for bid in every_nil if not bid.blind], [bid for bid in every_nil if bid.blind]
    return CareerGame(
        variant=about.variant,
        player=player,
        game_id=game_id,
        day=about.date,
        rules=about.rules,
        side=side,
        result=result,
        hands=len(hands),
        points=sum(score.points for _, score in hands),
        contracts=len(counted),
        sets=sum(score.made is False for score in counted),
        unpriced_sets=sum(score.made is False and score.tricks is None for score in counted),
        bags=sum(score.bags or 0 for score in counted),
        lost_to_bags=sum(score.penalty_points or 0 for score in with_a_contract),
        nils=len(nils),
        nils_made=sum(bool(bid.made) for bid in nils),
        nil_points=sum(bid.nil_points or 0 for bid in nils),
        blind_nils=len(blind_nils),
        blind_nils_made=sum(bool(bid.made) for bid in blind_nils),
        one_more=sum(bid.if_one_more or 0 for bid, _ in hands),
        one_less=sum(bid.if_one_less or 0 for bid, _ in hands),
    )


def _gains(bids: Sequence[tables.BidRow], score_of: Mapping[tuple[int, str], tables.ScoreRow]) -> Iterator[Gains]:
    sharing: dict[tuple[int, str], list[tables.BidRow]] = defaultdict(list)
    for bid in bids:
        if bid.bid != 0:
            sharing[bid.hand, bid.side].append(bid)
    for bid in bids:
        if bid.if_one_more is not None:
            partner = next((each.player for each in sharing[bid.hand, bid.side] if each is not bid), None)
            points = score_of[bid.hand, bid.side].points
            yield Gains.of_a_hand(bid.player, partner, bid.if_one_more, bid.if_one_less, points)
