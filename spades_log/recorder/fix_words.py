"""What may follow the word `fix`."""

from collections.abc import Callable

from spades_log.game.errors import SpadesError
from spades_log.recorder import commands
from spades_log.recorder.figures import read_counts, read_pad
from spades_log.recorder.line import Line

FIX_HELP = {
    "fix 2h qh": "the 2♥ was really the Q♥",
    "fix insert qh after 5h": "a card that was missed (or before)",
    "fix remove qh": "a card too many",
    "fix draw 2h qh": "a card that was drawn, dealt or swapped",
    "fix trick 4 won bob": "a trick's winner",
    "fix bid ann 5": "a bid",
    "fix tally ann 7": "the hand's tricks",
    "fix pad ann 71": "the pad's figure",
    "fix hand 3 ...": "any of these, in an earlier hand",
}


def read_fix(line: Line) -> commands.Correction:
    hand = line.number("a hand's number") if line.take("hand") else None
    trick = line.number("a trick's number") if line.take("trick") else None
    word = line.take(*_READERS)
    read = _READERS[word] if word else _card
    return commands.Fix(read(line, trick), hand)


def _card(line: Line, trick: int | None) -> commands.FixCard:
    wrong = line.maybe_card()
    if wrong is None:
        raise SpadesError("Type the wrong card and the right one (fix 2h qh), or fix bid, tally, pad or insert.")
    return commands.FixCard(wrong, line.card(), trick)


def _insert(line: Line, trick: int | None) -> commands.InsertCard:
    card = line.card()
    if line.take("after"):
        return commands.InsertCard(card, "after", line.card(), trick)
    if line.take("before"):
        return commands.InsertCard(card, "before", line.card(), trick)
    raise line.expected("after or before, as in: fix insert qh after 5h")


def _won(line: Line, trick: int | None) -> commands.FixWinner:
    if trick is None:
        raise SpadesError(f"Name the trick, as in: fix trick 1 won {line.example_name}")
    return commands.FixWinner(trick, line.player())


# Each is given the rest of the line, and the trick if one was named.
_READERS: dict[str, Callable[[Line, int | None], commands.Edit]] = {
    "bid": lambda line, _: commands.FixBid(line.name(), line.bid()),
    "tally": lambda line, _: commands.FixTally(read_counts(line)),
    "pad": lambda line, _: commands.FixPad(read_pad(line)),
    "insert": _insert,
    "remove": lambda line, trick: commands.RemoveCard(line.card(), trick),
    "draw": lambda line, _: commands.FixHeldCard(line.card(), line.card()),
    "won": _won,
}
FIX_WORDS = ("hand", "trick", *_READERS)
