"""What the home knows of its games beyond their logs: their order, removals, and what was decided between them."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, Self, TypeVar

from pydantic import AwareDatetime, BaseModel, ValidationError

from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, retry_if_locked, write_whole


class _Timed(BaseModel, frozen=True):
    # Where two homes disagree, the later stands.
    at: AwareDatetime


class Removal(_Timed, frozen=True):
    # The game's `GameCopy.version` then. One that has changed since counts again. None once it is brought back.
    version: tuple[int, int] | None


class Ruling(_Timed, frozen=True):
    yes: bool
    # False if it needed no question, as when a sheet corrects its own game.
    by_user: bool


T = TypeVar("T", bound=_Timed)


class Catalog(BaseModel):
    # Its format. The key also tells one of ours from another program's file of this name.
    spades_log: Literal[1]
    removals: dict[str, Removal] = {}
    # Ids. Imported games have no time, so this is their order within a day.
    imported: list[str] = []
    # By digest: whether that version of a game was chosen over another.
    chosen: dict[str, Ruling] = {}
    # By two ids, either way round: whether they are one game.
    same_game: dict[str, dict[str, Ruling]] = {}
    # By a game's id and a version's content, whatever door that came by: the user turned it down. With yes, for good.
    declined: dict[str, Ruling] = {}
    # By a sheet's result, the recorded game that it repeats.
    covered_by: dict[str, str] = {}
    # A fingerprint of the database whose contents were last written out. Until there is one, it may hold the only copy.
    upgraded_from: str | None = None
    # The files of an import that are still to be moved into place, each with the hash of the one that it replaces.
    staged: dict[str, str] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(retry_if_locked(path.read_bytes))
        except (FileNotFoundError, NotADirectoryError):
            return cls(spades_log=1)
        except OSError as error:
            raise file_error(error, str(path)) from None
        except ValidationError:
            raise SpadesError(
                "This list of removed games is damaged, or a newer spades-log wrote it. "
                "Upgrade spades-log, or delete the file and remove those games again.",
                str(path),
            ) from None

    def write(self, path: Path) -> None:
        write_whole(path, self.model_dump_json(indent=1).encode() + b"\n")

    def is_removed(self, copies: Iterable[GameCopy]) -> bool:
        """Whether the game that has these copies was removed, and has not changed since."""
        newest = max(copies, key=lambda copy: copy.version, default=None)
        removal = self.removals.get(newest.game_id) if newest else None
        return bool(newest and removal and removal.version and newest.version <= removal.version)

    def rejection_of(self, copy: GameCopy) -> Ruling | None:
        ruling = self.chosen.get(copy.digest)
        return ruling if ruling and not ruling.yes else None

    def links_of(self, game_id: str) -> dict[str, Ruling]:
        """The other ids of this game: those that it has replaced, or been replaced by."""
        return {other: ruling for other, ruling in self.same_game.get(game_id, {}).items() if ruling.yes}

    def are_different(self, game_id: str, other: str) -> bool:
        ruling = self.same_game.get(game_id, {}).get(other)
        return ruling is not None and not ruling.yes

    def add_imported(self, game_ids: Iterable[str]) -> None:
        self.imported = list(dict.fromkeys([*self.imported, *game_ids]))

    def set_removal(self, game_id: str, version: tuple[int, int] | None, now: datetime) -> None:
        self.removals[game_id] = Removal(version=version, at=_after(self.removals.get(game_id), now))

    def set_chosen(self, copy: GameCopy, yes: bool, by_user: bool, now: datetime) -> None:
        _decide(self.chosen, copy.digest, yes, by_user, now)

    def set_same_game(self, game_id: str, other: str, yes: bool, by_user: bool, now: datetime) -> None:
        _decide(self.same_game.setdefault(game_id, {}), other, yes, by_user, now)
        _decide(self.same_game.setdefault(other, {}), game_id, yes, by_user, now)

    def set_declined(self, key: str, is_for_good: bool, now: datetime) -> None:
        _decide(self.declined, key, is_for_good, True, now)

    def merge(self, other: "Catalog") -> None:
        """Take in another home's removals and rulings."""
        _keep_the_later(self.removals, other.removals)
        _keep_the_later(self.chosen, other.chosen)
        _keep_the_later(self.declined, other.declined)
        self.covered_by = other.covered_by | self.covered_by
        for game_id, rulings in other.same_game.items():
            _keep_the_later(self.same_game.setdefault(game_id, {}), rulings)


def _decide(rulings: dict[str, Ruling], key: str, yes: bool, by_user: bool, now: datetime) -> None:
    """Record a ruling. Following an earlier one leaves its time, so that a later change of mind still wins."""
    earlier = rulings.get(key)
    if by_user or earlier is None or earlier.yes != yes:
        rulings[key] = Ruling(yes=yes, by_user=by_user, at=_after(earlier, now))


def _after(earlier: _Timed | None, now: datetime) -> datetime:
    """A time that is later, even if the other laptop's clock is fast."""
    return max(now, earlier.at + timedelta(microseconds=1)) if earlier else now


def _keep_the_later(ours: dict[str, T], theirs: Mapping[str, T]) -> None:
    for key, value in theirs.items():
        if key not in ours or value.at > ours[key].at:
            ours[key] = value
