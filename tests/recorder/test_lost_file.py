"""Other programs, and people, meddle with the log while it is being recorded."""

import errno
import os
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from spades_log.errors import SpadesError
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.log import journal
from spades_log.log.disk import NotSaved
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.session import GameFilter, Session
from spades_log.recorder.syntax.parse import parse_typed
from tests.helpers import TWO, Typist, game_of, hand, plays, save, started, typed


@pytest.fixture
def session(home):
    with Session(home / "games", Path("drive/game.jsonl")) as session:
        session.start(NewGame(setup_for(Names(TWO), {})))
        say(session, "row 6 7 / 5 6")
        yield session


def say(session, line):
    reply = session.rematch() if line == "rematch" else session.submit(parse_typed(line, session.game))
    return " ".join([*reply.notices, *reply.said])


def hands_in(cli, path):
    [game] = cli("audit", path, "--json").json["games"]
    return len(game["hands"])


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(session):
    before, changed = session.path.stat(), session.path.read_bytes().replace(b'"bid":6', b'"bid":7')
    session.path.write_bytes(changed)
    os.utime(session.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(SpadesError, match="Another program changed"):
        say(session, "4")
    assert session.path.read_bytes() == changed


@pytest.mark.parametrize(
    "lose", [os.unlink, lambda path: path.rename("moved"), lambda path: shutil.rmtree(path.parent)]
)
def test_a_lost_file_is_written_out_again(cli, session, lose):
    lose(session.path)
    assert f"written out again in {session.path}" in say(session, "row 6 7 / 5 6")
    assert "written out" not in say(session, "row 6 7 / 5 6")
    assert hands_in(cli, "drive/game.jsonl") == 3


def test_when_its_folder_cannot_be_had_the_game_goes_to_the_home_folder(cli, session, home):
    shutil.rmtree("drive")
    Path("drive").touch()
    assert str(home / "games" / "game.jsonl") in say(session, "row 6 7 / 5 6")
    assert hands_in(cli, home / "games") == 2


def test_a_file_that_is_put_back_to_an_older_version_loses_no_move(cli, session):
    older = session.path.read_bytes()
    say(session, "row 6 7 / 5 6")
    session.path.write_bytes(older)
    with pytest.raises(SpadesError, match=r"older version.*game-whole\.jsonl"):
        say(session, "4")
    assert hands_in(cli, "drive") == 2


@pytest.mark.parametrize("meddle", [os.unlink, lambda path: save(path, game_of(name="another"))])
def test_a_file_that_is_lost_after_the_last_line_is_saved_on_leaving(cli, session, meddle):
    meddle(session.path)
    assert hands_in(cli, session.finish().said[0].removeprefix("Saved in ")) == 1


def test_a_game_that_is_lost_just_before_the_rematch_is_saved(cli, home):
    with Session(home / "games") as session:
        session.start(NewGame(setup_for(Names(TWO), {"target": 50})))
        say(session, "row 6 7 / 5 6")
        finished = session.path
        finished.unlink()
        assert "written out again" in say(session, "rematch")
    assert hands_in(cli, finished) == 1


def test_a_failed_save_leaves_the_game_as_it_was(session, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    say(session, "4")
    before = session.recorded, session.path.read_bytes()
    monkeypatch.setattr(journal, "sync", full_disk)
    with pytest.raises(NotSaved, match="no space"):
        say(session, "7")
    assert (session.recorded, session.path.read_bytes()) == before


def test_a_game_that_cannot_be_resumed_leaves_the_session_with_the_one_that_it_had(home):
    with Session(home / "games") as session:
        session.start(NewGame(setup_for(Names(TWO), {})))
        with pytest.raises(SpadesError, match="other rules"):
            session.resume(GameFilter(None, {"target": 50}), Path(save("other.jsonl", game_of())))
        with pytest.raises(SpadesError, match="Another spades-log"), Session(home / "games", session.path):
            pass
        assert "Bob bids 4" in say(session, "4")
    assert b'"bid":4' in session.path.read_bytes()


def test_undo_strikes_one_card_of_a_hand_that_another_program_gave_one_time():
    game, *moves = game_of(started(), plays("B:KH A:AH A:2C B:3C"))
    typist = Typist([game, *(replace(move, at=datetime(2026, 3, 14, microsecond=345_000)) for move in moves)])
    typist.type("undo")
    assert len(typist.game.events) == len(moves) - 1


@pytest.mark.parametrize("time", ["2026-03-14T20:00:00", "2026-03-14T20:00:00.123456"])
@pytest.mark.parametrize("game_too", [True, False])
def test_undo_strikes_one_move_of_a_log_whose_events_share_one_time(time, game_too):
    game, *moves = game_of([hand("B5 A6", Ann=7)] * 3)
    at = datetime.fromisoformat(time)
    typist = Typist([replace(game, at=at if game_too else None), *(replace(move, at=at) for move in moves)])
    lengths = []
    for _ in range(7):
        typist.type("undo")
        lengths.append(len(typist.game.events))
    assert lengths[:3] == [11, 10, 9]
    assert lengths[-1] >= 4


@pytest.mark.parametrize("line", ["row 6 7 61 / 5 6 51", "4 7 kh ah 2c 3c 4d 5d 6d 7d"])
def test_undo_strikes_the_whole_of_a_typed_line(line):
    assert typed(line, "undo").game.events == ()
