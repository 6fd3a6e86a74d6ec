"""When two names may be one person's, mistyped."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations, takewhile

from spades_log.text import fold

# Dan, Jan and Ian are three people, so a shorter name must differ in a likelier way than by any one letter.
_LONG_ENOUGH = 4


def is_nearly(one: str, other: str) -> bool:
    """Whether two names differ only in accents, or by one slip of the finger.

    An initial or a number sets them apart.
    """
    if fold(one) == fold(other):
        return False
    one, other = _plain(one), _plain(other)
    start = _letters_shared(one, other)
    end = _letters_shared(one[start:][::-1], other[start:][::-1])
    differing = one[start : len(one) - end], other[start : len(other) - end]
    if differing[0] == differing[1][::-1] and len(differing[0]) in (0, 2):
        return not any(map(str.isdigit, differing[0]))
    if max(map(len, differing)) > 1 or any(map(str.isdigit, differing)):
        return False
    words = (name[: start + 1].split(" ")[-1] + name[start + 1 :].split(" ")[0] for name in (one, other))
    return max(map(len, words)) >= _LONG_ENOUGH


def near_pairs(names: Iterable[str]) -> set[tuple[str, str]]:
    """Every two that are nearly the same, each pair in alphabetical order."""
    # Two such names are alike with at most a letter left out of each, so no others need comparing.
    by_remainder: dict[str, set[str]] = defaultdict(set)
    for name in names:
        plain = _plain(name)
        for place in range(len(plain) + 1):
            by_remainder[plain[:place] + plain[place + 1 :]].add(name)
    pairs = {pair for alike in by_remainder.values() for pair in combinations(sorted(alike), 2)}
    return {pair for pair in pairs if is_nearly(*pair)}


def _letters_shared(one: str, other: str) -> int:
    """How many letters the two share from the start."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _plain(name: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", fold(name)) if not unicodedata.combining(char))


def likely_misspellings(games: Mapping[str, set[str]]) -> list[tuple[str, str]]:
    """Each name, with the commoner one that it may be. Two who have sat at one table are two people."""
    pairs = [pair for pair in sorted(near_pairs(games)) if games[pair[0]].isdisjoint(games[pair[1]])]
    return [(one, other) if len(games[one]) <= len(games[other]) else (other, one) for one, other in pairs]
