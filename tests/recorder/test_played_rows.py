"""A hand that is entered after it is played, as each player's row of cards."""

from datetime import datetime
from random import Random

import pytest

from spades_log.analysis.coach.decision_points import HandReplay
from spades_log.errors import SpadesError
from spades_log.log.events import Deal, Draw, Exchange, Play, Score, Tally, TrickWon
from spades_log.log.withheld import withheld
from spades_log.log.writer import event_line
from spades_log.recorder import commands
from spades_log.recorder.plan import plan
from spades_log.recorder.played_rows import check_rows, rows_in
from spades_log.recorder.played_rows.record import RefusedRows
from spades_log.recorder.questions.settle import settle
from spades_log.recorder.syntax.parse import parse_correction, parse_typed
from tests.helpers import FOUR, Typist, codes, house_rules, replayed, seeds, simulated, typed

# Bob leads, and Ann takes 7 tricks.
ANN = "5h kh 5d 3s kc 4s qc 9c 8s th ts 6h js"
BOB = "ah qh 9d ad ac kd 6c jc qd 2s 7s ks 9s"
IN_TURN = "ah 5h qh kh 5d 9d ad 3s kc ac kd 4s qc 6c 9c jc qd 8s th 2s 7s ts 6h ks 9s js"
# By this, Ann throws a diamond on a heart, and still has hearts.
ANN_OUT_OF_ORDER = ANN.replace("kh 5d", "5d kh")
BOTH = f"ann: played {ANN} bob: played {BOB}"


def plays_of(game):
    return [(event.player, event.card) for event in game.events if isinstance(event, Play)]


def row(text):
    return tuple(text.upper().split())


def refused(table, line):
    written = len(table.disk)
    with pytest.raises(RefusedRows) as raised:
        table.type(line)
    assert len(table.disk) == written
    return raised.value


def from_phone(table, device, line):
    entry = parse_typed(line, table.recorded.view(device).game)
    events, reply, table.recorded = plan(table.recorded, entry, device, now=datetime.now().astimezone())
    table.disk.extend(events)
    return reply


def simulated_hand(seed):
    """A simulated game up to the end of one hand, under random rules. A hand with a swap is taken if there is one."""
    rng = Random(seed)
    seats = 2 + seed % 3
    rules = [rule for rule in house_rules(rng, seats) if seats == 4 or not rule.startswith("solo")]
    events = simulated(seed, seats, [*(rule for rule in rules if not rule.startswith("hands=")), "hands=3"])
    ends = [place for place, event in enumerate(events) if isinstance(event, Score)]
    swap = next((place for place, event in enumerate(events) if isinstance(event, Exchange)), None)
    return rng, events[: next(end for end in ends if end > swap) if swap else rng.choice(ends)]


@pytest.mark.parametrize("seed", seeds(240, quick=12))
def test_rows_give_the_plays_and_the_score_of_the_hand_card_by_card(seed):
    rng, events = simulated_hand(seed)
    truth = replayed(events)
    hand = truth.hands[-1]
    names, position = hand.seating.players, hand.moves.position
    start, first_card = hand.span.start + 1, hand.moves.card_indexes[0] + 1
    left_out = rng.choice([(), (Deal, Draw), (Exchange,), (Deal, Draw, Exchange)])
    before_play = [event for event in events[start:first_card] if not isinstance(event, left_out)]
    begun = rng.choice(
        [[], [], events[first_card : first_card + 7], [TrickWon(names[trick.winner]) for trick in position.tricks[:4]]]
    )
    count = rng.choice([[], [Tally(dict(zip(names, position.won, strict=True)))]])
    table = Typist([*events[:start], *before_play, *begun, *count])
    rows = [(name, tuple(position.cards_played_by(seat))) for seat, name in enumerate(names)]
    rng.shuffle(rows)
    while rows:
        size = rng.randint(1, len(rows))
        table.submit(commands.Entry([commands.PlayedRows(dict(rows[:size]))]))
        # Nothing but the log is carried from one row to the next.
        table, rows = Typist(table.disk), rows[size:]
        assert not table.game.findings
    assert plays_of(table.game) == plays_of(truth)
    assert table.game.standing == truth.standing


@pytest.mark.parametrize(
    "lines",
    [
        [BOTH],
        [f"played bob {BOB} ann {ANN}", "tally ann 7"],
        [f"ann: played {ANN}", "tally ann 7", f"bob: played {BOB}"],
        ["tally ann 7", f"fix played bob {BOB}", f"fix played ann {ANN}"],
        [f"ann: played {ANN_OUT_OF_ORDER}", f"fix played ann {ANN}", f"bob: played {BOB}"],
        [f"ann: holds {' '.join(sorted(ANN.split()))}", f"ann: played {ANN}", f"bob: played {BOB}"],
        [f"ann: played {ANN.replace('js', 'qs')}", "fix draw qs js", f"bob: played {BOB}"],
        ["ah 5h", "won ann", "5d", BOTH],
        [f"ann: played {ANN}", f"bob: played {BOB}", "undo", f"bob: played {BOB}"],
    ],
)
def test_rows_may_come_in_any_order_and_the_last_ends_the_game(lines):
    table, by_cards = typed("4 7", *lines, hands=1), typed("4 7", IN_TURN, hands=1)
    assert plays_of(table.game) == plays_of(by_cards.game)
    assert (table.game.standing, table.game.winner_name, codes(table.game)) == (by_cards.game.standing, "Ann", [])


def test_one_row_gives_the_cards_that_a_bid_is_judged_on():
    table = typed("4 7", "tally ann 7", "5 5", "tally ann 8", "3")
    reply = table.submit(parse_correction(f"hand 1 played ann {ANN}", table.game))
    assert reply.said == ["Hand 1: Ann's row is in. The play needs Bob's too."]
    assert set(table.game.hands[0].moves.first_lead_hand(0)) == set(row(ANN))
    assert rows_in(table.recorded, 1) == {"Ann": row(ANN)}
    assert check_rows(table.recorded, 1, {"Bob": row(BOB)}).tricks == {"Ann": 7, "Bob": 6}


@pytest.mark.parametrize(
    ("bids", "is_judged"), [("4 4 3 2", True), ("ann: blind nil bob: 4 cat: 4 dan: 3", False)], ids=["plain", "swap"]
)
def test_the_coach_judges_a_bid_on_a_row_unless_a_swap_may_have_changed_the_hand(bids, is_judged):
    game = typed(bids, f"cat: played {ANN}", players=FOUR).game
    judged_seats = [turn.knowledge.seat for turn in HandReplay(game, game.hands[0]).turns]
    assert judged_seats == ([2] if is_judged else [])


def test_undo_takes_back_the_last_row_and_keeps_the_first():
    table = typed("4 7", f"ann: played {ANN}", f"bob: played {BOB}")
    assert table.type("undo").said[0] == "Took back: Bob's row for hand 1."
    assert (rows_in(table.recorded, 1), plays_of(table.game)) == ({"Ann": row(ANN)}, [])


def test_a_row_is_the_hand_after_the_swap_and_its_deal_the_hand_before():
    table = typed("bob: blind nil", "swap as for 6c", "7", f"bob: played {BOB}")
    [deal] = (event for event in table.game.events if isinstance(event, Deal))
    assert set(deal.cards) == set(row(BOB.replace("6c", "as")))
    assert (rows_in(table.recorded, 1), codes(table.game)) == ({"Bob": row(BOB)}, [])


@pytest.mark.parametrize(
    ("earlier", "ann", "bob", "problem", "condition"),
    [
        (
            [],
            ANN_OUT_OF_ORDER,
            BOB,
            "The rows do not fit at trick 2: a heart is led, and Ann's row has the 5♦ there and the K♥ later.",
            "Ann's 5♦ and K♥ change places",
        ),
        ([], " ".join(reversed(ANN.split())), BOB, "at trick 1", "Ann's row is read from the other end"),
        (["tally ann 7"], BOB, ANN, "The rows", "Ann's row is Bob's, and Bob's is Ann's"),
        ([], ANN.replace("kh", "kh kh"), BOB, "Ann's row has 14 cards, and a hand has 13.", "the K♥, is taken out"),
        ([f"ann: holds {ANN}"], ANN.replace("4s", "4c"), BOB, "entered earlier, at the 4♣.", "4♣ at trick 6 is the 4♠"),
        ([f"ann: holds {ANN}"], ANN.replace("5h ", ""), BOB, "has 12 cards", "the 5♥ is missing from Ann's row"),
        (["ah 5h"], ANN.replace("5h kh", "kh 5h"), BOB, "where the 5♥ was recorded", "K♥ and 5♥ change places"),
    ],
)
def test_a_slip_is_refused_and_its_repair_can_be_typed(earlier, ann, bob, problem, condition):
    table = typed("4 7", *earlier)
    refusal = refused(table, f"played ann {ann} bob {bob}")
    assert problem in refusal.fact
    assert "revoke" not in refusal.message
    table.type(next(offer.line for offer in refusal.offers if condition in offer.condition))
    assert plays_of(table.game) == plays_of(typed("4 7", IN_TURN).game)


def test_a_repair_may_be_to_a_row_that_came_earlier():
    table = typed("4 7", "tally ann 7", f"ann: played {ANN_OUT_OF_ORDER}")
    table.type(refused(table, f"bob: played {BOB}").offers[0].line)
    assert rows_in(table.recorded, 1) == {"Ann": row(ANN), "Bob": row(BOB)}


def test_the_wrong_first_leader_is_offered():
    hearts, clubs = (" ".join(rank + suit for rank in "23456789tjqka") for suit in "hc")
    table, line = typed("first bob", "ann: 1", "bob: 9", "tally ann 0"), f"played ann {hearts} bob {clubs}"
    offer = next(offer for offer in refused(table, line).offers if offer.condition == "Bob led first")
    assert (offer.line, offer.is_before_refused) == ("fix hand 1 first ann", True)
    table.submit(settle(table.recorded, parse_typed(offer.line, table.game), {}, now=datetime.now()))
    table.type(line)
    assert (plays_of(table.game)[0], codes(table.game)) == (("Bob", "2C"), [])


def test_a_card_that_several_could_be_is_left_to_the_table_or_to_the_camera():
    table, rows = typed("4 7", "tally ann 7"), {"Ann": row(ANN.replace("9c", "jc")), "Bob": row(BOB)}
    check = check_rows(table.recorded, 1, rows)
    assert check.problem == "The J♣ is in both Ann's row and Bob's."
    assert check.marks == [("Ann", 7), ("Bob", 7)]
    assert (*row(ANN)[:7], None, *row(ANN)[8:]) in [tuple(repair.rows["Ann"]) for repair in check.repairs]
    guesses = {"Ann": [*[{}] * 7, {"JC": 0.6, "9C": 0.4}]}
    assert tuple(check_rows(table.recorded, 1, rows, guesses).repairs[0].rows["Ann"]) == row(ANN)


@pytest.mark.parametrize(
    ("earlier", "fact"),
    [
        (["4 7", "tally ann 8"], "The rows give Ann 7 tricks, and the count was 8."),
        (["row 7 ? 71 / 4 ? 41"], "The rows give Ann 7 tricks, and the count was 8."),
        (["4 7", "won ann"], "The rows give trick 1 to Bob, and it was recorded as Ann's."),
    ],
)
def test_rows_against_the_count_stand_only_if_the_table_insists(earlier, fact):
    table = typed(*earlier)
    assert refused(table, BOTH).fact == fact
    table.type(f"{BOTH} !")
    assert table.game.standing.totals == (70, 42)


def test_a_real_revoke_is_written_if_the_table_insists_but_a_short_row_never():
    table = typed("4 7")
    refused(table, f"ann: played {ANN[3:]} !")
    refused(table, f"ann: played bj {ANN[3:]} !")
    table.type(f"played ann {ANN_OUT_OF_ORDER} bob {BOB} !")
    assert "revoke" in codes(table.game)


def test_the_table_is_asked_before_a_corrected_row_changes_the_score():
    table = typed("4 7", BOTH)
    entry = parse_typed(f"fix played ann {ANN.replace('js', '2c')}", table.game)
    assert settle(table.recorded, entry, {}, now=datetime.now()).title == "That changes the score. Go on?"


@pytest.mark.parametrize(
    ("earlier", "line", "words"),
    [
        ([], f"ann: played {ANN}", "Hand 1 has no bids yet."),
        (["4 7", "tally ann 7", "4"], f"ann: played {ANN}", "For hand 1, type: fix played"),
        (["4 7", "end"], f"ann: played {ANN}", "Hand 1 was never finished."),
        (["4 7"], f"played {ANN}", "Say whose cards they are"),
        (["4 7"], f"ann: played {ANN} 1x", "Expected a card"),
        (["4 7", f"ann: played {ANN}"], f"ann: played {ANN}", "Ann's row is in already."),
        (["4 7", "tally ann 7", "sub eve for ann"], f"fix played eve {ANN}", "Eve did not play hand 1: Ann did."),
        (["rule bidding=mirror", "4 4"], f"ann: played {ANN}", "The spades in Ann's row do not match the bid."),
    ],
)
def test_a_row_that_cannot_be_taken_says_why(earlier, line, words):
    with pytest.raises(SpadesError) as raised:
        typed(*earlier, line)
    assert words in raised.value.message


def test_a_row_against_a_partners_hand_from_before_an_unrecorded_swap_is_not_called_wrong():
    table = typed("ann: blind nil", f"cat: holds {ANN}", "3 4 5", players=FOUR)
    assert "swap was not entered" in refused(table, f"ann: played {BOB.replace('6c', '5h')}").fact


def test_a_row_is_hidden_from_other_phones_until_the_last_one_ends_the_hand():
    table = typed("4 7")
    from_phone(table, "anns", f"ann: played {ANN_OUT_OF_ORDER}")
    from_phone(table, "anns", f"ann: played {ANN}")
    assert rows_in(table.recorded, 1, "anns") == {"Ann": row(ANN)}
    assert rows_in(table.recorded, 1, "bobs") == {"Ann": None}
    for events in (table.recorded.view("bobs").logged.events, map(withheld, table.disk)):
        assert "KH" not in str([event_line(event) for event in events])
    with pytest.raises(RefusedRows, match="hidden on another phone"):
        from_phone(table, "bobs", f"ann: played {BOB}")
    assert "Hand 1: Ann +70, Bob +42." in from_phone(table, "bobs", f"bob: played {BOB}").said[1]
    from_phone(table, "bobs", "undo")
    assert rows_in(table.recorded, 1, "bobs") == {"Ann": None}


def test_a_refusal_names_no_card_of_a_hidden_row():
    table = typed("4 7")
    from_phone(table, "anns", f"ann: played {ANN_OUT_OF_ORDER}")
    check = check_rows(table.recorded, 1, {"Bob": row(BOB)}, viewer="bobs")
    assert "enter the count" in check.problem
    assert not check.can_insist
    # Some changes to Bob's row would fit, but it is right, and they would tell of Ann's.
    assert not check.repairs
    assert not any(card in repr(check) for card in (*row(ANN), "K♥", "5♦"))
    from_phone(table, "bobs", "tally ann 7")
    check = check_rows(table.recorded, 1, {"Bob": row(BOB)}, viewer="bobs")
    assert tuple(check.repairs[0].rows["Ann"]) == row(ANN)


def test_insisting_on_ones_own_slip_does_not_play_out_a_hidden_row():
    table = typed("4 7")
    from_phone(table, "anns", f"ann: played {ANN_OUT_OF_ORDER}")
    from_phone(table, "bobs", f"bob: holds {BOB.replace('9s', 'qs')}")
    with pytest.raises(RefusedRows, match="entered earlier"):
        from_phone(table, "bobs", f"bob: played {BOB} !")


def test_insisting_on_one_slip_does_not_write_a_revoke_that_was_never_shown():
    table = typed("4 7", f"bob: holds {BOB.replace('9s', 'qs')}")
    assert "entered earlier" in refused(table, f"played ann {ANN_OUT_OF_ORDER} bob {BOB} !").fact
    table.type(f"{BOTH} !")
    assert "revoke" not in codes(table.game)


def test_insisting_on_one_players_revoke_does_not_write_anothers():
    table, bob_out_of_order = typed("4 7"), BOB.replace("6c jc qd", "qd jc 6c")
    assert not refused(table, f"played ann {ANN_OUT_OF_ORDER} bob {bob_out_of_order} !").can_insist
    table.type(f"played ann {ANN_OUT_OF_ORDER} bob {BOB} !")


def test_rows_that_go_against_a_hidden_hand_cannot_be_insisted_on():
    table = typed("4 7")
    from_phone(table, "anns", f"ann: holds {BOB}")
    with pytest.raises(RefusedRows):
        from_phone(table, "bobs", f"played ann {ANN_OUT_OF_ORDER} bob {BOB} !")


@pytest.mark.parametrize("swap", ["swap as for 6c", "bob: swap as for 6c"])
def test_a_swap_is_not_made_on_a_row_that_another_phone_hides(swap):
    table = typed("bob: blind nil", "7")
    from_phone(table, "anns", f"bob: played {BOB}")
    with pytest.raises(SpadesError, match="swap is not needed"):
        from_phone(table, "bobs", swap)


def test_an_opponents_row_does_not_stop_a_swap():
    table = typed("bob: blind nil", "7", f"ann: played {ANN}", "swap as for 6c", f"bob: played {BOB}")
    assert codes(table.game) == []


def test_a_row_is_not_kept_against_a_partners_hidden_hand_from_before_an_unrecorded_swap():
    table = typed("ann: blind nil", "3 4 5", players=FOUR)
    from_phone(table, "cats", f"cat: holds {ANN}")
    with pytest.raises(RefusedRows, match="Cat's cards are hidden"):
        from_phone(table, "anns", f"ann: played {BOB.replace('6c', '5h')}")
    from_phone(table, "bobs", f"bob: played {BOB}")


def test_one_phone_may_send_every_row_although_another_hides_a_hand():
    table = typed("4 7")
    from_phone(table, "anns", f"ann: holds {ANN}")
    from_phone(table, "bobs", BOTH)
    assert (table.game.standing.totals, codes(table.game)) == ((70, 42), [])
