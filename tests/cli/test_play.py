"""`spades-log play`, as someone types at it."""

import re
import subprocess

import pytest

import spades_log as sl
from spades_log.analysis.bots.levels import good
from spades_log.analysis.play.turn import LOOK
from spades_log.api.game import recorded_of
from spades_log.cli.interactive.turns import read_answer
from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.log.marks import TAP, points_lost_by_hand, with_value
from spades_log.messages.scores import describe_result
from tests.generators.practice import Practising, at_random, bots_cards
from tests.helpers import COMMAND, SAMPLES, replayed, save


def typed_for(answer, turn):
    if isinstance(answer, tuple):
        return " ".join(answer) or "none"
    if turn.question == "blind":
        return "" if answer == LOOK else f"blind {answer or 'nil'}"
    return str(answer).lower()


def script(seats=2, rules=("hands=1",), person=good, level="good"):
    """The lines that play a game of seed 1 as this person would, and that game."""
    lines = []

    def noting(turn):
        lines.append(typed_for(answer := person(turn), turn))
        return answer

    return lines, Practising(seats, rules, level).play(noting).game


def play(cli, lines, *flags, **options):
    return cli("play", *flags, stdin="".join(f"{line}\n" for line in lines), **options)


def only_game(home):

    [file] = (home / "games").glob("*.jsonl")
    [game] = sl.read_games(file)
    return replayed(list(recorded_of(game).logged.events))


ONE_HAND = ("--seed", 1, "--rule", "hands=1", "--player", "Ann")


@pytest.mark.parametrize(
    ("seats", "rules"),
    [(2, []), (2, ["dealt=true"]), (3, []), (4, ["nil_exchange=1"]), (4, ["solo=true", "blind_bid=6"])],
)
def test_a_whole_game_is_played_judged_and_saved(cli, home, seats, rules):
    lines, expected = script(seats, [*rules, "hands=1"], at_random(1, chance_of_blind=1))
    flags = [flag for rule in rules for flag in ("--rule", rule)]
    out = play(cli, lines, "--seats", seats, *ONE_HAND, *flags).out
    game = only_game(home)
    assert game.finished and game.standing == expected.standing and not game.findings
    assert out.count(" won it.") == game.setup.hand_size and "After hand 1" in out and describe_result(game) in out
    assert list(points_lost_by_hand(game.events)) == list(range(1, len(game.hands) + 1))


def test_no_card_of_a_bots_is_shown_before_it_is_played(cli, home):
    lines, _ = script(4)
    out = play(cli, ["hint", *lines[:2], "hint", *lines[2:6], "score"], "--seats", 4, *ONE_HAND).out
    hidden = bots_cards(only_game(home))
    assert len(hidden) > 20 and not [card for card in hidden if format_card(card) in out]


def test_it_goes_on_where_it_stopped_unless_the_flags_ask_for_another_game(cli, home):
    lines, expected = script()
    assert "To go on: spades-log play" in play(cli, [*lines[:5], "quit", *lines[5:]], *ONE_HAND).out
    assert "Draw 5 of 13" in play(cli, lines[5:9]).out.partition("Keep the")[0]
    play(cli, lines[9:], *ONE_HAND)
    assert only_game(home).standing == expected.standing
    for count, flags in enumerate([[], ["--new"], ["--level", "easy"], ["--rule", "nil=50"], ["--player", "Bob"]], 2):
        play(cli, [""], *flags)
        assert len(list((home / "games").glob("*.jsonl"))) == count
    assert "Going on" in play(cli, [], "--level", "easy").out


@pytest.mark.slow
def test_a_kill_loses_no_move_that_was_answered(home):
    lines, expected = script()
    command = [*COMMAND, "play", *map(str, ONE_HAND)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        process.stdin.write("".join(f"{line}\n" for line in lines[:17]))
        process.stdin.flush()
        while not process.stdout.readline().startswith("Trick 3"):
            continue
        process.kill()
    subprocess.run(
        command, input="".join(f"{line}\n" for line in lines[17:]), encoding="utf-8", capture_output=True, check=True
    )
    assert only_game(home).standing == expected.standing


def test_slips_are_asked_again_and_a_move_can_be_taken_back(cli, home):
    lines, expected = script()
    out = play(cli, ["back", lines[0], "maybe", "keep", "back", *lines[1:14], "14", *lines[14:]], *ONE_HAND).out
    assert all(
        words in out for words in ("nothing to take back", "Type k", "Took back keeping", "You may bid 1 to 13 or nil")
    )
    assert only_game(home).standing == expected.standing


def test_the_costliest_decision_can_be_tried_again_and_the_review_is_about_the_person(cli):
    lines, _ = script(rules=["hands=2"], person=at_random(3, chance_of_blind=0))
    flags = ("--seed", 1, "--rule", "hands=2", "--player", "Ann")
    out = play(cli, [*lines[:28], "again", ""], *flags).out
    verdict, _, again = out.partition("type: again")
    assert "Your costliest" in verdict and re.search(r"costing \d+ points", again)
    review = cli("review").out
    assert re.search(r"Hand 1, .*\. Ann ", review) and not re.search(r"Hand 1, .*\. Good bot ", review)
    assert "Ann v Good bot" in cli("replay").out


def test_practice_is_not_the_latest_game_for_audit_or_amend(cli):
    play(cli, script()[0][:3], *ONE_HAND)
    assert "only practice games" in cli("audit", status=2).err
    cli("import", SAMPLES / "clean.jsonl")
    play(cli, script()[0][3:5])
    assert "Good bot" not in cli("audit").out


def test_a_named_file_is_started_and_resumed_and_a_real_game_is_left_alone(cli, tmp_path):
    lines, _ = script()
    assert "spades-log play mine.jsonl" in play(cli, lines[:3], "mine.jsonl", *ONE_HAND).out
    assert "Draw 3 of 13" in play(cli, [], "mine.jsonl").out
    assert "add --new" in play(cli, [], "mine.jsonl", "--seats", 4, status=2).err
    (tmp_path / "real.jsonl").write_bytes(real := (SAMPLES / "clean.jsonl").read_bytes())
    assert "not a game against the bots" in play(cli, lines, "real.jsonl", status=2).err
    assert (tmp_path / "real.jsonl").read_bytes() == real


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--level", "hard"], "easy, good or coach"),
        (["--seats", 5], "--seats"),
        (["coach"], "--level coach"),
        (["--table", "nope"], "nope"),
        (["--seats", 2, "--rule", "bidding=suicide"], "four players"),
    ],
)
def test_bad_flags_start_nothing(cli, home, flags, words):
    assert words in play(cli, [""], *flags, status=2).err and not list(home.glob("games/*.jsonl"))


def test_a_phones_game_is_taken_up_only_by_its_file_and_record_takes_none(cli, home):
    opening, *moves = Practising(name="Bob").play(until=lambda turn: turn.question == "bid").events
    (home / "games").mkdir(parents=True)
    file = save(home / "games" / f"{opening.id}.jsonl", [with_value(opening, TAP, "a tap"), *moves])
    assert "Player v Good bot" in play(cli, []).out
    assert f"To go on: spades-log play {file}" in play(cli, [], file).out
    assert "spades-log play" in cli("record", file, stdin="4\n", status=2).err


def test_a_game_that_was_changed_by_hand_gives_way_to_a_new_one(cli, home):
    play(cli, script()[0][:3], *ONE_HAND)
    [file] = (home / "games").glob("*.jsonl")
    file.write_text(file.read_text("utf-8").replace('"seed":1', '"seed":2'), "utf-8")
    run = play(cli, [""])
    assert "can't go on" in run.err and "Draw 1 of 13" in run.out
    file.write_text(file.read_text("utf-8").replace('"seed":2', '"seed":"2"'), "utf-8")
    assert "a whole number for the seed" in play(cli, [], file, status=2).err


def test_a_table_of_rules_brings_its_seats(cli):
    assert "Player v West v North v East" in play(cli, [], "--table", "cutthroat").out


def test_a_rank_is_enough_where_it_can_be_only_one_card():
    turn = Practising(4).play(until=lambda turn: turn.question == "play").practice.turn
    turn = turn._replace(choices=["TH", "QH", "QS"])
    assert read_answer(turn, "10") == "TH" == read_answer(turn, "10 ♥")
    with pytest.raises(SpadesError, match="Q♥ or Q♠"):
        read_answer(turn, "q")
