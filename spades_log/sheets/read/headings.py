"""What a column's heading says: what the column holds, and perhaps whose it is."""

import re
from functools import lru_cache
from typing import NamedTuple

from spades_log.text import fold

_ROLE_WORDS = {
    "bid": "bid bids contract call",
    "tricks": "tricks trick trks books book won took taken got made actual",
    "result": "result results outcome",
    "failed": "failed fail broken bust",
    "total": "total totals tot running cumulative cum subtotal",
    "final": "final overall",
    "score": "score scores",
    "points": "points pts",
    "bags": "bags bag sandbags overtricks",
    "nil": "nil",
    "blind": "blind",
    "hand": "hand hands deal",
    "round": "round rounds rd",
    "game": "game match",
    "date": "date",
    "dealer": "dealer first",
    "player": "player name players names",
    "team": "team side teams pair",
}
# These have their meaning only as the whole heading: in `Winner score`, the first word is whose it is.
_WHOLE_HEADINGS = {
    "table": "table tbl session week night evening",
    "partner": "partner teammate",
    "winner": "winner winners",
    "notes": "note notes comment comments remark remarks",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_ALONE = {word: role for role, words in _WHOLE_HEADINGS.items() for word in words.split()}
_FILLERS = {"no", "nr", "num", "number", "id", "of", "played", "draws", "drew", "who", "this", "the", "so", "far"}
_NIL_MADE = {"made", "won", "result", "outcome", "success", "successful", "ok", "kept", "held"}
# In `tricks bid`, `total bags` or `hand score`, the first of these roles to be named is what the column holds.
_PRECEDENCE = ("blind", "nil", "bid", "bags", "total", "final", "score", "points", "tricks", "result")
SCORES = ("total", "final", "score", "points")
BAGS = ("total bags", "bags")
WRITTEN = (*SCORES, *BAGS)
FIGURES = frozenset([*_PRECEDENCE, "total bags", "nil made", "nil failed", "nil tricks"])
_PARTS_OF_A_FIGURE = FIGURES | {"hand", "round", "game", "failed"}
# Words are parted by spaces and marks, or else by capitals and digits, or else not at all.
_WORD = re.compile(r"[^\W_]+")
_CAMEL_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_ENDINGS = "bids?|tricks|books|total|score|points|bags|number|(?<=game)id"
_JOINED_WORD = re.compile(rf"(?:{_ENDINGS})|\d+|[^\W\d_]{{2,}}?(?=(?:{_ENDINGS})+\b)|[^\W\d_]+", re.IGNORECASE)


class Heading(NamedTuple):
    role: str
    owner: str | None = None


@lru_cache(maxsize=4096)
def heading_of(text: str) -> Heading | None:
    if text in ("#", "No", "No."):
        return Heading("hand")
    if len(text) > 140 or not any(char.isalpha() for char in text):
        return None
    heading = _read(text, _WORD) or _read(text, _CAMEL_WORD) or _read(text, _JOINED_WORD)
    # A column such as `Made?` holds yes or no, not a count.
    return None if heading and heading.role == "tricks" and text.endswith("?") else heading


def role_of(text: str) -> str | None:
    heading = heading_of(text)
    return heading.role if heading else None


def names_tricks_first(text: str) -> bool:
    """Whether a heading puts the tricks before the bid, as `Won/Bid` does over cells such as 8/7."""
    roles = [_ROLES.get(word) for word in _WORD.findall(fold(text))]
    return "/" in text and "tricks" in roles and "bid" in roles and roles.index("tricks") < roles.index("bid")


def _read(text: str, word: re.Pattern[str]) -> Heading | None:
    spans = list(word.finditer(text))
    words = [fold(span[0]) for span in spans]
    meant = [word for word in words if word not in _FILLERS]
    if len(meant) == 1 and meant[0] in _ALONE:
        return Heading(_ALONE[meant[0]])
    if meant in (["won", "by"], ["winning", "team"], ["won"]) and words != ["won"]:
        return Heading("winner" if "number" not in words and "no" not in words else "tricks")
    roles = [_ROLES.get(word) or ("result" if "nil" in words and word in _NIL_MADE else None) for word in words]
    if any(roles) and all(role or word in _FILLERS for role, word in zip(roles, words, strict=True)):
        others = (role for role in ("date", "dealer", "team", "player", "hand", "round", "game") if role in roles)
        role = _figure(words, roles) or next(others, None)
        return Heading(role) if role else None
    # A name may hold such words as Player or Team, so they are not cut off it.
    cut = [role if role in _PARTS_OF_A_FIGURE else None for role in roles]
    start = next((place for place, role in enumerate(cut) if not role), 0)
    stop = next((place + 1 for place in reversed(range(len(cut))) if not cut[place]), 0)
    if not (role := _figure(words[:start] + words[stop:], cut[:start] + cut[stop:])):
        return None
    owner = text[spans[start - 1].end() if start else 0 : spans[stop].start() if stop < len(spans) else len(text)]
    return Heading(role, _owner(owner))


def _figure(words: list[str], roles: list[str | None]) -> str | None:
    if "bags" in roles and ("total" in roles or "final" in roles):
        return "total bags"
    if "nil" in roles and "failed" in roles:
        return "nil failed"
    if "nil" in roles and ("tricks" in roles or "result" in roles):
        counts = not {"tricks", "books", "trks", "took", "taken"}.isdisjoint(words)
        return "nil tricks" if counts else "nil made"
    role = next((role for role in _PRECEDENCE if role in roles), None)
    is_one_hands = role == "total" and ("hand" in roles or "round" in roles)
    return "score" if is_one_hands else role


def _owner(text: str) -> str:
    name = re.sub(r"^(by|for|of) ", "", text.strip(" _-–—:/.,?").removesuffix("(").strip())
    if name[:1] + name[-1:] == "()":
        name = name[1:-1].strip()
    name = re.sub(r"^((?i:team|player))([1-4AB])$", r"\1 \2", name)
    return re.sub(r"['’]s$", "", name, flags=re.IGNORECASE).replace("_", " ")
