"""What play reveals about cards that nobody can see. A finding needs proof under every possible deal."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from spades_log.game.bids import Bidding
from spades_log.game.position import Position
from spades_log.game.setup import Setup
from spades_log.game.swaps import swap_limit
from spades_log.referee import faults
from spades_log.referee.checks.deal import DealChecker
from spades_log.referee.findings import FALSE_VOIDS, Code, HandFindings


class Void(NamedTuple):
    """By playing `card`, a player claimed to hold nothing in `suits`."""

    suits: str
    card: str
    trick: int
    event_index: int


class RevokeChecker:
    def __init__(self, setup: Setup, holdings: DealChecker, findings: HandFindings) -> None:
        self._setup = setup
        self._holdings = holdings
        self._findings = findings
        # Each seat's claims that nothing has disproved yet.
        self.voids: list[list[Void]] = [[] for _ in setup.seating.seats]
        self.play_index: dict[str, int] = {}
        # By seat: how many known cards may have left the hand, and how many others come in, with no line in the log.
        self._gone_unseen = [0] * setup.seating.size
        self._come_unseen = [0] * setup.seating.size

    def void_suits(self) -> list[str]:
        """The suits that each seat has claimed to be out of."""
        return ["".join([void.suits for void in voids]) for voids in self.voids]

    def unrecorded_swaps(self, bidding: Bidding) -> dict[int, int]:
        """The seats whose hands a swap may have changed with no line in the log, and by how many cards."""
        seating = self._setup.seating
        cards_swapped: dict[int, int] = {}
        for seat, bid in enumerate(bidding.by_seat):
            limit = swap_limit(self._setup, bid)
            if limit and seat not in self._holdings.swap_index:
                for member in seating.members[seating.side_of[seat]]:
                    cards_swapped[member] = cards_swapped.get(member, 0) + limit
        return cards_swapped

    def allow_for_unrecorded_swaps(self, bidding: Bidding) -> None:
        for seat, cards in self.unrecorded_swaps(bidding).items():
            self._gone_unseen[seat] += cards
            self._come_unseen[seat] += cards

    def allow_for_unseen_card(self, seat: int) -> None:
        self._gone_unseen[seat] += 1

    def could_play(self, seat: int, card: str) -> bool:
        """Whether the player can have this card, if need be from a swap that went unrecorded."""
        if card in self.play_index:
            return False
        if self._holdings.holder.get(card) == seat or not self._is_known_elsewhere(card, seat):
            return True
        return self._come_unseen[seat] > 0 and not self._is_known_elsewhere(card, self._holdings.swaps_with(seat))

    def reveal(self, seat: int, card: str, position: Position, index: int) -> None:
        """Take in a card that `could_play` allows. It disproves every earlier claim to be out of its suit."""
        if self._come_unseen[seat] and self._is_known_elsewhere(card, seat):
            self._come_unseen[seat] -= 1
        self.play_index[card] = index
        suit = self._setup.deck.suit[card]
        for void in self.voids[seat]:
            if suit in void.suits:
                self._false_void(seat, void, [card], shown_in_trick=position.trick_number)
                self.voids[seat] = [other for other in self.voids[seat] if other is not void]

    def claim(self, seat: int, void: Void) -> None:
        voids = self.voids[seat]
        # If the known cards did not disprove the same claim last time, they can't now: they have only grown fewer.
        is_repeated = bool(voids) and voids[-1].suits == void.suits
        if self._holdings.trusted and not is_repeated:
            held = self._still_held(seat, void.suits)
            may_be_gone = self._gone_unseen[seat]
            if len(held) > may_be_gone:
                self._false_void(seat, void, held[: may_be_gone + 1], shown_in_trick=None)
                return
        voids.append(void)

    def take_if_all_stand(
        self, play_index: dict[str, int], played_by: dict[str, int], claims: Sequence[tuple[int, Void]]
    ) -> bool:
        """Take a hand's first cards and their claims, unless a claim's player had a card of its suits afterwards."""
        holder, of_suit = self._holdings.holder | played_by, self._setup.deck.of_suit
        checked = set()
        for seat, void in claims:
            # Where the first such claim stands, so do the later.
            if (seat, void.suits) in checked:
                continue
            checked.add((seat, void.suits))
            for suit in void.suits:
                for card in of_suit[suit]:
                    if holder.get(card) == seat and play_index.get(card, math.inf) > void.event_index:
                        return False
        self.play_index = play_index
        for seat, void in claims:
            self.voids[seat].append(void)
        return True

    def forget_from(self, trick: int) -> None:
        """We can no longer tell what was led from this trick on, so nobody is accused over it."""
        self.drop_voids(lambda void: void.trick >= trick)
        self._findings.withdraw(lambda finding: finding.code in FALSE_VOIDS and (finding.trick or 0) >= trick)

    def drop_voids(self, is_unproven: Callable[[Void], bool]) -> None:
        self.voids = [[void for void in voids if not is_unproven(void)] for voids in self.voids]

    def drop_all_voids(self) -> None:
        self.voids = [[] for _ in self.voids]

    def _is_known_elsewhere(self, card: str, holder: int) -> bool:
        return self._holdings.trusted and self._holdings.is_known_elsewhere(card, holder)

    def _still_held(self, seat: int, suits: str) -> list[str]:
        holder, of_suit = self._holdings.holder, self._setup.deck.of_suit
        return [
            card for suit in suits for card in of_suit[suit] if holder.get(card) == seat and card not in self.play_index
        ]

    def _false_void(self, seat: int, void: Void, held: Sequence[str], shown_in_trick: int | None) -> None:
        known_index = self._holdings.placed_index if shown_in_trick is None else self.play_index
        evidence = [known_index[card] for card in held]
        fault = faults.FalseVoid(void.card, void.suits, tuple(held), evidence[0], shown_in_trick)
        code = Code.REVOKE if len(void.suits) == 1 else Code.SPADE_LEAD
        self._findings.add(code, void.event_index, fault, trick=void.trick, seat=seat, evidence=evidence)
