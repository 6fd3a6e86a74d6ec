"""The work of `load --review`: solving and coaching the stored games that lack it. Importing this loads NumPy."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection as Connection

from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.solver.hindsight import solve_deals
from spades_log.audit.audit import audit_game
from spades_log.collection.reviews import Reviews
from spades_log.parallel import batches, in_parallel
from spades_log.store.coaching import review_games
from spades_log.store.lines import stored_digests, stored_game
from spades_log.store.reviews import store_decisions, store_solved, uncoached_games, unsolved_deals
from spades_log.views.terminal.progress import progress

_DEALS_A_JOB = 100


def solve_games(connection: Connection, game_ids: Collection[str], reviews: Reviews | None) -> int:
    """Solve and store these games' unsolved deals, and return how many there were."""
    deals = unsolved_deals(connection, game_ids)
    jobs = batches(deals, lambda _: 1, _DEALS_A_JOB)
    with progress("Solving", len(deals)) as advance:
        for solved in in_parallel(solve_deals, jobs):
            if reviews:
                reviews.add_solved(solved)
            store_solved(connection, solved)
            advance(len(solved))
    return len(deals)


def coach_games(connection: Connection, game_ids: Collection[str], deals: int | None, reviews: Reviews | None) -> int:
    """Review those of these games that need it, and return the number of decisions judged.

    Each game is stored as soon as it is done, so that a load that is stopped can be taken up again.
    """
    waiting, digests = uncoached_games(connection, game_ids, deals), stored_digests(connection)
    games = (audit_game(raw).game for game_id in waiting if (raw := stored_game(connection, game_id)))
    judged = 0
    with progress("Reviewing", sum(waiting.values())) as advance:
        for review in review_games(games, Effort(deals), advance):
            if reviews:
                reviews.add_decisions(digests[review.game.id], review.how, review.rows)
            store_decisions(connection, review.game.id, review.how, review.rows)
            judged += len(review.rows)
    return judged
