"""Where the log says that cards are: the draw, the deal and a Blind Nil's exchange."""

from collections.abc import Sequence

from spades_log.game.cards import TRICKS, show_card
from spades_log.game.findings import Clerk, Code
from spades_log.game.rules import Rules
from spades_log.game.seating import Seating
from spades_log.game.words import counted

DISCARDS = -1


class Holdings:
    def __init__(self, seating: Seating, rules: Rules, clerk: Clerk, dealer: int) -> None:
        self.seating, self.rules, self.clerk, self.dealer = seating, rules, clerk, dealer
        # Each known card's seat (or DISCARDS), and the index of the event that put it there.
        self.place: dict[str, int] = {}
        self.source: dict[str, int] = {}
        self.draws: list[list[int]] = [[] for _ in seating.seats]
        self.dealt_at: dict[int, int] = {}
        self.swapped_at: dict[int, int] = {}
        # Once these events contradict each other we can't tell which is right, so they prove nothing.
        self.trusted = True
        self._kept = [0] * seating.size
        self._last_drawer = seating.after(dealer)
        self._draw_out_of_turn: tuple[int, int] | None = None
        self._runs = 0

    def knows_hand(self, seat: int) -> bool:
        return seat in self.dealt_at or self._kept[seat] == TRICKS

    def cards_of(self, place: int) -> list[str]:
        return [card for card, where in self.place.items() if where == place]

    def next_to_draw(self) -> int:
        seat = self.seating.after(self._last_drawer)
        return seat if len(self.draws[seat]) < TRICKS else self._last_drawer

    def swaps_with(self, seat: int) -> int:
        partner = self.seating.partner(seat)
        return DISCARDS if partner is None else partner

    def draw(self, seat: int, kept: str | None, discarded: str | None, at: int) -> None:
        turns = self.draws[seat]
        if len(turns) == TRICKS:
            self.bad_draw(seat, at, "drew a fourteenth time")
            return
        turns.append(at)
        if seat == self._last_drawer or self._draw_out_of_turn:
            self._check_alternation(seat, at)
        else:
            self._runs += 1
        self._last_drawer = seat
        place = self.place
        if kept is not None:
            self._kept[seat] += 1
            if kept in place or self.dealt_at:
                self._draw_again(seat, kept, seat, at)
            else:
                place[kept] = seat
                self.source[kept] = at
        if discarded is not None:
            if discarded in place:
                self._draw_again(seat, discarded, DISCARDS, at)
            else:
                place[discarded] = DISCARDS
                self.source[discarded] = at

    def deal(self, seat: int, cards: Sequence[str], at: int) -> None:
        if seat in self.dealt_at:
            if set(cards) == set(self.cards_of(seat)):
                self._repeated(seat, cards[0], at)
            else:
                self.bad_draw(seat, at, "is given a second, different hand", [self.dealt_at[seat]])
            return
        drawn = self.cards_of(seat)
        self.dealt_at[seat] = at
        twice = [card for number, card in enumerate(cards) if card in cards[:number]]
        elsewhere = [card for card in cards if self.place.get(card, seat) != seat]
        repeats = twice + [card for card in elsewhere if self.source[card] in self.dealt_at.values()]
        contradicted = elsewhere + [card for card in drawn if card not in cards]
        for card in cards:
            self.place.setdefault(card, seat)
            self.source.setdefault(card, at)
        if repeats:
            self._repeated(seat, repeats[0], at)
        elif contradicted:
            self._contradiction(seat, contradicted[0], at, self.source[contradicted[0]])

    def exchange(self, seat: int, gave: Sequence[str], got: Sequence[str], objection: str | None, at: int) -> None:
        """Swap cards. `objection` is what the rest of the hand has against it."""
        problem = objection or self._wrong_count(seat, gave, got)
        secret = None if problem else self._wrong_card(seat, gave, got)
        self.swapped_at.setdefault(seat, at)
        if problem or secret:
            name = self.seating.players[seat]
            discreet = f"{name} {problem or 'swapped a card that the log has somewhere else'}."
            message = f"{name} {problem or secret}, as recorded."
            self.clerk.flag(Code.BAD_EXCHANGE, at, message, player=name, discreet=discreet)
            self.trusted = False
        for cards, place in ((gave, self.swaps_with(seat)), (got, seat)):
            for card in cards:
                self.place[card] = place
                self.source[card] = at

    def bad_draw(self, seat: int, at: int, what: str, evidence: Sequence[int] = (), discreet: str = "") -> None:
        name = self.seating.players[seat]
        if self.trusted:
            message, plain = f"{name} {what}, as recorded.", f"{name} {discreet or what}."
            self.clerk.flag(Code.BAD_DRAW, at, message, player=name, evidence=evidence, discreet=plain)
        self.trusted = False

    def _check_alternation(self, seat: int, at: int) -> None:
        """Each player's draws may be one run. A third run shows that they were written turn by turn."""
        self._draw_out_of_turn = self._draw_out_of_turn or (seat, at)
        if seat != self._last_drawer or not self._runs:
            self._runs += 1
        culprit, first_at = self._draw_out_of_turn
        if self._runs >= 3 and not any(finding.index == first_at for finding in self.clerk.findings):
            name, other = self.seating.players[culprit], self.seating.players[self.seating.after(culprit)]
            message = f"{name} drew when it was {other}'s turn, as recorded."
            self.clerk.flag(Code.OUT_OF_TURN, first_at, message, player=name)

    def _draw_again(self, seat: int, card: str, place: int, at: int) -> None:
        """A drawn card that is already known, or that has a deal to agree with."""
        known_at = self.source.get(card)
        if known_at is None and place in self.dealt_at:
            self._contradiction(seat, card, at, self.dealt_at[place])
        elif known_at is None or (known_at == self.dealt_at.get(place) and self.place[card] == place):
            self.place[card] = place
            self.source[card] = at
        elif known_at in self.dealt_at.values():
            self._contradiction(seat, card, at, known_at)
        else:
            self._repeated(seat, card, at)

    def _contradiction(self, seat: int, card: str, at: int, other: int) -> None:
        what = "has a hand and draws that disagree"
        self.bad_draw(seat, at, f"{what} about {show_card(card)}", [other], what)

    def _repeated(self, seat: int, card: str, at: int) -> None:
        self.trusted = False
        first = self.source[card]
        self.clerk.flag(
            Code.CARD_REPEATED,
            at,
            f"{show_card(card)} is drawn or dealt twice, first at {self.clerk.cite(first)}. One of them is mistyped.",
            player=self.seating.players[seat],
            evidence=[first],
            discreet="One of those cards is already drawn or dealt in this hand.",
        )

    def _wrong_count(self, seat: int, gave: Sequence[str], got: Sequence[str]) -> str | None:
        if seat in self.swapped_at:
            return "swapped cards a second time"
        if len(gave) != len(got):
            return f"gave up {counted(len(gave), 'card')} but took {len(got)}"
        if len(gave) > self.rules.exchange:
            return f"swapped {counted(len(gave), 'card')}, and the limit is {self.rules.exchange}"
        if len({*gave, *got}) < len(gave) + len(got):
            return "has the same card twice in the swap"
        return None

    def _wrong_card(self, seat: int, gave: Sequence[str], got: Sequence[str]) -> str | None:
        if not self.trusted:
            return None
        source = self.swaps_with(seat)
        where = "among the discards" if source == DISCARDS else f"in {self.seating.players[source]}'s hand"
        for card in gave:
            if self.known_elsewhere(card, seat):
                return f"gave up {show_card(card)} without holding it"
        for card in got:
            if self.known_elsewhere(card, source):
                return f"took {show_card(card)}, which was not {where}"
        return None

    def known_elsewhere(self, card: str, place: int) -> bool:
        if card in self.place:
            return self.place[card] != place
        return len(self.cards_of(DISCARDS)) >= 2 * TRICKS if place == DISCARDS else self.knows_hand(place)
