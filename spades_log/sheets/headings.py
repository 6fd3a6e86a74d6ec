"""What a column's heading says: what the column holds, and perhaps whose it is."""

import re
from functools import lru_cache
from typing import NamedTuple

from spades_log.game.words import fold

_ROLE_WORDS = {
    "bid": "bid bids contract call",
    "tricks": "tricks trick trks books book won took taken got made actual",
    "total": "total totals tot running cumulative",
    "score": "score scores",
    "points": "points pts",
    "bags": "bags bag sandbags overtricks",
    "nil": "nil",
    "blind": "blind",
    "hand": "hand hands round rounds rd deal",
    "game": "game match",
    "date": "date",
    "dealer": "dealer first",
    "player": "player name",
    "team": "team side",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_FILLERS = {"no", "nr", "num", "number", "id", "of", "played", "draws", "drew", "who", "this", "the", "so", "far"}
# In `tricks bid`, `total bags` or `hand score`, the first of these roles to be named is what the column holds.
_PRECEDENCE = ("blind", "nil", "bid", "bags", "total", "score", "points", "tricks")
FIGURES = frozenset([*_PRECEDENCE, "total bags"])
_WORD = re.compile(r"[^\W_]+")
_CAMEL_WORD = re.compile(r"[^\W_][^\W_A-Z]*")


class Heading(NamedTuple):
    role: str
    owner: str | None = None


@lru_cache(maxsize=4096)
def heading_of(text: str) -> Heading | None:
    if text in ("#", "No", "No."):
        return Heading("hand")
    heading = None if len(text) > 140 else _read(text, _WORD) or _read(text, _CAMEL_WORD)
    # A column such as `Made?` holds yes or no, not a count.
    return None if heading and heading.role == "tricks" and text.endswith("?") else heading


def _read(text: str, word: re.Pattern[str]) -> Heading | None:
    spans = list(word.finditer(text))
    words = [fold(span[0]) for span in spans]
    roles = [_ROLES.get(word) for word in words]
    named = {role for role in roles if role}
    if named and all(role or word in _FILLERS for role, word in zip(roles, words, strict=True)):
        others = (role for role in ("date", "dealer", "team", "player", "hand", "game") if role in named)
        return Heading(_figure(named) or next(others))
    # A name may hold such words as Player or Team, so they are not cut off it.
    cut = [role if role in FIGURES or role == "hand" else None for role in roles]
    start = next((place for place, role in enumerate(cut) if not role), 0)
    stop = next((place + 1 for place in reversed(range(len(cut))) if not cut[place]), 0)
    if not (role := _figure({role for role in cut[:start] + cut[stop:] if role})):
        return None
    owner = text[spans[start - 1].end() if start else 0 : spans[stop].start() if stop < len(spans) else len(text)]
    return Heading(role, _owner(owner))


def _figure(named: set[str]) -> str | None:
    if {"total", "bags"} <= named:
        return "total bags"
    return next((role for role in _PRECEDENCE if role in named), None)


def _owner(text: str) -> str:
    name = re.sub(r"^(by|for|of) ", "", text.strip(" _-–—:/.,").removesuffix("(").strip())
    if name[:1] + name[-1:] == "()":
        name = name[1:-1].strip()
    return re.sub(r"['’]s$", "", name, flags=re.IGNORECASE).replace("_", " ")
