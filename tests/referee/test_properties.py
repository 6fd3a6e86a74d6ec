"""Over seeded games: honest players are never accused, and one fault is one finding."""

import re
from dataclasses import replace
from itertools import groupby, islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.game.rules.options import parse_options
from spades_log.game.setup import setup_for
from spades_log.log.events import BidEvent, Deal, Draw, Exchange, Game, NewHand, Play, Tally, TrickWon
from spades_log.messages.audience import Audience
from spades_log.messages.findings import describe_finding
from spades_log.referee.checks.hand import MoveChecker
from spades_log.referee.judge import judge, judge_further
from tests.generators.logs import at_detail, with_a_fault
from tests.helpers import FOUR, codes, first_hand, house_rules, logged, placed, random_deal, replayed, seeds, simulated

SEATS = st.sampled_from([2, 3, 4])
SEEDS = st.integers(0, 10**6).map(Random)


def thinned(record, rng):
    """The same game, with any of its draws, deals, exchanges and cards unrecorded."""
    events, players = [record.timeline.game], record.seating.players
    for hand in record.hands:
        watched = rng.sample(players, rng.randint(0, len(players)))
        tricks = dict(zip(hand.moves.trick_ends, hand.moves.position.tricks, strict=True))
        chance, gives_up_at, missed = rng.choice([0, 0.5, 0.9, 1]), rng.choice([*hand.span, *[10**6] * 100]), False
        for at in hand.span:
            event = record.timeline.events[at]
            if isinstance(event, Draw):
                kept, discarded = (card if rng.random() < 0.9 else None for card in (event.kept, event.discarded))
                if event.player in watched:
                    events.append(replace(event, kept=kept, discarded=discarded))
            elif isinstance(event, Deal | Exchange):
                if rng.random() < 0.5:
                    events.append(event)
            elif isinstance(event, Play):
                if at < gives_up_at:
                    if rng.random() < chance:
                        events.append(event)
                    else:
                        missed = True
                    if at in tricks and missed:
                        events, missed = [*events, TrickWon(players[tricks[at].winner])], False
                if at == hand.moves.count_index and at >= gives_up_at:
                    events.append(Tally(dict(zip(players, hand.moves.position.won, strict=True))))
            else:
                events.append(event)
    return events


@given(st.integers(1, 40), SEATS, SEEDS)
def test_a_legal_game_has_no_finding_whatever_went_unrecorded(number, seats, rng):
    whole = replayed(simulated(number, seats, house_rules(rng, seats)))
    assert {hand.moves.detail for hand in whole.hands if not hand.moves.is_thrown_in} == {"full"}
    for _ in range(3):
        record = replayed(thinned(whole, rng))
        assert (record.findings, record.standing) == ((), whole.standing)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_blind_nils_with_and_without_their_exchange_are_clean(seats):
    records = (judge(simulated_game(7, number, seats, {"target": 2000, "blind_behind": 100})) for number in range(30))
    with_one = (record for record in records if any(hand.moves.bidding.blind_nil_seats for hand in record.hands))
    blind = list(islice(with_one, 4))
    assert blind
    for seed in range(40):
        assert not replayed(thinned(blind[seed % len(blind)], Random(seed))).findings


def hand_with_a_fault(rng, seats, fault, dealt, rules):
    """Random legal play but for one planted fault. Returns the events and the fault's line, if it could be planted."""
    game = Game(1, "planted", FOUR[:seats], rules=rules)
    position, start = random_deal(rng, setup_for(game.names, rules)), rng.randrange(11)
    events, line = [game, NewHand()], None
    if dealt:
        events += [Deal(name, cards) for name, cards in zip(game.players, position.held, strict=True)]
    for seat in position.bidding.waiting:
        bid = min(position.legal_bids(seat), key=lambda bid: abs(bid.tricks - 4))
        position = position.with_bidding(position.bidding.with_bid(seat, bid))
        events.append(BidEvent(player=game.players[seat], bid=bid.tricks))
    while position.tricks_left:
        is_due = line is None and (fault in ("spade_lead", "bad_lead") or len(position.tricks) >= start)
        if is_due and fault == "out_of_turn" and not position.current_trick and not position.card_due:
            position, line = position.with_leader((position.turn + 1) % seats), len(events) + 1
        choices = position.legal_plays()
        illegal = [card for card in position.held[position.turn] if card not in choices]
        lead_fault = "bad_lead" if position.card_due else "spade_lead"
        if is_due and illegal and fault == ("revoke" if position.current_trick else lead_fault):
            choices, line = illegal, len(events) + 1
        events.append(Play(game.players[position.turn], rng.choice(choices)))
        position = position.play(events[-1].card)
    return events, line


@pytest.mark.parametrize("fault", ["revoke", "spade_lead", "bad_lead", "out_of_turn"])
@given(SEEDS, SEATS, st.booleans())
def test_one_planted_fault_is_one_finding_at_its_line(fault, rng, seats, dealt):
    # The hand must be played, and with the cards that were dealt.
    rules = parse_options(house_rules(rng, seats)) | {"min_total": 0, "nil_exchange": 0}
    events, line = hand_with_a_fault(rng, seats, fault, dealt, rules)
    record = replayed(events)
    assert placed(record) == ([(fault, line)] if line else [])
    assert record.hands[0].scores


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("types", [("hand", "bid", "play"), ("hand", "draw", "deal", "bid", "play")])
@pytest.mark.parametrize("seed", seeds(24, quick=4))
def test_a_doubled_or_missing_card_accuses_nobody(seed, seats, types):
    events = first_hand(seed + 1, seats, types)
    whole = replayed(events)
    tally = Tally(dict(zip(whole.seating.players, whole.hands[0].moves.position.won, strict=True)))
    for place in (place for place, event in enumerate(events) if event.type == "play"):
        doubled = replayed([*events[: place + 1], *events[place:]])
        assert codes(doubled) in (["out_of_turn"], ["card_repeated"]), place
        assert (doubled.line_of(doubled.findings[0]), doubled.standing) == (place + 2, whole.standing)
        missing = replayed([*events[:place], *events[place + 1 :], tally])
        assert codes(missing) in ([], ["out_of_turn"]), place
        assert missing.standing == whole.standing


@given(st.integers(1, 40), SEATS, SEEDS)
def test_a_card_mistyped_as_an_earlier_one_is_one_finding(number, seats, rng):
    events = first_hand(number, seats)
    earlier, later = sorted(rng.sample([place for place, event in enumerate(events) if event.type == "play"], 2))
    events[later] = replace(events[later], card=events[earlier].card)
    assert placed(replayed(events)) == [("card_repeated", later + 1)]


@given(st.integers(1, 40), SEATS, SEEDS)
def test_no_order_of_events_breaks_the_referee(number, seats, rng):
    game, *events = simulated(number, seats)[:150]
    for _ in range(rng.randint(1, 12)):
        events.insert(rng.randrange(1, len(events)), rng.choice([rng.choice(events), TrickWon(game.players[0])]))
        del events[rng.randrange(1, len(events))]
    record = replayed([game, *events])
    assert all(1 < record.line_of(finding) <= len(events) + 1 for finding in record.findings)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_bots_games_look_like_real_ones(seats):
    records = [replayed(simulated(number, seats)) for number in range(1, 41)]
    scores = [score for record in records for hand in record.hands for score in hand.scores]
    contracts = [score for score in scores if score.outcome.contract]
    assert 0.85 < sum(score.made for score in contracts) / len(contracts) < 0.95
    assert 0.7 < sum(score.new_bags for score in contracts) / len(contracts) < 1.3
    assert sum(bool(score.outcome.nils) for score in scores) / len(scores) < 0.25


@given(st.integers(1, 40), SEATS, SEEDS)
def test_judging_event_by_event_gives_the_same_game_and_changes_no_earlier_one(number, seats, rng):
    events = simulated(number, seats)[:150]
    for _ in range(4):
        events = with_a_fault(events, replayed(events), rng)
    timeline, cut = logged(events).timeline(), rng.randrange(1, 140)
    earlier = game = judge(timeline.up_to(cut))
    as_returned = repr(earlier)
    for end in range(cut + 1, len(timeline.events) + 1):
        game = judge_further(game, timeline.up_to(end))
    whole = judge(timeline)
    assert (game.findings, game.carried, game.adjustments) == (whole.findings, whole.carried, whole.adjustments)
    assert repr(earlier) == as_returned


@given(st.integers(1, 40), SEATS, SEEDS)
def test_every_finding_has_words_and_its_discreet_ones_name_no_unplayed_card(number, seats, rng):
    events = simulated(number, seats)[: rng.randrange(20, 60)]
    for _ in range(8):
        events = with_a_fault(events, replayed(events), rng)
    game = replayed(events)
    played = {format_card(event.card) for event in events if isinstance(event, Play)}
    for finding in game.findings:
        wording = describe_finding(finding, game)
        assert wording.full.endswith(".")
        assert set(re.findall(r"(?:10|\w)[♣♦♥♠]", describe_finding(finding, game, Audience.TABLE).full)) <= played


@given(st.integers(1, 40), SEATS, SEEDS)
def test_the_straight_way_for_ordinary_cards_and_draws_proves_just_what_the_careful_way_does(number, seats, rng):
    game = replayed(simulated(number, seats, house_rules(rng, seats)))
    for hand in game.hands[:4]:
        events = [game.timeline.game, *at_detail(game, hand, rng.choice(["full", "cards"]))]
        for _ in range(rng.choice([0, 1, 1, 3])):
            events = with_a_fault(events, game, rng)
        events = events[: rng.choice([None, rng.randrange(2, len(events))])]
        straight, careful = MoveChecker(hand.start), MoveChecker(hand.start)
        try:
            for index in range(1, len(events)):
                careful.take(events[index], index)
        except SpadesError:
            continue
        for _, run in groupby(enumerate(events[1:], 1), lambda pair: type(pair[1])):
            indexes, of_one_type = zip(*run, strict=True)
            straight.take_run(of_one_type, indexes)
        assert straight.conclude() == careful.conclude()
