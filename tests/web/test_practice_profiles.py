"""Practice in the phones' profiles and lists, on the server and in the app."""

import json
import os
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from spades_log.collection.games import Collection
from spades_log.collection.home import this_home
from spades_log.web import summaries
from tests.generators.practice import Practising, practised
from tests.helpers import SAMPLES, save
from tests.store.test_practice_stats import a_pad
from tests.web.test_app_routes import ask, open_app  # noqa: F401
from tests.web.test_profiles import words_in

SENTENCE = "In practice {} gives up about 14 points a hand, down from 23 in the first 10 hands."


def improving(name):
    return [practised(*[20, 26] * 5, name=name), practised(*[12, 16] * 5, name=name, day="2026-03-09 20:00")]


def test_someone_who_has_only_practised_has_a_profile_everywhere(cli, serve, open_app):  # noqa: F811
    unfinished = Practising(name="<Zoe>").play(until=lambda turn: turn.standing.hands == 1)
    games, sentence = improving("<Zoe>"), SENTENCE.format("<Zoe>")
    cli("import", save("practice.jsonl", *games, unfinished.events))
    for flags in ([], ["--practice"]):
        said = cli("stats", "profile", "--player", "<zoe>", *flags).out
        assert sentence in said and "1 Mar 2026  ▆▆▇▇▄▄▄▄  9 Mar 2026" in said
    server = serve()
    on_the_server = [server.script().get(f"/screen/{name}").text for name in ("players", "profile?player=%3Czoe%3E")]
    server.stop()
    app = open_app()
    in_the_app = [ask(app, f"screen/{name}")["text"] for name in ("players", "profile?player=%3Czoe%3E")]
    for players, profile in (on_the_server, in_the_app):
        assert "<Zoe> 3 practice games" in words_in(players) and "bot" not in words_in(players)
        assert sentence in words_in(profile) and "<polyline" in profile and "<Zoe>" not in profile
        assert games[0][0].id in profile and unfinished.game.id not in profile
    assert "Nobody of that name" in ask(app, "screen/profile?player=Good+bot")["text"]


def test_a_members_practice_is_on_the_clubs_page_in_a_variant_that_the_club_does_not_play(cli, serve):
    cli("import", SAMPLES / "club.csv", save("practice.jsonl", *improving("dan"), practised(3, name="Zoe")))
    cli("stats", "--html", "club.html")
    page = words_in(Path("club.html").read_text())
    assert SENTENCE.format("Dan") in page and "Zoe" not in page
    assert "Dan 16 games · 2 practice games" in words_in(serve().script().get("/screen/players").text)
    assert "In practice" not in cli("stats", "profile", "--player", "Dan", "--since", "2026-04-01").out


def test_a_file_from_the_app_brings_them_whole(cli, open_app, monkeypatch, tmp_path):  # noqa: F811
    app, file = open_app(), Path(save("practice.jsonl", *improving("Zoe")))
    assert json.loads(app.answer("api/files", file.read_bytes()))["status"] == 200
    Path("sent.txt").write_text(ask(app, "save")["text"])
    assert Path("sent.txt").read_bytes() == file.read_bytes()
    monkeypatch.setenv("SPADES_LOG_HOME", str(tmp_path / "computer"))
    cli("import", "sent.txt")
    assert cli("stats", "games", "--format", "json").json == []
    assert SENTENCE.format("Zoe") in cli("stats", "profile").out


def test_many_crowd_out_no_pad_and_few_are_replayed(open_app, monkeypatch, home):  # noqa: F811
    (home / "games").mkdir(parents=True)
    save(home / "games/pad.jsonl", a_pad())
    opening, *rest = practised(5)
    for number in range(40):
        game = replace(opening, id=f"p{number}", at=opening.at + timedelta(minutes=number))
        # The oldest was taken up again last.
        changed = 1_000_000 + (number or 99)
        os.utime(save(home / f"games/p{number}.jsonl", [game, *rest]), (changed, changed))
    assert "pad" in [copy.game_id for copy in Collection(this_home()).contents().recent(5)]
    replays, read_game = [], summaries.read_game
    monkeypatch.setattr(summaries, "read_game", lambda raw: replays.append(raw) or read_game(raw))
    app = open_app()
    assert app._handlers.summaries.in_the_room() == [] and replays == []
    ask(app, "screen/players")
    listed = {game.id for game in app._handlers.summaries.recent(with_uncounted=True)}
    assert listed == {"pad", "p0", *(f"p{number}" for number in range(30, 40))} and len(replays) == len(listed)
