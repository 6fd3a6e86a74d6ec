"""Whether a game in a sheet is one that was imported before, going by its date, its players and its hands."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import date
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from spades_log.game.bids import format_side_bids
from spades_log.game.words import fold
from spades_log.referee.judged import JudgedGame, JudgedHand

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
