"""A player who follows the rules of thumb. It is shown `Position.seen_by` its own seat, and no more."""

from spades_log.analysis.bits import layout_of
from spades_log.analysis.bots.play_policy import PlayContext, PlayPolicy, tricks_wanted
from spades_log.analysis.bots.strength import Strength
from spades_log.game.position import Position, winning_play
from spades_log.game.setup import Setup


class Bot:
    def __init__(self, setup: Setup, seat: int, caution: float) -> None:
        """`caution` is how far below the usual the bot bids: a cautious one collects bags."""
        self.seat = seat
        self._caution = caution
        self._setup = setup
        self._layout = layout_of(setup.deck)
        self._strength = Strength(setup, self._layout)
        self._policy = PlayPolicy(setup, self._layout)

    def danger(self, card: str) -> int:
        """A card's rank by how likely it is to win a trick: the higher, the likelier."""
        return self._layout.bit[card]

    def keeps(self, card: str, for_nil: bool) -> bool:
        return bool(
            self._layout.bit[card] & (self._strength.kept_for_nil if for_nil else self._strength.kept_for_tricks)
        )

    def fits_nil(self, seen: Position) -> bool:
        return bool(self._strength.bids_nil(self._layout.of(seen.held[self.seat])))

    def bid(self, seen: Position) -> int:
        earlier = [bid.tricks for bid in seen.bidding.by_seat if bid and not bid.blind]
        usual: float = self._strength.usual_bid(self._layout.of(seen.held[self.seat]), earlier)
        return max(1, min(self._setup.hand_size, round(usual - self._caution)))

    def play(self, seen: Position) -> str:
        legal = seen.legal_plays()
        if len(legal) == 1:
            return legal[0]
        layout, seating, won = self._layout, self._setup.seating, seen.won
        order, hand = seating.round_from(seen.leader), layout.of(seen.held[self.seat])
        best = winning_play(self._setup.deck, seen.current_trick) if seen.current_trick else None
        nils = [seen.bidding.is_nil(seat) and not won[seat] for seat in order]
        turn = PlayContext(
            place=len(seen.current_trick),
            hand=hand,
            legal=layout.of(legal),
            unseen=layout.everything ^ hand ^ layout.of([card for _, card in seen.plays]),
            led_suit=layout.suit[seen.owed_suits] if best else 0,
            best=layout.bit[best.card] if best else 0,
            best_place=order.index(best.seat) if best else 0,
            wanted=tricks_wanted(seen, self._needs(seen, won), seen.tricks_left)[seating.side_of[self.seat]],
            nils=nils if any(nils) else [],
        )
        card: int = self._policy.card(turn)
        return layout.cards[card.bit_length() - 1]

    def _needs(self, seen: Position, won: tuple[int, ...]) -> list[int]:
        seating, bidding = self._setup.seating, seen.bidding
        needs = [bidding.contract(side) or 0 for side in seating.sides]
        for seat, side in enumerate(seating.side_of):
            if self._setup.rules.nil_helps or not bidding.is_nil(seat):
                needs[side] -= won[seat]
        return needs
