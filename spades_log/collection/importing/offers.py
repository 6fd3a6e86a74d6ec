"""What each kind of source offers to the collection."""

import pickle
from collections.abc import Container, Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any, NamedTuple

from spades_log.collection.catalog import Catalog
from spades_log.collection.contents import Contents
from spades_log.collection.games import Collection
from spades_log.collection.home import settings_text
from spades_log.collection.index import GameCopy, copy_of, indexed
from spades_log.collection.reviews import Reviews
from spades_log.collection.staging import current_file
from spades_log.errors import SpadesError
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.parallel import LINES_A_JOB, batches, in_parallel
from spades_log.referee.judge import judge

if TYPE_CHECKING:
    from spades_log.sheets.convert import ImportedGame

_SPOOL_IN_MEMORY = 16 << 20


class Source(Enum):
    SHEET = auto()
    # The user named these very games to `load`, so each is wanted as it is given.
    LOADED = auto()
    # One game's own file, which is wanted even if it was removed.
    ONE_GAME = auto()
    MANY_GAMES = auto()
    # Another home, whose games are known to be different from each other.
    BACKUP = auto()
    # This home's own database, as an earlier release left it. Nobody is there to be asked.
    OLD_DATABASE = auto()

    @property
    def is_a_home(self) -> bool:
        return self in (Source.BACKUP, Source.OLD_DATABASE)


class OfferedGames(NamedTuple):
    source: Source
    # The sheet or the backup, as the user named it.
    name: str = ""
    games: Sequence[GameCopy] = ()
    # A sheet's games have no ids that can be trusted, until they are paired.
    sheet_games: "Sequence[ImportedGame]" = ()
    # What could not be read, and notices of how the rest was.
    problems: Sequence[SpadesError] = ()
    # The rest of another home. Its undecided games come as they are, so that this home asks the same question.
    catalog: Catalog = Catalog(spades_log=1)
    undecided: Container[str] = ()
    settings: str = ""
    reviews: Sequence[Path] = ()


def offer_of_logs(files: Iterable[str], held: Contents) -> OfferedGames:
    logs = [indexed(file) for file in files]
    copies = [copy for log in logs for copy in log.copies]
    games, errors = _checked(copies, held.copies)
    problems = [*(problem for log in logs for problem in log.problems), *errors]
    return OfferedGames(Source.ONE_GAME if len(copies) == 1 else Source.MANY_GAMES, games=games, problems=problems)


def offer_of_home(other: Collection, name: str, held: Contents) -> OfferedGames:
    contents = other.contents()
    places = contents.places
    in_order = sorted(contents.copies, key=lambda game_id: places.get(game_id, -1))
    games, errors = _checked([copy for game_id in in_order for copy in contents.copies[game_id]], held.copies)
    return OfferedGames(
        Source.BACKUP,
        name,
        games,
        problems=[*(problem for log in contents.logs.values() for problem in log.problems), *errors],
        catalog=contents.catalog,
        undecided=contents.in_question,
        settings=settings_text(current_file(other.home, contents.catalog, other.home.settings)),
        reviews=Reviews(other.home).files(),
    )


class Spool(SpooledTemporaryFile[bytes]):
    """Keeps games that came from a pipe or a database until they are written, in memory only while they are few."""

    def __init__(self) -> None:
        super().__init__(_SPOOL_IN_MEMORY, prefix="spades-log-")

    def put(self, value: object) -> int:
        place = self.seek(0, 2)
        pickle.dump(value, self)
        return place

    def get(self, place: int) -> Any:
        self.seek(place)
        return pickle.load(self)

    def add_game(self, raw: RawGame) -> GameCopy:
        return copy_of(raw, partial(self.get, self.put(raw)))


def _checked(
    copies: Sequence[GameCopy], held: Mapping[str, Sequence[GameCopy]]
) -> tuple[list[GameCopy], list[SpadesError]]:
    """Those that the referee can read, and why not the rest. One that is held byte for byte is never parsed."""
    unseen = [copy for copy in copies if all(copy.digest != each.digest for each in held.get(copy.game_id, ()))]
    jobs = in_parallel(_errors_in, batches(unseen, lambda copy: copy.length, LINES_A_JOB))
    errors = {copy: error for of_job in jobs for copy, error in of_job.items()}
    return [copy for copy in copies if copy not in errors], list(errors.values())


def _errors_in(copies: list[GameCopy]) -> dict[GameCopy, SpadesError]:
    errors = {}
    for copy in copies:
        try:
            judge(read_game(copy.read()).timeline())
        except SpadesError as error:
            errors[copy] = error.at(copy.file, copy.line)
    return errors
