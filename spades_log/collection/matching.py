"""The one matcher: whether two imported games are the same game, going by their dates, players and hands.

A recorded game is known by its id alone, and never comes here.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import pairwise, permutations
from typing import Generic, NamedTuple, TypeVar

from spades_log.errors import SpadesError
from spades_log.game.bids import format_side_bids
from spades_log.log.events import Amend
from spades_log.log.marks import DISTINCT, has_mark
from spades_log.log.reader import LoggedGame, read_game
from spades_log.log.split import RawGame
from spades_log.parallel import LINES_A_JOB, batches, in_parallel
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import fold

# Two games between the same players share a hand or two by chance, but hardly ever this many, and half of theirs.
_HANDS_THAT_PROVE = 3
_RESPELLED = 0.6
# No more of a game is compared.
_MOST_HANDS = 60
_MOST_COMPARED = 100
# Two results hardly ever share a score this high by chance. Lower ones may count games won.
_TELLING_SCORE = 50

New = TypeVar("New", bound=Hashable)
Old = TypeVar("Old", bound=Hashable)


class Likeness(IntEnum):
    DIFFERENT = 0
    # Nobody can tell if the sheet is known to be the same sheet. Otherwise it is another game.
    FAINT = 1
    # It is the same game if the sheet is known to be the same sheet. Otherwise nobody can tell.
    LIKELY = 2
    # Nobody can tell, even then.
    POSSIBLE = 3
    SAME = 4


class Match(NamedTuple, Generic[New, Old]):
    new: New
    old: Old
    likeness: Likeness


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
    # The import that brought it knew it to be no repeat of the game that it looks like.
    is_distinct: bool
    # The totals by each side's name, which a roster leaves as it was.
    by_side_name: frozenset[tuple[str, int]]


def sketch_of(game: JudgedGame, has_own_date: bool) -> Sketch:
    seating, last = game.seating, game.hands[-1] if game.hands else None
    totals = []
    for side, members in enumerate(seating.members):
        written = last.written_total(side) if last else None
        total = game.standing.totals[side] if written is None else written
        if not game.has_totals:
            total = 1 if side == game.winner else 0
        totals.append((frozenset(fold(seating.names.players[seat]) for seat in members), total))
    hands = [_hand_sketch(game, hand) for hand in game.hands[:_MOST_HANDS] if hand.moves.begun]
    players = frozenset(map(fold, seating.names.players))
    opening = game.timeline.game
    by_side_name = frozenset((fold(name), total) for name, (_, total) in zip(seating.side_names, totals, strict=True))
    return Sketch(
        opening.date, has_own_date, players, hands, frozenset(totals), has_mark(opening, DISTINCT), by_side_name
    )


def as_imported(logged: LoggedGame) -> LoggedGame:
    """Without what has been amended or recorded here since, which an import never gives a time."""
    origin, events, lines = logged
    added = (index for index, event in enumerate(events) if index and (event.at or isinstance(event, Amend)))
    kept = next(added, None)
    return logged if kept is None else LoggedGame(origin, events[:kept], lines[:kept])


def sketches_of(games: Iterable[RawGame]) -> dict[str, Sketch]:
    """By id, as they were imported. One that can't be read is left out."""
    jobs = batches(games, lambda raw: len(raw.lines), LINES_A_JOB)
    return {game_id: sketch for sketches in in_parallel(_sketch_all, jobs) for game_id, sketch in sketches.items()}


def matches(new: Mapping[New, Sketch], old: Mapping[Old, Sketch]) -> list[Match[New, Old]]:
    """Every two that are at all alike, the surest first."""
    by_clue: dict[Hashable, list[Old]] = defaultdict(list)
    for other, sketch in old.items():
        for clue in _clues(sketch):
            by_clue[clue].append(other)
    found: list[tuple[Match[New, Old], int, Hashable]] = []
    scores_by_edit: dict[Hashable, set[tuple[int, ...]]] = defaultdict(set)
    for place, (key, sketch) in enumerate(new.items() if old else ()):
        clues = [*_clues(sketch), *_further_clues(sketch)]
        for other in dict.fromkeys(each for clue in clues for each in _few(by_clue.get(clue, []), place, len(new))):
            likeness, shared = _likeness(sketch, old[other])
            if likeness:
                edit = _edit_between(sketch, old[other])
                found.append((Match(key, other, likeness), shared, edit))
                scores_by_edit[edit].add(tuple(_figures(sketch)))
    # One result may be like another by chance. Two that differ from theirs in just the same way are not.
    proven = {edit for edit, scores in scores_by_edit.items() if edit and len(scores) > 1}
    ranked = [
        (match._replace(likeness=Likeness.SAME) if edit in proven else match, shared) for match, shared, edit in found
    ]
    ranked.sort(key=lambda each: (each[0].likeness is Likeness.SAME, each[1]), reverse=True)
    return [match for match, _ in ranked]


def repeats_among(sketches: Mapping[str, Sketch], suspects: Iterable[str]) -> dict[str, str]:
    """Each suspect whose hands show it to be a game that comes before it here, and that game."""
    with_hands = {game_id: sketch for game_id, sketch in sketches.items() if sketch.hands and not sketch.is_distinct}
    places, suspected = {game_id: place for place, game_id in enumerate(with_hands)}, set(suspects)
    repeats: dict[str, str] = {}
    for one, other, likeness in matches(with_hands, with_hands) if suspected & with_hands.keys() else ():
        first, second = sorted((one, other), key=places.__getitem__)
        if likeness is Likeness.SAME and first != second and second in suspected:
            repeats.setdefault(second, first)
    return repeats


def _sketch_all(games: list[RawGame]) -> dict[str, Sketch]:
    sketches = {}
    for raw in games:
        with suppress(SpadesError):
            game = judge(as_imported(read_game(raw)).timeline())
            sketches[game.id] = sketch_of(game, has_own_date=True)
    return sketches


def _hand_sketch(game: JudgedGame, hand: JudgedHand) -> HandSketch:
    bids = ["+".join(sorted(format_side_bids(hand.moves.bidding, side).split("+"))) for side in game.seating.sides]
    whole = sorted(f"{bid}/{hand.tricks_of(side)}" for side, bid in enumerate(bids))
    return HandSketch(tuple(sorted(bids)), tuple(whole) if hand.moves.over else None)


def _likeness(new: Sketch, old: Sketch) -> tuple[Likeness, int]:
    """With how much they share, to choose among several."""
    is_same_result = (new.date, new.by_side_name, new.hands) == (old.date, old.by_side_name, old.hands)
    if is_same_result and len(new.players) != len(old.players):
        # Its teams were once taken for single players.
        return Likeness.SAME, 0
    names = _names_alike(new.players, old.players)
    if len(new.players) != len(old.players) or len(new.totals) != len(old.totals):
        return Likeness.DIFFERENT, 0
    if 2 * names < len(new.players):
        is_renamed = new.date == old.date and len(new.hands) >= _HANDS_THAT_PROVE and new.hands == old.hands
        return Likeness.FAINT if is_renamed else Likeness.DIFFERENT, 0
    same_day, same_players = new.date == old.date, new.players == old.players
    dates_differ = not same_day and new.has_own_date and old.date is not None
    if not (new.hands and old.hands):
        verdict, shared = (Likeness.DIFFERENT, 0) if dates_differ else _of_results(new, old)
    elif dates_differ:
        verdict, shared = Likeness.SAME if new.hands == old.hands else Likeness.DIFFERENT, len(new.hands)
    else:
        verdict, shared = _of_hands(new, old, same_day and new.date is not None and same_players)
    if verdict is Likeness.SAME and names < len(new.players) and shared < _HANDS_THAT_PROVE:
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


def _of_results(new: Sketch, old: Sketch) -> tuple[Likeness, int]:
    """One or both have no hands, so only the very same people with the very same scores are surely one game."""
    figures, old_figures = _figures(new), _figures(old)
    has_scores = max(figures) > 1 and max(old_figures) > 1
    if new.date != old.date:
        if new.totals != old.totals or not has_scores:
            return Likeness.DIFFERENT, 0
        # With a date on both, it was given by the user, who may mean another evening.
        return Likeness.SAME if None in (new.date, old.date) else Likeness.FAINT, len(figures)
    if new.totals == old.totals:
        return Likeness.SAME, len(figures) + 1
    same_scores = has_scores and figures == old_figures
    if not _are_the_same_sides(new, old):
        return Likeness.FAINT if same_scores else Likeness.DIFFERENT, 0
    shared = set(figures) & set(old_figures)
    if any(abs(figure) >= _TELLING_SCORE for figure in shared):
        return Likeness.LIKELY, len(shared)
    return Likeness.POSSIBLE if new.date else Likeness.FAINT, 0


def _figures(sketch: Sketch) -> list[int]:
    return sorted(total for _, total in sketch.totals)


def _are_the_same_sides(new: Sketch, old: Sketch) -> bool:
    """Allowing for respellings. Dan is as like Ian as Cat is like Kat, so most names must need no such allowance."""
    gone, came = old.players - new.players, new.players - old.players
    old_sides = {side for side, _ in old.totals}
    for in_order in permutations(gone):
        was = dict(zip(came, in_order, strict=True))
        guesses = sum(not (name.startswith(other) or other.startswith(name)) for name, other in was.items())
        if guesses > 1 or not all(_is_respelling(name, other) for name, other in was.items()):
            continue
        if {frozenset(was.get(name, name) for name in side) for side, _ in new.totals} == old_sides:
            return True
    return False


def _edit_between(new: Sketch, old: Sketch) -> Hashable | None:
    """For two results with the same telling scores: what became of the date, the names or the winner."""
    if len(new.players) != len(old.players):
        return None
    if (new.hands and old.hands) or _figures(new) != _figures(old) or max(_figures(new)) < _TELLING_SCORE:
        return None
    if not _are_the_same_sides(new, old):
        return None
    return new.date == old.date, new.players - old.players, old.players - new.players


def _names_alike(new: frozenset[str], old: frozenset[str]) -> int:
    """How many of the new names are old ones, or respellings of them."""
    gone = old - new
    return len(new & old) + sum(any(_is_respelling(name, other) for other in gone) for name in new - old)


def _is_respelling(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or SequenceMatcher(None, one, other).ratio() >= _RESPELLED


def _clues(sketch: Sketch) -> Iterator[Hashable]:
    """Two games that are at all alike share one of these, so no others need comparing."""
    yield from pairwise(sketch.hands)
    figures = tuple(sorted(total for _, total in sketch.totals))
    if sketch.date:
        yield sketch.date, sketch.players
    yield sketch.date, figures
    yield sketch.totals
    yield sketch.date, sketch.by_side_name
    if sketch.hands:
        yield sketch.players, sketch.hands[0].bids, len(sketch.hands) > _HANDS_THAT_PROVE
        yield from ((sketch.players, place, hand) for place, hand in enumerate(sketch.hands[:_HANDS_THAT_PROVE]))
    else:
        yield from ((sketch.date, total) for total in sketch.totals)
        yield from ((sketch.date, figure) for figure in figures if sketch.date)
        yield sketch.date, frozenset(side for side, _ in sketch.totals)


def _further_clues(sketch: Sketch) -> Iterator[Hashable]:
    """What else a sheet's game is looked for by: it may have been imported when it had only its first bids."""
    if sketch.hands:
        yield sketch.players, sketch.hands[0].bids, False


def _few(alike: list[Old], place: int, among: int) -> list[Old]:
    """Of very many that share a clue, those that stand about as far down as this game does."""
    start = max(0, place * len(alike) // among - _MOST_COMPARED // 2)
    return alike if len(alike) <= _MOST_COMPARED else alike[start : start + _MOST_COMPARED]
