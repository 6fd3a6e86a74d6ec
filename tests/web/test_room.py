"""Many games on one server, and the collection as the phones see it."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pytest

from spades_log.collection.opening import open_collection
from spades_log.log import journal
from spades_log.log.writer import log_bytes
from spades_log.web import past_games
from spades_log.web.room import MAX_HELD_LOGS
from tests.helpers import FOUR, SAMPLES, TWO, game_of, hand, save
from tests.web.test_secrets import HEARTS, SPADES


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


@contextmanager
def full_disk(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        yield


@contextmanager
def stuck_in(monkeypatch, owner, function, request):
    """Send a request, and keep it at its first call of that function until the block ends. Give its future."""
    has_come, may_go_on, real = threading.Event(), threading.Event(), getattr(owner, function)

    def stuck(*args, **options):
        if not has_come.is_set():
            has_come.set()
            may_go_on.wait()
        return real(*args, **options)

    monkeypatch.setattr(owner, function, stuck)
    with ThreadPoolExecutor(1) as pool:
        try:
            answer = pool.submit(request)
            assert has_come.wait(60)
            yield answer
        finally:
            may_go_on.set()


def test_a_game_that_cannot_begin_changes_nothing(serve, home, monkeypatch, cli):
    script = serve().script()
    game_id = script.start(*TWO)
    files = sorted((home / "games").iterdir())
    with full_disk(monkeypatch):
        script.start(*TWO, status=507)
    assert sorted((home / "games").iterdir()) == files and script.game["id"] == game_id
    assert "Another spades-log" in cli("record", files[0], stdin="", status=2).err


def test_on_a_full_disk_a_delete_and_its_undoing_are_not_saved(serve, monkeypatch):
    script = serve().script()
    game_id = script.start(*TWO)
    with full_disk(monkeypatch):
        assert "could not be saved" in script.send(do="delete", game=game_id, status=507).json["message"]
    version = script.send("4", game=game_id).json["version"]
    script.send(do="delete", game=game_id)
    with full_disk(monkeypatch):
        script.send(do="bring-back", game=game_id, version=version, status=507)
    assert script.get(f"/api/game?game={game_id}").status == 404


def test_a_slow_disk_at_one_table_holds_up_no_other(serve, monkeypatch):
    script = serve().script()
    slow, quick = script.start(*TWO), script.start(*TWO)
    with stuck_in(monkeypatch, journal, "sync", lambda: script.send("4", game=slow)):
        script.send("4", game=quick)
        script.start(*TWO)
        assert "What does Bob bid?" in script.get(f"/screen/table?game={slow}").text
    assert script.of(slow)["next"] == "Ann to bid"


def test_a_stale_delete_is_refused(serve):
    script = serve("--players", "Ann,Bob").script()
    seen = script.game
    script.send("4")
    script.send(do="delete", game=seen["id"], version=seen["version"], status=409)
    script.send(do="delete", game=seen["id"], version=None, status=400)
    assert script.of(seen["id"])["next"] == "Ann to bid"


def test_a_delete_that_waits_for_an_import_holds_up_no_table_and_can_go_stale(serve, monkeypatch):
    server = serve()
    script, is_waiting = server.script(), threading.Event()
    own, other = script.start(*TWO), script.start("Cat", "Dan")
    writing = server.room.collection.writing
    monkeypatch.setattr(server.room.collection, "writing", lambda: is_waiting.set() or writing())
    with ThreadPoolExecutor(1) as pool, open_collection(print).writing():
        delete = pool.submit(script.send, do="delete", game=own, status=None)
        assert is_waiting.wait(60)
        for game_id in (other, own):
            script.send("4", game=game_id)
            assert script.get(f"/screen/table?game={game_id}").status == 200
        assert not delete.done()
    assert delete.result().status == 409 and script.of(own)["next"] == "Ann to bid"


def test_a_file_that_is_being_added_holds_up_no_table(serve, monkeypatch):
    script = serve().script()
    game_id = script.start("Cat", "Dan")
    file = Path(save("other.jsonl", game_of(hand("B4 A7", Ann=8)))).read_bytes()
    with stuck_in(monkeypatch, past_games, "add_log", lambda: script.get("/api/files", file)) as added:
        script.send("4", game=game_id)
        assert "What does Cat bid?" in script.get(f"/screen/table?game={game_id}").text
        script.start("Eve", "Fay")
    assert added.result().json["said"] == ["Added 1 game."]
    script.send("5", game=game_id)


def test_only_the_released_logs_are_let_go_and_their_phones_hear_what_was_written(serve, cli):
    server = serve()
    script, room, told = server.script(), server.room, []
    edited, other = (room.game(script.start(*TWO)) for _ in range(2))
    room.on_change = told.append
    with room.release_locks([edited.file]):
        assert room.held_files == {other.file}
        cli("record", edited.file, stdin="4\n")
    assert room.held_files == {edited.file, other.file} and told == [edited.id]
    assert script.of(edited.id)["next"] == "Ann to bid"


def test_a_version_from_before_a_log_was_rewritten_is_refused(serve):
    server = serve("--players", "Ann,Bob")
    script = server.script()
    taken = script.send("4").json
    file = server.room.game(taken["game"]).file
    with server.room.release_locks([file]):
        file.write_text(file.read_text().replace('"bid":4', '"bid":10'))
    script.send("3", game=taken["game"], version=taken["version"], status=409)
    script.send("3", game=taken["game"])


def test_a_log_of_two_games_in_the_home_is_one_log_by_any_path(serve, home):
    (home / "games").mkdir(parents=True)
    games = [Path(save("one.jsonl", game_of(hand("B4 A7", Ann=8), name=game_id))).read_text() for game_id in "ab"]
    (home / "games" / "both.jsonl").write_text("".join(games))
    script = serve("home/games/both.jsonl").script()
    for game_id in "aba":
        script.send("4", game=game_id)
    assert [script.of(game_id)["undo"] for game_id in "ab"] == ["Bob bids 4", "Ann bids 4"]


def test_past_the_limit_a_game_is_let_go_and_taken_up_again(serve):
    server = serve()
    first, *_ = (server.script().start(*TWO) for _ in range(MAX_HELD_LOGS + 5))
    assert len(server.room.held_files) == MAX_HELD_LOGS
    server.script().send("4", game=first)


def test_the_last_releases_state_file_resumes_its_game_with_its_versions(serve, home):
    home.mkdir()
    file = Path(save("old.jsonl", game_of(hand("B4 A7", Ann=8)))).absolute()
    state = {
        "file": str(file),
        "game_id": "test",
        "started_for": "Wanted(names=None, options={})",
        "next_epoch": 4,
        "games": {"test": {"epoch": 3, "first_epoch": 2, "way": "tricks"}},
    }
    (home / "serve.json").write_text(json.dumps(state))
    script, events = serve().script(), len(file.read_text().splitlines())
    script.send("4 5", game="test", version=1_000_000 + events, status=409)
    script.send("4 5", version=3_000_000 + events)
    assert "Who won trick 1?" in script.get("/screen/table").text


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


def test_a_file_that_is_cut_off_is_added_with_a_warning_and_a_longer_one_updates_a_game_in_play(serve):
    ann = serve("--players", "Ann,Bob").device()
    game_id = ann.send("row 7 8 / 4 5").json["game"]
    longer = ann.get(f"/save?game={game_id}").text.encode() + log_bytes(hand("A7 B4", Ann=8)[1:])
    added = ann.get("/api/files", longer + log_bytes(game_of(hand("B4 A7", Ann=8)))[:-9]).json
    assert added["said"] == ["Added 1 game. Brought 1 game up to date."] and "cut off" in added["warnings"][0]
    ann.send("undo", game=game_id)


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
    assert "Which is your table?" in serve().device().get("/screen/table?game=").text
