"""Where the log says that the cards are: checking the draw, the deal and a Nil's swap."""

from collections.abc import Sequence

from spades_log.game.setup import Setup
from spades_log.referee import faults
from spades_log.referee.findings import Code, HandFindings

# A card's holder is a seat, or this.
DISCARDS = -1


class Holdings:
    def __init__(self, setup: Setup, dealer: int, findings: HandFindings) -> None:
        self._setup = setup
        self._seating = setup.seating
        self._findings = findings
        # Each known card's holder, and the event that put it there.
        self.holder: dict[str, int] = {}
        self.placed_at: dict[str, int] = {}
        self.draws_at: list[list[int]] = [[] for _ in setup.seating.seats]
        self.dealt_at: dict[int, int] = {}
        self.swapped_at: dict[int, int] = {}
        # Once these events contradict each other we can't tell which is right, so they prove nothing.
        self.trusted = True
        self._cards_kept = [0] * setup.seating.size
        self._last_to_draw: int | None = None
        self._due_to_draw = dealer
        # How many runs of one player's draws there are, and the first draw out of turn: who, for whom, and where.
        self._runs = 0
        self._first_out_of_turn: tuple[int, int, int] | None = None

    @property
    def next_to_draw(self) -> int:
        has_drawn_all = len(self.draws_at[self._due_to_draw]) == self._setup.hand_size
        if has_drawn_all and self._last_to_draw is not None:
            return self._last_to_draw
        return self._due_to_draw

    def knows_hand(self, seat: int) -> bool:
        return seat in self.dealt_at or self._cards_kept[seat] == self._setup.hand_size

    def cards_of(self, holder: int) -> list[str]:
        return [card for card, where in self.holder.items() if where == holder]

    def swaps_with(self, seat: int) -> int:
        partner = self._seating.partner(seat)
        return DISCARDS if partner is None else partner

    def is_known_elsewhere(self, card: str, holder: int) -> bool:
        if card in self.holder:
            return self.holder[card] != holder
        if holder == DISCARDS:
            return len(self.cards_of(DISCARDS)) >= self._seating.size * self._setup.hand_size
        return self.knows_hand(holder)

    def draw(self, seat: int, kept: str | None, discarded: str | None, at: int, has_a_turn: bool) -> None:
        if len(self.draws_at[seat]) == self._setup.hand_size:
            self.bad_draw(seat, at, faults.BadDraw.ONE_TOO_MANY)
            return
        self.draws_at[seat].append(at)
        if has_a_turn:
            self._check_turn_to_draw(seat, at)
        if kept is not None:
            self._cards_kept[seat] += 1
            self._place_drawn(seat, kept, seat, at)
        if discarded is not None:
            self._place_drawn(seat, discarded, DISCARDS, at)

    def deal(self, seat: int, cards: Sequence[str], at: int) -> None:
        known_before = self.cards_of(seat)
        if seat in self.dealt_at:
            if set(cards) == set(known_before):
                self._held_twice(seat, cards[0], at)
            else:
                self.bad_draw(seat, at, faults.BadDraw.SECOND_HAND, [self.dealt_at[seat]])
            return
        self.dealt_at[seat] = at
        listed_twice = [card for place, card in enumerate(cards) if card in cards[:place]]
        elsewhere = [card for card in cards if self.holder.get(card, seat) != seat]
        dealt_twice = listed_twice + [card for card in elsewhere if self.placed_at[card] in self.dealt_at.values()]
        contradicted = elsewhere + [card for card in known_before if card not in cards]
        for card in cards:
            if card not in self.holder:
                self._place(card, seat, at)
        if dealt_twice:
            self._held_twice(seat, dealt_twice[0], at)
        elif contradicted:
            card = contradicted[0]
            self.bad_draw(seat, at, faults.DealAgainstDraws(card), [self.placed_at[card]])

    def swap(self, seat: int, gave: Sequence[str], got: Sequence[str], limit: int | None, late: bool, at: int) -> None:
        """`limit` is what the player's bid allows, and `late` says that play has begun."""
        if fault := self._swap_fault(seat, gave, got, limit, late):
            self._findings.add(Code.BAD_EXCHANGE, at, fault, seat=seat)
            self.trusted = False
        self.swapped_at.setdefault(seat, at)
        for card in gave:
            self._place(card, self.swaps_with(seat), at)
        for card in got:
            self._place(card, seat, at)

    def bad_draw(self, seat: int, at: int, fault: faults.HoldingFault, evidence: Sequence[int] = ()) -> None:
        if self.trusted:
            self._findings.add(Code.BAD_DRAW, at, fault, seat=seat, evidence=evidence)
        self.trusted = False

    def _check_turn_to_draw(self, seat: int, at: int) -> None:
        """Each player's draws may stand in one run. More runs show that they were written turn by turn."""
        if seat != self._last_to_draw:
            self._runs += 1
        if seat != self._due_to_draw and self._first_out_of_turn is None:
            self._first_out_of_turn = seat, self._due_to_draw, at
        self._last_to_draw, self._due_to_draw = seat, self._seating.after(seat)
        if self._first_out_of_turn and self._runs > self._seating.size:
            culprit, due, first_at = self._first_out_of_turn
            if not self._findings.any_at(first_at):
                self._findings.add(Code.OUT_OF_TURN, first_at, faults.DrawOutOfTurn(due), seat=culprit)

    def _place(self, card: str, holder: int, at: int) -> None:
        self.holder[card] = holder
        self.placed_at[card] = at

    def _place_drawn(self, seat: int, card: str, holder: int, at: int) -> None:
        if card not in self.holder:
            if holder in self.dealt_at:
                self.bad_draw(seat, at, faults.DealAgainstDraws(card), [self.dealt_at[holder]])
            else:
                self.holder[card] = holder
                self.placed_at[card] = at
            return
        known_at = self.placed_at[card]
        if self.holder[card] == holder and known_at == self.dealt_at.get(holder):
            # The draw agrees with the deal. A second draw of the card would not.
            self.placed_at[card] = at
        elif known_at in self.dealt_at.values():
            self.bad_draw(seat, at, faults.DealAgainstDraws(card), [known_at])
        else:
            self._held_twice(seat, card, at)

    def _held_twice(self, seat: int, card: str, at: int) -> None:
        self.trusted = False
        first_at = self.placed_at[card]
        self._findings.add(Code.CARD_REPEATED, at, faults.HeldTwice(card, first_at), seat=seat, evidence=[first_at])

    def _swap_fault(
        self, seat: int, gave: Sequence[str], got: Sequence[str], limit: int | None, late: bool
    ) -> faults.SwapFault | None:
        if limit is None:
            return faults.BadSwap.NOT_EARNED
        if late:
            return faults.BadSwap.AFTER_PLAY_BEGAN
        if seat in self.swapped_at:
            return faults.BadSwap.SECOND_TIME
        if len(gave) != len(got):
            return faults.UnevenSwap(len(gave), len(got))
        if len(gave) > limit:
            return faults.SwapOverLimit(len(gave), limit)
        if len({*gave, *got}) < len(gave) + len(got):
            return faults.BadSwap.SAME_CARD_TWICE
        if not self.trusted:
            return None
        for card in gave:
            if self.is_known_elsewhere(card, seat):
                return faults.GaveCardNotHeld(card)
        for card in got:
            if self.is_known_elsewhere(card, self.swaps_with(seat)):
                return faults.GotCardFromElsewhere(card)
        return None
