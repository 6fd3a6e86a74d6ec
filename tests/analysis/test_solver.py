from random import Random

import pytest

from spades_log.analysis.solver.double_dummy import deal_key, double_dummy_position, position_for
from spades_log.analysis.solver.hindsight import review_hand, solve_deals
from spades_log.analysis.solver.search import Solver
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.log.events import Play
from tests.helpers import JOKERS, SAMPLES, TWO, first_hand, judged, plays, random_deal, replayed, save, seeds, started

SETUPS = [setup_for(Names(TWO)), setup_for(Names(TWO), JOKERS)]


def unpruned(position, seat):
    """The most tricks that the seat can force, and the fewest that it can hold to.

    `Position` plays out every line, with no merging, memory or cut-off.
    """
    if not any(position.held):
        return position.won[seat], position.won[seat]
    most, fewest = zip(*[unpruned(position.play(card), seat) for card in position.legal_plays()], strict=True)
    if position.turn == seat:
        return max(most), min(fewest)
    return min(most), max(fewest)


@pytest.mark.parametrize("part", seeds(25, quick=1))
def test_the_solver_matches_an_unpruned_search_on_a_thousand_small_deals(part):
    for seed in range(part, 1000, 25):
        rng = Random(seed)
        setup, size = rng.choice(SETUPS), rng.choice([2, 3, 4, 4, 5, 5, 5, 6])
        position = random_deal(rng, setup, size, setup.deck.cards[rng.choice([0, 13, 26]) :])
        if rng.random() < 0.3:
            position = position.with_spades_open()
        if rng.random() < 0.5:
            position = position.play(rng.choice(position.legal_plays()))
        most = Solver(setup.deck, ducking=False).points(position)
        fewest = size - Solver(setup.deck, ducking=True).points(position)
        assert (most, fewest) == unpruned(position, position.leader), seed


def test_a_misplayed_nil_is_lost_at_its_card():
    bob, ann = "5H AH KH QH JH TH AC KC QC JC TC 9C 8C", "9H 2H 3H 4H 2C 3C 4C 5C 6C 7C 2D 3D 4D"
    tricks = [f"B:{mine} A:{hers}" for mine, hers in zip(bob.split(), ann.split(), strict=True)]
    tricks[1] = "A:2H B:AH"
    record = judged(started("B9 A0"), plays(" ".join(tricks)))
    ann_review = review_hand(record.hands[0]).players[0]
    assert (ann_review.makeable, ann_review.fewest, ann_review.lost_at[:3]) == (True, 0, (1, "9H", ["2H", "3H", "4H"]))


def random_hand(seed):
    rng = Random(seed)
    events = started(f"B{rng.choice([0, 4, 6, 8])} A{rng.choice([0, 5, 7])}")
    position = random_deal(rng, SETUPS[0])
    while position.tricks_left:
        events.append(Play(TWO[position.turn], rng.choice(position.legal_plays())))
        position = position.play(events[-1].card)
    return judged(events).hands[0]


@pytest.mark.slow
def test_each_late_misplay_and_its_better_cards_agree_with_the_unpruned_search():
    checked = 0
    for seed in range(150):
        hand = random_hand(seed)
        for seat, player in enumerate(review_hand(hand).players):
            bid, lost_at = player.bid, player.lost_at
            failed = player.tricks > 0 if bid.is_nil else player.tricks < bid.tricks
            assert not (player.makeable and failed and lost_at is None)
            if lost_at and lost_at.trick >= 9:
                position = double_dummy_position(hand)
                for _, card in hand.moves.position.plays[: hand.moves.card_indexes.index(lost_at.event_index)]:
                    position = position.play(card)
                keeps = []
                for card in position.legal_plays():
                    most, fewest = unpruned(position.play(card), seat)
                    is_makeable = fewest == 0 if bid.is_nil else most >= bid.tricks
                    if is_makeable:
                        keeps.append(card)
                assert sorted(keeps) == sorted(lost_at.better) and lost_at.card not in keeps
                checked += 1
    assert checked >= 5


@pytest.mark.parametrize("rules", [(), ("high_trumps=BJ,LJ,2D,2S", "removed=2H,2C", "break_spades=false")])
def test_the_database_and_the_review_solve_a_deal_alike(rules):
    record = replayed(first_hand(3, rules=rules))
    key = deal_key(double_dummy_position(record.hands[0]))
    leader = review_hand(record.hands[0]).players[1]
    assert deal_key(position_for(key)) == key
    assert solve_deals([key]) == [(key, leader.most, leader.fewest)]


def test_review_says_that_it_is_hindsight_and_ends_with_the_costliest_moments(cli):
    text = cli("review", "--hindsight", SAMPLES / "clean.jsonl").out
    assert "hindsight" in text and text.split("The costliest moments\n")[1].count("swing of") == 3
    players = cli("review", "--hindsight", SAMPLES / "clean.jsonl", "--hand", 2, "--json").json["hands"][0]["players"]
    assert players["Ann"]["most"] + players["Bob"]["most"] == 13
    assert set(players["Ann"]) == {"bid", "tricks", "most", "fewest", "makeable", "lost_at"}


def test_review_skips_what_it_cannot_solve_and_says_why(cli):
    assert "not every card is recorded" in cli("review", "--hindsight", SAMPLES / "disputed.jsonl").out
    assert "does not fit the rules (revoke)" in cli("review", "--hindsight", SAMPLES / "revoke.jsonl").out
    assert "two-player hands only" in cli("review", "--hindsight", save("four.jsonl", first_hand(1, 4))).out
