"""One game's lines, read as hands: who plays, which lines were played, and whether the reading makes sense."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.setup import Setup
from spades_log.referee.judge import count_tallied
from spades_log.sheets.interpret.figures import HandReader, ReadHand
from spades_log.sheets.interpret.people import names_from
from spades_log.sheets.interpret.substitutes import with_substitutes
from spades_log.sheets.layout.games import MOST_MISSING_HANDS, SheetGame
from spades_log.sheets.layout.lines import Line, PlayerCells
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read import values
from spades_log.sheets.read.cell_errors import ErrorCollector, combined
from spades_log.sheets.read.grid import CellError, Worksheet
from spades_log.sheets.read.headings import SCORES, WRITTEN
from spades_log.sheets.roster import NotInRoster
from spades_log.text import listed

# Fewer hands than this, off by so many tricks (or one by twice that), are miscounts for the audit to find.
_MISCOUNTS, _MISCOUNTED_BY = 3, 2
_SIZES_SHOWN = 5


class ReadGame(NamedTuple):
    source: SheetGame
    setup: Setup
    hands: Sequence[ReadHand]
    carried_in: ReadHand | None = None
    # The headings of columns that look like scores, and could not be placed.
    unchecked: Sequence[str] = ()

    @property
    def last_deals(self) -> list[ReadHand]:
        """The last row of each of the referee's hands. A row that is thrown in is one hand with the row after it."""
        *earlier, last = self.hands
        return [*(hand for hand in earlier if not hand.is_thrown_in(self.setup)), last]


def read_hands(game: SheetGame, options: SheetOptions) -> ReadGame | None:
    """Read a game's lines as hands. None if no hand has been played."""
    lines = list(game.lines)
    bids_itself = options.rules.get("first_hand") == "itself"
    while lines and _is_unplayed(lines) and not (bids_itself and len(lines) == 1 and lines[0].has(*SCORES)):
        lines.pop()
    if not lines:
        return None
    _check_hands_keep_their_size(game.sheet, lines)
    if game.problems:
        raise combined([*game.problems, *_bad_cells(game, lines, options)])
    return _read_lines(game, lines, options)


def _bad_cells(game: SheetGame, lines: Sequence[Line], options: SheetOptions) -> list[SpadesError]:
    """The cells that can't be read, in a game whose rows are at fault too. Its other errors may follow from those."""
    problems = ErrorCollector()
    if sound := [line for line in lines if not line.problem or all(each.name for each in line.players.values())]:
        with problems:
            _read_lines(game, sound, options)
    return [error for error in problems.errors if isinstance(error, CellError) and error.cell.column is not None]


def _read_lines(game: SheetGame, lines: Sequence[Line], options: SheetOptions) -> ReadGame:
    bids_itself = options.rules.get("first_hand") == "itself"
    lines = with_substitutes(game.sheet, _without_absent_players(lines))
    bidders = _bidders(lines)
    setup = _setup(game, lines, bidders, options)
    reader = HandReader(game.sheet, setup, named_by_user=options.names is not None)
    hands: list[ReadHand] = []
    carried_in, last_number, problems = None, None, ErrorCollector()
    for line in lines:
        is_unbid_first_hand = bids_itself and not hands and line.number == 1
        if line.has("bid", "tricks") or is_unbid_first_hand:
            if last_number is None and not hands and not carried_in and not game.numbered_on:
                last_number = 0
            hands += _missing_before(line, last_number)
            last_number = last_number + 1 if line.number is None and last_number is not None else line.number
            in_progress = line is lines[-1] and _is_in_progress(line, lines)
            # It keeps the hand's place, if the hand can't be read.
            hands.append(ReadHand(line.place, is_missing=True))
            with problems:
                absent = [player.name for key, player in bidders.items() if key not in line.players]
                if absent and not in_progress:
                    raise game.sheet.error(line.place, f"This hand has no row for {listed(absent)}. Add it.")
                hands[-1] = reader.hand(line, len(hands), in_progress or _is_thrown_in(line, setup))
            continue
        with problems:
            if not hands and line.has(*WRITTEN):
                carried_in = ReadHand(line.place, written=reader.written(line))
                reader.used += line.labels
            elif hands and not hands[-1].is_missing and _changes_the_score(hands[-1], reader.scratch_copy(), line):
                message = "This row has a score but no bids or tricks. Fill them in, or add the score to its hand."
                raise game.sheet.error(line.place, message)
    problems.raise_any()
    _check_tricks_add_up(game, reader.setup, hands)
    _keep_only_the_last_final(hands)
    game.sheet.mark_read(reader.used)
    unchecked = dict.fromkeys([*(heading for line in lines for heading in line.unplaced), *reader.unplaced])
    return ReadGame(game, setup, hands, carried_in, list(unchecked))


def _is_unplayed(lines: Sequence[Line]) -> bool:
    """Whether the last line is no hand. Formulas fill those to come with no tricks or all, or sum the columns."""
    last = lines[-1]
    if not last.has("bid"):
        counts = [player.cell("tricks").text for player in last.players.values()]
        return all(count in ("", "0") or values.maybe_number(count) in values.HAND_SIZES for count in counts)
    if all(player.cell(role).text in ("", "0") for player in last.players.values() for role in ("bid", "tricks")):
        if last.has_column("tricks"):
            return last.has("tricks")
        return len(lines) > 1 and _scores_unchanged(lines[-2], last)
    return _sums_the_column(lines, "tricks" if last.has_column("tricks") else "bid")


def _scores_unchanged(before: Line, line: Line) -> bool:
    for key, player in line.players.items():
        earlier = before.players.get(key, player)
        if any(player.cell(role).text not in ("", "0", earlier.cell(role).text) for role in SCORES):
            return False
    return True


def _sums_the_column(lines: Sequence[Line], role: str) -> bool:
    def figure(line: Line, key: str) -> int:
        player = line.players.get(key)
        return (values.maybe_number(player.cell(role).text) if player else None) or 0

    last = lines[-1]
    if sum(figure(last, key) for key in last.players) <= max(values.HAND_SIZES):
        return False
    return len(lines) > 2 and all(
        figure(last, key) == sum(figure(line, key) for line in lines[:-1]) for key in last.players
    )


def _is_in_progress(last: Line, lines: Sequence[Line]) -> bool:
    """Whether the last hand is only bid. Where most hands have tricks, a score beside none is a formula's."""
    if last.has("tricks"):
        return False
    others_have_tricks = 2 * sum(line.has("tricks") for line in lines) >= len(lines)
    not_known = any(
        values.NOT_KNOWN in player.cells["tricks"].text for player in last.players.values() if "tricks" in player.cells
    )
    if (others_have_tricks or (len(lines) == 1 and last.has_column("tricks"))) and not not_known:
        return True
    return not last.has(*SCORES) or (len(lines) > 1 and _scores_unchanged(lines[-2], last))


def _is_thrown_in(line: Line, setup: Setup) -> bool:
    """Whether a row has only its bids, and those are too low for the hand to be played."""
    if not setup.rules.min_total or line.has("tricks"):
        return False
    cells = [player.cell("bid").text for player in line.players.values() if "bid" in player.cells]
    try:
        total = sum(part.bid.tricks for cell in cells for part in values.bids(cell, setup))
    except SpadesError:
        return False
    return setup.rules.is_too_low(total)


def _without_absent_players(lines: Sequence[Line]) -> Sequence[Line]:
    """Drop those with no figure in this game. A club's sheet may have columns for all of its members."""
    everyone = _bidders(lines)
    present = {key for line in lines for key, player in line.players.items() if any(map(str.strip, _texts(player)))}
    absent = everyone.keys() - present
    is_only_opening_bids = not any(line.has("tricks", *SCORES) for line in lines)
    if not absent or len(everyone) - len(absent) < 2 or (is_only_opening_bids and len(everyone) <= 4):
        return lines
    return [
        replace(line, players={key: each for key, each in line.players.items() if key not in absent}) for line in lines
    ]


def _texts(player: PlayerCells) -> list[str]:
    return [player.cell(role).text for role in player.cells]


def _bidders(lines: Sequence[Line]) -> dict[str, PlayerCells]:
    """Each bidder's cells in their first hand."""
    bidders: dict[str, PlayerCells] = {}
    for line in lines:
        for key, player in line.players.items():
            if "bid" in player.cells:
                bidders.setdefault(key, player)
    return bidders


def _setup(game: SheetGame, lines: Sequence[Line], bidders: dict[str, PlayerCells], options: SheetOptions) -> Setup:
    try:
        if options.names:
            return options.setup(options.names)
        others = [player for player in lines[0].players.values() if "bid" not in player.cells]
        return options.setup(names_from(list(bidders.values()), others, options))
    except NotInRoster:
        raise
    except SpadesError as error:
        raise game.sheet.error(lines[0].place, error.message) from None


def _missing_before(line: Line, last_number: int | None) -> list[ReadHand]:
    """A stand-in for each number that was skipped, so that the later hands keep theirs."""
    skipped = 0 if line.number is None or last_number is None else line.number - last_number - 1
    return [ReadHand(line.place, is_missing=True) for _ in range(skipped if skipped <= MOST_MISSING_HANDS else 0)]


def _changes_the_score(last: ReadHand, reader: HandReader, line: Line) -> bool:
    for key, written in reader.written(line).items():
        if written.figure and (key not in last.written or written.figure != last.written[key].figure):
            return True
    return False


def _check_hands_keep_their_size(sheet: Worksheet, lines: Sequence[Line]) -> None:
    """Refuse a game whose hands grow or shrink by a card at a time, as its Cards column or its tricks show."""
    sized = [(line, size) for line in lines if (size := _hand_size(line))]
    sizes = [size for _, size in sized]
    steps = [later - earlier for earlier, later in pairwise(sizes) if abs(later - earlier) == 1]
    turns = len(list(groupby(steps))) - 1
    # Miscounts, or a side that is left out, can give a short run by chance.
    is_long_enough = len(steps) > 2 + turns or (sizes[:2] == [1, 2]) or (len(steps) == 2 and lines[0].cards is not None)
    is_mostly_full = any(2 * sizes.count(size) >= len(sizes) for size in values.HAND_SIZES)
    if not is_long_enough or is_mostly_full or turns > 1 or 3 * len(steps) < 2 * (len(sizes) - 1):
        return
    shown = ", ".join(map(str, sizes[:_SIZES_SHOWN])) + (", …" if len(sizes) > _SIZES_SHOWN else "")
    message = (
        f"The hands here {'grow' if steps[0] > 0 else 'shrink'} ({shown} tricks), so this is another game, "
        "such as Oh Hell. In Spades every hand has the same number of tricks, and only Spades can be imported."
    )
    raise sheet.error(sized[0][0].place, message)


def _hand_size(line: Line) -> int:
    """By the sheet's own figures, or 0 if it has none."""
    counts = [values.maybe_number(each.cell("tricks").text) for each in line.players.values() if "bid" in each.cells]
    return line.cards or (0 if None in counts else sum(count or 0 for count in counts))


def _check_tricks_add_up(game: SheetGame, setup: Setup, hands: Sequence[ReadHand]) -> None:
    """Refuse a game whose tricks mostly don't add up. Its columns are not what they were taken for."""
    counted = [
        (hand, count_tallied(setup, hand.tally.tricks)) for hand in hands if hand.tally and not hand.tally.from_pad
    ]
    sums = [(hand, sum(count.by_side)) for hand, count in counted if count]
    wrong = [(hand, tricks) for hand, tricks in sums if tricks != setup.hand_size]
    if 2 * len(wrong) <= len(sums):
        return
    usual = median(tricks for _, tricks in wrong)
    if len(wrong) < _MISCOUNTS and abs(usual - setup.hand_size) <= _MISCOUNTED_BY * (_MISCOUNTS - len(wrong)):
        return
    if all(sum(bid.bid for bid in hand.bids) == setup.hand_size for hand, _ in wrong):
        cause = "The bids do add up to that, so the two seem to be the wrong way round. Check the headings."
    elif usual < setup.hand_size - _MISCOUNTED_BY:
        cause = "The other team, or a player, seems to be missing from the sheet. Add their bids and tricks."
        if len(sums) == 3 and [tricks - sums[0][1] for _, tricks in sums] in ([0, 1, 2], [0, -1, -2]):
            cause += " If each hand has a card more or fewer, this is another game, and not Spades."
    else:
        cause = "Check that these columns hold the tricks of one game, and the rules for its deck."
    hand, tricks = wrong[0]
    who = listed(setup.seating.players)
    message = f"The tricks of {who} add up to {tricks} here, and in most hands not to {setup.hand_size}. {cause}"
    raise game.sheet.error(hand.place, message)


def _keep_only_the_last_final(hands: Sequence[ReadHand]) -> None:
    """Drop a final score from the earlier hands, where a program wrote it in every row."""
    finals = [{key: each.figure for key, each in hand.written.items() if key[0] == "final"} for hand in hands]
    if all(final == finals[-1] for final in finals):
        for hand in hands[:-1]:
            hand.written = {key: written for key, written in hand.written.items() if key[0] != "final"}
