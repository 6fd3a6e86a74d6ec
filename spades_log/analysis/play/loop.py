"""The one loop that asks each seat in turn, and a whole game of it."""

from collections.abc import Callable, Sequence
from random import Random

from spades_log.analysis.play.hand import HandInPlay
from spades_log.analysis.play.turn import Player, Turn
from spades_log.errors import SpadesError
from spades_log.game.fields import MAX_NUMBER
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.log.events import End, GameEvent, Score

# Some rules, and some players, would never end a game. It stops after this many deals, besides any rule's `hands`.
MAX_DEALS = 100
# So many hands fit in a log, whatever the variant.
MAX_HANDS = 1000


def play_on(hand: HandInPlay, players: Sequence[Player], until: Callable[[Turn], bool] | None = None) -> None:
    """Play to the end of the hand, or up to the first turn that `until` stops at. `players` are by seat."""
    while (turn := hand.turn) and not (until and until(turn)):
        hand.answer(players[turn.knowledge.seat](turn))


def play_game(
    setup: Setup, rng_for: Callable[[int, int], Random], players_for: Callable[[Standing], Sequence[Player]]
) -> list[GameEvent]:
    """Give a game's events. `rng_for` is told the hand's number, and how often it has been thrown in."""
    seating, rules, events = setup.seating, setup.rules, list[GameEvent]()
    standing, dealer, redeals = Standing.at_start(seating), setup.next_dealer(None), 0
    for _ in range(MAX_DEALS + min(rules.hands or 0, MAX_HANDS)):
        hand = HandInPlay(setup, dealer, standing, rng_for(standing.hands + 1, redeals), is_redeal=redeals > 0)
        play_on(hand, players_for(standing))
        events += hand.events
        if hand.is_thrown_in:
            redeals += 1
            continue
        _, standing = standing.scored(rules, hand.outcomes())
        standing = standing.decided(rules)
        if max(map(abs, standing.totals)) > MAX_NUMBER:
            raise SpadesError(f"These rules bring scores past {MAX_NUMBER:,}, which no log can hold. Use smaller ones.")
        events.append(Score(dict(zip(seating.side_names, standing.totals, strict=True))))
        if standing.winner is not None:
            return events
        dealer, redeals = setup.next_dealer(dealer), 0
    return [*events, End(reason="the bots stop here")]
