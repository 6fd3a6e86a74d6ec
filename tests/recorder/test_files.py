import errno
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from spades_log.errors import SpadesError
from spades_log.log.events import Note
from spades_log.log.journal import open_journal
from tests.helpers import COMMAND, SAMPLES, game_of, hand, save

LOG = Path("game.jsonl")


def totals(cli, *args):
    return [game["totals"] for game in cli("audit", *args, "--json").json["games"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_sample_keystrokes_record_a_clean_game_in_the_home_folder(cli, home, encoding):
    keys = (SAMPLES / "keystrokes.txt").read_text().replace("\n", "\r\n").encode(encoding)
    assert "Game over" in cli("record", "--players", "Ann,Bob", stdin=keys).out
    assert cli("audit", "--json").json["games"][0]["finished"]
    assert [path.suffix for path in (home / "games").iterdir()] == [".jsonl"]


def test_piped_input_stops_at_its_first_refused_line_and_resumes(cli):
    error = cli("record", LOG, "--players", "Ann,Bob", stdin="4 7\n\nkh zz\ntally ann 1\n", status=2).err
    assert "line 3" in error and "'zz'" in error
    assert "Resumed" in cli("record", LOG, stdin="tally ann 8\n").out
    assert totals(cli, LOG) == [{"Ann": 71, "Bob": 41}]


def test_a_rematch_follows_in_the_same_file_and_the_other_player_draws_first(cli):
    cli(
        "record", LOG, "--players", "Ann,Bob", "--rule", "target=70", stdin="row 7 8 / 4 5\nrematch\n5 6\ntally ann 5\n"
    )
    assert totals(cli, LOG) == [{"Ann": 71, "Bob": 41}, {"Ann": 50, "Bob": 62}]


def test_a_cut_off_tail_moves_aside_and_a_whole_line_gets_its_newline(cli):
    whole = Path(save(LOG, game_of(hand("B4 A7", Ann=8)))).read_bytes()
    LOG.write_bytes(whole + b'{"type":"ha')
    assert "game.jsonl.torn" in cli("record", LOG, stdin="").out
    assert (LOG.read_bytes(), Path("game.jsonl.torn").read_bytes()) == (whole, b'{"type":"ha')
    LOG.write_bytes(whole.rstrip())
    cli("record", LOG, stdin="")
    assert LOG.read_bytes() == whole


@pytest.mark.parametrize(
    "content",
    [
        b"my shopping list",
        b"milk\neggs\n",
        b"\x89PNG\0\1",
        b'[{"type":"game"}]',
        '{"type":"hand"}\n'.encode("utf-16"),
        b"{}",
    ],
)
def test_a_file_that_is_not_a_json_lines_log_is_never_touched(cli, content):
    LOG.write_bytes(content)
    cli("record", LOG, "--players", "Ann,Bob", stdin="4\n", status=2)
    assert (LOG.read_bytes(), os.listdir()) == (content, [LOG.name])


def test_resuming_with_other_players_or_rules_is_refused(cli):
    save(LOG, game_of())
    assert "game of Ann,Bob" in cli("record", LOG, "--players", "Cat,Dan", stdin="", status=2).err
    assert "amend --rule target=300" in cli("record", LOG, "--rule", "target=300", stdin="", status=2).err


def test_a_second_writer_is_refused_while_readers_go_on(cli):
    with open_journal(Path(save(LOG, game_of(hand("B4 A7", Ann=8))))):
        assert "Another spades-log" in cli("record", LOG, stdin="", status=2).err
        assert "Another spades-log" in cli("amend", LOG, "bid", "ann", "5", status=2).err
        assert totals(cli, LOG) == [{"Ann": 71, "Bob": 41}]
        cli("load", LOG)


def test_a_full_disk_leaves_the_log_whole():
    before = Path(save(LOG, game_of())).read_bytes()
    limit = len(before) + 100
    run = subprocess.run(
        [*COMMAND, "record", LOG],
        input=b"4 7\n",
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (run.returncode, LOG.read_bytes()) == (2, before)
    assert b"not saved" in run.stderr


def test_a_read_only_folder_gets_a_clear_message(cli, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    assert "read-only file system" in cli("record", LOG, "--players", "Ann,Bob", stdin="", status=2).err


def test_a_log_changed_behind_the_recorder_is_not_appended_to():
    with open_journal(Path(save(LOG, game_of(Note("a"))))) as journal:
        save(LOG, game_of())
        with pytest.raises(SpadesError, match="Another program"):
            journal.append([Note("b")])


def test_amend_corrects_any_game_of_a_log_and_leaves_the_rest_byte_for_byte(cli):
    save(LOG, game_of(hand("B4 A7", Ann=8), name="one"), game_of(hand("B4 A7", Ann=8), name="two"))
    LOG.write_bytes(LOG.read_bytes().replace(b"\n", b"\r\n"))
    before = LOG.read_bytes().splitlines(keepends=True)
    assert "Ann 71 → -90" in cli("amend", LOG, "--game", "one", "hand", "1", "bid", "ann", "9").out
    after = LOG.read_bytes().splitlines(keepends=True)
    assert (after[:5] + after[6:], json.loads(after[5])["type"]) == (before, "amend")
    cli("amend", LOG, "--game", "one", "--rule", "set=zero")
    assert totals(cli, LOG) == [{"Ann": 0, "Bob": 41}, {"Ann": 71, "Bob": 41}]
    assert "Ann's bid becomes 9" in cli("audit", LOG).out


def test_a_named_table_shapes_new_logs_only(cli, home):
    home.mkdir()
    (home / "settings.toml").write_bytes((SAMPLES / "settings.toml").read_text().encode("utf-16"))
    cli("record", LOG, "--table", "Friday", "--rule", "nil=50", stdin="")
    cli("record", "four.jsonl", "--table", "sunday", stdin="us: 4\n")
    assert "Did you mean friday" in cli("record", "--table", "fryday", stdin="", status=2).err
    (home / "settings.toml").write_text("broken [")
    assert cli("audit", LOG, "--json").json["games"][0]["rules"] == {"target": 300, "set": "zero", "nil": 50}
    assert "not valid TOML" in cli("stats", status=2).err


def test_amend_takes_the_latest_game_when_no_file_is_named(cli):
    cli("record", "--players", "Ann,Bob", stdin="row 7 8 / 4 5\n")
    cli("amend", "hand", "1", "bid", "ann", "9")
    cli("amend", "--rule", "set=short")
    assert totals(cli) == [{"Ann": -10, "Bob": 41}]


def test_a_line_is_synced_once_it_is_written_and_before_it_is_acknowledged(monkeypatch):
    before, synced = Path(save(LOG, game_of())).read_bytes(), []

    def note_what_is_synced(descriptor):
        if os.path.samestat(os.fstat(descriptor), LOG.stat()):
            synced.append(LOG.read_bytes())

    # macOS syncs by another call.
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(os, "fsync", note_what_is_synced)
    with open_journal(LOG) as journal:
        journal.append([Note("one")])
        assert synced == [before + b'{"type":"note","text":"one"}\n']
        journal.append([Note("two")])
        assert synced[1:] == [before + b'{"type":"note","text":"one"}\n{"type":"note","text":"two"}\n']


def test_a_line_that_cannot_be_synced_is_refused_and_leaves_no_trace(cli, monkeypatch):
    before = Path(save(LOG, game_of())).read_bytes()

    def fail_for_the_log(descriptor):
        if os.path.samestat(os.fstat(descriptor), LOG.stat()):
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(os, "fsync", fail_for_the_log)
    assert "not saved" in " ".join(cli("record", LOG, stdin="4\n", status=2).err.split())
    assert LOG.read_bytes() == before
