"""Correcting who dealt: what was typed in turn goes to the players whose turns they now are."""

from collections.abc import Sequence
from dataclasses import replace

from spades_log.game.seating import Seating
from spades_log.log.events import BidEvent, Draw, Exchange, GameEvent, NewHand, Tally
from spades_log.log.marks import NAMED, entry_of, has_mark
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.apply import Replacements, cards_in_turn, reassign_cards
from spades_log.text import fold


def with_another_dealer(
    game: JudgedGame, first: JudgedHand, dealer: int, moves_follow_turns: bool = True
) -> tuple[Replacements, int]:
    """The replacements that make `dealer` that hand's, and how many moves they give to another player.

    Later hands rotate from there, up to one that names its own dealer.
    """
    opening = game.events[first.span.start]
    assert isinstance(opening, NewHand)
    replacements: Replacements = {first.span.start: [replace(opening, dealer=first.seating.players[dealer])]}
    if not moves_follow_turns:
        return replacements, 0
    moved = 0
    for hand in game.hands[first.number - 1 :]:
        if dealer == hand.moves.dealer or (hand is not first and _names_its_dealer(game, hand)):
            break
        moved += _reassign_draws(game, hand, dealer, replacements)
        moved += _reassign_bids(game, hand, dealer, replacements)
        unnamed = {index for index in cards_in_turn(game, hand) if _typed_in_turn(game.events[index])}
        moved += reassign_cards(game, hand.span, hand.start._replace(dealer=dealer), unnamed, replacements)
        dealer = game.setup.next_dealer(dealer)
    return replacements, moved


def _typed_in_turn(event: GameEvent) -> bool:
    """Whether the recorder gave the event to whoever's turn it was.

    A sheet or another program always names a player.
    """
    return entry_of(event) is not None and not has_mark(event, NAMED)


def _names_its_dealer(game: JudgedGame, hand: JudgedHand) -> bool:
    openings = game.events[hand.first_index : hand.span.start + 1]
    return any(isinstance(event, NewHand) and event.dealer for event in openings)


def _reassign_draws(game: JudgedGame, hand: JudgedHand, dealer: int, replacements: Replacements) -> int:
    """Give the draws that were typed in turn to their new players, and count those that moved.

    After a named draw, the hand's later draws were that player's, and not typed in turn.
    """
    seating, moved, seat = hand.seating, 0, dealer
    for index in hand.span:
        draw = game.events[index]
        if not isinstance(draw, Draw):
            continue
        if not _typed_in_turn(draw):
            break
        if seating.seat_named(draw.player) != seat:
            replacements[index] = [replace(draw, player=seating.players[seat])]
            moved += 1
        seat = seating.after(seat)
    return moved


def _reassign_bids(game: JudgedGame, hand: JudgedHand, dealer: int, replacements: Replacements) -> int:
    seating, events = hand.seating, game.events
    order = seating.round_from(game.setup.opener(dealer))
    bids = {index: _bid_at(game, index) for index in hand.moves.bid_index.values()}
    in_turn = _bids_typed_in_turn(game, hand)
    spoken_for = {seat for bid in in_turn.values() for seat in _seats_bidding(seating, bid)}
    free = [seat for seat in order if seat in spoken_for or seat in hand.moves.bidding.waiting]
    new_owner, moved = {}, 0
    for index, bid in in_turn.items():
        if not free:
            break
        if bid.player:
            new_owner[seating.seat_named(bid.player)] = free[0]
            bids[index] = replace(bid, player=seating.players[free[0]])
        else:
            bids[index] = replace(bid, side=seating.side_names[seating.side_of[free[0]]])
        free = [seat for seat in free if seat not in _seats_bidding(seating, bids[index])]
        if fold(bids[index].bidder) != fold(bid.bidder):
            moved += 1
    for index, bid in _put_in_turn(seating, order, bids).items():
        replacements[index] = [bid]

    for index in hand.span:
        swap = events[index]
        if isinstance(swap, Exchange) and _typed_in_turn(swap):
            seat = seating.seat_named(swap.player)
            replacements[index] = [replace(swap, player=seating.players[new_owner.get(seat, seat)])]
    return moved


def _bids_typed_in_turn(game: JudgedGame, hand: JudgedHand) -> dict[int, BidEvent]:
    """The bids that were typed with no name, by index. A team's is typed with its name, unless it is a blind number."""
    events, moves = game.events, hand.moves
    # A `row` has its bids and its tally in one entry.
    rows = {entry_of(events[index]) for index in hand.span if isinstance(events[index], Tally)}
    bids = {
        index: _bid_at(game, index) for index in sorted([*moves.bid_index.values(), *moves.team_bid_index.values()])
    }
    return {
        index: bid
        for index, bid in bids.items()
        if _typed_in_turn(bid) and entry_of(bid) not in rows and (bid.player or bid.blind)
    }


def _bid_at(game: JudgedGame, index: int) -> BidEvent:
    bid = game.events[index]
    assert isinstance(bid, BidEvent)
    return bid


def _seats_bidding(seating: Seating, bid: BidEvent) -> Sequence[int]:
    return [seating.seat_named(bid.player)] if bid.player else seating.members[seating.side_named(bid.bidder)]


def _put_in_turn(seating: Seating, order: Sequence[int], bids: dict[int, BidEvent]) -> dict[int, BidEvent]:
    """Sort the bids into this order of seats.

    Named bids were typed in the order that the recorder asked for, which was not the table's. Blind ones stay.
    """
    places = [index for index, bid in bids.items() if not bid.blind]
    in_order = sorted((bids[index] for index in places), key=lambda bid: order.index(seating.seat_named(bid.bidder)))
    return bids | dict(zip(places, in_order, strict=True))
