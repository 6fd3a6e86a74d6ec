"""The real prompt, through a pseudo-terminal."""

import signal
import time
from random import Random

import pytest

from spades_log.log.paths import raw_games_in
from spades_log.log.reader import read_game
from tests.helpers import SAMPLES, first_hand, game_of, save
from tests.terminal import Terminal


def cards_on_disk():
    return [event.card for event in read_game(next(raw_games_in("game.jsonl"))).events if event.type == "play"]


def test_a_whole_game_from_a_bare_record_audits_clean_and_shows_in_stats(cli):
    with Terminal("record") as terminal:
        terminal.see("Who is playing?")
        terminal.type("Ann, Bob", "the usual ones")
        terminal.type("", "Who draws first?")
        terminal.type("", "Bob to bid>")
        for line in (SAMPLES / "keystrokes.txt").read_text().splitlines()[1:]:
            terminal.press(line + "\r")
        terminal.see("Game over", "rematch, undo or quit>")
        terminal.type("rematch", "New game", "Ann to bid>")
        terminal.press("quit\r")
        assert terminal.exit_status() == 0
    assert [row["games"] for row in cli("stats", "players", "--format", "json").json] == [1, 1]
    assert cli("sql", "FROM findings", "--format", "json").json == []
    with Terminal("record") as terminal:
        terminal.see("unfinished", "Resume it?")
        terminal.type("", "Resumed", "Ann to bid>")


def test_the_board_shows_the_state_and_a_refused_line_comes_back():
    with Terminal("record", "game.jsonl", "--players", "Ann,Bob") as terminal:
        terminal.see("Bob to bid>")
        terminal.type("adjust ann 253 bags 8", "2 more bags cost 100")
        terminal.type("4 7", "Spades are not broken", "Bob to lead>")
        terminal.type("kh ah 2c 3s 9d", "Ann 253 8 7 1 6", "Trick 2 Ann 2♣ Bob 3♠ → Bob", "Spades are broken")
        terminal.type("kh", "already played", "fix kh", "Ann to play> kh")
        terminal.type("\x7fd", "Ann to lead>")
        terminal.press("und\t")
        terminal.see("> undo")
        terminal.type("", "Took back: Ann K♦", "Ann to play>")
        terminal.type("help", "the next bid or bids", "Tab completes", "Ann to play>")
        terminal.type("help fix", "a card too many")
        terminal.type("score", "in play")
        terminal.type("concede bob", "[y/N]")
        terminal.type("", "Play on")
        terminal.type("concede bob", "[y/N]")
        terminal.type("y", "Ann won")


def test_the_prompt_asks_before_a_correction_changes_the_score():
    with Terminal("record", "game.jsonl", "--players", "Ann,Bob") as terminal:
        terminal.see("Bob to bid>")
        terminal.type("k as d 2c", "Bob to draw>")
        terminal.type("d 3c k ks", "Ann to draw>", "▸ Ann")
        terminal.type("undo", "Bob to draw>")
        terminal.type("undo", "Bob to bid>")
        terminal.type("4 7", "to lead>")
        terminal.type("tally ann 8", "Ann 71")
        terminal.type("fix first bob", "each stays with that player", "[1/2]")
        terminal.type("2", "Ann 71 → 44, Bob 41 → -70", "[y/N]")
        terminal.type("", "Nothing was recorded")
        terminal.type("fix first bob", "[1/2]")
        terminal.type("1", "The score does not change")


def test_an_unplayed_card_leaves_the_screen_and_the_history():
    with Terminal("record", "game.jsonl", "--players", "Ann,Bob") as terminal:
        terminal.see("Bob to bid>")
        terminal.type("note first", "a note")
        terminal.type("ann: keep qs drop 9d", "Ann draws.", gone="qs")
        terminal.press("\x1b[A")
        screen = terminal.see("> note first")
        assert not any(secret in screen for secret in ("Q♠", "9♦", "qs", "9d"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_killed_at_random_moments_it_resumes_with_every_acknowledged_card(seed):
    rng, events = Random(seed), first_hand(seed + 1, types=("hand", "bid", "play"))
    cards = [event.card for event in events if event.type == "play"]
    save("game.jsonl", events[:4])
    while len(saved := cards_on_disk()) < len(cards) - 8:
        with Terminal("record", "game.jsonl") as terminal:
            terminal.see("Resumed")
            acknowledged = len(saved) + rng.randint(2, 5)
            terminal.type(" ".join(cards[len(saved) : acknowledged]), "Recorded")
            terminal.press("".join(card + "\r" for card in cards[acknowledged : acknowledged + 3]))
            time.sleep(rng.random() / 100)
            terminal.child.kill(rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGHUP, signal.SIGINT]))
            terminal.exit_status()
        assert cards_on_disk() == cards[: max(acknowledged, len(cards_on_disk()))]


def test_four_players_and_a_long_refusal_fit_80_by_24():
    save("game.jsonl", game_of(players=("Annabelle-Marie", "[/b]", "Cat", "Dan")))
    with Terminal("record", "game.jsonl") as terminal:
        terminal.see("[/b] to bid>")
        terminal.type("3 nil 4 2 kh 2c 3h 4h qh 5c 5h 6h jh 6c 7h 8h", "Trick 3")
        terminal.type("th 9h", "Hand 1", "Trick 1", "still held 9♥", "really happened", "to lead> th 9h")


def test_replay_steps_by_card_trick_and_hand():
    with Terminal("replay", SAMPLES / "revoke.jsonl", "--step") as terminal:
        terminal.see("Hand 1", "Q quits")
        terminal.press("\x1b[B\x1b[B")
        terminal.see("Trick 2", "plays")
        terminal.press("\x1b[D")
        terminal.see("wins")
        terminal.press("q")
        assert terminal.exit_status() == 0
    with Terminal("replay", SAMPLES / "clean.jsonl", "--step", "--hand", 2) as terminal:
        terminal.see("Hand 2")
        terminal.press("n")
        terminal.see("Hand 3")


def test_a_table_picks_and_changes_its_rules_in_words_and_is_offered_them_next_time(cli):
    with Terminal("record") as terminal:
        terminal.see("Who is playing?")
        terminal.type("Ann Bob Cat", "jokers", "cutthroat", "Enter to play")
        terminal.type("jokers", "Lowest blind bid: 6")
        terminal.type("list", "1 No partners", "Cards taken out")
        terminal.type("2", "Points to win (")
        terminal.type("300", "Points to win: 300")
        terminal.type("a boston scores 200", "A Boston scores: 200")
        terminal.type("", "Who deals first?")
        terminal.type("", "Bob to bid>")
        terminal.type("4", "Cat to bid>")
        terminal.type("end", "[y/N]")
        terminal.type("y", "Game over")
    with Terminal("record") as terminal:
        terminal.see("Who is playing? [Ann, Bob, Cat]")
        terminal.type("", "Points to win: 300", "Enter to play")
        terminal.type("", "Who deals first?")
        terminal.type("", "game to 300")
    first, second = (game["rules"] for game in cli("audit", "home/games", "--json").json["games"])
    assert first == second and (first["boston"], first["high_trumps"][0]) == (200, "BJ")


def test_tab_takes_a_repair_and_the_refused_card_then_comes_back():
    with Terminal("record", "game.jsonl", "--players", "Ann,Bob") as terminal:
        terminal.see("Bob to bid>")
        terminal.type("4 7", "Bob to lead>")
        terminal.type("5h 8s 3c 2c", "Ann to lead>")
        terminal.type("9h", "It fits if", "Ann to lead> 9h")
        terminal.press("\t")
        terminal.see("Trick 1 should be: Bob 5♥, Ann 8♥.")
        terminal.see("Ann to lead> fix 8s 8h")
        terminal.press("\t")
        terminal.see("Ann to lead> fix swap 3c 2c")
        terminal.type("", "Trick 2 Ann 2♣", "not recorded yet", "Bob to lead> 9h")
