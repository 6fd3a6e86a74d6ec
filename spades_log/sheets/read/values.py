"""What a cell says. A bid or a count of tricks is never guessed."""

import re
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.bids import BLIND_NIL, NIL, Bid
from spades_log.game.fields import MAX_NUMBER
from spades_log.game.setup import Setup
from spades_log.sheets.read.grid import Cell, Worksheet
from spades_log.text import fold, quoted

_NUMBER = re.compile(r"([-+]?) ?([0-9]{1,9}|[1-9][0-9]{0,2}(?:[,. '][0-9]{3})+)(?:[.,]0{0,2}|[.,]0{4,})?")
_NIL = re.compile(r"(?P<blind>(?:blind|double|dbl)\.?[ _-]?nil|b[ -]?nil|bn|dn|dbl|0b|b0)\b\.?|(?:nil|n)\b\.?")
_BLIND_NUMBER = re.compile(r"(?P<before>[0-9]{1,2}) ?\(?(?:b|blind)\)?|(?:b|blind) ?(?P<after>[0-9]{1,2})")
_HAND_NUMBER = re.compile(r"(?:hand|round|deal|rd|[hr#]) ?#?([0-9]{1,6})|([0-9]{1,6})(?:st|nd|rd|th|\))")
_BID_AND_TRICKS = re.compile(r"([0-9]{1,2}[a-z+][^/]*|[a-z][^/]*|[0-9]{1,2}|\?) ?/ ?([0-9]{1,2}|\?|)", re.IGNORECASE)
_PAIR = re.compile(r"\s*[&+/]\s*|\s+(?i:and)\s+")
_YES = ("y", "yes", "true", "1", "x", "✓", "✔")
_NO = ("n", "no", "false", "0", "✗", "✘")
_MADE = ("made", "ok", "success", "won", "kept", "held")
_FAILED = ("failed", "fail", "set", "lost", "broken", "bust", "busted", "missed")
WON, LOST = ("w", "win", "won"), ("l", "loss", "lost")
FORFEITED = ("f", "ff", "forfeit", "forfeited")
# In a person's own column, for a game that they did not play.
ABSENT = ("x", "dnp", "out", "absent", "away", "n/a", "na", "sat out")
# What may stand in the place of a final score.
SCORE_MARKS = (*WON, *LOST, *FORFEITED, *ABSENT, "bye")
# The tricks that a hand may have. Some rows are set aside before it is known who plays.
HAND_SIZES = (13, 17, 18)
NOT_KNOWN = "?"
# What people put beside a score that has a footnote, or that they doubt.
_MARKS = re.compile(r"^[*~] ?| ?(?:[*?!†‡]+|\([*?!]\))$")
_DASHES = str.maketrans("−–—", "---")


class SheetBid(NamedTuple):
    bid: Bid
    # In a team's cell, the partner who bid Nil.
    partner: str | None = None


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds only a dash, a question mark or a ditto mark. A zero is never a blank."""
    return not cell.strip('-–—? "“”″〃')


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


def without_marks(cell: str) -> str:
    return _MARKS.sub("", cell)


def maybe_score(cell: str) -> int | None:
    """The number in a cell, which may have a mark beside it, as in 510* or 510?."""
    number = maybe_number(cell)
    return maybe_number(without_marks(cell)) if number is None else number


def read_score(sheet: Worksheet, cell: Cell) -> int:
    """Read a score or a count of bags. One with a mark is noted on the sheet, to be pointed out."""
    number = maybe_score(cell.text)
    if number is None or abs(number) > MAX_NUMBER:
        problem = "is not a whole number" if number is None else "is not a whole number within ±1,000,000"
        raise sheet.error(cell, f"{quoted(cell.text)} {problem}. Correct the cell, or empty it.")
    if maybe_number(cell.text) is None:
        sheet.marked_scores.add(cell)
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
    if re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}-[A-Za-z]{3}$", cell):
        advice = "A spreadsheet turns 7/8 into a date. Format the column as text, and type it again."
        return SpadesError(f"{quoted(cell)} is a date, not a bid. {advice}")
    advice = f"Write a number from 0 to {hand_size}, N for Nil, BN for Blind Nil, or 6b for a blind 6."
    return SpadesError(f"{quoted(cell)} is not a bid. {advice}")


def looks_like_a_figure(cell: str) -> bool:
    return any(char.isdigit() for char in cell) or bool(_NIL.fullmatch(fold(cell)))


def hand_number(cell: str) -> int | None:
    number = maybe_number(cell)
    if number is None and (spelled := _HAND_NUMBER.fullmatch(fold(cell))):
        return int(spelled[1] or spelled[2])
    return number if number is not None and number >= 0 else None


def bid_and_tricks(cell: str) -> tuple[str, str] | None:
    """The two figures of a cell such as 7/8."""
    pair = _BID_AND_TRICKS.fullmatch(cell)
    if pair is None or not (looks_like_a_figure(pair[1].strip()) or _NIL.match(fold(pair[1])) or pair[2].isdigit()):
        return None
    return pair[1].strip(), pair[2]


def nil_result(cell: str) -> bool | None:
    """Whether a word says that a Nil was made, if it is such a word."""
    word = fold(cell)
    return word in _MADE if word in _MADE + _FAILED else None


def yes_or_no(cell: str) -> bool:
    if fold(cell) not in _YES + _NO:
        raise SpadesError(f"{quoted(cell)} does not say whether the Nil was made. Write made or failed.")
    return fold(cell) in _YES


def is_a_name(cell: str) -> bool:
    is_a_mark = fold(cell) in ("y", "n", "yes", "no", "true", "false", "nil") or nil_result(cell) is not None
    return any(char.isalpha() for char in cell) and not is_a_mark and not bid_and_tricks(cell)


def members_of(name: str) -> list[str]:
    """The partners in a name such as `Shay & Ray`, or else just the name."""
    members = _PAIR.split(name)
    return members if all(members) else [name]


def name_key(name: str) -> str:
    """A key that is the same for partners in either order, however they are joined."""
    return " & ".join(sorted(members_of(fold(name))))


def is_nobodys_score(heading: str) -> bool:
    """Whether a heading is that of a figure which belongs to no side, such as the difference between the scores."""
    return bool(re.search(r"\b(diff|difference|lead|margin|gap|to go|behind|ahead|target)\b", fold(heading)))
