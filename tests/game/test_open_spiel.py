"""An outside check: OpenSpiel's Spades scores single hands as we do under `nil_helps`."""

from random import Random

import pytest

from spades_log.game.cards import parse_card
from spades_log.game.position import Position
from spades_log.log.events import BidEvent, Deal, NewHand, Play
from tests.helpers import FOUR, judged

pyspiel = pytest.importorskip("pyspiel")


def card_of(state, action):
    suit, rank = state.action_to_string(state.current_player(), action)
    return parse_card(rank + suit)


def play_in_open_spiel(rng):
    state, events, held = pyspiel.load_game("spades").new_initial_state(), [], [[] for _ in FOUR]
    for place in range(52):
        action = rng.choice(state.legal_actions())
        held[place % 4].append(card_of(state, action))
        state.apply_action(action)
    events += [NewHand(FOUR[state.current_player() - 1]), *(Deal(name, tuple(held[s])) for s, name in enumerate(FOUR))]
    for _ in FOUR:
        bid = rng.choice([0, 1, 2, 3, 3, 4, 5])
        events.append(BidEvent(player=FOUR[state.current_player()], bid=bid))
        state.apply_action(state.legal_actions()[bid])
    offered = []
    while not state.is_terminal():
        action, seat = rng.choice(state.legal_actions()), state.current_player()
        offered.append((list(held[seat]), {card_of(state, legal) for legal in state.legal_actions()}))
        held[seat].remove(card_of(state, action))
        events.append(Play(FOUR[seat], card_of(state, action)))
        state.apply_action(action)
    return events, offered, state


def test_hands_played_in_open_spiel_are_legal_here_and_score_the_same():
    for seed in range(300):
        events, offered, state = play_in_open_spiel(Random(seed))
        record = judged(events, players=FOUR, nil_helps=True)
        assert (record.findings, list(record.standing.totals)) == ((), state.get_current_scores()), seed
        position = Position.start(record.setup, record.hands[0].moves.dealer)
        cards = [event.card for event in events if isinstance(event, Play)]
        for card, (held, theirs) in zip(cards, offered, strict=True):
            position = position.with_cards(position.turn, held)
            assert theirs <= set(position.legal_plays())
            position = position.play(card)
