"""Mirrored deals: each is played again with the sides changed over, so that the luck of the deal cancels."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from benchmarks import yardstick
from spades_log.analysis.bots.bot import Bot
from spades_log.analysis.coach.advice import if_followed
from spades_log.analysis.coach.evaluation import Effort, Evaluation, has_a_choice
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import Option
from spades_log.game.bids import Bid
from spades_log.game.cards import SPADES
from spades_log.game.position import Position, winning_play
from spades_log.game.scoring import Outcome, TrickCount, score_side, worth
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.parallel import batches, in_parallel


class Yardstick:
    """The first release's bot, with its Nils turned off."""

    def __init__(self, setup: Setup, seat: int) -> None:
        self._bot = yardstick.Bot(setup, seat, caution=0.1)

    def bid(self, knowledge: Knowledge) -> int:
        return self._bot.bid(knowledge.position)

    def play(self, knowledge: Knowledge) -> str:
        return self._bot.play(knowledge.position)


class Thumb(Yardstick):
    """The bot of `simulate`."""

    def __init__(self, setup: Setup, seat: int) -> None:
        self._bot = Bot(setup, seat, caution=0)

    def bid(self, knowledge: Knowledge) -> int:
        may_bid_nil = not knowledge.position.bidding.nil_seats(knowledge.side)
        return 0 if may_bid_nil and self._bot.fits_nil(knowledge.position) else self._bot.bid(knowledge.position)


class Counter:
    """Another style, never used for tuning. It bids by counting top cards and spades, and leads from its long suit.

    It takes each trick as cheaply as it can until every contract is made or set, and only then ducks.
    """

    def __init__(self, setup: Setup, seat: int) -> None:
        self._setup, self._deck = setup, setup.deck

    def bid(self, knowledge: Knowledge) -> int:
        spades = [card for card in knowledge.hand if card[1] == SPADES]
        tops = sum({"A": 1, "K": 0.7, "Q": 0.3}.get(card[0], 0) for card in knowledge.hand)
        by_length = 0.7 * len(spades) - 0.5 if self._setup.seating.variant.drawn else max(0, len(spades) - 2.5)
        return max(1, round(tops + by_length - 0.3))

    def play(self, knowledge: Knowledge) -> str:
        seen, deck, seating = knowledge.position, self._deck, self._setup.seating
        legal = sorted(seen.legal_plays(), key=lambda card: (card[1] == SPADES, deck.of_suit[card[1]].index(card)))
        won = TrickCount.of(seating, seen.won).by_side
        is_settled = not any(0 < seen.bidding.contract(side) - won[side] <= seen.tricks_left for side in seating.sides)
        if not seen.current_trick:
            longest = max("CDHS", key=lambda suit: sum(card[1] == suit for card in legal))
            of_longest = [card for card in legal if card[1] == longest]
            if is_settled or any(map(seen.bidding.is_nil, seating.seats)):
                return legal[0]
            return of_longest[-1] if of_longest[-1][0] in "AKQ" else of_longest[0]
        best = winning_play(deck, seen.current_trick)
        winners = [card for card in legal if deck.beats(card, best.card)]
        losers = [card for card in legal if card not in winners]
        if is_settled or (seen.bidding.is_nil(best.seat) and not seen.won[best.seat]):
            return losers[-1] if losers else winners[0]
        return (losers or winners)[0] if seating.side_of[best.seat] == knowledge.side else (winners or losers)[0]


class Coach:
    effort = Effort()

    def __init__(self, setup: Setup, seat: int) -> None:
        self.chosen: Option | None = None

    def bid(self, knowledge: Knowledge) -> int:
        self.chosen = if_followed(Evaluation(knowledge, self.effort).options, knowledge)[0]
        return self.chosen.choice

    def play(self, knowledge: Knowledge) -> str:
        if not has_a_choice(knowledge):
            return knowledge.position.legal_plays()[0]
        return Evaluation(knowledge, self.effort).options[0].choice


class Result(NamedTuple):
    """`odds` has each bid of the coach's, the chance that it gave, and whether it was made."""

    lead: float
    odds: list[tuple[int, float, bool]]


def setup_of(seats: int) -> Setup:
    return setup_for(Names(tuple("ABCD"[:seats])))


def dealt(setup: Setup, rng: Random) -> list[tuple[list[str], list[str]]]:
    """Each seat's hand and discards. Everyone draws as the first release's bots do."""
    stock, size = rng.sample(setup.deck.cards, len(setup.deck.cards)), setup.hand_size
    if not setup.seating.variant.drawn:
        return [(stock[seat * size : (seat + 1) * size], []) for seat in setup.seating.seats]
    drawer, piles = yardstick.Bot(setup, 0, 0), []
    for _ in setup.seating.seats:
        pairs = [(stock.pop(), stock.pop()) for _ in range(size)]
        kept = [pair if drawer.keeps(pair[0], for_nil=False) else pair[::-1] for pair in pairs]
        piles.append(([card for card, _ in kept], [card for _, card in kept]))
    return piles


def played_hand(setup: Setup, dealer: int, piles: Sequence[tuple[list[str], list[str]]], kinds: Sequence[type]) -> list:
    """Each side's worth, and the coach's odds. `kinds` has each side's kind of player."""
    seating, position = setup.seating, Position.start(setup, dealer)
    players = [kinds[seating.side_of[seat]](setup, seat) for seat in seating.seats]
    for seat, (hand, _) in enumerate(piles):
        position = position.with_cards(seat, hand)
    while position.tricks_left:
        seat = position.to_move
        knowledge = Knowledge(position.seen_by(seat), seat, tuple(piles[seat][1]))
        if knowledge.decision == "bid":
            position = position.with_bidding(position.bidding.with_bid(seat, Bid(players[seat].bid(knowledge))))
        else:
            position = position.play(players[seat].play(knowledge))
    count = TrickCount.of(seating, position.won)
    scores = [score_side(setup.rules, Outcome.of(position, count, side)) for side in seating.sides]
    odds = []
    for seat, player in enumerate(players):
        if isinstance(player, Coach):
            made = bool(scores[seating.side_of[seat]].made) if player.chosen.choice else not position.won[seat]
            odds.append((player.chosen.choice, player.chosen.made, made))
    return [[worth(setup.rules, score) for score in scores], odds]


def _mirrored(seats: int, ours: type, theirs: type, numbers: list[int]) -> list[Result]:
    setup, results = setup_of(seats), []
    for number in numbers:
        piles, sides, leads, odds = dealt(setup, Random(number)), setup.seating.sides, [], []
        for side in sides:
            worths, of_hand = played_hand(setup, 0, piles, [ours if each == side else theirs for each in sides])
            leads.append(worths[side] - (sum(worths) - worths[side]) / (len(sides) - 1))
            odds += of_hand
        results.append(Result(sum(leads) / len(leads), odds))
    return results


def match(seats: int, ours: type, theirs: type, deals: range) -> list[Result]:
    jobs = batches(deals, lambda _: 1, 10)
    return [result for part in in_parallel(partial(_mirrored, seats, ours, theirs), jobs) for result in part]
