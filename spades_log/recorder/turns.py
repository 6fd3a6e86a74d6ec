"""After a correction, giving bids and cards that were typed in turn to the players whose turns they now are."""

from collections.abc import Sequence
from dataclasses import replace

from spades_log.game.events import BidEvent, Draw, Exchange, GameEvent, NewHand, Play, Tally
from spades_log.game.seating import Seating
from spades_log.referee.judged import HandStart, JudgedGame, JudgedHand
from spades_log.referee.moves import MoveChecker

# For an event's index in the timeline, whatever takes its place.
Replacements = dict[int, list[GameEvent]]

# The `meta` of a move that was typed with its player's name.
NAMED = {"named": True}
# The player of an inserted card, until the turns are worked out.
WHOEVER_IS_ON_TURN = ""


def hand_cards_back(
    game: JudgedGame, hand: JudgedHand, replacements: Replacements, new_start: HandStart | None = None
) -> int:
    """Add the cards that change hands to `replacements`, and count them. One recorded out of turn keeps its name.

    With `new_start`, the dealer has changed, and a card keeps its name unless it was typed without one.
    """
    seating = game.seating
    as_it_was, as_fixed = MoveChecker(hand.start), MoveChecker(new_start or hand.start)
    moved = 0
    for at in hand.span:
        was = game.events[at]
        may_move = isinstance(was, Play) and seating.seat_named(was.player) == as_it_was.turn
        if new_start and not _typed_in_turn(was):
            may_move = False
        as_it_was.take(was, at)
        fixed = []
        for event in replacements.get(at, [was]):
            if isinstance(event, Play):
                on_turn = seating.players[as_fixed.turn]
                if event.player == WHOEVER_IS_ON_TURN:
                    event = replace(event, player=on_turn)
                elif may_move and not as_fixed.anyone_may_lead and seating.seat_named(event.player) != as_fixed.turn:
                    event = replace(event, player=on_turn)
                    moved += 1
            as_fixed.take(event, at)
            fixed.append(event)
        replacements[at] = fixed
    return moved


def with_another_dealer(game: JudgedGame, first: JudgedHand, dealer: int) -> tuple[Replacements, int]:
    """The replacements that make `dealer` that hand's, and how many moves they give to another player.

    Later hands rotate from there, up to one that names its own dealer.
    """
    opening = game.events[first.span.start]
    assert isinstance(opening, NewHand)
    replacements: Replacements = {first.span.start: [replace(opening, dealer=game.seating.players[dealer])]}
    moved = 0
    for hand in game.hands[first.number - 1 :]:
        if dealer == hand.moves.dealer or (hand is not first and _names_its_dealer(game, hand)):
            break
        moved += _hand_draws_back(game, hand, dealer, replacements)
        moved += _hand_bids_back(game, hand, dealer, replacements)
        moved += hand_cards_back(game, hand, replacements, hand.start._replace(dealer=dealer))
        dealer = game.setup.next_dealer(dealer)
    return replacements, moved


def _typed_in_turn(event: GameEvent) -> bool:
    """The recorder times every line. A sheet's or another program's events have no time, and always name a player."""
    return event.at is not None and event.meta != NAMED


def _names_its_dealer(game: JudgedGame, hand: JudgedHand) -> bool:
    openings = game.events[hand.first_at : hand.span.start + 1]
    return any(isinstance(event, NewHand) and event.dealer for event in openings)


def _hand_draws_back(game: JudgedGame, hand: JudgedHand, dealer: int, replacements: Replacements) -> int:
    """After a named draw, the hand's later draws were that player's, and not typed in turn."""
    seating, moved, seat = game.seating, 0, dealer
    for at in hand.span:
        draw = game.events[at]
        if not isinstance(draw, Draw):
            continue
        if not _typed_in_turn(draw):
            break
        if seating.seat_named(draw.player) != seat:
            replacements[at] = [replace(draw, player=seating.players[seat])]
            moved += 1
        seat = seating.after(seat)
    return moved


def _hand_bids_back(game: JudgedGame, hand: JudgedHand, dealer: int, replacements: Replacements) -> int:
    seating, events, bid_at = game.seating, game.events, hand.moves.bid_at
    order = seating.round_from(game.setup.opener(dealer))
    # A `row` has its bids and its tally on one line, and so at one time.
    row_times = {events[at].at for at in hand.span if isinstance(events[at], Tally)}
    in_turn = [seat for seat, at in bid_at.items() if _typed_in_turn(events[at]) and events[at].at not in row_times]
    free = [seat for seat in order if seat in in_turn or seat in hand.moves.bidding.waiting]
    new_owner = dict(zip(in_turn, free, strict=False))

    bids: dict[int, BidEvent] = {}
    for seat, at in bid_at.items():
        bid = events[at]
        assert isinstance(bid, BidEvent)
        bids[at] = replace(bid, player=seating.players[new_owner[seat]]) if new_owner.get(seat, seat) != seat else bid
    for at, bid in _put_in_turn(seating, order, bids).items():
        replacements[at] = [bid]

    for at in hand.span:
        swap = events[at]
        if isinstance(swap, Exchange) and _typed_in_turn(swap):
            seat = seating.seat_named(swap.player)
            replacements[at] = [replace(swap, player=seating.players[new_owner.get(seat, seat)])]
    return len([seat for seat, owner in new_owner.items() if owner != seat])


def _put_in_turn(seating: Seating, order: Sequence[int], bids: dict[int, BidEvent]) -> dict[int, BidEvent]:
    """Named bids were typed in the order that the recorder asked for, which was not the table's. Blind ones stay."""
    places = [at for at, bid in bids.items() if not bid.blind]
    in_order = sorted((bids[at] for at in places), key=lambda bid: order.index(seating.seat_named(bid.bidder)))
    return bids | dict(zip(places, in_order, strict=True))
