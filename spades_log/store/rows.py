"""A judged game as rows for the tables. SQL only counts what is computed here. Workers run this, without DuckDB."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import to_json

from spades_log.analysis.solver.double_dummy import deal_key, double_dummy_position, why_not_double_dummy
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, Bidding
from spades_log.game.cards import SPADES
from spades_log.game.position import Position
from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import Nil, Outcome, SideScore, are_scored_together, gain_from_bidding, is_boston
from spades_log.log.events import Draw
from spades_log.log.marks import points_lost_by_hand
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.messages.findings import describe_finding
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.merge import with_repairs
from spades_log.store import tables
from spades_log.text import fold

_MoreAndLess = tuple[float | None, float | None]


class Replayed(NamedTuple):
    game_id: str
    file: str
    # By table, for those in which the game has rows.
    packed: dict[str, str]


class _OtherBids:
    """`if_one_more` and `if_one_less` under one set of rules. The same few outcomes come up again and again."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._known: dict[tuple[Outcome, Bid | None, Bid | None], _MoreAndLess] = {}

    def gains(self, hand: JudgedHand, seat: int, side: int, score: SideScore) -> _MoreAndLess:
        bidding = hand.moves.bidding
        if hand.possible_scores is None:
            return self._of_outcome(bidding, seat, side, score.outcome)
        if hand.tricks_of(side) is None:
            return None, None
        gains = hand.certain(side, lambda possible: self._of_outcome(bidding, seat, side, possible.outcome))
        return gains or (None, None)

    def _of_outcome(self, bidding: Bidding, seat: int, side: int, outcome: Outcome) -> _MoreAndLess:
        key = outcome, bidding.by_seat[seat], bidding.by_team[side]
        gains = self._known.get(key)
        if gains is None:
            more, less = (gain_from_bidding(self._rules, bidding, seat, outcome, change) for change in (1, -1))
            gains = self._known[key] = more, less
        return gains


# Hashing the rules is slow, so it is done once a game.
_other_bids_under = lru_cache(maxsize=32)(_OtherBids)


def replay_all(raw_games: list[RawGame]) -> list[Replayed | SpadesError]:
    results: list[Replayed | SpadesError] = []
    for raw in raw_games:
        try:
            results.append(_replay(raw))
        except SpadesError as error:
            results.append(error)
    return results


def pack(rows: Sequence[NamedTuple]) -> str:
    columns = zip(*rows, strict=True)
    return to_json(dict(zip(rows[0]._fields, columns, strict=True))).decode()


def stored_path(file: str) -> str:
    return file if file == "-" else os.path.abspath(file).encode("utf-8", "replace").decode()


def _replay(raw: RawGame) -> Replayed:
    game = with_repairs(judge(read_game(raw).timeline()))
    file = stored_path(raw.file)
    scores, bids = hand_rows(game)
    by_table: dict[str, Sequence[NamedTuple]] = {
        "games": [game_row(game, file)],
        "players": list(player_rows(game)),
        "spades_log_others": list(other_player_rows(game)),
        "scores": scores,
        "bids": bids,
        "plays": [row for hand in game.hands for row in _play_rows(game, hand)],
        "draws": [row for hand in game.hands for row in _draw_rows(game, hand)],
        "adjustments": list(_adjustment_rows(game)),
        "findings": list(_finding_rows(game)),
        "spades_log_points_lost": points_lost_rows(game),
        "spades_log_deals": [_deal_row(game, hand) for hand in game.hands if not why_not_double_dummy(hand)],
    }
    return Replayed(game.id, file, {table: pack(rows) for table, rows in by_table.items() if rows})


def game_row(game: JudgedGame, file: str) -> tables.GameRow:
    at, day = game.timeline.game.at, game.timeline.game.date
    return tables.GameRow(
        date=day or (at.date() if at else None),
        started=_in_utc(at) if at else None,
        seats=game.seating.size,
        finished=game.finished,
        winner=game.winner_name,
        hands=game.standing.hands,
        rules=json.dumps(game.setup.options),
        file=file,
        variant=game.seating.variant.name,
        evening=game.timeline.first_evening,
        in_doubt=game.is_winner_in_doubt,
        empty=game.timeline.is_empty,
        last_evening=game.timeline.last_evening,
        drawn=bool(game.drawn_sides),
        forfeit=game.is_forfeit,
        uncounted=game.timeline.game.uncounted,
    )


def _in_utc(time: datetime) -> datetime:
    # At either end of the calendar, the same moment in UTC may be no date at all.
    if time.tzinfo and datetime.min.year < time.year < datetime.max.year:
        time = time.astimezone(UTC)
    return time.replace(tzinfo=None)


def player_rows(game: JudgedGame) -> Iterator[tables.PlayerRow]:
    for seat, result in enumerate(game.seat_results):
        yield tables.PlayerRow(
            player=result.player,
            side=result.side,
            seat=seat + 1,
            won=result.won,
            total=result.points_for,
            margin=result.margin,
            name_key=fold(result.player),
            person=result.player,
            drawn=result.drawn,
        )


def other_player_rows(game: JudgedGame) -> Iterator[tables.OtherPlayerRow]:
    seating = game.seating
    for player in seating.everyone if game.substitutions else ():
        if player not in game.seat_owners:
            side = seating.side_names[seating.side_named(player)]
            yield tables.OtherPlayerRow(player, side, seating.seat_named(player) + 1, fold(player))


def hand_rows(game: JudgedGame) -> tuple[list[tables.ScoreRow], list[tables.BidRow]]:
    scored = [(hand, hand.scores) for hand in game.hands if hand.scores]
    other_bids = _other_bids_under(game.rules)
    return (
        [row for hand, scores in scored for row in _score_rows(game, hand, scores)],
        [row for hand, scores in scored for row in _bid_rows(game, hand, scores, other_bids)],
    )


def _score_rows(game: JudgedGame, hand: JudgedHand, scores: Sequence[SideScore]) -> Iterator[tables.ScoreRow]:
    for side, score in enumerate(scores):
        bags_before = hand.certain(side, lambda possible: possible.bags_before)
        yield tables.ScoreRow(
            hand=hand.number,
            side=game.seating.side_names[side],
            contract=score.outcome.contract,
            tricks=hand.tricks_of(side),
            made=hand.certain(side, lambda possible: possible.made),
            bags=hand.certain(side, lambda possible: possible.new_bags),
            bags_carried=hand.carried_out.bags_of(side),
            penalties=hand.certain(side, lambda possible: possible.penalties),
            points=score.points,
            total=hand.after.totals[side],
            penalty_points=hand.certain(side, lambda possible: -possible.penalty_points),
            bags_before=bags_before,
            bags_to_penalty=None if bags_before is None else game.rules.bags_to_penalty(bags_before),
            lead_before=hand.before.lead(side),
            against_nil=any(hand.moves.bidding.nil_seats(other) for other in game.seating.other_sides(side)),
            blind=score.kind == "blind",
            boston=is_boston(game.rules, score.outcome),
        )


def _bid_rows(
    game: JudgedGame, hand: JudgedHand, scores: Sequence[SideScore], other_bids: _OtherBids
) -> Iterator[tables.BidRow]:
    moves, seating = hand.moves, hand.seating
    for position, seat in enumerate(moves.bidding.order, 1):
        side, bid, held = seating.side_of[seat], moves.bidding.by_seat[seat], moves.first_lead_hand(seat)
        nil = next((nil for nil in scores[side].outcome.nils if nil.seat == seat), None)
        made_contract = hand.certain(side, lambda possible: possible.made)
        made = hand.made_nil(seat) if moves.bidding.is_nil(seat) else made_contract
        failed_trick, failed_card = _first_win(moves.position, seat) if nil and not nil.reneged else (None, None)
        if_one_more, if_one_less = other_bids.gains(hand, seat, side, scores[side])
        yield tables.BidRow(
            hand=hand.number,
            player=seating.players[seat],
            side=seating.side_names[side],
            position=position,
            bid=bid.tricks if bid else None,
            blind=moves.is_blind(seat),
            tricks=moves.count_so_far.by_seat[seat],
            made=None if moves.bidding.bids_itself else made,
            nil_points=_nil_points(game.rules, scores[side], nil) if nil and made is not None else None,
            spades=None if held is None else [game.setup.deck.suit[card] for card in held].count(SPADES),
            failed_trick=failed_trick,
            failed_card=failed_card,
            if_one_more=if_one_more,
            if_one_less=if_one_less,
            person=seating.players[seat],
        )


def _nil_points(rules: Rules, score: SideScore, nil: Nil) -> int:
    """One Nil's points. Two that are scored together have half each."""
    return score.nil_points // 2 if are_scored_together(rules, score.outcome.nils) else nil.points(rules)


def _first_win(position: Position, seat: int) -> tuple[int | None, str | None]:
    for number, trick in enumerate(position.tricks, 1):
        if trick.winner == seat:
            return number, dict(trick.plays).get(seat)
    return None, None


def _play_rows(game: JudgedGame, hand: JudgedHand) -> Iterator[tables.PlayRow]:
    seating, position, hand_number = hand.seating, hand.moves.position, hand.number
    players = seating.players
    for number, trick in enumerate(position.tricks, 1):
        has_gaps = len(trick.plays) < seating.size
        for place, (seat, card) in enumerate(trick.plays, 1):
            if has_gaps:
                place = seating.round_from(trick.leader).index(seat) + 1
            yield tables.PlayRow(hand_number, number, place, players[seat], card, seat == trick.winner)
    for place, (seat, card) in enumerate(position.current_trick, 1):
        yield tables.PlayRow(hand_number, position.trick_number, place, players[seat], card, won=None)


def _draw_rows(game: JudgedGame, hand: JudgedHand) -> Iterator[tables.DrawRow]:
    seating, events, hand_number = hand.seating, game.events, hand.number
    for seat, player in enumerate(seating.players):
        turn = seating.round_from(hand.moves.dealer).index(seat) + 1
        for at in hand.moves.draw_indexes[seat]:
            draw = events[at]
            assert isinstance(draw, Draw)
            yield tables.DrawRow(hand_number, turn, player, draw.kept, draw.discarded, draw.took)
            turn += seating.size


def _adjustment_rows(game: JudgedGame) -> Iterator[tables.AdjustmentRow]:
    for hand, side, event, *_ in game.adjustments:
        name = game.seating.side_names[side]
        yield tables.AdjustmentRow(
            hand, name, event.points, event.bags, event.tricks, event.set, event.reason, event.nil
        )


def _finding_rows(game: JudgedGame) -> Iterator[tables.FindingRow]:
    for finding in game.findings:
        message = describe_finding(finding, game).full
        yield tables.FindingRow(finding.hand, finding.trick, game.player_of(finding), finding.code.value, message)


def points_lost_rows(game: JudgedGame) -> list[tables.PointsLostRow]:
    noted = points_lost_by_hand(game.events) if game.timeline.is_practice else {}
    scored = (hand.number for hand in game.hands if hand.scores)
    return [tables.PointsLostRow(number, noted[number]) for number in scored if number in noted]


def _deal_row(game: JudgedGame, hand: JudgedHand) -> tables.DealRow:
    start = double_dummy_position(hand)
    leader, follower = (hand.seating.players[seat] for seat in start.to_play)
    return tables.DealRow(hand.number, leader, follower, deal_key(start))
