"""Telling how a text file was saved."""

import codecs
import re

from spades_log.errors import SpadesError
from spades_log.text import quoted

_SAMPLE = 200_000
# Small accented letters within words, capitals at their start, and marks where marks go.
_LIKELY = re.compile(
    r"(?<=[A-Za-z])[ß-öø-ÿ](?![A-Z])|(?<![\w])[À-ÖØ-Þ](?=[a-z])|(?<=\w)’|(?<![^\W\d])[–—]|(?<!\w)[“‘]|(?<=\S)”"
)
_UNLIKELY = re.compile(r"(?<=[a-z])[À-ÖØ-ÞŽŠŒŸ]|[À-ÖØ-öø-ÿ](?=[0-9])|[ß-öø-ÿ](?=[A-Z])|\ufffd")


def wide_encoding(start: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec for a file that begins so, with or without a byte order mark."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    sample = start[:200]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) // 8 and min(even, odd) <= max(even, odd) // 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def decode_text(data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """A file's text, and the name of its encoding if that had to be judged from the look of it."""
    try:
        return data.decode(encoding or wide_encoding(data) or "utf-8").removeprefix("\ufeff"), None
    except LookupError:
        raise SpadesError(f"There is no encoding {quoted(encoding)}. Try utf-8, cp1252 or mac-roman.") from None
    except UnicodeError:
        if encoding or wide_encoding(data) or data.startswith(codecs.BOM_UTF8):
            raise SpadesError("The text is damaged, or not in the encoding that it claims. Save it as UTF-8.") from None
    # Excel's plain CSV is one of these.
    readings = {name: data.decode(name, "replace") for name in ("windows-1252", "mac-roman")}
    best = max(readings, key=lambda name: _likeness_to_writing(readings[name][:_SAMPLE]))
    return readings[best], best


def _likeness_to_writing(text: str) -> int:
    return len(_LIKELY.findall(text)) - len(_UNLIKELY.findall(text))
