"""What two computers, or two sheets, do to each other's games."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.helpers import game_of, hand, save

PAD = "Date,Hand,Ann bid,Ann tricks,Bob bid,Bob tricks\n"


@pytest.fixture
def elsewhere(cli, monkeypatch):
    """What is done inside is done in another home, which is then backed up as other.zip."""

    @contextmanager
    def in_it():
        with monkeypatch.context() as patch:
            patch.setenv("SPADES_LOG_HOME", "usb/other")
            yield
            cli("backup", "other.zip")

    return in_it


def results(name, *rows):
    Path(name).write_text("Date,Team 1,Team 2,Score 1,Score 2\n" + "".join(f"2026-12-01,{row}\n" for row in rows))
    return name


def pad(*changed):
    rows = [f"2026-12-01,{n},{2 + n - (n in changed)},{3 + n},3,{10 - n}\n" for n in range(1, 7)]
    Path("pad.csv").write_text(PAD + "".join(rows))
    return "pad.csv"


def scores(cli):
    return sorted(game["score"] for game in cli("stats", "games", "--format", "json").json)


def test_a_low_score_in_common_makes_no_game_a_correction(cli):
    cli("import", results("one.csv", "Ann,Bob,2,1", "Cat,Dan,2,0"))
    assert "--keep-both" in cli("import", results("two.csv", "Ann,Bob,2,1", "Cat,Jan,1,2"), status=2).err
    assert scores(cli) == ["2 to 0", "2 to 1"]


def test_a_game_that_the_other_home_removed_replaces_none_here(cli, elsewhere):
    cli("import", results("right.csv", "Ann,Bob,510,320"))
    with elsewhere():
        cli("import", results("typo.csv", "Ann,Bob,510,230"))
        cli("remove", cli("stats", "games", "--format", "json").json[0]["game_id"])
    cli("import", "other.zip", "--replace")
    assert scores(cli) == ["510 to 320"]


@pytest.mark.parametrize("there", ["amended", "corrected twice"])
def test_a_game_that_both_homes_corrected_is_asked_about(cli, elsewhere, there):
    cli("import", pad())
    with elsewhere():
        cli("import", pad())
        if there == "amended":
            cli("amend", "date", "2026-12-02")
        else:
            cli("import", pad(5))
            cli("import", pad(5, 6))
    cli("import", pad(2))
    before = scores(cli)
    assert "different past" in cli("import", "other.zip", status=2).err and scores(cli) == before


def test_copies_that_differ_move_to_a_new_home_together(cli, elsewhere, home):
    with elsewhere():
        Path("usb/other/games").mkdir(parents=True)
        for tricks in (7, 8):
            save(f"usb/other/games/{tricks}.jsonl", game_of(hand("B4 A7", Ann=tricks)))
    assert "copies that differ" in cli("import", "other.zip").err
    assert len(list(home.glob("games/*.jsonl"))) == 2


@pytest.mark.parametrize("folder", ["usb", "zips"])
def test_a_home_or_a_backup_in_a_folder_keeps_its_removals(cli, elsewhere, folder):
    with elsewhere():
        cli("import", save("log.jsonl", game_of(hand("B4 A7", Ann=7), name="gone"), game_of(hand("B4 A7", Ann=8))))
        cli("remove", "gone")
    Path("zips").mkdir()
    shutil.copy("other.zip", "zips")
    cli("import", folder)
    assert scores(cli) == ["71 to 41"]


def test_a_damaged_backup_stops_those_named_before_it_too(cli, elsewhere, home):
    with elsewhere():
        cli("import", pad())
    Path("bad.zip").write_bytes(Path("other.zip").read_bytes()[:-40])
    cli("import", "other.zip", "bad.zip", status=2)
    assert not list(home.glob("games/*"))
