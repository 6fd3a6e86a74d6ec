"""The examples in docs/architecture.md work as they stand, each in one file of a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import COMMAND, ROOT, SAMPLES
from tests.test_docs import blocks


@pytest.fixture
def package():
    return Path(shutil.copytree(ROOT / "spades_log", "spades_log"))


def run(*arguments, typed=""):
    """In the current folder, Python finds the copy first."""
    command = [*COMMAND, *(str(argument) for argument in arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, env=os.environ | {"COLUMNS": "200"})
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def insert(file, code, before, indent):
    text = file.read_text()
    assert text.count(before) == 1
    file.write_text(text.replace(before, "".join(f"{indent}{line}\n" for line in code.splitlines()) + before))


def test_a_house_rule(package):
    field, use = blocks("docs/architecture.md", "python")[0].split("\n\n")
    insert(package / "game/rules/house_rules.py", field, before="    min_bid: ", indent=" " * 4)
    insert(
        package / "game/rules/house_rules.py",
        use,
        before="        if self.is_ten(contract):\n            return self.ten_win",
        indent=" " * 8,
    )
    run("record", "--players", "Ann,Bob", typed="row 7 8 101 / 4 5 41\n")
    assert "right if a made 7 scores 100: --rule lucky_seven=true" in run("audit")
    assert run("audit", "--rule", "lucky_seven=yes").startswith("Every score is right")
    assert "lucky_seven" in run("rules") and "lucky_seven" in run("schema")


def test_a_rule_with_choices_reaches_the_phones_form(package):
    field = 'ties: Literal["on", "draw"] = _rule("A tie", "on", {"on": "plays on", "draw": "is a draw"}, "At the top.")'
    insert(package / "game/rules/house_rules.py", field, before="    min_bid: ", indent=" " * 4)
    program = """
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.web.rules_form import rule_groups
print(rule_groups(setup_for(Names(("Ann", "Bob"))))[-1])
"""
    group = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "'draw': 'is a draw'" in group and "title='Other rules'" in group and "help='At the top.'" in group


def test_a_typed_word(package):
    word = blocks("docs/architecture.md", "python")[1].strip()
    insert(package / "recorder/syntax/vocabulary.py", f"{word},", '    Word("note"', " " * 4)
    printed = run("record", "--players", "Ann,Bob", typed="4 7\nclaim ann\nhelp more\n")
    assert "Ann 76" in printed and "Ann claims the rest" in printed


def test_a_report(package):
    (package / "store/reports/best-hands.sql").write_text(blocks("docs/architecture.md", "sql")[0])
    assert "Best hands, two players" in run("stats", "best-hands", SAMPLES / "clean.jsonl")
    assert "best-hands" in run("stats", "--help")
