"""Installed outside the checkout, the main job runs. These tests need the package index."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, SAMPLES


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_from_an_install(tmp_path, source):
    copy = tmp_path / "copy"
    shutil.copytree(ROOT / "spades_log", copy / "spades_log", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", "dist", copy)
        [package] = Path("dist").absolute().iterdir()
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "copy"],
        ):
            run("git", *step, cwd=copy)
        package = f"git+{copy.as_uri()}"
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "--no-compile", package)
    shutil.rmtree(copy)
    command = tmp_path / "env/bin/spades-log"
    run(command, "record", "--players", "Ann,Bob", input=(SAMPLES / "keystrokes.txt").read_text())
    assert run(command, "audit").startswith("Every score is right")
    assert "1 new" in run(command, "load", SAMPLES / "clean.jsonl")
    assert "Nil bids" in run(command, "stats", "nil")
    assert "1 game" in run(command, "import", SAMPLES / "sheet.xlsx")
    assert "Wrote" in run(command, "replay", "--html", "page.html")
