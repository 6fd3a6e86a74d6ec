import signal
import subprocess
import time
from dataclasses import replace
from functools import partial
from random import Random

import duckdb
import pytest

from spades_log.log.events import Adjust, BidEvent, Deal, Draw, NewHand, Play, Tally, TrickWon
from tests.helpers import (
    COMMAND,
    FOUR,
    SAMPLES,
    bids,
    deal,
    first_hand,
    game_of,
    house_rules,
    plays,
    save,
    seeds,
    simulated,
)

QUICK = ("--json", "--deals", 100)
STRONG = "AS KS QS JS TS 9S AH KH AD KD AC 3C 2C"
LOW = "2S 2H 3H 4H 5H 2D 3D 4D 5D 2C 3C 4C 5C"


def up_to_a_card(events, cards):
    return events[: [at for at, event in enumerate(events) if isinstance(event, Play)][cards]]


def advice(cli, events):
    [game] = cli("advise", save("log.jsonl", events), *QUICK).json["games"]
    return game


def decisions(cli, events, *more):
    return cli("review", save("log.jsonl", events), *QUICK, *more).json["decisions"]


def with_others_cards_changed(events, player):
    """In each suit, the cards that this player has not seen change places."""
    seen = {"2C", *(event.card for event in events if isinstance(event, Play))}
    for event in events:
        if isinstance(event, Deal | Draw) and event.player == player:
            seen |= set(event.cards if isinstance(event, Deal) else (event.kept, event.discarded))
    other = {card: card for card in seen}
    for suit in "CDHS":
        unseen = [rank + suit for rank in "23456789TJQKA" if rank + suit not in seen]
        other |= dict(zip(unseen, unseen[::-1], strict=True))
    for event in events:
        if isinstance(event, Deal):
            yield replace(event, cards=tuple(map(other.get, event.cards)))
        elif isinstance(event, Draw) and event.player != player:
            yield replace(event, kept=other[event.kept], discarded=other[event.discarded], took="first")
        else:
            yield event


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("cards", [-1, 0, 9])
def test_the_others_hidden_cards_change_no_byte_of_the_advice(cli, seats, cards):
    events = up_to_a_card(first_hand(2, seats), max(cards, 0))
    events = events[:-1] if cards < 0 else events
    first = cli("advise", save("log.jsonl", events), *QUICK)
    changed = list(with_others_cards_changed(events, first.json["games"][0]["player"]))
    assert changed != events and first.json["games"][0]["options"]
    assert cli("advise", save("log.jsonl", changed), *QUICK).out == first.out


def test_advice_lists_every_legal_bid_best_first_under_the_tables_rules(cli):
    def options(cards, *flags):
        return cli("advise", "--holds", cards, "--seats", 4, *QUICK, *flags).json["games"][0]["options"]

    strong, low = options(STRONG), options(LOW.lower().replace(" ", ", "))
    assert sorted(option["choice"] for option in strong) == list(range(14))
    assert [option["value"] for option in strong] == sorted((option["value"] for option in strong), reverse=True)
    assert strong[0]["choice"] >= 9 and next(option["made"] for option in strong if option["choice"] == 0) == 0
    assert low[0]["choice"] == 0 and low[0]["made"] > 0.8
    assert min(option["choice"] for option in options(LOW, "--rule", "solo=true", "--rule", "nil=0")) == 1


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("as ks", "2 cards"),
        (LOW.replace("5C", "2S"), "2♠ stands twice"),
        ("1s", "not a card"),
        ("bj", "not in this deck"),
    ],
)
def test_a_mistyped_hand_is_refused(cli, cards, words):
    assert words in cli("advise", "--holds", cards, status=2).err


def test_a_game_with_nothing_to_advise_says_why(cli):
    reasons = {
        "the game is over": simulated(1),
        "no hand is under way": game_of(),
        "does not have Bob's cards": game_of(NewHand(), deal("Ann", LOW)),
        "draw is not over": game_of(NewHand(), Draw("Ann"), Draw("Bob", "AS")),
        "does not fit the rules": game_of(NewHand(), deal("Bob", LOW), bids("B1 A9"), plays("B:AH")),
    }
    for words, events in reasons.items():
        game = advice(cli, events)
        assert game["options"] == [] and words in game["reason"]


def test_throwing_a_nil_away_is_a_blunder_whatever_the_other_hand_held(cli):
    hand = deal("Ann", "KH 2H 3H 4H 2D 3D 4D 5D 2C 3C 4C 5C 6C")
    events = game_of(NewHand(), hand, bids("B9 A0"), plays("B:QH A:KH"), Tally({"Ann": 1, "Bob": 12}))
    review = cli("review", save("log.jsonl", events), *QUICK).json
    bid, card = review["decisions"]
    assert (bid["grade"], card["grade"], card["best"]) == (None, "blunder", "2H") and card["loss"] > 100
    assert "it saves the Nil every time, and the K♥ never does" in card["message"]
    assert "cards of Bob were not entered" in review["notes"][0] and "all that Ann threw away" in review["notes"][1]


def test_dropping_the_ace_of_spades_costs_points_and_keeping_it_none(cli):
    def first_draw(*draw):
        draws = [Draw("Ann", *draw), *[Draw("Ann")] * 12]
        return decisions(cli, game_of(NewHand(), draws, bids("B4 A7"), Tally({"Ann": 7, "Bob": 6})))[0]

    dropped = first_draw("3D", "AS", "second")
    assert (dropped["choice"], dropped["best"], dropped["turned_up"]) == ("drop", "keep", "AS") and dropped["loss"] > 8
    assert first_draw("AS", "3D", "first")["loss"] == 0


def test_taking_bags_to_get_over_the_line_is_not_scolded(cli):
    def bid_of_six(*carried_in):
        events = game_of(*carried_in, NewHand(), deal("Bob", STRONG), bids("B6 A2"), Tally({"Ann": 3, "Bob": 10}))
        [decision] = decisions(cli, events)
        return decision

    assert bid_of_six()["grade"] is not None
    near_the_end = bid_of_six(Adjust("Bob", 450), Adjust("Ann", 300))
    assert (near_the_end["grade"], near_the_end["for_the_game"]) == (None, True)
    assert "wins the game" in near_the_end["message"]


@pytest.mark.parametrize("seed", seeds(12, quick=3))
def test_any_game_is_reviewed_with_its_forced_cards_left_out_and_its_shares_adding_up(cli, seed):
    rng, seats = Random(seed), 2 + seed % 3
    log = save("log.jsonl", simulated(seed, seats, house_rules(rng, seats)))
    review = cli("review", log, "--hand", 1, *QUICK).json
    assert review["unjudged"] == [] and {each["decision"] for each in review["decisions"]} >= {"play"}
    last_trick = max(each["trick"] or 0 for each in review["decisions"])
    assert last_trick < (18 if seats == 3 else 13)
    assert all(each["loss"] >= 0 and (each["grade"] is None or each["message"]) for each in review["decisions"])
    sides = review["luck"]["hands"][0]["sides"].values()
    assert all(side["lead"] == side["cards"] + side["decisions"] + side["luck"] for side in sides)
    assert abs(sum(side["lead"] for side in sides)) <= 2


def test_the_same_log_gets_the_same_review_and_a_hand_the_same_alone(cli):
    events = simulated(3, 2, ["hands=2"])
    whole = decisions(cli, events)
    assert whole == decisions(cli, events) != decisions(cli, events, "--seed", 1)
    assert [each for each in whole if each["hand"] == 2] == decisions(cli, events, "--hand", 2)


def test_bids_that_fit_no_deal_still_get_an_answer(cli):
    events = [replace(event, bid=13) if isinstance(event, BidEvent) else event for event in first_hand(1, 4)]
    assert [each["grade"] for each in decisions(cli, events)[:2]] == ["blunder"] * 2


def test_a_hand_that_cannot_be_judged_is_skipped_with_the_reason(cli):
    assert "hands 1 to 10: nobody's cards are recorded" in cli("review", SAMPLES / "disputed.jsonl").out
    assert "does not fit the rules (revoke)" in cli("review", SAMPLES / "revoke.jsonl").out
    unfinished = cli("review", save("log.jsonl", up_to_a_card(first_hand(1), 5))).out
    assert "it is not finished" in unfinished and "held" not in unfinished


def test_the_database_keeps_each_decision_once_and_its_reports_agree_with_review(cli):
    log = save("log.jsonl", simulated(4, 4, ["hands=2"]))
    judged = cli("review", log, *QUICK).json["decisions"]
    cli("load", log, "--review", "--deals", 50)
    assert f"Judged {len(judged)} new" in cli("load", log, "--review", "--deals", 100).out
    assert "Judged 0 new" in cli("load", log, "--review", "--deals", 50).out
    stored = cli("sql", "FROM decisions", "--format", "json").json
    assert [(row["player"], row["choice"], row["loss"]) for row in stored] == [
        (each["player"], str(each["choice"]), each["loss"]) for each in judged
    ]

    def report(name):
        return {row["player"]: row for row in cli("stats", name, "--format", "json").json}

    mistakes, sandbagging = report("mistakes"), report("sandbagging")
    for name in FOUR:
        own = [each for each in judged if each["player"] == name]
        lost = sum(each["loss"] for each in own if each["trick"] and not each["for_the_game"])
        assert mistakes[name]["play"] == pytest.approx(lost / 2)
        numbers = [each for each in own if each["decision"] == "bid" and each["choice"] and each["best"]]
        below = sum(each["best"] - each["choice"] for each in numbers) / len(numbers)
        assert sandbagging[name]["below_the_coach"] == pytest.approx(below)
    worst = cli("stats", "worst-decisions", "--format", "json").json
    assert max(row["loss"] for row in worst) == max(each["loss"] for each in judged if each["grade"])
    assert "stats worst-decisions" in cli("stats", "mistakes").out
    assert "worst decisions" in cli("stats", "worst-decisions").out


def test_a_nil_is_listed_with_its_odds_and_so_is_one_passed_over(cli):
    hands = [[NewHand("Ann"), deal("Bob", LOW), bids(f"B{bid} A9"), Tally({"Ann": 13, "Bob": 0})] for bid in (0, 1)]
    cli("load", save("log.jsonl", game_of(hands)), "--review", "--deals", 200)
    [row] = cli("stats", "nil-review", "--format", "json").json
    assert [row[key] for key in ("nils_judged", "nils_made", "good_bids", "passed_over", "attempts")] == [1, 1, 1, 1, 0]
    assert [each["outcome"] for each in cli("stats", "nil-odds", "--format", "json").json] == ["passed over", "made"]


def test_a_game_that_changes_is_judged_again_and_a_rebuild_keeps_the_rest(cli, home):
    def count():
        return cli("sql", "SELECT count(*) AS n FROM decisions", "--format", "json").json[0]["n"]

    events = simulated(1, 2, ["hands=2"])
    cli("load", save("log.jsonl", events[:56]), "--review", "--deals", 50)
    with duckdb.connect(home / "spades.duckdb") as database:
        database.execute("UPDATE spades_log_version SET engine_version = 0")
    assert count() > 0
    cli("load", save("log.jsonl", events))
    assert count() == 0


def test_a_users_own_table_named_decisions_is_left_alone(cli, home):
    cli("load", SAMPLES / "disputed.jsonl")
    with duckdb.connect(home / "spades.duckdb") as database:
        database.execute("DROP VIEW decisions; CREATE TABLE decisions AS SELECT 'ours' AS whose")
        database.execute("UPDATE spades_log_version SET schema_version = 1")
    assert cli("sql", "FROM decisions", "--format", "json").json == [{"whose": "ours"}]


@pytest.mark.slow
def test_ctrl_c_stops_a_load_and_the_next_goes_on_from_there(cli, home):
    log = save("log.jsonl", *(first_hand(number) for number in range(1, 25)))
    # A test run that was started in the background ignores Ctrl-C, and so would its children.
    heed_it = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        [*COMMAND, "load", log, "--review"], stderr=subprocess.PIPE, text=True, preexec_fn=heed_it
    )
    journal, deadline = home / "spades.duckdb.wal", time.monotonic() + 120
    while not (journal.exists() and b"spades_log_coached" in journal.read_bytes().partition(b"keep")[2]):
        assert time.monotonic() < deadline and process.poll() is None
        time.sleep(0.05)
    time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("Stopped.\n", 130)
    games = "SELECT count(DISTINCT game_id) AS games, count(*) = count(DISTINCT (game_id, hand, player)) AS once"
    query = ("sql", f"{games} FROM decisions WHERE decision = 'bid'", "--format", "json")
    assert 0 < cli(*query).json[0]["games"] < 24
    cli("load", log, "--review", "--deals", 50)
    assert cli(*query).json == [{"games": 24, "once": True}]


def test_draws_are_not_judged_on_a_hand_that_the_player_did_not_have(cli):
    events = first_hand(1)
    review = cli("review", save("log.jsonl", [*events[:2], *events[18:]]), *QUICK).json
    assert "draw" not in {each["decision"] for each in review["decisions"]} and "the draw" in review["notes"][0]


def test_cards_after_an_unrecorded_trick_go_unjudged_and_the_review_says_so(cli):
    events = first_hand(1, 4)
    first, winner = len(up_to_a_card(events, 0)), events[len(up_to_a_card(events, 4))].player
    review = cli("review", save("log.jsonl", [*events[:first], TrickWon(winner), *events[first + 4 :]]), *QUICK).json
    assert {each["decision"] for each in review["decisions"]} == {"bid"} and review["luck"]["game"] is None
    assert "played unrecorded" in review["notes"][0]


def test_a_score_carried_in_after_the_deal_counts_towards_winning(cli):
    assert advice(cli, game_of(NewHand(), deal("Bob", STRONG), Adjust("Bob", 480)))["options"][0]["wins"] > 0.9
