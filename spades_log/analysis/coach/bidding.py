"""The rest of a round of bids, in many deals at once, by the rule of thumb.

This is a fast kernel, which encodes the ways of bidding again. Tests hold it to `Position.legal_bids`.
"""

import numpy as np

from spades_log.analysis.bits import Quantity, count, highest, layout_of, lowest
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.playouts import Bids, Bits, Counts, Flags
from spades_log.game.bids import BLIND_NIL, NIL, SUICIDE_BID, is_tied_to_spades
from spades_log.game.position import Position
from spades_log.game.swaps import swap_limit

_HOPELESS = 0.05


def finish_bidding(
    position: Position, hands: Bits, chosen: dict[int, Counts] | None = None, for_team: bool = False
) -> Bids:
    """Make the bids that are still due, in every deal.

    `chosen` has, by seat, bids that are not left to the rule. If they add up to a team's one bid, a 0 is no Nil.
    Nils that may swap do so, which changes `hands`.
    """
    setup, bidding, deals = position.setup, position.bidding, hands.shape[1]
    seating, strength = setup.seating, Strength(setup, layout_of(setup.deck))
    bids = Bids(np.zeros((len(seating.sides), deals), np.int8), np.zeros((seating.size, deals), bool))
    heard: list[Quantity] = [bid.tricks for bid in bidding.by_seat if bid and not bid.blind]
    for side, members in enumerate(seating.members):
        made = [bidding.by_team[side], *(bidding.by_seat[seat] for seat in members)]
        bids.contracts[side] = bidding.contract(side) or sum(bid.tricks for bid in made if bid)
    for seat in seating.seats:
        bids.nils[seat] = bidding.is_nil(seat)
    waiting = sorted(bidding.waiting, key=lambda seat: seat not in (chosen or {}))
    for place, seat in enumerate(waiting):
        side, partner = seating.side_of[seat], seating.partner(seat)
        usual = np.clip(np.rint(strength.experts_bid(hands[seat], heard)), 1, setup.hand_size).astype(np.int8)
        if chosen and seat in chosen:
            bid = chosen[seat]
        elif setup.rules.bids_spades:
            bid = count(hands[seat] & layout_of(setup.deck).spades)
            if not is_tied_to_spades(setup.rules, NIL):
                bid = bid * ~(strength.bids_nil(hands[seat]) & (True if partner is None else ~bids.nils[partner]))
        elif setup.rules.bidding == "suicide" and partner is not None:
            is_nil = usual < SUICIDE_BID if partner in waiting[place:] else ~bids.nils[partner]
            bid = np.maximum(usual, max(SUICIDE_BID, setup.rules.min_bid)) * ~is_nil
        else:
            # The last of a side to bid brings its contract up to the lowest allowed.
            short_of_board = 0 if partner in waiting[place:] else setup.rules.min_bid - bids.contracts[side]
            may_bid_nil = True if partner is None else ~bids.nils[partner] & (short_of_board <= 0)
            bid = np.maximum(usual, short_of_board) * ~(strength.bids_nil(hands[seat]) & may_bid_nil)
        bids.contracts[side] += bid
        bids.nils[seat] = (bid == 0) & (not (for_team and seat in (chosen or {})))
        # The others go by what the hand deserves, or the coach would learn to fool them with a false bid.
        is_a_true_nil = bids.nils[seat].copy()
        if chosen and seat in chosen:
            is_a_true_nil &= strength.nil_chance(hands[seat]) > _HOPELESS
        heard.append(usual * ~is_a_true_nil)
    if waiting and (cards := swap_limit(setup, NIL)):
        for seat in seating.seats:
            _swap(
                hands[seat],
                hands[seating.partner(seat)],
                bids.nils[seat] & (seat not in bidding.blind_nil_seats),
                cards,
            )
    return bids


def swap_with_a_blind_nil(position: Position, hands: Bits, seat: int, is_willing: Flags) -> None:
    """If this seat's partner has bid Blind Nil, make their swap in `hands`."""
    partner = position.setup.seating.partner(seat)
    if partner in position.bidding.blind_nil_seats:
        _swap(hands[partner], hands[seat], is_willing, swap_limit(position.setup, BLIND_NIL) or 0)


def _swap(hand: Bits, partners: Bits, is_nil: Flags, cards: int) -> None:
    gave, got = np.zeros_like(hand), np.zeros_like(hand)
    for _ in range(cards):
        gave |= highest(hand ^ gave)
        got |= lowest(partners ^ got)
    hand ^= (gave | got) * is_nil
    partners ^= (gave | got) * is_nil
