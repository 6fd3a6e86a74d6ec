"""The manual is true: its examples run, and its generated parts are fresh."""

import doctest
import re
import shlex
import shutil

import pytest
from typer.testing import CliRunner

import spades_log
from spades_log.cli.main import app
from spades_log.store import PUBLIC_TABLES
from tests.generated import generated_files
from tests.helpers import ROOT, SAMPLES

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    SAMPLES / "README.md",
    ROOT / "benchmarks/README.md",
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_generated_files_are_fresh():
    for name, text in generated_files().items():
        assert (ROOT / name).read_text() == text, f"{name} is stale: run make generated"


@pytest.mark.parametrize(
    "page", ["README.md", "docs/audit.md", "docs/coach.md", "docs/database.md", "docs/practice.md", "docs/recording.md"]
)
def test_the_examples_show_real_output(page):
    """`...` stands for lines left out, and `> ` marks a typed line."""
    shutil.copytree(SAMPLES, "samples")
    sessions = [session for block in blocks(page, "console") for session in re.split(r"(?m)^\$ ", block)[1:]]
    assert sessions
    for session in sessions:
        command, *lines = session.splitlines()
        typed = "".join(line[2:] + "\n" for line in lines if line.startswith("> "))
        printed = " ".join(CliRunner().invoke(app, shlex.split(command)[1:], input=typed).stdout.split())
        for part in " ".join("..." if line.startswith("> ") else line for line in lines).split("..."):
            assert " ".join(part.split()) in printed, command


def test_the_python_examples_give_what_they_show():
    shutil.copytree(SAMPLES, "samples")
    results = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted > 20) == (0, True)


def test_the_python_page_names_the_whole_api():
    page = (ROOT / "docs/python.md").read_text()
    names = [*spades_log.__all__, *(name for name in dir(spades_log.Game) if not name.startswith("_"))]
    assert [name for name in names if not re.search(rf"`(game\.|Game\.)?{name}\b", page)] == []


def test_the_ten_example_queries_run_and_every_column_is_documented(cli):
    cli("load", SAMPLES)
    cli("load", SAMPLES / "clean.jsonl", "--review", "--deals", 50)
    queries, page = blocks("docs/database.md", "sql"), (ROOT / "docs/database.md").read_text()
    assert len(queries) == 10
    for query in queries:
        assert cli("sql", query, "--format", "json").json, query
    for table in PUBLIC_TABLES:
        row = next(line for line in page.splitlines() if line.startswith(f"| `{table}`"))
        for column in cli("sql", f"DESCRIBE {table}", "--format", "json").json:
            assert f"`{column['column_name']}`" in row, table


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    for target, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target if target else page).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor


def test_every_file_that_the_architecture_names_is_there():
    named = re.findall(r"`([\w/]+\.(?:py|js)|\w[\w/]*/)`", (ROOT / "docs/architecture.md").read_text())
    assert len(named) > 25
    assert [name for name in named if not ((ROOT / "spades_log" / name).exists() or (ROOT / name).exists())] == []
