"""The play of one hand, card by card."""

from dataclasses import dataclass

from spades_log.game.cards import SPADES, TRICKS, owed_suits, show_card
from spades_log.game.findings import Code, Finding
from spades_log.game.hidden import HiddenCards, Void
from spades_log.game.holdings import Holdings

# Seat, card, and the index of the event.
Played = tuple[int, str, int]


@dataclass(slots=True)
class Trick:
    plays: list[Played]
    leader: int
    winner: int
    ended_at: int


class Tricks:
    def __init__(self, holdings: Holdings, leader: int) -> None:
        self.seating, self.clerk, self.holdings = holdings.seating, holdings.clerk, holdings
        self.deck = holdings.rules.deck
        self.hidden = HiddenCards(holdings)
        self.done: list[Trick] = []
        self.table: list[Played] = []
        self.won = [0] * self.seating.size
        self.leader = self.turn = leader
        self.broken = False
        # Spades may be led: they are broken, may have been broken unseen, or need no breaking.
        self.spades_open = not holdings.rules.break_spades
        # After a doubled or missing card, only this many tricks are certain, and cards prove nothing more.
        self.sure_tricks: int | None = None
        self._led: str | None = None
        self._best = (leader, "")
        self._doubtful_trick = self._disordered_trick = -1
        self._echo_at: int | None = None
        self._doubted: set[int] = set()

    def play(self, seat: int, card: str, at: int) -> None:
        if seat != self.turn and not self._takes_turn(seat, card, at):
            return
        table, hidden = self.table, self.hidden
        suit = self.deck.suit[card]
        if card in hidden.played or (self.holdings.place.get(card) != seat and not hidden.could_hold(seat, card)):
            self._doubt(seat, card, at)
        else:
            hidden.played[card] = at
            if hidden.voids[seat]:
                hidden.shows_card(seat, card, len(self.done) + 1)
            if suit != self._led and suit not in (owed := owed_suits(self._led, self.spades_open)):
                self._claim_void(seat, Void(owed, card, len(self.done) + 1, at))
        if suit == SPADES:
            self.broken = self.spades_open = True
        if not table:
            self._led = suit
            self._best = seat, card
        elif self.deck.beats(card, self._best[1]):
            self._best = seat, card
        table.append((seat, card, at))
        if len(table) == self.seating.size:
            self._finish(self._best[0], at)
        else:
            self.turn = (seat + 1) % self.seating.size
            if self._disordered_trick == len(self.done):
                self.turn = next(other for other in self.seating.round_from(seat) if not self._has_played(other))

    def won_unseen(self, winner: int, at: int) -> None:
        """End a trick whose cards were not all recorded."""
        self.excuse_gaps()
        for seat in self.seating.seats:
            self.hidden.unseen[seat] += not self._has_played(seat)
        self.spades_open = True
        self._finish(winner, at)

    def excuse_gaps(self) -> None:
        """The trick on the table stays incomplete, so what looked out of turn may follow an unrecorded card."""
        number = len(self.done) + 1
        places = [(seat - self.leader) % self.seating.size for seat, _, _ in self.table]
        if places and places == sorted(places) and self.sure_tricks is None:
            self.clerk.withdraw(lambda finding: finding.code is Code.OUT_OF_TURN and finding.trick == number)
        if places and (places[0] or self._doubtful_trick == number - 2 >= 0):
            self.hidden.forget_from(number)

    def allow_for_one_missing(self) -> None:
        """A hand that ends one card short may have lost that card anywhere."""
        if len(self.done) == TRICKS - 1 and len(self.table) == self.seating.size - 1 and self.sure_tricks is None:
            first = self._first_shifted_trick(None)
            if first < len(self.done):
                self._lose_track(first)

    def _finish(self, winner: int, at: int) -> None:
        self.done.append(Trick(self.table, self.leader, winner, at))
        self.won[winner] += 1
        self.leader = self.turn = winner
        self.table = []
        self._led = None

    def _has_played(self, seat: int) -> bool:
        return any(seat == other for other, _, _ in self.table)

    def _claim_void(self, seat: int, void: Void) -> None:
        if self.sure_tricks is None and self._doubtful_trick != len(self.done):
            self.hidden.shows_void(seat, void)

    def _is_echo(self, seat: int, card: str) -> bool:
        plays = self.table or (self.done[-1].plays if self.done else [])
        return bool(plays) and plays[-1][:2] == (seat, card)

    def _takes_turn(self, seat: int, card: str, at: int) -> bool:
        """Judge a play out of turn, and say whether the card joins the trick."""
        name, number = self.seating.players[seat], len(self.done) + 1
        if self.table and self.table[-1][2] == self._echo_at and self.table[-1][0] == seat:
            # The last trick's winning card was written twice, and this is the real lead.
            self.table.clear()
            self._led = None
            self._lose_track(TRICKS)
            return True
        if self._is_echo(seat, card):
            code = Code.OUT_OF_TURN if self.table else Code.CARD_REPEATED
            self._flag(code, seat, at, f"{name}'s {show_card(card)} is recorded twice running. The second is ignored.")
            self._lose_track(TRICKS)
            return False
        if self._has_played(seat):
            first = self._first_shifted_trick(seat)
            if self._disordered_trick < first:
                message = (
                    f"As recorded, {name} played {show_card(card)} as a second card in one trick. It is ignored. "
                    "If a card is missing before it, the hand needs that card or a tally."
                )
                self._flag(Code.OUT_OF_TURN, seat, at, message)
            self._lose_track(first)
            return False
        lead_in_doubt = not self.table and self._doubtful_trick == number - 2 >= 0
        if lead_in_doubt:
            self.leader = seat
        elif self._disordered_trick != number - 1:
            other, verb = self.seating.players[self.turn], "played" if self.table else "led"
            self._flag(
                Code.OUT_OF_TURN, seat, at, f"As recorded, {name} {verb} {show_card(card)} when it was {other}'s turn."
            )
        self._disordered_trick = number - 1
        return True

    def _first_shifted_trick(self, next_leader: int | None) -> int:
        """The earliest trick that one missing card could have put out of step, counted from 0.

        After a missing card, each trick's lead reads as the last card of the trick before. Going back, that
        reading holds for as long as each regrouped trick is won by whoever plays next.
        """
        first, later, size = len(self.done), self.table, self.seating.size
        while first and len(self.done[first - 1].plays) == size:
            regrouped = [self.done[first - 1].plays[-1], *later[: size - 1]]
            winner = regrouped[self.deck.winner([card for _, card, _ in regrouped])][0]
            if len({seat for seat, _, _ in regrouped}) < size or next_leader not in (None, winner):
                break
            first -= 1
            later, next_leader = self.done[first].plays, regrouped[0][0]
        return first

    def _lose_track(self, first: int) -> None:
        if self.sure_tricks is not None:
            return
        self.sure_tricks = first
        self.hidden.forget_from(first + 1)
        self.hidden.drop_claims()
        knock_on = [f for f in self.clerk.findings if f.code is Code.OUT_OF_TURN and (f.trick or 0) > first][1:]
        self.clerk.withdraw(lambda finding: finding in knock_on)

    def _doubt(self, seat: int, card: str, at: int) -> None:
        """The card can't be the one that was played. It fills its place in the trick, and proves nothing."""
        name, shown = self.seating.players[seat], show_card(card)
        if (first := self.hidden.played.get(card)) is not None:
            trick = next((n for n, trick in enumerate(self.done, 1) if trick.ended_at >= first), len(self.done) + 1)
            message = f"{name} played {shown}, but it was already played at trick {trick}"
            discreet = f"{shown} was already played at trick {trick}."
            message += f" ({self.clerk.cite(first)}). One of the two is mistyped."
            self._flag(Code.CARD_REPEATED, seat, at, message, [first], discreet)
            self._doubt_earlier(first, trick)
            if not self.table and self._is_echo(seat, card):
                self._echo_at = at
        elif not (self.clerk.findings and self.clerk.findings[-1].index == at):
            # With a finding on this play already, the name is likelier wrong than the card.
            source = self.holdings.source
            proof = [source[card]] if card in source else [source[held] for held in self.holdings.cards_of(seat)]
            message = f"As recorded, {name} played {shown} without holding it. The play or the hand may be mistyped."
            self._flag(Code.CARD_NOT_HELD, seat, at, message, proof)
        self.hidden.unseen[seat] += 1
        self.spades_open = True
        self._doubtful_trick = len(self.done)

    def _doubt_earlier(self, at: int, trick: int) -> None:
        """A repeated card's first appearance may be the typo, so nobody is accused on the strength of it."""
        if at in self._doubted or self.sure_tricks is not None:
            return
        self._doubted.add(at)
        line = self.clerk.timeline.lines[at]

        def rests_on_it(finding: Finding) -> bool:
            if finding.code is Code.OUT_OF_TURN:
                return finding.trick == trick + 1
            return finding.code in (Code.REVOKE, Code.SPADE_LEAD) and (
                finding.trick == trick or finding.evidence == (line,)
            )

        self.clerk.withdraw(rests_on_it)
        self.hidden.voids = [[void for void in voids if void.trick != trick] for voids in self.hidden.voids]

    def _flag(
        self, code: Code, seat: int, at: int, message: str, evidence: list[int] | None = None, discreet: str = ""
    ) -> None:
        if self.sure_tricks is None:
            name, trick = self.seating.players[seat], len(self.done) + 1
            self.clerk.flag(code, at, message, trick=trick, player=name, evidence=evidence or (), discreet=discreet)
