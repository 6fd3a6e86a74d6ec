"""Each tap writes what the same thing, typed, writes."""

import json

import pytest

from spades_log.web.requests import _COMMANDS
from tests.helpers import FOUR, TWO
from tests.web.serving import Server

HELD = "2D 3D 4D 5D 6D 7D 8D 9D TD JD AC 9H 5S"
# A fix is for hand 1 while hand 2 is in play, so a tap that loses its `hand` writes something else.
TWO_PADS = ["row 7 8 71 / 4 5 41", "row 5 6 122 / 6 7 102"]
IN_DOUBT = [
    *("row 3 ? 34 / 6 ? 60", "row 4 ? 78 / 5 ? 110", "row 5 ? 131 / 5 ? 160", "row 7 ? 201 / 6 ? 220"),
    *("row 9 ? 291 / 4 ? 260 !", "row 6 ? 351 / 7 ? 330 !"),
]
TWO_DEALS = ["4 7 kh 2h 5d 6d 9c ac", "won bob", "tally ann 8", "4 7 2c 3c"]

# The players, the lines that come before, the tap, and its typed twin.
TWINS = [
    (TWO, [], {"do": "bid", "bid": 4}, "4"),
    (TWO, [], {"do": "bid", "name": "Ann", "bid": 0, "blind": True}, "ann: blind nil"),
    (FOUR, [], {"do": "bid", "name": "Bob & Dan", "bid": 6}, "them: 6"),
    (TWO, ["4 7"], {"do": "play", "card": "KH"}, "kh"),
    (TWO, ["4 7"], {"do": "play", "card": "KH", "name": "Ann", "confirmed": True}, "ann: kh !"),
    (TWO, ["4 7"], {"do": "won", "name": "Bob"}, "won bob"),
    (TWO, ["4 7", "won ann"], {"do": "rest", "name": "Bob"}, "rest bob"),
    (TWO, ["4 7"], {"do": "tally", "counts": {"Ann": 8}}, "tally ann 8"),
    (FOUR, ["nil 3 5 4"], {"do": "tally", "counts": {"Ann & Cat": 6, "Bob": 0}}, "tally us 6 bob 0"),
    (TWO, [], {"do": "draw", "name": "Ann", "card": "AS", "other": "2C", "took": "first"}, "ann: keep as drop 2c"),
    (TWO, [], {"do": "draw", "name": "Ann", "card": "AS", "other": "2C", "took": "second"}, "ann: drop 2c keep as"),
    (TWO, [], {"do": "holds", "name": "Bob", "cards": HELD.split()}, f"bob: holds {HELD}"),
    (TWO, ["4 7"], {"do": "played", "hand": 1, "rows": {"Bob": HELD.split()}}, f"bob: played {HELD}"),
    (
        TWO,
        [*TWO_PADS, "4"],
        {"do": "played", "hand": 1, "rows": {"Bob": HELD.split()}},
        f"fix hand 1 played bob {HELD}",
    ),
    (TWO, ["bob: blind nil"], {"do": "swap", "name": "Bob", "cards": ["AS"], "got": ["2C"]}, "bob: swap as for 2c"),
    (
        TWO,
        [],
        {"do": "row", "row": {"Ann": {"bid": "7", "tricks": 8, "total": 70}, "Bob": {"bid": "0b", "tricks": 5}}},
        "row 7 8 70 / blind nil 5",
    ),
    (
        TWO,
        [],
        {"do": "row", "row": {"Ann": {"bid": "6", "total": 61}, "Bob": {"bid": "5", "total": 51}}},
        "row 6 ? 61 / 5 ? 51",
    ),
    (TWO, ["4 7", "tally ann 8"], {"do": "pad", "totals": {"Ann": 70, "Bob": 41}}, "pad ann 70 bob 41"),
    (TWO, ["4"], {"do": "redeal"}, "redeal"),
    (TWO, ["4 7"], {"do": "renege", "name": "Bob"}, "renege bob"),
    (TWO, [], {"do": "adjust", "name": "Bob", "points": 253, "bags": 7, "text": "old"}, "adjust bob 253 bags 7 old"),
    (FOUR, ["3 4 2 3"], {"do": "adjust", "name": "Dan", "tricks": -3, "set": True}, "adjust them tricks -3 set"),
    (TWO, [], {"do": "note", "text": "Tea break"}, "note Tea break"),
    (TWO, TWO_PADS, {"do": "end"}, "end"),
    (TWO, TWO_PADS, {"do": "concede", "name": "Bob"}, "concede bob"),
    (FOUR, [], {"do": "concede", "name": "Ann & Cat"}, "concede us"),
    (TWO, ["rule target=75", "row 7 8 81 / 4 5 41"], {"do": "agreed"}, "agreed"),
    (TWO, [], {"do": "first", "name": "Bob"}, "first bob"),
    (TWO, ["4", "7"], {"do": "undo"}, "undo"),
    (TWO, ["ann: keep as drop 2c"], {"do": "undo-mine"}, "undo"),
    (TWO, [], {"do": "rules", "rules": {"target": 300}}, "rule target=300"),
    (TWO, ["4 7"], {"do": "rename", "name": "Bob", "text": "Rob"}, "fix name Bob Rob"),
    (TWO, TWO_PADS, {"do": "fix-first", "hand": 1, "name": "Bob", "confirmed": True}, "fix hand 1 first bob !"),
    (TWO, TWO_DEALS, {"do": "fix-bid", "hand": 1, "name": "Ann", "bid": 5}, "fix hand 1 bid ann 5"),
    (TWO, TWO_DEALS, {"do": "fix-tally", "hand": 1, "counts": {"Ann": 7}}, "fix hand 1 tally ann 7"),
    (TWO, TWO_PADS, {"do": "fix-pad", "hand": 1, "totals": {"Ann": 70}}, "fix hand 1 pad ann 70 !"),
    (TWO, TWO_DEALS, {"do": "fix-card", "hand": 1, "card": "2H", "other": "3H"}, "fix hand 1 2h 3h"),
    (
        TWO,
        ["4 7", "tally ann 8"],
        {"do": "fix-holds", "name": "Bob", "cards": HELD.split(), "hand": 1},
        f"fix holds bob {HELD}",
    ),
    (TWO, ["ann: keep as drop 2c"], {"do": "fix-held", "card": "AS", "other": "KS"}, "fix draw last as ks"),
    (TWO, TWO_DEALS, {"do": "fix-order", "hand": 1, "card": "9C", "other": "AC"}, "fix hand 1 swap 9c ac"),
    (
        TWO,
        TWO_DEALS,
        {"do": "fix-player", "hand": 1, "card": "9C", "to": "Bob", "confirmed": True},
        "fix hand 1 player 9c bob !",
    ),
    (TWO, TWO_DEALS, {"do": "fix-winner", "hand": 1, "trick": 4, "name": "Ann"}, "fix hand 1 trick 4 won ann"),
    (TWO, TWO_DEALS, {"do": "remove", "hand": 1, "card": "AC", "confirmed": True}, "fix hand 1 remove ac !"),
    (
        TWO,
        TWO_DEALS,
        {"do": "insert", "hand": 1, "card": "AC", "other": "QH", "confirmed": True},
        "fix hand 1 insert qh after ac !",
    ),
    (
        TWO,
        TWO_DEALS,
        {"do": "insert", "hand": 1, "card": "AC", "other": "QH", "where": "before", "confirmed": True},
        "fix hand 1 insert qh before ac !",
    ),
    (TWO, TWO_DEALS, {"do": "renege", "name": "Bob", "hand": 1}, "renege bob hand 1"),
    (TWO, TWO_DEALS, {"do": "adjust", "hand": 1, "changes": {"Ann": {"tricks": -3}}}, "adjust ann hand 1 tricks -3"),
    (FOUR, [], {"do": "forfeit", "name": "Bob & Dan"}, "forfeit them"),
    (TWO, TWO_PADS, {"do": "sub", "name": "Bob", "text": "Eve"}, "sub eve for bob"),
    (TWO, TWO_DEALS, {"do": "fix-sub", "hand": 1, "name": "Bob", "text": "Eve"}, "sub eve for bob hand 1"),
    (TWO, TWO_PADS, {"do": "time"}, "time"),
    (TWO, TWO_PADS, {"do": "last-hand"}, "time dealt"),
    (TWO, ["4"], {"do": "date", "text": "2026-03-05"}, "fix date 2026-03-05"),
    (TWO, ["note a", "note b"], {"do": "cancel", "what": "note", "number": 1}, "fix cancel note 1"),
    (
        FOUR,
        ["them: 6", "us: 6", "tally us 7"],
        {"do": "fix-bid", "hand": 1, "name": "Cat", "bid": 0, "nil_tricks": 1},
        "fix bid cat nil took 1",
    ),
    (TWO, ["rule target=300", *IN_DOUBT], {"do": "likeliest"}, "likeliest"),
    (TWO, ["rule target=70", "row 7 8 / 4 5"], {"do": "rematch"}, "rematch"),
]


@pytest.fixture(scope="module")
def written_by(tmp_path_factory):
    """What one move adds to the log of a new game. One server takes all the games."""
    folder = tmp_path_factory.mktemp("taps")
    log = folder / "log.jsonl"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPADES_LOG_HOME", str(folder / "home"))
        patch.setenv("SPADES_LOG_DEBUG", "1")
        server = Server(log)

    def written(players, earlier_lines, move):
        device = server.device()
        device.send(do="new", players=players)
        for line in earlier_lines:
            device.send(line)
        before = log.read_bytes()
        device.send(**move)
        after = log.read_bytes()
        assert after.startswith(before)
        return [json.loads(line, object_hook=without_marks) for line in after[len(before) :].splitlines()]

    yield written
    server.stop()


def without_marks(fields):
    return {key: value for key, value in fields.items() if key not in ("at", "meta", "id")}


@pytest.mark.parametrize(("players", "earlier", "tap", "line"), TWINS, ids=[tap["do"] for _, _, tap, _ in TWINS])
def test_a_tap_writes_what_its_typed_twin_writes(written_by, players, earlier, tap, line):
    tapped = written_by(players, earlier, tap)
    assert tapped
    assert tapped == written_by(players, earlier, {"line": line})


def test_every_tap_has_a_twin():
    # Only a sheet makes a bare result, which test_room.py corrects, and only a screen a pad that does not count.
    needs_another_start = {"fix-result", "keep"}
    # These have no typed form. test_checking_a_pad.py and test_own_cards.py say what each must write.
    only_tapped = {"fix-pads", "fix-row", "insert-row", "remove-row", "fix-mine"}
    assert {tap["do"] for _, _, tap, _ in TWINS} == {*_COMMANDS, "rematch"} - needs_another_start - only_tapped
