"""Each command is loaded only when it is called."""

import pytest

from spades_log.cli.commands import SUMMARIES, load_command


@pytest.mark.parametrize("name", SUMMARIES)
def test_the_list_of_commands_repeats_each_ones_own_first_sentence(name):
    assert load_command(name).get_short_help_str(limit=200) == SUMMARIES[name]


def test_a_mistyped_command_is_offered_the_nearest(cli):
    assert "Did you mean 'audit', 'advise'?" in cli("adit", status=2).err
