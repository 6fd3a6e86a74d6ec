"""What a report's figures allow us to say, and no more. A report names its verdict in its declaration."""

import math
from collections.abc import Callable, Sequence

from spades_log.game.variants import VARIANTS
from spades_log.log.dates import long_date
from spades_log.store.bid_costs import errors_needed
from spades_log.store.query import DictRow
from spades_log.store.report import Report
from spades_log.store.stats import Scope
from spades_log.text import counted, listed, plural

TOO_FEW = "too few to tell"
_MOST_NAMED = 8
_MOST_RIVALS = 3


def verdicts(report: Report, rows: Sequence[DictRow]) -> list[str]:
    """What a report concludes from the rows of one variant, in sentences."""
    return _VERDICTS[report.verdict](rows) if report.verdict and rows else []


def format_signed(points: float, places: int = 0) -> str:
    return f"{points:+.{places}f}".replace("-", "−") if round(points, places) else f"{0:.{places}f}"


def format_signed_span(low: float, high: float) -> str:
    return f"{format_signed(low)} to {format_signed(high)}"


def _names(rows: Sequence[DictRow]) -> str:
    names = [row["player"] for row in rows[:_MOST_NAMED]]
    if len(rows) > _MOST_NAMED:
        names.append(counted(len(rows) - _MOST_NAMED, "other"))
    return listed(names)


def _best_record(rows: Sequence[DictRow]) -> list[str]:
    best = rows[0]
    if not best["wins"] or len(rows) == 1:
        return []
    tied = [row for row in rows if (row["wins"], row["games"]) == (best["wins"], best["games"])]
    record = f"{best['wins']:,} of {counted(best['games'], 'game')}"
    if len(tied) > 1:
        return [f"{_names(tied)} tie for the best record: {record}."]
    runner_up = rows[1]
    is_clear = runner_up["high"] is not None and best["low"] > runner_up["high"]
    doubt = "" if is_clear else f" That may be luck: the games are {TOO_FEW}."
    return [f"{best['player']} has the best record: {record}.{doubt}"]


def _standings(rows: Sequence[DictRow]) -> list[str]:
    sentences = [*_best_record(rows), *_most_bags(rows)]
    if nils := sum(row["nils"] for row in rows):
        sentences.append(f"Nils made: {sum(row['nils_made'] for row in rows):,} of {nils:,}.")
    return sentences


def _most_bags(rows: Sequence[DictRow]) -> list[str]:
    counted_rows = [row for row in rows if row["bags_per_hand"] is not None]
    most = max((round(row["bags_per_hand"], 2) for row in counted_rows), default=0)
    baggers = [row for row in counted_rows if round(row["bags_per_hand"], 2) == most]
    if not most or len(baggers) == len(counted_rows):
        return []
    penalties = baggers[0]["penalties"] if len(baggers) == 1 else 0
    paid = f", with {penalties:,} {plural(penalties, 'penalty', 'penalties')}" if penalties else ""
    takes = plural(len(baggers), "takes", "tie for")
    return [f"{_names(baggers)} {takes} the most bags: {most:.2f} a hand{paid}."]


def _cost_of_low_bids(rows: Sequence[DictRow]) -> list[str]:
    sentences, teams = [], set()
    for row in rows:
        player, partner = row["player"], row["shared_with"]
        if row["named"]:
            sentences.append(f"{player} would have {_by_one_more(row)}.")
        elif partner and (team := frozenset([player, partner])) not in teams:
            teams.add(team)
            sentences.append(
                f"{player}'s team would have {_by_one_more(row)}. "
                f"The scores can't say whether it is {listed(sorted(team), 'or')} who bids low."
            )
    if len(sentences) > _MOST_NAMED:
        sentences[_MOST_NAMED:] = [f"So would {len(sentences) - _MOST_NAMED:,} more."]
    if not sentences and len(rows) > 1:
        if all(row["low"] is None for row in rows):
            return [f"The hands are {TOO_FEW} whether anyone would have gained by bidding one more."]
        return ["Nobody would clearly have gained by bidding one more."]
    if not sentences:
        [row] = rows
        if row["low"] is None:
            return [f"The hands are {TOO_FEW} whether {row['player']} would have gained by bidding one more."]
        doubt = "luck, or a partner's doing" if row["variant"] == "partners" else "luck"
        sentences = [f"{row['player']} would have {_by_one_more(row)}."]
        if row["if_one_more"] > 0:
            sentences[0] += f" That may be {doubt}."
    return [*sentences, "That is with the same tricks: after another bid, the play might have differed."]


def _by_one_more(row: DictRow) -> str:
    gain = row["if_one_more"]
    change = f"{'lost' if gain < 0 else 'gained'} {counted(round(abs(gain)), 'point')}"
    return f"{change} a hand by bidding one more, likely {format_signed_span(row['low'], row['high'])}"


def _best_rated(rows: Sequence[DictRow]) -> list[str]:
    best = rows[0]
    if len(rows) == 1:
        return []
    tied = [row for row in rows if round(row["rating"]) == round(best["rating"])]
    close = [row for row in rows[len(tied) :] if not _is_clearly_above(best, row)]
    top = f"{_names(tied)} tie for the highest rating" if len(tied) > 1 else f"{best['player']} is rated highest"
    if len(tied) == len(rows):
        return [f"{top}."]
    if not close:
        return [f"{top}, clearly ahead of everyone else."]
    rivals = _names(close) if len(close) <= _MOST_RIVALS else f"{close[0]['player']} and {len(close) - 1:,} others"
    return [f"{top}, but {rivals} may be as good: the games are {TOO_FEW}."]


def _is_clearly_above(one: DictRow, other: DictRow) -> bool:
    reach = math.hypot(one["high"] - one["rating"], other["high"] - other["rating"])
    return bool(one["rating"] - other["rating"] > reach)


def _bids_below_the_cards(rows: Sequence[DictRow]) -> list[str]:
    judged, low = (sum(row[key] or 0 for row in rows) for key in ("bids_judged", "low_bids"))
    return [f"The coach found {low:,} of {counted(judged, 'bid')} clearly too low for the cards."] if judged else []


def _nil_bonus_and_margin(rows: Sequence[DictRow]) -> list[str]:
    sentences = []
    for kind, name in (("nil", "Nils"), ("blind_nil", "Blind Nils")):
        if of_kind := [row for row in rows if row["kind"] == kind]:
            sentences.append(_nils_of_a_kind(name, of_kind))
    return [*sentences, "Neither figure says that a Nil was a good bid. Only the coach can, from the cards."]


def _nils_of_a_kind(name: str, rows: Sequence[DictRow]) -> str:
    tries, made, points = (sum(row[key] for row in rows) for key in ("attempts", "made", "points"))
    margin = sum(row["mean_margin"] * row["attempts"] for row in rows) / tries
    whose, likely, otherwise = "", "", ""
    if len(rows) == 1:
        [row] = rows
        whose = f"{row['player']}'s "
        if points * (2 * made - tries) > 0:
            # A Nil wins or loses the same stake, so the range of its rate gives the range of its bonus.
            stake = points / (2 * made - tries)
            likely = f", likely {format_signed_span(stake * (2 * row['low'] - 1), stake * (2 * row['high'] - 1))}"
        if row["other_margin"] is not None:
            otherwise = f", and {format_signed(row['other_margin'], 1)} on the rest"
    return (
        f"{whose}{name}: {made:,} of {tries:,} made, for a bonus of {format_signed(points / tries)} a try{likely}. "
        f"The side's margin was {format_signed(margin, 1)} on those hands{otherwise}."
    )


def _underbidders(rows: Sequence[DictRow]) -> list[str]:
    sentences = []
    for row in rows:
        if row["rate"] is None or row["others_rate"] is None:
            continue
        # The others are taken to have as many hands each as this player.
        shared = (row["rate"] + row["others_rate"]) / 2
        error = math.sqrt(shared * (1 - shared) * (1 + 1 / max(1, len(rows) - 1)) / row["hands"])
        if row["rate"] - row["others_rate"] > errors_needed(len(rows)) * error:
            sentences.append(
                f"{row['player']} underbids more than the others: {row['rate']:.0%} of hands, "
                f"against {row['others_rate']:.0%}."
            )
    return sentences or [f"Nobody clearly underbids more than the others: the hands are {TOO_FEW}."]


def _has_the_edge(rows: Sequence[DictRow]) -> list[str]:
    if rows[0]["variant"] not in ("two", "partners"):
        return []
    needed = errors_needed(max(1, len(rows) // 2))
    clear = [row for row in rows if 2 * row["wins"] - row["games"] > needed * math.sqrt(row["games"])]
    clear.sort(key=lambda row: -row["low"])
    sentences = [
        f"{row['player']} has the edge over {row['opponent']}: {row['wins']:,} of {counted(row['games'], 'game')}."
        for row in clear[:_MOST_NAMED]
    ]
    if len(clear) > _MOST_NAMED:
        sentences.append(f"So have {len(clear) - _MOST_NAMED:,} more, at the top of their rows.")
    return sentences or [f"The games are {TOO_FEW} who has the edge over whom."]


_VERDICTS: dict[str, Callable[[Sequence[DictRow]], list[str]]] = {
    "standings": _standings,
    "best_record": _best_record,
    "best_rated": _best_rated,
    "bids_below_the_cards": _bids_below_the_cards,
    "most_bags": _most_bags,
    "cost_of_low_bids": _cost_of_low_bids,
    "nil_bonus_and_margin": _nil_bonus_and_margin,
    "underbidders": _underbidders,
    "has_the_edge": _has_the_edge,
}


def describe_filters(scope: Scope) -> str:
    """Which games and players a report counts, in words. Empty if it counts them all."""
    parts = {
        f"{scope.player}'s figures": scope.player,
        f"games against {scope.opponent}": scope.opponent,
        f"from {scope.since and long_date(scope.since)}": scope.since,
        f"up to {scope.until and long_date(scope.until)}": scope.until,
        f"games of {scope.seats} players": scope.seats,
        f"games of {scope.variant and VARIANTS[scope.variant].title}": scope.variant,
    }
    chosen = [words for words, value in parts.items() if value]
    return f"Only {'; '.join(chosen)}." if chosen else ""
