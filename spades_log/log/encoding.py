"""Telling how a text file was saved."""

import codecs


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
