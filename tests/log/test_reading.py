import io
import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from spades_log import audit_report
from spades_log.errors import SpadesError
from spades_log.log.dates import AmbiguousDate, parse_date
from spades_log.log.events import Amend, BidEvent, Game, NewHand, Note
from spades_log.log.reader import parse_line, parse_lines, read_game
from spades_log.log.split import split_games
from spades_log.log.writer import event_line, log_bytes
from spades_log.referee.judge import judge
from tests.helpers import ROOT, SAMPLES, bids, codes, game_of, hand, judged, placed, simulated, started

CLEAN = log_bytes(game_of(hand("B4 A7", Ann=8), Note("Zoë\u2028says hi"))).decode()
EVENTS = [json.loads(line) for line in CLEAN.split("\n") if line]
GAME, HAND = CLEAN.split("\n")[:2]


def read(data):
    return [read_game(raw).events for raw in split_games(io.BytesIO(data), "log")]


def report(tmp_path, text):
    (tmp_path / "log.jsonl").write_bytes(text if isinstance(text, bytes) else text.encode())
    return audit_report("log.jsonl")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\n \n\n").encode(),
        CLEAN.rstrip().encode(),
        json.dumps(EVENTS).encode(),
        json.dumps(EVENTS, indent=2, sort_keys=True).encode("utf-16"),
        CLEAN.replace(":4", ':"4"').replace(":7", ":7.0").replace('"hand"', '" Hand"').encode(),
    ],
)
def test_a_log_saved_another_way_reads_the_same(data):
    assert read(data) == read(CLEAN.encode())


def test_loose_spellings_of_cards_bids_and_names():
    assert parse_line('{"type":"play","player":" bob ","card":"10♥"}'.encode()).card == "TH"
    assert parse_line(b'{"type":"bid","player":"Bob","bid":"Nil"}').bid == 0
    assert codes(judged(NewHand(), BidEvent(player="ZOE\u0308", bid=4), players=("Ann", "Zoë"))) == []


@given(st.integers(1, 40), st.sampled_from([2, 4]))
def test_writing_then_reading_a_game_changes_nothing(number, seats):
    assert read(log_bytes(simulated(number, seats))) == [simulated(number, seats)]


@given(st.text(), st.datetimes(timezones=st.just(UTC)))
def test_writing_then_reading_any_text_changes_nothing(text, at):
    event = Amend(2, (Note(text),), text, at=at, meta={"type": "game", text: [1.5, None]})
    assert read(log_bytes(game_of(NewHand(), event))) == [game_of(NewHand(), event)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("not json", "not valid JSON"),
        ("[1]", "JSON object"),
        ('{"type":"nte","text":"game"}', "Did you mean note"),
        ('{"type":"bids","players":"Ann","bid":3}', "Did you mean bid"),
        ('{"type":"ply"}', "Did you mean play"),
        ('{"player":"Bob"}', 'no "type"'),
        ('{"type":"play","player":"Bob","crad":"2H"}', "Did you mean card"),
        ('{"type":"play","player":"Bob"}', 'needs "card"'),
        ('{"type":"play","player":"Bob","card":"1H"}', "not a card"),
        ('{"type":"play","player":"Bob","card":"2H","card":"3H"}', "twice"),
        ('{"type":"draw","player":"Bob","kept":"2H","kept":null}', "twice"),
        ('{"type":"play","player":"B\\u001bob","card":"2H"}', "control characters"),
        ('{"type":"bid","player":"Bob","bid":true}', "whole number"),
        ('{"type":"bid","player":"Bob","bid":7.5}', "whole number"),
        ('{"type":"bid","player":"Bob","bid":14}', "13"),
        ('{"type":"bid","player":"Bob","bid":NaN}', "NaN"),
        ('{"type":"bid","bid":4}', '"player"'),
        ('{"type":"tally","tricks":{"Ann":6,"ann":7}}', "twice"),
        ('{"type":"score","totals":{"Ann":1000001}}', "1000000"),
        ('{"type":"deal","player":"Bob","cards":["2H"]}', "exactly 13"),
        ('{"type":"hand","at":"noon"}', "time such as"),
        ('{"type":"play","player":"Bob","card":"2H","at":"1773518400"}', "time such as"),
        ('{"type":"play","player":"Bob","card":"2H","at":"2026-03-14","at":"2026-03-15"}', "twice"),
        ('{"type":"note","text":"\\ud800"}', "cannot be read"),
        ('{"type":"hand"}{"type":"hand"}', "two things"),
        pytest.param('{"type":"note","text":"' + "x" * 200_000 + '"}', "64 KiB", id="long"),
        pytest.param('{"type":"hand","meta":{"a":' + "[" * 40 + "]" * 40 + "}}", "32 levels", id="deep"),
        pytest.param("[" * 30_000, "32 levels", id="deeper"),
        pytest.param('{"type":"bid","player":"Bob","bid":' + "9" * 9000 + "}", "far too long", id="huge"),
        ('{"type":"amend","replaces":3,"events":[]}', "earlier one"),
        ('{"type":"amend","replaces":1,"events":[]}', "same id and players"),
        ('{"type":"amend","replaces":2,"events":[' + GAME + "]}", "only event 1"),
        ('{"type":"amend","replaces":2,"events":[{"type":"amend","replaces":2,"events":[]}]}', "another amend"),
    ],
)
def test_a_bad_line_is_named_and_the_other_games_read(tmp_path, line, words):
    result = report(tmp_path, f"{GAME}\n{HAND}\n{line}\n{CLEAN}")
    [error] = result["errors"]
    assert (error["file"], error["line"], len(result["games"])) == ("log.jsonl", 3, 1)
    assert words in error["message"]


@pytest.mark.parametrize(
    "damaged", [GAME[:-9], GAME[:11], GAME[5:], GAME.replace("game", "gmae"), GAME.replace(":1", ":5")]
)
def test_a_damaged_game_line_never_joins_the_game_before(tmp_path, damaged):
    result = report(tmp_path, CLEAN + CLEAN.replace(GAME, damaged))
    assert ([len(game["hands"]) for game in result["games"]], [error["line"] for error in result["errors"]]) == (
        [1],
        [7],
    )


def test_a_newer_format_asks_for_a_newer_program(tmp_path):
    assert "newer spades-log" in report(tmp_path, GAME.replace(":1", ':5,"new":1') + "\n")["errors"][0]["message"]


def test_a_cut_off_last_line_is_only_a_warning(tmp_path):
    result = report(tmp_path, CLEAN.encode() + '{"type":"note","text":"ë'.encode()[:-1])
    assert (len(result["games"]), result["errors"], result["warnings"][0]["line"]) == (1, [], 7)


def test_an_array_gives_each_event_its_own_line(tmp_path):
    text = json.dumps([*EVENTS[:3], {"type": "bid"}], indent=1)
    assert report(tmp_path, text)["errors"][0]["line"] == text[: text.rindex("{")].count("\n") + 1


def test_a_game_past_the_limit_is_refused_and_the_next_reads(tmp_path):
    result = report(tmp_path, GAME + f"\n{HAND}" * 100_000 + f"\n{CLEAN}")
    assert (len(result["games"]), result["errors"][0]["line"]) == (1, 100_001)


def test_line_numbers_hold_across_a_large_crlf_file(tmp_path):
    text = (CLEAN * 3000 + "oops\n").replace("\n", "\r\n")
    assert [error["line"] for error in report(tmp_path, text)["errors"]] == [18_001]


def test_the_last_amend_wins_and_carries_its_findings():
    record = judged(started(), Amend(4, ()), Amend(4, tuple(bids("A7 A8"))))
    assert (placed(record), record.timeline.numbers[record.findings[0].event_index]) == ([("bad_bid", 6)], 6)


def test_the_rules_can_be_amended():
    corrected = Game(1, "test", ("Ann", "Bob"), rules={"set": "zero"})
    assert judged(hand("B4 A9", Ann=8), Amend(1, (corrected,))).standing.totals == (0, 41)


@pytest.mark.parametrize(
    "text",
    ["2026-03-14", "14/3/26", "3/14/2026", "14.03.2026", "Sat, 14 Mar 2026", "March 14th, 2026", "2026-03-14T20:00"],
)
def test_dates_as_people_write_them(text):
    assert parse_date(text) == date(2026, 3, 14)


def test_a_date_that_could_be_two_days_is_never_guessed():
    with pytest.raises(AmbiguousDate):
        parse_date("3/4/26")


def test_the_samples_fit_the_schema_and_misshapen_events_do_not():
    schema = json.loads((ROOT / "schemas/event.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    lines = {line for sample in SAMPLES.glob("*.jsonl") for line in sample.read_bytes().splitlines()}
    lines.add(event_line(Amend(1, (Game(1, "x", ("A", "B"), rules={"set": "zero"}),), at=datetime.now())))
    assert len(lines) > 500
    for line in lines:
        validator.validate(json.loads(line))
    game = json.loads(GAME)
    for event in (
        {},
        {"type": "bid", "bid": 4},
        {"type": "hand", "x": 1},
        game | {"rules": {"set": 1}},
        game | {"players": ["A"]},
    ):
        assert not validator.is_valid(event)
        with pytest.raises(SpadesError):
            judge(read_game(next(split_games(io.BytesIO(json.dumps(event).encode()), "log"))).timeline())


@pytest.mark.parametrize(
    "line",
    [
        '{"type":"score","totals":{"Ann":1,"Ann":2}}',
        '{"type":"score","totals":{"Ann":1,"Bob":3,"aNN":2}}',
        '{"type":"tally","tricks":{"Ann & Cat":6,"ann & cat":7}}',
        '{"type":"tally","tricks":{"Ann":6,"Ann ":7}}',
        '{"type":"play","player":"Ann","card":"KH","meta":{"entry":1,"entry":2}}',
    ],
)
def test_the_quick_way_for_plain_lines_lets_no_repeated_key_through(line):
    assert parse_lines([line.encode()]) is None
