from collections import deque
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.common.problems import Problems
from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.text import counted
from spades_log.views.terminal.output import print_notice, print_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

    from spades_log.store.load import LoadResult

_DEALS_A_JOB = 100


def load(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Logs, folders or -.")],
    db: options.DbOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Store this version of a game that differs.")] = False,
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="An imported game only looks like a stored one.")
    ] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Also have the coach judge each game. It takes seconds a game.")
    ] = False,
    deals: options.DealsOption = None,
) -> None:
    """Put games into the database. Loading one again changes nothing.

    \b
    Example:
      spades-log load club-games/ --review
    """
    from spades_log.cli.common.database import load_paths
    from spades_log.store.load import Arrival, Policy
    from spades_log.store.versions import writing

    if replace and keep_both:
        raise SpadesError("Give --replace or --keep-both, not both.")
    problems, path = Problems(), db or home.database()
    with writing(path, print_notice) as connection:
        result = load_paths(connection, paths, Policy(replace, keep_both), problems)
        print_text(f"{_summary(result, problems.errors)} Database: {path}")
        if replace and result.counts[Arrival.OLDER]:
            print_text("To go back to an older version of a game, first remove it.")
        if review:
            print_text(f"Solved {counted(_solve(connection, result.game_ids), 'new hand')}.")
            print_text(f"Judged {counted(_coach(connection, result.game_ids, deals), 'new decision')}.")
    problems.exit_if_any()


def _summary(result: "LoadResult", refused: int) -> str:
    from spades_log.store.load import Arrival

    parts = [f"{result.counts[arrival]:,} {arrival.value}" for arrival in Arrival if result.counts[arrival]]
    if refused:
        parts.append(f"{refused:,} refused")
    summary = f"Games: {', '.join(parts) or 'none'}."
    if result.with_findings:
        summary += f" With findings: {result.with_findings:,}."
    return summary


def _solve(connection: "Connection", game_ids: Collection[str]) -> int:
    from spades_log.analysis.solver.hindsight import solve_deals
    from spades_log.parallel import batches, in_parallel
    from spades_log.store.reviews import store_solved, unsolved_deals
    from spades_log.views.terminal.progress import progress

    deals = unsolved_deals(connection, game_ids)
    jobs = batches(deals, lambda _: 1, _DEALS_A_JOB)
    with progress("Solving", len(deals)) as advance:
        for solved in in_parallel(solve_deals, jobs):
            store_solved(connection, solved)
            advance(len(solved))
    return len(deals)


def _coach(connection: "Connection", game_ids: Collection[str], deals: int | None) -> int:
    """Each game is stored as soon as it is done, so that a load that is stopped can be taken up again."""
    from spades_log.analysis.coach.evaluation import Effort
    from spades_log.analysis.coach.review import Decision, coach_hands
    from spades_log.audit.audit import audit_game
    from spades_log.referee.results import JudgedGame, JudgedHand
    from spades_log.store.lines import stored_game
    from spades_log.store.reviews import store_decisions, uncoached_games
    from spades_log.views.terminal.progress import progress

    waiting = uncoached_games(connection, game_ids, deals)
    # For each hand that has been sent off, its game if it is that game's last.
    sent: deque[JudgedGame | None] = deque()

    def hands() -> Iterator[tuple[JudgedGame, JudgedHand]]:
        for raw in filter(None, (stored_game(connection, game_id) for game_id in waiting)):
            game = audit_game(raw).game
            for hand in game.hands:
                sent.append(game if hand is game.hands[-1] else None)
                yield game, hand

    of_game: list[Decision] = []
    judged = 0
    with progress("Reviewing", sum(waiting.values())) as advance:
        for coached in coach_hands(hands(), Effort(deals), advance):
            of_game += coached.decisions
            if game := sent.popleft():
                store_decisions(connection, game.id, Effort(deals).deals_for(game.setup), of_game)
                judged, of_game = judged + len(of_game), []
    return judged
