"""One deal, from the shuffle to the last trick. It alone knows every card, and shows each seat only its own."""

from collections.abc import Generator, Sequence
from random import Random
from typing import cast

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import DROP, KEEP, Choice
from spades_log.analysis.play.turn import LOOK, Answer, Question, Turn
from spades_log.errors import SpadesError
from spades_log.game.bids import BLIND_NIL, NIL, Bid
from spades_log.game.position import Position
from spades_log.game.scoring import Outcome, TrickCount
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.game.swaps import swap_limit
from spades_log.log.events import BidEvent, Deal, Draw, Exchange, GameEvent, NewHand, Play

# Each stage of a hand yields its turns, and is sent their answers.
_Turns = Generator[Turn, Answer, None]


class HandInPlay:
    """`turn` is the question that waits, or None once the hand is over. `events` are the hand's log so far."""

    def __init__(self, setup: Setup, dealer: int, standing: Standing, rng: Random, is_redeal: bool = False) -> None:
        self.position = Position.start(setup, dealer, standing.hands + 1)
        self.events: list[GameEvent] = [NewHand(redeal=is_redeal)]
        self._setup, self._seating, self._dealer, self._standing = setup, setup.seating, dealer, standing
        self._rng, self._stock = rng, rng.sample(setup.deck.cards, len(setup.deck.cards))
        self._discard_pile: list[str] = []
        # By seat, as `Knowledge` has them.
        self._discards: list[tuple[str, ...]] = [()] * setup.seating.size
        self._passed: list[tuple[str, ...]] = [()] * setup.seating.size
        self._turns = self._every_turn()
        self.turn: Turn | None = next(self._turns)

    def answer(self, answer: Answer) -> None:
        assert self.turn is not None
        if not self.turn.allows(answer):
            raise SpadesError(f"{self.turn.knowledge.player} can't choose that now.")
        try:
            self.turn = self._turns.send(answer)
        except StopIteration:
            self.turn = None

    @property
    def is_thrown_in(self) -> bool:
        return self.position.bidding.is_thrown_in(self._setup.rules)

    def outcomes(self) -> list[Outcome]:
        count = TrickCount.of(self._seating, self.position.won)
        return [Outcome.of(self.position, count, side) for side in self._seating.sides]

    def knowledge_of(self, seat: int, turned_up: str | None = None) -> Knowledge:
        seen = self.position.seen_by(seat)
        if self._setup.rules.club_lead and seen.card_due and not (seen.bidding.complete and seen.turn == seat):
            # Whose lead it is would tell who holds the lowest club.
            seen = seen.with_leader(seen.bidding.opener).with_cards(seat, seen.held[seat])
        return Knowledge(seen, seat, self._discards[seat], self._passed[seat], turned_up)

    def _every_turn(self) -> _Turns:
        yield from self._blind_bids()
        if self._seating.variant.drawn:
            yield from self._draw()
        else:
            self._deal()
        yield from self._swaps(BLIND_NIL)
        yield from self._bids()
        if not self.is_thrown_in:
            yield from self._swaps(NIL)
            yield from self._tricks()

    def _turn(self, question: Question, seat: int, choices: Sequence[Choice], swap_sizes: range | None = None) -> Turn:
        return Turn(question, self.knowledge_of(seat), self._standing, choices, swap_sizes)

    def _blind_bids(self) -> _Turns:
        for seat in self._seating.seats:
            behind = -self._standing.lead(self._seating.side_of[seat])
            if bids := self.position.legal_blind_bids(seat, behind):
                tricks = yield self._turn("blind", seat, [LOOK, *(bid.tricks for bid in bids)])
                if tricks != LOOK:
                    self._bid(seat, Bid(cast(int, tricks), blind=True))

    def _deal(self) -> None:
        for seat, name in enumerate(self._seating.players):
            cards = self._setup.deck.in_order(self._stock.pop() for _ in range(self._setup.hand_size))
            self.position = self.position.with_cards(seat, cards)
            self.events.append(Deal(name, tuple(cards)))

    def _draw(self) -> _Turns:
        seat = self._dealer
        while self._stock:
            first, second, name = self._stock.pop(), self._stock.pop(), self._seating.players[seat]
            choice = yield Turn("draw", self.knowledge_of(seat, turned_up=first), self._standing, (KEEP, DROP))
            kept, discarded = (first, second) if choice == KEEP else (second, first)
            self.events.append(Draw(name, kept, discarded, "first" if choice == KEEP else "second"))
            self.position = self.position.with_cards(seat, (*self.position.held[seat], kept))
            self._discard_pile.append(discarded)
            self._discards[seat] += (discarded,)
            seat = self._seating.after(seat)

    def _bids(self) -> _Turns:
        for seat in self.position.bidding.waiting:
            tricks = yield self._turn("bid", seat, [bid.tricks for bid in self.position.legal_bids(seat)])
            self._bid(seat, Bid(cast(int, tricks)))

    def _bid(self, seat: int, bid: Bid) -> None:
        bidding, side = self.position.bidding, self._seating.side_of[seat]
        if bid.is_blind_number and self._seating.partnered:
            self.position = self.position.with_bidding(bidding.with_team_bid(side, bid))
            self.events.append(BidEvent(side=self._seating.side_names[side], bid=bid.tricks, blind=True))
        else:
            self.position = self.position.with_bidding(bidding.with_bid(seat, bid))
            self.events.append(BidEvent(player=self._seating.players[seat], bid=bid.tricks, blind=bid.blind))

    def _swaps(self, nil: Bid) -> _Turns:
        for seat, bid in enumerate(self.position.bidding.by_seat):
            if bid == nil and (limit := swap_limit(self._setup, bid)):
                yield from self._swap(seat, limit)

    def _swap(self, seat: int, limit: int) -> _Turns:
        gave = cast(tuple[str, ...], (yield self._turn("give", seat, self.position.held[seat], range(limit + 1))))
        partner, got = self._seating.partner(seat), tuple[str, ...]()
        if partner is None:
            got = tuple(self._rng.sample(self._discard_pile, len(gave)))
            self._discard_pile = [card for card in self._discard_pile if card not in got]
            self._discards[seat] = (*(card for card in self._discards[seat] if card not in got), *gave)
        else:
            if gave:
                turn = self._turn("give back", partner, self.position.held[partner], range(len(gave), len(gave) + 1))
                got = cast(tuple[str, ...], (yield turn))
            self._passed[seat], self._passed[partner] = gave, got
        self.position = self.position.swap(seat, gave, got)
        self.events.append(Exchange(self._seating.players[seat], gave, got))

    def _tricks(self) -> _Turns:
        while self.position.tricks_left:
            seat = self.position.turn
            card = cast(str, (yield Turn("play", self.knowledge_of(seat), self._standing, self.position.legal_plays())))
            self.position = self.position.play(card)
            self.events.append(Play(self._seating.players[seat], card))
