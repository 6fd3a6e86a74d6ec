"""What may follow the word `fix`, and the figures that it shares with `tally` and `pad`."""

from typing import get_args

from spades_log.errors import SpadesError
from spades_log.log.dates import parse_typed_date
from spades_log.recorder import commands
from spades_log.recorder.commands import WritePad
from spades_log.repair.notation import EDIT_WORDS, parse_fix
from spades_log.text import listed
from spades_log.typed_line import TypedLine

FIX_WORDS = (
    "hand",
    "first",
    "name",
    "date",
    "keep",
    "result",
    "cancel",
    "bid",
    "tally",
    "pad",
    "holds",
    "played",
    *EDIT_WORDS,
)
FIX_HELP = {
    "fix 2h qh": "the 2♥ was really the Q♥",
    "fix swap 9c ac": "two cards the wrong way round",
    "fix player 9c bob": "a card under the wrong name",
    "fix insert qh 2s after 5h": "cards that were missed (or before)",
    "fix insert won bob after 5h": "a trick that was missed, without its cards",
    "fix remove qh": "a card too many",
    "fix draw 2h qh": "a card that was drawn, dealt or swapped",
    "fix trick 4 won bob": "a trick's winner",
    "fix played ann as ks ...": "her cards as played. If in no order: fix holds",
    "fix bid ann 5": "a bid",
    "fix tally ann 7": "the hand's tricks",
    "fix pad ann 71": "the pad's figure",
    "fix cancel adjust": "or a nil, swap, pad, note, sub, time or end",
    "fix first bob": "who drew first, or dealt",
    "fix hand 3 ...": "any of these, in an earlier hand",
    "fix name Denis Dennis": "a player's or a team's name",
    "fix date 2026-12-01": "when the game was played",
    "fix keep 2026-12-01": "count a pad that was only being checked",
}


def read_fix(line: TypedLine) -> commands.Correction:
    if line.take("name"):
        return _name(line)
    if line.take("date"):
        if not line:
            raise line.expected("the date, such as 2026-12-01 or yesterday")
        return commands.FixDate(parse_typed_date(line.rest()))
    if line.take("keep"):
        if not line:
            raise line.expected("the day that it was played, such as 2026-12-01 or today")
        return commands.KeepGame(parse_typed_date(line.rest()))
    if line.take("result"):
        return commands.FixResult(read_pad(line).totals)
    hand = line.number("a hand's number") if line.take("hand") else None
    if line.take("cancel"):
        return _cancel(line, hand)
    if line.take("first"):
        return commands.FixDealer(line.player(), hand)
    if line.take("played"):
        return commands.PlayedRows(read_rows(line), hand, is_a_fix=True)
    return commands.Fix(_edit(line), hand)


def read_rows(line: TypedLine) -> dict[str, tuple[str, ...]]:
    """Read a player's played cards, and then any other player's name and cards."""
    rows: dict[str, tuple[str, ...]] = {}
    if line.whose is None and line.ahead().maybe_player() is None:
        raise SpadesError(f"Say whose cards they are, as in: played {line.example_name} as ks 2h ...")
    player = line.seating.player_named(line.whose) if line.whose else line.player()
    while True:
        if player in rows:
            raise SpadesError(f"{player} has two rows in this line.")
        line.take("played")
        rows[player] = line.cards()
        if not line:
            return rows
        following = line.maybe_player()
        if following is None:
            raise line.expected("a card such as kh or 10s")
        player = following


def maybe_hand(line: TypedLine) -> int | None:
    """Read a hand's number, as in `hand 3`. With no number after it, the word may begin a reason."""
    ahead = line.ahead()
    if not ahead.take("hand") or ahead.maybe_number() is None:
        return None
    line.skip()
    return line.maybe_number()


def _cancel(line: TypedLine, hand: int | None) -> commands.Cancel:
    if line.take("renege"):
        return commands.Cancel("adjust", hand, line.maybe_number())
    for what in get_args(commands.Cancellable):
        if line.take(what):
            return commands.Cancel(what, hand, line.maybe_number())
    raise line.expected(listed(get_args(commands.Cancellable), "or"))


def _edit(line: TypedLine) -> commands.Edit:
    if line.take("bid"):
        bidder, bid = line.name(), line.bid()
        return commands.FixBid(bidder, bid, line.tricks_of(bidder) if bid.is_nil and line.take("took") else None)
    if line.take("tally"):
        return commands.FixTally(read_counts(line))
    if line.take("pad"):
        return commands.FixPad(read_pad(line))
    if line.take("holds"):
        player = line.player()
        return commands.HoldCards(line.cards(), player)
    return parse_fix(line)


def _name(line: TypedLine) -> commands.Rename:
    old = line.name()
    if not line:
        raise line.expected(f"the right spelling of {old}")
    return commands.Rename({old: line.rest()})


def read_counts(line: TypedLine) -> dict[str, int]:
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


def read_pad(line: TypedLine) -> WritePad:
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
