"""Over seeded games: honest players are never accused, and one fault is one finding."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spades_log.bots.simulate import simulated_game
from spades_log.game.cards import legal_plays
from spades_log.game.events import Deal, Draw, Exchange, Game, NewHand, Play, Tally, TrickWon
from spades_log.game.referee import Referee, judge
from spades_log.game.timeline import Timeline
from tests.helpers import FOUR, JOKERS, bids, codes, first_hand, logged, simulated

SEATS = st.sampled_from([2, 4])
SEEDS = st.integers(0, 10**6).map(Random)
RULES = st.sampled_from([(), ("high_trumps=BJ,LJ,2D,2S", "removed=2H,2C"), ("dealer_first=true", "min_bid=4")])


def thinned(record, rng):
    """The same game, with any of its draws, deals, exchanges and cards unrecorded."""
    events, players = [record.game], record.seating.players
    for hand in record.hands:
        watched = rng.sample(players, rng.randint(0, len(players)))
        tricks = {at: trick for trick in hand.hand.tricks.done for _, _, at in trick.plays}
        chance, gives_up_at, missed = rng.choice([0, 0.5, 0.9, 1]), rng.choice([*hand.span, *[10**6] * 100]), False
        for at in hand.span:
            event = record.timeline.events[at]
            if isinstance(event, Draw):
                kept, discarded = (card if rng.random() < 0.9 else None for card in (event.kept, event.discarded))
                events += [replace(event, kept=kept, discarded=discarded)] * (event.player in watched)
            elif isinstance(event, Deal | Exchange):
                events += [event] * (rng.random() < 0.5)
            elif isinstance(event, Play):
                if at < gives_up_at:
                    seen = rng.random() < chance
                    events, missed = events + [event] * seen, missed or not seen
                    if at == tricks[at].ended_at and missed:
                        events, missed = [*events, TrickWon(players[tricks[at].winner])], False
                if at == hand.hand.over_at and at >= gives_up_at:
                    events.append(Tally(dict(zip(players, hand.hand.tricks.won, strict=True))))
            else:
                events.append(event)
    return events


@given(st.integers(1, 40), SEATS, RULES, SEEDS)
def test_a_legal_game_has_no_finding_whatever_went_unrecorded(number, seats, rules, rng):
    whole = logged(simulated(number, seats, rules)).judged()
    assert {hand.hand.detail for hand in whole.hands} == {"full"}
    for _ in range(3):
        record = logged(thinned(whole, rng)).judged()
        assert (record.findings, record.standing) == ([], whole.standing)


@pytest.mark.parametrize("seats", [2, 4])
def test_blind_nils_with_and_without_their_exchange_are_clean(seats):
    records = (judge(simulated_game(7, number, seats, {"target": 2000})) for number in range(30))
    blind = [record for record in records if any(hand.hand.bidding.blind for hand in record.hands)][:4]
    assert blind
    for seed in range(40):
        assert logged(thinned(blind[seed % len(blind)], Random(seed))).judged().findings == []


def hand_with_a_fault(rng, seats, fault, dealt, rules):
    """Random legal play but for one planted fault. Returns the events and the fault's line, if it could be planted."""
    game = Game(1, "planted", FOUR[:seats], rules=rules)
    referee = Referee(Timeline(game))
    deck, start = referee.rules.deck, rng.randrange(11)
    cards = rng.sample(deck.cards, 52)
    held = [cards[13 * seat : 13 * seat + 13] for seat in range(seats)]
    deals = [Deal(name, tuple(own)) for name, own in zip(game.players, held, strict=True)]
    for event in [NewHand(), *deals * dealt, *bids("B3 A3" if seats == 2 else "B3 C3 D3 A3")]:
        referee.apply(event)
    tricks, line = referee.hand.tricks, None
    while not referee.hand.over:
        seat, led = tricks.turn, deck.suit[tricks.table[0][1]] if tricks.table else None
        due = line is None and len(tricks.done) >= start * (fault != "spade_lead")
        if due and fault == "out_of_turn" and not led:
            seat, line = (seat + 1) % seats, len(referee.timeline.events) + 2
        choices = legal_plays(deck, held[seat], led, tricks.broken)
        illegal = [card for card in held[seat] if card not in choices]
        if due and illegal and fault == ("revoke" if led else "spade_lead"):
            choices, line = illegal, len(referee.timeline.events) + 2
        card = rng.choice(choices)
        held[seat].remove(card)
        referee.apply(Play(game.players[seat], card))
    return [game, *referee.timeline.events], line


@pytest.mark.parametrize("fault", ["revoke", "spade_lead", "out_of_turn"])
@given(SEEDS, SEATS, st.booleans(), st.sampled_from([None, JOKERS]))
def test_one_planted_fault_is_one_finding_at_its_line(fault, rng, seats, dealt, rules):
    events, line = hand_with_a_fault(rng, seats, fault, dealt, rules)
    record = logged(events).judged()
    assert [(finding.code, finding.line) for finding in record.findings] == [(fault, line)] * bool(line)
    assert record.hands[0].scores


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("types", [("hand", "bid", "play"), ("hand", "draw", "deal", "bid", "play")])
def test_a_doubled_or_missing_card_accuses_nobody(seats, types):
    for number in range(1, 25):
        events = first_hand(number, seats, types)
        whole = logged(events).judged()
        tally = Tally(dict(zip(whole.seating.players, whole.hands[0].hand.tricks.won, strict=True)))
        for place in (place for place, event in enumerate(events) if event.type == "play"):
            doubled = logged([*events[: place + 1], *events[place:]]).judged()
            assert codes(doubled) in (["out_of_turn"], ["card_repeated"]), (number, place)
            assert (doubled.findings[0].line, doubled.standing) == (place + 2, whole.standing)
            missing = logged([*events[:place], *events[place + 1 :], tally]).judged()
            assert codes(missing) in ([], ["out_of_turn"]), (number, place)
            assert missing.standing == whole.standing


@given(st.integers(1, 40), SEATS, SEEDS)
def test_a_card_mistyped_as_an_earlier_one_is_one_finding(number, seats, rng):
    events = first_hand(number, seats)
    earlier, later = sorted(rng.sample([place for place, event in enumerate(events) if event.type == "play"], 2))
    events[later] = replace(events[later], card=events[earlier].card)
    assert [(f.code, f.line) for f in logged(events).judged().findings] == [("card_repeated", later + 1)]


@given(st.integers(1, 40), SEATS, SEEDS)
def test_no_order_of_events_breaks_the_referee(number, seats, rng):
    game, *events = simulated(number, seats)[:150]
    for _ in range(rng.randint(1, 12)):
        events.insert(rng.randrange(1, len(events)), rng.choice([rng.choice(events), TrickWon(game.players[0])]))
        del events[rng.randrange(1, len(events))]
    record = logged([game, *events]).judged()
    assert all(1 < finding.line <= len(events) + 1 for finding in record.findings)


@pytest.mark.parametrize("seats", [2, 4])
def test_the_bots_games_look_like_real_ones(seats):
    records = [logged(simulated(number, seats)).judged() for number in range(1, 41)]
    scores = [score for record in records for hand in record.hands for score in hand.scores]
    contracts = [score for score in scores if score.outcome.contract]
    assert 0.85 < sum(score.made for score in contracts) / len(contracts) < 0.95
    assert 0.7 < sum(score.new_bags for score in contracts) / len(contracts) < 1.3
    assert 0 < sum(bool(score.outcome.nils) for score in scores) / len(scores) < 0.1
