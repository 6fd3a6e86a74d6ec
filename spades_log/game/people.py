"""Which names are one person's, and when two may be, mistyped."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations, takewhile

from spades_log.text import fold, person_key

# Dan, Jan and Ian are three people, so a shorter name must differ in a likelier way than by any one letter.
_LONG_ENOUGH = 4
# Ways to spell one sound, each with the spelling that stands for them all. They are applied in this order.
_SAME_SOUNDS = {
    r"ph|(?<=[aeiou])v(?=[aeiou])": "f",
    r"ck|ch(?=[lr])|c(?=[aoulr]|$)": "k",
    r"(?:ie|ey|ee)$|y": "i",
    r"(?<=[aeiou])h$": "",
    r"([a-z])\1": r"\1",
}
# Mike C and Mike K are two people.
_LONGEST_INITIALS = 2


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


def may_be_one_name(one: str, other: str) -> bool:
    """Whether two different names are one slip apart, or are said alike, as Steven and Stephen are."""
    return is_nearly(one, other) or (fold(one) != fold(other) and _as_said(one) == _as_said(other))


def _as_said(name: str) -> str:
    """What is left of a name without its punctuation, and with one spelling for each sound."""
    words = re.findall(r"[^\s.,-]+", re.sub("['\u2019]", "", _plain(name)))
    return " ".join(word if len(word) <= _LONGEST_INITIALS else _respelled(word) for word in words)


def _respelled(word: str) -> str:
    for spellings, usual in _SAME_SOUNDS.items():
        word = re.sub(spellings, usual, word)
    return word


def name_of_each_spelling(uses: Mapping[str, int], aliases: Mapping[str, str]) -> dict[str, str]:
    """Each spelling's person: the name that an alias gives, or else the commonest spelling."""

    def preference(spelling: str) -> tuple[bool, str, int, str]:
        name = aliases.get(fold(spelling))
        return name is None, name or "", -uses[spelling], spelling

    shown: dict[str, str] = {}
    for spelling in sorted(uses, key=preference):
        shown.setdefault(person_key(spelling, aliases), aliases.get(fold(spelling), spelling))
    return {spelling: shown[person_key(spelling, aliases)] for spelling in uses}


def near_pairs(names: Iterable[str]) -> set[tuple[str, str]]:
    """Every two that may be one name, each pair in alphabetical order."""
    # Two such names are said alike, or are alike with at most a letter left out of each. No others need comparing.
    by_remainder: dict[str, set[str]] = defaultdict(set)
    for name in names:
        by_remainder[_as_said(name)].add(name)
        plain = _plain(name)
        for place in range(len(plain) + 1):
            by_remainder[plain[:place] + plain[place + 1 :]].add(name)
    pairs = {pair for alike in by_remainder.values() for pair in combinations(sorted(alike), 2)}
    return {pair for pair in pairs if may_be_one_name(*pair)}


def _letters_shared(one: str, other: str) -> int:
    """How many letters the two share from the start."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _plain(name: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", fold(name)) if not unicodedata.combining(char))


def likely_misspellings(games: Mapping[str, set[str]]) -> list[tuple[str, str]]:
    """Each name, with the commoner one that it may be. Two who have sat at one table are two people."""
    pairs = [pair for pair in sorted(near_pairs(games)) if games[pair[0]].isdisjoint(games[pair[1]])]
    return [(one, other) if len(games[one]) <= len(games[other]) else (other, one) for one, other in pairs]
