"""Pairing each of a sheet's games with its earlier import, going by its date, its players and its hands."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from difflib import SequenceMatcher
from enum import Enum, IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from spades_log.collection.earlier_imports import Earlier
from spades_log.game.bids import format_side_bids
from spades_log.log.events import End, Game
from spades_log.log.marks import without_pairing_marks
from spades_log.log.writer import event_line
from spades_log.referee.pad_result import AS_AGREED
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.sheets.convert import ImportedGame, as_agreed
from spades_log.text import fold

# Two games between the same players share a hand or two by chance, but hardly ever this many, and half of theirs.
_HANDS_THAT_PROVE = 3
_RESPELLED = 0.6
# No more of a game is compared.
_MOST_HANDS = 60


class Likeness(IntEnum):
    DIFFERENT = 0
    # Nobody can tell if the sheet is known to be the same sheet. Otherwise it is another game.
    FAINT = 1
    # It is the same game if the sheet is known to be the same sheet. Otherwise nobody can tell.
    LIKELY = 2
    # Nobody can tell, even then.
    POSSIBLE = 3
    SAME = 4


class HandSketch(NamedTuple):
    """Each is in an order that does not depend on the names, or on the sheet's columns."""

    bids: tuple[str, ...]
    # With each side's tricks, where the hand has been counted.
    whole: tuple[str, ...] | None


class Sketch(NamedTuple):
    date: date | None
    # False if the game has no date, or only the one that was given for games that have none.
    has_own_date: bool
    players: frozenset[str]
    hands: Sequence[HandSketch]
    # Each side's players and final total, as written.
    totals: frozenset[tuple[frozenset[str], int]]


def sketch_of(game: JudgedGame, has_own_date: bool) -> Sketch:
    seating, last = game.seating, game.hands[-1] if game.hands else None
    totals = []
    for side, members in enumerate(seating.members):
        written = last.written_total(side) if last else None
        total = game.standing.totals[side] if written is None else written
        if not game.has_totals:
            total = 1 if side == game.winner else 0
        totals.append((frozenset(fold(seating.players[seat]) for seat in members), total))
    hands = [_hand_sketch(game, hand) for hand in game.hands[:_MOST_HANDS] if hand.moves.begun]
    players = frozenset(map(fold, seating.players))
    return Sketch(game.timeline.game.date, has_own_date, players, hands, frozenset(totals))


def _hand_sketch(game: JudgedGame, hand: JudgedHand) -> HandSketch:
    bids = ["+".join(sorted(format_side_bids(hand.moves.bidding, side).split("+"))) for side in game.seating.sides]
    whole = sorted(f"{bid}/{hand.tricks_of(side)}" for side, bid in enumerate(bids))
    return HandSketch(tuple(sorted(bids)), tuple(whole) if hand.moves.over else None)


def clues(sketch: Sketch) -> Iterator[Hashable]:
    """Two games that are at all alike share one of these, so no others need comparing."""
    yield from pairwise(sketch.hands)
    figures = tuple(sorted(total for _, total in sketch.totals))
    if sketch.date:
        yield sketch.date, sketch.players
    yield sketch.date, figures
    yield sketch.totals
    if sketch.hands:
        yield sketch.players, sketch.hands[0].bids, len(sketch.hands) > _HANDS_THAT_PROVE
        yield from ((sketch.players, place, hand) for place, hand in enumerate(sketch.hands[:_HANDS_THAT_PROVE]))
    else:
        yield from ((sketch.date, total) for total in sketch.totals)
        yield from ((sketch.date, figure) for figure in figures if sketch.date)
        yield sketch.date, frozenset(side for side, _ in sketch.totals)


def further_clues(sketch: Sketch) -> Iterator[Hashable]:
    """What else a sheet's game is looked for by: it may have been imported when it had only its first bids."""
    if sketch.hands:
        yield sketch.players, sketch.hands[0].bids, False


def likeness(new: Sketch, old: Sketch) -> tuple[Likeness, int]:
    """With how much they share, to choose among several."""
    names = _names_alike(new.players, old.players)
    if len(new.players) != len(old.players):
        return Likeness.DIFFERENT, 0
    if 2 * names < len(new.players):
        is_renamed = new.date == old.date and len(new.hands) >= _HANDS_THAT_PROVE and new.hands == old.hands
        return Likeness.FAINT if is_renamed else Likeness.DIFFERENT, 0
    same_day, same_players = new.date == old.date, new.players == old.players
    dates_differ = not same_day and new.has_own_date and old.date is not None
    if not (new.hands and old.hands):
        verdict, shared = (Likeness.DIFFERENT, 0) if dates_differ else _of_results(new, old, names)
    elif dates_differ:
        verdict, shared = Likeness.SAME if new.hands == old.hands else Likeness.DIFFERENT, len(new.hands)
    else:
        verdict, shared = _of_hands(new, old, same_day and new.date is not None and same_players)
    if verdict is Likeness.SAME and names < len(new.players) and new.hands and shared < _HANDS_THAT_PROVE:
        verdict = Likeness.LIKELY
    if verdict in (Likeness.SAME, Likeness.LIKELY) and len(new.hands) < len(old.hands) - 1:
        # It may be an old copy of the sheet, or a fragment that sorting has made.
        verdict = Likeness.POSSIBLE
    return verdict, 100 * shared + 10 * same_day + names + same_players


def _of_hands(new: Sketch, old: Sketch, is_same_sitting: bool) -> tuple[Likeness, int]:
    # A hand that was in progress is known by its bids.
    last = len(old.hands) - 1
    goes_on = (
        old.hands[last].whole is None and new.hands[last : last + 1] and new.hands[last].bids == old.hands[last].bids
    )
    old_hands = [*old.hands[:last], new.hands[last]] if goes_on else old.hands
    matcher = SequenceMatcher(None, new.hands, old_hands, autojunk=False)
    shared = sum(block.size for block in matcher.get_matching_blocks())
    shorter = min(len(new.hands), len(old_hands))
    in_place = sum(one == other for one, other in zip(new.hands, old_hands, strict=False))
    bids_in_place = sum(one.bids == other.bids for one, other in zip(new.hands, old_hands, strict=False))
    is_the_start = in_place == len(old_hands)
    if shared >= _HANDS_THAT_PROVE and 2 * shared > shorter:
        return Likeness.SAME, shared
    if is_the_start or (in_place >= 2 and 2 * in_place >= shorter):
        return Likeness.SAME, shared
    if 2 * in_place >= shorter or bids_in_place == shorter or (shared >= _HANDS_THAT_PROVE and 3 * shared > shorter):
        return Likeness.LIKELY, shared
    if 3 * in_place >= shorter or (is_same_sitting and (shorter == 1 or 3 * bids_in_place > 2 * shorter)):
        return Likeness.POSSIBLE, shared
    return Likeness.DIFFERENT, 0


def _of_results(new: Sketch, old: Sketch, names_alike: int) -> tuple[Likeness, int]:
    """One or both have no hands."""
    figures, old_figures = (sorted(total for _, total in sketch.totals) for sketch in (new, old))
    same_day = new.date == old.date
    has_scores = max(figures) > 1 and max(old_figures) > 1
    if new.totals == old.totals and (
        same_day or (has_scores and (None in (new.date, old.date) or not new.has_own_date))
    ):
        return Likeness.SAME, len(figures) + 1
    if not same_day:
        return Likeness.DIFFERENT, 0
    if figures == old_figures and has_scores:
        return Likeness.SAME if new.date or names_alike == len(new.players) else Likeness.LIKELY, len(figures)
    same_sides = {side for side, _ in new.totals} == {side for side, _ in old.totals}
    is_respelled = new.players != old.players and names_alike == len(new.players)
    if not same_sides and not is_respelled:
        return Likeness.DIFFERENT, 0
    if has_scores and (new.totals & old.totals or (is_respelled and set(figures) & set(old_figures))):
        return Likeness.LIKELY, 1
    return Likeness.POSSIBLE if new.date else Likeness.FAINT, 0


def _names_alike(new: frozenset[str], old: frozenset[str]) -> int:
    """How many of the new names are old ones, or respellings of them."""
    gone = old - new
    return len(new & old) + sum(any(_is_respelling(name, other) for other in gone) for name in new - old)


def _is_respelling(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or SequenceMatcher(None, one, other).ratio() >= _RESPELLED


_MOST_COMPARED = 100


class Status(Enum):
    UNCHANGED = auto()
    EXTENDED = auto()
    CORRECTED = auto()
    NEW = auto()
    # The sheet has changed, and so has the log. These two need the user's word.
    AMENDED_HERE = auto()
    IN_DOUBT = auto()


class Choices(NamedTuple):
    """What the user has said of games that the sheet alone can't settle."""

    replace: bool = False
    keep_both: bool = False
    keep_amended: bool = False


@dataclass(eq=False)
class Pair:
    game: JudgedGame
    has_own_date: bool
    status: Status = Status.NEW
    earlier: Earlier | None = None
    # Its lines after the first.
    body: tuple[bytes, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.body = _body(self.game)


def pair_games(games: Sequence[ImportedGame], earlier: Sequence[Earlier], choices: Choices) -> list[Pair]:
    pairs = [Pair(game.judged, game.has_own_date) for game in games]
    _pair_the_unchanged(pairs, earlier)
    taken = {pair.earlier for pair in pairs}
    unpaired = [pair for pair in pairs if pair.earlier is None]
    if unpaired:
        _pair_the_alike(unpaired, [each for each in earlier if each not in taken], pairs, choices)
    for pair in pairs:
        if pair.status is Status.UNCHANGED and pair.earlier and pair.earlier.has_rival_copies:
            pair.status = Status.UNCHANGED if pair.earlier.removed else Status.CORRECTED
    return pairs


def _body(game: JudgedGame) -> tuple[bytes, ...]:
    return tuple(map(event_line, game.events))


def _heading(game: Game) -> Hashable:
    """All that the sheet says in the `game` event, but for the date."""
    return event_line(replace(without_pairing_marks(game), format=1, id="id", date=None))


def _pair_the_unchanged(pairs: Sequence[Pair], earlier: Sequence[Earlier]) -> None:
    """By their bytes, so that a season which has not changed is never parsed."""
    by_content: dict[Hashable, list[Earlier]] = defaultdict(list)
    for each in sorted(earlier, key=lambda each: not each.removed)[::-1]:
        by_content[_heading(each.game), each.game.date, tuple(each.raw.lines[1:])].append(each)
    for pair in pairs:
        game = pair.game.timeline.game
        if same := by_content.get((_heading(game), game.date, pair.body)):
            chosen = next((each for each in same if each.game.id == game.id), same[0])
            same.remove(chosen)
            pair.earlier, pair.status = chosen, Status.UNCHANGED


def _pair_the_alike(
    unpaired: Sequence[Pair], earlier: Sequence[Earlier], every_pair: Sequence[Pair], choices: Choices
) -> None:
    sketches = {each: sketch_of(each.as_imported, has_own_date=True) for each in earlier}
    candidates = sorted(_candidates(unpaired, sketches), key=lambda found: found[:2], reverse=True)
    taken: set[Earlier] = set()
    for is_sure, _, _, pair, old in candidates:
        if is_sure and pair.earlier is None and old not in taken:
            _settle(pair, old, choices)
            taken.add(old)
    # Where the sheet has other games of the same import, it is the same sheet, and no game of it has just vanished.
    files_met = {pair.earlier.raw.file for pair in every_pair if pair.earlier}
    for _, _, verdict, pair, old in candidates:
        if pair.earlier is not None or old in taken or old.removed:
            continue
        is_same_sheet = old.raw.file in files_met
        if verdict is Likeness.FAINT and not is_same_sheet:
            continue
        if choices.replace or (verdict is Likeness.LIKELY and is_same_sheet and not choices.keep_both):
            _settle(pair, old, choices)
        elif not choices.keep_both:
            pair.earlier, pair.status = old, Status.IN_DOUBT
        taken.add(old)


def _candidates(
    unpaired: Sequence[Pair], sketches: dict[Earlier, Sketch]
) -> Iterable[tuple[bool, int, Likeness, Pair, Earlier]]:
    by_clue: dict[Hashable, list[Earlier]] = defaultdict(list)
    for old, sketch in sketches.items():
        for clue in clues(sketch):
            by_clue[clue].append(old)
    for place, pair in enumerate(unpaired if sketches else ()):
        new = sketch_of(pair.game, pair.has_own_date)
        for old in dict.fromkeys(
            old
            for clue in [*clues(new), *further_clues(new)]
            for old in _few(by_clue.get(clue, []), place, len(unpaired))
        ):
            verdict, shared = likeness(new, sketches[old])
            if verdict:
                yield verdict is Likeness.SAME, shared, verdict, pair, old


def _few(alike: list[Earlier], place: int, among: int) -> list[Earlier]:
    """Of very many that share a clue, those that stand about as far down as this game does."""
    start = max(0, place * len(alike) // among - _MOST_COMPARED // 2)
    return alike if len(alike) <= _MOST_COMPARED else alike[start : start + _MOST_COMPARED]


def _settle(pair: Pair, old: Earlier, choices: Choices) -> None:
    """The game takes its earlier self's id, and keeps the date and the agreed result that the sheet does not give."""
    timeline, was = pair.game.timeline, old.as_imported
    day = timeline.game.date if pair.has_own_date else old.game.date or timeline.game.date
    pair.game = pair.game._replace(timeline=timeline._replace(game=replace(timeline.game, id=old.game.id, date=day)))
    if isinstance(was.end, End) and was.end.reason == AS_AGREED and as_agreed(pair.game).end == was.end:
        pair.game = as_agreed(pair.game)
    pair.earlier, pair.body = old, _body(pair.game)
    game = pair.game.timeline.game
    same_start = (_heading(game), game.date) == (_heading(old.game), old.game.date)
    if same_start and pair.body == _body(was):
        pair.status = Status.UNCHANGED
    elif old.was_amended and not choices.replace:
        pair.status = (
            Status.UNCHANGED if choices.keep_amended or _agree(pair.game, old.as_it_stands) else Status.AMENDED_HERE
        )
    elif same_start and not old.has_rival_copies and pair.body[: len(old.raw.lines) - 1] == tuple(old.raw.lines[1:]):
        pair.status = Status.EXTENDED
    else:
        pair.status = Status.CORRECTED


def _agree(sheet: JudgedGame, amended: JudgedGame) -> bool:
    """Whether the sheet has since been given the very correction that was made here."""
    one, other = sheet.timeline.game, amended.timeline.game
    same_start = (one.players, one.date, sheet.rules) == (other.players, other.date, amended.rules)
    untimed = [replace(event, at=None, meta=None) for event in amended.events]
    return same_start and untimed == [replace(event, meta=None) for event in sheet.events]
