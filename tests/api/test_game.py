import pickle
import re
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spades_log as sl
from spades_log.game.cards import STANDARD_CARDS
from spades_log.game.rules.options import parse_options
from tests.helpers import FOUR, SAMPLES, TWO, house_rules

FLAG_OR_PROMPT = re.compile(r"--|\b[Tt]ype\b|Retype|!|spades-log \w")


def test_each_move_gives_the_next_game_and_leaves_the_last():
    start = sl.Game.new(TWO, rules={"target": 70})
    bid = start.bid(4).bid(7)
    over = bid.play("k♥").enter("tally ann 8")
    assert (start.turn, bid.turn, bid.play("KH").turn, over.turn) == ("Bob", "Bob", "Ann", None)
    assert (len(start.events), start.totals, start.finished, start.winner) == (1, {"Ann": 0, "Bob": 0}, False, None)
    assert (over.totals, over.bags, over.winner) == ({"Ann": 71, "Bob": 41}, {"Ann": 1, "Bob": 1}, "Ann")
    assert (over.legal_bids(), over.legal_plays()) == ([], [])
    over.totals["Ann"] = over.events[0]["rules"]["target"] = 0
    assert (over.totals["Ann"], over.events[0]["rules"]) == (71, {"target": 70})
    with pytest.raises(AttributeError):
        over.winner = "Bob"


def test_a_game_takes_teams_a_dealer_an_id_and_a_date():
    game = sl.Game.new(FOUR, teams=["Us", "Them"], dealer="cat", id="final", date="14 March 2026")
    assert (game.id, game.turn, game.events[0]["date"]) == ("final", "Dan", "2026-03-14")
    game = game.bid("nil").bid(7, player="us").bid(4, player="Them").enter("tally us 8 dan 0")
    assert game.totals == {"Us": 71, "Them": 141}
    assert sl.Game.new(TWO).bid(0, player="Ann", blind=True).audit()["hands"][0]["blind"] == ["Ann"]


def test_it_writes_what_record_writes(cli):
    keys = (SAMPLES / "keystrokes.txt").read_text()
    cli("record", "typed.jsonl", "--players", "Ann,Bob", stdin=keys)
    [typed], played = sl.read_games("typed.jsonl"), sl.Game.new(TWO).enter(keys)
    assert [event | {"at": None, "events": None} for event in played.events[1:]] == [
        event | {"at": None, "events": None} for event in typed.events[1:]
    ]
    assert typed.audit() == cli("audit", "typed.jsonl", "--json").json["games"][0]
    assert played.finished and played.totals == typed.totals


def test_lines_that_record_nothing_and_the_rematch():
    game = sl.Game.new(TWO, {"target": 70}).enter("row 7 8 / 4 5")
    assert all(game.enter(line) == game for line in ("", "# a comment", "score", "help", "quit"))
    rematch = game.enter("rematch")
    assert (rematch.id != game.id, rematch.turn, rematch.audit()["rules"]) == (True, "Ann", {"target": 70})


@pytest.mark.parametrize(
    ("lines", "move", "code", "player"),
    [
        ("", lambda game: game.bid(14), "bad_bid", "Bob"),
        ("", lambda game: game.bid(4, player="Ann"), "out_of_turn", "Ann"),
        ("", lambda game: game.bid(6, blind=True), "bad_bid", "Bob"),
        ("", lambda game: game.play("KH"), "bad_bid", None),
        ("4 7", lambda game: game.bid(3), "bad_bid", "Bob"),
        ("4 7 kh ah", lambda game: game.play("KH"), "card_repeated", "Ann"),
        ("4 7 kh 2c 3h", lambda game: game.play("9H"), "revoke", "Ann"),
        ("4 7", lambda game: game.enter("tally ann 8 bob 8"), "tally_mismatch", None),
        ("4 7 kh ah 2c", lambda game: game.enter("fix 2c kh"), "card_repeated", "Ann"),
        ("end", lambda game: game.bid(3), "after_game_end", None),
    ],
)
def test_an_illegal_move_has_its_finding_and_no_word_of_the_prompt(lines, move, code, player):
    with pytest.raises(sl.IllegalMove) as raised:
        move(sl.Game.new(TWO).enter(lines))
    error = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(error, sl.SpadesError)
    assert (error.finding["code"], error.finding["player"], error.finding["message"]) == (code, player, str(error))
    assert not FLAG_OR_PROMPT.search(str(error))


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: sl.Game.new(["Ann"]),
        lambda: sl.Game.new(["Ann", "ann"]),
        lambda: sl.Game.new(["Ann", 2]),
        lambda: sl.Game.new(TWO, {"targit": 1}),
        lambda: sl.Game.new(FOUR, teams="Us"),
        lambda: sl.Game.new(FOUR, teams={"Us": FOUR[:2], "Them": FOUR[2:]}),
        lambda: sl.Game.new(TWO, rules="jokers"),
        lambda: sl.Game.new(TWO, id=""),
        lambda: sl.Game.new(TWO, date="3/4/26"),
        lambda: sl.Game.new(TWO).bid(4.5),
        lambda: sl.Game.new(TWO).bid(True),
        lambda: sl.Game.new(TWO).bid(4, player="Cat"),
        lambda: sl.Game.new(TWO).play(None),
        lambda: sl.Game.new(TWO).enter("what?"),
        lambda: sl.Game.new(TWO).enter("rematch"),
        lambda: sl.Game.new(TWO).enter("4 7 5"),
        lambda: sl.Game.new(TWO).enter("fix 2h 3h"),
        lambda: sl.Game.new(TWO).enter("agreed"),
        lambda: sl.Game.new(FOUR, {"club_lead": True}).enter("3 3 3 3").play("2C"),
    ],
)
def test_bad_input_is_an_error_with_no_word_of_a_flag_or_the_prompt(attempt):
    with pytest.raises(sl.SpadesError) as raised:
        attempt()
    assert not FLAG_OR_PROMPT.search(str(raised.value)), raised.value


def test_an_illegal_move_that_really_happened_is_a_finding():
    game = sl.Game.new(TWO).enter("4 7 kh 2c 3h").enter("9h !")
    assert [(finding["code"], finding["line"]) for finding in game.findings] == [("revoke", 6)]


def accepted(moves, make):
    taken = []
    for move in moves:
        try:
            make(move)
        except sl.SpadesError:
            continue
        taken.append(move)
    return taken


@pytest.mark.slow
@settings(max_examples=12)
@given(st.sampled_from([2, 3, 4]), st.integers(0, 10**6).map(Random))
def test_the_legal_moves_are_just_those_that_are_taken(seats, rng):
    rules = parse_options(house_rules(rng, seats)) | {"club_lead": False, "high_trumps": [], "removed": []}
    game = sl.Game.new(FOUR[:seats], rules | ({"removed": ["2C"]} if seats == 3 else {}))
    deck = [card for card in STANDARD_CARDS if seats != 3 or card != "2C"]
    size, shuffled = 17 if seats == 3 else 13, rng.sample(deck, len(deck))
    for seat in rng.sample(range(seats), rng.randrange(seats + 1)):
        game = game.enter(f"{FOUR[seat]}: holds {' '.join(shuffled[seat * size : (seat + 1) * size])}")
    for _ in range(24):
        bids, cards = game.legal_bids(), game.legal_plays()
        assert bids == accepted(range(size + 1), game.bid)
        assert sorted(cards) == sorted(accepted(deck, game.play))
        if not bids and not cards:
            break
        game = game.bid(rng.choice(bids)) if bids else game.play(rng.choice(cards))


def test_games_begun_together_have_their_own_ids_and_survive_pickling():
    games = [sl.Game.new(TWO) for _ in range(2000)]
    assert len({game.id for game in games}) == len(set(games)) == 2000
    game = games[0].enter("4 7 kh")
    assert pickle.loads(pickle.dumps(game)).play("AH").turn == "Ann"


def test_playing_a_game_imports_no_heavy_library():
    program = """
import sys, spades_log as sl
game = sl.Game.new(["Ann", "Bob"]).bid(4).bid(7).play("KH").enter("tally ann 8").enter("pad ann 17")
game.legal_bids(), game.legal_plays(), game.audit(), game.findings
sl.write_games("game.jsonl", [game])
assert sl.read_games("game.jsonl") == [game]
print(sorted({"duckdb", "numpy", "rich", "typer", "starlette"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
