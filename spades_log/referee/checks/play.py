"""Checking the play of one hand, card by card."""

from bisect import bisect_left
from collections.abc import Sequence

from spades_log.game.position import Position
from spades_log.log.events import Play
from spades_log.referee import faults
from spades_log.referee.checks.deal import DealChecker
from spades_log.referee.checks.revokes import RevokeChecker, Void
from spades_log.referee.checks.uncertainty import Uncertainty, tricks_in_step
from spades_log.referee.findings import Code, HandFindings


class PlayChecker:
    """Checks each card that is played.

    Its position holds only what is face up. What is known of the other cards is in `revokes`.
    """

    def __init__(self, position: Position, holdings: DealChecker, findings: HandFindings) -> None:
        self._holdings = holdings
        self._findings = findings
        self.position = position
        self.revokes = RevokeChecker(position.setup, holdings, findings)
        self.uncertainty = Uncertainty(self.revokes, findings)
        # The events behind the position's cards, and the event that ended each of its tricks.
        self.card_indexes: list[int] = []
        self.trick_ends: list[int] = []
        # The latest trick with a card out of turn. One finding covers that trick's whole order.
        self._disordered_trick = 0
        # A trick's winning card that was written again, and for now stands as the next lead.
        self._doubled_lead_index: int | None = None

    def find_leader(self) -> None:
        """Give the first lead to whoever is known to hold the card that must be led."""
        holder = self._holdings.holder.get(self.position.card_due or "")
        if holder is not None:
            self.position = self.position.with_leader(holder)

    def take_if_ordinary(self, events: Sequence[Play], indexes: Sequence[int]) -> bool:
        """Take a hand's first cards all at once, if none gives cause for a closer look. Otherwise take none.

        That is nearly every hand. `play` would make the same of them, after asking much that cannot arise.
        """
        start, holder = self.position, self._holdings.holder
        seating, deck = start.setup.seating, start.setup.deck
        cards = [event.card for event in events]
        play_index = dict(zip(cards, indexes, strict=True))
        are_new = len(play_index) == len(cards) and play_index.keys() <= deck.suit.keys()
        if self.card_indexes or start.tricks or not are_new or len(cards) > seating.size * start.setup.hand_size:
            return False
        if start.card_due not in (None, cards[0]):
            return False
        position, plays, voids = start.play_in_turn(cards)
        seats = [seat for seat, _ in plays]
        if [seating.players[seat] for seat in seats] != [event.player for event in events]:
            return False
        if holder and not self._holdings.agrees_with(cards, seats):
            return False
        claims = [
            (seats[place], Void(suits, cards[place], place // seating.size + 1, indexes[place]))
            for place, suits in voids.items()
        ]
        if not self.revokes.take_if_all_stand(play_index, dict(zip(cards, seats, strict=True)), claims):
            return False
        self.position = position
        self.card_indexes += indexes
        self.trick_ends += indexes[seating.size - 1 :: seating.size]
        return True

    def play(self, seat: int, card: str, index: int) -> None:
        is_wrong_opening = not self.card_indexes and self._check_opening(seat, card, index)
        if seat != self.position.to_play[0] and not self._admit_out_of_turn(seat, card, index):
            return
        if not self.revokes.could_play(seat, card):
            self._impossible_card(seat, card, index)
        else:
            position = self.position
            self.revokes.reveal(seat, card, position, index)
            void = position.void_shown_by(card)
            if void and not is_wrong_opening and self.uncertainty.proves_voids(position.trick_number):
                self.revokes.claim(seat, Void(void, card, position.trick_number, index))
        self.position = self.position.play(card, seat)
        self.card_indexes.append(index)
        if not self.position.current_trick:
            self.trick_ends.append(index)

    def give_trick(self, winner: int, index: int) -> None:
        """End a trick whose cards were not all recorded."""
        self.uncertainty.excuse_gaps(self.position)
        for seat in self.position.to_play:
            self.revokes.allow_for_unseen_card(seat)
        self.position = self.position.give_trick(winner)
        self.trick_ends.append(index)

    def _check_opening(self, seat: int, card: str, index: int) -> bool:
        """Check the opening lead, and return whether it was the wrong card.

        Where one card must be led, its holder leads, so no name is out of turn.
        """
        due = self.position.card_due
        if due is None:
            return False
        self.position = self.position.with_leader(seat)
        if card != due:
            self._object(Code.BAD_LEAD, seat, index, faults.WrongOpeningCard(card, due))
        return card != due

    def _admit_out_of_turn(self, seat: int, card: str, index: int) -> bool:
        """Judge a card out of turn, and say whether it joins the trick."""
        position = self.position
        if position.current_trick and self.card_indexes[-1] == self._doubled_lead_index and position.leader == seat:
            # This is the real lead.
            self.position = position.with_leader(seat)
            self.card_indexes.pop()
            self.uncertainty.lose_track(position.setup.hand_size)
            return True
        if self._repeats_last_card(seat, card):
            code = Code.OUT_OF_TURN if position.current_trick else Code.CARD_REPEATED
            self._object(code, seat, index, faults.CardWrittenTwice(card))
            self.uncertainty.lose_track(position.setup.hand_size)
            return False
        if seat not in position.to_play:
            sure_tricks = tricks_in_step(position, next_leader=seat)
            if self._disordered_trick <= sure_tricks:
                self._object(Code.OUT_OF_TURN, seat, index, faults.SecondCardInTrick(card))
            self.uncertainty.lose_track(sure_tricks)
            return False
        is_lead = not position.current_trick
        if is_lead and self.uncertainty.is_leader_in_doubt(position.trick_number):
            self.position = position.with_leader(seat)
        elif self._disordered_trick != position.trick_number:
            self._object(Code.OUT_OF_TURN, seat, index, faults.CardOutOfTurn(card, position.turn, is_lead))
        self._disordered_trick = position.trick_number
        return True

    def _repeats_last_card(self, seat: int, card: str) -> bool:
        plays = self.position.current_trick
        if not plays and self.position.tricks:
            plays = self.position.tricks[-1].plays
        return bool(plays) and plays[-1] == (seat, card)

    def _impossible_card(self, seat: int, card: str, index: int) -> None:
        """Object to a card that can't be the one that was played.

        It fills its place in the trick, and proves nothing.
        """
        first_index = self.revokes.play_index.get(card)
        if first_index is not None:
            first_trick = bisect_left(self.trick_ends, first_index) + 1
            self._object(
                Code.CARD_REPEATED, seat, index, faults.CardAlreadyPlayed(card, first_trick, first_index), [first_index]
            )
            self.uncertainty.doubt_first_appearance(first_index, first_trick)
            if not self.position.current_trick and self._repeats_last_card(seat, card):
                self._doubled_lead_index = index
        elif not self._findings.any_at(index):
            # With a finding on this play already, the name is likelier wrong than the card.
            placed_index = self._holdings.placed_index
            proving_cards = [card] if card in placed_index else self._holdings.cards_of(seat)
            evidence = [placed_index[proving] for proving in proving_cards]
            self._object(Code.CARD_NOT_HELD, seat, index, faults.CardNotHeld(card), evidence)
        self.revokes.allow_for_unseen_card(seat)
        self.uncertainty.doubtful_trick = self.position.trick_number
        self.position = self.position.with_spades_open()

    def _object(self, code: Code, seat: int, index: int, fault: faults.PlayFault, evidence: Sequence[int] = ()) -> None:
        if self.uncertainty.sure_tricks is None:
            self._findings.add(code, index, fault, trick=self.position.trick_number, seat=seat, evidence=evidence)
