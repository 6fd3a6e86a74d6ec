"""What a profile says, from plain rows."""

import re
from collections import Counter
from datetime import date

import pytest

from spades_log.profile.career import CareerGame, CoachedGame
from spades_log.profile.profiles import ProfileRows, profiles
from tests.generators.clubs import MEMBERS
from tests.generators.habits import always, season_rows, sound, until_mid_season

TWO, FOUR = MEMBERS[:2], MEMBERS[:4]
CLAIMS = {"too_low", "too_high", "better", "worse"}


def told(rows):
    return {profile.player: {line.question: line for line in profile.lines} for profile in profiles(rows)}


def game(number, player, result="won", **figures):
    about = CareerGame("two", player, str(number), date(2026, 1, 1 + number), "{}", player, result, *[0] * 14)
    return about._replace(**figures)


def against_bob(*anns, coached=()):
    """Each is the figures of one of Ann's games."""
    rows = []
    for number, figures in enumerate(anns):
        own = game(number, "Ann", **figures)
        rows += [own, game(number, "Bob", "lost" if own.result == "won" else "won", day=own.day)]
    return told(ProfileRows(rows, {}, coached))


@pytest.mark.parametrize(("names", "seats"), [(TWO, 2), (FOUR, 4)])
@pytest.mark.parametrize(("tricks", "verdict", "advice"), [(1.5, "too_high", "one less"), (-2, "too_low", "one more")])
def test_a_bad_habit_comes_first_with_what_to_do_and_is_nobody_elses(names, seats, tricks, verdict, advice):
    rows = season_rows(1, names, seats, always("Ann", tricks))
    first = profiles(rows)[0].lines[0]
    assert (first.question, first.verdict) == ("bidding", verdict)
    assert re.fullmatch(rf"Ann bids too \w+\. When in doubt, bid {advice}: .* about \d+ points a hand\.", first.text)
    assert told(rows)["Ann"]["bags"].verdict == ("costly" if verdict == "too_low" else "harmless")
    assert {told(rows)[name]["bidding"].verdict for name in names[1:]} == {"about_right"}


def test_two_who_always_play_together_are_told_as_a_team():
    said = told(season_rows(1, FOUR, 4, always("Ann", 1.5), keep_partners=True))
    assert said["Ann"]["bidding"].text == said["Cat"]["bidding"].text
    assert said["Cat"]["bidding"].verdict == "too_high"
    assert said["Cat"]["bidding"].answer == "Ann and Cat bid too high as a team."
    assert said["Bob"]["bidding"].answer == "Bob and Dan bid about right."
    assert said["Bob"]["record"].answer.endswith("all with Dan and against Ann and Cat.")


def test_one_who_has_stopped_is_getting_better_and_is_not_told_to_stop_again():
    said = told(season_rows(1, TWO, 2, until_mid_season("Ann", 1.5)))
    assert (said["Ann"]["form"].verdict, said["Bob"]["form"].verdict) == ("better", "unknown")
    assert said["Ann"]["form"].answer == "Ann is getting better against Bob."
    assert said["Ann"]["bidding"].answer == "Ann no longer bids too high."
    assert said["Ann"]["bidding"].verdict == "about_right"


def test_one_who_has_started_a_bad_habit_is_doing_worse():
    said = told(season_rows(1, FOUR, 4, lambda player, past: 1.5 if player == "Ann" and past >= 0.5 else 0))
    assert [said[name]["form"].verdict for name in FOUR] == ["worse", "unknown", "unknown", "unknown"]


def test_a_few_games_give_no_verdict_and_say_how_many_more_are_needed():
    said = told(season_rows(1, TWO, 2, sound, games=2))["Ann"]
    assert said["form"].detail == "It needs about 8 more games."
    assert said["bidding"].verdict == "unknown" and re.search(r"It needs about \d+ more games", said["bidding"].text)


def test_a_change_of_scoring_is_no_change_of_form_but_a_change_of_target_hides_none():
    def form(later_rules):
        earlier = [{"hands": 10, "points": 300 + number % 2 * 50} for number in range(10)]
        later = [{"hands": 10, "points": 600 + number % 2 * 50, "rules": later_rules} for number in range(10)]
        return against_bob(*earlier, *later)["Ann"]["form"].verdict

    assert (form('{"nil": 200}'), form('{"target": 300, "hands": 8}')) == ("unknown", "better")


def test_where_only_results_were_kept_form_goes_by_wins_and_needs_dates():
    results = [{"result": "won" if number in (3, *range(12, 24)) else "lost"} for number in range(24)]
    assert against_bob(*results)["Ann"]["form"].text == (
        "Ann is getting better against Bob. Ann won 12 of the last 12 games, up from 1 of the 12 before."
    )
    undated = against_bob(*(result | {"day": None} for result in results))["Ann"]["form"]
    assert (undated.verdict, undated.detail) == ("unknown", "It needs about 10 more games with a date.")


@pytest.mark.parametrize(
    ("tries", "made", "verdict", "words"),
    [
        (0, 0, "none", "Ann has not bid Nil in 100 hands."),
        (1, 0, "unknown", "Ann has tried one Nil, and lost it. That is too few to judge: it needs about 9 more games."),
        (20, 11, "mixed", "The bonus wins about 10 points a try, which may be luck."),
        (20, 17, "mostly_made", "With 17 of 20 made, the bonus wins about 70 points a try."),
        (20, 3, "mostly_lost", "Bid Nil only with safer cards."),
    ],
)
def test_the_count_says_how_nils_went_and_never_that_they_were_good(tries, made, verdict, words):
    figures = {"hands": 100, "nils": tries, "nils_made": made, "nil_points": 100 * (2 * made - tries)}
    line = against_bob(figures)["Ann"]["nil"]
    assert line.verdict == verdict and words in line.text and "good bid" not in line.text


def test_the_coach_adds_sandbagging_and_nils_passed_up():
    def said(**found):
        coached = CoachedGame("two", "Ann", "0", 30, 0, 0, 0, 0)._replace(**found)
        return against_bob({"hands": 30}, coached=[coached])

    assert "sandbagging" not in said()["Bob"]
    assert [said(low_bids=low)["Ann"]["sandbagging"].verdict for low in (1, 7, 15)] == ["seldom", "unknown", "often"]
    assert said(nils_passed_up=3)["Ann"]["nil"].answer == "Ann should bid Nil more often."
    assert said(nils=4, good_nils=1)["Ann"]["nil"].verdict == "too_risky"
    assert said(nils_passed_up=1)["Ann"]["nil"].verdict == "none"


def test_the_record_names_the_best_partner_and_the_hardest_opponent():
    rows = []
    for number, (winners, losers) in enumerate([["AB", "CD"]] * 3 + [["CD", "AB"]] + [["BD", "AC"]] * 2):
        for side, result in ((winners, "won"), (losers, "lost")):
            rows += [game(number, name, result, variant="partners", side=side) for name in side]
    assert told(ProfileRows(rows, {}))["A"]["record"].text == (
        "A has won 3 of 6 games. Best partner so far: B, with 3 wins in 4. "
        "Hardest opponent so far: B, who won 2 of their 2 games."
    )


def test_a_habit_that_was_given_up_late_or_by_a_team_is_withdrawn_but_not_without_dates():
    rows = season_rows(1, FOUR, 4, lambda player, past: 2 if player == "Ann" and past < 0.6 else 0, keep_partners=True)
    assert told(rows)["Cat"]["bidding"].answer == "Ann and Cat no longer bid too high as a team."
    undated = rows._replace(games=[each._replace(day=None) for each in rows.games])
    assert told(undated)["Cat"]["bidding"].verdict == "too_high"


def test_sets_that_a_pad_hides_are_no_proof_of_sound_bidding():
    rows = season_rows(1, TWO, 2, sound)
    assert told(rows)["Ann"]["bidding"].verdict == "about_right"
    line = told(rows._replace(games=[each._replace(unpriced_sets=2) for each in rows.games]))["Ann"]["bidding"]
    assert (line.verdict, line.answer) == ("unknown", "Ann's bidding can't be judged without the tricks.")


def test_form_follows_the_latest_scoring_and_says_when_it_leaves_later_games_out():
    def form(later_games):
        earlier = [{"hands": 10, "points": 100 + 30 * number} for number in range(16)]
        later = [{"hands": 10, "points": 500 - 40 * number, "rules": '{"nil": 50}'} for number in range(later_games)]
        return against_bob(*earlier, *later)["Ann"]["form"]

    assert form(12).verdict == "worse"
    assert form(3).detail.endswith("That leaves out 3 later games under other house rules.")


def test_nobody_is_told_to_avoid_a_nil_that_the_rules_force():
    line = against_bob({"hands": 40, "nils": 20, "nils_made": 2, "rules": '{"bidding": "suicide"}'})["Ann"]["nil"]
    assert line.verdict == "unknown" and "safer" not in line.text


def test_with_only_results_one_line_says_what_is_lacking():
    [ann, _] = profiles(ProfileRows([game(0, "Ann"), game(0, "Bob", "lost")], {}))
    assert [line.question for line in ann.lines_to_show] == ["record", "bidding", "form"] and len(ann.lines) == 5


@pytest.mark.slow
@pytest.mark.parametrize(("names", "seats"), [(TWO, 2), (FOUR, 4)])
def test_the_verdicts_meet_their_targets_in_simulated_seasons(names, seats):
    wanted = [(always("Ann", 1.5), "too_high", 0.9), (always("Ann", -2), "too_low", 0.9)]
    wanted += [(until_mid_season("Ann", tricks), "better", 0.8) for tricks in (1.5, -2)]
    seasons, wrong = range(15), Counter()
    for number, (habit, verdict, share) in enumerate(wanted):
        right = 0
        for seed in seasons:
            said = told(season_rows(100 * number + seed, names, seats, habit))
            right += verdict in {line.verdict for line in said.pop("Ann").values()}
            wrong.update(line.verdict for lines in said.values() for line in lines.values() if line.verdict in CLAIMS)
        assert right >= share * len(seasons)
    assert max(wrong.values(), default=0) < 0.05 * len(wanted) * len(seasons) * (len(names) - 1)
