"""What a report's figures allow us to say, and no more. A report names its verdict in its declaration."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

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
_FEWEST_NILS_TO_JUDGE = 10
_NIL_NOUNS = {"nil": "Nil", "blind_nil": "Blind Nil"}
_SAME_TRICKS = "That is with the same tricks: after another bid, the play might have differed."


class _Claim(NamedTuple):
    """A sentence without its full stop, and the one player whom it says takes bags, if there is one."""

    words: str
    player: str | None = None


def verdicts(report: Report, rows: Sequence[DictRow], costs: Sequence[DictRow] = ()) -> list[str]:
    """What a report concludes from the rows of one variant, in sentences.

    `costs` are the rows of the report that it is `answered_by`, which say whether the bags cost anything.
    """
    if not report.verdict or not rows:
        return []
    if report.verdict in _WHO_TAKES_BAGS:
        return _bags_and_their_cost(_WHO_TAKES_BAGS[report.verdict](rows), costs)
    return [*_VERDICTS[report.verdict](rows), *_cost_of_low_bids(costs)]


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


def league_leaders(league: Sequence[DictRow], standings: Sequence[DictRow]) -> list[str]:
    """Who tops a league's table; and who has the best record, where that is someone else."""
    leaders = [row for row in league if row["place"] == 1]
    if len(leaders) != 1:
        return [f"{_names(leaders)} share the lead."] if leaders else []
    [leader] = leaders
    sentences = [
        f"{leader['player']} leads, with {counted(leader['wins'], 'win')} in {counted(leader['played'], 'game')}."
    ]
    if standings[0]["wins"] * leader["played"] > leader["wins"] * standings[0]["games"]:
        sentences += _best_record(standings)
    return sentences


def _standings(rows: Sequence[DictRow]) -> list[str]:
    sentences = [*_best_record(rows), *(f"{claim.words}." for claim in _most_bags(rows))]
    if nils := sum(row["nils"] for row in rows):
        sentences.append(f"Nils made: {sum(row['nils_made'] for row in rows):,} of {nils:,}.")
    return sentences


def _most_bags(rows: Sequence[DictRow]) -> list[_Claim]:
    counted_rows = [row for row in rows if row["bags_per_hand"] is not None]
    most = max((round(row["bags_per_hand"], 2) for row in counted_rows), default=0)
    baggers = [row for row in counted_rows if round(row["bags_per_hand"], 2) == most]
    if not most or len(baggers) == len(counted_rows):
        return []
    penalties = baggers[0]["penalties"] if len(baggers) == 1 else 0
    paid = f", and {penalties:,} {plural(penalties, 'penalty', 'penalties')} so far" if penalties else ""
    takes = plural(len(baggers), "takes", "tie for")
    player = baggers[0]["player"] if len(baggers) == 1 else None
    return [_Claim(f"{_names(baggers)} {takes} the most bags ({most:.1f} a hand{paid})", player)]


def _bags_and_their_cost(claims: Sequence[_Claim], costs: Sequence[DictRow]) -> list[str]:
    """Say who takes bags, and in the same breath whether it costs them."""
    # Where a cost is clear, it has a sentence of its own.
    unclear = {row["player"]: row for row in costs if not row["named"] and not row["shared_with"]}
    sentences = []
    for claim in claims:
        cost = unclear.get(claim.player)
        if cost is None:
            sentences.append(f"{claim.words}.")
        elif cost["low"] is None:
            sentences.append(f"{claim.words}, but the hands are too few to judge whether it costs them.")
        elif cost["if_one_more"] > 0:
            sentences.append(f"{claim.words}, but it is too early to say whether it costs them.")
        else:
            is_not = "is not" if cost["high"] <= 0 else "does not seem to be"
            sentences.append(f"{claim.words}, but it {is_not} costing them: bidding higher would have scored no more.")
    is_answered = len(unclear) == len(costs) and any(claim.player in unclear for claim in claims)
    return sentences if is_answered else [*sentences, *_cost_of_low_bids(costs)]


def _cost_of_low_bids(rows: Sequence[DictRow]) -> list[str]:
    sentences, teams = [], set()
    for row in rows:
        player, partner = row["player"], row["shared_with"]
        if row["named"]:
            sentences.append(f"{player} bids too low: {_by_one_more(row)}.")
        elif partner and (team := frozenset([player, partner])) not in teams:
            teams.add(team)
            sentences.append(
                f"{player}'s team bids too low: {_by_one_more(row)}. "
                f"The scores can't say whether it is {listed(sorted(team), 'or')} who bids low."
            )
    if len(sentences) > _MOST_NAMED:
        sentences[_MOST_NAMED:] = [f"So do {len(sentences) - _MOST_NAMED:,} more."]
    if sentences:
        return [*sentences, _SAME_TRICKS]
    if len(rows) == 1:
        return _own_cost_of_low_bids(rows[0])
    if not rows:
        return []
    if all(row["low"] is None for row in rows):
        return ["The hands are too few to judge whether anyone bids too low."]
    return ["Nobody clearly bids too low."]


def _own_cost_of_low_bids(row: DictRow) -> list[str]:
    """For one player, whose gain from a higher bid is not clear."""
    if row["low"] is None:
        return [f"The hands are too few to judge whether {row['player']} bids too low."]
    if row["if_one_more"] <= 0:
        does_not = "does not" if row["high"] <= 0 else "does not seem to"
        return [f"{row['player']} {does_not} bid too low: {_by_one_more(row)}.", _SAME_TRICKS]
    doubt = "luck, or a partner's doing" if row["variant"] == "partners" else "luck"
    return [f"{row['player']} does not clearly bid too low: {_by_one_more(row)}, which may be {doubt}.", _SAME_TRICKS]


def _by_one_more(row: DictRow) -> str:
    gain = round(row["if_one_more"])
    if not gain:
        return "bidding one more would have scored about the same"
    return f"bidding one more would have {'lost' if gain < 0 else 'gained'} about {counted(abs(gain), 'point')} a hand"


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
    for kind in _NIL_NOUNS:
        if of_kind := [row for row in rows if row["kind"] == kind]:
            sentences += _nils_of_a_kind(of_kind)
    if sum(row["attempts"] for row in rows) >= _FEWEST_NILS_TO_JUDGE:
        sentences.append("Only the coach can say whether a Nil was a good bid, from the cards.")
    return sentences


def nil_summary(row: DictRow) -> str:
    """One player's Nils or Blind Nils: how many were made, and what that shows."""
    return _nils_of_a_kind([row])[0]


def _nils_of_a_kind(rows: Sequence[DictRow]) -> list[str]:
    noun = _NIL_NOUNS[rows[0]["kind"]]
    tries, made, points = (sum(row[key] for row in rows) for key in ("attempts", "made", "points"))
    record = _nil_record(f"{rows[0]['player']} has" if len(rows) == 1 else "The players have", noun, tries, made)
    if tries < _FEWEST_NILS_TO_JUDGE:
        return [f"{record} That is too few to judge."]
    bonus = round(points / tries)
    worth = f"{'wins' if bonus > 0 else 'loses'} about {counted(abs(bonus), 'point')} a try" if bonus else "breaks even"
    may_be_luck = bonus and len(rows) == 1 and rows[0]["low"] < 0.5 < rows[0]["high"]
    margin = sum(row["mean_margin"] * row["attempts"] for row in rows) / tries
    otherwise = ""
    if len(rows) == 1 and rows[0]["other_margin"] is not None:
        otherwise = f", and the other hands {_ahead_or_behind(rows[0]['other_margin'])}"
    return [
        f"{record} The bonus {worth}{', which may be luck' if may_be_luck else ''}.",
        f"Counting everything, those hands ended {_ahead_or_behind(margin)} on average{otherwise}.",
    ]


def _nil_record(who_has: str, noun: str, tries: int, made: int) -> str:
    if tries == 1:
        return f"{who_has} tried one {noun}, and {'made' if made else 'lost'} it."
    if made in (0, tries):
        outcome = f"{'made' if made else 'lost'} {'both' if tries == 2 else 'them all'}"
    else:
        outcome = f"made {made:,}"
    return f"{who_has} tried {counted(tries, noun)}, and {outcome}."


def _ahead_or_behind(margin: float) -> str:
    points = round(margin)
    return f"{counted(abs(points), 'point')} {'ahead' if points > 0 else 'behind'}" if points else "level"


def _underbidders(rows: Sequence[DictRow]) -> list[_Claim]:
    claims = []
    for row in rows:
        if row["rate"] is None or row["others_rate"] is None:
            continue
        # The others are taken to have as many hands each as this player.
        shared = (row["rate"] + row["others_rate"]) / 2
        error = math.sqrt(shared * (1 - shared) * (1 + 1 / max(1, len(rows) - 1)) / row["hands"])
        if row["rate"] - row["others_rate"] > errors_needed(len(rows)) * error:
            claims.append(_Claim(f"{row['player']} takes two or more bags more often than the others", row["player"]))
    return claims or [_Claim("Nobody clearly takes two or more bags more often than the others")]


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


_WHO_TAKES_BAGS = {"most_bags": _most_bags, "underbidders": _underbidders}
_VERDICTS: dict[str, Callable[[Sequence[DictRow]], list[str]]] = {
    "standings": _standings,
    "best_record": _best_record,
    "best_rated": _best_rated,
    "bids_below_the_cards": _bids_below_the_cards,
    "cost_of_low_bids": _cost_of_low_bids,
    "nil_bonus_and_margin": _nil_bonus_and_margin,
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
