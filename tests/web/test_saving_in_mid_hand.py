"""A game that is saved in mid-hand lacks only its hidden cards, and gives way to the whole game."""

from itertools import permutations
from pathlib import Path

import pytest

from tests.web.test_secrets import CLUBS, DIAMONDS, HEARTS, SPADES, draw


def saved(device):
    return device.get(f"/save?game={device.game['id']}").text


@pytest.fixture
def copies(serve):
    """One game's files, each later or fuller than the last."""
    server = serve("log.jsonl", "--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    draw(ann, "Ann", SPADES[:3], DIAMONDS[:3])
    bob.send(do="holds", name="Bob", cards=HEARTS)
    ann.send(do="fix-mine", name="Ann", card="2S", other="AS")
    bob.send("4 7 kh 9c 2h")
    bob.send("fix 9c tc")
    files = {"hidden.jsonl": saved(bob), "whole.jsonl": Path("log.jsonl").read_text()}
    bob.send("tally ann 8")
    ann.send(do="holds", name="Ann", cards=CLUBS)
    ann.send("5")
    files["later.jsonl"] = saved(bob)
    server.stop()
    for name, text in files.items():
        Path(name).write_text(text)
    return files


def test_the_button_says_what_the_file_will_lack(serve):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    assert "still hidden" not in bob.get("/screen/more").text
    ann.send(do="holds", name="Ann", cards=SPADES)
    assert "Without the cards that are still hidden" in bob.get("/screen/more").text


def test_the_file_has_every_move_and_says_what_it_lacks(copies, cli):
    text = copies["hidden.jsonl"]
    assert all(f'"{card}"' in text for card in ("KH", "TC", "2H"))
    assert not any(f'"{card}"' in text for card in (*SPADES, *DIAMONDS, *HEARTS[1:11]))
    assert "Still hidden when this file was saved." in text and "Bob's cards are left out of this file" in text
    assert cli("audit", "hidden.jsonl", "--json").json["games"][0]["findings"] == []


@pytest.mark.parametrize("together", [False, True])
def test_the_fullest_copy_is_kept_in_whatever_order_they_come(copies, cli, monkeypatch, together):
    for number, names in enumerate(permutations(copies, 2)):
        home = Path(f"home{number}").absolute()
        monkeypatch.setenv("SPADES_LOG_HOME", str(home))
        for files in [names] if together else [[name] for name in names]:
            cli("import", *files)
        [log] = (home / "games").glob("*.jsonl")
        assert log.read_text() == copies[max(names, key=list(copies).index)], names


def test_an_audit_of_both_copies_reads_the_whole_one(copies, cli):
    for names in permutations(["hidden.jsonl", "whole.jsonl"]):
        [game] = cli("audit", *names, "--json").json["games"]
        assert game["file"] == "whole.jsonl"


def test_a_copy_that_has_gone_another_way_is_still_a_quarrel(copies, cli):
    Path("other.jsonl").write_text(copies["whole.jsonl"].replace('"KH"', '"QH"'))
    assert "different past" in cli("audit", "hidden.jsonl", "other.jsonl", status=2).err
