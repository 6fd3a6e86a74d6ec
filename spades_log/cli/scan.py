"""`spades-log scan`: read the cards in a photograph."""

import json
from pathlib import Path
from typing import Annotated

import typer

from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, opened
from spades_log.text import listed, plural
from spades_log.views.terminal.output import print_line, print_notice, write
from spades_log.vision.photo import MOST_BYTES, pixels_of
from spades_log.vision.reader import read_fans
from spades_log.vision.seen import Fan


def scan(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", help="A JPEG or a PNG, any way up.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with whether each card is sure.")] = False,
) -> None:
    """Read the fans of cards in a photo.

    Each fan is a line, from left to right as it is held, to type after `played` or `holds`. A card that can't be
    read is a ?. Nothing is recorded, and the photo is not kept.

    \b
    Example:
      spades-log scan hand.jpg
    """
    try:
        with opened(photo) as file:
            fans = read_fans(pixels_of(file.read(MOST_BYTES + 1)))
    except OSError as error:
        raise file_error(error, str(photo)) from None
    except SpadesError as error:
        raise error.at(str(photo)) from None
    if as_json:
        cards = [[{"card": seen.card, "sure": seen.sure} for seen in fan] for fan in fans]
        write(json.dumps({"fans": cards}) + "\n")
        return
    for fan in fans:
        print_line(" ".join(_as_typed(seen.card) for seen in fan))
    _warn_of_doubts(fans)


def _as_typed(card: str | None) -> str:
    return card.lower().replace("t", "10") if card else "?"


def _warn_of_doubts(fans: list[Fan]) -> None:
    doubtful = [seen.card for fan in fans for seen in fan if not seen.sure]
    if named := [_as_typed(card) for card in doubtful if card]:
        print_notice(f"Check {listed(named)}: {plural(len(named), 'it', 'they')} may be misread.")
    if None in doubtful:
        print_notice("A ? is a card that could not be read, such as a joker.")
