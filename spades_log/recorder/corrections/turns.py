"""Keeping a correction from putting anyone out of turn, while each move stays with its player."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import NamedTuple

from spades_log.game.setup import Setup
from spades_log.log.events import BidEvent, Draw, GameEvent, NewHand, Play, Tally, TrickWon
from spades_log.log.marks import AS_ASKED, with_mark
from spades_log.referee.reneges import deals_of
from spades_log.referee.results import JudgedGame
from spades_log.repair.apply import Replacements


class _Deal(NamedTuple):
    """One deal of a hand. A hand that was thrown in has several."""

    setup: Setup
    span: range
    dealer: int

    @property
    def opener(self) -> int:
        return self.setup.opener(self.dealer)


def with_dealers_as_before(before: JudgedGame, after: JudgedGame) -> Replacements:
    """Name the dealer of each deal that would otherwise pass to someone else, as when an earlier hand is thrown in."""
    replacements: Replacements = {}
    last_shift = 0
    for old, new in _same_deals(before, after):
        shift = (new.dealer - old.dealer) % new.setup.seating.size
        opening = after.events[new.span.start]
        # The deals after a named one follow on from it.
        if shift not in (0, last_shift) and isinstance(opening, NewHand):
            replacements[new.span.start] = [replace(opening, dealer=new.setup.seating.players[old.dealer])]
        last_shift = shift
    return replacements


def with_moves_in_turn(before: JudgedGame, after: JudgedGame) -> Replacements:
    """Reorder the draws, bids and first trick of each deal that now starts with another player."""
    moved: dict[int, GameEvent] = {}
    for old, new in _same_deals(before, after):
        if old.dealer != new.dealer:
            moved |= _draws_in_turn(after.events, new)
        if old.opener != new.opener:
            moved |= _bids_in_turn(after.events, new) | _first_trick_in_turn(after.events, new)
    return {index: [event] for index, event in moved.items() if event != after.events[index]}


def _same_deals(before: JudgedGame, after: JudgedGame) -> Iterator[tuple[_Deal, _Deal]]:
    by_slot = {before.timeline.slots[deal.span.start]: deal for deal in _deals(before)}
    for deal in _deals(after):
        if old := by_slot.get(after.timeline.slots[deal.span.start]):
            yield old, deal


def _deals(game: JudgedGame) -> Iterator[_Deal]:
    last_dealer = None
    for hand in game.hands:
        dealer = game.setup.next_dealer(last_dealer)
        for span in deals_of(game, hand):
            opening = game.events[span.start]
            if isinstance(opening, NewHand) and opening.dealer:
                dealer = hand.seating.seat_named(opening.dealer)
            yield _Deal(hand.start.setup, span, dealer)
        last_dealer = dealer


def _draws_in_turn(events: Sequence[GameEvent], deal: _Deal) -> dict[int, GameEvent]:
    seating = deal.setup.seating
    draws = {index: event for index in deal.span if isinstance(event := events[index], Draw) and not event.private}
    by_player = [
        [draw for draw in draws.values() if seating.seat_named(draw.player) == seat]
        for seat in seating.round_from(deal.dealer)
    ]
    in_turn = [draw for one_round in zip_longest(*by_player) for draw in one_round if draw]
    return dict(zip(draws, in_turn, strict=True))


def _bids_in_turn(events: Sequence[GameEvent], deal: _Deal) -> dict[int, GameEvent]:
    seating = deal.setup.seating
    before_play = takewhile(lambda index: not isinstance(events[index], Play | TrickWon | Tally), deal.span)
    bids = {index: event for index in before_play if isinstance(event := events[index], BidEvent) and event.player}
    seen = {index: bid for index, bid in bids.items() if not bid.blind}
    order = seating.round_from(deal.opener)
    in_turn = sorted(seen.values(), key=lambda bid: order.index(seating.seat_named(bid.bidder)))
    if len(bids) < seating.size:
        # Someone who is still to bid may now come before these.
        in_turn = [replace(bid, meta=with_mark(bid.meta, AS_ASKED)) for bid in in_turn]
    return dict(zip(seen, in_turn, strict=True))


def _first_trick_in_turn(events: Sequence[GameEvent], deal: _Deal) -> dict[int, GameEvent]:
    """Begin the first trick with the new leader's card, if the same suit is then led, and so the same player wins."""
    seating, suit = deal.setup.seating, deal.setup.deck.suit
    indexes = [index for index in deal.span if isinstance(events[index], Play | TrickWon)][: seating.size]
    cards = [event for index in indexes if isinstance(event := events[index], Play)]
    by_seat = {seating.seat_named(card.player): card for card in cards}
    if deal.setup.opening_card or len(by_seat) < seating.size:
        return {}
    if suit[by_seat[deal.opener].card] != suit[cards[0].card]:
        return {}
    return {index: by_seat[seat] for index, seat in zip(indexes, seating.round_from(deal.opener), strict=True)}
