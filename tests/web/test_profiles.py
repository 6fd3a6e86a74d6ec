"""A profile in the terminal, on the phones and in the app, and that all give the same words."""

import html
import json
import re
from pathlib import Path

from spades_log.collection.database import home_database
from spades_log.log.events import End
from spades_log.store.stats import Scope, profiles_in
from spades_log.web import summaries
from tests.generators.habits import always, season_file, until_mid_season
from tests.generators.practice import Practising, practised
from tests.helpers import FOUR, SAMPLES, game_of, hand, save, simulated, typed
from tests.web.test_app_routes import ask, open_app  # noqa: F401


def words_in(page):
    return html.unescape(" ".join(re.sub(r"<[^>]+>", " ", page).split()))


def test_the_replay_and_the_database_give_the_same_profiles(cli, open_app):  # noqa: F811
    season_file(Path("season.jsonl"), 1, ["Ann", "BOB"], 2, until_mid_season("Ann", 1.5), games=16)
    with_a_substitute = typed(
        "3 3 nil 4", "tally bob 9 dan 0", "sub eve for cat", "3 3 3 3", "tally us 7", players=FOUR
    )
    others = [
        with_a_substitute.disk,
        game_of(End("Annie"), players=("Annie", "Bob"), name="a result"),
        game_of(hand("B4 A7", Ann=8), name="unfinished"),
        simulated(1, 3, ["hands=3"]),
        simulated(2, 4, ["hands=3", "first_hand=itself", "blind_bid=6"]),
        # The later game comes first, and one has only some of its hands judged.
        practised(*[4, 6] * 6, day="2026-03-02 20:00", name="Annie"),
        practised(*[20, 26] * 5, hands=11, name="ann"),
        practised(7.5, seats=3, name="BOB"),
        practised(3, 9, seats=4, name="Zoe"),
        Practising(name="Zoe").play(until=lambda turn: turn.question == "play").events,
    ]
    cli("import", "season.jsonl", save("others.jsonl", *others), SAMPLES / "club.csv", SAMPLES / "in-doubt.csv")
    cli("people", "merge", "Annie", "Ann")
    with home_database(print) as connection:
        stored = profiles_in(connection, Scope(aliases={"annie": "Ann"}))
    of_the_app = open_app()._handlers.summaries
    replayed = [each for name in dict.fromkeys(each.player for each in stored) for each in of_the_app.profiles_of(name)]
    assert replayed == stored and any(line.trend for each in stored for line in each.lines)
    assert {(each.player, each.variant) for each in stored if each.practice_games} == {
        ("Ann", "two"),
        ("Bob", "three"),
        ("Zoe", "partners"),
        ("Zoe", "two"),
    }
    assert "In practice Ann gives up about 5 points a hand, down from 21 in the first 11 hands." in [
        line.text for each in stored for line in each.lines
    ]
    assert {each.variant for each in stored} == {"two", "three", "partners"}
    assert {each.player for each in stored} & {"Eve", "Bob", "BOB", "Annie"} == {"Eve", "Bob"}


def test_the_command_the_reports_and_the_pages_say_the_same(cli, serve):
    def habit(player, past):
        return 2.5 - 1.5 * past if player == "<Maria>" else 0

    cli("import", season_file(Path("season.jsonl"), 1, ["<Maria>", "Tom"], 2, habit, games=30))
    rows = cli("stats", "profile", "--format", "json").json
    assert {(row["player"], row["variant"], row["question"]) for row in rows} == {
        (player, "two", question)
        for player in ("<Maria>", "Tom")
        for question in ("record", "bidding", "bags", "nil", "form")
    }
    marias = {row["question"]: row for row in rows if row["player"] == "<Maria>"}
    assert [marias[each]["verdict"] for each in ("bidding", "form", "record")] == ["too_high", "better", None]
    assert cli("stats", "bid-costs").out.startswith(marias["bidding"]["text"])
    assert cli("stats", "trend").out.startswith(marias["form"]["text"])
    cli("stats", "--html", "club.html")
    phone = serve().script()
    screen = phone.get("/screen/profile?player=%3Cmaria%3E").text
    assert "<Maria>" not in screen and "replay?game=game-29" in screen and "<polyline" in screen
    shown = [
        cli("stats", "profile", "--player", "<maria>").out,
        words_in(screen),
        words_in(Path("club.html").read_text()),
    ]
    assert all(row["text"] in text for row in marias.values() for text in shown)
    assert "#profile?player=Tom" in phone.get("/screen/players").text
    assert "Nobody of that name" in phone.get("/screen/profile?player=Tim").text
    assert "Did you mean Tom?" in cli("stats", "profile", "--player", "Tim", status=2).err


def test_the_app_replays_no_game_again_until_it_is_updated(open_app, monkeypatch, home):  # noqa: F811
    def profile(app):
        return ask(app, "screen/profile?player=Ann")["text"]

    first = open_app()
    file = season_file(Path("season.jsonl"), 1, ["Ann", "Bob"], 2, always("Ann", 2), games=6)
    assert json.loads(first.answer("api/files", file.read_bytes()))["status"] == 200
    cache, before = home / "summaries.cache", profile(first)
    assert "Ann bids too high." in before and [first.save_cache(), first.save_cache()] == [True, False]
    first.close()
    replays, read_game = [], summaries.read_game
    monkeypatch.setattr(summaries, "read_game", lambda raw: replays.append(raw) or read_game(raw))
    saved = cache.read_bytes()
    for data, expected in ((saved, 0), (b"another version" + saved, 6), (saved[:-100], 6)):
        cache.write_bytes(data)
        replays.clear()
        app = open_app()
        assert profile(app) == before and len(replays) == expected
        app.close()
    assert [app.drop_cache(), app.drop_cache()] == [True, False] and not cache.exists()


def test_a_report_withdraws_a_habit_as_the_profile_does_and_a_filter_empties_no_seat(cli):
    log = season_file(Path("season.jsonl"), 1, FOUR, 4, until_mid_season("Ann", 2), games=24)
    assert cli("stats", "bid-costs", log, "--player", "Ann").out.startswith("Ann no longer bids too high.")
    rows = cli("stats", "profile", log, "--opponent", "Bob", "--until", "2026-01-08", "--format", "json").json
    records = [row["text"] for row in rows if row["question"] == "record"]
    assert len(records) == 2 and all(re.search(r"against \w+ and \w+\.$", text) for text in records)


def test_nobody_is_told_to_change_a_bid_that_the_rules_force(cli):
    log = save("mirror.jsonl", simulated(1, 4, ["bidding=mirror", "hands=2"]))
    assert cli("stats", "profile", log).out.count("The house rules have left no other bid to compare.") == 4
