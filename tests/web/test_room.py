"""Many games on one server, and the collection as the phones see it."""

import json
import threading
from datetime import date
from pathlib import Path

import pytest

from spades_log.collection.opening import open_collection
from spades_log.recorder.session import ANY_GAME
from spades_log.web.handlers import Handlers
from spades_log.web.params import Params
from spades_log.web.room import MAX_OPEN_GAMES, Room
from spades_log.web.saved_state import StateFile
from tests.helpers import FOUR, SAMPLES, TWO, game_of, hand, save
from tests.web.test_secrets import HEARTS, SPADES


@pytest.fixture
def handlers(home):
    with Room(open_collection(print), StateFile(home / "serve.json", print), print) as room:
        room.begin(ANY_GAME, None)
        yield Handlers(room, {})


def start(handlers, tap="a"):
    return handlers.start(json.dumps({"id": tap, "players": TWO}))


def move(handlers, game_id, line):
    version = handlers.game(game_id, None).body["version"]
    return handlers.move(
        json.dumps({"id": f"{version} {line}", "game": game_id, "version": version, "line": line}), None
    )


@pytest.mark.parametrize("file", [[], ["log.jsonl"]], ids=["a file each", "one file"])
def test_a_move_in_one_game_never_makes_anothers_version_stale(serve, cli, file):
    server = serve(*file)
    script = server.script()
    first = script.start(*TWO)
    version = script.of(first)["version"]
    second = script.start("Cat", "Dan", rules={"target": 70})
    script.send("row 7 8 / 4 5")
    script.send("4", version=version, status=409)
    script.send("row 5 5 / 7 8", game=first, version=version)
    listed = script.get("/api/games").json["games"]
    assert {game["id"]: (game["totals"], game["finished"], game["version"]) for game in listed} == {
        first: ({"Ann": 50, "Bob": 71}, False, script.of(first)["version"]),
        second: ({"Cat": 71, "Dan": 41}, True, script.game["version"]),
    }
    server.restart()
    assert script.get("/api/games").json["games"] == listed and script.game["id"] == second
    script.send("fix tally cat 6", game=second)
    assert [game["totals"] for game in cli("audit", *(file or ["home/games"]), "--json").json["games"]] == [
        {"Ann": 50, "Bob": 71},
        {"Cat": -70, "Dan": 43},
    ]


def test_a_game_that_is_the_default_again_has_still_changed_for_a_script_that_names_none(serve):
    script = serve().script()
    first = script.start(*TWO)
    version = script.game["version"]
    script.start("Cat", "Dan")
    script.send(do="resume", text=first)
    script.send("4", version=version, status=409)
    script.send("4", version=version, game=first)


def test_an_unknown_game_is_not_found_and_a_browser_gets_a_page(serve):
    script = serve("--players", "Ann,Bob").script()
    assert [script.get(f"/api/{route}?game=nope").status for route in ("game", "events")] == [404, 404]
    script.send("4", game="nope", version=1, status=404)
    for path in ("/replay?game=nope", "/nowhere"):
        answer = script.get(path)
        assert answer.status == 404 and "‹ The table" in answer.text and "home" not in answer.text


@pytest.mark.slow
def test_the_same_id_starts_the_same_game_even_if_the_kill_came_before_it_was_noted(serve_process, home):
    server = serve_process()
    game_id = server.script().start(*TWO, id="once")
    server.stop()
    (home / "serve.json").unlink()
    server.start()
    assert server.script().start(*TWO, id="once") == game_id == server.script().game["id"]
    assert len(list((home / "games").glob("*.jsonl"))) == 1


def test_a_game_that_cannot_begin_changes_nothing(handlers, home, monkeypatch, cli):
    game_id = start(handlers).body["game"]
    files = sorted((home / "games").iterdir())

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert start(handlers, "b").status == 507
    assert sorted((home / "games").iterdir()) == files and handlers.game(None, None).body["id"] == game_id
    assert "Another spades-log" in cli("record", files[0], stdin="", status=2).err


def test_a_slow_disk_at_one_table_holds_up_no_other(handlers, monkeypatch):
    slow, quick = (start(handlers, tap).body["game"] for tap in "ab")
    is_writing, may_go_on = threading.Event(), threading.Event()

    def sync(_):
        if threading.current_thread() is writer:
            is_writing.set()
            may_go_on.wait()

    monkeypatch.setattr("spades_log.log.journal.sync", sync)
    writer = threading.Thread(target=move, args=(handlers, slow, "4"), daemon=True)
    writer.start()
    is_writing.wait()
    assert move(handlers, quick, "4").status == start(handlers, "c").status == 200
    assert "What does Bob bid?" in handlers.screen("table", Params([("game", slow)]), None).html
    may_go_on.set()
    writer.join()
    assert handlers.game(slow, None).body["next"] == "Ann to bid"


def test_past_the_limit_a_game_is_let_go_and_taken_up_again(handlers):
    first, *_ = (start(handlers, str(number)).body["game"] for number in range(MAX_OPEN_GAMES + 5))
    assert len(handlers.room.held_files) == MAX_OPEN_GAMES
    assert move(handlers, first, "4").status == 200


def test_a_command_for_another_hand_is_refused(serve):
    script = serve("--players", "Ann,Bob").script()
    script.send("row 7 8 / 4 5", hand=1)
    assert "hand 1" in script.send("row 7 8 / 4 5", hand=1, status=409).json["message"]
    script.send("5 5 kh", hand=2)
    script.send("renege ann", hand=1)
    assert script.game["totals"] == {"Ann": -70, "Bob": 41}


def test_everyone_who_asks_for_the_rematch_gets_the_same_and_the_old_game_can_be_corrected(serve):
    server = serve("--players", "Ann,Bob", "--rule", "target=70")
    ann, bob = server.device(), server.device()
    old = ann.send("row 7 8 / 4 5").json["game"]
    rematch = ann.send(do="rematch", game=old).json["game"]
    assert "Join the rematch" in bob.get(f"/screen/table?game={old}").text
    assert bob.send(do="rematch", game=old).json["game"] == rematch != old
    bob.send(do="fix-tally", hand=1, counts={"Ann": 6}, game=old)
    assert not bob.of(old)["finished"] and bob.game["id"] == rematch


def test_two_servers_on_one_home_leave_each_other_alone(serve):
    first = serve("--players", "Ann,Bob")
    second = serve("--new-key")
    assert second.script().game["id"] is None and second.key != first.key
    second.script().start("Cat", "Dan")
    first.script().send("4")
    first.script().start("Eve", "Fay")
    keys = {second.key}
    for server in (first, second):
        server.stop()
    for server in (second, first):
        server.args = [arg for arg in server.args if arg != "--new-key"]
        server.start()
        keys.add(server.key)
    assert [server.script().game["players"] for server in (first, second)] == [["Eve", "Fay"], ["Cat", "Dan"]]
    assert len(keys) == 1


def test_the_key_and_the_game_of_an_earlier_release_are_kept(serve, home):
    home.mkdir()
    file = Path(save("old.jsonl", game_of(hand("B4 A7", Ann=8)))).absolute()
    state = {
        "key": "ab" * 16,
        "port": None,
        "file": str(file),
        "game_id": "test",
        "base_version": 7,
        "earlier_taps": [],
    }
    (home / "serve.json").write_text(json.dumps(state))
    server = serve()
    assert server.key == "ab" * 16 and server.script().send("4").json["game"] == "test"


def test_a_team_whose_name_would_be_too_long_is_refused_at_the_start(serve):
    serve().script().start(*(name * 20 for name in FOUR), status=422)


def test_loaded_and_removed_games_are_as_the_terminal_has_them(serve, cli):
    cli("load", SAMPLES / "season.jsonl")
    gone, kept, *_ = (game["game_id"] for game in cli("stats", "games", "--format", "json").json[::-1])
    script = serve(save("log.jsonl", game_of(hand("B4 A7", Ann=8), date=date(2026, 12, 1)))).script()
    assert script.get(f"/api/game?game={gone}").status == 200
    cli("remove", gone)
    club, past = script.get("/club").text, script.get("/screen/past").text
    assert [(kept in page, gone in page) for page in (club, past)] == [(True, False)] * 2 and "game=test" in club
    assert script.get(f"/api/game?game={gone}").status == 404


def test_a_bare_result_can_be_corrected(serve, cli):
    Path("sheet.csv").write_text("Date,Team 1,Team 2,Score 1,Score 2\n2026-09-03,Eve,Fay,516,335\n")
    cli("import", "sheet.csv")
    [game] = cli("stats", "games", "--format", "json").json
    script = serve().script()
    script.send(do="fix-result", totals={"Fay": 535}, game=game["game_id"])
    assert script.of(game["game_id"])["winner"] == "Fay"
    cli("amend", "result", "eve", "616")
    assert script.of(game["game_id"])["totals"] == {"Eve": 616, "Fay": 535}


def test_a_saved_file_has_no_hidden_card(serve):
    server = serve("--players", "Ann,Bob")
    ann = server.device()
    game_id = ann.send("row 7 8 / 4 5").json["game"]
    ann.send(do="holds", name="Ann", cards=SPADES)
    saved = ann.get(f"/save?game={game_id}").text
    assert '"tally"' in saved and '"AS"' not in saved
    assert ann.get("/api/files", saved).json["said"] == ["1 game was here already."]
    assert ann.get("/api/files", "Ann,Bob").status == 422
    ann.send("4")


def test_all_are_told_while_a_hand_whose_cards_were_on_show_is_open_again(serve):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    game_id = bob.send(do="holds", name="Bob", cards=HEARTS).json["game"]
    for line in ("4 7", "won ann", "rest ann", "undo"):
        ann.send(line)
    assert "on show" not in bob.get("/screen/table").text
    ann.send("rest ann")
    assert ann.get(f"/replay?game={game_id}").status == 200
    for _ in range(2):
        ann.send("undo")
        assert "on show" in bob.get("/screen/table").text
    server.restart()
    assert "on show" in bob.get("/screen/table").text
    ann.send("tally ann 13")
    bob.send(do="holds", name="Bob", cards=HEARTS)
    assert "on show" not in bob.get("/screen/table").text


def test_a_game_begun_last_week_is_in_tonights_recap(serve, cli, home):
    opening = {"type": "game", "format": 1, "id": "old-game", "players": TWO, "at": "2026-03-05T20:00:00Z"}
    Path("old.jsonl").write_text(json.dumps(opening))
    cli("import", "old.jsonl")
    cli("record", "--players", "Cat,Dan", stdin="row 7 8 / 4 5\n")
    script = serve().script()
    script.send("row 7 8 / 4 5", game="old-game")
    script.send("concede bob", game="old-game")
    for recap in (script.get("/screen/recap?game=old-game").text, cli("recap").out):
        assert "Ann beat Bob" in recap and "Cat v Dan" in recap and "March" not in recap


def test_a_move_for_a_hand_that_is_not_there_goes_to_no_other(serve):
    script = serve("--players", "Ann,Bob").script()
    script.send("4 7")
    assert "no hand 9" in script.send("renege ann", hand=9, status=422).json["message"]


def test_a_phone_is_not_put_at_another_servers_table(serve):
    serve("--players", "Ann,Bob").script().send("4")
    assert "Pick your table" in serve().device().get("/screen/table?game=").text
