from random import Random

import pytest

from spades_log.game.cards import deck_of, legal_plays
from spades_log.game.events import Play
from spades_log.game.face_up import FaceUp, face_up
from spades_log.game.referee import Referee
from spades_log.game.timeline import Timeline
from spades_log.review.solver import Position, Solver
from spades_log.review.verdicts import review_hand, solve_deals
from tests.helpers import SAMPLES, first_hand, game_of, judged, logged, plays, save, started

DECKS = [deck_of(), deck_of(("BJ", "LJ", "2D", "2S"), ("2H", "2C"))]


def unpruned(deck, leader, follower, is_open, ducking, led=None):
    """The leader's tricks when every line is played out, with no merging, memory or cut-off."""
    best, worst = (min, max) if ducking else (max, min)
    if not follower:
        return 0
    if led is None:
        leads = legal_plays(deck, leader, None, is_open)
        return best(
            unpruned(deck, [c for c in leader if c != card], follower, is_open, ducking, card) for card in leads
        )
    results = []
    for card in legal_plays(deck, follower, deck.suit[led], is_open):
        rest, now_open = [c for c in follower if c != card], is_open or "S" in (deck.suit[led], deck.suit[card])
        if deck.beats(card, led):
            results.append(len(rest) - unpruned(deck, rest, leader, now_open, ducking))
        else:
            results.append(1 + unpruned(deck, leader, rest, now_open, ducking))
    return worst(results)


@pytest.mark.parametrize("part", range(4))
def test_the_solver_matches_an_unpruned_search_on_a_thousand_small_deals(part):
    for seed in range(part, 1000, 4):
        rng = Random(seed)
        deck, size, is_open = rng.choice(DECKS), rng.choice([2, 3, 4, 4, 5, 5, 5, 6]), rng.random() < 0.3
        cards = rng.sample(deck.cards[rng.choice([0, 13, 26]) :], 2 * size)
        leader, follower = tuple(cards[:size]), tuple(cards[size:])
        led = rng.choice([None, *legal_plays(deck, leader, None, is_open)[:1]])
        leader = tuple(card for card in leader if card != led)
        for ducking in (False, True):
            points = Solver(deck, ducking).points(Position(leader, follower, is_open, led))
            assert (size - points if ducking else points) == unpruned(deck, leader, follower, is_open, ducking, led), (
                seed
            )


def test_a_misplayed_nil_is_lost_at_its_card():
    bob, ann = "5H AH KH QH JH TH AC KC QC JC TC 9C 8C", "9H 2H 3H 4H 2C 3C 4C 5C 6C 7C 2D 3D 4D"
    tricks = [f"B:{mine} A:{hers}" for mine, hers in zip(bob.split(), ann.split(), strict=True)]
    tricks[1] = "A:2H B:AH"
    record = judged(started("B9 A0"), plays(" ".join(tricks)))
    ann_review = review_hand(record, record.hands[0]).players[0]
    assert (ann_review.makeable, ann_review.fewest, ann_review.lost_at[:3]) == (True, 0, (1, "9H", ["2H", "3H", "4H"]))


def random_hand(seed):
    rng = Random(seed)
    referee = Referee(Timeline(game_of()[0]))
    for event in started(f"B{rng.choice([0, 4, 6, 8])} A{rng.choice([0, 5, 7])}"):
        referee.apply(event)
    deck, tricks = referee.rules.deck, referee.hand.tricks
    cards = rng.sample(deck.cards, 26)
    held = [cards[:13], cards[13:]]
    while not referee.hand.over:
        led = deck.suit[tricks.table[0][1]] if tricks.table else None
        card = rng.choice(legal_plays(deck, held[tricks.turn], led, tricks.broken))
        held[tricks.turn].remove(card)
        referee.apply(Play(("Ann", "Bob")[tricks.turn], card))
    return referee.record()


def test_each_late_slip_and_its_better_cards_agree_with_the_unpruned_search():
    checked = 0
    for seed in range(150):
        record = random_hand(seed)
        hand, deck = record.hands[0].hand, record.rules.deck
        for seat, player in enumerate(review_hand(record, record.hands[0]).players):
            assert not (player.makeable and not player.made and player.lost_at is None)
            if player.lost_at and player.lost_at.trick >= 9:
                past, trick = hand.tricks.done[: player.lost_at.trick - 1], hand.tricks.done[player.lost_at.trick - 1]
                mine, theirs = (hand.cards_played(s)[len(past) :] for s in (seat, 1 - seat))
                is_open = any(card[1] == "S" for done in past for _, card, _ in done.plays)
                led, keeps = None if trick.leader == seat else theirs.pop(0), []
                for card in deck.in_order(legal_plays(deck, mine, led and deck.suit[led], is_open)):
                    rest, ducking = [other for other in mine if other != card], not player.bid
                    if led is None:
                        more = unpruned(deck, rest, theirs, is_open, ducking, card)
                    elif deck.beats(card, led):
                        more = 1 + unpruned(deck, rest, theirs, is_open or card[1] == "S", ducking)
                    else:
                        more = len(rest) - unpruned(deck, theirs, rest, is_open or led[1] == "S", ducking)
                    took = more + sum(done.winner == seat for done in past)
                    keeps += [card] * (took == 0 if ducking else took >= player.bid)
                assert keeps == player.lost_at.better and player.lost_at.card not in keeps
                checked += 1
    assert checked >= 5


@pytest.mark.parametrize("rules", [(), ("high_trumps=BJ,LJ,2D,2S", "removed=2H,2C", "break_spades=false")])
def test_the_database_and_the_review_solve_a_deal_alike(rules):
    record = logged(first_hand(3, rules=rules)).judged()
    deal = face_up(record.hands[0])
    leader = review_hand(record, record.hands[0]).players[1]
    assert FaceUp.from_key(deal.key) == deal
    assert solve_deals([deal.key]) == [(deal.key, leader.most, leader.fewest)]


def test_review_says_that_it_is_hindsight_and_ends_with_the_costliest_moments(cli):
    text = cli("review", SAMPLES / "clean.jsonl").out
    assert "hindsight" in text and text.split("The costliest moments\n")[1].count("swing of") == 3
    players = cli("review", SAMPLES / "clean.jsonl", "--hand", 2, "--json").json["hands"][0]["players"]
    assert players["Ann"]["most"] + players["Bob"]["most"] == 13
    assert set(players["Ann"]) == {"bid", "tricks", "most", "fewest", "makeable", "lost_at"}


def test_review_skips_what_it_cannot_solve_and_says_why(cli):
    assert "not every card is recorded" in cli("review", SAMPLES / "disputed.jsonl").out
    assert "not legal as recorded (revoke)" in cli("review", SAMPLES / "revoke.jsonl").out
    assert "two-player hands only" in cli("review", save("four.jsonl", first_hand(1, 4))).out
