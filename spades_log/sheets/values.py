"""What a cell says. A bid or a count of tricks is never guessed."""

import re
from typing import NamedTuple

from spades_log.game.cards import TRICKS
from spades_log.game.errors import SpadesError
from spades_log.game.fields import MAX_NUMBER
from spades_log.game.words import fold, quoted

_NUMBER = re.compile(r"([-+]?) ?([0-9]{1,9}|[1-9][0-9]{0,2}(?:[,. '][0-9]{3})+)(?:[.,]0{0,2}|[.,]0{4,})?")
_NIL = re.compile(r"(?P<blind>bn|dn|(?:blind|double|dbl)[ -]?nil|b ?nil)\b\.?|(?:nil|n)\b\.?")
_DASHES = str.maketrans("−–—", "---")


class SheetBid(NamedTuple):
    bid: int
    blind: bool = False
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


def trick_count(cell: str) -> int:
    number = maybe_number(cell)
    if number is None or not 0 <= number <= TRICKS:
        raise SpadesError(f"{quoted(cell)} is not a count of tricks. Write a number from 0 to {TRICKS}.")
    return number


def bids(cell: str) -> list[SheetBid]:
    """One bid, or in a team's cell several, as in `4+N Cat`."""
    found = []
    for part in fold(cell).lstrip("+").split("+"):
        number, nil = maybe_number(part), _NIL.match(part.strip())
        if number is not None and 0 <= number <= TRICKS:
            found.append(SheetBid(number))
        elif nil:
            found.append(SheetBid(0, bool(nil["blind"]), part.strip()[nil.end() :].strip(" ()") or None))
        else:
            raise not_a_bid(cell)
    return found


def not_a_bid(cell: str) -> SpadesError:
    return SpadesError(
        f"{quoted(cell)} is not a bid. Write a number from 0 to {TRICKS}, N for Nil, or BN for Blind Nil."
    )


def looks_like_a_figure(cell: str) -> bool:
    return any(char.isdigit() for char in cell) or bool(_NIL.fullmatch(fold(cell)))
