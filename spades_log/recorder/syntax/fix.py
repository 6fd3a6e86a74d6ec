"""What may follow the word `fix`."""

from collections.abc import Callable
from typing import Literal

from spades_log.errors import SpadesError
from spades_log.recorder import commands
from spades_log.recorder.commands import WritePad
from spades_log.recorder.syntax.line import Line
from spades_log.text import fold

FIX_HELP = {
    "fix 2h qh": "the 2♥ was really the Q♥",
    "fix swap 9c ac": "two cards the wrong way round",
    "fix player 9c bob": "a card under the wrong name",
    "fix insert qh 2s after 5h": "cards that were missed (or before)",
    "fix insert won bob after 5h": "a trick that was missed, without its cards",
    "fix remove qh": "a card too many",
    "fix draw 2h qh": "a card that was drawn, dealt or swapped",
    "fix trick 4 won bob": "a trick's winner",
    "fix bid ann 5": "a bid",
    "fix tally ann 7": "the hand's tricks",
    "fix pad ann 71": "the pad's figure",
    "fix first bob": "who drew first, or dealt",
    "fix hand 3 ...": "any of these, in an earlier hand",
    "fix name Denis Dennis": "a player's or a team's name",
}


def read_fix(line: Line) -> commands.Correction:
    if line.take("name"):
        return _name(line)
    hand = line.number("a hand's number") if line.take("hand") else None
    if line.take("first"):
        return commands.FixDealer(line.player(), hand)
    if word := line.take(*_OF_THE_HAND):
        return commands.Fix(_OF_THE_HAND[word](line), hand)
    which = _which(line)
    word = line.take(*_OF_A_TRICK)
    read = _OF_A_TRICK[word] if word else _card
    return commands.Fix(read(line, which), hand)


def _name(line: Line) -> commands.Rename:
    old = line.name()
    if not line:
        raise line.expected(f"the right spelling of {old}")
    return commands.Rename(old, line.rest())


def _which(line: Line) -> commands.Which:
    if not line.take("trick"):
        return commands.Which()
    trick = line.number("a trick's number")
    if line.next in _OF_A_TRICK or line.ahead().maybe_card():
        return commands.Which(trick)
    return commands.Which(trick, line.maybe_player())


def _card(line: Line, which: commands.Which) -> commands.FixCard:
    wrong = line.maybe_card()
    if wrong is None:
        raise SpadesError("After fix comes the wrong card and then the right one. For the other fixes, type: help fix")
    return commands.FixCard(wrong, line.card(), which)


def _insert(line: Line, which: commands.Which) -> commands.InsertCards | commands.InsertTrick:
    if line.take("won"):
        return commands.InsertTrick(line.player(), _where(line), line.card(), which)
    return commands.InsertCards((line.card(), *line.cards()), _where(line), line.card(), which)


def _where(line: Line) -> Literal["before", "after"]:
    if line.take("after"):
        return "after"
    if line.take("before"):
        return "before"
    raise line.expected("after or before, and a card that was played")


def _held_card(line: Line) -> commands.FixHeldCard:
    last = line.take("last") is not None
    return commands.FixHeldCard(line.card(), line.card(), last)


def _won(line: Line, which: commands.Which) -> commands.FixWinner:
    winner = line.player()
    if which.trick is None:
        raise SpadesError(f"Put the trick's number first: fix trick NUMBER won {fold(winner)}")
    return commands.FixWinner(which.trick, winner)


_OF_THE_HAND: dict[str, Callable[[Line], commands.Edit]] = {
    "bid": lambda line: commands.FixBid(line.name(), line.bid()),
    "tally": lambda line: commands.FixTally(read_counts(line)),
    "pad": lambda line: commands.FixPad(read_pad(line)),
    "draw": _held_card,
}
_OF_A_TRICK: dict[str, Callable[[Line, commands.Which], commands.Edit]] = {
    "insert": _insert,
    "remove": lambda line, which: commands.RemoveCard(line.card(), which),
    "swap": lambda line, which: commands.ReverseCards(line.card(), line.card(), which),
    "player": lambda line, which: commands.FixPlayer(line.card(), line.player(), which),
    "won": _won,
}
FIX_WORDS = ("hand", "trick", "first", "name", *_OF_THE_HAND, *_OF_A_TRICK)


def read_counts(line: Line) -> dict[str, int]:
    first = line.name()
    counts = {first: line.tricks_of(first)}
    while line:
        name = line.name()
        if name in counts:
            raise SpadesError(f"{name} is counted twice in this line.")
        # The last name may stand without its count, which is then worked out.
        if line:
            counts[name] = line.tricks_of(name)
    return counts


def read_pad(line: Line) -> WritePad:
    totals: dict[str, int] = {}
    bags: dict[str, int] = {}
    while line or not totals:
        side = line.side()
        if side in totals:
            raise SpadesError(f"{side} has two totals in this line.")
        totals[side] = line.number(f"the pad's total for {side}")
        if line.take("bags"):
            bags[side] = line.number("a number of bags")
    return WritePad(totals, bags)
