"""The fast kernels, held to `Position` and to the scoring in game/."""

from collections import Counter
from functools import partial
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fit_weights import rule_of_thumb
from benchmarks.matches import any_legal_card
from benchmarks.train_policy import dealt_playouts, leads_by_seat
from spades_log.analysis.bits import layout_of
from spades_log.analysis.bots.bot import Bot
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.inference import clues_in_plays
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Playouts
from spades_log.analysis.coach.policy import WEIGHTS_FOLDER, LearnedPolicy
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.values import side_results
from spades_log.analysis.play.turn import Turn
from spades_log.game.bids import BLIND_NIL, Bid
from spades_log.game.position import Position
from spades_log.game.rules.options import parse_options
from spades_log.game.scoring import Outcome, TrickCount, score_side, worth
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.game.standing import Standing
from spades_log.game.variants import VARIANTS
from tests.helpers import FOUR, TWO, house_rules, random_deal, replayed, simulated


def any_position(rng):
    """Under any rules, after any legal bids and cards."""
    seats = rng.choice([2, 3, 4])
    setup = setup_for(Names(FOUR[:seats]), parse_options(house_rules(rng, seats)))
    position = random_deal(rng, setup)
    position = position.with_bidding(Position.start(setup, 0, rng.choice([1, 2])).bidding)
    for seat in position.bidding.waiting:
        bid = rng.choice([BLIND_NIL, Bid(6, blind=True), *position.legal_bids(seat)[:5] * 2])
        position = position.with_bidding(position.bidding.with_bid(seat, bid))
    for _ in range(rng.choice([0, rng.randrange(seats * (setup.hand_size - 1))])):
        position = position.play(rng.choice(position.legal_plays()))
    return position


def as_bits(position, copies=1):
    layout = layout_of(position.setup.deck)
    return np.repeat(np.array([layout.of(cards) for cards in position.held])[:, None], copies, axis=1)


def stepped(position, playouts, policy, deal):
    """Each position that the kernel's cards lead to, if it agrees on every one."""
    layout = layout_of(position.setup.deck)
    while playouts.tricks_left:
        view = playouts.view()
        cards = policy(view)
        [card] = layout.cards_in(cards[deal])
        assert set(layout.cards_in(view.legal[deal])) == set(position.legal_plays()) >= {card}
        voids = [
            sum(map(layout.suit.get, position.voids()[seat]))
            for seat in position.setup.seating.round_from(position.leader)
        ]
        assert list(view.voids[:, deal]) == voids
        yield position, card
        position = position.play(card)
        playouts.play(cards)
        assert (position.leader, position.won) == (playouts.leader[deal], tuple(playouts.won[:, deal]))


@given(st.integers(0, 10**6), st.booleans())
def test_playouts_are_legal_and_are_won_and_scored_as_the_game_says(seed, is_learned):
    position = any_position(Random(seed))
    hands, setup = as_bits(position, copies=2), position.setup
    playouts = Playouts(position, hands, finish_bidding(position, hands)).copies(np.array([1, 0, 1]))
    policy = LearnedPolicy(setup) if is_learned else partial(any_legal_card, np.random.default_rng(seed))
    *_, (last, card) = stepped(position, playouts, policy, deal=2)
    count = TrickCount.of(setup.seating, last.play(card).won)
    for side in setup.seating.sides:
        score = score_side(setup.rules, Outcome.of(position, count, side))
        expected = 0 if position.bidding.is_thrown_in(setup.rules) else worth(setup.rules, score)
        assert side_results(position, playouts.bids, playouts.won, side).worth[2] == expected


def turn_to_play(position):
    knowledge = Knowledge(position.seen_by(position.turn), position.turn)
    return Turn("play", knowledge, Standing.at_start(position.setup.seating), position.legal_plays())


@given(st.integers(0, 10**6))
def test_a_bot_plays_the_very_cards_that_its_weights_were_fitted_to(seed):
    position = any_position(Random(seed))
    hands, bot = as_bits(position), Bot(position.setup)
    playouts = Playouts(position, hands, finish_bidding(position, hands))
    for before, card in stepped(position, playouts, rule_of_thumb(position), deal=0):
        assert bot(turn_to_play(before)) == card


@pytest.mark.parametrize(("variant", "least"), [("two", 8), ("three", 7), ("partners", 18), ("solo", 2)])
def test_the_learned_policy_beats_the_rule_of_thumb_with_the_same_bids(variant, least):
    setup = setup_for(Names(FOUR[: VARIANTS[variant].size]), {"solo": variant == "solo"})
    learned, leads = LearnedPolicy(setup), []
    for side in setup.seating.sides:
        playouts = dealt_playouts(setup, 1000, np.random.default_rng(1))
        while playouts.tricks_left:
            view = playouts.view()
            is_ours = (playouts.leader + view.place) % len(setup.seating.sides) == side
            playouts.play(np.where(is_ours, learned(view), rule_of_thumb(playouts.position)(view)))
        leads.append(leads_by_seat(playouts)[side].mean())
    assert np.mean(leads) > least
    assert sum(file.stat().st_size for file in WEIGHTS_FOLDER.iterdir()) < 1_000_000


def test_a_nil_bidder_who_ducks_with_a_low_card_is_unlikely_to_hold_a_higher_one():
    position = Position.start(setup_for(Names(FOUR)), 3)
    for seat, bid in enumerate((4, 0, 4, 4)):
        position = position.with_bidding(position.bidding.with_bid(seat, Bid(bid)))
    layout, low = layout_of(position.setup.deck), "2S 3S 2H 2D 3D 4D 5D 2C 3C 4C 5C"
    hands = np.array([[0, layout.of([*low.split(), last]), 0, 0] for last in ("6C", "QH")]).T
    [clue] = clues_in_plays(Knowledge(position.play("KH").play("3H"), 0), hands)
    without_the_queen, with_it = clue.fit
    assert without_the_queen > 1.5 * with_it


@given(st.integers(0, 10**6))
def test_every_deal_fits_all_that_the_player_knows(seed):
    position = any_position(Random(seed))
    seat, layout = position.turn, layout_of(position.setup.deck)
    discards = [card for card in layout.cards if all(card not in cards for cards in position.held)]
    discards = tuple(card for card in discards if card not in dict(map(reversed, position.plays)))[:13]
    deals = Sampler(Knowledge(position.seen_by(seat), seat, discards)).deals(8, np.random.default_rng(seed))
    for hands in deals.hands.T:
        held = [layout.cards_in(hand) for hand in hands]
        every = [*discards, *(card for cards in held for card in cards), *(card for _, card in position.plays)]
        assert len(every) == len(set(every)) and set(held[seat]) == set(position.held[seat])
        assert list(map(len, held)) == list(map(len, position.held))
        again = Position.start(position.setup, 0)
        for each, cards in enumerate(held):
            again = again.with_cards(each, [*cards, *position.cards_played_by(each)])
        for _, card in position.plays:
            assert card in again.legal_plays()
            again = again.play(card)


def test_before_it_is_weighed_every_deal_that_fits_the_voids_is_as_likely_as_any_other():
    rng, setup = Random(1), setup_for(Names(FOUR), {"first_hand": "itself"})
    position = random_deal(rng, setup)
    while position.tricks_left > 2:
        position = position.play(rng.choice(position.legal_plays()))
    knowledge, layout = Knowledge(position.seen_by(position.turn), position.turn), layout_of(setup.deck)
    others, voids = position.to_play[1:], knowledge.position.voids()
    unseen = {card for seat in others for card in position.held[seat]}
    splits = [(a, b, unseen - {*a, *b}) for a in combinations(unseen, 2) for b in combinations(unseen - set(a), 2)]
    fitting = [
        tuple(map(layout.of, split))
        for split in splits
        if not any(card[1] in voids[seat] for seat, cards in zip(others, split, strict=True) for card in cards)
    ]
    dealt = Counter(map(tuple, Sampler(knowledge).any_hands(20_000, np.random.default_rng(1))[list(others)].T))
    assert 1 < len(fitting) < len(splits) and set(dealt) == set(fitting)
    assert all(times == pytest.approx(20_000 / len(fitting), rel=0.25) for times in dealt.values())


def test_a_high_bidder_is_dealt_more_spades_than_a_nil_bidder():
    position = random_deal(Random(1), setup_for(Names(FOUR)))
    position = position.with_bidding(position.bidding.with_bid(1, Bid(6)).with_bid(2, Bid(0)))
    deals = Sampler(Knowledge(position.seen_by(3), 3)).deals(500, np.random.default_rng(1))
    spades = np.bitwise_count(deals.hands & layout_of(position.setup.deck).spades) @ deals.weights
    assert spades[1] > spades[0] > spades[2]


def test_the_bots_make_most_of_their_nils():
    hands = [hand for number in range(1, 21) for hand in replayed(simulated(number, 4)).hands]
    made = [hand.made_nil(seat) for hand in hands for seat in range(4) if hand.moves.bidding.is_nil(seat)]
    assert len(made) >= 10 and sum(made) > 0.6 * len(made)


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "games", "least", "most"), [(4, 20, 0.3, 0.5), (2, 120, 1 / 600, 1 / 150)])
def test_the_bots_bid_nil_in_two_hands_of_five_with_partners_and_one_of_300_without(seats, games, least, most):
    hands = [hand for number in range(1, games + 1) for hand in replayed(simulated(number, seats)).hands]
    with_a_nil = [hand for hand in hands if any(hand.moves.bidding.is_nil(seat) for seat in range(seats))]
    assert least < len(with_a_nil) / len(hands) < most


def test_a_bot_that_needs_both_tricks_does_not_throw_a_spade_under_the_ace():
    setup = setup_for(Names(TWO), {"high_trumps": ["BJ"], "removed": ["2C"]})
    position = Position.start(setup, 0).with_cards(0, ["BJ", "KS"]).with_cards(1, ["AS", "3H"]).play("AS")
    position = position.with_bidding(position.bidding.with_bid(1, Bid(1)).with_bid(0, Bid(2)))
    assert Bot(setup)(turn_to_play(position)) == "BJ"
