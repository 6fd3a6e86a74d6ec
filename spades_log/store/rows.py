"""A judged game as rows for the tables in derived.sql. SQL only counts what is computed here."""

import json
import os
from collections import defaultdict
from datetime import UTC
from typing import Any, NamedTuple

from spades_log.game.cards import SPADES, TRICKS
from spades_log.game.errors import SpadesError
from spades_log.game.face_up import face_up, why_not_face_up
from spades_log.game.hand import Hand
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.rules import without_defaults
from spades_log.game.scoring import SideScore
from spades_log.game.seating import side_of
from spades_log.game.words import fold
from spades_log.log.read import read_game
from spades_log.log.split import RawGame
from spades_log.store.packed import packed_cards
from spades_log.store.twins import sheet_row

Rows = dict[str, list[tuple[Any, ...]]]


class Replayed(NamedTuple):
    game_id: str
    file: str
    rows: Rows


def replay_all(games: list[RawGame]) -> list[Replayed | SpadesError]:
    """A worker's job."""
    results: list[Replayed | SpadesError] = []
    for raw in games:
        try:
            record = read_game(raw).judged()
            file = raw.file if raw.file == "-" else os.path.abspath(raw.file).encode("utf-8", "replace").decode()
            results.append(Replayed(record.game.id, file, game_rows(record, file)))
        except SpadesError as error:
            results.append(error)
    return results


def game_rows(record: GameRecord, file: str) -> Rows:
    game, seating, totals = record.game, record.seating, record.standing.totals
    rows: Rows = defaultdict(list)
    started = (
        game.at.astimezone(UTC).replace(tzinfo=None)
        if game.at and game.at.tzinfo and 1 < game.at.year < 9999
        else game.at
    )
    day = game.date or (game.at and game.at.date())
    rules = json.dumps(without_defaults(game.rules, seating.size) if game.rules else {})
    rows["games"].append(
        (game.id, day, started, seating.size, record.finished, record.winner_name, record.standing.hands, rules, file)
    )
    for seat, player in enumerate(seating.players):
        side = side_of(seat)
        margin = totals[side] - totals[1 - side]
        won = record.winner == side
        rows["players"].append(
            (game.id, player, seating.sides[side], seat + 1, won, totals[side], margin, fold(player))
        )
    for hand in record.hands:
        if hand.scores:
            _add_scores(rows, game.id, hand, hand.scores)
    rows |= packed_cards(record)
    rows["adjustments"] = [
        (game.id, hand, seating.sides[side], event.points, event.bags, event.tricks, event.set, event.reason)
        for hand, side, event, _ in record.adjustments
    ]
    for finding in record.findings:
        rows["findings"].append(
            (game.id, finding.hand, finding.trick, finding.player, str(finding.code), finding.message)
        )
    if sheet := sheet_row(record):
        rows["spades_log_sheets"].append(sheet)
    return rows


def _add_scores(rows: Rows, game_id: str, record: HandRecord, scores: list[SideScore]) -> None:
    hand, seating, rules = record.hand, record.hand.seating, record.hand.rules
    for side, score in enumerate(scores):
        rows["scores"].append(
            (
                *(game_id, hand.number, seating.sides[side], score.outcome.contract, score.outcome.tricks, score.made),
                *(score.new_bags, record.after.bags[side], score.penalties, score.points, record.after.totals[side]),
                *(
                    -score.penalty_points,
                    score.bags_before,
                    rules.bag_limit - score.bags_before if rules.bag_limit else None,
                ),
                *(record.before.totals[side] - record.before.totals[1 - side], bool(scores[1 - side].outcome.nils)),
            )
        )
    for position, seat in enumerate(seating.round_from(hand.opener), 1):
        score, bid = scores[side_of(seat)], hand.bidding.bids[seat]
        nil = next((nil for nil in score.outcome.nils if nil.seat == seat), None)
        rows["bids"].append(
            (
                *(game_id, hand.number, seating.players[seat], seating.sides[side_of(seat)], position, bid),
                *(seat in hand.bidding.blind, hand.count and hand.count.by_seat[seat], nil.made if nil else score.made),
                *(
                    nil and nil.points(rules),
                    _spades_held(hand, seat),
                    *(_first_win(hand, seat) if nil else (None, None)),
                ),
            )
        )
    if not why_not_face_up(record):
        leader, follower = (seating.players[seat] for seat in seating.round_from(hand.opener))
        rows["spades_log_deals"].append((game_id, hand.number, leader, follower, face_up(record).key))


def _spades_held(hand: Hand, seat: int) -> int | None:
    """At the first lead, so after any exchange."""
    cards, holdings = hand.cards_played(seat), hand.holdings
    if len(cards) < TRICKS:
        may_have_swapped = any(side_of(b) == side_of(seat) and b not in holdings.swapped_at for b in hand.bidding.blind)
        if may_have_swapped or not holdings.trusted or not holdings.knows_hand(seat):
            return None
        cards = holdings.cards_of(seat)
    suit = hand.rules.deck.suit
    return [suit[card] for card in cards].count(SPADES)


def _first_win(hand: Hand, seat: int) -> tuple[int | None, str | None]:
    for number, trick in enumerate(hand.tricks.done, 1):
        if trick.winner == seat:
            return number, next((card for player, card, _ in trick.plays if player == seat), None)
    return None, None
