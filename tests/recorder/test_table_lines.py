"""The lines for a table's own rules, and for mending a name or the first player."""

import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Game
from spades_log.recorder.board import board_of
from spades_log.recorder.syntax import examples
from spades_log.referee.judge import coming_moves, judge
from tests.helpers import FOUR, THREE, Typist, codes, game_of, hand, house_rules, judged, logged, simulated, typed

TEAMS = {"players": FOUR, "teams": ("Us", "Them")}


def after(script, **setup):
    return typed(*script.split("; "), **setup)


def refusal(script, **setup):
    *lines, last = script.split("; ")
    typist = typed(*lines, **setup)
    before = list(typist.disk)
    with pytest.raises(SpadesError) as error:
        typist.type(last)
    assert typist.disk == before
    return typist, str(error.value)


def owners(game, kind):
    return "".join(event.player[0] for event in game.events if event.type == kind)


@pytest.mark.parametrize(
    ("script", "setup", "totals"),
    [
        ("us: blind 6; them: 5; tally us 7", TEAMS | {"blind_bid": 6}, (121, 51)),
        ("cat: blind 6; them: board; tally us 7", TEAMS | {"blind_bid": 6, "min_bid": 4}, (121, 42)),
        ("ann: blind 7; board; tally ann 7", {"blind_bid": 6, "min_bid": 4}, (140, 42)),
        ("tally us 7", TEAMS | {"first_hand": "itself"}, (70, 60)),
        ("row - 7 70 / 6 6 60; row 5 5 / 6 8", {"first_hand": "itself"}, (120, 122)),
        (
            "bob: 7; cat: 2; dan: nil; ann: 3; dan: swap as qs for 3c 4d; tally us 5 dan 0",
            TEAMS | {"nil_exchange": 2},
            (50, 171),
        ),
        ("4 8 5; tally ann 6 bob 3", {"players": THREE}, (51, -40, 80)),
        ("row 3 3 30 / 4 5 41 / 2 1 -20 / 3 4 31", {"players": FOUR, "solo": True}, (30, 41, -20, 31)),
        ("4 7; tally ann 8; renege bob", {}, (71, -40)),
        ("4 9; renege bob; tally ann 6", {"renege": "give"}, (90, 40)),
        ("4 7; tally ann 5; renege bob", {"renege": "set"}, (-70, -40)),
        ("4 9; tally ann 8; rule set=zero target=300", {}, (0, 41)),
        ("rule boston 200; 4 9; rest ann", {}, (200, -40)),
        ("4 7; tally ann 8; fix hand 1 first bob", {}, (44, -70)),
        ("row 7 8 17 / 4 5 41; 5; fix pad ann 71; 6; tally ann 6", {}, (122, 102)),
        ("4 7; tally ann 8; 5; fix tally ann 7; fix bid bob 6", {}, (70, 60)),
    ],
)
def test_what_a_table_types_scores_as_worked_by_hand(script, setup, totals):
    game = after(script, **setup).game
    assert (game.standing.totals, codes(game)) == (totals, [])


@pytest.mark.parametrize(
    ("script", "setup", "words"),
    [
        ("us: 4", {"players": FOUR, "solo": True}, "no teams"),
        ("4 4 4; tally them 4", {"players": THREE}, "no teams"),
        ("board", {}, "rule min_bid=4"),
        ("blind 6", {}, "rule blind_bid=6"),
        ("tally ann 7", {}, "rule first_hand=itself"),
        ("4", {"first_hand": "itself"}, "bids itself"),
        ("3 3 3 3; 2c", {"players": FOUR, "club_lead": True}, "Say who, as in: bob: 2c"),
        ("score ann 99 bob 41", {}, "pad ann 99 bob 41"),
        ("adjust ann 5 points 7 points 8", {}, "before its number|twice"),
        ("adjust ann bags 1 bags 2", {}, "twice"),
        ("4 7; fix trick 3 bid ann 5", {}, "help fix"),
        ("quit 5", {}, "not understood"),
        ("4; fix hand 1 pad ann 5", {}, "not finished"),
        ("fix name ann BOB", {}, "already names Bob"),
        ("fix name ann Annie; fix name bob Ann", {}, "already names Annie"),
        ("fix name us Bob", TEAMS, "already names Bob"),
        ("4 7; 2h; rule high_trumps=BJ,LJ removed=2H,2C", {}, "not in this game's deck"),
        ("renege bob", {}, "No hand"),
    ],
)
def test_a_line_that_makes_no_sense_is_refused_with_a_way_on(script, setup, words):
    assert re.search(words, refusal(script, **setup)[1])


def test_a_name_after_the_bids_is_a_tricks_winner_and_before_them_a_players():
    assert after("4 5 ann n", players=("Ann", "Nina")).game.hands[0].moves.position.won == (1, 1)
    assert [event.type for event in after("4 bob kh !").game.events] == ["hand", "bid", "play"]


def test_a_conceded_game_goes_to_the_highest_of_the_others():
    assert after("4 8 5; tally ann 6 bob 3; concede cat", players=THREE).game.winner_name == "Ann"


@pytest.mark.parametrize(
    ("script", "needs"),
    [
        ("4 7; adjust bob tricks -3", ["7", "7"]),
        ("4 7; adjust bob tricks -3; b; b; b; b", ["7", "3"]),
        ("4 7; adjust bob tricks -3; b; b; b; b; rest ann", ["made", "set"]),
        ("4 7; b; b; b; b; adjust bob set", ["7", "set"]),
        ("4 7; b; b; b; b; end", ["", ""]),
    ],
)
def test_the_board_counts_a_penalty_as_the_score_does(script, needs):
    assert [side.needs for side in board_of(after(script).game).sides] == needs


@pytest.mark.parametrize(
    ("script", "hint"),
    [
        ("6 7; 9c ac; fix 9c ac !; fix ac 9c", "fix trick 1 bob ac 9c"),
        ("6 7; 9c ac 2d 3d; fix 2d ac !; fix remove ac", "fix trick 2 remove ac"),
        ("6 7; 9c ac; tally ann 7; 4; fix 9c 8c", "fix hand 1 9c 8c"),
        ("row 7 8 / 4 5; score ann 71", "pad ann 71"),
    ],
)
def test_the_line_that_a_hint_offers_works(script, hint):
    typist, message = refusal(script)
    assert hint in message
    typist.type(hint + " !" if "remove" in hint else hint)
    assert "card_repeated" not in codes(typist.game)


@given(st.sampled_from([2, 3, 4]), st.integers(0, 10**6).map(Random))
def test_the_prompts_examples_are_taken_at_any_point_of_any_game(seats, rng):
    events = simulated(1, seats, house_rules(rng, seats))
    face_up = [event for event in events[:200] if event.type not in ("draw", "deal", "exchange", "score")]
    so_far = face_up[: rng.randrange(1, len(face_up))]
    game = Typist(so_far).game
    moves = coming_moves(game)
    if moves.bidding.complete:
        lines = [examples.card_example(moves), examples.tally_example(moves)]
    else:
        lines = examples.bid_example(game).split(" or ")[:1]
    if not moves.begun:
        lines.append(examples.row_example(game))
    for line in [] if game.finished else lines:
        assert not Typist(list(so_far)).type(line).findings, line


def test_a_respelled_player_keeps_every_move_and_answers_to_the_new_name():
    typist = after("4 7; tally denis 8; pad denis 71; fix name denis Dennis; dennis: 5", players=("Denis", "Bob"))
    game = judge(logged(typist.disk).timeline())
    assert (game.seating.players, game.standing.totals, codes(game)) == (("Dennis", "Bob"), (71, 41), [])
    assert "Denis" not in repr(game.events)
    typist.type("undo")
    typist.type("undo")
    typist.type("fix name bob Dennis")
    assert typist.game.seating.players == ("Denis", "Dennis")


@pytest.mark.parametrize(
    ("teams", "fix", "sides"),
    [
        (None, "cat Kat", ("Ann & Kat", "Bob & Dan")),
        (("Ann & Cat", "Rivals"), "cat Kat", ("Ann & Kat", "Rivals")),
        (None, "us The Aces", ("The Aces", "Bob & Dan")),
    ],
)
def test_a_teams_name_follows(teams, fix, sides):
    game = after(f"row 7 8 71 / 4 5 41; fix name {fix}", players=FOUR, teams=teams).game
    assert (game.seating.side_names, game.standing.totals, codes(game)) == (sides, (71, 41), [])


def test_a_log_that_respells_a_player_as_another_is_unreadable():
    with pytest.raises(SpadesError, match="would name both"):
        judged(hand("B4 A7", Ann=8), Amend(1, (Game(1, "test", ("Bob", "Ann")),)))


def test_a_renamed_game_is_one_game_in_the_database(cli):
    cli("record", "--players", "Denis,Bob", stdin="row 7 8 / 4 5\n")
    cli("stats")
    cli("amend", "name", "Denis", "Dennis")
    assert cli("sql", "SELECT player FROM players ORDER BY seat", "--format", "csv").out.split() == [
        "player",
        "Dennis",
        "Bob",
    ]


@pytest.mark.parametrize(
    ("players", "script", "first"),
    [
        (("Ann", "Bob"), "keep as; keep ks; 4 7; kh 2h 3c; tally ann 8; 5 6; 9d td", "bob"),
        (("Ann", "Bob"), "blind nil; swap as for 2c; 9; a", "bob"),
        (THREE, "4 5 6; kh 2h 3h; tally ann 6 bob 6; 3 3 3; tally ann 5 bob 5; first ann; 1 2 3", "cat"),
        (FOUR, "3 3 4 2; kh 2h 3h ah 5c; tally us 6; us: 5; them: 6; 2d", "cat"),
        (("Ann", "Bob"), "row 7 8 71 / 4 5 41; fix tally ann 7; 4 7", "bob"),
    ],
)
def test_fixing_the_first_player_gives_the_game_that_was_meant(players, script, first):
    fixed = after(f"{script}; fix hand 1 first {first}", players=players)
    meant = after(f"first {first}; {script}", players=players).game
    for kind in ("draw", "exchange", "play"):
        assert owners(fixed.game, kind) == owners(meant, kind)
    assert [hand.moves.bidding[1:] for hand in fixed.game.hands] == [hand.moves.bidding[1:] for hand in meant.hands]
    assert (fixed.game.standing, codes(fixed.game)) == (meant.standing, codes(meant))
    fixed.type("undo")
    assert fixed.game.standing == after(script, players=players).game.standing


def test_moves_typed_with_a_name_or_imported_keep_their_owners():
    game = after("bob: 4; 7; tally ann 8; fix first bob").game
    assert (game.standing.totals, codes(game)) == ((71, 41), [])
    assert "something else would not fit" in refusal("4 7; bob: kh; fix first bob")[1]
    untimed = Typist(game_of(hand("B4 A7", Ann=8)))
    untimed.type("fix first bob")
    assert (untimed.game.standing.totals, codes(untimed.game)) == ((71, 41), [])


def test_rules_shows_the_tables_own_and_an_ordinary_game_stays_format_1(cli):
    printed = cli("record", "a.jsonl", "--players", "Ann,Bob", stdin="rule target=300\nrules\nbob: 4\n").out
    assert "Points to win: 300" in printed and "boston=0" in printed
    with open("a.jsonl") as log:
        assert set(re.findall(r'"format":(\d)', log.read())) == {"1"}


def test_fix_first_gives_a_blind_bid_typed_in_turn_to_the_team_whose_turn_it_was():
    table = {"players": FOUR, "teams": ("Us", "Them"), "blind_bid": 6}
    assert typed("blind 6", "3", "2", "tally us 7", "fix first bob", **table).game.standing.totals == (121, 51)
    assert typed("us: blind 6", "3", "2", "tally us 7", "fix first bob", **table).game.standing.totals == (121, 51)


def test_a_blind_number_beside_a_partners_number_is_a_finding_and_the_hand_is_still_scored():
    game = typed("row 2 3 / 2 2 / blind 6 6 / 2 2 !", players=FOUR, blind_bid=6).game
    assert (codes(game), game.hands[0].scores[1].points) == (["bad_bid"], 40)


def test_a_renege_names_the_player():
    assert typed("3 3 3 3", "renege cat", players=FOUR).disk[-1].reason == "renege by Cat"


def test_a_rule_may_be_said_in_players_words():
    rules = typed("rule no nil", "rule game to 300", "rule blind six", "rule First hand bids itself").game.rules
    assert (rules.nil, rules.target, rules.blind_bid, rules.first_hand) == (0, 300, 6, "itself")
