"""Ratings, verdicts, the recap and the club page."""

import re
import subprocess
import sys
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from statistics import mean

import pytest

from spades_log.log.dates import parse_typed_date
from spades_log.log.events import End
from tests.generators.clubs import as_csv, club_rows, club_season, recovery
from tests.helpers import FOUR, SAMPLES, first_hand, game_of, hand, save

NO_TABLE_SCROLLS = "[...document.querySelectorAll('.scrolls')].every(e => e.scrollWidth <= e.clientWidth)"


def results(*games):
    """Each is its players in seat order, and the first has won."""
    logs = [game_of(End(players[0]), players=players, name=f"game{at}") for at, players in enumerate(games)]
    return save("results.jsonl", *logs)


@pytest.mark.parametrize("members", [1, 2])
def test_ratings_recover_a_league_of_two_divisions_with_ranges_that_hold(members):
    correlations, covered = zip(*(recovery(seed, members) for seed in range(8)), strict=True)
    assert min(correlations) >= 0.9 and 0.9 <= mean(covered) <= 0.99


def test_a_win_over_a_strong_player_counts_for_more(cli):
    log = results(*[("Ann", "Bob")] * 6, ("Cat", "Ann"), ("Dan", "Bob"))
    rows = cli("stats", "ratings", log, "--format", "json").json
    assert list(rows[0]) == ["seats", "player", "games", "rating", "low", "high", "variant"]
    rating = {row["player"]: row["rating"] for row in rows}
    assert rating["Cat"] > rating["Dan"] > rating["Bob"] and round(mean(rating.values())) == 1500
    [just_cat] = cli("stats", "ratings", log, "--player", "cat", "--format", "json").json
    assert just_cat["rating"] == rating["Cat"]


def test_with_three_sides_the_winner_beats_both(cli):
    rows = cli("stats", "ratings", results(*[FOUR[:3]] * 5), "--format", "json").json
    assert rows[0]["player"] == "Ann" and rows[1]["rating"] == rows[2]["rating"] < 1500


def test_those_who_cannot_be_compared_are_named(cli):
    said = cli("stats", "ratings", results(("Ann", "Bob"), ("Cat", "Dan"), FOUR)).out
    assert "never met" in said and "always play together can't be told apart: Ann & Cat; Bob & Dan" in said


def test_a_tie_is_a_tie_and_a_few_games_are_too_few_to_tell(cli):
    assert "Ann and Bob tie for the best record" in cli("stats", results(("Ann", "Bob"), ("Bob", "Ann"))).out
    assert "too few to tell" in cli("stats", "ratings", results(("Ann", "Bob"))).out
    assert "Ann is rated highest, clearly ahead" in cli("stats", "ratings", results(*[("Ann", "Bob")] * 30)).out


@pytest.mark.parametrize(
    ("tries", "made", "words"),
    [
        (10, 9, "10 Nils, and made 9. The bonus wins about 80 points a try."),
        (10, 1, "10 Nils, and made 1. The bonus loses about 80 points a try."),
        (10, 6, "10 Nils, and made 6. The bonus wins about 20 points a try, which may be luck."),
        (10, 5, "10 Nils, and made 5. The bonus breaks even."),
        (1, 0, "one Nil, and lost it. That is too few to judge."),
        (2, 2, "2 Nils, and made both. That is too few to judge."),
    ],
)
def test_nils_are_judged_only_when_there_are_enough(cli, tries, made, words):
    games = [game_of(hand("B9 A0", Ann=0 if at < made else 1), name=f"game{at}") for at in range(tries)]
    assert f"Ann has tried {words}" in cli("stats", "nil", save("n.jsonl", *games)).out


def test_the_nil_report_opens_with_its_answer_and_tells_the_bonus_from_the_margin(cli):
    cli("import", SAMPLES / "club.csv")
    lines = cli("stats", "nil").out.splitlines()
    assert "90 Nils, and made 70" in lines[0] and len(lines) < 25 and "nil-breakers" in lines[-1]
    kim = cli("stats", "nil", "--player", "Kim").out
    assert (
        "wins about 57 points a try" in kim
        and "on average, and the other hands 8 points ahead" in kim
        and " pay" not in kim
    )
    headings = cli("stats", "nil", "--format", "csv").out.splitlines()[0]
    assert headings.endswith("points_per_attempt,variant,mean_margin,other_margin")


def test_the_league_table_has_everyone_and_a_long_table_has_every_row(cli):
    cli("import", SAMPLES / "club.csv")
    assert sum(" 16 " in line and "–" in line for line in cli("stats").out.splitlines()) == 12
    meetings = cli("stats", "head-to-head", "--format", "json").json
    assert sum("–" in line for line in cli("stats", "head-to-head").out.splitlines()) == len(meetings) > 100
    assert [line.split()[0] for line in cli("stats", "underbids").out.splitlines() if "bags more often" in line] == [
        "Dan"
    ]


def test_dates_in_words():
    friday = date(2026, 12, 25)
    days = [parse_typed_date(word, friday).day for word in ("Today", "yesterday", "friday", "Sat", "2026-12-01")]
    assert days == [25, 24, 25, 19, 1]


def begun(events, day, hour):
    return [replace(events[0], date=date(2026, 3, day), at=datetime(2026, 3, day, hour).astimezone()), *events[1:]]


def test_the_recap_takes_the_latest_evening_even_past_midnight(cli):
    comeback = [hand("B9 A8", Ann=4), hand("B1 A0", Ann=0), hand("B7 A6", Ann=10), hand("B7 A1", Ann=7)]
    games = [
        begun(game_of(End("Ann"), name="before"), 7, 20),
        begun(game_of(End("Ann"), name="early"), 14, 21),
        begun(game_of(comeback, End("Ann"), name="late"), 15, 1),
    ]
    save("games.jsonl", *games)
    lines = cli("recap", "games.jsonl").out.splitlines()
    assert lines[0] == "♠ Spades, Saturday 14 March 2026: 2 games"
    assert lines[-8:] == [
        "Best hand: Ann, +100.",
        "Nils: Ann made 1 of 1.",
        "Bag penalties: Ann −100; Bob −100.",
        "Comeback: Ann won from 170 behind.",
        "Streak: Ann has won 3 in a row.",
        "Table (won-drawn-lost, points ahead):",
        "1. Ann: 2-0-0, +128",
        "2. Bob: 0-0-2, -128",
    ]
    assert "3 games" in cli("recap", "games.jsonl", "--since", "2026-03-01").out
    assert "7 March" in cli("recap", "games.jsonl", "--until", "2026-03-13").out
    assert "no games yet" in cli("recap").out


@pytest.mark.slow
@pytest.mark.parametrize("width", [320, 1200])
def test_the_club_page_fits_needs_no_network_and_keeps_names_as_text(cli, browser, width):
    name = "<img src=x onerror=alert(1)>[b]\u202e"
    Path("club.csv").write_text(as_csv(club_rows(club_season(2, 18))).replace("Ann", name), encoding="utf-8")
    cli("import", "club.csv")
    cli("stats", "--html", "club.html")
    assert "\u202e" not in cli("recap").out and name[:-1] in cli("recap").out
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("club.html").absolute().as_uri())
    topics = ["Ratings", "Head to head", "Bids and bags", "Sandbagging", "Nils", "Recent games"]
    assert page.locator(".topics b").all_inner_texts() == topics
    assert page.locator("table:visible").count() == 1 and page.locator(".places a").count() == 12
    assert name[:-1] in page.inner_text("body")
    for title in [*topics, name[:-1]]:
        page.get_by_role("link", name=re.compile(f"^{re.escape(title)}")).click()
        assert page.locator("h1:visible").inner_text().startswith(title)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        if title != "Head to head":
            assert page.evaluate(NO_TABLE_SCROLLS)
        assert page.evaluate("[scrollY, document.body.offsetHeight < 1500]") == [0, True]
        page.get_by_role("link", name="Back").click()
    assert page.locator(".places").is_visible() and (len(requests), page.locator("img, script").count()) == (1, 0)


def test_sandbagging_is_the_coachs_word_in_the_terminal_and_on_the_page(cli):
    log = save("log.jsonl", first_hand(1))
    cli("load", log)
    cli("stats", "--html", "club.html")
    for text in (Path("club.html").read_text("utf-8"), cli("stats", "sandbagging").out):
        assert "1 game with cards is waiting for the coach. Run spades-log load --review" in text
        assert "two or more bags" in text and "below the cards" not in text and "clearly too low" not in text
    cli("load", log, "--review", "--deals", 50)
    cli("stats", "--html", "club.html")
    for text in (Path("club.html").read_text("utf-8"), cli("stats", "sandbagging").out):
        assert "Sandbagging is bidding below your cards" in text and "of 2 bids clearly too low" in text


def test_the_club_page_overwrites_only_a_page_of_ours(cli):
    Path("club.html").write_text("mine")
    cli("stats", "--html", "club.html", status=2)
    cli("stats", "--html", "club.html", "--force")
    assert "no games yet" in Path("club.html").read_text("utf-8")


@pytest.mark.parametrize(("words", "loads"), [("stats players", False), ("recap", False), ("stats ratings", True)])
def test_numpy_is_imported_only_where_it_is_used(words, loads):
    command = [sys.executable, "-X", "importtime", "-m", "spades_log", *words.split(), SAMPLES / "disputed.jsonl"]
    assert (" numpy\n" in subprocess.run(command, capture_output=True, text=True, check=True).stderr) == loads
