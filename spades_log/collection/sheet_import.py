"""Writing a paired sheet's games into the collection. No line of an earlier import is ever lost."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from spades_log.collection.games import Collection, Stored, change_to
from spades_log.collection.matching import repeats_among, sketch_of, sketches_of
from spades_log.collection.pairing import Earlier, Pair, Status
from spades_log.log.disk import write_whole
from spades_log.log.events import Game
from spades_log.log.marks import DISTINCT, REVISION, with_mark
from spades_log.log.split import RawGame
from spades_log.log.writer import event_line
from spades_log.text import fold


class Kept(NamedTuple):
    stored: Stored
    # Earlier games of this sheet that it no longer has.
    gone: Sequence[Earlier]


def keep(collection: Collection, pairs: Sequence[Pair], earlier: Sequence[Earlier], sheet_name: str) -> Kept:
    _give_free_ids(pairs, earlier)
    to_write = [pair for pair in pairs if pair.status is not Status.UNCHANGED]
    lookalikes = _lookalikes(pairs, earlier) if to_write else set()
    changes = {}
    for pair in to_write:
        lines = [_first_line(pair, pair.game.id in lookalikes), *pair.body]
        changes[pair.game.id] = change_to(RawGame.of(sheet_name, lines))
    stored = collection.store(changes)
    return Kept(stored, _gone(pairs, earlier, collection.home.folder / "imported.json", fold(sheet_name)))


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


def _lookalikes(pairs: Sequence[Pair], earlier: Sequence[Earlier]) -> set[str]:
    """`load` would take these for repeats of each other, unless they are marked as known to be different."""
    paired = {pair.earlier for pair in pairs}
    sketches = sketches_of(each.raw for each in earlier if each not in paired and not each.removed)
    sketches |= {pair.game.id: sketch_of(pair.game, has_own_date=True) for pair in pairs}
    repeats = repeats_among(sketches, [pair.game.id for pair in pairs])
    return {*repeats, *repeats.values()}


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
    write_whole(index, json.dumps(ids_by_sheet).encode())
    absent = (each for each in earlier if each not in paired and not each.removed)
    return [each for each in absent if each.game.id in had or each.raw.file in files_met]
