"""What a report's figures allow us to say, and no more. A report names its verdict in its declaration."""

from collections.abc import Callable, Sequence

from spades_log.game.league import RankBy
from spades_log.game.variants import VARIANTS
from spades_log.log.dates import long_date
from spades_log.store.query import DictRow
from spades_log.store.report import Report
from spades_log.store.stats import Scope
from spades_log.views.sentences.reports import bids, decisions, nils, results


def verdicts(
    report: Report, rows: Sequence[DictRow], costs: Sequence[DictRow] = (), rank_by: RankBy = "wins"
) -> list[str]:
    """What a report concludes from the rows of one variant, in sentences.

    `costs` are the rows of the report that it is `answered_by`: what other bids would have scored, or the profiles.
    """
    if not report.verdict or not rows:
        return []
    if report.verdict == "form":
        return results.form(costs)
    if report.verdict == "league_places":
        return results.league_places(rows, rank_by)
    if report.verdict in _WHO_TAKES_BAGS:
        return bids.bags_and_their_cost(_WHO_TAKES_BAGS[report.verdict](rows), costs)
    # The cards show a low bid sooner than the scores do, so a cost that is not yet clear would seem to deny it.
    clear_costs = [row for row in costs if row["named"] or row["shared_with"]]
    return [*_VERDICTS[report.verdict](rows), *bids.cost_of_bids(clear_costs)]


def format_signed(points: float, places: int = 0) -> str:
    return f"{points:+.{places}f}".replace("-", "−") if round(points, places) else f"{0:.{places}f}"


def format_signed_span(low: float, high: float) -> str:
    return f"{format_signed(low)} to {format_signed(high)}"


def _standings(rows: Sequence[DictRow]) -> list[str]:
    sentences = [*results.best_record(rows), *(f"{claim.words}." for claim in bids.most_bags(rows))]
    if tried := sum(row["nils"] for row in rows):
        sentences.append(f"Nils made: {sum(row['nils_made'] for row in rows):,} of {tried:,}.")
    return sentences


_WHO_TAKES_BAGS = {"most_bags": bids.who_takes_bags, "underbidders": bids.underbidders}
_VERDICTS: dict[str, Callable[[Sequence[DictRow]], list[str]]] = {
    "standings": _standings,
    "best_record": results.best_record,
    "best_partnership": results.best_partnership,
    "best_rated": results.best_rated,
    "has_the_edge": results.has_the_edge,
    "games_listed": results.games_listed,
    "bids_made": bids.bids_made,
    "bags_near_a_penalty": bids.bags_near_a_penalty,
    "games_lost_to_bags": bids.games_lost_to_bags,
    "bids_below_the_cards": bids.bids_below_the_cards,
    "cost_of_bids": bids.cost_of_bids,
    "nil_bonus_and_margin": nils.nil_bonus_and_margin,
    "nils_ahead_and_behind": nils.nils_ahead_and_behind,
    "nils_by_spades": nils.nils_by_spades,
    "when_nils_fail": nils.when_nils_fail,
    "card_that_sinks_nils": nils.card_that_sinks_nils,
    "best_breaker": nils.best_breaker,
    "best_cover": nils.best_cover,
    "where_points_are_lost": decisions.where_points_are_lost,
    "worst_decision": decisions.worst_decision,
    "nils_judged": decisions.nils_judged,
    "each_nil_judged": decisions.each_nil_judged,
}


def describe_filters(scope: Scope) -> str:
    """Which games and players a report counts, in words. Empty if it counts them all."""
    games = describe_games(scope)
    if scope.player and games:
        return f"This counts only {scope.player}, in {games}."
    return f"This counts only {scope.player or games}." if scope.player or games else ""


def describe_games(scope: Scope) -> str:
    """Such as "games against Cat from 1 May 2026". Empty if no filter narrows the games; a season is told apart."""
    parts = {
        f"of {scope.variant and VARIANTS[scope.variant].title}": scope.variant,
        f"{'with' if scope.variant else 'of'} {scope.seats} players": scope.seats,
        f"against {scope.opponent}": scope.opponent,
        f"from {scope.since and long_date(scope.since)}": scope.since,
        f"up to {scope.until and long_date(scope.until)}": scope.until,
    }
    chosen = [words for words, value in parts.items() if value]
    if scope.counts == "practice":
        return " ".join(["practice games", *chosen])
    return " ".join(["games", *chosen]) if chosen else ""
