"""The coach's own encodings of the bidding, the swap and the game's end, held to game/."""

from random import Random

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.values import game_chances, may_end
from spades_log.game.bids import BLIND_NIL, Bid
from spades_log.game.position import Position
from spades_log.game.rules.options import parse_options
from spades_log.game.scoring import Outcome, TrickCount, widest_swing
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.game.standing import Standing
from spades_log.game.swaps import objection_to_swap
from tests.helpers import FOUR, house_rules, random_deal

DEALS = 8


def any_setup(rng, seats=None, more_rules=()):
    seats = seats or rng.choice([2, 3, 4, 4])
    return setup_for(Names(FOUR[:seats]), parse_options([*house_rules(rng, seats), *more_rules]))


def with_bid(position, seat, bid):
    return position.with_bidding(position.bidding.with_bid(seat, bid))


def after_legal_bids(rng, position, how_many):
    for seat in position.bidding.waiting[:how_many]:
        bids = position.legal_bids(seat)
        if not position.bidding.objection_to(position.setup.rules, seat, BLIND_NIL):
            bids = [BLIND_NIL, *bids]
        position = with_bid(position, seat, rng.choice(bids[: rng.choice([2, 6, 15])]))
    return position


def as_bits(*positions):
    layout = layout_of(positions[0].setup.deck)
    return np.array([[layout.of(cards) for cards in position.held] for position in positions]).T


def can_be_bid(position, side, contract, nils):
    """Whether some legal bids by the side's waiting players give this contract and these Nils."""
    bidding, members = position.bidding, position.setup.seating.members[side]
    waiting = [seat for seat in bidding.waiting if seat in members]
    if not waiting:
        return bidding.contract(side) == contract and all(bidding.is_nil(seat) == nils[seat] for seat in members)
    after_each = (with_bid(position, waiting[0], bid) for bid in position.legal_bids(waiting[0]))
    return any(can_be_bid(after, side, contract, nils) for after in after_each)


def test_the_coach_finishes_a_round_only_with_legal_bids():
    for seed in range(300):
        rng = Random(seed)
        setup = any_setup(rng, more_rules=["first_hand=bid"])
        position = after_legal_bids(rng, random_deal(rng, setup), rng.randrange(setup.seating.size))
        contracts, nils = finish_bidding(position, as_bits(position))
        for side in setup.seating.sides:
            assert can_be_bid(position, side, contracts[side, 0], nils[:, 0]), (seed, side)


def test_the_coachs_nils_swap_only_as_the_game_allows():
    swaps = 0
    for seed in range(200):
        rng = Random(seed)
        setup = any_setup(rng, 4, ["first_hand=bid"])
        position, layout = random_deal(rng, setup), layout_of(setup.deck)
        hands = as_bits(position)
        _, nils = finish_bidding(position, hands)
        held = [set(layout.cards_in(hand)) for hand in hands[:, 0]]
        for members in setup.seating.members:
            assert set().union(*(held[seat] for seat in members)) == {
                card for seat in members for card in position.held[seat]
            }
            seat = max(members, key=lambda member: nils[member, 0])
            gave, got = set(position.held[seat]) - held[seat], held[seat] - set(position.held[seat])
            if gave or got:
                bid = Bid(0 if nils[seat, 0] else 1)
                assert not objection_to_swap(setup, bid, [*gave], [*got], play_began=False, has_swapped=False), seed
                swaps += 1
    assert swaps > 5


def any_standing(rng, setup):
    """One from which the game goes on."""
    rules, sides = setup.rules, setup.seating.sides
    lowest = -200 if rules.floor is None else rules.floor + 1
    return Standing(
        totals=tuple(rng.randrange(lowest, rules.target) for _ in sides),
        bags=tuple(rng.randrange(rules.bag_limit) for _ in sides),
        sets=tuple(rng.randrange(rules.max_sets or 5) for _ in sides),
        sets_in_a_row=tuple(rng.randrange(rules.sets_in_a_row or 1) for _ in sides),
        hands=rng.randrange(rules.hands or 10),
        is_timed_out=rng.random() < 0.1,
    )


def any_tricks(rng, setup):
    """By seat. They are often lopsided, so that Nils are made, and Bostons too."""
    seats = setup.seating.seats
    takers = rng.choices(rng.sample(seats, rng.randint(1, len(seats))), k=setup.hand_size)
    return [takers.count(seat) for seat in seats]


def scores_and_standing_after(position, standing, won):
    setup = position.setup
    outcomes = [Outcome.of(position, TrickCount.of(setup.seating, won), side) for side in setup.seating.sides]
    return standing.scored(setup.rules, outcomes)


def winner_after(position, standing, won):
    rules = position.setup.rules
    if position.bidding.is_thrown_in(rules):
        return None
    return scores_and_standing_after(position, standing, won)[1].decided(rules).winner


def is_within_the_widest_swing(position, standing, won):
    scores, _ = scores_and_standing_after(position, standing, won)
    return all(abs(score.points) <= widest_swing(position.setup) for score in scores)


def any_last_hand(seed, more_rules=()):
    """A position with all its bids in, the standing before it, and some counts of its tricks."""
    rng = Random(seed)
    setup = any_setup(rng, more_rules=more_rules)
    position = random_deal(rng, setup).with_bidding(Position.start(setup, 0, rng.choice([1, 2])).bidding)
    position = after_legal_bids(rng, position, setup.seating.size)
    return position, any_standing(rng, setup), [any_tricks(rng, setup) for _ in range(DEALS)]


def test_the_coachs_games_end_and_are_won_as_the_game_says():
    endings = 0
    for seed in range(150):
        position, standing, counts = any_last_hand(seed)
        bids = finish_bidding(position, as_bits(*[position] * DEALS))
        side = seed % len(position.setup.seating.sides)
        ends, chances = game_chances(position, bids, np.array(counts, np.int8).T, side, standing)
        for won, has_ended, chance in zip(counts, ends, chances, strict=True):
            winner = winner_after(position, standing, won)
            assert has_ended == (winner is not None), seed
            if winner is not None:
                assert chance == (winner == side), seed
                endings += 1
    assert 100 < endings < 1000


def test_no_hand_ends_a_game_that_the_coach_takes_to_be_far_from_its_end():
    tried = 0
    for seed in range(600):
        position, standing, counts = any_last_hand(seed, ["target=1000"])
        level = [standing._replace(totals=(total,) * len(standing.totals)) for total in range(-200, 1000, 10)]
        far = [each for each in level if not may_end(position, each)]
        for nearest_to_an_end in far[:1] + far[-1:]:
            for won in counts:
                assert is_within_the_widest_swing(position, nearest_to_an_end, won), seed
                assert winner_after(position, nearest_to_an_end, won) is None, seed
                tried += 1
    assert tried > 1000


def test_two_failed_blind_nils_and_a_penalty_are_within_the_widest_swing():
    position = Position.start(setup_for(Names(FOUR)), 0)
    for seat, bid in enumerate((BLIND_NIL, Bid(5), BLIND_NIL, Bid(5))):
        position = with_bid(position, seat, bid)
    standing = Standing.at_start(position.setup.seating)._replace(bags=(9, 0))
    assert is_within_the_widest_swing(position, standing, [1, 6, 1, 5])
