"""A photo's file as pixels. The app does not use this, since its browser has already decoded the photo."""

import io
import warnings

import numpy as np
from PIL import Image

from spades_log.vision.pixels import Pixels
from spades_log.vision.seen import UnreadablePhoto

# The largest that phones take as a rule is 50 million.
MOST_PIXELS = 64_000_000
MOST_BYTES = 64 << 20
_LONGEST_SIDE = 2400
_TOO_LARGE = (
    f"That picture is over the limit of {MOST_PIXELS // 1_000_000} million pixels, or {MOST_BYTES >> 20} MB. "
    "Use a smaller one."
)
_NOT_A_PICTURE = "That is not a picture that can be opened. Save the photo as a JPEG or a PNG, and try again."


def pixels_of(data: bytes) -> Pixels:
    """Which way up it is does not matter to the reader, so its orientation is ignored."""
    if len(data) > MOST_BYTES:
        raise UnreadablePhoto(_TOO_LARGE)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF"))
            if picture.width * picture.height > MOST_PIXELS:
                raise UnreadablePhoto(_TOO_LARGE)
            picture.draft("RGB", (_LONGEST_SIDE // 2, _LONGEST_SIDE // 2))
            coloured = picture.convert("RGB")
    except Image.DecompressionBombError:
        raise UnreadablePhoto(_TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError):
        raise UnreadablePhoto(_NOT_A_PICTURE) from None
    coloured.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return np.asarray(coloured)
