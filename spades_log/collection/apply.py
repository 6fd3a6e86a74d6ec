"""Writing a paired sheet's games into the home folder. No line of an earlier import is ever lost."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from spades_log.collection.earlier_imports import Earlier
from spades_log.collection.matching import Pair, Status
from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, name_for, replacing
from spades_log.log.events import Game
from spades_log.log.journal import open_journal
from spades_log.log.marks import DISTINCT, REVISION, with_mark
from spades_log.log.writer import event_line, slug
from spades_log.store.lookalikes import ImportedGames, sheet_row
from spades_log.text import fold

_PATIENCE_SECONDS = 30


class Kept(NamedTuple):
    # The log that has the new games, and the folder that has the corrected games' earlier lines.
    new_log: Path | None
    replaced: Path | None
    # Earlier games of this sheet that it no longer has.
    gone: Sequence[Earlier]


@contextmanager
def one_import_at_a_time(home: Path) -> Iterator[None]:
    """Two at once would each take the same games for new."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(home / ".import.lock", timeout=_PATIENCE_SECONDS)
        lock.acquire()
    except Timeout:
        raise SpadesError("Another import is under way. Wait for it to finish.", str(home)) from None
    except OSError as error:
        raise file_error(error, str(home), "written") from None
    try:
        yield
    finally:
        lock.release()


def keep(pairs: Sequence[Pair], earlier: Sequence[Earlier], games_folder: Path, sheet_name: str) -> Kept:
    """Each step leaves every game once, so an import that is cut short is finished by the next."""
    _give_free_ids(pairs, earlier)
    texts = _texts(pairs, earlier)
    replaced_folder = games_folder.parent / "replaced"
    corrected = [pair.earlier for pair in pairs if pair.status is Status.CORRECTED and pair.earlier]
    in_place: dict[str, dict[bytes, bytes]] = defaultdict(dict)
    homeless = []
    for pair, text in texts.items():
        copies = pair.earlier.copies if pair.earlier else []
        for place, copy in enumerate(copies):
            in_place[copy.file].setdefault(copy.text, b"" if place else text)
        if not copies:
            homeless.append(pair)
    with ExitStack() as locks:
        journals = {file: locks.enter_context(open_journal(Path(file))) for file in in_place}
        for old in corrected:
            for version in dict.fromkeys(each.text for each in [old.raw, *old.copies]):
                _write(version, replaced_folder / f"{slug(old.game.id)}.jsonl")
        for file, journal in journals.items():
            journal.replace_games(in_place[file])
    new_log = None
    if homeless:
        new_log = _write(b"".join(texts[pair] for pair in homeless), games_folder / f"{homeless[0].game.id}.jsonl")
    gone = _gone(pairs, earlier, games_folder.parent / "imported.json", fold(sheet_name))
    return Kept(new_log, replaced_folder if corrected else None, gone)


def _write(content: bytes, wanted: Path) -> Path:
    path = name_for(content, wanted)
    with replacing(path) as stream:
        stream.write(content)
    return path


def _give_free_ids(pairs: Sequence[Pair], earlier: Sequence[Earlier]) -> None:
    """A new game may begin as an old one did."""
    taken = {each.game.id for each in earlier}
    for pair in pairs:
        game_id, number = pair.game.id, 1
        while pair.earlier is None and game_id in taken:
            number += 1
            game_id = f"{pair.game.id}-{number}"
        game_id = pair.earlier.game.id if pair.earlier else game_id
        taken.add(game_id)
        timeline = pair.game.timeline
        pair.game = pair.game._replace(timeline=timeline._replace(game=replace(timeline.game, id=game_id)))


def _texts(pairs: Sequence[Pair], earlier: Sequence[Earlier]) -> dict[Pair, bytes]:
    """The lines of each game that is to be written."""
    to_write = [pair for pair in pairs if pair.status is not Status.UNCHANGED or _is_only_in_the_database(pair)]
    if not to_write:
        return {}
    # `load` refuses a game that looks like another, unless it is marked as known to be a different one.
    paired = {pair.earlier for pair in pairs}
    others = ImportedGames()
    unpaired = [each.as_it_stands for each in earlier if each not in paired and not each.removed]
    rows = {game.id: row for game in [*unpaired, *(pair.game for pair in pairs)] if (row := sheet_row(game))}
    for game_id, row in rows.items():
        others.add(game_id, row)
    texts = {}
    for pair in to_write:
        if pair.earlier and pair.status is Status.UNCHANGED:
            texts[pair] = pair.earlier.raw.text
            continue
        has_a_lookalike = pair.game.id in rows and others.lookalikes_of(rows[pair.game.id]) not in ([], [pair.game.id])
        texts[pair] = b"\n".join([_first_line(pair, has_a_lookalike), *pair.body, b""])
    return texts


def _is_only_in_the_database(pair: Pair) -> bool:
    return pair.earlier is not None and not pair.earlier.copies


def _first_line(pair: Pair, has_a_lookalike: bool) -> bytes:
    game: Game = pair.game.timeline.game
    if pair.earlier and pair.status is Status.EXTENDED and not has_a_lookalike:
        return pair.earlier.raw.lines[0]
    if has_a_lookalike:
        game = replace(game, meta=with_mark(game.meta, DISTINCT))
    if pair.earlier:
        game = replace(game, meta={**(game.meta or {}), REVISION: pair.earlier.last_revision + 1})
    return event_line(game)


def _gone(pairs: Sequence[Pair], earlier: Sequence[Earlier], index: Path, sheet_name: str) -> list[Earlier]:
    """`index` has the ids that each sheet had last time. Nothing is lost with it but this list."""
    ids_by_sheet: dict[str, list[str]] = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        ids_by_sheet = {name: [str(each) for each in ids] for name, ids in json.loads(index.read_bytes()).items()}
    had, paired = set(ids_by_sheet.get(sheet_name, ())), {pair.earlier for pair in pairs}
    files_met = {each.raw.file for each in paired if each}
    ids_by_sheet[sheet_name] = [pair.game.id for pair in pairs]
    with replacing(index) as stream:
        stream.write(json.dumps(ids_by_sheet).encode())
    absent = (each for each in earlier if each not in paired and not each.removed)
    return [each for each in absent if each.game.id in had or each.raw.file in files_met]
