from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from spades_log.cli import options
from spades_log.cli.problems import FINDINGS, Problems
from spades_log.game.errors import SpadesError
from spades_log.log.paths import is_sheet
from spades_log.views.terminal import write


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
    day_first: options.DayFirstOption = None,
    encoding: options.EncodingOption = None,
) -> None:
    """Check every move and score, and explain a wrong pad.

    --rule asks "what if we had played it so?". --players, the date order and --encoding are for sheets.
    The exit status is 1 if there are findings.

    \b
    Example:
      spades-log audit friday.jsonl --rule set=zero
    """
    from spades_log.audit import Audit, audit_games, games_in
    from spades_log.cli.choose import find_game, pick_game
    from spades_log.log.read import LoggedGame
    from spades_log.log.split import RawGame
    from spades_log.views.audit_json import report_chunks
    from spades_log.views.audit_text import show_audits

    setup, problems, has_findings = options.setup_from(players, rule), Problems(), False
    sheets = options.sheet_options(setup, day_first, encoding) if any(map(is_sheet, paths or ())) else None
    games: Iterable[RawGame | LoggedGame | SpadesError]
    if not paths:
        games = [find_game(None, game)]
    elif game is not None:
        games = [pick_game(problems.sift(games_in(paths, sheets)), game)]
    else:
        games = games_in(paths, sheets)

    def results() -> Iterator[Audit | SpadesError]:
        nonlocal has_findings
        for result in audit_games(games, setup.rules):
            if isinstance(result, SpadesError):
                problems.report(result)
            elif result.record.findings:
                has_findings = True
            yield result

    if as_json:
        for chunk in report_chunks(results()):
            write(chunk)
    else:
        show_audits((result for result in results() if isinstance(result, Audit)), full)
    problems.exit_if_any()
    if has_findings:
        raise typer.Exit(FINDINGS)
