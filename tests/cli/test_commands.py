import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import spades_log
from spades_log.log.events import Note
from tests.generated import COMMANDS
from tests.helpers import COMMAND, SAMPLES, game_of, hand, save


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(cli, command):
    assert f"spades-log {command}" in cli(command, "--help").out.split("Example:")[1]


def test_the_audit_json_has_the_promised_keys(cli):
    [game] = cli("audit", save("a.jsonl", game_of(hand("B4 A7", Ann=8))), "--json").json["games"]
    both = {"Ann": 71, "Bob": 41}
    promised = {
        "id": "test",
        "file": "a.jsonl",
        "players": ["Ann", "Bob"],
        "finished": False,
        "winner": None,
        "totals": both,
    }
    assert game.items() >= (promised | {"findings": [], "adjustments": [], "amendments": []}).items()
    bids, tricks = {"Ann": 7, "Bob": 4}, {"Ann": 8, "Bob": 5}
    assert game["hands"] == [
        {"hand": 1, "dealer": "Ann", "detail": "tally", "bids": bids, "blind": [], "tricks": tricks, "contracts": bids}
        | {"side_tricks": tricks, "points": both, "totals": both, "bags": {"Ann": 1, "Bob": 1}}
    ]


def test_the_public_api_gives_what_the_command_prints(cli):
    assert (
        spades_log.audit_report(SAMPLES / "revoke.jsonl")
        == cli("audit", SAMPLES / "revoke.jsonl", "--json", status=1).json
    )
    with pytest.raises(spades_log.SpadesError):
        spades_log.audit_report(rules={"nonsense": 1})


def test_bad_input_outranks_findings_and_other_games_still_read(cli):
    run = cli("audit", "missing.jsonl", "-", stdin=(SAMPLES / "revoke.jsonl").read_bytes(), status=2)
    assert "missing.jsonl: There is no such file" in run.err and "still held" in run.out


def test_the_text_audit_goes_from_verdict_to_what_is_unproven(cli):
    text = cli("audit", SAMPLES / "disputed.jsonl", status=1).out
    places = [
        text.index(part)
        for part in ("The pad goes wrong in hand 6.", "took", "What is wrong", "changes the winner", "a tally only")
    ]
    assert places == sorted(places) and places[0] == 0


def test_many_games_get_a_line_each_and_one_can_be_picked(cli):
    lines = cli("audit", SAMPLES / "season.jsonl").out.splitlines()
    assert len(lines) == 32 and lines[-1].startswith("30 games, none with something wrong")
    assert "Trick 13" in cli("replay", SAMPLES / "season.jsonl", "--game", lines[3].split(":")[0], "--hand", 1).out
    assert "Give more of the id" in cli("replay", SAMPLES / "season.jsonl", "--game", "sim", status=2).err
    assert "no hand 99" in cli("replay", SAMPLES / "clean.jsonl", "--hand", 99, status=2).err


def test_a_loaded_game_can_be_replayed_by_its_id_alone(cli):
    cli("load", SAMPLES / "clean.jsonl")
    assert cli("replay", "--game", "clean").out == cli("replay", SAMPLES / "clean.jsonl").out


def test_the_page_never_overwrites_another_file(cli):
    before = Path(log := save("a.jsonl", game_of())).read_bytes()
    cli("replay", log, "--html", log, status=2)
    assert Path(log).read_bytes() == before


@pytest.mark.parametrize(
    "command", [["audit"], ["replay"], ["review"], ["stats"], ["stats", "bags"], ["stats", "games"]]
)
def test_names_and_notes_stay_text_in_a_terminal(cli, command):
    cli("record", "a.jsonl", "--players", "[/b],:smile:", stdin="row 7 8 / 4 5\nnote \x1b[2J\u202e\n")
    text = cli(*command, "a.jsonl").out
    assert "[/b]" in text and ":smile:" in text and "\x1b" not in text and "\u202e" not in text


@pytest.mark.parametrize("command", ["audit", "replay", "stats"])
def test_an_ascii_locale_and_a_narrow_terminal_work(command):
    log = save("a.jsonl", game_of(Note("Zoë 李")))
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "COLUMNS": "30", "NO_COLOR": "1"}
    run = subprocess.run(
        [*COMMAND, command, log, *[SAMPLES / "clean.jsonl"] * (command != "replay")], env=env, capture_output=True
    )
    assert (run.returncode, run.stderr) == (0, b"") and run.stdout.isascii() and b"Ann" in run.stdout


def test_a_closed_pipe_keeps_the_audits_own_exit_status():
    reader, writer = os.pipe()
    os.close(reader)
    for sample, status in (("clean.jsonl", 0), ("revoke.jsonl", 1)):
        run = subprocess.run([*COMMAND, "audit", SAMPLES / sample], stdout=writer, stderr=subprocess.PIPE)
        assert (run.returncode, run.stderr) == (status, b"")
    os.close(writer)


def test_simulate_is_seeded(cli):
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        cli("simulate", "--games", 2, "--out", folder, "--seed", seed, "--seats", 4)
    a, b, c = ([file.read_text().split("\n", 1)[1] for file in sorted(Path(folder).iterdir())] for folder in "abc")
    assert a == b != c
    cli("simulate", "--games", 1, "--out", "d", "--seats", 5, status=2)


def test_heavy_libraries_wait_for_the_commands_that_need_them():
    probe = (
        "import sys, spades_log.cli.main; print({'duckdb', 'pydantic', 'prompt_toolkit', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


def test_the_help_lists_every_command_once_under_its_job(cli):
    listed = re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", cli("--help").out)
    assert sorted(listed) == sorted(COMMANDS)
    assert re.search(r"Record a game:\n  serve .*\n  record ", cli("--help").out)
