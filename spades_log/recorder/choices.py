"""What could come next, for a door that offers it to be tapped. It rests only on the view that it is given."""

from typing import NamedTuple

from spades_log.game.bids import Bid, objection_to_team_bid, team_bidding
from spades_log.game.scoring import TrickCount
from spades_log.log.events import Play
from spades_log.referee.judge import coming_moves, would_bring_a_finding
from spades_log.referee.results import JudgedGame, JudgedMoves


class CountAsked(NamedTuple):
    """One figure of a tally. The last side's is never asked, since it is what is left."""

    name: str
    possible: range


def is_bid_allowed(game: JudgedGame, moves: JudgedMoves, bidder: str, bid: Bid) -> bool:
    seating, rules = game.seating, game.rules
    behind = -game.standing.lead(seating.side_named(bidder))
    if team_bidding(seating, bidder, bid) is None:
        return not moves.bidding.objection_to(rules, seating.seat_named(bidder), bid, behind)
    return not objection_to_team_bid(rules, bid, behind)


def player_on_turn(game: JudgedGame, moves: JudgedMoves) -> int | None:
    """Who bids or plays next, unless nobody does, or the log can't say who holds the card that must be led."""
    if moves.over or game.finished or (moves.bidding.complete and moves.awaits_leader):
        return None
    return moves.position.to_move


def cards_held(moves: JudgedMoves, seat: int) -> list[str]:
    """Those that the player is known to have, and has not played."""
    played = {card for _, card in moves.position.plays}
    held = (card for card, holder in moves.holder.items() if holder == seat and card not in played)
    return moves.position.setup.deck.in_order(held)


def legal_plays(game: JudgedGame) -> list[str]:
    """The cards that the referee would take from the player on turn, going by all that the log shows."""
    moves, deck = coming_moves(game), game.setup.deck
    if not moves.bidding.complete:
        return []
    position, played = moves.position, {card for _, card in moves.position.plays}
    if position.card_due:
        return [position.card_due]
    player = game.seating.players[position.turn]
    # Unplayed cards of one suit that the log puts in one place fare alike, so the referee is asked about one of each.
    verdicts: dict[tuple[str, int | None], bool] = {}
    legal = []
    for card in deck.cards:
        if card in played:
            continue
        kind = deck.suit[card], moves.holder.get(card)
        if kind not in verdicts:
            verdicts[kind] = not would_bring_a_finding(game, Play(player, card))
        if verdicts[kind]:
            legal.append(card)
    return legal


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
