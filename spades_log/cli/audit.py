"""`spades-log audit`: check games, and print their findings."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.common.find_game import find_game, pick_game
from spades_log.cli.common.problems import FINDINGS, Problems
from spades_log.collection.sources import every_copy_in, games_in
from spades_log.errors import SpadesError
from spades_log.log.reader import LoggedGame
from spades_log.log.split import RawGame
from spades_log.sheets.options import SheetOptions
from spades_log.text import counted
from spades_log.views.audit_reports import Audited, Form, GameOrError, audit_games, report_chunks
from spades_log.views.terminal.audit import print_blocks
from spades_log.views.terminal.output import print_text, write

_SHOWN_IN_FULL = 3


def audit(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Logs, folders, sheets or -. By default, your latest game."),
    ] = None,
    rule: options.RuleOption = None,
    game: options.GameOption = None,
    full: Annotated[bool, typer.Option("--full", help="The whole report for each game, however many.")] = False,
    as_json: options.JsonOption = False,
    players: options.PlayersOption = None,
    teams: options.TeamsOption = None,
    day_first: options.DayFirstOption = None,
    encoding: options.EncodingOption = None,
) -> None:
    """Check every move and score, and explain a wrong pad.

    --rule asks "what if we had played it so?". --players, --teams, the date order and --encoding are for sheets.
    The exit status is 1 if something is wrong.

    \b
    Example:
      spades-log audit friday.jsonl --rule set=zero
    """

    names, what_if = options.names_and_rules(players, rule)
    sheets = SheetOptions(names, what_if, day_first, encoding=encoding, roster=options.roster_option(teams, players))
    problems = Problems()
    games: Iterator[GameOrError]
    if not paths:
        games = iter([find_game(None, game)])
    elif game is not None:
        games = _one_game_and_errors(every_copy_in(paths, sheets), game, problems)
    else:
        games = games_in(paths, sheets)

    counter = _Counter(problems)
    if as_json:
        for chunk in report_chunks(counter.watch(audit_games(games, what_if, Form.JSON))):
            write(chunk, flush=True)
    else:
        first, are_few = _look_ahead(games)
        in_full = full or are_few
        results = audit_games(chain(first, games), what_if, Form.FULL if in_full else Form.BRIEF)
        _print_audits(results, counter, in_full)
    problems.exit_if_any()
    if counter.with_findings:
        raise typer.Exit(FINDINGS)


def _one_game_and_errors(sources: Iterable[GameOrError], game_id: str, problems: Problems) -> Iterator[GameOrError]:
    """The game with this id, after the errors of every file that can't be read, since it may be in one of those."""

    errors: list[SpadesError] = []

    def readable() -> Iterator[RawGame | LoggedGame]:
        for source in sources:
            if isinstance(source, SpadesError):
                errors.append(source)
            else:
                yield source

    try:
        game = pick_game(readable(), game_id)
    except SpadesError:
        for error in errors:
            problems.report(error)
        raise
    return chain(errors, [game])


class _Counter:
    """Counts the games as they pass, and reports the errors."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self.games = 0
        self.with_findings = 0

    def watch(self, results: Iterable[Audited | SpadesError]) -> Iterator[Audited | SpadesError]:
        for result in results:
            if isinstance(result, SpadesError):
                self._problems.report(result)
            else:
                self.games += 1
                if result.has_findings:
                    self.with_findings += 1
            yield result


def _look_ahead(games: Iterator[GameOrError]) -> tuple[list[GameOrError], bool]:
    """The first few, and whether they are all that there is. A few games get the whole report, and more a line each."""
    first, count = [], 0
    for game in games:
        first.append(game)
        if not isinstance(game, SpadesError):
            count += 1
        if count > _SHOWN_IN_FULL:
            return first, False
    return first, True


def _print_audits(results: Iterable[Audited | SpadesError], counter: _Counter, in_full: bool) -> None:

    for result in counter.watch(results):
        if not isinstance(result, SpadesError):
            if in_full and counter.games > 1:
                write("\n\n")
            print_blocks(result.blocks)
    if counter.games > 1:
        hint = "" if in_full else " For score sheets, add --game ID or --full."
        print_text()
        print_text(
            f"{counted(counter.games, 'game')}, {counter.with_findings or 'none'} with something wrong.{hint}", "bold"
        )
