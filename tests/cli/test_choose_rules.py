import pytest

from spades_log.cli.interactive import new_rules
from spades_log.game.rules.presets import RULE_SETS
from spades_log.game.seating import Names
from tests.helpers import FOUR, save, typed

JOKERS, TOURNAMENT = RULE_SETS["jokers"].options, RULE_SETS["tournament"].options


def chosen(monkeypatch, *answers, players=FOUR):
    waiting = iter([*answers, ""])
    monkeypatch.setattr(new_rules, "ask", lambda _: next(waiting))
    return new_rules.choose_rules(Names(players), {}, None).options


@pytest.mark.parametrize(
    ("answers", "options"),
    [
        (["no nil", "no bags"], {"nil": 0, "blind_nil": 0, "bag_points": 0, "bag_limit": 0}),
        (["no partners", "play to 250"], {"solo": True, "target": 250}),
        (["boston 200", "jokers"], {"boston": 200} | JOKERS),
        (["cutthroat", "jokers"], {"solo": True, "target": 300} | JOKERS),
        (["tournament", "jokers"], JOKERS),
        (["jokers", "boston 200", "tournament"], {"boston": 200} | TOURNAMENT),
        (["jokers", "no jokers"], {"min_bid": 4, "ten_for_200": True, "blind_bid": 6, "blind_behind": 100}),
        (["jokers", "usual"], {}),
        (["no such thing"], {}),
    ],
)
def test_each_answer_changes_just_what_it_names(monkeypatch, answers, options):
    assert chosen(monkeypatch, *answers) == options


def test_two_players_may_say_that_they_deal_and_keep_their_short_deck(monkeypatch):
    answers = "deal", "removed=2C,2D,2H,2S", "high_trumps=BJ", "no jokers"
    assert chosen(monkeypatch, *answers, players=FOUR[:2]) == {"dealt": True, "removed": ["2C", "2D", "2H", "2S"]}
    assert chosen(monkeypatch, "deal", "draw", players=FOUR[:2]) == {}


@pytest.mark.parametrize(("typed_floor", "answer", "floor"), [(150, "", -150), (150, "n", 150), (0, "y", None)])
def test_a_floor_that_everyone_starts_on_is_questioned(monkeypatch, typed_floor, answer, floor):
    monkeypatch.setattr("builtins.input", lambda _: answer)
    assert chosen(monkeypatch, f"floor={typed_floor}", "boston 200").get("floor") == floor


def test_a_wrong_value_is_refused_in_players_words(monkeypatch, capsys):
    assert chosen(monkeypatch, "points to win lots") == {}
    assert '"Points to win" takes a whole number' in capsys.readouterr().out


def test_a_built_in_set_fits_a_sheet_of_three(cli, tmp_path):
    heading = "Ann bid,Ann tricks,Bob bid,Bob tricks,Cat bid,Cat tricks"
    (tmp_path / "three.csv").write_text(f"{heading}\n5,6,6,6,6,6\n")
    assert "Nothing wrong was found in any game" in cli("import", "three.csv", "--table", "jokers").out


def test_solo_games_are_simulated_with_four(cli):
    cli("simulate", "--games", 1, "--out", "solo", "--rule", "solo=true")
    assert [row["variant"] for row in cli("stats", "solo", "--format", "json").json] == ["solo"] * 4


def test_the_audit_says_which_corrections_were_taken_back(cli):
    save("game.jsonl", typed("4 7", "fix bid ann 5", "undo", "fix bid bob 3").disk)
    corrections = [line for line in cli("audit", "game.jsonl").out.splitlines() if line.strip().startswith("Line")]
    assert ["taken back" in line for line in corrections] == [True, False]
