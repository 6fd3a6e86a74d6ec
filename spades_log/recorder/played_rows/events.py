"""The events that rows become."""

from dataclasses import replace
from typing import NamedTuple

from spades_log.game.position import Position
from spades_log.log.events import Deal, Exchange, GameEvent, Play, TrickWon
from spades_log.log.marks import CONFIRMED, FROM_ROW, NAMED, has_mark, row_on, with_row
from spades_log.recorder.played_rows.stored import deal_indexes
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.apply import Replacements
from spades_log.repair.row_fit import Rows, played_out


class RowEvents(NamedTuple):
    replacements: Replacements
    # These go at the end of the hand in play.
    added: list[GameEvent]

    def of_hand(self, game: JudgedGame, hand: JudgedHand) -> list[GameEvent]:
        """The hand's events, once these are written."""
        kept = [event for index in hand.span for event in self.replacements.get(index, [game.events[index]])]
        return kept + self.added


def events_for(game: JudgedGame, hand: JudgedHand, rows: Rows, confirmed: bool = False) -> RowEvents:
    """What makes these the hand's rows. They must include those that it has already."""
    if len(rows) == hand.seating.size:
        return _plays(game, hand, rows, confirmed)
    return _deals(game, hand, rows)


def _deals(game: JudgedGame, hand: JudgedHand, rows: Rows) -> RowEvents:
    indexes, replacements, new = deal_indexes(game, hand), Replacements(), list[GameEvent]()
    for seat, row in rows.items():
        if seat not in indexes:
            drawn = [card for card, holder in hand.moves.holder.items() if holder == seat]
            cards = _before_swaps(game, hand, seat, tuple(drawn) if len(drawn) == len(row) else row)
            new.append(with_row(Deal(hand.seating.players[seat], cards, meta={FROM_ROW: True}), row))
            continue
        deal = game.events[indexes[seat]]
        assert isinstance(deal, Deal)
        if has_mark(deal, FROM_ROW) and set(row) != set(row_on(deal)):
            deal = replace(deal, cards=_before_swaps(game, hand, seat, row))
        if (marked := with_row(deal, row)) != game.events[indexes[seat]]:
            replacements[indexes[seat]] = [marked]
    if hand.moves.over and new:
        return RowEvents({**replacements, hand.span.start: [game.events[hand.span.start], *new]}, [])
    return RowEvents(replacements, new)


def _before_swaps(game: JudgedGame, hand: JudgedHand, seat: int, cards: tuple[str, ...]) -> tuple[str, ...]:
    position = hand.moves.position.with_cards(seat, cards)
    for index in reversed(hand.span):
        if isinstance(swap := game.events[index], Exchange):
            position = position.swap(hand.seating.seat_named(swap.player), gave=swap.got, got=swap.gave)
    # The table may have insisted on a row that no swap leads to.
    return position.held[seat] if len(position.held[seat]) == len(cards) else cards


def _plays(game: JudgedGame, hand: JudgedHand, rows: Rows, confirmed: bool) -> RowEvents:
    """Put the whole play in. Cards that are recorded already stay as they are, up to the first that differs."""
    position = played_out(Position.start(hand.start.setup, hand.moves.dealer, hand.number), rows)
    marks = {NAMED: True, CONFIRMED: True} if confirmed else {NAMED: True}
    plays = [Play(hand.seating.players[seat], card, meta=marks) for seat, card in position.plays]
    recorded = [index for index in hand.span if isinstance(game.events[index], Play | TrickWon)]
    while recorded and plays and _is_same_play(hand, game.events[recorded[0]], plays[0]):
        del recorded[0], plays[0]
    replacements: Replacements = {index: [] for index in recorded}
    for index in deal_indexes(game, hand).values():
        deal = game.events[index]
        if row_on(deal):
            replacements[index] = [] if has_mark(deal, FROM_ROW) else [with_row(deal, ())]
    if not hand.moves.over:
        return RowEvents(replacements, list(plays))
    if recorded:
        replacements[recorded[0]] = list(plays)
    elif plays and hand.moves.tally_index is not None:
        replacements[hand.moves.tally_index] = [*plays, game.events[hand.moves.tally_index]]
    return RowEvents(replacements, [])


def _is_same_play(hand: JudgedHand, event: GameEvent, play: Play) -> bool:
    seat_named = hand.seating.seat_named
    return isinstance(event, Play) and (seat_named(event.player), event.card) == (seat_named(play.player), play.card)
