"""`spades-log record`: record a game from the keyboard or a pipe."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.interactive.new_game import open_game
from spades_log.cli.interactive.plain_lines import read_lines
from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.log.paths import one_matching
from spades_log.recorder.session import GameFilter, Session
from spades_log.text import typed_argument
from spades_log.views.terminal.output import print_text


def record(
    file: options.LogToWrite = None,
    players: options.PlayersOption = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
    day: Annotated[str | None, typer.Option("--date", metavar="DATE", help="When it was played, if not today.")] = None,
) -> None:
    """Record a game as you play it, or resume one.

    Type bids and cards as they come; type help for the rest. Lines may also be piped in.

    \b
    Example:
      spades-log record
      spades-log record --players Ann,Bob,Cat,Dan --table jokers
      spades-log record --players Ann,Bob --date thursday
      spades-log record friday.jsonl --players Ann,Bob --rule target=300
    """
    if file is not None:
        file = Path(one_matching(str(file)))
    at_terminal = sys.stdin.isatty()
    wanted = GameFilter(*options.names_and_rules(players, rule, table), options.date_option("--date", day))
    rule_flags = options.RuleFlags(table, rule or [])
    with Session(home.games_folder(), file) as session:
        greeting = open_game(session, wanted, rule_flags, file_is_named=file is not None, may_ask=at_terminal)
        if session.game.timeline.is_practice:
            hint = f"To go on with it: spades-log play {typed_argument(str(session.path))}"
            raise SpadesError("This game is against the bots, so it is not recorded.", str(session.path), hint=hint)
        if at_terminal and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
            from spades_log.cli.interactive.prompt import Prompt

            Prompt(session, greeting).run()
        else:
            read_lines(session, greeting, at_terminal)
        farewell = session.finish()
        for sentence in (*farewell.notices, *farewell.said):
            print_text(sentence)
