"""Verdicts on the decisions that the coach has judged."""

from collections.abc import Sequence

from spades_log.store.query import DictRow
from spades_log.text import counted, listed, plural
from spades_log.views.sentences.reports.evidence import (
    Rate,
    pooled,
    total,
    weighted_mean,
    who,
    with_doubt_if_few_hands,
)

_WHERE = {"draw": "in the draw", "bid": "in the bidding", "play": "in the play"}
_DECISION_NOUNS = {"draw": "draw", "bid": "bid", "play": "card"}


def where_points_are_lost(rows: Sequence[DictRow]) -> list[str]:
    lost = {kind: weighted_mean(rows, kind, f"{kind}_hands") for kind in _WHERE if total(rows, f"{kind}_hands")}
    first, *others = sorted(lost, key=lambda kind: -lost[kind])
    figures = [
        f"{lost[first]:.1f} points a hand {_WHERE[first]}",
        *(f"{lost[kind]:.1f} {_WHERE[kind]}" for kind in others),
    ]
    sentence, hands = f"{who(rows)} gave up {listed(figures)}.", total(rows, "hands")
    return [with_doubt_if_few_hands(sentence, hands)]


def worst_decision(rows: Sequence[DictRow]) -> list[str]:
    # A blunder that loses the game may lose few points.
    worst = max(rows, key=lambda row: (row["grade"] == "blunder", row["grade"] == "mistake", row["loss"]))
    decision = f"{worst['player']}'s {_DECISION_NOUNS[worst['decision']]} in hand {worst['hand']}"
    return [f"The worst decision was {decision}, which cost about {counted(round(worst['loss']), 'point')}."]


def nils_judged(rows: Sequence[DictRow]) -> list[str]:
    return [_good_nils(pooled(rows, "good_bids", "nils_judged"), total(rows, "passed_over"))]


def each_nil_judged(rows: Sequence[DictRow]) -> list[str]:
    bid = [row for row in rows if row["outcome"] != "passed over"]
    good = [row for row in bid if row["grade"] is None]
    return [_good_nils(Rate(len(good), len(bid)), len(rows) - len(bid))]


def _good_nils(good: Rate, passed_up: int) -> str:
    were_passed_up = f"{plural(passed_up, 'was', 'were')} passed up"
    if not good.tries:
        return f"The coach found that {counted(passed_up, 'good Nil')} {were_passed_up}."
    missed = f"{counted(passed_up, 'good one')} {were_passed_up}" if passed_up else "no good one was passed up"
    if good.tries == 1:
        return f"The one Nil that the coach judged was a {'good' if good.successes else 'poor'} bid, and {missed}."
    return f"{good} Nils {plural(good.successes, 'was a good bid', 'were good bids')}, and {missed}."
