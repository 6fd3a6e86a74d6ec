"""What could come next, for a door that offers it to be tapped. It rests only on the view that it is given."""

from typing import NamedTuple

from spades_log.game.bids import Bid
from spades_log.game.scoring import TrickCount
from spades_log.referee.results import JudgedGame, JudgedMoves


class CountAsked(NamedTuple):
    """One figure of a tally. The last side's is never asked, since it is what is left."""

    name: str
    possible: range


def is_bid_allowed(game: JudgedGame, moves: JudgedMoves, bidder: str, bid: Bid) -> bool:
    seating, rules = game.seating, game.rules
    behind = -game.standing.lead(seating.side_named(bidder))
    if seating.team_named(bidder) is None:
        return moves.position.allows_bid(seating.seat_named(bidder), bid, behind)
    return not bid.is_nil and not rules.objection_to(bid, behind) and not rules.is_too_low(bid.tricks)


def cards_held(moves: JudgedMoves, seat: int) -> list[str]:
    """Those that the player is known to have, and has not played."""
    played = {card for _, card in moves.position.plays}
    held = (card for card, holder in moves.holder.items() if holder == seat and card not in played)
    return moves.position.setup.deck.in_order(held)


def possible_cards(moves: JudgedMoves, seat: int) -> set[str]:
    """Those that this player could play now."""
    position, deck = moves.position, moves.position.setup.deck
    if position.card_due:
        return {position.card_due}
    if seat in moves.known_hands and seat == position.turn:
        return set(position.with_cards(seat, cards_held(moves, seat)).legal_plays())
    gone = {card for _, card in position.plays}
    if moves.holder_is_sure:
        gone |= {card for card, holder in moves.holder.items() if holder != seat}
    return {card for card in deck.cards if card not in gone and deck.suit[card] not in moves.void_suits[seat]}


def counts_asked(moves: JudgedMoves, afresh: bool = False) -> list[CountAsked]:
    """With `afresh`, for correcting a hand's count, which need not agree with the tricks so far."""
    position, bidding, seating = moves.position, moves.bidding, moves.position.setup.seating
    so_far = TrickCount.of(seating, [0] * seating.size if afresh else position.won)
    left = position.setup.hand_size if afresh else position.tricks_left
    asked = []
    for seat in seating.seats if seating.partnered else ():
        if bidding.is_nil(seat):
            won = so_far.by_seat[seat] or 0
            asked.append(CountAsked(seating.players[seat], range(won, won + left + 1)))
    sides = [side for side in seating.sides if not seating.partnered or len(bidding.nil_seats(side)) < 2]
    for side in sides[:-1]:
        asked.append(CountAsked(seating.side_names[side], range(so_far.by_side[side], so_far.by_side[side] + left + 1)))
    return asked
