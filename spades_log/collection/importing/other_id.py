"""Settling imported games that are one game under two ids, as when two homes each import their own sheet."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator

from spades_log.collection.importing.holdings import Holdings
from spades_log.collection.importing.matching import (
    are_numbered_apart,
    matches,
    repeats_among,
    was_amended,
)
from spades_log.collection.importing.offers import Source
from spades_log.collection.importing.outcomes import Arrival, ImportOutcome
from spades_log.collection.index import GameCopy
from spades_log.log.marks import was_imported
from spades_log.text import fold


def settle_repeats(
    holdings: Holdings, new: Collection[str], offered: Collection[str], source: Source
) -> dict[str, ImportOutcome]:
    """By id, the outcome of each game that is, or may be, another over again.

    `offered` are those that count where they come from, and so are known to be different from each other.
    """
    outcomes: dict[str, ImportOutcome] = {}
    matched = set[str]()
    for game_id, other, is_a_copy in _possible_repeats(holdings, new, offered, source):
        if game_id in outcomes or other in matched or not {game_id, other} <= holdings.copies.keys():
            continue
        if holdings.catalog.are_different(game_id, other) and not holdings.choices.replace:
            continue
        copy, held = holdings.latest(game_id), holdings.latest(other)
        if is_a_copy and _merge_copies(holdings, copy, held):
            arrival = Arrival.UNCHANGED
        elif known := holdings.by_history(copy, held, source):
            arrival = known
        elif holdings.choices.keep_both:
            holdings.keep_apart(copy, held)
            continue
        else:
            arrival = holdings.answer(copy, held, Arrival.LOOKALIKE, may_replace=other not in offered)
            if arrival is not Arrival.LOOKALIKE and (holdings.choices.replace or holdings.choices.keep_mine):
                holdings.catalog.set_same_game(game_id, other, True, True, holdings.now)
        if arrival is Arrival.REPLACED:
            _replace(holdings, held, copy)
        elif arrival in (Arrival.KEPT, Arrival.OLDER):
            _replace(holdings, copy, held)
        outcomes[game_id] = ImportOutcome(arrival, copy, held.in_memory())
        if other not in offered:
            matched.add(other)
    return outcomes


def _possible_repeats(
    holdings: Holdings, new: Collection[str], offered: Collection[str], source: Source
) -> Iterator[tuple[str, str, bool]]:
    """An offered game, one that it may be, and whether it is a plain copy of that. The surest come first."""
    for game_id in dict.fromkeys([*new, *offered]):
        for other, link in holdings.catalog.links_of(game_id).items():
            if link.by_user or (game_id in new and other not in offered):
                yield game_id, other, False
    counting = [each for each in holdings.copies if was_imported(each) and not holdings.is_removed(each)]
    if source is Source.OLD_DATABASE or not any(each in new for each in counting):
        return
    # Those that were here come first, so that the repeat is always the newcomer.
    games = {each: holdings.latest(each) for each in sorted(counting, key=lambda each: each in new)}
    sketches = holdings.sketches(games)
    by_content: dict[Hashable, list[str]] = defaultdict(list)
    for game_id, sketch in sketches.items():
        for other in by_content[sketch.content] if game_id in new and sketch.content else ():
            came_together = source.is_a_home or sketch.is_distinct or games[game_id].file == games[other].file
            if not (other in offered and came_together) and not are_numbered_apart(game_id, other):
                yield game_id, other, True
        by_content[sketch.content].append(game_id)
    if not source.is_a_home:
        together = {each: sketch for each, sketch in sketches.items() if each in offered}
        yield from ((game_id, other, False) for game_id, other in repeats_among(together, new).items())
    suspects = {each: sketch for each, sketch in sketches.items() if each in new and not sketch.is_distinct}
    # A game that was offered under its own id is spoken for.
    unmatched = {each: sketch for each, sketch in sketches.items() if each not in offered}
    yield from ((game_id, other, False) for game_id, other, _ in matches(suspects, unmatched))


def _merge_copies(holdings: Holdings, copy: GameCopy, held: GameCopy) -> bool:
    """Keep one of two that were imported alike, unless both have been amended since. Every home takes the same one."""
    amended = [each for each in (copy, held) if was_amended(each.read())]
    if len(amended) == 2 or holdings.was_answered(copy, held):
        return False

    def claim(each: GameCopy) -> tuple[bool, int, bool, str]:
        has_real_names = holdings.aliases.keys().isdisjoint(map(fold, each.names.split("\n")))
        return each in amended, each.revision, has_real_names, each.game_id

    loser, winner = sorted((copy, held), key=claim)
    _replace(holdings, loser, winner)
    return True


def _replace(holdings: Holdings, loser: GameCopy, winner: GameCopy) -> None:
    """The loser leaves only as the winner stays, so of games that replace each other one is always here."""
    catalog, by_user = holdings.catalog, holdings.was_answered(loser)
    holdings.choose(winner, [loser], by_user=False)
    if winner.game_id not in catalog.links_of(loser.game_id):
        catalog.set_same_game(loser.game_id, winner.game_id, True, by_user, holdings.now)
    for other in catalog.links_of(loser.game_id).keys() - {winner.game_id}:
        if not catalog.are_different(other, winner.game_id):
            catalog.set_same_game(other, winner.game_id, True, False, holdings.now)
    if holdings.is_removed(loser.game_id) and not by_user:
        # They are plain copies, so whichever was removed, the game was.
        removal, own = catalog.removals[loser.game_id], catalog.removals.get(winner.game_id)
        if own is None or own.at < removal.at:
            catalog.set_removal(winner.game_id, winner.version, removal.at)
    if cover := catalog.covered_by.get(loser.game_id):
        catalog.covered_by.setdefault(winner.game_id, cover)
    del holdings.copies[loser.game_id]
    if winner.game_id not in catalog.imported:
        catalog.imported = [winner.game_id if each == loser.game_id else each for each in catalog.imported]
