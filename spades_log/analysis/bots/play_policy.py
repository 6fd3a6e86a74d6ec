"""The rule of thumb for playing a card. It sees only its own hand and the cards that have been played."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.analysis.bits import (
    CardBits,
    CardSet,
    Condition,
    Quantity,
    above_all,
    count,
    either,
    highest,
    lowest,
    otherwise,
    unless,
)
from spades_log.game.position import Position
from spades_log.game.setup import Setup

# More than any hand has.
_ALL_IT_CAN = 31


class PlayContext(NamedTuple):
    """What a player knows on turn. A place is counted from the leader, who has place 0."""

    place: int
    hand: CardSet
    legal: CardSet
    # The cards that are neither in this hand nor played.
    unseen: CardSet
    led_suit: CardSet
    best: CardSet
    best_place: Quantity
    wanted: Quantity
    # By place, whether that player has a Nil that is still whole. Empty if nobody has.
    nils: Sequence[Condition]


def tricks_wanted(position: Position, needs: Sequence[Quantity], left: int) -> list[Quantity]:
    """What each side tries to take: what its contract needs while in reach, or all if another side may be set."""
    rules = position.setup.rules
    if position.bidding.bids_itself or rules.bag_points >= rules.penalty_a_bag:
        return [need * 0 + _ALL_IT_CAN for need in needs]
    in_reach = [need * ((need > 0) & (need <= left)) for need in needs]
    spare = left - sum(in_reach)
    # With so few tricks to spare, it is worth the risk of bags to set another side whose contract is in reach.
    is_scarce = spare <= (1 if _many_are_out(position.setup) else 2)
    return [either(is_scarce & (spare + own < left), _ALL_IT_CAN, own) for own in in_reach]


def _many_are_out(setup: Setup) -> bool:
    """Whether so many cards are in nobody's hand that those which have been played say little about the rest."""
    return setup.cards_left_over >= setup.hand_size


class PlayPolicy:
    def __init__(self, setup: Setup, layout: CardBits) -> None:
        self._layout = layout
        self._size, self._partnered = setup.seating.size, setup.seating.partnered
        self._many_are_out = _many_are_out(setup)

    def card(self, turn: PlayContext) -> CardSet:
        spades = self._layout.spades
        # Top spades will win anyway, so they are counted as tricks in hand.
        wants_tricks = turn.wanted > count(turn.hand & spades & above_all((turn.unseen | turn.best) & spades))
        return self._follow(turn, wants_tricks) if turn.place else self._lead(turn, wants_tricks)

    def _lead(self, turn: PlayContext, wants_tricks: Condition) -> CardSet:
        side_cards = otherwise(turn.legal & ~self._layout.spades, turn.legal)
        to_win = self._lead_to_win(turn, side_cards)
        if turn.nils:
            wants_tricks = wants_tricks & unless(self._opponent_has_nil(turn, range(1, self._size)))
            if self._partnered:
                wants_tricks, to_win = wants_tricks | turn.nils[2], either(turn.nils[2], highest(side_cards), to_win)
            wants_tricks = wants_tricks & unless(turn.nils[0])
        return either(wants_tricks, to_win, lowest(turn.legal))

    def _lead_to_win(self, turn: PlayContext, side_cards: CardSet) -> CardSet:
        """A card that is top of its suit, or one from a short suit, to make way for a ruff."""
        layout, short, tops = self._layout, 0, 0
        for suit in layout.side_suits:
            of_suit = side_cards & suit
            short = short | of_suit * (count(of_suit) <= (1 if self._many_are_out else 2))
        if self._many_are_out:
            # Half or more of the unseen cards are in nobody's hand, so any high card may be top.
            return highest(otherwise(short, side_cards))
        for suit in layout.side_suits:
            tops = tops | (suit & above_all(turn.unseen & suit))
        top_spades = turn.legal & layout.spades & above_all(turn.unseen & layout.spades)
        return otherwise(highest(turn.legal & tops), lowest(otherwise(top_spades, otherwise(short, side_cards))))

    def _follow(self, turn: PlayContext, wants_tricks: Condition) -> CardSet:
        place, legal = turn.place, turn.legal
        beating = self._layout.beating(turn.best, turn.led_suit)
        winners = legal & beating
        losers, cheapest_winner = legal ^ winners, lowest(winners)
        is_last = place == self._size - 1
        to_duck = highest(otherwise(losers, winners)) if is_last else otherwise(highest(losers), cheapest_winner)
        to_win = cheapest_winner if is_last else self._winner_before_others(turn, winners)
        if self._partnered and place >= 2:
            is_safe = is_last or (turn.unseen & beating & turn.led_suit) == 0
            to_win = to_win * unless((turn.best_place == place - 2) & is_safe)
        if turn.nils:
            wants_tricks = wants_tricks & unless(self._hunts_a_nil(turn))
            if self._partnered:
                covers, cover = self._cover(turn, winners)
                wants_tricks, to_win = wants_tricks | covers, either(covers, cover, to_win)
            wants_tricks = wants_tricks & unless(turn.nils[place])
        return either(wants_tricks, otherwise(to_win, lowest(legal)), to_duck)

    def _winner_before_others(self, turn: PlayContext, winners: CardSet) -> CardSet:
        """The cheapest sure winner in the suit, or a low ruff. Next to last, failing those, the highest."""
        in_suit = winners & turn.led_suit
        sure_or_ruff = lowest((in_suit & above_all(turn.unseen & turn.led_suit)) | (winners ^ in_suit))
        return otherwise(sure_or_ruff, highest(in_suit)) if turn.place == self._size - 2 else sure_or_ruff

    def _cover(self, turn: PlayContext, winners: CardSet) -> tuple[Condition, CardSet]:
        """Whether a partner's Nil needs covering, and the card to do it with."""
        if turn.place < 2:
            return turn.nils[turn.place + 2], otherwise(highest(winners & turn.led_suit), lowest(winners))
        return turn.nils[turn.place - 2] & (turn.best_place == turn.place - 2), lowest(winners)

    def _hunts_a_nil(self, turn: PlayContext) -> Condition:
        """Whether to duck for an opponent's Nil that is winning this trick, or has still to play to one to spare."""
        can_spare_it = (turn.wanted == _ALL_IT_CAN) | (turn.wanted < count(turn.hand))
        hunts = self._opponent_has_nil(turn, range(turn.place + 1, self._size)) & can_spare_it
        for earlier in range(turn.place):
            hunts = hunts | (self._opponent_has_nil(turn, [earlier]) & (turn.best_place == earlier))
        return hunts

    def _opponent_has_nil(self, turn: PlayContext, places: Sequence[int]) -> Condition:
        found = False
        for place in places:
            if not self._partnered or place % 2 != turn.place % 2:
                found = found | turn.nils[place]
        return found
