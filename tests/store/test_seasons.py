"""Seasons: starting them, the reports and pages that follow them, and the settings that keep them."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

import spades_log as sl
from spades_log.collection.home import aliases, seasons
from spades_log.collection.importing.settings import merge_settings
from spades_log.errors import SpadesError
from spades_log.game.league import SeatResult, league_table
from spades_log.game.seasons import Season, season_named
from spades_log.log.events import End
from spades_log.views.sentences.reports.results import league_leaders
from tests.helpers import game_of, save

SEASONS = '[seasons]\n"Autumn <2025>" = 2025-09-01\nSpring = 2025-03-01\nLater = 2999-01-01\n'


def won_by(winner, name, day=None, at=None):
    header, end = game_of(End(winner), players=(winner, "Zed"), name=name, date=day)
    return [replace(header, at=at), end]


def write_settings(home, text):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(text)


@pytest.fixture(scope="module")
def club_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seasons")
    (folder / "games").mkdir()
    write_settings(folder, SEASONS)
    save(
        folder / "games" / "all.jsonl",
        won_by("Early", "before", date(2025, 2, 28)),
        won_by("Sue", "first-day", date(2025, 3, 1)),
        won_by("Owl", "small-hours", at=datetime.fromisoformat("2025-09-01T00:40:00+02:00")),
        won_by("Ann", "current", date(2025, 9, 1)),
        won_by("Undated", "undated"),
    )
    return folder


@pytest.fixture
def club(club_folder, monkeypatch):
    monkeypatch.setenv("SPADES_LOG_HOME", str(club_folder))
    return club_folder


def winners(rows):
    return {row["player"] for row in rows} - {"Zed"}


EVERYONE = {"Early", "Sue", "Owl", "Ann", "Undated"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", {"Ann"}),
        ("league", {"Ann"}),
        ("league --season ALL", EVERYONE),
        ("league --until 2025-03-01", {"Early", "Sue"}),
        ("ratings", EVERYONE),
        ("ratings --season spring", {"Sue", "Owl"}),
        ("league --season spring --since 2025-03-02", {"Owl"}),
    ],
)
def test_the_standings_and_the_league_are_of_the_current_season_unless_told_otherwise(cli, club, words, expected):
    assert winners(cli("stats", *words.split(), "--format", "json").json) == expected


def test_a_report_says_its_season_and_what_is_left_out(cli, club):
    said = "Season: Autumn <2025>, 1 Sep 2025 to 31 Dec 2998. For every game: --season all\n"
    assert cli("stats").out.startswith("Ann has the best") and said in cli("stats").out
    assert cli("stats", "--format", "csv").err == said + "Games with no date are left out (1).\n"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--season later", "No game has been played in this season.\nSeason: Later, from 1 Jan 2999. For every game"),
        ("nil --player Sue", "No bids were recorded in these games, so there is nothing to count."),
    ],
)
def test_an_empty_report_gives_the_true_reason(cli, club, words, said):
    assert cli("stats", *words.split()).out.startswith(said)


def test_a_word_that_is_no_path_is_not_taken_for_an_empty_home(cli, club):
    assert "Use --player sue" in cli("stats", "profile", "sue", status=2).err
    missing = cli("stats", "profile", "gone.jsonl", status=2)
    assert "no such file" in missing.err and not missing.out


def test_paths_and_python_count_every_season_unless_one_is_named(cli, club):
    assert winners(cli("stats", club / "games", "--format", "json").json) == EVERYONE
    assert winners(sl.report("league")) == EVERYONE
    assert winners(sl.report("league", season="Spring")) == {"Sue", "Owl"}


def test_the_list_has_each_seasons_days_and_games(cli, club):
    assert [tuple(row.values()) for row in cli("season", "--format", "json").json] == [
        ("Spring", "2025-03-01", "2025-08-31", 2, False),
        ("Autumn <2025>", "2025-09-01", "2998-12-31", 1, True),
        ("Later", "2999-01-01", None, 0, False),
    ]
    said = cli("season").out
    assert re.search(r"Autumn.* current\n+Later.* to come", said)
    assert said.endswith("1 game came before the first season.\n1 game with no date is in no season.\n")


def test_the_leagues_page_and_the_clubs_name_their_season_as_text(cli, club):
    cli("stats", "league", "--by", "rate", "--html", "league.html")
    cli("stats", "--html", "club.html")
    league, whole = Path("league.html").read_text(), Path("club.html").read_text()
    assert "<h1>Autumn &lt;2025&gt;</h1>" in league and "100%</b>" in league and "share of games won" in league
    assert re.findall("<bdi>(.*?)</bdi>", league) == ["Ann", "Zed"]
    assert "Autumn &lt;2025&gt;" in whole and "Ann" in whole and "Sue" not in whole
    assert "Leave out the report" in cli("stats", "bags", "--html", "bags.html", status=2).err


def test_a_season_is_started_and_removed_and_the_rest_of_the_settings_stay(cli, home):
    own = '# Mine\n[aliases]\nRob = "Bob"'
    write_settings(home, own)
    name = 'St. Ann\'s "big" one'
    assert "has started" in cli("season", "start", name).out
    [started] = seasons()
    assert started.name == name and date.today() - started.first_day <= timedelta(days=1)
    said = cli("season", "start", " Far ", "off ", "--date", "2999-01-01").out
    assert "will start on" in said and "over a year from now" in said
    assert "as part of St. Ann" in cli("season", "remove", "far", "off").out
    assert seasons() == [started] and aliases() == {"rob": "Bob"}
    assert (home / "settings.toml").read_text().startswith(own)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["start", "SPRING"], "already a season 'Spring'"),
        (["start", "Other", "--date", "2025-03-01"], "'Spring' already starts on 2025-03-01"),
        (["start", "All"], "means every game"),
        (["start", " "], "1 to 60 characters"),
        (["start", "a\x1b[2J"], "1 to 60 characters"),
        (["start", "Other", "--date", "soon"], "is not a date"),
        (["remove", "Sprnig"], "Did you mean Spring?"),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(cli, home, words, said):
    write_settings(home, SEASONS)
    assert said in cli("season", *words, status=2).err
    assert (home / "settings.toml").read_text() == SEASONS


def test_an_unknown_season_gets_the_nearest_names():
    known = [Season(name, date.min) for name in ("Autumn 2025", "Autumn 2026", "Spring")]
    with pytest.raises(SpadesError, match=r"Did you mean Autumn 2025 or Autumn 2026\?"):
        season_named("autumn", known)
    with pytest.raises(SpadesError, match="You have Autumn 2025, Autumn 2026 and Spring"):
        season_named("xyz", known)
    with pytest.raises(SpadesError, match="none has been started"):
        season_named("xyz", [])


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('Winter = "December"', "needs its first day"),
        ("Winter = 2025-12-01T20:00:00", "needs its first day"),
        ("spring = 2026-03-01", "already a season"),
        ("Winter = 2025-03-01", "already starts on"),
    ],
)
def test_a_mistake_in_the_settings_is_named_with_its_file(cli, home, line, said):
    write_settings(home, SEASONS + line)
    error = cli("stats", status=2).err
    assert said in error and "settings.toml" in error


@pytest.mark.parametrize(
    ("theirs_win", "expected"),
    [
        (False, {"Spring": "03-01", "Summer": "06-01", "Autumn <2025>": "09-01", "Later": "01-01"}),
        (True, {"spring": "03-08", "Summer": "06-01", "Fall": "09-01", "Later": "01-01"}),
    ],
)
def test_two_homes_seasons_merge_and_those_that_clash_are_kept_aside(theirs_win, expected):
    theirs = "[seasons]\nspring = 2025-03-08\nSummer = 2025-06-01\nFall = 2025-09-01\n"
    merged = merge_settings(SEASONS, theirs, theirs_win)
    assert {season.name: f"{season.first_day:%m-%d}" for season in seasons(merged.text)} == expected
    assert (merged.added, merged.conflicts) == (["seasons.Summer"], ["seasons.Spring", "seasons.Fall"])
    assert merged.overruled == (SEASONS if theirs_win else theirs)


def test_a_backup_brings_its_seasons(cli, club, home, monkeypatch):
    cli("backup", "club.zip")
    monkeypatch.setenv("SPADES_LOG_HOME", str(home))
    write_settings(home, "[seasons]\nFall = 2025-09-01\n")
    said = " ".join(cli("import", "club.zip").out.split())
    assert "the season Spring" in said and "You differ on the season Autumn <2025>" in said
    assert [season.name for season in seasons()] == ["Spring", "Fall", "Later"]


def test_by_rate_counts_a_draw_as_half_and_parts_equal_rates_by_wins():
    records = {"Often": "WWWLLL", "Seldom": "WW", "Once": "W", "Drawer": "WD"}
    results = [
        SeatResult(f"{player}{at}", player, player, letter == "W", letter == "D", 0, 0)
        for player, letters in records.items()
        for at, letter in enumerate(letters)
    ]
    assert [row.player for row in league_table(results, "rate")] == ["Seldom", "Once", "Drawer", "Often"]


@pytest.mark.parametrize(
    ("games", "by", "said"),
    [
        ("AB1 BC9 AD1 BD9", "wins", "A leads on head to head, level on wins with B."),
        ("AC9 BC1", "wins", "A leads on points ahead, level on wins with B."),
        ("AB5 AB1 BA1 BD9 CD1 CD1 EF1", "wins", "A leads on head to head, level on wins with C and B."),
        ("AC1 AC1 BC9", "rate", "A leads on wins, level on the share won with B. That rests on few games."),
        (
            "ZA1 AB1 AB1 AB1 BA1",
            "rate",
            "Z leads, with 1 win in 1 game. That rests on few games. "
            "Among the regulars, who have 3 games or more, A is best, with 3 wins in 5 games.",
        ),
    ],
)
def test_the_leagues_answer_says_what_the_lead_rests_on(games, by, said):
    results = []
    for at, (winner, loser, margin) in enumerate(games.split()):
        results.append(SeatResult(str(at), winner, winner, True, False, int(margin), 0))
        results.append(SeatResult(str(at), loser, loser, False, False, 0, int(margin)))
    assert " ".join(league_leaders([row._asdict() for row in league_table(results, by)], by=by)) == said
