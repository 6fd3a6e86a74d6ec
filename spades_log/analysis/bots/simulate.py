"""Whole games between bots, for samples, tests and benchmarks."""

from datetime import date, timedelta
from random import Random
from zlib import crc32

from spades_log.analysis.bots.bot import Bot
from spades_log.errors import SpadesError
from spades_log.game.bids import BLIND_NIL, NIL, SUICIDE_BID, Bid, objection_to
from spades_log.game.cards import SPADES
from spades_log.game.fields import MAX_NUMBER
from spades_log.game.position import Position
from spades_log.game.rules.options import Options, format_options
from spades_log.game.scoring import Outcome, TrickCount
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.standing import Standing
from spades_log.game.swaps import swap_limit
from spades_log.log.events import BidEvent, Deal, Draw, End, Exchange, Game, GameEvent, NewHand, Play, Score, format_for
from spades_log.log.timeline import Timeline

# Most bid more boldly than the rule of thumb, so that there are sets to see. Dan sandbags.
_CAUTION = {"Ann": -0.15, "Bob": 0.0, "Cat": -0.35, "Dan": 0.75}
_FIRST_DAY = date(2026, 1, 2)
# Under some house rules nobody would ever win.
_MAX_DEALS = 100
# A bot this far behind sometimes bids blind, and any bot sometimes draws for a Nil until it gets a spade.
_DESPERATE = 200
_CHANCE_OF_BLIND = 0.15
_SHARE_OF_BLIND_NUMBERS = 0.7
_CHANCE_OF_DRAWING_FOR_NIL = 0.3


def simulated_game(seed: int, number: int, seats: int = 2, options: Options | None = None) -> Timeline:
    """Game `number` of a season, at full detail. It depends on nothing but the arguments."""
    rng = Random(f"{seed}/{seats}/{number}")
    setup = setup_for(Names(tuple(rng.sample(list(_CAUTION), seats))), options)
    seating = setup.seating
    bots = [Bot(setup, seat, _CAUTION[name]) for seat, name in enumerate(seating.players)]
    events: list[GameEvent] = []
    standing, dealer, is_redeal = Standing.at_start(seating), setup.next_dealer(None), False
    for _ in range(_MAX_DEALS):
        hand = _BotHand(Position.start(setup, dealer, standing.hands + 1), bots, rng)
        hand.play_out(dealer, standing)
        events += [NewHand(redeal=is_redeal), *hand.events]
        if is_redeal := hand.is_thrown_in:
            continue
        _, standing = standing.scored(setup.rules, hand.outcomes())
        standing = standing.decided(setup.rules)
        if max(map(abs, standing.totals)) > MAX_NUMBER:
            raise SpadesError(f"These rules bring scores past {MAX_NUMBER:,}, which no log can hold. Use smaller ones.")
        events.append(Score(dict(zip(seating.side_names, standing.totals, strict=True))))
        if standing.winner is not None:
            break
        dealer = setup.next_dealer(dealer)
    if standing.winner is None:
        events.append(End(reason="the bots stop here"))
    return Timeline.of(_game_event(setup, seed, number), events)


def _game_event(setup: Setup, seed: int, number: int) -> Game:
    options = setup.options
    rules_mark = f"-{crc32(' '.join(format_options(options)).encode()):08x}" if options else ""
    return Game(
        format_for(setup),
        f"simulated-{setup.seating.size}p-{seed}{rules_mark}-{number:05}",
        setup.seating.players,
        date=_FIRST_DAY + timedelta(days=7 * (number - 1) % 361),
        rules=options or None,
        meta={"simulated": True},
    )


class _BotHand:
    def __init__(self, position: Position, bots: list[Bot], rng: Random) -> None:
        self._position = position
        self._bots = bots
        self._rng = rng
        self._setup = position.setup
        self._rules = position.setup.rules
        self._seating = position.setup.seating
        self._names = position.setup.seating.players
        self._stock = rng.sample(self._setup.deck.cards, len(self._setup.deck.cards))
        self._discards: list[str] = []
        self.events: list[GameEvent] = []

    def play_out(self, dealer: int, standing: Standing) -> None:
        blind = self._bid_blind(standing)
        if self._seating.variant.drawn:
            self._draw(dealer, blind)
        else:
            self._deal()
        if blind:
            self._swap(blind)
        for seat in self._position.bidding.waiting:
            self._bid(self._bots[seat], self._choose_bid(self._bots[seat]))
        if self.is_thrown_in:
            return
        for bot in self._bots:
            if self._position.bidding.by_seat[bot.seat] == NIL:
                self._swap(bot)
        while self._position.tricks_left:
            seat = self._position.turn
            card = self._bots[seat].play(self._position.seen_by(seat))
            self._position = self._position.play(card)
            self.events.append(Play(self._names[seat], card))

    @property
    def is_thrown_in(self) -> bool:
        return self._position.bidding.is_thrown_in(self._rules)

    def outcomes(self) -> list[Outcome]:
        count = TrickCount.of(self._seating, self._position.won)
        return [Outcome.of(self._position, count, side) for side in self._seating.sides]

    def _bid_blind(self, standing: Standing) -> Bot | None:
        """Perhaps have one bot bid blind, and return that bot if it bid Blind Nil."""
        bot, bidding = self._rng.choice(self._bots), self._position.bidding
        side = self._seating.side_of[bot.seat]
        behind = -standing.lead(side)
        if behind < _DESPERATE or self._rng.random() >= _CHANCE_OF_BLIND:
            return None
        bid = BLIND_NIL
        if self._rules.blind_bid and self._rng.random() < _SHARE_OF_BLIND_NUMBERS:
            bid = Bid(max(self._rules.blind_bid, self._rules.min_bid), blind=True)
        # With no partner to cover it, a Blind Nil seldom holds, and is tried only where it is the table's way back.
        is_reckless = bid.is_nil and not self._seating.partnered and not self._rules.blind_behind
        # In Suicide a team's blind number would leave nobody to bid the Nil.
        lacks_a_nil = bid.is_blind_number and self._rules.bidding == "suicide"
        if is_reckless or lacks_a_nil or objection_to(self._rules, bid, behind):
            return None
        if bid.is_blind_number and self._seating.partnered:
            self._position = self._position.with_bidding(bidding.with_team_bid(side, bid))
            self.events.append(BidEvent(side=self._seating.side_names[side], bid=bid.tricks, blind=True))
        else:
            self._bid(bot, bid)
        return bot if bid.is_nil else None

    def _deal(self) -> None:
        for seat in self._seating.seats:
            cards = self._setup.deck.in_order(self._stock.pop() for _ in range(self._setup.hand_size))
            self._position = self._position.with_cards(seat, cards)
            self.events.append(Deal(self._names[seat], tuple(cards)))

    def _draw(self, dealer: int, blind: Bot | None) -> None:
        for_nil = [bot is blind or self._wants_nil() for bot in self._bots]
        seat = dealer
        while self._stock:
            first, second = self._stock.pop(), self._stock.pop()
            if self._bots[seat].keeps(first, for_nil[seat]):
                kept, discarded = first, second
                self.events.append(Draw(self._names[seat], kept, discarded, "first"))
            else:
                kept, discarded = second, first
                self.events.append(Draw(self._names[seat], kept, discarded, "second"))
            self._position = self._position.with_cards(seat, (*self._position.held[seat], kept))
            self._discards.append(discarded)
            if self._setup.deck.suit[kept] == SPADES and self._bots[seat] is not blind:
                for_nil[seat] = False
            seat = self._seating.after(seat)

    def _wants_nil(self) -> bool:
        return not objection_to(self._rules, NIL) and self._rng.random() < _CHANCE_OF_DRAWING_FOR_NIL

    def _swap(self, bot: Bot) -> None:
        limit = swap_limit(self._setup, self._position.bidding.by_seat[bot.seat])
        if not limit:
            return
        gave = sorted(self._position.held[bot.seat], key=bot.danger)[-limit:]
        partner = self._seating.partner(bot.seat)
        if partner is None:
            gave = [card for card in gave if not bot.keeps(card, for_nil=True)] or gave[-1:]
            got = self._rng.sample(self._discards, len(gave))
        else:
            got = sorted(self._position.held[partner], key=bot.danger)[: len(gave)]
        self._position = self._position.swap(bot.seat, gave, got)
        self.events.append(Exchange(self._names[bot.seat], tuple(gave), tuple(got)))

    def _choose_bid(self, bot: Bot) -> Bid:
        seen, side = self._position.seen_by(bot.seat), self._seating.side_of[bot.seat]
        legal = seen.legal_bids(bot.seat)
        numbers = [bid for bid in legal if not bid.is_nil]
        if not numbers or (NIL in legal and not seen.bidding.nil_seats(side) and bot.fits_nil(seen)):
            return NIL
        if self._rules.bidding == "suicide" and NIL in legal and bot.bid(seen) < SUICIDE_BID:
            return NIL
        # A partner who has yet to bid may bid Nil, and leave this bid as the whole contract.
        bids_so_far = [seen.bidding.by_seat[seat] for seat in self._seating.members[side]]
        promised = sum(bid.tricks for bid in bids_so_far if bid)
        wanted = max(bot.bid(seen), self._rules.min_bid - promised)
        return min(numbers, key=lambda bid: abs(bid.tricks - wanted))

    def _bid(self, bot: Bot, bid: Bid) -> None:
        self._position = self._position.with_bidding(self._position.bidding.with_bid(bot.seat, bid))
        self.events.append(BidEvent(player=self._names[bot.seat], bid=bid.tricks, blind=bid.blind))
