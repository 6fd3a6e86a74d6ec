"""What play reveals about cards that nobody can see. A finding needs proof under every possible deal."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.cards import SUIT_NAMES, show_card
from spades_log.game.findings import Code
from spades_log.game.holdings import Holdings
from spades_log.game.seating import side_of


class Void(NamedTuple):
    """By playing `card`, a player claimed to hold nothing in `suits`."""

    suits: str
    card: str
    trick: int
    at: int


class HiddenCards:
    def __init__(self, holdings: Holdings) -> None:
        self.holdings, self.clerk, self.seating = holdings, holdings.clerk, holdings.seating
        self.deck = holdings.rules.deck
        self.voids: list[list[Void]] = [[] for _ in self.seating.seats]
        self.played: dict[str, int] = {}
        # How many of each player's known cards may have left the hand without a line in the log.
        self.unseen = [0] * self.seating.size
        self._unseen_swaps = [0] * self.seating.size

    def allow_unrecorded_swaps(self, blind_seats: Sequence[int]) -> None:
        for seat in blind_seats:
            if seat not in self.holdings.swapped_at:
                for affected in self.seating.members[side_of(seat)]:
                    self.unseen[affected] += self.holdings.rules.exchange
                    self._unseen_swaps[affected] += self.holdings.rules.exchange

    def could_hold(self, seat: int, card: str) -> bool:
        """Whether the player can have this card, if need be from a swap that went unrecorded."""
        holdings = self.holdings
        if not holdings.trusted or not holdings.known_elsewhere(card, seat):
            return True
        if self._unseen_swaps[seat] and not holdings.known_elsewhere(card, holdings.swaps_with(seat)):
            self._unseen_swaps[seat] -= 1
            return True
        return False

    def shows_void(self, seat: int, void: Void) -> None:
        if self.voids[seat] and self.voids[seat][-1].suits == void.suits:
            # The known cards did not disprove this claim last time, and they have only grown fewer.
            self.voids[seat].append(void)
            return
        holdings, played = self.holdings, self.played
        place, of_suit = holdings.place, self.deck.of_suit
        held = [card for suit in void.suits for card in of_suit[suit] if place.get(card) == seat and card not in played]
        if holdings.trusted and len(held) > self.unseen[seat]:
            sure = held[: self.unseen[seat] + 1]
            which = show_card(sure[0]) if len(sure) == 1 else f"one of {', '.join(map(show_card, sure))}"
            self._flag(seat, void, f"{which} ({self.clerk.cite(holdings.source[sure[0]])})", "", sure)
        else:
            self.voids[seat].append(void)

    def shows_card(self, seat: int, card: str, trick: int) -> None:
        """A played card disproves every earlier claim to be out of its suit."""
        suit = self.deck.suit[card]
        for void in self.voids[seat]:
            if suit in void.suits:
                proof = f"{show_card(card)}, played at trick {trick}"
                self._flag(seat, void, f"{proof} ({self.clerk.cite(self.played[card])})", proof, [card])
                self.voids[seat] = [other for other in self.voids[seat] if other is not void]

    def forget_from(self, trick: int) -> None:
        """We can no longer tell what was led from this trick on, so nobody is accused over it."""
        self.voids = [[void for void in voids if void.trick < trick] for voids in self.voids]
        codes = (Code.REVOKE, Code.SPADE_LEAD)
        self.clerk.withdraw(lambda finding: finding.code in codes and (finding.trick or 0) >= trick)

    def drop_claims(self) -> None:
        self.voids = [[] for _ in self.seating.seats]

    def _flag(self, seat: int, void: Void, proof: str, public_proof: str, cards: Sequence[str]) -> None:
        name, card = self.seating.players[seat], show_card(void.card)
        if len(void.suits) == 1:
            code, suit = Code.REVOKE, SUIT_NAMES[void.suits]
            act, vaguely = f"played {card} on a {suit} lead", f"a {suit}"
        else:
            code, act, vaguely = Code.SPADE_LEAD, f"led {card} before spades were broken", "another suit"
        self.clerk.flag(
            code,
            void.at,
            f"As recorded, {name} {act}, but still held {proof}. A mistyped card would look the same.",
            trick=void.trick,
            player=name,
            evidence=[self.played.get(card, self.holdings.source.get(card, void.at)) for card in cards],
            discreet=f"As recorded, at trick {void.trick} {name} {act}, but still held {public_proof or vaguely}.",
        )
