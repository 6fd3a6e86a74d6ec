"""Nothing lost, nothing twice."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from spades_log.web.requests import _COMMANDS
from spades_log.web.screens import GAME_SCREENS
from tests.helpers import SAMPLES


def events_of(kind, path="log.jsonl"):
    return [event for event in map(json.loads, Path(path).read_text().splitlines()) if event["type"] == kind]


def test_two_who_tap_the_same_card_enter_it_once(serve):
    server = serve("log.jsonl", "--players", "Ann,Bob")
    version = server.script().send("4 7").json["version"]
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda _: server.device().send("kh", status=None, version=version), range(6))
    assert sorted(answer.status for answer in answers) == [200, *[409] * 5]
    assert len(events_of("play")) == 1


@pytest.mark.slow
def test_a_tap_that_is_sent_again_is_written_once_even_after_a_kill(serve_process):
    server = serve_process("log.jsonl", "--players", "Ann,Bob")
    version = server.script().send("4", id="once", version=1).json["version"]
    assert server.script().send("4", id="once", version=1).json["version"] == version
    server.restart()
    assert server.script().send("4", id="once", version=1).json["version"] == version
    assert len(events_of("bid")) == 1


def test_a_tap_from_the_last_game_does_not_land_in_the_rematch(serve):
    script = serve("--players", "Ann,Bob").script()
    script.send("concede bob")
    ended = script.game
    script.send("rematch", id="again")
    rematch = script.game
    script.send("rematch", id="again", version=ended["version"])
    script.send("4", version=ended["version"], status=409)
    assert script.game == rematch and rematch["id"] != ended["id"]


def test_a_repeat_is_answered_by_the_game_that_was_the_default_then(serve):
    script = serve("--players", "Ann,Bob").script()
    taken = script.send("4", id="once", version=1).json
    script.start("Cat", "Dan")
    assert script.send("4", id="once", version=1).json == taken | {"said": []}


def test_an_answer_says_whether_its_sender_had_missed_a_move(serve):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    draw = {"do": "draw", "name": "Ann", "took": "first", "version": 1}
    assert ann.send(**draw, card="AS", other="2C").json["up_to_date"]
    assert [bob.send("4", id="once", version=1).json["up_to_date"] for _ in range(2)] == [True, True]
    assert not ann.send(**draw, card="KS", other="3C").json["up_to_date"]


def test_a_log_that_another_program_puts_back_goes_on_whole_beside_it(serve):
    server = serve("log.jsonl", "--players", "Ann,Bob")
    script, older = server.script(), Path("log.jsonl").read_bytes()
    script.send("4 7")
    Path("log.jsonl").write_bytes(older)
    script.send("tally ann 8", status=409)
    script.send("tally ann 8")
    server.args = []
    server.restart()
    assert script.game["totals"] == {"Ann": 71, "Bob": 41} and len(events_of("tally", "log-whole.jsonl")) == 1


def test_a_bad_request_gets_a_clear_4xx_and_changes_nothing(serve):
    script = serve("log.jsonl", "--players", "Ann,Bob").script()
    before = Path("log.jsonl").read_bytes()
    bodies = {
        400: [
            b"",
            b"{",
            b"[]",
            b"\xff",
            b"[" * 9000,
            '{"line":"4"}',
            '{"line":"4","id":"a"}',
            '{"id":"a","version":1}',
        ],
        413: [json.dumps({"line": "4" * 20_000, "id": "a", "version": 1})],
        422: [json.dumps({"line": line, "id": "a", "version": 1}) for line in ("kh", "14", "quit", "", "what?")],
    }
    for status, of_status in bodies.items():
        for body in of_status:
            answer = script.get("/api/moves", body)
            assert (answer.status, bool(answer.json["message"])) == (status, True), body
    assert Path("log.jsonl").read_bytes() == before


@pytest.mark.slow
def test_no_tap_or_address_breaks_the_server_or_the_log(serve, cli):
    rng, script = Random(1), serve("log.jsonl", "--players", "Ann,Bob,Cat,Dan", "--rule", "nil_exchange=2").device()
    names, cards = ["Ann", "Bob", "Dan", "Ann & Cat", "Zed"], ["KH", "AH", "2C", "3S", "BJ"]
    fields = {
        **dict.fromkeys(("name", "to", "text"), names),
        **dict.fromkeys(("card", "other"), cards),
        **dict.fromkeys(("hand", "trick", "bid", "points", "tricks"), (1, 1, 2, 4, 15)),
        **dict.fromkeys(("counts", "totals"), ({"Ann & Cat": 7}, {"Ann": 0}, {"Bob": 18})),
        **dict.fromkeys(("cards", "got"), (cards[:2], cards[2:4], cards)),
        "row": [{"Ann": {"bid": "4"}}, {name: {"bid": "5", "total": 50} for name in names[1:4]}],
        "rules": [{"target": 300}, {"solo": True}, {"target": []}],
        "confirmed": [True],
    }
    params = [
        "hand=1",
        "hand=9",
        "who=1",
        "who=5",
        "trick=1",
        "card=KH",
        "do=rest",
        "way=cards",
        "n=1&for=1",
        "blind=1",
    ]
    params += ["side=1", "first=KH", "took=first", "wrong=AH", "p=A&p=B", "rules={}", 'rules={"target":1}', "each=1"]
    statuses = set()
    for _ in range(400):
        tap = {field: rng.choice(values) for field, values in fields.items() if rng.random() < 0.75}
        statuses.add(script.send(do=rng.choice([*_COMMANDS, "bid", "play", "rematch"]), status=None, **tap).status)
        screen = rng.choice([*GAME_SCREENS, "new", "rules"])
        statuses.add(script.get(f"/screen/{screen}?{'&'.join(rng.sample(params, 5))}").status)
    assert statuses == {200, 404, 409, 422}
    assert cli("replay", "log.jsonl", "--html", "page.html")


def test_either_door_resumes_the_others_game_and_reports_run_meanwhile(serve_process, cli):
    cli("record", "--players", "Ann,Bob", stdin="4 7\ntally ann 8\n")
    server = serve_process()
    script, [game] = server.script(), cli("audit", "--json").json["games"]
    script.send(do="resume", text=game["id"])
    script.send("row 5 5 / 7 8")
    assert [script.get(path).status for path in ("/club", "/screen/recap", f"/replay?game={game['id']}")] == [200] * 3
    assert "Ann 121, Bob 112" in cli("audit").out and "Ann" in cli("stats", "bags").out
    server.process.send_signal(signal.SIGINT)
    assert "Saved in" in server.process.communicate()[1]
    log = next(Path("home/games").glob("*.jsonl"))
    assert "Hand 3" in cli("record", log, stdin="4\n").out


def test_a_game_is_asked_for_by_its_id_and_never_by_a_path(serve):
    script = serve().script()
    assert script.get(f"/replay?game={SAMPLES / 'clean.jsonl'}").status == 404
    script.send(do="resume", text=str(SAMPLES / "clean.jsonl"), status=422)


def test_a_log_that_another_program_adds_to_is_taken_up_again(serve):
    script = serve("log.jsonl", "--players", "Ann,Bob").script()
    script.send("4")
    with open("log.jsonl", "a") as log:
        log.write('{"type":"bid","player":"Ann","bid":7}\n')
    script.send("6", status=409)
    script.send("tally ann 8")
    assert script.game["totals"] == {"Ann": 71, "Bob": 41}


def test_the_same_command_goes_on_with_a_game_that_the_phones_have_changed(serve):
    server = serve("--players", "Ann,Bob", "--rule", "target=300")
    for line in ("4 7", "fix name Ann Zoe", "rule target=200"):
        server.script().send(line)
    before = server.script().game
    server.restart()
    assert server.script().game == before


@pytest.mark.parametrize(
    ("players", "loser", "winner"),
    [("Ann,Bob", "Ann", "Bob"), ("Ann,Bob", "Bob", "Ann"), ("Ann,Bob,Cat,Dan", "Ann & Cat", "Bob & Dan")],
)
def test_the_side_that_concedes_loses_whatever_the_score(serve, cli, players, loser, winner):
    device = serve("log.jsonl", "--players", players).device()
    device.send("row 7 8 / 4 5")
    device.send(do="concede", name=loser)
    [game] = cli("audit", "log.jsonl", "--json").json["games"]
    assert (list(game["totals"].values()), game["finished"], game["winner"]) == ([71, 41], True, winner)


def test_a_log_that_another_program_spoils_leaves_the_table_free_to_start_again(serve, home):
    script = serve("log.jsonl", "--players", "Ann,Bob").script()
    version = script.send("4 5").json["version"]
    with open("log.jsonl", "a") as log:
        log.write("hello\n")
    spoilt = Path("log.jsonl").read_bytes()
    script.send("kh", status=422)
    assert script.game["version"] >= version
    script.send(do="new", players=["Cat", "Dan"])
    script.send("4")
    assert (Path("log.jsonl").read_bytes(), len(list((home / "games").glob("*.jsonl")))) == (spoilt, 1)
