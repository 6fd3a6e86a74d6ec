"""Verdicts on Nils: how they turn out, when they fail, and who covers or breaks them."""

from collections.abc import Sequence
from itertools import permutations
from statistics import median_low

from spades_log.game.cards import format_card
from spades_log.profile.questions.nil import describe_nil_record
from spades_log.profile.rates import FEWEST_TRIES
from spades_log.store.query import DictRow
from spades_log.text import counted, plural
from spades_log.views.sentences.reports.evidence import (
    TOO_FEW_TO_JUDGE,
    clearly_above_the_rest,
    is_clearly_higher,
    pooled,
    rates_by,
    total,
    who,
    with_doubt_if_few_tries,
)

_NIL_NOUNS = {"nil": "Nil", "blind_nil": "Blind Nil"}
_FEW_SPADES = 2


def nil_bonus_and_margin(rows: Sequence[DictRow]) -> list[str]:
    sentences = []
    for kind in _NIL_NOUNS:
        if of_kind := [row for row in rows if row["kind"] == kind]:
            sentences += _nils_of_a_kind(of_kind)
    return sentences


def _nils_of_a_kind(rows: Sequence[DictRow]) -> list[str]:
    noun = _NIL_NOUNS[rows[0]["kind"]]
    tries, made, points = (sum(row[key] for row in rows) for key in ("attempts", "made", "points"))
    record = describe_nil_record(
        f"{rows[0]['player']} has" if len(rows) == 1 else "The players have", noun, tries, made
    )
    if tries < FEWEST_TRIES:
        return [f"{record} {TOO_FEW_TO_JUDGE}"]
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


def _ahead_or_behind(margin: float) -> str:
    points = round(margin)
    return f"{counted(abs(points), 'point')} {'ahead' if points > 0 else 'behind'}" if points else "level"


def nils_ahead_and_behind(rows: Sequence[DictRow]) -> list[str]:
    noun, of_kind = _of_one_kind(rows)
    parts = {
        f"when {standing}": [row for row in of_kind if row["standing"] == standing] for standing in ("ahead", "behind")
    }
    if not any(parts.values()):
        return [f"No {noun} has been bid when ahead or behind, only when level."]
    return [_compared(noun, parts)]


def nils_by_spades(rows: Sequence[DictRow]) -> list[str]:
    noun, of_kind = _of_one_kind(rows)
    parts = {
        f"with up to {_FEW_SPADES} spades": [row for row in of_kind if row["spades"] <= _FEW_SPADES],
        f"with {_FEW_SPADES + 1} spades or more": [row for row in of_kind if row["spades"] > _FEW_SPADES],
    }
    return [_compared(noun, parts)]


def _of_one_kind(rows: Sequence[DictRow]) -> tuple[str, list[DictRow]]:
    """The Nils, or else the Blind Nils. Those fail far more often, so the two are not pooled."""
    kind = "nil" if any(row["kind"] == "nil" for row in rows) else "blind_nil"
    return _NIL_NOUNS[kind], [row for row in rows if row["kind"] == kind]


def _compared(noun: str, parts: dict[str, list[DictRow]]) -> str:
    """Whether Nils are made more often in one of two cases."""
    rates = {case: pooled(rows, "made", "attempts") for case, rows in parts.items() if rows}
    figures = ", and ".join(f"{rate} {case}" for case, rate in rates.items())
    if len(rates) == 1:
        return f"{noun}s made: {figures}. There are none to compare them with."
    for case, other in permutations(rates):
        if is_clearly_higher(rates[case], rates[other]):
            return f"{noun}s are made more often {case}: {rates[case]}, against {rates[other]} {other}."
    if min(rate.tries for rate in rates.values()) < FEWEST_TRIES:
        return f"{noun}s made: {figures}. {TOO_FEW_TO_JUDGE}"
    return f"{noun}s made: {figures}. That is no clear difference."


def when_nils_fail(rows: Sequence[DictRow]) -> list[str]:
    tricks = sorted(row["trick"] for row in rows for _ in range(row["failures"]))
    if len(tricks) == 1:
        return [f"One Nil has failed, on trick {tricks[0]}."]
    middle = median_low(tricks)
    by_then = sum(1 for trick in tricks if trick <= middle)
    sentence = f"Of {len(tricks):,} failed Nils, {by_then:,} {plural(by_then, 'was', 'were')} lost by trick {middle}."
    return [with_doubt_if_few_tries(sentence, len(tricks))]


def card_that_sinks_nils(rows: Sequence[DictRow]) -> list[str]:
    failures, most = total(rows, "failures"), max(row["failures"] for row in rows)
    cards = [format_card(row["card"]) for row in rows if row["failures"] == most]
    if failures == 1:
        return [f"One Nil has failed, on the {cards[0]}."]
    if len(cards) > 1:
        return [f"No one card stands out in the {failures:,} failed Nils."]
    return [with_doubt_if_few_tries(f"The {cards[0]} has sunk the most Nils: {most:,} of {failures:,}.", failures)]


def best_breaker(rows: Sequence[DictRow]) -> list[str]:
    rates = rates_by(rows, "breaker", "broken", "attempts")
    if not total(rows, "broken"):
        return ["No Nil has been broken."]
    if len(rates) == 1:
        [(breaker, rate)] = rates.items()
        sentence = f"{breaker} has broken {rate.successes:,} of {counted(rate.tries, 'Nil')}."
        return [with_doubt_if_few_tries(sentence, rate.tries)]
    sentences = [
        f"{name} breaks Nils more often than the others: {rates[name]}." for name in clearly_above_the_rest(rates)
    ]
    return sentences or ["Nobody clearly breaks Nils more often than the others."]


def best_cover(rows: Sequence[DictRow]) -> list[str]:
    rates, in_all = rates_by(rows, "player", "made", "attempts"), pooled(rows, "made", "attempts")
    if len(rates) == 1:
        sentence = f"{who(rows)}'s partners have made {in_all.successes:,} of {counted(in_all.tries, 'Nil')}."
        return [with_doubt_if_few_tries(sentence, in_all.tries)]
    sentences = [
        f"Nils hold more often with {name} as the partner: {rates[name]}." for name in clearly_above_the_rest(rates)
    ]
    return sentences or [f"Nobody clearly covers a Nil better than the others: in all, {in_all} held."]
