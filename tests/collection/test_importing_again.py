"""The same sheet, imported all season, never doubles a game and never drops one."""

import shutil
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.generators.clubs import as_csv, club_rows, club_season
from tests.helpers import ROOT
from tests.sheets.test_import import CLEAN, HEADER, dated

RESULTS = "Date,Team 1,Team 2,Score 1,Score 2\n"
NIGHT = "2026-09-03,Ann & Cat,Bob & Dan,516,335\n2026-09-03,Ann & Bob,Cat & Dan,420,505\n"


@pytest.fixture
def take(cli):
    def imported(content, *flags, status=0):
        Path("club.csv").write_text(content)
        run = cli("import", "club.csv", *flags, status=status)
        return run.out + run.err

    return imported


@pytest.fixture
def stored(cli):
    def scores():
        run = cli("stats", "games", "--format", "json")
        assert not run.err
        return sorted(game["score"] for game in run.json)

    return scores


def test_what_changed_comes_before_how_the_sheet_was_read(take):
    sheet = "Thursday cards\n" + RESULTS + NIGHT
    first, again = take(sheet), take(sheet.replace("516", "526"))
    assert first.index("Thursday cards") < first.index("Games: 2 new.")
    assert again.startswith("Games: 1 unchanged, 1 corrected.\nCorrected: ") and "Thursday cards" in again


def test_unchanged_corrected_and_new_are_counted_and_the_earlier_lines_are_kept(take, stored, home, cli):
    season = club_season(1, 9)
    take(as_csv(club_rows(season[:6])))
    before = stored()
    rows = club_rows(season)
    rows[1][5] = rows[2][5] = 1
    said = take(as_csv(rows))
    assert "5 unchanged, 1 corrected, 3 new" in said and "hands 1 and 2" in said
    assert len(stored()) == 9 == len(cli("audit", home / "games", "--json", status=1).json["games"])
    [earlier] = cli("audit", home / "replaced", "--json").json["games"]
    assert " to ".join(map(str, earlier["totals"].values())) in before
    assert "6 unchanged" not in take(as_csv(club_rows(season[:6]))) and set(before) < set(stored())


@pytest.mark.slow
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 10**6))
def test_whatever_is_done_to_the_sheet_each_game_counts_once(take, stored, home, seed):
    shutil.rmtree(home, ignore_errors=True)
    rng, season, spelling, seen = Random(seed), club_season(seed, 12), "Ann", set()
    for _ in range(4):
        start = rng.choice([0, 0, 6])
        numbers = range(start, rng.randint(start + 1, 12))
        spelling = rng.choice([spelling, "Anne", "Annie"])
        rows = club_rows([season[number] for number in numbers])
        for row in rng.sample(rows[1:], 2):
            row[rng.choice([8, 13])] += 10
        take(as_csv(rows).replace("Ann", spelling))
        seen.update(numbers)
        assert len(stored()) == len(seen)


@pytest.mark.parametrize(
    ("edited", "word"),
    [
        (CLEAN + "5,4,4,-39,9,9,262\n", "1 extended"),
        (CLEAN.replace("Ann", "Anne"), "Ann is now Anne"),
        (CLEAN.replace("1,7,8", "1,6,8").replace("4,5,4,-", "4,6,4,-"), "1 corrected"),
        (dated("2026-03-14"), "the date"),
        (CLEAN[: CLEAN.index("4,5,4,-79")], "1 hand fewer"),
    ],
)
def test_an_edited_game_takes_its_earlier_selfs_place(take, stored, edited, word):
    take(CLEAN)
    stored()
    assert word in take(edited) and len(stored()) == 1
    assert "1 unchanged" in take(edited)


def test_a_game_that_had_only_its_first_bids_is_extended(take, stored):
    take(HEADER + "1,7,,,4,,\n")
    assert "1 extended" in take(CLEAN) and stored() == ["-79 to 172"]


def test_next_weeks_games_saved_over_the_file_are_new_and_the_old_ones_stay(take, stored):
    take(RESULTS + NIGHT)
    said = take(RESULTS + NIGHT.replace("09-03", "09-10"))
    assert "2 new" in said and said.count("No longer read") == 2 and len(stored()) == 4


def test_games_on_different_dates_pair_only_if_every_hand_is_the_same(take, stored):
    take(dated("2026-03-14"))
    assert "1 corrected" in take(dated("2026-03-21"))
    assert "1 new" in take(dated("2026-03-28").replace("4,5,4,-79", "4,6,4,-89")) and len(stored()) == 2


def test_two_games_between_the_same_players_on_one_night_are_two(take, stored):
    take(RESULTS + NIGHT)
    assert "2 unchanged, 1 new" in take(RESULTS + NIGHT + NIGHT.splitlines()[0]) and len(stored()) == 3
    [one, other] = [game._replace(sides=[("Ann", "Cat"), ("Bob", "Dan")]) for game in club_season(5, 2)]
    for game in (one, other):
        hands = [[side._replace(nil_by=None, nil_tricks=None) for side in hand] for hand in game.hands]
        assert "1 new" in take(as_csv(club_rows([game._replace(day=game.day + timedelta(1), hands=hands)])))


def test_a_corrected_result_and_a_respelled_name(take, stored):
    take(RESULTS + NIGHT)
    assert "1 unchanged, 1 corrected" in take(RESULTS + NIGHT.replace("335", "353"))
    assert "2 corrected" in take(RESULTS + NIGHT.replace("335", "353").replace("Cat", "Kat"))
    assert stored() == ["420 to 505", "516 to 353"]


@pytest.mark.parametrize(("flag", "count"), [("--replace", 2), ("--keep-both", 3)])
def test_where_it_cannot_tell_it_writes_nothing_and_names_the_flags(take, stored, flag, count):
    take(RESULTS + NIGHT)
    changed = RESULTS + NIGHT.replace("516,335", "300,510")
    assert flag in take(changed, status=2) and stored() == ["420 to 505", "516 to 335"]
    take(changed, flag)
    assert len(stored()) == count and "2 unchanged" in take(changed)


def test_an_amendment_outlasts_an_unchanged_sheet_and_is_never_overwritten_unasked(take, stored, cli):
    take(CLEAN)
    cli("amend", "hand", "4", "bid", "ann", "4")
    assert "1 unchanged" in take(CLEAN) and stored() == ["11 to 172"]
    changed = CLEAN.replace("4,5,4,-79", "4,3,4,2")
    assert "amended here" in take(changed, status=2)
    assert "1 unchanged" in take(changed, "--keep-amended") and stored() == ["11 to 172"]
    assert "1 corrected" in take(changed, "--replace") and stored() == ["2 to 172"]


def test_a_date_given_for_undated_games_does_not_move_the_old_ones(take, cli):
    take(CLEAN, "--date", "2026-03-14")
    assert "1 unchanged" in take(CLEAN, "--date", "2026-03-21")
    assert cli("stats", "games", "--format", "json").json[0]["date"] == "2026-03-14"


def test_a_removed_game_stays_out(take, stored, cli):
    take(CLEAN)
    cli("remove", cli("stats", "games", "--format", "json").json[0]["game_id"])
    assert "you removed it" in take(CLEAN) and stored() == []


def test_a_game_that_was_loaded_from_out_is_paired_too(take, stored, cli):
    take(CLEAN, "--out", "mine.jsonl")
    cli("load", "mine.jsonl")
    assert "1 corrected" in take(CLEAN.replace("1,7,8", "1,8,8")) and stored() == ["-70 to 172"]


def test_a_game_that_the_first_release_imported_is_paired(take, cli, home):
    shutil.copytree(ROOT / "tests/released/55b22e3/games", home / "games")
    assert "Games: 1 unchanged" in take((ROOT / "samples/sheet.csv").read_text())


def test_the_pads_result_stands_only_with_as_agreed_and_later_imports_keep_it(take, cli):
    sheet = HEADER.replace("\n", ",Ann bags\n") + "Start,,,450,,,0,9\n1,6,7,511,5,6,51,\n"
    assert "--as-agreed" in take(sheet) and cli("stats", "games", "--format", "json").json[0]["winner"] is None
    take(sheet, "--as-agreed")
    assert "1 unchanged" in take(sheet)
    [game] = cli("audit", "--json", status=1).json["games"]
    assert game["winner"] == "Ann" and "too early" in game["consequence"]


def test_one_shared_total_in_another_sheet_is_asked_about(take):
    take(RESULTS + "2026-03-01,Ann,Bob,510,320\n")
    assert "--keep-both" in take(RESULTS + "2026-03-01,Ann,Bob,510,140\n", status=2)


def test_a_name_and_a_score_corrected_together(take, stored):
    take(RESULTS + NIGHT + "2026-09-03,Eve,Fay,510,320\n")
    assert "1 corrected" in take(RESULTS + NIGHT + "2026-09-03,Evie,Fay,510,330\n") and len(stored()) == 3


def test_a_whole_game_never_gives_way_to_a_fragment_unasked(take, stored):
    take(CLEAN)
    assert "--replace" in take(CLEAN[: CLEAN.index("3,BN")], status=2) and stored() == ["-79 to 172"]


def test_a_corrected_game_keeps_its_place_in_the_evening(take, cli):
    night = "".join(f"2026-03-01,Ann,Bob,{scores}\n" for scores in ("510,320", "100,500", "520,310", "530,300"))
    for sheet in (night, night.replace("320", "325")):
        take(RESULTS + sheet)
        assert cli("stats", "players", "--format", "json").json[0]["streak_now"] == 2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ann,Bob,2,1", "Cat,Ann,2,1"),
        ("Dan & Eve,Jan & Sam,500,320", "Ian & Gus,Pam & Lee,500,320"),
        ("Ann,Bob,500,320", "Ann,Cat,500,320"),
    ],
)
def test_other_people_with_the_same_scores_make_another_game(take, stored, first, second):
    for result in (first, second):
        assert "1 new" in take(f"{RESULTS}2026-09-03,{result}\n")
    assert len(stored()) == 2


def test_one_undated_result_with_two_dates_is_two_games(take, stored):
    for day in ("2026-09-03", "2026-09-10", "2026-09-10"):
        take("Team 1,Team 2,Score 1,Score 2\nAnn,Bob,510,320\n", "--date", day)
    assert len(stored()) == 2


def test_a_rematch_with_the_same_score_is_another_game(take, stored):
    rounds = "2026-05-07,1,Eve & Gus,Fay & Hal,505,260\n2026-05-07,2,Gus & Eve,Hal & Fay,505,260\n"
    for _ in range(2):
        take(f"Date,Round,Team 1,Team 2,Score 1,Score 2\n{rounds}")
        assert len(stored()) == 2


def test_names_that_change_places_in_the_header_are_said_to_reverse_the_result(take, stored):
    rows = "2026-09-03,516,335\n2026-09-10,420,505\n"
    take(f"Date,Ann score,Bob score\n{rows}")
    assert "result is reversed" in take(f"Date,Bob score,Ann score\n{rows}")
    assert len(stored()) == 2
