"""Whole games between bots with habits of their own, for samples, tests and benchmarks."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from random import Random
from zlib import crc32

from spades_log.analysis.bots.bot import Bot
from spades_log.analysis.play.loop import play_game
from spades_log.analysis.play.turn import Answer, Player, Turn
from spades_log.game.bids import NIL, objection_to
from spades_log.game.cards import SPADES
from spades_log.game.position import Position
from spades_log.game.rules.options import Options, format_options
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.standing import Standing
from spades_log.log.events import Game, format_for
from spades_log.log.timeline import Timeline

# Most bid more boldly than the rule of thumb, so that there are sets to see. Dan sandbags.
_CAUTION = {"Ann": -0.15, "Bob": 0.0, "Cat": -0.35, "Dan": 0.75}
_FIRST_DAY = date(2026, 1, 2)
# A bot this far behind sometimes bids blind, and any bot sometimes draws for a Nil until it gets a spade.
_DESPERATE = 200
_CHANCE_OF_BLIND = 0.15
_SHARE_OF_BLIND_NUMBERS = 0.7
_CHANCE_OF_DRAWING_FOR_NIL = 0.3


def simulated_game(seed: int, number: int, seats: int = 2, options: Options | None = None) -> Timeline:
    """Game `number` of a season, at full detail. It depends on nothing but the arguments."""
    rng = Random(f"{seed}/{seats}/{number}")
    setup = setup_for(Names(tuple(rng.sample(list(_CAUTION), seats))), options)
    bots = [Bot(setup, _CAUTION[name]) for name in setup.seating.players]
    events = play_game(setup, lambda *_: rng, partial(_players_for_a_hand, setup, bots, rng))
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


def _players_for_a_hand(setup: Setup, bots: Sequence[Bot], rng: Random, standing: Standing) -> list[Player]:
    gambler = rng.choice(setup.seating.seats)
    blind_bid = _blind_bid(setup, gambler, -standing.lead(setup.seating.side_of[gambler]), rng)
    may_draw_for_nil = setup.seating.variant.drawn and not objection_to(setup.rules, NIL)
    players: list[Player] = []
    for seat, bot in enumerate(bots):
        own_blind_bid = blind_bid if seat == gambler else None
        hopes_for_nil = may_draw_for_nil and own_blind_bid != 0 and rng.random() < _CHANCE_OF_DRAWING_FOR_NIL
        players.append(partial(_answer, bot, own_blind_bid, hopes_for_nil))
    return players


def _blind_bid(setup: Setup, seat: int, behind: int, rng: Random) -> int | None:
    """The tricks that this seat bids blind, if it does."""
    rules, tricks = setup.rules, 0
    if behind < _DESPERATE or rng.random() >= _CHANCE_OF_BLIND:
        return None
    if rules.blind_bid and rng.random() < _SHARE_OF_BLIND_NUMBERS:
        tricks = max(rules.blind_bid, rules.min_bid)
    # With no partner to cover it, a Blind Nil seldom holds, and is tried only where it is the table's way back.
    if not tricks and not setup.seating.partnered and not rules.blind_behind:
        return None
    legal = Position.start(setup, dealer=0, hand=2).legal_blind_bids(seat, behind)
    return tricks if any(bid.tricks == tricks for bid in legal) else None


def _answer(bot: Bot, blind_bid: int | None, hopes_for_nil: bool, turn: Turn) -> Answer:
    if turn.question == "play":
        return bot.play(turn)
    if turn.question == "blind" and blind_bid is not None:
        return blind_bid
    if turn.question == "draw":
        position, seat = turn.knowledge.position, turn.knowledge.seat
        is_still_hoping = hopes_for_nil and SPADES not in map(position.setup.deck.suit.get, position.held[seat])
        return bot.draw(turn, for_nil=blind_bid == 0 or is_still_hoping)
    return bot(turn)
