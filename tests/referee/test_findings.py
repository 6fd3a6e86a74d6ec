import pytest

from spades_log.errors import SpadesError
from spades_log.log.events import Adjust, BidEvent, Draw, End, Exchange, NewHand, Score, Tally, TrickWon
from tests.helpers import FOUR, JOKERS, bids, codes, deal, hand, judged, messages, placed, plays, started

BOB = deal("Bob", "2C 3C 4C 5C 6C 7C 8C 9C TC JC 2H 3H 4S")
ANN = deal("Ann", "2D 3D 4D 5D 6D 7D 8D 9D TD JD AC 9H 5S")


def draws(order):
    return [Draw({"A": "Ann", "B": "Bob"}[letter]) for letter in order]


CASES = {
    "a later card proves a revoke": ([started(), plays("B:KH A:2C B:3H A:9H")], ["revoke"]),
    "a known hand proves a revoke at once": ([started(), ANN, plays("B:KH A:2D")], ["revoke"]),
    "a hand shown after the play proves it too": ([started(), plays("B:KH A:2D"), ANN], ["revoke"]),
    "a held card may have gone unseen": ([started(), ANN, TrickWon("Bob"), plays("B:KH A:2D")], []),
    "a Blind Nil may have swapped unseen": ([started("A* B4"), ANN, plays("B:KH A:2D B:QH A:QC")], []),
    "a Blind Nil's unseen swap has a limit": (
        [started("A* B4"), ANN, plays("B:AH A:2H B:KH A:3H B:QH A:4H B:JH A:5H")],
        ["card_not_held"],
    ),
    "a spade led from a mixed hand": ([started(), plays("B:4S A:2S B:2H")], ["spade_lead"]),
    "only spades left": ([started(), plays("B:4S A:2S B:KS")], []),
    "a ruff breaks spades": ([started(), plays("B:2H A:2S A:KS B:3S A:2C")], []),
    "an illegal spade still breaks them": ([started(), plays("B:4S A:5S A:KS B:3S A:2C B:3C")], ["spade_lead"]),
    "spades may have been broken unseen": ([started(), TrickWon("Bob"), plays("B:4S A:2S B:2H")], []),
    "broken lasts one hand": (
        [started(), plays("B:2H A:2S"), Tally({"Ann": 8, "Bob": 5}), started(), plays("B:4S A:2S B:2H")],
        ["spade_lead"],
    ),
    "a lead out of turn": ([started(), plays("A:2H B:3H B:4H A:5H")], ["out_of_turn"]),
    "a trick's lead went unrecorded": ([started(), plays("A:2S"), TrickWon("Ann"), plays("A:2H")], []),
    "a second card in a trick": ([started(), plays("B:2H B:3H A:2C B:4H A:9H")], ["out_of_turn"]),
    "moves after the hand": ([hand("B4 A7", Ann=8), plays("B:2H A:3H")], ["out_of_turn"]),
    "a card played twice": ([started(), plays("B:KH A:2H B:KH A:3H")], ["card_repeated"]),
    "a card drawn twice": ([NewHand(), Draw("Ann", "AS", "2C"), Draw("Bob", "2C")], ["card_repeated"]),
    "the other player's card": ([started(), ANN, plays("B:AC")], ["card_not_held"]),
    "a discarded card": ([NewHand(), Draw("Ann", None, "AC"), bids("B4 A7"), plays("B:AC")], ["card_not_held"]),
    "draws in two runs": ([NewHand(), draws("BBBAAA")], []),
    "draws that stop alternating": ([NewHand(), draws("ABBAAB")], ["out_of_turn"]),
    "a fourteenth draw": ([NewHand(), draws("A" * 15)], ["bad_draw"]),
    "a draw after play began": ([started(), plays("B:2H"), draws("A")], ["bad_draw"]),
    "a deal that agrees with the draws": ([NewHand(), Draw("Ann", "2D", "KS"), ANN, Draw("Ann", "3D")], []),
    "a deal that contradicts the draws": ([NewHand(), Draw("Ann", "KS"), ANN], ["bad_draw"]),
    "bids out of order": ([started("A7 B4"), plays("B:2H")], ["out_of_turn"]),
    "a Blind Nil has no turn": ([started("A7 B*"), plays("B:2H")], []),
    "a second bid": ([started("B4 A7 B5")], ["bad_bid"]),
    "a missing bid": ([started("A7"), plays("B:2H A:3H")], ["bad_bid"]),
    "a late bid": ([started("B4"), plays("B:2H"), bids("A7")], ["bad_bid"]),
    "a blind bid above 0": ([NewHand(), BidEvent(player="Bob", bid=6, blind=True)], ["bad_bid"]),
    "Blind Nil after drawing": ([NewHand(), draws("AB"), bids("B*")], ["late_blind_nil"]),
    "Blind Nil after the other's draw": ([NewHand(), draws("A"), bids("B*")], []),
    "a swap without a Blind Nil": ([started(), Exchange("Bob", ("4S",), ("2D",))], ["bad_exchange"]),
    "a swap of unequal counts": ([started("B*"), Exchange("Bob", ("4S",), ())], ["bad_exchange"]),
    "a swap of four": (
        [started("B*"), Exchange("Bob", ("2C", "3C", "4C", "5C"), ("2D", "3D", "4D", "5D"))],
        ["bad_exchange"],
    ),
    "a swap from the other's hand": ([started("B*"), ANN, Exchange("Bob", ("4S",), ("2D",))], ["bad_exchange"]),
    "a swap of a card not held": ([started("B*"), BOB, Exchange("Bob", ("AS",), ("2D",))], ["bad_exchange"]),
    "a swap, then the other's draws": ([started("B*"), Exchange("Bob", ("4S",), ("2D",)), Draw("Ann", "AS", "2D")], []),
    "a swap after play began": (
        [started("B* A7"), plays("B:2H"), Exchange("Bob", ("4S",), ("2D",))],
        ["bad_exchange"],
    ),
    "a second tally that agrees": ([hand("B4 A7", Ann=8), Tally({"Ann": 8, "Bob": 5})], []),
    "a tally of 14": ([hand("B4 A7", Ann=8, Bob=6)], ["tally_mismatch"]),
    "a tally against the tricks": ([started(), TrickWon("Bob"), Tally({"Ann": 13, "Bob": 0})], ["tally_mismatch"]),
    "the last lead went unrecorded": (
        [started(), [TrickWon("Bob")] * 11, plays("B:2S A:JS B:5S"), Tally({"Ann": 2, "Bob": 11})],
        [],
    ),
    "two Blind Nils, one player after the other": (
        [started("A*"), Draw("Ann", "AS", "2C"), Exchange("Ann", ("AS",), ("2C",)), bids("B*"), Draw("Bob", "KS")],
        [],
    ),
    "a card's first appearance is the typo": ([started(), plays("B:KH A:AH B:2C A:3C A:AH")], ["card_repeated"]),
    "a card under the wrong name": ([started(), ANN, BOB, plays("A:2H A:9H")], ["out_of_turn"]),
    "a tally after the table stopped": ([started(), End(), Tally({"Ann": 8, "Bob": 5})], ["out_of_turn"]),
    "an abandoned hand": ([started(), started()], ["unfinished_hand"]),
    "a hand thrown in": ([started(), NewHand(redeal=True), bids("B5 A5")], []),
    "a game in progress": ([started(), plays("B:2H")], []),
}


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_each_mistake_gives_one_finding_and_each_legal_move_none(events, expected):
    assert codes(judged(events)) == expected


@pytest.mark.parametrize(
    ("events", "rules", "expected"),
    [
        ([started("B3 A0")], {"min_bid": 4}, ["bad_bid"]),
        ([started("B0")], {"nil": 0}, ["bad_bid"]),
        ([started("B*")], {"blind_behind": 100}, ["bad_bid"]),
        ([Adjust("Ann", 100), started("B*")], {"blind_behind": 100}, []),
        ([NewHand(), Adjust("Ann", 100), bids("B*")], {"blind_behind": 100}, []),
        ([started("A7 B4"), plays("A:2H")], {"dealer_first": True}, []),
        ([started(), plays("B:4S A:2S B:2H")], {"break_spades": False}, []),
        ([started(), plays("B:BJ A:AS B:3H")], JOKERS, ["spade_lead"]),
        ([started(), plays("B:BJ A:3C B:LJ A:2D")], JOKERS, ["revoke"]),
        ([started(), plays("B:AD A:2D A:3D")], JOKERS, ["revoke"]),
        ([started(), plays("B:AD A:2D A:AS B:2S B:3H A:4H")], JOKERS, []),
        ([started("B1 C2 D2 A2")], {"players": FOUR, "min_bid": 4}, ["bad_bid"]),
        ([started("B3 C3 D3 A3"), plays("B:2H D:3H C:4H A:5H A:2C")], {"players": FOUR}, ["out_of_turn"]),
    ],
)
def test_house_rules_decide_what_is_legal(events, rules, expected):
    assert codes(judged(events, **rules)) == expected


def test_a_revoke_stands_at_its_play_and_names_its_proof():
    game = judged(started(), plays("B:KH A:2C B:3H A:9H"))
    [finding] = game.findings
    assert (finding.hand, finding.trick, game.player_of(finding)) == (1, 1, "Ann")
    assert (game.line_of(finding), game.lines_of(finding.evidence)) == (6, [8])
    assert "nobody is accused" in messages(game)[0] and "reneged" not in messages(game)[0]


def test_the_recorded_tricks_outrank_a_tally_only_when_all_are_there():
    assert judged(started(), [TrickWon("Ann")] * 13, Tally({"Ann": 8, "Bob": 5})).hands[
        0
    ].moves.final_count.by_side == (13, 0)
    assert judged(started(), [TrickWon("Ann")] * 12, Tally({"Ann": 8, "Bob": 5})).standing.totals == (71, 41)


def test_a_second_tally_that_conflicts_is_a_finding_and_the_first_stands():
    record = judged(hand("B4 A7", Ann=8), Tally({"Ann": 7, "Bob": 6}))
    assert (placed(record), record.lines_of(record.findings[0].evidence)) == ([("tally_mismatch", 6)], [5])
    assert record.standing.totals == (71, 41)


def test_a_redeal_keeps_the_number_and_the_dealer():
    record = judged(hand("B4 A7", Ann=8), NewHand(), NewHand(redeal=True))
    assert [(played.number, played.moves.dealer) for played in record.hands] == [(1, 0), (2, 1)]


def test_an_error_carried_forward_is_one_finding_and_putting_it_right_is_none():
    pads = [Score({"Ann": total}) for total in (81, 152, 213)]
    record = judged([[hand("B5 A7", Ann=8), pad] for pad in pads])
    assert [(finding.hand, finding.mismatch.written, finding.mismatch.expected) for finding in record.findings] == [
        (1, 81, 71)
    ]


def test_wrong_points_or_bags_are_not_found_again_in_a_later_total():
    one = hand("B5 A7", Ann=8)
    assert len(judged(one, Score(points={"Ann": 70}), one, Score({"Ann": 141})).findings) == 1
    assert len(judged(Adjust("Ann", bags=8), one, Score(bags={"Ann": 0}), one, Score({"Ann": 142})).findings) == 1


def test_a_pad_that_counts_an_unscorable_hand_is_not_blamed_for_it():
    record = judged(started(), hand("B5 A7", Ann=8), Score({"Ann": 142, "Bob": 91}))
    assert codes(record) == ["unfinished_hand"]
    assert codes(judged(started(), hand("B5 A7", Ann=8), Score({"Ann": 999}))) == ["unfinished_hand", "score_mismatch"]


@pytest.mark.parametrize(
    ("events", "setup", "words"),
    [
        (bids("B4"), {}, "before the first hand"),
        ([started(), plays("C:2H")], {}, "not a player"),
        ([started(), plays("B:BJ")], {}, "not in this game's deck"),
        ([started(), plays("B:2H")], JOKERS, "not in this game's deck"),
        ([], {"players": ("Ann",)}, "two, three or four"),
        ([], {"players": ("Ann", "ANN")}, "same name"),
        ([], {"high_trumps": ["BJ"]}, "53 cards"),
    ],
)
def test_what_makes_no_sense_makes_the_game_unreadable(events, setup, words):
    with pytest.raises(SpadesError, match=words):
        judged(events, **setup)


@pytest.mark.parametrize("ending", [TrickWon("Dan"), Tally({"Ann & Cat": 6, "Bob & Dan": 7})], ids=["trick", "tally"])
@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ("B:2H D:KH", []),
        ("C:2H D:KH", []),
        ("B:2H D:KH C:3H", [("out_of_turn", 8)]),
        ("D:KH B:2H", [("out_of_turn", 7)]),
    ],
)
def test_a_trick_cut_short_excuses_a_gap_but_not_cards_in_an_impossible_order(cards, expected, ending):
    so_far = [started("B3 C3 D3 A3"), plays(cards)]
    assert codes(judged(so_far, players=FOUR)) == ["out_of_turn"]
    assert placed(judged(so_far, ending, players=FOUR)) == expected
