"""Settling the offered versions of one game against those that are here."""

from collections.abc import Sequence

from spades_log.collection.importing.holdings import Holdings
from spades_log.collection.importing.matching import was_amended
from spades_log.collection.importing.offers import Source
from spades_log.collection.importing.outcomes import QUESTIONS, TAKEN, Arrival, ImportOutcome
from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.log.versions import Relation

# Where the copies here have different pasts, the first of these that any of them gives.
_PRECEDENCE = (Arrival.DIVERGED, Arrival.KEPT, Arrival.OLDER, Arrival.REPLACED, Arrival.GROWN, Arrival.UNCHANGED)


def add_versions(holdings: Holdings, copies: Sequence[GameCopy], source: Source) -> list[ImportOutcome]:
    """It raises SpadesError if two of them would be taken, since which was read first is chance."""
    best = max(copies, key=lambda copy: copy.version)
    # One that was saved without its hidden cards has as many lines as the whole.
    best = next((copy for copy in copies if copy.relation_to(best) is Relation.LONGER), best)
    versions, behind = [best], []
    for copy in (copy for copy in copies if copy is not best):
        relation = copy.relation_to(best)
        if relation is Relation.SAME:
            behind.append(ImportOutcome(Arrival.UNCHANGED, copy))
        elif relation is Relation.SHORTER or (relation is Relation.OUTDATED and not was_amended(copy.read())):
            behind.append(ImportOutcome(Arrival.OLDER, copy))
        else:
            versions.append(copy)
    # Two versions that are offered together would otherwise take each other's place every time.
    outcomes = [_outcome(holdings, copy, source, may_replace=len(versions) == 1) for copy in versions]
    match [outcome for outcome in outcomes if outcome.arrival in TAKEN]:
        case [only]:
            is_a_choice = source is Source.LOADED and only.held is None
            holdings.take(only.offered, by_user=is_a_choice)
        case [first, second, *_]:
            raise SpadesError(
                f"Game {best.game_id} has a different past in {first.offered.file}, so neither is stored. "
                "Audit each file alone, and then load the right one.",
                second.offered.file,
                second.offered.line,
            )
    if source is Source.OLD_DATABASE and outcomes[0].arrival is Arrival.DIVERGED:
        # Both are kept, and the collection asks.
        holdings.copies[best.game_id] = [*holdings.copies[best.game_id], best]
    return outcomes + behind


def _outcome(holdings: Holdings, copy: GameCopy, source: Source, may_replace: bool) -> ImportOutcome:
    rivals, is_removed = holdings.rivals(copy.game_id), holdings.is_removed(copy.game_id)
    if not rivals or (source is Source.LOADED and (is_removed or copy.game_id in holdings.in_question)):
        return ImportOutcome(Arrival.BROUGHT_BACK if is_removed else Arrival.NEW, copy)
    by_arrival = {_arrival(holdings, copy, held, source, may_replace): held for held in rivals}
    if Arrival.UNCHANGED in by_arrival:
        by_arrival.pop(Arrival.DIVERGED, None)
    arrival = min(by_arrival, key=_PRECEDENCE.index)
    if is_removed and source is Source.ONE_GAME and arrival not in (*TAKEN, *QUESTIONS):
        # It comes back as it was, which may be longer.
        return ImportOutcome(Arrival.BROUGHT_BACK, by_arrival[arrival], by_arrival[arrival])
    held = by_arrival[arrival]
    return ImportOutcome(arrival, copy, held.in_memory() if arrival is Arrival.REPLACED else held)


def _arrival(holdings: Holdings, copy: GameCopy, held: GameCopy, source: Source, may_replace: bool) -> Arrival:
    relation = copy.relation_to(held)
    if relation is Relation.SAME:
        return Arrival.UNCHANGED
    if relation is Relation.LONGER:
        return Arrival.GROWN
    if known := holdings.by_history(copy, held, source):
        return known
    if relation is Relation.SHORTER:
        return Arrival.OLDER
    # Each home counts its own corrections, so a higher count need not include those of the lower.
    trusts_counts = source in (Source.LOADED, Source.OLD_DATABASE)
    if relation is Relation.CORRECTED:
        is_later = trusts_counts or held.revision == 0 or holdings.content(copy) == holdings.content(held)
        if is_later and not was_amended(held.read()) and not holdings.was_answered(copy, held):
            return Arrival.REPLACED
    if relation is Relation.OUTDATED:
        # An earlier release did not note what it had corrected, so there the count is all that there is.
        is_untraced = trusts_counts or held.digest not in holdings.catalog.chosen
        is_earlier = (is_untraced or holdings.catalog.rejection_of(copy)) if copy.revision else source.is_a_home
        if is_earlier and not was_amended(copy.read()) and not holdings.was_answered(held):
            return Arrival.OLDER
    return holdings.answer(copy, held, Arrival.DIVERGED, may_replace)
