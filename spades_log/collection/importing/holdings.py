"""The games that a home holds while an import is planned, and the choices between them."""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from spades_log.collection.catalog import Catalog, Ruling
from spades_log.collection.importing.matching import Sketch, sketches_of
from spades_log.collection.importing.offers import Source
from spades_log.collection.importing.outcomes import Arrival, Choices
from spades_log.collection.index import GameCopy, newest_copy
from spades_log.errors import SpadesError
from spades_log.log.marks import was_imported
from spades_log.log.versions import Relation, content_of


class Held(NamedTuple):
    """What is here: before an import, or after it."""

    copies: Mapping[str, Sequence[GameCopy]]
    catalog: Catalog
    settings: str = ""
    # The games that wait for the user's word.
    in_question: Container[str] = ()
    # By a sheet's folded name, the games that it had last time.
    sheet_ids: Mapping[str, Sequence[str]] = {}


class Holdings:
    """A working copy of what is held, so that each offer meets what the earlier ones leave."""

    def __init__(self, held: Held, aliases: Mapping[str, str], choices: Choices, now: datetime) -> None:
        self.copies, self.catalog = dict(held.copies), held.catalog.model_copy(deep=True)
        self.in_question, self.aliases, self.choices, self.now = held.in_question, aliases, choices, now
        self._sketches: dict[str, Sketch | None] = {}
        self._contents: dict[str, str] = {}

    def is_removed(self, game_id: str) -> bool:
        return game_id in self.catalog.removals and self.catalog.is_removed(self.copies.get(game_id, ()))

    def rivals(self, game_id: str) -> Sequence[GameCopy]:
        """The copy that counts, or all of them if they have different pasts."""
        copies = self.copies.get(game_id, ())
        with suppress(SpadesError):
            return [newest_copy(copies)] if copies else []
        return copies

    def latest(self, game_id: str) -> GameCopy:
        return max(self.rivals(game_id), key=lambda copy: copy.version)

    def take(self, copy: GameCopy, by_user: bool) -> None:
        """Make it the only version of its game."""
        held = self.copies.get(copy.game_id, ())
        same = [each for each in held if copy.relation_to(each) is Relation.SAME]
        losers = [each for each in held if each not in same]
        if not was_imported(copy.game_id):
            # Its start needs no remembering, since no correction ever rewrites it.
            losers = [each for each in losers if not copy.continues(each)]
        self.copies[copy.game_id] = same or [copy]
        if losers:
            self.choose(self.latest(copy.game_id), losers, by_user)

    def choose(self, winner: GameCopy, losers: Sequence[GameCopy], by_user: bool) -> None:
        self.catalog.set_chosen(winner, True, by_user, self.now)
        for loser in losers:
            self.catalog.set_chosen(loser, False, by_user, self.now)

    def keep_apart(self, copy: GameCopy, other: GameCopy) -> None:
        """Record the user's answer that these are two games."""
        self.catalog.set_same_game(copy.game_id, other.game_id, False, True, self.now)
        for rejected in filter(self.catalog.rejection_of, (copy, other)):
            self.catalog.set_chosen(rejected, True, True, self.now)

    def was_answered(self, *copies: GameCopy) -> bool:
        return any(rejection and rejection.by_user for rejection in map(self.catalog.rejection_of, copies))

    def by_history(self, copy: GameCopy, held: GameCopy, source: Source) -> Arrival | None:
        """The arrival, if one of the two is known to have been corrected since, with no question asked."""
        if self.was_answered(copy, held):
            return None
        if self.catalog.rejection_of(copy):
            # A log written straight from a sheet has no revision, and may be the newer for all that.
            return Arrival.OLDER if copy.revision or source.is_a_home else None
        return Arrival.REPLACED if self.catalog.rejection_of(held) else None

    def declined(self, copy: GameCopy, held: GameCopy) -> Ruling | None:
        return self.catalog.declined.get(_declined_key(copy, held)) if self.catalog.declined else None

    def answer(self, copy: GameCopy, held: GameCopy, question: Arrival, may_replace: bool = True) -> Arrival:
        """REPLACED or KEPT, by what the user says now or else said last. With no answer it gives the question."""
        declined = self.declined(copy, held)
        if self.choices.replace and may_replace:
            self.choose(copy, [held], by_user=True)
            self.catalog.set_declined(_declined_key(held, copy), False, self.now)
            if declined:
                self.catalog.set_declined(_declined_key(copy, held), False, self.now)
        elif self.choices.keep_mine:
            self.choose(held, [copy], by_user=True)
            self.catalog.set_declined(_declined_key(copy, held), True, self.now)
        elif self.choices.keep_amended and question is Arrival.DIVERGED:
            return Arrival.KEPT
        is_rejected, is_held_rejected = (self.catalog.rejection_of(each) is not None for each in (copy, held))
        if is_rejected != is_held_rejected:
            return Arrival.KEPT if is_rejected else Arrival.REPLACED
        if declined and declined.yes and not is_held_rejected:
            self.catalog.set_chosen(copy, False, True, declined.at)
            return Arrival.KEPT
        return question

    def sketches(self, game_ids: Iterable[str]) -> dict[str, Sketch]:
        """By id. Each version is sketched once, however many sources there are."""
        copies = [self.latest(game_id) for game_id in game_ids]
        missing = [copy for copy in copies if copy.digest not in self._sketches]
        made = sketches_of((copy.read() for copy in missing), self.aliases)
        self._sketches.update((copy.digest, made.get(copy.game_id)) for copy in missing)
        return {copy.game_id: sketch for copy in copies if (sketch := self._sketches[copy.digest])}

    def content(self, copy: GameCopy) -> str:
        if copy.digest not in self._contents:
            self._contents[copy.digest] = content_of(copy.read())
        return self._contents[copy.digest]


def _declined_key(copy: GameCopy, in_favour_of: GameCopy) -> str:
    return f"{in_favour_of.game_id} {content_of(copy.read())}"
