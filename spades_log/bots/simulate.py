"""Bots at a table. The referee tells them whose turn it is and what the score is."""

from collections.abc import Iterator
from datetime import date, timedelta
from random import Random
from zlib import crc32

from spades_log.bots.player import Bot
from spades_log.game.bidding import forbidden_nil
from spades_log.game.cards import TRICKS
from spades_log.game.events import FORMAT, Bid, Deal, Draw, End, Exchange, Game, GameEvent, NewHand, Play, Score
from spades_log.game.hand import Hand
from spades_log.game.holdings import DISCARDS
from spades_log.game.referee import Referee
from spades_log.game.rules import Options, show_options, without_defaults
from spades_log.game.seating import side_of
from spades_log.game.timeline import Timeline

CAUTION = {"Ann": 0.1, "Bob": 0.25, "Cat": -0.1, "Dan": 1.0}
_FIRST_DAY = date(2026, 1, 2)
# Under some house rules nobody would ever win.
_MAX_HANDS = 100


def simulated_game(seed: int, number: int, seats: int = 2, options: Options | None = None) -> Timeline:
    """Game `number` of a season, at full detail. It depends on nothing but the arguments."""
    rng = Random(f"{seed}/{seats}/{number}")
    rules = without_defaults(options or {}, seats)
    variant = f"-{crc32(' '.join(show_options(rules)).encode()):08x}" if rules else ""
    game = Game(
        FORMAT,
        f"simulated-{seats}p-{seed}{variant}-{number:05}",
        tuple(rng.sample(list(CAUTION), seats)),
        date=_FIRST_DAY + timedelta(days=7 * (number - 1) % 361),
        rules=rules or None,
        meta={"simulated": True},
    )
    referee = Referee(Timeline(game))
    for _ in range(_MAX_HANDS):
        referee.apply(NewHand())
        for event in _BotHand(referee.open_hand(), rng).moves():
            referee.apply(event)
        record = referee.record()
        referee.apply(Score(dict(zip(record.seating.sides, record.standing.totals, strict=True))))
        if record.finished:
            break
    else:
        referee.apply(End(reason="the bots stop here"))
    return referee.timeline


class _BotHand:
    def __init__(self, hand: Hand, rng: Random) -> None:
        self.hand, self.rng, self.rules, self.names = hand, rng, hand.rules, hand.seating.players
        self.bots = [Bot(seat, hand.rules.deck, CAUTION[name], []) for seat, name in enumerate(self.names)]
        self.stock = rng.sample(hand.rules.deck.cards, len(hand.rules.deck.cards))

    def moves(self) -> Iterator[GameEvent]:
        """Each move must reach the referee before the next is asked for."""
        hand, blind = self.hand, self._blind_bidder()
        if blind:
            yield Bid(player=self.names[blind.seat], bid=0, blind=True)
        yield from self._deal() if hand.seating.partnered else self._draw(blind)
        if blind and self.rules.exchange:
            yield self._exchange(blind)
        for seat in hand.bidding.waiting():
            yield Bid(player=self.names[seat], bid=self._bid(self.bots[seat]))
        while not hand.over:
            bot = self.bots[hand.tricks.turn]
            card = bot.play(hand)
            bot.cards.remove(card)
            yield Play(self.names[bot.seat], card)

    def _blind_bidder(self) -> Bot | None:
        bot, totals = self.rng.choice(self.bots), self.hand.bidding.totals
        behind = totals[1 - side_of(bot.seat)] - totals[side_of(bot.seat)]
        return (
            bot if behind >= 200 and self.rng.random() < 0.15 and not forbidden_nil(self.rules, True, behind) else None
        )

    def _deal(self) -> Iterator[Deal]:
        for bot in self.bots:
            bot.cards = self.rules.deck.in_order(self.stock.pop() for _ in range(TRICKS))
            yield Deal(self.names[bot.seat], tuple(bot.cards))

    def _draw(self, blind: Bot | None) -> Iterator[Draw]:
        for_nil = [bot is blind or (self.rules.nil > 0 and self.rng.random() < 0.09) for bot in self.bots]
        while self.stock:
            bot = self.bots[self.hand.holdings.next_to_draw()]
            first, second = self.stock.pop(), self.stock.pop()
            keeps = bot.keeps(first, for_nil[bot.seat])
            kept, discarded = (first, second) if keeps else (second, first)
            bot.cards.append(kept)
            yield Draw(self.names[bot.seat], kept, discarded, "first" if keeps else "second")

    def _exchange(self, bot: Bot) -> Exchange:
        gave = sorted(bot.cards, key=bot.danger)[-self.rules.exchange :]
        source = self.hand.holdings.swaps_with(bot.seat)
        if source == DISCARDS:
            gave = [card for card in gave if bot.danger(card) > 10] or gave[-1:]
            got = self.rng.sample(self.hand.holdings.cards_of(DISCARDS), len(gave))
        else:
            partner = self.bots[source]
            got = sorted(partner.cards, key=partner.danger)[: len(gave)]
            partner.cards = [card for card in partner.cards if card not in got] + gave
        bot.cards = [card for card in bot.cards if card not in gave] + got
        return Exchange(self.names[bot.seat], tuple(gave), tuple(got))

    def _bid(self, bot: Bot) -> int:
        hand = self.hand
        partner_nil = hand.bidding.nil_seats(side_of(bot.seat))
        if not partner_nil and not forbidden_nil(self.rules, False, 0) and bot.fits_nil(hand.seating.size):
            return 0
        partner = hand.seating.partner(bot.seat)
        partner_bid = 0 if partner is None else hand.bidding.bids[partner]
        if partner_bid is None:
            # The partner may yet bid Nil, and leave this bid as the whole contract.
            partner_bid = 0
        return max(bot.bid(hand), self.rules.min_bid - partner_bid)
