"""Which games count depends on what the home holds, and not on the order or the door by which they came."""

import json
import shutil
from datetime import date
from itertools import permutations
from pathlib import Path

import pytest

from spades_log.collection.games import Collection
from spades_log.collection.home import Home
from spades_log.log import split
from spades_log.log.journal import open_journal
from spades_log.log.writer import event_json, log_name
from tests.collection.homes import Laptop, games_in, kills_of, results
from tests.helpers import game_of, hand, save

ONE, OTHER = hand("B4 A7", Ann=8), hand("B4 A6", Ann=8)
LOW, HIGH = "01,Ida,Joe,505,210", "01,Ida,Joe,525,210"
ALIAS = '[aliases]\nRobert = "Bob"\n'


def recorded(name="table", **more):
    """Ann 71, Bob 41, on 1 December."""
    return save(f"{name}.jsonl", game_of(ONE, name=name, date=date(2026, 12, 1), **more))


@pytest.fixture
def at_odds(ours, theirs):
    """Each has its own figure for one game."""
    ours.run("import", results("low.csv", LOW))
    theirs.run("import", results("high.csv", HIGH))
    return ours.backup(), theirs.backup()


def test_two_homes_that_each_replace_their_game_with_the_others_keep_one(ours, theirs, at_odds):
    assert "It has Ida 525, Joe 210, and yours has Ida 505, Joe 210" in ours.run("import", at_odds[1], status=2)
    ours.run("import", at_odds[1], "--replace")
    theirs.run("import", at_odds[0], "--replace")
    assert (ours.scores, theirs.scores) == ([(525, 210)], [(505, 210)])
    theirs.run("import", ours.backup())
    ours.run("import", theirs.backup())
    assert ours.scores == theirs.scores == [(505, 210)]


@pytest.mark.parametrize("source", ["theirs.zip", "high.csv", "high.jsonl"])
def test_keep_mine_is_not_asked_again_and_can_be_taken_back(ours, theirs, at_odds, source):
    theirs.run("import", "high.csv", "--out", "high.jsonl")
    assert "--keep-mine" in ours.run("import", source, status=2)
    for flags in (["--keep-mine"], []):
        ours.run("import", source, *flags)
        assert ours.scores == [(505, 210)]
    ours.run("import", source, "--replace")
    assert ours.scores == [(525, 210)]


def test_keep_mine_holds_for_a_recorded_game_until_the_other_version_changes(ours):
    ours.run("import", save("a.jsonl", game_of(ONE)))
    for flags in (["--keep-mine"], []):
        assert "1 kept as it is here" in ours.run("import", save("b.jsonl", game_of(OTHER)), *flags)
    assert "different past" in ours.run("import", save("b.jsonl", game_of(OTHER, ONE)), status=2)


def test_keep_amended_is_asked_again(ours):
    ours.run("import", save("a.jsonl", game_of(ONE)))
    ours.run("import", save("b.jsonl", game_of(OTHER)), "--keep-amended")
    assert "different past" in ours.run("import", "b.jsonl", status=2)


def test_the_later_answer_wins_in_both_homes(ours, theirs, at_odds):
    ours.run("import", at_odds[1], "--keep-both")
    theirs.run("import", at_odds[0], "--keep-mine")
    assert len(ours.scores) == 2
    theirs.run("import", ours.backup())
    ours.run("import", theirs.backup())
    assert ours.scores == theirs.scores == [(525, 210)]


def test_a_replaced_game_is_not_a_removed_one(ours, at_odds):
    [old] = games_in(ours.folder)
    ours.run("import", at_odds[1], "--replace")
    assert "you removed" not in ours.run("import", at_odds[0]) and ours.scores == [(525, 210)]
    assert "was replaced by" in ours.run("audit", "--game", old, status=2)
    ours.run("remove", "--undo", old)
    assert ours.scores == [(505, 210), (525, 210)]


@pytest.mark.parametrize("bob", ["Bob", "Robert"])
@pytest.mark.parametrize("door", ["sheet", "backup"])
def test_a_recorded_game_covers_its_result_whichever_comes_first(cli, theirs, bob, door):
    source = results("night.csv", f"01,{bob},Ann,41,71")
    if door == "backup":
        theirs.run("import", source)
        source = theirs.backup()
    for number, order in enumerate(permutations([source, recorded(), "alias"])):
        laptop = Laptop(cli, f"laptop{number}")
        for step in order:
            said = laptop.set(ALIAS) if step == "alias" else laptop.run("import", step)
            assert "Games: ." not in (said or "")
        assert list(games_in(laptop.folder)) == ["table"]
    assert len(json.loads(laptop.run("stats", "games", "--format", "json"))) == 1


def test_a_result_stays_covered_in_every_home_when_its_recorded_game_is_corrected_or_removed(ours, theirs):
    ours.run("import", recorded(), results("night.csv", "01,Ann,Bob,71,41"))
    ours.run("amend", "--game", "table", "hand", 1, "bid", "ann", 6)
    theirs.run("import", ours.backup())
    assert ours.scores == theirs.scores == [(62, 41)]
    ours.run("remove", "table")
    theirs.run("import", ours.backup())
    assert ours.scores == theirs.scores == []


def test_every_spelling_of_a_result_is_covered_once_the_aliases_come(ours):
    for source in (recorded(), *(results(f"{bob}.csv", f"01,Ann,{bob},71,41") for bob in ("Bob", "Robert", "Smithy"))):
        ours.run("import", source)
    ours.set(ALIAS + 'Smithy = "Bob"\n')
    assert list(games_in(ours.folder)) == ["table"]


def test_a_replaced_game_that_a_sheet_brings_back_beside_the_other_is_in_the_backup(cli, ours, at_odds):
    ours.run("import", at_odds[1], "--replace")
    ours.run("import", "low.csv", "--keep-both")
    for laptop in (ours, Laptop(cli, "third")):
        laptop.run("import", ours.backup())
        assert laptop.scores == [(505, 210), (525, 210)]


def test_replace_on_an_old_backup_undoes_no_correction(ours, at_odds):
    ours.run("import", "high.csv", "--replace")
    assert "1 skipped as older" in ours.run("import", at_odds[0], "--replace") and ours.scores == [(525, 210)]


@pytest.mark.parametrize("doors", list(permutations(["high.csv", "theirs.zip"])))
def test_keep_mine_holds_at_every_door(ours, at_odds, doors):
    ours.run("import", doors[0], "--keep-mine")
    ours.run("import", doors[1])
    assert ours.scores == [(505, 210)]


def test_an_old_sheet_does_not_overturn_a_settled_quarrel_unasked(ours, theirs):
    for laptop, score in ((ours, 515), (theirs, 530)):
        for figure in (505, score):
            laptop.run("import", results(f"{laptop.name}.csv", "02,Ida,Joe,500,100", f"01,Ida,Joe,{figure},210"))
    assert "You had Ida 530, Joe 210" in theirs.run("import", ours.backup(), "--replace")
    assert "--keep-mine" in theirs.run("import", "theirs.csv", status=2) and (515, 210) in theirs.scores


def test_a_game_from_a_backup_is_never_said_to_have_gone_from_our_sheet(ours, theirs):
    ours.run("import", results("a.csv", LOW, "03,Ida,Kim,500,100"))
    theirs.run("import", results("b.csv", HIGH, "04,Lee,Kim,500,200"))
    ours.run("import", theirs.backup(), "--replace")
    assert "No longer" not in ours.run("import", "a.csv", "--keep-mine")


def test_one_game_covers_one_result_even_once_it_is_removed(ours):
    ours.run("import", recorded())
    assert "Games: 1 new, 1 here already." in ours.run("import", results("two.csv", *["01,Ann,Bob,71,41"] * 2))
    assert len(ours.scores) == 2
    ours.run("remove", "table")
    assert len(ours.scores) == 1


@pytest.mark.parametrize("flags", [[], ["--replace"], ["--keep-both"]])
def test_a_game_under_another_spelling_is_one_game_and_every_alias_stays(ours, theirs, flags):
    ours.set(f"# Ours\n{ALIAS}")
    theirs.set('[aliases]\nAnnie = "Ann"\n')
    ours.run("import", results("a.csv", "01,Ann,Bob,505,210"))
    theirs.run("import", results("b.csv", "01,Annie,Robert,505,210"))
    assert "who Annie is" in ours.run("import", theirs.backup(), *flags)
    assert ours.scores == [(505, 210)]
    assert (ours.folder / "settings.toml").read_text() == f'# Ours\n{ALIAS}Annie = "Ann"\n'


def test_an_alias_that_comes_later_makes_two_spellings_of_a_game_one(ours):
    for bob in ("Bob", "Robert"):
        ours.run("import", results(f"{bob}.csv", f"01,Ann,{bob},505,210"))
    ours.run("people", "merge", "Robert", "Bob")
    assert len(ours.scores) == 1
    ours.run("people", "merge", "--undo", "Robert")
    assert len(ours.scores) == 2


@pytest.mark.parametrize("times_there", [1, 2])
@pytest.mark.parametrize("times_here", [1, 2])
def test_a_log_that_both_homes_corrected_is_asked_about(ours, theirs, times_here, times_there):
    for laptop, times, figure in ((ours, times_here, 600), (theirs, times_there, 700)):
        for score in (505, *range(figure, figure + times)):
            laptop.run("import", results("night.csv", f"01,Ida,Joe,{score},210"), "--replace")
    [log], before = (theirs.folder / "games").iterdir(), ours.scores
    for source in (log, theirs.backup()):
        assert "different past" in ours.run("import", source, status=2) and ours.scores == before


def test_a_correction_of_a_correction_is_taken_unasked_and_an_old_backup_changes_nothing(ours, theirs):
    backups = []
    for score in (505, 515, 525):
        theirs.run("import", results("night.csv", "02,Ida,Joe,500,100", f"01,Ida,Joe,{score},210"))
        backups.append(theirs.backup(f"{score}.zip"))
    for backup in (*backups, *backups):
        ours.run("import", backup)
    assert ours.scores == [(500, 100), (525, 210)]


def test_a_refusal_changes_nothing_whichever_source_it_is_for(ours, theirs):
    for laptop in (ours, theirs):
        laptop.run("import", save("both.jsonl", game_of(ONE, name="gone"), game_of(ONE, name="held")))
    theirs.run("remove", "gone")
    theirs.run("import", save("longer.jsonl", game_of(ONE, ONE, name="held")))
    before = games_in(ours.folder)
    with open_journal(ours.folder / "games" / log_name("held")):
        assert "is recording" in ours.run("import", theirs.backup(), results("new.csv", LOW), status=2)
    assert games_in(ours.folder) == before and not list(ours.folder.rglob("*.staged"))


def test_a_kill_leaves_all_of_an_import_or_none_and_the_next_command_finishes_it(cli, ours, theirs, at_odds):
    for laptop, hands in ((ours, [ONE]), (theirs, [ONE, ONE])):
        laptop.run("import", save("a.jsonl", game_of(hands, name="grows"), game_of(ONE, name="gone")))
    theirs.run("remove", "gone")
    theirs.set(ALIAS)
    before, backup = games_in(ours.folder), theirs.backup()
    with kills_of(ours.folder) as kills:
        ours.run("import", backup, "--replace")
    after = games_in(ours.folder)
    assert ours.scores == [(142, 82), (525, 210)]
    states = [games_in(folder) for folder in kills]
    assert all(state in (before, after) for state in states) and before in states and after in states
    for folder, state in zip(kills, states, strict=True):
        killed = Laptop(cli, folder)
        killed.run("audit", "--game", "grows")
        assert games_in(folder) == state and (folder / "settings.toml").exists() == (state == after)
        killed.run("import", backup, "--replace")
        assert games_in(folder) == after and not list(folder.rglob("*.staged"))


def test_a_game_that_is_played_on_after_a_killed_import_loses_no_line(cli, ours):
    ours.run("import", save("a.jsonl", game_of(ONE)))
    with kills_of(ours.folder) as kills:
        ours.run("import", save("b.jsonl", game_of(ONE, OTHER)))
    committed = next(folder for folder in kills if games_in(folder) == games_in(ours.folder))
    save(committed / "games" / log_name("test"), game_of(ONE, ONE))
    assert "different past" in Laptop(cli, committed).run("audit", status=2)
    assert len(list(committed.glob("games/*.jsonl"))) == 2


def test_a_game_that_is_brought_back_keeps_its_longer_version(ours):
    ours.run("import", save("long.jsonl", game_of(ONE, ONE)))
    ours.run("remove", "test")
    assert "1 brought back" in ours.run("import", save("short.jsonl", game_of(ONE)))
    assert ours.scores == [(142, 82)]


@pytest.mark.parametrize("command", [["load"], ["import", "--skip-bad"]])
def test_of_two_new_copies_that_differ_neither_is_taken(ours, command):
    logs = [save("a.jsonl", game_of(ONE)), save("b.jsonl", game_of(OTHER)), recorded()]
    assert "neither is stored" in ours.run(*command, *logs, status=2 if command == ["load"] else 0)
    assert list(Collection(Home(ours.folder)).contents().copies) == ["table"]


@pytest.mark.parametrize("by", ["its sheet", "a backup"])
def test_with_the_catalog_deleted_the_new_version_still_counts(ours, at_odds, by):
    ours.run("stats")
    ours.run("import", "high.csv" if by == "its sheet" else at_odds[1], "--replace")
    (ours.folder / "collection.json").write_text("{")
    assert "delete the file" in ours.run("stats", status=2)
    (ours.folder / "collection.json").unlink()
    assert "525 to 210" in ours.run("stats", "games") and ours.scores == [(525, 210)]


@pytest.mark.parametrize("spelling", ["spaced", "sorted", "crlf", "utf-16"])
def test_a_log_is_read_a_few_times_however_it_is_spaced_and_however_many_games_it_has(ours, monkeypatch, spelling):
    events = [event for number in range(40) for event in game_of(ONE, name=f"game-{number}")]
    lines = [json.dumps(event_json(event), sort_keys=spelling == "sorted") for event in events]
    text = "".join(line + ("\r\n" if spelling == "crlf" else "\n") for line in lines)
    Path("many.jsonl").write_bytes(text.encode("utf-16" if spelling == "utf-16" else "utf-8"))
    reads, blocks = [], split._blocks
    monkeypatch.setattr(split, "_blocks", lambda stream: reads.append(stream.name) or blocks(stream))
    assert "40 new" in ours.run("import", "many.jsonl")
    assert reads.count("many.jsonl") <= 2


def test_a_copy_of_a_home_that_was_killed_in_mid_import_is_imported_whole(cli, ours, theirs):
    with kills_of(theirs.folder) as kills:
        theirs.run("import", recorded("one"), recorded("two", target=300))
    committed = next(folder for folder in kills if games_in(folder))
    ours.run("import", shutil.copytree(committed, "usb"))
    Laptop(cli, "third").run("import", Laptop(cli, committed).backup("killed.zip"))
    assert games_in(ours.folder) == games_in(Path("third").absolute()) == games_in(theirs.folder)
