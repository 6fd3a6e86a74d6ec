import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from spades_log.collection import backup
from spades_log.collection.home import aliases, named_table
from spades_log.errors import SpadesError
from spades_log.log import split
from tests.helpers import first_hand, game_of, hand, save

ONE, OTHER = hand("B4 A7", Ann=8), hand("B4 A6", Ann=8)


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.name[0] != "."}


@pytest.fixture
def scores(cli):
    return lambda: {game["game_id"]: game["score"] for game in cli("stats", "games", "--format", "json").json}


def test_a_backup_moves_games_removals_settings_and_reviews_but_no_key(cli, home, scores):
    cli("load", save("a.jsonl", first_hand(1), game_of(ONE, name="gone")), "--review", "--deals", "50")
    cli("remove", "gone")
    (home / "settings.toml").write_text('[aliases]\nRob = "Bob"\n')
    (home / "serve.json").write_text('{"key": "0123456789abcdef0123456789abcdef"}')
    before, judged = scores(), cli("sql", "FROM decisions ORDER BY ALL").out
    cli("backup", "spades.zip")
    with zipfile.ZipFile("spades.zip") as zipped:
        assert not any(b"0123456789abcdef" in zipped.read(name) for name in zipped.namelist())
    shutil.rmtree(home)
    cli("import", "spades.zip")
    once = files_in(home)
    cli("import", "spades.zip")
    assert files_in(home) == once
    assert (scores(), cli("sql", "FROM decisions ORDER BY ALL").out) == (before, judged)
    assert "Rob" in (home / "settings.toml").read_text()
    assert "Judged 0 new decisions" in cli("load", "--review", "--deals", "50").out
    cli("remove", "--undo", "gone")
    assert "gone" in scores()


def test_the_longer_version_wins_whichever_side_has_it(cli, home, scores):
    cli("import", save("a.jsonl", game_of(ONE, name="a"), game_of(ONE, ONE, name="b")))
    cli("backup", "spades.zip")
    shutil.rmtree(home)
    cli("import", save("b.jsonl", game_of(ONE, ONE, name="a"), game_of(ONE, name="b")))
    assert "1 grown" in cli("import", "spades.zip").out
    assert scores() == {"a": "142 to 82", "b": "142 to 82"}


def test_nothing_here_is_overwritten_without_a_question(cli, home, scores):
    cli("import", save("a.jsonl", game_of(ONE), game_of(ONE, name="new")))
    (home / "settings.toml").write_text("# theirs")
    cli("backup", "spades.zip")
    shutil.rmtree(home)
    cli("import", save("b.jsonl", game_of(OTHER)))
    (home / "settings.toml").write_text("# ours")
    before = files_in(home)
    refusal = cli("import", "spades.zip", status=2).err
    assert "--replace" in refusal and "--keep-amended" in refusal and "spades-log-" not in refusal
    assert files_in(home) == before
    cli("import", "spades.zip", "--keep-amended")
    assert (scores(), (home / "settings.toml").read_text()) == ({"test": "62 to 41", "new": "71 to 41"}, "# ours")
    cli("import", "spades.zip", "--replace")
    assert (scores()["test"], (home / "settings.toml").read_text()) == ("71 to 41", "# theirs")
    assert {path.read_bytes() for path in (home / "replaced").iterdir()} == {Path("b.jsonl").read_bytes(), b"# ours"}


def zip_of(members):
    with zipfile.ZipFile("bad.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in members.items():
            zipped.writestr(name, data)
    return Path("bad.zip").read_bytes()


OURS = {"collection.json": '{"spades_log": 1}'}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "damaged"),
        (lambda: zip_of(OURS | {"games/a.jsonl": "x" * 999})[:-30], "damaged"),
        (lambda: zip_of(OURS).replace(b"collection.json\xab", b"collection.json\x00"), "damaged"),
        (lambda: zip_of({"holiday.jpg": "x"}), "not a spades-log backup"),
        (lambda: zip_of({"collection.json": '{"albums": []}'}), "not from this spades-log"),
        (lambda: zip_of(OURS | {"games/../../out.jsonl": "x"}), "leads out"),
        (lambda: zip_of(OURS | {"C:\\out.jsonl": "x"}), "leads out"),
        (lambda: zip_of(OURS | {"games/a.jsonl": " " * 2001}), "at most"),
    ],
)
def test_a_bad_zip_gets_one_message_and_nothing_is_written(cli, home, monkeypatch, content, cause):
    monkeypatch.setattr(backup, "MAX_UNPACKED", 2000)
    Path("bad.zip").write_bytes(content())
    message = cli("import", "bad.zip", status=2).err
    assert message.startswith("bad.zip: ") and cause in " ".join(message.split())
    assert [path.name for path in Path().iterdir()] == ["bad.zip"]


def test_a_backup_overwrites_nothing_unasked(cli):
    Path("spades.zip").write_text("precious")
    cli("backup", "spades.zip", status=2)
    assert Path("spades.zip").read_text() == "precious"


def rezipped(source, target, name_for=str, method=zipfile.ZIP_DEFLATED, change=lambda name, data: data):
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", method) as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name_for(name), data)
    return target


def without_its_list(name, data):
    return json.dumps({**json.loads(data), "files": {}}) if name == "collection.json" else data


@pytest.fixture
def two_games(theirs):
    theirs.run("import", save("a.jsonl", game_of(ONE, name="first"), game_of(OTHER, name="second")))
    return theirs.backup()


@pytest.mark.parametrize("has_a_list", [True, False])
def test_no_wrong_bit_in_a_zips_directory_loses_a_game_unsaid(two_games, has_a_list):
    data = Path(two_games if has_a_list else rezipped(two_games, "old.zip", change=without_its_list)).read_bytes()
    names = [found.span() for found in re.finditer(rb"games/\w+\.jsonl|collection\.json", data)]
    places = range(data.index(b"PK\x01\x02"), len(data)) if has_a_list else [n for span in names for n in range(*span)]
    for place in places:
        Path("bad.zip").write_bytes(data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :])
        try:
            with backup.other_home(Path("bad.zip")) as other:
                assert other.contents().games.keys() == {"first", "second"}
        except SpadesError as error:
            assert error.file == "bad.zip"


@pytest.mark.parametrize("damage", [lambda data: None, lambda data: data.replace(b'"bid":6', b'"bid":5')])
def test_a_backup_with_a_file_missing_or_changed_is_refused(ours, two_games, damage):
    rezipped(two_games, "bad.zip", change=lambda name, data: damage(data) if "second" in name else data)
    assert "damaged: its games/second.jsonl" in ours.run("import", "bad.zip", status=2) and not ours.scores


@pytest.mark.parametrize("name_for", [lambda name: name.replace("/", "\\"), lambda name: f"spades/{name}"])
@pytest.mark.parametrize("given", ["stick", "stick/again.zip"])
def test_a_backup_that_was_zipped_again_is_imported(ours, two_games, name_for, given):
    rezipped(two_games, "stick/again.zip", name_for)
    assert "2 new" in ours.run("import", given)


@pytest.mark.parametrize("trash", [".Trashes/501", "$RECYCLE.BIN"])
def test_a_backup_in_a_sticks_bin_is_skipped(ours, two_games, trash):
    rezipped(two_games, f"stick/{trash}/old.zip")
    save("stick/new.jsonl", game_of(ONE))
    assert "Games: 1 new." in ours.run("import", "stick")


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2, zipfile.ZIP_DEFLATED])
def test_a_corrupt_zip_is_refused_whatever_its_compression(ours, two_games, method):
    data = Path(rezipped(two_games, "bad.zip", method=method)).read_bytes()
    Path("bad.zip").write_bytes(data[:60] + b"\xff" * 20 + data[80:])
    assert "damaged" in ours.run("import", "bad.zip", status=2)


def test_a_game_past_the_size_limit_is_refused(ours, two_games, monkeypatch):
    monkeypatch.setattr(split, "MAX_GAME", 100)
    assert "MiB at most" in ours.run("import", two_games, status=2) and not ours.scores


OUR_SETTINGS = '# Ours\n[tables.friday]\nrules = { target = 300 }\n\n[aliases]\nRob = "Robert"\nSue = "Susan"\n'
THEIR_SETTINGS = """
[aliases]
rob = "Robin"
Jon = "John"
Susan = "Sue"
[tables.Friday]
players = "Ann,Bob"
[tables.club]
nil = 50
"""


@pytest.mark.parametrize(
    ("flags", "rob", "sue", "kept"),
    [([], "Robert", {"sue": "Susan"}, THEIR_SETTINGS), (["--replace"], "Robin", {"susan": "Sue"}, OUR_SETTINGS)],
)
def test_settings_merge_key_by_key_and_the_other_value_is_kept(cli, home, theirs, flags, rob, sue, kept):
    theirs.set(THEIR_SETTINGS)
    home.mkdir()
    (home / "settings.toml").write_text(OUR_SETTINGS)
    said = " ".join(cli("import", theirs.backup(), *flags).out.split())
    assert "You differ on who Rob is" in said
    assert aliases() == {"rob": rob, "jon": "John", **sue}
    assert named_table("friday")[:2] == ("Ann,Bob", {"target": 300}) and named_table("club").rules == {"nil": 50}
    assert Path(re.search(r"are in (\S+\.toml)", said)[1]).read_text() == kept
    once = files_in(home)
    cli("import", "theirs.zip", *flags)
    assert files_in(home) == once
