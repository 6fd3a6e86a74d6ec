"""Each command is loaded only when it is called."""

import subprocess
import sys

import pytest

from spades_log.cli.commands import SUMMARIES, load_command


@pytest.mark.parametrize("name", SUMMARIES)
def test_the_list_of_commands_repeats_each_ones_own_first_sentence(name):
    assert load_command(name).get_short_help_str(limit=200) == SUMMARIES[name]


def test_a_mistyped_command_is_offered_the_nearest(cli):
    assert "Did you mean 'audit', 'advise'?" in cli("adit", status=2).err


def test_recording_and_auditing_load_no_library_that_only_other_commands_need():
    probe = (
        "import sys; from spades_log.cli.commands import load_command;"
        "[load_command(name) for name in ('record', 'amend', 'audit', 'replay', 'review')];"
        "print({'duckdb', 'numpy', 'jinja2', 'prompt_toolkit', 'starlette'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"
