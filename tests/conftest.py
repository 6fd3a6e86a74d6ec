"""What every test starts with, and the ways to a command and a browser."""

import json
import os
import shutil
from dataclasses import dataclass
from functools import cache

import pytest
import typer.main
from hypothesis import settings
from typer.testing import CliRunner

from spades_log.cli.main import app
from spades_log.parallel import collect_garbage_less_often, keep_numpy_to_one_thread, without_workers

# As the command does, before NumPy is loaded.
keep_numpy_to_one_thread()
collect_garbage_less_often()
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def in_one_process():
    """Workers take seconds to start, and pytest already has every core. test_workers.py is where they run."""
    with without_workers():
        yield


@pytest.fixture(autouse=True, scope="session")
def commands_built_once():
    """Typer would build every command anew for each call, which takes longer than most commands do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("typer.testing._get_command", cache(typer.main.get_command))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test can reach the user's own games, and a fault shows its traceback."""
    monkeypatch.setenv("SPADES_LOG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SPADES_LOG_DEBUG", "1")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@dataclass
class Run:
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def cli():
    def run(*args, status=0, stdin=None):
        result = CliRunner().invoke(app, [str(arg) for arg in args], input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return Run(result.stdout, result.stderr)

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is missing: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
