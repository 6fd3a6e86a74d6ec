"""What a cell says. A bid or a count of tricks is never guessed."""

import re
from typing import NamedTuple

from spades_log.game.bids import BLIND_NIL, NIL, Bid
from spades_log.game.errors import SpadesError
from spades_log.game.fields import MAX_NUMBER
from spades_log.game.setup import Setup
from spades_log.game.words import fold, quoted

_NUMBER = re.compile(r"([-+]?) ?([0-9]{1,9}|[1-9][0-9]{0,2}(?:[,. '][0-9]{3})+)(?:[.,]0{0,2}|[.,]0{4,})?")
_NIL = re.compile(r"(?P<blind>bn|dn|(?:blind|double|dbl)[ -]?nil|b ?nil)\b\.?|(?:nil|n)\b\.?")
_BLIND_NUMBER = re.compile(r"(?P<before>[0-9]{1,2}) ?\(?(?:b|blind)\)?|(?:b|blind) ?(?P<after>[0-9]{1,2})")
_DASHES = str.maketrans("−–—", "---")


class SheetBid(NamedTuple):
    bid: Bid
    # In a team's cell, the partner who bid Nil.
    partner: str | None = None


def is_blank(cell: str) -> bool:
    """A zero is a number, never a blank."""
    return not cell.strip("-–— ")


def maybe_number(cell: str) -> int | None:
    if cell.isascii() and cell.isdigit() and len(cell) < 7:
        return int(cell)
    text = fold(cell).translate(_DASHES)
    if negative := re.fullmatch(r"\((.*)\)|(.*)-", text):
        text = "-" + (negative[1] or negative[2] or "")
    if re.fullmatch(r"-?[0-9](\.[0-9]+)?e\+?0?[0-6]", text) and float(text).is_integer():
        return int(float(text))
    if not (number := _NUMBER.fullmatch(text)):
        return None
    return int(number[1] + re.sub(r"\D", "", number[2]))


def figure(cell: str) -> int:
    number = maybe_number(cell)
    if number is None or abs(number) > MAX_NUMBER:
        raise SpadesError(f"{quoted(cell)} is not a whole number within ±1,000,000. Correct the cell, or empty it.")
    return number


def trick_count(cell: str, hand_size: int) -> int:
    number = maybe_number(cell)
    if number is None or not 0 <= number <= hand_size:
        raise SpadesError(f"{quoted(cell)} is not a count of tricks. Write a number from 0 to {hand_size}.")
    return number


def bids(cell: str, setup: Setup) -> list[SheetBid]:
    """One bid, or in a team's cell several, as in `4+N Cat`."""
    found, hand_size = [], setup.hand_size
    for part in fold(cell).lstrip("+").split("+"):
        text = part.strip()
        number, nil, blind = maybe_number(text), _NIL.match(text), _BLIND_NUMBER.fullmatch(text)
        if number is not None and 0 <= number <= hand_size:
            found.append(SheetBid(Bid(number)))
        elif blind and 0 < int(blind["before"] or blind["after"]) <= hand_size:
            found.append(SheetBid(Bid(int(blind["before"] or blind["after"]), blind=True)))
        elif text == "board" and setup.rules.min_bid:
            found.append(SheetBid(Bid(setup.rules.min_bid)))
        elif nil:
            partner = text[nil.end() :].strip(" ()")
            found.append(SheetBid(BLIND_NIL if nil["blind"] else NIL, partner or None))
        else:
            raise not_a_bid(cell, hand_size)
    return found


def not_a_bid(cell: str, hand_size: int) -> SpadesError:
    advice = f"Write a number from 0 to {hand_size}, N for Nil, BN for Blind Nil, or 6b for a blind 6."
    return SpadesError(f"{quoted(cell)} is not a bid. {advice}")


def looks_like_a_figure(cell: str) -> bool:
    return any(char.isdigit() for char in cell) or bool(_NIL.fullmatch(fold(cell)))
