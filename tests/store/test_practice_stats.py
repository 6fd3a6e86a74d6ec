"""Practice games count under --practice alone, and travel whole."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

import spades_log as sl
from spades_log.collection.home import this_home
from spades_log.game.setup import setup_for
from spades_log.practice.start import names_at_practice
from spades_log.recorder.new_game import new_game_event
from spades_log.store.report import all_reports
from tests.generators.practice import practised
from tests.helpers import SAMPLES, game_of, hand, save

BOTS = ("Good bot", "West", "North", "East")


def a_pad():
    opening, *rest = game_of(hand("B4 A7", Ann=8), name="pad")
    return [replace(opening, format=4, uncounted="pad"), *rest]


def listed(cli, *flags):
    return {row["game_id"] for row in cli("stats", "games", "--format", "json", *flags).json}


@pytest.fixture(scope="module")
def games():
    return [practised(10, 20), practised(5, seats=4, name="Dan", day="2026-03-02 20:00")]


def ids(games):
    return {game[0].id for game in games}


def test_they_change_no_report_and_no_list(cli, games):
    def everything():
        reports = {name: sl.report(name) for name in all_reports()}
        reports["profile"] = [row for row in reports["profile"] if row["question"] != "practice"]
        cli("stats", "league", "--html", "league.html", "--force")
        return reports, cli("people").out, cli("recap").out, cli("stats").out, Path("league.html").read_text()

    cli("import", SAMPLES / "club.csv")
    before = everything()
    cli("import", save("practice.jsonl", *games))
    assert everything() == before
    cli("stats", "--html", "club.html")
    assert not any(bot in Path("club.html").read_text() for bot in BOTS)
    assert "Good bot" not in cli("stats", "--player", "Good boy", status=2).err
    assert "Nobody named" in cli("stats", "profile", "--player", "Good bot", status=2).err


def test_every_report_counts_them_alone(cli, games):
    cli("import", save("practice.jsonl", *games))
    alone = {name: sl.report(name, practice=True) for name in all_reports()}
    cli("import", SAMPLES / "club.csv", save("pad.jsonl", a_pad()))
    assert {name: sl.report(name, practice=True) for name in all_reports()} == alone
    assert {row["player"] for row in alone["standings"]} == {"Ann", "Dan", *BOTS}
    assert listed(cli, "--practice") == ids(games)
    assert listed(cli, "--uncounted") - listed(cli) == {"pad"}
    query = cli("stats", "games", "--practice", "--show-sql").out
    assert {row["game_id"] for row in cli("sql", "--format", "json", "--", query).json} == ids(games)
    assert "This counts only practice games." in cli("stats", "--practice").out
    for report in ([], ["league"]):
        cli("stats", *report, "--practice", "--html", "page.html", "--force")
        page = Path("page.html").read_text()
        assert "Good bot" in page and "only practice games" in page and "Gus" not in page
    assert "not both" in cli("stats", "--practice", "--uncounted", status=2).err
    with pytest.raises(sl.SpadesError, match="Give practice or uncounted, not both"):
        sl.report("games", practice=True, uncounted=True)


def test_the_current_season_does_not_narrow_them(cli, games):
    cli("import", save("practice.jsonl", *games))
    cli("season", "start", "Summer", "--date", "2026-06-01")
    assert "Good bot" in cli("stats", "league", "--practice").out
    assert "No practice game has been played in this season." in cli("stats", "--practice", "--season", "Summer").out


def test_an_empty_answer_says_what_to_do(cli, games):
    assert cli("stats", "--practice").out == "No practice games yet. Play one: spades-log play\n"
    assert cli("stats", "--practice", SAMPLES / "couple.jsonl").out == "These files hold no practice games.\n"
    cli("import", save("practice.jsonl", *games))
    for flags in ([], ["--uncounted"]):
        assert cli("stats", *flags).out == "There are only practice games here. To count them, add --practice.\n"
    assert "only practice games. To count those, add --practice." in cli("stats", "--player", "Ann", status=2).err
    with pytest.raises(sl.SpadesError, match="give practice=True"):
        sl.report("bags", player="Ann")
    assert "'Bob' has played a practice game" in cli("stats", "--practice", "--player", "Bob", status=2).err
    assert "No game fits" in cli("stats", "--practice", "--seats", "3").out
    cli("import", save("pad.jsonl", a_pad()))
    said = cli("stats").out
    assert "--practice" in said and "--uncounted" in said


def test_the_coach_reviews_the_person_in_them_and_no_bot(cli):
    cli("import", save("practice.jsonl", practised(10)))
    assert "1 game with cards is waiting" in cli("stats", "mistakes", "--practice").out
    cli("load", "--review", "--deals", "50")
    assert {row["player"] for row in sl.report("mistakes", practice=True)} == {"Ann"}
    assert sl.report("mistakes") == []


@pytest.mark.parametrize("way", ["backup", "export"])
def test_they_travel_whole_and_twins_stay_two_games(cli, monkeypatch, tmp_path, way):
    twins = [practised(10, 20), practised(10, 20)]
    assert twins[0][1:] == twins[1][1:]
    for number, game in enumerate(twins):
        assert cli("import", save(f"{number}.jsonl", game)).out == "Games: 1 new.\n"
    profile = sl.report("profile")
    cli(*(["backup", "away.zip"] if way == "backup" else ["export", "--format", "jsonl", "--out", "away"]))
    monkeypatch.setenv("SPADES_LOG_HOME", str(tmp_path / "other"))
    cli("import", "away.zip" if way == "backup" else "away")
    assert (listed(cli), listed(cli, "--practice"), sl.report("profile")) == (set(), ids(twins), profile)
    for number, game in enumerate(twins):
        assert (tmp_path / "other/games" / f"{game[0].id}.jsonl").read_bytes() == Path(f"{number}.jsonl").read_bytes()


@pytest.mark.parametrize("flags", [[], ["--keep-both"]])
def test_one_is_never_taken_for_a_sheets_result(cli, games, flags):
    cli("import", save("practice.jsonl", games[0]))
    totals = sl.read_games("practice.jsonl")[0].totals
    Path("results.csv").write_text(f"Date,Ann,Good bot\n2026-03-01,{totals['Ann']},{totals['Good bot']}\n")
    cli("import", "results.csv", *flags)
    [result] = listed(cli)
    assert result.startswith("sheet-") and listed(cli, "--practice") == ids(games[:1])
    assert games[0][0].id not in this_home().catalog.read_text()


def test_an_id_is_long_enough_for_a_day_of_them_on_several_phones():
    setup, now = setup_for(names_at_practice("Ann", 2, "good"), {}), datetime.now()
    # With a table's four digits, about seventeen of these would be repeats.
    assert len({new_game_event(setup, now, uncounted="practice").id for _ in range(1500)}) >= 1499
