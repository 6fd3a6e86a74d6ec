"""What the verdicts share: naming players, adding up rows, and telling a difference from luck."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from spades_log.profile.attribution import errors_needed
from spades_log.profile.rates import FEWEST_TRIES
from spades_log.store.query import DictRow
from spades_log.text import counted, listed

TOO_FEW = "too few to tell"
TOO_FEW_TO_JUDGE = "That is too few to judge."
MOST_NAMED = 8
FEWEST_HANDS = 30


class Rate(NamedTuple):
    successes: int
    tries: int

    def __str__(self) -> str:
        return f"{self.successes:,} of {self.tries:,}"


def player_names(rows: Sequence[DictRow]) -> str:
    names = [row["player"] for row in rows[:MOST_NAMED]]
    if len(rows) > MOST_NAMED:
        names.append(counted(len(rows) - MOST_NAMED, "other"))
    return listed(names)


def said_once(rows: Sequence[DictRow]) -> list[str]:
    """The `text` of these rows. Two partners' rows may open with the same answer, which is given once."""
    texts = list({row["text"].partition(". ")[0]: row["text"] for row in rows}.values())
    if len(texts) > MOST_NAMED:
        texts[MOST_NAMED:] = [f"For {len(texts) - MOST_NAMED:,} more, see stats profile."]
    return texts


def total(rows: Iterable[DictRow], column: str) -> int:
    return sum(row[column] or 0 for row in rows)


def pooled(rows: Sequence[DictRow], successes: str, tries: str) -> Rate:
    return Rate(total(rows, successes), total(rows, tries))


def weighted_mean(rows: Sequence[DictRow], column: str, weight: str) -> float:
    return float(sum((row[column] or 0) * row[weight] for row in rows) / total(rows, weight))


def rates_by(rows: Sequence[DictRow], who: str, successes: str, tries: str) -> dict[str, Rate]:
    rates: dict[str, Rate] = {}
    for row in rows:
        so_far = rates.get(row[who], Rate(0, 0))
        rates[row[who]] = Rate(so_far.successes + row[successes], so_far.tries + row[tries])
    return rates


def is_clearly_higher(one: Rate, other: Rate, compared: int = 1) -> bool:
    """Whether luck is unlikely to explain the gap, where that many such comparisons were made."""
    if min(one.tries, other.tries) < FEWEST_TRIES:
        return False
    shared = (one.successes + other.successes) / (one.tries + other.tries)
    scale = 1 / one.tries + 1 / other.tries
    # Yates's correction, without which small counts look surer than they are.
    gap = one.successes / one.tries - other.successes / other.tries - scale / 2
    return gap > errors_needed(compared) * math.sqrt(shared * (1 - shared) * scale)


def clearly_above_the_rest(rates: Mapping[str, Rate]) -> list[str]:
    """Those whose rate is clearly higher than everyone else's together."""
    successes, tries = sum(rate.successes for rate in rates.values()), sum(rate.tries for rate in rates.values())
    return [
        name
        for name, own in rates.items()
        if is_clearly_higher(own, Rate(successes - own.successes, tries - own.tries), len(rates))
    ][:MOST_NAMED]


def with_doubt_if_few_tries(sentence: str, tries: int) -> str:
    return f"{sentence} {TOO_FEW_TO_JUDGE}" if tries < FEWEST_TRIES else sentence


def with_doubt_if_few_hands(sentence: str, hands: int) -> str:
    return f"{sentence} That is from {counted(hands, 'hand')}: too few to judge." if hands < FEWEST_HANDS else sentence


def who(rows: Sequence[DictRow]) -> str:
    """The one player whom these rows are about, or all of them."""
    players = {row["player"] for row in rows}
    return str(players.pop()) if len(players) == 1 else "The players"
