import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli import options
from spades_log.views.terminal import say


def record(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="The log to start or resume. By default, in the home folder."),
    ] = None,
    players: options.PlayersOption = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
) -> None:
    """Record a game as you play it, or resume one.

    Type bids and cards as they come; type help for the rest. Lines may also be piped in.

    \b
    Example:
      spades-log record
      spades-log record friday.jsonl --players Ann,Bob --rule target=300
    """
    from spades_log.cli.opening import open_sitting
    from spades_log.cli.plain_lines import read_lines
    from spades_log.cli.sitting import Sitting

    at_terminal = sys.stdin.isatty()
    with Sitting(own_files=file is None) as sitting:
        said = open_sitting(sitting, file, options.setup_from(players, rule, table), at_terminal)
        if at_terminal and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
            from spades_log.cli.prompt import Prompt

            Prompt(sitting, said).run()
        else:
            read_lines(sitting, said, at_terminal)
        say(f"Saved in {sitting.journal.path}")
