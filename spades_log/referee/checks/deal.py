"""Where the log says that the cards are: checking the draw, the deal and a Nil's swap."""

from collections.abc import Sequence

from spades_log.game.bids import Bid
from spades_log.game.setup import Setup
from spades_log.game.swaps import objection_to_swap
from spades_log.log.events import Draw
from spades_log.referee import faults
from spades_log.referee.findings import Code, HandFindings

# A card's holder is a seat, or this.
DISCARDS = -1


class DealChecker:
    def __init__(self, setup: Setup, dealer: int, findings: HandFindings) -> None:
        self._setup = setup
        self._seating = setup.seating
        self._findings = findings
        # Each known card's holder, and the event that put it there.
        self.holder: dict[str, int] = {}
        self.placed_index: dict[str, int] = {}
        self.draw_indexes: list[list[int]] = [[] for _ in setup.seating.seats]
        self.deal_index: dict[int, int] = {}
        self.swap_index: dict[int, int] = {}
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
        has_drawn_all = len(self.draw_indexes[self._due_to_draw]) == self._setup.hand_size
        if has_drawn_all and self._last_to_draw is not None:
            return self._last_to_draw
        return self._due_to_draw

    def knows_hand(self, seat: int) -> bool:
        return seat in self.deal_index or self._cards_kept[seat] == self._setup.hand_size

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

    def agrees_with(self, cards: Sequence[str], seats: Sequence[int]) -> bool:
        """Whether each of these seats may have held its card."""
        if list(map(self.holder.get, cards)) == seats:
            return True
        return not any(map(self.is_known_elsewhere, cards, seats))

    def take_if_ordinary(self, draws: Sequence[Draw], indexes: Sequence[int]) -> bool:
        """Take a whole draw at once, if it went in turn and names each card of the deck once. Otherwise take none."""
        seating, hand_size = self._seating, self._setup.hand_size
        turns = seating.round_from(self._due_to_draw)
        if self.holder or any(self.draw_indexes):
            return False
        if [draw.player for draw in draws] != [seating.players[seat] for seat in turns] * hand_size:
            return False
        holder, placed_index = {}, {}
        for draw, seat, index in zip(draws, turns * hand_size, indexes, strict=True):
            kept, discarded = draw.kept, draw.discarded
            if kept is None or discarded is None or draw.private:
                return False
            holder[kept], holder[discarded] = seat, DISCARDS
            placed_index[kept] = placed_index[discarded] = index
        if holder.keys() != self._setup.deck.suit.keys():
            return False
        self.holder, self.placed_index = holder, placed_index
        for place, seat in enumerate(turns):
            self.draw_indexes[seat] += indexes[place :: seating.size]
            self._cards_kept[seat] = hand_size
        self._runs, self._last_to_draw = len(draws), turns[-1]
        return True

    def draw(self, seat: int, kept: str | None, discarded: str | None, index: int, has_a_turn: bool) -> None:
        if len(self.draw_indexes[seat]) == self._setup.hand_size:
            self.bad_draw(seat, index, faults.BadDraw.ONE_TOO_MANY)
            return
        self.draw_indexes[seat].append(index)
        if has_a_turn:
            self._check_turn_to_draw(seat, index)
        if kept is not None:
            self._cards_kept[seat] += 1
            self._place_drawn(seat, kept, seat, index)
        if discarded is not None:
            self._place_drawn(seat, discarded, DISCARDS, index)

    def deal(self, seat: int, cards: Sequence[str], index: int) -> None:
        known_before = self.cards_of(seat)
        if seat in self.deal_index:
            if set(cards) == set(known_before):
                self._held_twice(seat, cards[0], index)
            else:
                self.bad_draw(seat, index, faults.BadDraw.SECOND_HAND, [self.deal_index[seat]])
            return
        self.deal_index[seat] = index
        listed_twice = [card for place, card in enumerate(cards) if card in cards[:place]]
        elsewhere = [card for card in cards if self.holder.get(card, seat) != seat]
        dealt_twice = listed_twice + [card for card in elsewhere if self.placed_index[card] in self.deal_index.values()]
        contradicted = elsewhere + [card for card in known_before if card not in cards]
        for card in cards:
            if card not in self.holder:
                self._place(card, seat, index)
        if dealt_twice:
            self._held_twice(seat, dealt_twice[0], index)
        elif contradicted:
            card = contradicted[0]
            self.bad_draw(seat, index, faults.DealAgainstDraws(card), [self.placed_index[card]])

    def swap(
        self, seat: int, gave: Sequence[str], got: Sequence[str], bid: Bid | None, play_began: bool, index: int
    ) -> None:
        has_swapped = seat in self.swap_index
        objection = objection_to_swap(self._setup, bid, gave, got, play_began=play_began, has_swapped=has_swapped)
        if fault := objection or self._card_from_elsewhere(seat, gave, got):
            self._findings.add(Code.BAD_EXCHANGE, index, fault, seat=seat)
            self.trusted = False
        self.swap_index.setdefault(seat, index)
        for card in gave:
            self._place(card, self.swaps_with(seat), index)
        for card in got:
            self._place(card, seat, index)

    def bad_draw(self, seat: int, index: int, fault: faults.HoldingFault, evidence: Sequence[int] = ()) -> None:
        if self.trusted:
            self._findings.add(Code.BAD_DRAW, index, fault, seat=seat, evidence=evidence)
        self.trusted = False

    def _check_turn_to_draw(self, seat: int, index: int) -> None:
        """Check that this draw is in turn.

        Each player's draws may stand in one run. More runs show that they were written turn by turn.
        """
        if seat != self._last_to_draw:
            self._runs += 1
        if seat != self._due_to_draw and self._first_out_of_turn is None:
            self._first_out_of_turn = seat, self._due_to_draw, index
        self._last_to_draw, self._due_to_draw = seat, self._seating.after(seat)
        if self._first_out_of_turn and self._runs > self._seating.size:
            culprit, due, first_index = self._first_out_of_turn
            if not self._findings.any_at(first_index):
                self._findings.add(Code.OUT_OF_TURN, first_index, faults.DrawOutOfTurn(due), seat=culprit)

    def _place(self, card: str, holder: int, index: int) -> None:
        self.holder[card] = holder
        self.placed_index[card] = index

    def _place_drawn(self, seat: int, card: str, holder: int, index: int) -> None:
        if card not in self.holder:
            if holder in self.deal_index:
                self.bad_draw(seat, index, faults.DealAgainstDraws(card), [self.deal_index[holder]])
            else:
                self.holder[card] = holder
                self.placed_index[card] = index
            return
        known_index = self.placed_index[card]
        if self.holder[card] == holder and known_index == self.deal_index.get(holder):
            # The draw agrees with the deal. A second draw of the card would not.
            self.placed_index[card] = index
        elif known_index in self.deal_index.values():
            self.bad_draw(seat, index, faults.DealAgainstDraws(card), [known_index])
        else:
            self._held_twice(seat, card, index)

    def _held_twice(self, seat: int, card: str, index: int) -> None:
        self.trusted = False
        first_index = self.placed_index[card]
        self._findings.add(
            Code.CARD_REPEATED, index, faults.HeldTwice(card, first_index), seat=seat, evidence=[first_index]
        )

    def _card_from_elsewhere(self, seat: int, gave: Sequence[str], got: Sequence[str]) -> faults.SwapFault | None:
        if not self.trusted:
            return None
        for card in gave:
            if self.is_known_elsewhere(card, seat):
                return faults.GaveCardNotHeld(card)
        for card in got:
            if self.is_known_elsewhere(card, self.swaps_with(seat)):
                return faults.GotCardFromElsewhere(card)
        return None
