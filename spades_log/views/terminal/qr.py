"""A QR code in a terminal."""

from io import StringIO

import segno

# White on black whatever the terminal's own colours are, since some cameras can't read a code the other way round.
_COLOURS, _RESET = "\x1b[97;40m", "\x1b[0m"


def qr_code(text: str) -> str:
    drawn = StringIO()
    segno.make_qr(text, error="L").terminal(out=drawn, compact=True, border=2)
    return "".join(f"{_COLOURS}{line}{_RESET}\n" for line in drawn.getvalue().splitlines())
