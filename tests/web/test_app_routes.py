"""The app's Python and its build's checks, with no browser."""

import json
import os
import time
from pathlib import Path

import pytest

from spades_log.web import screens
from spades_log.web.app.build import require_check_for_iphones
from spades_log.web.app.routes import App

_RELEASED = Path(__file__).parent.parent / "released" / "9162594-app.json"


@pytest.fixture
def open_app(monkeypatch):
    monkeypatch.setitem(screens.environment().globals, "app", None)
    apps = []

    def opened():
        apps.append(App())
        return apps[-1]

    yield opened
    for app in apps:
        app.close()


def ask(app, url, **body):
    answer = json.loads(app.answer(url, json.dumps(body).encode()))
    assert answer["status"] == 200, answer["text"]
    return answer


def tap(app, game, **fields):
    version = int(ask(app, f"screen/table?game={game}")["headers"]["x-version"])
    return json.loads(ask(app, "api/moves", id=f"{game} {version}", game=game, version=version, **fields)["text"])[
        "game"
    ]


def test_only_a_game_that_is_being_played_holds_back_a_new_version(open_app, home):
    app = open_app()
    game = json.loads(ask(app, "api/games", id="start", players=["Ann", "Bob"], rules={"hands": 1})["text"])["game"]
    tap(app, game, line="4 7")
    assert app.is_in_mid_game()
    tap(app, game, line="tally ann 8")
    assert not app.has_unfinished_game() and not app.is_in_mid_game()
    rematch = tap(app, game, line="rematch")
    assert app.has_unfinished_game() and not app.is_in_mid_game()
    tap(app, rematch, line="5")
    assert app.is_in_mid_game()
    yesterday = time.time() - 24 * 3600
    for log in (home / "games").glob("*.jsonl"):
        os.utime(log, (yesterday, yesterday))
    assert app.has_unfinished_game() and not app.is_in_mid_game()


def test_what_the_released_app_stored_opens_whole_and_plays_on(open_app, home, cli):
    logs = {}
    for file in json.loads(_RELEASED.read_bytes()):
        path = home / file["path"].removeprefix("/home/spades/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file["text"].replace("/home/spades", home.as_posix()).encode())
        if path.suffix == ".jsonl":
            logs[path.stem] = file["text"]
    conceded, in_play = sorted(logs)
    app = open_app()
    assert sorted(app.unsent) == [conceded, in_play]
    assert "Ann won" in ask(app, f"screen/table?game={conceded}")["text"]
    tap(app, in_play, line="6")
    tap(app, in_play, line="tally eve 7")
    table = ask(app, f"screen/table?game={in_play}")["text"]
    assert ">123<" in table and ">101<" in table
    assert all(text in ask(app, "save")["text"] for text in logs.values())


@pytest.mark.parametrize("lacking", ["pyodide.mjs", "pyodide.asm.mjs"])
def test_the_build_stops_at_a_pyodide_with_no_check_for_iphones(tmp_path, lacking):
    for name in ("pyodide.mjs", "pyodide.asm.mjs"):
        (tmp_path / name).write_text("/iPad|iPhone|iPod/.test(navigator.userAgent)||navigator.maxTouchPoints>1")
    require_check_for_iphones(tmp_path)
    (tmp_path / lacking).write_text("await WebAssembly.compile(bytes)")
    with pytest.raises(SystemExit, match=f"{lacking} has no check for iPhones"):
        require_check_for_iphones(tmp_path)
