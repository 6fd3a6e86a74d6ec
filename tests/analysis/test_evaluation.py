"""How choices are weighed: which are legal, on which deals, and what is done about noise."""

from collections import Counter

import numpy as np
import pytest

from spades_log.analysis.coach.advice import advise_hand
from spades_log.analysis.coach.dealing import Dealer, each_bit
from spades_log.analysis.coach.evaluation import Effort, Evaluation
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.trial import Trial
from spades_log.game.bids import NIL
from spades_log.game.position import Position
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from tests.helpers import FOUR, TWO

QUICK = Effort(50)
WEAK = "2S 3S 2H 4H 6H 8H 3D 5D 7D 9D 2C 4C JC"
FIVE = "AS KS QS JS TS 3H 5H 7H 2D 4D 6D 3C 5C"


def holding(*hands, **rules):
    """Ann's cards, and then Cat's."""
    position = Position.start(setup_for(Names(FOUR), rules), dealer=3)
    for seat, cards in zip((0, 2), hands, strict=False):
        position = position.with_cards(seat, cards.split())
    return position


def test_bids_that_are_too_close_to_tell_apart_are_worth_the_same_and_the_order_holds_elsewhere():
    options = advise_hand(setup_for(Names(TWO)), WEAK.split(), QUICK).options
    values = [option.value for option in options]
    assert sorted(option.choice for option in options) == list(range(14))
    assert values == sorted(values, reverse=True) and 1 < len(set(values)) < len(values)


def test_the_same_seed_gives_the_same_advice():
    first, again = (Evaluation(Knowledge(holding(FIVE), 0), QUICK).advice() for _ in range(2))
    assert first == again


def test_only_a_choice_in_doubt_is_looked_at_again():
    every_spade = " ".join(f"{rank}S" for rank in "23456789TJQKA")
    evaluation, doubts = Evaluation(Knowledge(holding(every_spade, solo=True), 0), QUICK), []
    assert evaluation.against(13, doubts.append)[0].choice == 13 and doubts == []
    assert evaluation.against(10, doubts.append)[0].choice == 13 and doubts == [13]


def test_the_odds_of_one_more_rest_on_as_many_deals_as_those_of_the_bid(monkeypatch):
    deals, prospects = {}, Trial.prospects

    def noting(trial, choice):
        deals[choice] = trial.deals_played(choice)
        return prospects(trial, choice)

    monkeypatch.setattr(Trial, "prospects", noting)
    position = holding(FIVE, "2S 3S 2H 4H 6H 8H 3D 5D 7D 8D 2C 4C 6C")
    position = position.with_bidding(position.bidding.with_bid(2, NIL))
    Evaluation(Knowledge(position, 0, is_for_the_team=True), QUICK).against(5)
    assert deals[6] == deals[5] > deals[13]


def test_a_choice_that_is_not_legal_is_not_weighed():
    assert Evaluation(Knowledge(holding(FIVE, bidding="mirror"), 0), QUICK).against(4) == []


@pytest.mark.parametrize(
    ("rules", "has_a_nil", "legal"),
    [
        ({}, False, range(1, 14)),
        ({"min_bid": 4}, True, range(4, 14)),
        ({"bidding": "suicide"}, True, range(4, 14)),
        ({"bidding": "mirror"}, False, [7]),
        ({"bidding": "whiz"}, False, [7]),
        ({"bidding": "whiz"}, True, [5]),
    ],
)
def test_what_a_team_may_bid_as_one(rules, has_a_nil, legal):
    position = holding(FIVE, WEAK, **rules)
    if has_a_nil:
        position = position.with_bidding(position.bidding.with_bid(2, NIL))
    assert [bid.tricks for bid in position.legal_team_bids(0)] == list(legal)


def test_a_dealer_fills_each_pile_and_keeps_cards_out_of_those_with_no_odds():
    everything, odds = (1 << 52) - (1 << 43), np.ones((3, 9))
    odds[0, 5:] = 0
    piles = Dealer(each_bit(everything), odds, [2, 3, 4]).deal(200, np.random.default_rng(0))
    assert piles.dtype == np.int64 and (np.bitwise_or.reduce(piles) == everything).all()
    assert (np.bitwise_count(piles).T == [2, 3, 4]).all() and (piles[0] < 1 << 48).all()


def test_a_deal_is_as_likely_as_the_product_of_its_odds():
    dealer = Dealer(each_bit(0b111), np.array([[1.0, 2, 3], [1, 1, 1]]), [2, 1])
    times = Counter(dealer.deal(5500, np.random.default_rng(0))[0].tolist())
    assert times == pytest.approx({0b011: 1000, 0b101: 1500, 0b110: 3000}, rel=0.1)


def test_a_dealer_knows_when_no_deal_fits():
    assert not Dealer(each_bit(0b111), np.array([[1.0, 0, 0], [1, 1, 1]]), [2, 1]).is_possible


def test_a_dealer_with_one_pile_gives_it_every_card():
    assert Dealer(each_bit(0b101), np.ones((1, 2)), [2]).deal(2, np.random.default_rng(0)).tolist() == [[5, 5]]
