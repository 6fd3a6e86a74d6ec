"""The one matcher: whether two imported games are the same game, going by their dates, players and hands.

A recorded game is known by its id alone, and never comes here.
"""

import re
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import partial
from itertools import pairwise, permutations
from typing import Generic, NamedTuple, TypeVar

from spades_log.collection.covering import TELLING_SCORE
from spades_log.errors import SpadesError
from spades_log.game.bids import format_side_bids
from spades_log.log.events import Amend
from spades_log.log.marks import DISTINCT, has_mark
from spades_log.log.reader import LoggedGame, read_game
from spades_log.log.split import RawGame
from spades_log.parallel import LINES_A_JOB, batches, in_parallel
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import person_key

# Two games between the same players share a hand or two by chance, but hardly ever this many, and half of theirs.
_HANDS_THAT_PROVE = 3
_RESPELLED = 0.6
# No more of a game is compared.
_MOST_HANDS = 60
_MOST_COMPARED = 100
# What a home adds to the id of a second game that begins as another does.
_NUMBER = re.compile(r"(?<=-[0-9a-f]{8})-\d+$")

New = TypeVar("New", bound=Hashable)
Old = TypeVar("Old", bound=Hashable)


class Likeness(Enum):
    SAME = auto()
    # Only the user can tell.
    ASK = auto()
    DIFFERENT = auto()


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
    hands: tuple[HandSketch, ...]
    # Each side's players and final total, as written.
    totals: frozenset[tuple[frozenset[str], int]]
    # The import that brought it knew it to be no repeat of the game that it looks like.
    is_distinct: bool
    # The totals by each side's name, which a roster leaves as it was.
    by_side_name: frozenset[tuple[str, int]]
    rules: str

    @property
    def content(self) -> Hashable | None:
        """Equal for two copies of one game. None for a result so plain that two games could well share it."""
        if not self.hands and max(_figures(self)) < TELLING_SCORE:
            return None
        return self.date, self.totals, self.hands, self.rules


def sketch_of(game: JudgedGame, aliases: Mapping[str, str], has_own_date: bool = True) -> Sketch:
    people = [person_key(name, aliases) for name in game.seating.names.players]
    seating, last = game.seating, game.hands[-1] if game.hands else None
    totals = []
    for side, members in enumerate(seating.members):
        written = last.written_total(side) if last else None
        total = game.standing.totals[side] if written is None else written
        if not game.has_totals:
            total = 1 if side == game.winner else 0
        totals.append((frozenset(people[seat] for seat in members), total))
    opening, side_names = game.timeline.game, [person_key(name, aliases) for name in seating.side_names]
    return Sketch(
        date=opening.date,
        has_own_date=has_own_date,
        players=frozenset(people),
        hands=tuple(_hand_sketch(game, hand) for hand in game.hands[:_MOST_HANDS] if hand.moves.begun),
        totals=frozenset(totals),
        is_distinct=has_mark(opening, DISTINCT),
        by_side_name=frozenset((name, total) for name, (_, total) in zip(side_names, totals, strict=True)),
        rules=repr(sorted((opening.rules or {}).items())),
    )


def as_imported(logged: LoggedGame) -> LoggedGame:
    """Without what has been amended or recorded here since, which an import never gives a time."""
    origin, events, lines = logged
    added = (index for index, event in enumerate(events) if index and (event.at or isinstance(event, Amend)))
    kept = next(added, None)
    return logged if kept is None else LoggedGame(origin, events[:kept], lines[:kept])


def was_amended(raw: RawGame) -> bool:
    logged = read_game(raw)
    return as_imported(logged) is not logged


def are_numbered_apart(game_id: str, other: str) -> bool:
    """Whether some home held both, and gave one a number to tell them apart."""
    return _NUMBER.sub("", game_id) == _NUMBER.sub("", other)


def sketches_of(games: Iterable[RawGame], aliases: Mapping[str, str]) -> dict[str, Sketch]:
    """By id, as they were imported. One that can't be read is left out."""
    jobs = batches(games, lambda raw: len(raw.lines), LINES_A_JOB)
    return dict(each for sketches in in_parallel(partial(_sketch_all, aliases), jobs) for each in sketches)


def matches(
    new: Mapping[New, Sketch], old: Mapping[Old, Sketch], same_sheet: Container[Old] = (), may_have_grown: bool = False
) -> list[Match[New, Old]]:
    """Every two that are not different, the surest first.

    `same_sheet` has the old games that are known to be from this very sheet, from which a game seldom just vanishes.
    A sheet that `may_have_grown` could be last week's with more rows, and given this week's date.
    """
    by_clue: dict[Hashable, list[Old]] = defaultdict(list)
    for other, sketch in old.items():
        for clue in _clues(sketch):
            by_clue[clue].append(other)
    found: list[tuple[Match[New, Old], int, Hashable]] = []
    scores_by_edit: dict[Hashable, set[tuple[int, ...]]] = defaultdict(set)
    for place, (key, sketch) in enumerate(new.items() if old else ()):
        clues = list(_clues(sketch))
        if sketch.hands:
            # It may have been imported when it had only its first bids.
            clues.append((sketch.players, sketch.hands[0].bids, False))
        for other in dict.fromkeys(each for clue in clues for each in _few(by_clue.get(clue, []), place, len(new))):
            likeness, shared = _likeness(sketch, old[other], other in same_sheet, may_have_grown)
            if likeness is not Likeness.DIFFERENT:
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


def repeats_among(sketches: Mapping[New, Sketch], suspects: Iterable[New]) -> dict[New, New]:
    """Each suspect whose hands show it to be a game that comes before it here, and that game."""
    with_hands = {game_id: sketch for game_id, sketch in sketches.items() if sketch.hands and not sketch.is_distinct}
    places, suspected = {game_id: place for place, game_id in enumerate(with_hands)}, set(suspects)
    repeats: dict[New, New] = {}
    for one, other, likeness in matches(with_hands, with_hands) if suspected & with_hands.keys() else ():
        first, second = sorted((one, other), key=places.__getitem__)
        if likeness is Likeness.SAME and first != second and second in suspected:
            repeats.setdefault(second, first)
    return repeats


def _sketch_all(aliases: Mapping[str, str], games: list[RawGame]) -> list[tuple[str, Sketch]]:
    sketches = []
    for raw in games:
        with suppress(SpadesError):
            game = judge(as_imported(read_game(raw)).timeline())
            sketches.append((game.id, sketch_of(game, aliases)))
    return sketches


def _hand_sketch(game: JudgedGame, hand: JudgedHand) -> HandSketch:
    bids = ["+".join(sorted(format_side_bids(hand.moves.bidding, side).split("+"))) for side in game.seating.sides]
    whole = sorted(f"{bid}/{hand.tricks_of(side)}" for side, bid in enumerate(bids))
    return HandSketch(tuple(sorted(bids)), tuple(whole) if hand.moves.over else None)


def _likeness(new: Sketch, old: Sketch, is_same_sheet: bool, may_have_grown: bool) -> tuple[Likeness, int]:
    """The answer, and how much they share, to choose among several."""
    if len(new.players) != len(old.players):
        # It is the same only if its teams were once taken for single players.
        is_same = (new.date, new.by_side_name, new.hands) == (old.date, old.by_side_name, old.hands)
        return Likeness.SAME if is_same else Likeness.DIFFERENT, 0
    if len(new.totals) != len(old.totals):
        return Likeness.DIFFERENT, 0
    # Lesser evidence counts for one step more within one sheet.
    likely, faint = (Likeness.SAME, Likeness.ASK) if is_same_sheet else (Likeness.ASK, Likeness.DIFFERENT)
    names, same_day = _names_alike(new.players, old.players), new.date == old.date
    if 2 * names < len(new.players):
        is_renamed = same_day and len(new.hands) >= _HANDS_THAT_PROVE and new.hands == old.hands
        return faint if is_renamed else Likeness.DIFFERENT, 0
    if not same_day and new.has_own_date and old.date is not None:
        likeness = Likeness.SAME if new.hands and new.hands == old.hands else Likeness.DIFFERENT
        shared = len(new.hands)
    elif new.hands and old.hands:
        likeness, shared = _of_hands(new, old, likely)
    else:
        likeness, shared = _of_results(new, old, likely, Likeness.ASK if may_have_grown and not same_day else faint)
    if likeness is Likeness.SAME and names < len(new.players) and shared < _HANDS_THAT_PROVE:
        likeness = likely
    if likeness is Likeness.SAME and len(new.hands) < len(old.hands) - 1:
        # It may be an old copy of the sheet, or a fragment that sorting has made.
        likeness = Likeness.ASK
    return likeness, 100 * shared + 10 * same_day + names + (new.players == old.players)


def _of_hands(new: Sketch, old: Sketch, likely: Likeness) -> tuple[Likeness, int]:
    # A hand that was in progress is known by its bids.
    last = len(old.hands) - 1
    goes_on = old.hands[last].whole is None and last < len(new.hands) and new.hands[last].bids == old.hands[last].bids
    old_hands = (*old.hands[:last], new.hands[last]) if goes_on else old.hands
    matcher = SequenceMatcher(None, new.hands, old_hands, autojunk=False)
    shared = sum(block.size for block in matcher.get_matching_blocks())
    shorter = min(len(new.hands), len(old_hands))
    in_place = sum(one == other for one, other in zip(new.hands, old_hands, strict=False))
    bids_in_place = sum(one.bids == other.bids for one, other in zip(new.hands, old_hands, strict=False))
    shares_most = shared >= _HANDS_THAT_PROVE and 2 * shared > shorter
    shares_many = shared >= _HANDS_THAT_PROVE and 3 * shared > shorter
    has_half_in_place = 2 * in_place >= shorter
    if shares_most or in_place == len(old_hands) or (has_half_in_place and in_place > 1):
        return Likeness.SAME, shared
    if shares_many or has_half_in_place or bids_in_place == shorter:
        return likely, shared
    is_same_sitting = new.date is not None and (new.date, new.players) == (old.date, old.players)
    if 3 * in_place >= shorter or (is_same_sitting and (shorter == 1 or 3 * bids_in_place > 2 * shorter)):
        return Likeness.ASK, shared
    return Likeness.DIFFERENT, 0


def _of_results(new: Sketch, old: Sketch, likely: Likeness, faint: Likeness) -> tuple[Likeness, int]:
    """One or both have no hands, so only the very same people with the very same scores are surely one game."""
    figures, old_figures = _figures(new), _figures(old)
    has_scores = max(figures) > 1 and max(old_figures) > 1
    if new.date != old.date:
        if new.totals != old.totals or not has_scores:
            return Likeness.DIFFERENT, 0
        # With a date on both, it was given by the user, who may mean another evening.
        return Likeness.SAME if None in (new.date, old.date) else faint, len(figures)
    if new.totals == old.totals:
        return Likeness.SAME, len(figures) + 1
    if not _are_the_same_sides(new, old):
        return faint if has_scores and figures == old_figures else Likeness.DIFFERENT, 0
    shared = set(figures) & set(old_figures)
    if any(abs(figure) >= TELLING_SCORE for figure in shared):
        return likely, len(shared)
    return Likeness.ASK if new.date else faint, 0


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
    if (new.hands and old.hands) or _figures(new) != _figures(old) or max(_figures(new)) < TELLING_SCORE:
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
    figures = tuple(_figures(sketch))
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


def _few(alike: list[Old], place: int, among: int) -> list[Old]:
    """Of very many that share a clue, those that stand about as far down as this game does."""
    start = max(0, place * len(alike) // among - _MOST_COMPARED // 2)
    return alike if len(alike) <= _MOST_COMPARED else alike[start : start + _MOST_COMPARED]
