"""Rows of played cards, as taps from several phones."""

import pytest

from tests.helpers import TWO
from tests.recorder.test_played_rows import ANN, ANN_OUT_OF_ORDER, BOB, row
from tests.web.serving import Server


@pytest.fixture
def server():
    server = Server()
    yield server
    server.stop()


def test_each_phone_sends_its_row_at_its_own_pace_and_a_refusal_has_the_repair(server):
    ann, bob = server.device(), server.device()
    ann.send(do="new", players=TWO)
    seen = ann.send("4 7").json["version"]
    ann.send(do="played", hand=1, rows={"Ann": row(ANN_OUT_OF_ORDER)}, version=seen)
    assert "KH" not in bob.get("/api/game").text
    ann.send("tally ann 7")
    ann.send("5")
    ann.send(f"ann: played {ANN}", hand=2, status=422)
    refusal = bob.send(do="played", hand=1, rows={"Bob": row(BOB)}, version=seen, status=422).json
    assert refusal["words"] == refusal["fact"] == refusal["dialog"]["title"]
    assert ["Ann", 1] in refusal["marks"]
    assert refusal["dialog"]["mends"][0]["line"] == refusal["offers"][0]["line"]
    taken = bob.send(do="played", hand=1, rows=refusal["offers"][0]["rows"], version=seen).json
    assert taken["said"] == ["Hand 1: Ann's and Bob's rows are in, and so is every card. Tricks: Ann 7, Bob 6."]
    assert ann.game["correction"] == "Entered: Ann's and Bob's rows for hand 1."
    # A row that is late must not replace a play that its sender has not seen.
    ann.send(do="played", hand=1, rows={"Ann": row(ANN)}, version=seen, status=409)
