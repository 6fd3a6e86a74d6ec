from collections import deque
from collections.abc import Collection, Iterator
from contextlib import nullcontext
from pathlib import Path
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

    from spades_log.collection.load import Loaded
    from spades_log.collection.reviews import Reviews

_DEALS_A_JOB = 100


def load(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Logs, folders or -. By default, the games you have."),
    ] = None,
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
    """Add logs to your games or to a database, or review them.

    Loading a game again changes nothing.

    \b
    Example:
      spades-log load --review
      spades-log load club-games/ --db club.duckdb
    """
    from spades_log.cli.common.database import load_paths
    from spades_log.collection.database import writable_home_database
    from spades_log.collection.games import Collection
    from spades_log.collection.merge import Choices
    from spades_log.collection.reviews import Reviews
    from spades_log.store.lines import stored_digests
    from spades_log.store.versions import writing
    from spades_log.views.terminal.progress import progress

    if replace and keep_both:
        raise SpadesError("Give --replace or --keep-both, not both.")
    if not paths and not review:
        raise SpadesError("Name the logs to load. To have the coach judge the games that you have, add --review.")
    if db and not paths and not db.exists():
        raise SpadesError("There is no database here yet. Name the logs to load into it.", str(db))
    problems, collection = Problems(), Collection(home.this_home()) if home.is_the_homes(db) else None
    with writable_home_database(print_notice, progress) if collection else writing(db, print_notice) as connection:
        if paths:
            with collection.writing() if collection else nullcontext():
                loaded = load_paths(connection, paths, Choices(replace, keep_both), problems, collection)
            _tell_of(loaded, problems.errors, replace, None if collection else db)
        if review:
            game_ids = loaded.merge.arrivals.keys() if paths else stored_digests(connection).keys()
            reviews = Reviews(collection.home) if collection else None
            print_text(f"Solved {counted(_solve(connection, game_ids, reviews), 'new hand')}.")
            print_text(f"Judged {counted(_coach(connection, game_ids, deals, reviews), 'new decision')}.")
    problems.exit_if_any()


def _tell_of(loaded: "Loaded", refused: int, replace: bool, db: Path | None) -> None:
    from spades_log.collection.merge import Arrival
    from spades_log.views.sentences.imports import arrivals_summary

    findings = f" With findings: {loaded.with_findings:,}." if loaded.with_findings else ""
    where = f"Database: {db}" if db else f"Home: {home.folder()}"
    print_text(f"{arrivals_summary(loaded.merge.counts, refused)}{findings} {where}")
    if replace and loaded.merge.counts[Arrival.OLDER]:
        print_text("To go back to an older version of a game, first remove it.")
    if loaded.has_replaced:
        print_text(f"The earlier lines of each replaced game are kept in {home.this_home().replaced}")


def _solve(connection: "Connection", game_ids: Collection[str], reviews: "Reviews | None") -> int:
    from spades_log.analysis.solver.hindsight import solve_deals
    from spades_log.parallel import batches, in_parallel
    from spades_log.store.reviews import store_solved, unsolved_deals
    from spades_log.views.terminal.progress import progress

    deals = unsolved_deals(connection, game_ids)
    jobs = batches(deals, lambda _: 1, _DEALS_A_JOB)
    with progress("Solving", len(deals)) as advance:
        for solved in in_parallel(solve_deals, jobs):
            if reviews:
                reviews.add_solved(solved)
            store_solved(connection, solved)
            advance(len(solved))
    return len(deals)


def _coach(connection: "Connection", game_ids: Collection[str], deals: int | None, reviews: "Reviews | None") -> int:
    """Each game is stored as soon as it is done, so that a load that is stopped can be taken up again."""
    from spades_log.analysis.coach import COACH_VERSION
    from spades_log.analysis.coach.evaluation import Effort
    from spades_log.analysis.coach.results import Decision
    from spades_log.analysis.coach.review import coach_hands
    from spades_log.audit.audit import audit_game
    from spades_log.referee.results import JudgedGame, JudgedHand
    from spades_log.store.lines import stored_digests, stored_game
    from spades_log.store.reviews import decision_row, store_decisions, uncoached_games
    from spades_log.store.tables import Coached
    from spades_log.views.terminal.progress import progress

    waiting, digests = uncoached_games(connection, game_ids, deals), stored_digests(connection)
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
                rows = list(map(decision_row, of_game))
                how = Coached(COACH_VERSION, Effort(deals).deals_for(game.setup))
                if reviews:
                    reviews.add_decisions(digests[game.id], how, rows)
                store_decisions(connection, game.id, how, rows)
                judged, of_game = judged + len(of_game), []
    return judged
