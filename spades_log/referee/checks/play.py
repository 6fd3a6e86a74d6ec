"""Checking the play of one hand, card by card."""

from bisect import bisect_left
from collections.abc import Sequence

from spades_log.game.position import Position
from spades_log.referee import faults
from spades_log.referee.checks.deal import Holdings
from spades_log.referee.checks.revokes import HiddenCards, Void
from spades_log.referee.checks.uncertainty import Doubts, tricks_in_step
from spades_log.referee.findings import Code, HandFindings


class PlayChecker:
    """Its position holds only what is face up. What is known of the other cards is in `hidden`."""

    def __init__(self, position: Position, holdings: Holdings, findings: HandFindings) -> None:
        self._holdings = holdings
        self._findings = findings
        self.position = position
        self.hidden = HiddenCards(position.setup, holdings, findings)
        self.doubts = Doubts(self.hidden, findings)
        # The events behind the position's cards, and the event that ended each of its tricks.
        self.cards_at: list[int] = []
        self.trick_ends: list[int] = []
        # The latest trick with a card out of turn. One finding covers that trick's whole order.
        self._disordered_trick = 0
        # A trick's winning card that was written again, and for now stands as the next lead.
        self._doubled_lead_at: int | None = None

    def find_leader(self) -> None:
        """Give the first lead to whoever is known to hold the card that must be led."""
        holder = self._holdings.holder.get(self.position.card_due or "")
        if holder is not None:
            self.position = self.position.with_leader(holder)

    def play(self, seat: int, card: str, at: int) -> None:
        is_wrong_opening = not self.cards_at and self._check_opening(seat, card, at)
        if seat != self.position.to_play[0] and not self._admit_out_of_turn(seat, card, at):
            return
        if not self.hidden.could_play(seat, card):
            self._impossible_card(seat, card, at)
        else:
            position = self.position
            self.hidden.reveal(seat, card, position, at)
            owed = position.owed_suits
            shows_void = position.setup.deck.suit[card] not in owed and not is_wrong_opening
            if shows_void and self.doubts.proves_voids(position.trick_number):
                self.hidden.claim(seat, Void(owed, card, position.trick_number, at))
        self.position = self.position.play(card, seat)
        self.cards_at.append(at)
        if not self.position.face_up:
            self.trick_ends.append(at)

    def give_trick(self, winner: int, at: int) -> None:
        """End a trick whose cards were not all recorded."""
        self.doubts.excuse_gaps(self.position)
        for seat in self.position.to_play:
            self.hidden.allow_for_unseen_card(seat)
        self.position = self.position.give_trick(winner)
        self.trick_ends.append(at)

    def _check_opening(self, seat: int, card: str, at: int) -> bool:
        """Where one card must be led, its holder leads, so no name is out of turn. Say whether another card came."""
        due = self.position.card_due
        if due is None:
            return False
        self.position = self.position.with_leader(seat)
        if card != due:
            self._object(Code.BAD_LEAD, seat, at, faults.WrongOpeningCard(card, due))
        return card != due

    def _admit_out_of_turn(self, seat: int, card: str, at: int) -> bool:
        """Judge a card out of turn, and say whether it joins the trick."""
        position = self.position
        if position.face_up and self.cards_at[-1] == self._doubled_lead_at and position.leader == seat:
            # This is the real lead.
            self.position = position.with_leader(seat)
            self.cards_at.pop()
            self.doubts.lose_track(position.setup.hand_size)
            return True
        if self._repeats_last_card(seat, card):
            code = Code.OUT_OF_TURN if position.face_up else Code.CARD_REPEATED
            self._object(code, seat, at, faults.CardWrittenTwice(card))
            self.doubts.lose_track(position.setup.hand_size)
            return False
        if seat not in position.to_play:
            sure_tricks = tricks_in_step(position, next_leader=seat)
            if self._disordered_trick <= sure_tricks:
                self._object(Code.OUT_OF_TURN, seat, at, faults.SecondCardInTrick(card))
            self.doubts.lose_track(sure_tricks)
            return False
        is_lead = not position.face_up
        if is_lead and self.doubts.is_leader_in_doubt(position.trick_number):
            self.position = position.with_leader(seat)
        elif self._disordered_trick != position.trick_number:
            self._object(Code.OUT_OF_TURN, seat, at, faults.CardOutOfTurn(card, position.turn, is_lead))
        self._disordered_trick = position.trick_number
        return True

    def _repeats_last_card(self, seat: int, card: str) -> bool:
        plays = self.position.face_up
        if not plays and self.position.tricks:
            plays = self.position.tricks[-1].plays
        return bool(plays) and plays[-1] == (seat, card)

    def _impossible_card(self, seat: int, card: str, at: int) -> None:
        """The card can't be the one that was played. It fills its place in the trick, and proves nothing."""
        first_at = self.hidden.played_at.get(card)
        if first_at is not None:
            first_trick = bisect_left(self.trick_ends, first_at) + 1
            self._object(
                Code.CARD_REPEATED, seat, at, faults.CardAlreadyPlayed(card, first_trick, first_at), [first_at]
            )
            self.doubts.doubt_first_appearance(first_at, first_trick)
            if not self.position.face_up and self._repeats_last_card(seat, card):
                self._doubled_lead_at = at
        elif not self._findings.any_at(at):
            # With a finding on this play already, the name is likelier wrong than the card.
            placed_at = self._holdings.placed_at
            proving_cards = [card] if card in placed_at else self._holdings.cards_of(seat)
            evidence = [placed_at[proving] for proving in proving_cards]
            self._object(Code.CARD_NOT_HELD, seat, at, faults.CardNotHeld(card), evidence)
        self.hidden.allow_for_unseen_card(seat)
        self.doubts.doubtful_trick = self.position.trick_number
        self.position = self.position.with_spades_open()

    def _object(self, code: Code, seat: int, at: int, fault: faults.PlayFault, evidence: Sequence[int] = ()) -> None:
        if self.doubts.sure_tricks is None:
            self._findings.add(code, at, fault, trick=self.position.trick_number, seat=seat, evidence=evidence)
