"""`load`: adding logs to a database, and for the home's database, to the collection too."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache, partial
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.catalog import Catalog
from spades_log.collection.games import Collection
from spades_log.collection.home import settings_text, this_home, usable_aliases
from spades_log.collection.importing.apply import apply, held_in
from spades_log.collection.importing.holdings import Held
from spades_log.collection.importing.offers import OfferedGames, Source, Spool
from spades_log.collection.importing.outcomes import Choices, ImportOutcome
from spades_log.collection.importing.plan import plan_import
from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.log.marks import was_imported
from spades_log.log.split import RawGame
from spades_log.log.versions import revision_in
from spades_log.parallel import batches
from spades_log.store.lines import stored_digests, stored_game, stored_games
from spades_log.store.people import name_people
from spades_log.store.replay import replay_games
from spades_log.store.writer import LINES_A_COMMIT, write_games


class Loaded(NamedTuple):
    outcomes: list[ImportOutcome]
    with_findings: int
    has_replaced: bool


def load_games(
    connection: Connection,
    games: Iterable[RawGame | SpadesError],
    choices: Choices,
    report: Callable[[SpadesError], None],
    collection: Collection | None = None,
) -> Loaded:
    """A game that is refused is reported, and the rest load. Each is replayed once, to check it and for its rows."""
    held = held_in(collection.home, collection.contents()) if collection else _held_in_database(connection)
    by_digest = {copy.digest: copy for copies in held.copies.values() for copy in copies}
    offered: list[GameCopy] = []
    # By digest, where its rows are in the spool.
    replayed: dict[str, int] = {}

    def unseen() -> Iterator[RawGame]:
        for raw in games:
            if isinstance(raw, SpadesError):
                report(raw)
            elif by_digest and not raw.problem and (known := by_digest.get(raw.digest)):
                offered.append(known)
            else:
                yield raw

    with Spool() as spool:
        for raw, rows in replay_games(unseen()):
            if isinstance(rows, SpadesError):
                report(rows.at(raw.file, raw.line_numbers[0] if raw.line_numbers else None))
            else:
                offered.append(spool.add_game(raw))
                replayed[offered[-1].digest] = spool.put(rows)
        plan = plan_import([OfferedGames(Source.LOADED, games=offered)], held, choices, datetime.now(UTC))
        [planned] = plan.offers
        for problem in (*planned.problems, *(outcome.question() for outcome in planned.questions)):
            report(problem)
        has_replaced = apply(plan, collection.home).has_replaced if collection else False
        leaving = dict.fromkeys(held.copies.keys() - plan.after.copies.keys())
        coming = (copy for _, copies in plan.changes() for copy in copies if copy.digest in replayed)
        with_findings = 0
        for batch in batches(coming, lambda copy: copy.length, LINES_A_COMMIT):
            arriving = {copy.game_id: (copy.read(), spool.get(replayed[copy.digest])) for copy in batch}
            with_findings += sum("findings" in rows.packed for _, rows in arriving.values())
            write_games(connection, leaving | arriving)
            leaving = {}
        write_games(connection, leaving)
    name_people(connection, usable_aliases())
    return Loaded([each for each in planned.outcomes if each not in planned.questions], with_findings, has_replaced)


def _held_in_database(connection: Connection) -> Held:
    digests = stored_digests(connection)
    # The matcher reads every imported game, and they are small.
    imported = cache(lambda: dict(stored_games(connection, set(filter(was_imported, digests)))))

    def fetch(game_id: str) -> RawGame:
        raw = imported()[game_id] if was_imported(game_id) else stored_game(connection, game_id)
        assert raw is not None
        return raw

    copies = {
        game_id: [
            GameCopy(
                game_id,
                digest,
                revision_in(fetch(game_id)) if was_imported(game_id) else 0,
                fetch=partial(fetch, game_id),
            )
        ]
        for game_id, digest in digests.items()
    }
    return Held(copies, Catalog(spades_log=1), settings_text(this_home().settings))
