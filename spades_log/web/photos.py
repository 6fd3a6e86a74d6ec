"""Answering a photo with the cards that it shows. Nothing is recorded, and the photo is written nowhere.

The reader needs NumPy, which the app has only later, so it is imported when a photo comes.
"""

from collections.abc import Callable, Sequence
from http import HTTPStatus

from spades_log.vision.seen import Fan, SeenCard, UnreadablePhoto
from spades_log.web.handlers import Answer, json_answer

# The page shrinks a photo to far less than this.
MAX_PHOTO = 16 * 1024 * 1024


def read_picture(data: bytes, deck: Sequence[str]) -> Answer:
    """Read a JPEG or a PNG, for the server."""
    from spades_log.vision import photo, reader

    return _answer(lambda: reader.read_fans(photo.pixels_of(data), deck))


def read_pixels(
    rgba: bytes, width: int, height: int, deck: Sequence[str], on_progress: Callable[[float], None]
) -> Answer:
    """Read what a browser has decoded, for the app."""
    import numpy as np

    from spades_log.vision import reader

    pixels = np.ascontiguousarray(np.frombuffer(rgba, np.uint8).reshape(height, width, 4)[:, :, :3])
    return _answer(lambda: reader.read_fans(pixels, deck, lambda share: on_progress(float(share))))


def _answer(read: Callable[[], list[Fan]]) -> Answer:
    try:
        fans = read()
    except UnreadablePhoto as error:
        return json_answer({"message": error.problem}, HTTPStatus.UNPROCESSABLE_ENTITY)
    return json_answer({"fans": [[_plain(seen) for seen in fan] for fan in fans]})


def _plain(seen: SeenCard) -> dict[str, object]:
    guesses = {card: round(float(chance), 3) for card, chance in seen.guesses.items()}
    return {"card": seen.card, "sure": bool(seen.sure), "guesses": guesses}
