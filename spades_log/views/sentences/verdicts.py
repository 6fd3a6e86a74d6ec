"""What a report's figures allow us to say, and no more. A report names its verdict in its declaration."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

from spades_log.store.report import Report
from spades_log.text import counted, listed, plural

Row = dict[str, Any]

TOO_FEW = "too few to tell"
_MOST_NAMED = 8
_MOST_RIVALS = 3
_CHANCE_OF_A_FALSE_CLAIM = 0.025


def verdicts(report: Report, rows: Sequence[Row]) -> list[str]:
    """For the rows of one variant."""
    return _VERDICTS[report.verdict](rows) if report.verdict and rows else []


def _errors_needed(compared: int) -> float:
    """How many standard errors make a difference clear. Among many players, one always looks high by chance."""
    return NormalDist().inv_cdf(1 - _CHANCE_OF_A_FALSE_CLAIM / compared)


def _names(rows: Sequence[Row]) -> str:
    names = [row["player"] for row in rows[:_MOST_NAMED]]
    if len(rows) > _MOST_NAMED:
        names.append(counted(len(rows) - _MOST_NAMED, "other"))
    return listed(names)


def _best_record(rows: Sequence[Row]) -> list[str]:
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


def _standings(rows: Sequence[Row]) -> list[str]:
    sentences = _best_record(rows)
    counted_rows = [row for row in rows if row["bags_per_hand"] is not None]
    most = max((round(row["bags_per_hand"], 2) for row in counted_rows), default=0)
    baggers = [row for row in counted_rows if round(row["bags_per_hand"], 2) == most]
    if most and len(baggers) < len(counted_rows):
        penalties = baggers[0]["penalties"] if len(baggers) == 1 else 0
        paid = f", with {penalties:,} {plural(penalties, 'penalty', 'penalties')}" if penalties else ""
        takes = plural(len(baggers), "takes", "tie for")
        sentences.append(f"{_names(baggers)} {takes} the most bags: {most:.2f} a hand{paid}.")
    if nils := sum(row["nils"] for row in rows):
        sentences.append(f"Nils made: {sum(row['nils_made'] for row in rows):,} of {nils:,}.")
    return sentences


def _best_rated(rows: Sequence[Row]) -> list[str]:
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


def _is_clearly_above(one: Row, other: Row) -> bool:
    reach = math.hypot(one["high"] - one["rating"], other["high"] - other["rating"])
    return bool(one["rating"] - other["rating"] > reach)


def _nils_pay(rows: Sequence[Row]) -> list[str]:
    sentences, open_rows = [], []
    for row in rows:
        if row["low"] <= 0.5 <= row["high"] or not row["points"]:
            open_rows.append(row)
            continue
        # A Nil wins or loses the same stake, so the range of its rate gives the range of its points.
        stake = row["points_per_attempt"] / (2 * row["rate"] - 1)
        low, high = (stake * (2 * row[end] - 1) for end in ("low", "high"))
        kind, pay = "Blind Nils" if row["kind"] == "blind_nil" else "Nils", "pay" if low > 0 else "lose"
        sentences.append(
            f"{row['player']}'s {kind} {pay}: {row['points_per_attempt']:+.0f} a try, likely {low:+.0f} to {high:+.0f}."
        )
    if open_rows:
        whose = "For the rest, the tries are" if sentences else "The tries are"
        sentences.append(f"{whose} {TOO_FEW} whether Nils pay.")
    return sentences


def _underbidders(rows: Sequence[Row]) -> list[str]:
    sentences = []
    for row in rows:
        if row["rate"] is None or row["others_rate"] is None:
            continue
        # The others are taken to have as many hands each as this player.
        shared = (row["rate"] + row["others_rate"]) / 2
        error = math.sqrt(shared * (1 - shared) * (1 + 1 / max(1, len(rows) - 1)) / row["hands"])
        if row["rate"] - row["others_rate"] > _errors_needed(len(rows)) * error:
            sentences.append(
                f"{row['player']} underbids more than the others: {row['rate']:.0%} of hands, "
                f"against {row['others_rate']:.0%}."
            )
    return sentences or [f"Nobody clearly underbids more than the others: the hands are {TOO_FEW}."]


def _has_the_edge(rows: Sequence[Row]) -> list[str]:
    if rows[0]["variant"] not in ("two", "partners"):
        return []
    needed = _errors_needed(max(1, len(rows) // 2))
    clear = [row for row in rows if 2 * row["wins"] - row["games"] > needed * math.sqrt(row["games"])]
    clear.sort(key=lambda row: -row["low"])
    sentences = [
        f"{row['player']} has the edge over {row['opponent']}: {row['wins']:,} of {counted(row['games'], 'game')}."
        for row in clear[:_MOST_NAMED]
    ]
    if len(clear) > _MOST_NAMED:
        sentences.append(f"So have {len(clear) - _MOST_NAMED:,} more, at the top of their rows.")
    return sentences or [f"The games are {TOO_FEW} who has the edge over whom."]


_VERDICTS: dict[str, Callable[[Sequence[Row]], list[str]]] = {
    "standings": _standings,
    "best_record": _best_record,
    "best_rated": _best_rated,
    "nils_pay": _nils_pay,
    "underbidders": _underbidders,
    "has_the_edge": _has_the_edge,
}
