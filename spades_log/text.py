"""Small helpers for names, sentences and text files."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Excel's plain CSV and an old Notepad's text on Windows. With more to choose from, a short file's "José" is misread.
_LEGACY_ENCODING = "cp1252"


def detect_encoding(data: bytes) -> str | None:
    """Guess the encoding of a file that people write, such as a sheet. None if it is not text."""
    import chardet

    encodings = (*UNICODE_ENCODINGS, _LEGACY_ENCODING)
    return chardet.detect(data, include_encodings=encodings, max_bytes=len(data) + 1, compat_names=False)["encoding"]


@lru_cache(maxsize=256)
def fold(name: str) -> str:
    """What is left of a name without its letter case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())


def person_key(name: str, aliases: Mapping[str, str]) -> str:
    """What every spelling of one person's name comes down to. `aliases` is by folded alias."""
    return fold(aliases.get(fold(name), name))


def same_names(some: Iterable[str], others: Iterable[str]) -> bool:
    return [fold(name) for name in some] == [fold(name) for name in others]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def plural(number: int, one: str, several: str) -> str:
    return one if number == 1 else several


def listed(items: Iterable[object], last: str = "and") -> str:
    *rest, final = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def quoted(text: object) -> str:
    """Someone's input, short enough for a message."""
    shown = str(text)
    return f"'{shown[:40]}...'" if len(shown) > 43 else f"'{shown}'"


def typed_argument(text: str) -> str:
    """Quote text as one argument of a command. Double quotes are the only kind that every shell knows."""
    return text if re.fullmatch(r"[\w./:=+@-]+", text) else f'"{text}"'


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_key = {fold(choice): choice for choice in choices}
    nearest = get_close_matches(fold(word)[:100], by_key, n=1, cutoff=0.5)
    return f" Did you mean {by_key[nearest[0]]}?" if nearest else ""


def unquoted(typed: str) -> str:
    """Strip any quotes round the whole text. cmd.exe passes single ones on, and a phone makes them curly."""
    text = typed.strip()
    if len(text) > 1 and text[0] + text[-1] in ("''", '""', "\u2018\u2019", "\u201c\u201d"):
        return text[1:-1]
    return typed
