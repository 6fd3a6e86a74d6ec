import shutil
import zipfile
from pathlib import Path

import pytest

from spades_log.collection import backup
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
