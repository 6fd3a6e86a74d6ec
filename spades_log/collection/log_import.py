"""`import` of logs, and of another home: all of it is merged, or nothing is written."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from spades_log.collection.games import Collection, Contents
from spades_log.collection.home import Home
from spades_log.collection.index import Entry, errors_in, indexed
from spades_log.collection.merge import Arrival, Choices, HeldInCollection, Lookalike, Merge, Source, TwoPasts
from spades_log.collection.reviews import Reviews
from spades_log.errors import Notice, SpadesError
from spades_log.log.disk import write_whole, write_without_loss
from spades_log.log.reader import read_game
from spades_log.log.writer import log_name
from spades_log.parallel import LINES_A_JOB, batches, in_parallel
from spades_log.referee.judge import judge


class Offer(NamedTuple):
    entries: Sequence[Entry]
    problems: Sequence[SpadesError]
    source: Source
    # The home that they are in, if the rest of that is to be merged too.
    home: Home | None = None
    contents: Contents | None = None


class Imported(NamedTuple):
    counts: Counter[Arrival]
    # Games that counted here until the other home's removals were taken in, and those that stay removed.
    newly_removed: list[str]
    still_removed: list[str]
    # Games that were left out, and remarks on how a file was read.
    skipped: list[SpadesError]
    has_replaced: bool
    # Where the other home's settings were written, if they are not the same as these.
    settings: Path | None


class _Undecided(NamedTuple):
    game_id: str
    question: SpadesError
    copies: Sequence[Entry]


class NotImported(SpadesError):
    """Nothing was written."""

    def __init__(self, unreadable: Sequence[SpadesError], questions: Sequence[SpadesError]) -> None:
        super().__init__("Nothing was written.")
        self.unreadable, self.questions = unreadable, questions


def offer_of_logs(files: Iterable[str]) -> Offer:
    logs = {file: indexed(file) for file in files}
    entries = [entry for log in logs.values() for entry in log.entries]
    problems = [error for file, log in logs.items() for error in errors_in(file, log)]
    return Offer(entries, problems, Source.ONE_GAME if len(entries) == 1 else Source.MANY_GAMES)


def offer_of_home(collection: Collection) -> Offer:
    contents = collection.contents()
    places = contents.places
    entries = sorted((contents.games | contents.removed).values(), key=lambda entry: places.get(entry.game_id, -1))
    return Offer(entries, contents.problems, Source.BACKUP, collection.home, contents)


def import_logs(collection: Collection, offer: Offer, choices: Choices, skip_bad: bool = False) -> Imported:
    with collection.writing() as before:
        undecided = _undecided(offer, before)
        merge, problems = _merged(collection, offer, choices, undecided)
        questions = [error for error in problems if isinstance(error, TwoPasts | Lookalike)]
        unreadable = [error for error in problems if not isinstance(error, TwoPasts | Lookalike | Notice)]
        if questions or (unreadable and not skip_bad):
            raise NotImported([] if skip_bad else unreadable, questions)
        if offer.contents:
            catalog = before.catalog.model_copy(deep=True)
            catalog.take_removals(offer.contents.catalog)
            collection.save_catalog(catalog)
        stored = collection.store(merge.changes, restoring=offer.home is not None)
        for game_id, _, copies in undecided:
            for copy in copies:
                write_without_loss(collection.home.games / log_name(game_id), copy.read().text)
            problems.append(Notice(f"Game {game_id} came with copies that differ, and counts once you choose one."))
        settings = _merge_the_rest(offer.home, collection.home, choices) if offer.home else None
        after = collection.contents()
    counts, still_removed = Counter[Arrival](), []
    for game_id, arrival in merge.arrivals.items():
        if game_id in after.games:
            counts[Arrival.BROUGHT_BACK if game_id in before.removed else arrival] += 1
        elif game_id in before.removed and not (offer.contents and game_id in offer.contents.removed):
            still_removed.append(game_id)
    newly_removed = [each for each in before.games if each in after.removed and each not in merge.changes]
    return Imported(counts, newly_removed, still_removed, problems, stored.has_replaced, settings)


def _undecided(offer: Offer, here: Contents) -> list[_Undecided]:
    """A new game whose copies differ in the other home comes as it is, so that this home asks the same question."""
    if offer.contents is None:
        return []
    return [
        _Undecided(game_id, question, offer.contents.copies[game_id])
        for game_id, question in offer.contents.in_question.items()
        if game_id not in here.copies
    ]


def _merged(
    collection: Collection, offer: Offer, choices: Choices, undecided: Sequence[_Undecided]
) -> tuple[Merge, list[SpadesError]]:
    left_open = [game.question for game in undecided]
    problems, held = [each for each in offer.problems if each not in left_open], HeldInCollection(collection)
    merge = Merge(held, offer.source, choices, problems.append)
    unseen = [entry for entry in offer.entries if held.digests.get(entry.game_id) != entry.digest]
    checked = in_parallel(_errors_in, batches(unseen, lambda entry: entry.length, LINES_A_JOB))
    errors = {entry: error for of_job in checked for entry, error in of_job.items()}
    problems += errors.values()
    for entry in offer.entries:
        if entry not in errors:
            merge.offer(entry.game_id, entry.read)
    merge.finish(offer.contents.removed if offer.contents else ())
    return merge, problems


def _errors_in(entries: list[Entry]) -> dict[Entry, SpadesError]:
    errors = {}
    for entry in entries:
        try:
            judge(read_game(entry.read()).timeline())
        except SpadesError as error:
            errors[entry] = error.at(entry.file, entry.line)
    return errors


def _merge_the_rest(other: Home, home: Home, choices: Choices) -> Path | None:
    """The coach's work, and the settings. It gives the file that those went to, if they are news."""
    for file in Reviews(other).files():
        if not (home.reviews / file.name).exists():
            write_whole(home.reviews / file.name, file.read_bytes())
    if not other.settings.is_file():
        return None
    theirs = other.settings.read_bytes()
    if home.settings.exists():
        ours = home.settings.read_bytes()
        if ours.split() == theirs.split():
            return None
        if not choices.replace:
            return write_without_loss(home.settings.with_stem("settings-from-backup"), theirs)
        write_without_loss(home.replaced / home.settings.name, ours)
    write_whole(home.settings, theirs)
    return home.settings
