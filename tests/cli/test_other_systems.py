"""Windows and macOS, with their behaviour stood in for, so that these run anywhere."""

import errno
import io
import os
import re
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
import rich.console

from spades_log.cli import main
from spades_log.collection import home as home_folder
from spades_log.collection.home import lasting_home
from spades_log.game.seating import parse_names
from spades_log.log import disk
from spades_log.views.terminal import output
from tests.helpers import ROOT, game_of, hand, save

STORE = "Packages/PythonSoftwareFoundation.Python.3.{}_qbz5n2kfra8p0/LocalCache/Local/spades-log"


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(disk, "_PATIENCE_SECONDS", 0.3)


def audited_ids(cli, *paths):
    return [game["id"] for game in cli("audit", *paths, "--json").json["games"]]


@pytest.mark.parametrize("quotes", ["''", '""', "\u2018\u2019"])
def test_quotes_round_the_whole_value_are_dropped(quotes):
    teams = "Us=Ann+Cat,Them=Bob+O'Neil"
    assert parse_names(quotes[0] + teams + quotes[1]) == parse_names(teams)


def test_no_doc_or_message_has_an_argument_in_single_quotes():
    files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("spades_log/**/*.py")]
    single = re.compile(r"(--[a-z]+|spades-log sql) '[A-Z{]|'Us=")
    assert [file.name for file in files if single.search(file.read_text("utf-8"))] == []


def test_arguments_arrive_as_typed_but_for_the_home_folder(windows, monkeypatch):
    calls = []
    monkeypatch.setattr(main, "app", lambda args, **options: calls.append((args, options["windows_expand_args"])))
    for untouched in ("set_up_streams", "collect_garbage_less_often"):
        monkeypatch.setattr(main, untouched, lambda: None)
    monkeypatch.setattr(main.gc, "freeze", lambda: None)
    monkeypatch.setattr(sys, "argv", ["spades-log", "$$a$$", "*", "~/a.jsonl"])
    main.main()
    assert calls == [(["$$a$$", "*", os.path.expanduser("~/a.jsonl")], False)]


def test_a_path_that_does_not_exist_may_be_a_pattern(cli):
    for name in ("game[1]", "game1", "game2"):
        save(f"{name}.jsonl", game_of(hand("B5 A6", Ann=7), name=name))
    assert audited_ids(cli, "game[1].jsonl") == ["game[1]"]
    assert audited_ids(cli, "game?.jsonl") == ["game1", "game2"]
    assert len(cli("stats", "games", "*.jsonl", "--format", "json").json) == 3
    assert "no such file" in cli("audit", "game[2].jsonl", status=2).err
    assert "Name one" in cli("amend", "game?.jsonl", "undo", status=2).err
    assert "Took back" in cli("amend", "*2.jsonl", "undo").out


@pytest.mark.parametrize("is_classic", [True, False])
def test_the_classic_console_gets_no_escape_codes(monkeypatch, capsys, is_classic):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(rich.console, "detect_legacy_windows", lambda: is_classic)
    output.write(output.rendered(output.styled("K♥", "bold")))
    assert (capsys.readouterr().out == "K♥\n") is is_classic


def test_redirected_output_is_utf8(windows, monkeypatch):
    file = io.BytesIO()
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file, "cp1252"))
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    output.set_up_streams()
    output.write("Łukasz ♠", flush=True)
    assert file.getvalue().decode() == "Łukasz ♠"


def test_a_closed_pipe_is_a_quiet_stop(windows, monkeypatch):
    class ClosedPipe(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe("pipe", "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        output.write("anything")
        assert output.is_stdout_closed()


@pytest.mark.parametrize("refusals", [2, 1000])
def test_a_file_that_is_open_elsewhere_is_tried_again_and_then_named(cli, windows, monkeypatch, refusals):
    cli("load", save("game.jsonl", game_of(hand("B5 A6", Ann=7))))
    Path("games.csv").write_text("as it was")
    held, replace = iter(range(refusals)), os.replace

    def replace_unless_held(source, target):
        if next(held, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied", source)
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_held)
    run = cli("export", "--out", ".", "--force", status=0 if refusals == 2 else 2)
    assert (Path("games.csv").read_text() == "as it was") == bool(re.match(r"games\.csv: .*Excel.*Close it", run.err))
    assert not list(Path().glob(".*"))


def test_only_export_for_excel_writes_a_byte_order_mark(cli):
    cli("load", save("game.jsonl", game_of(players=("Zoë", "Bob"))))
    cli("export", "--out", "plain")
    cli("export", "--out", "excel", "--excel")
    for plain in Path("plain").iterdir():
        assert plain.read_bytes().startswith(b"game_id,")
        assert Path("excel", plain.name).read_bytes() == b"\xef\xbb\xbf" + plain.read_bytes()
    assert "for CSV" in cli("export", "--out", "x", "--excel", "--format", "parquet", status=2).err


@pytest.fixture
def app_data(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    return tmp_path / "AppData"


def test_any_other_python_keeps_its_home_in_app_data(app_data):
    assert lasting_home(app_data / "spades-log") == app_data / "spades-log"


def test_the_stores_python_keeps_games_outside_app_data(app_data, windows, monkeypatch, tmp_path):
    monkeypatch.delenv("SPADES_LOG_HOME")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: app_data / "spades-log")
    monkeypatch.setattr(sys, "base_prefix", r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.12_x64")
    assert home_folder.folder() == tmp_path / ".spades-log"


def test_games_that_any_store_python_kept_are_still_found(app_data):
    files = {
        f"{STORE.format(11)}/games/a.jsonl": "older a",
        f"{STORE.format(11)}/games/b.jsonl": "b",
        f"{STORE.format(12)}/games/a.jsonl": "a",
        f"{STORE.format(12)}/settings.toml": "settings",
    }
    for age, (name, text) in enumerate(files.items()):
        (app_data / name).parent.mkdir(parents=True, exist_ok=True)
        (app_data / name).write_text(text)
        os.utime(app_data / name, (age, age))
    lasting = lasting_home(app_data / "spades-log")
    found = {file.name: file.read_text() for file in lasting.rglob("*.*")}
    assert found == {"a.jsonl": "a", "a.2.jsonl": "older a", "b.jsonl": "b", "settings.toml": "settings"}
    assert all((app_data / name).exists() for name in files)


@pytest.mark.parametrize(("disk_has_it", "expected"), [(True, ["full"]), (False, ["full", "plain"])])
def test_macos_syncs_through_the_drives_cache_where_it_can(monkeypatch, disk_has_it, expected):
    calls = []

    def fcntl(_, command):
        calls.append(command)
        if not disk_has_it:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"))
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    disk.sync(0)
    assert calls == expected


def test_the_duckdb_that_prints_its_leaks_is_not_admitted():
    from packaging.requirements import Requirement

    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    assert "2.0.0" not in next(need for need in needs if need.name == "duckdb").specifier
