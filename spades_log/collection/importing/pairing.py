"""Pairing each of a sheet's games with its earlier import, so that it can be offered as a version of that game."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.collection.importing.holdings import Holdings
from spades_log.collection.importing.matching import (
    Likeness,
    Sketch,
    as_imported,
    matches,
    repeats_among,
    sketch_of,
    was_amended,
)
from spades_log.collection.importing.outcomes import Arrival, ImportOutcome
from spades_log.collection.index import GameCopy, copy_of
from spades_log.log.events import End, Game
from spades_log.log.marks import DISTINCT, REVISION, was_imported, with_mark, with_value, without_pairing_marks
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import content_of
from spades_log.log.writer import event_line
from spades_log.referee.judge import judge
from spades_log.referee.pad_result import AS_AGREED
from spades_log.referee.results import JudgedGame
from spades_log.sheets.convert import ImportedGame, as_agreed


class Pair(NamedTuple):
    """`outcome` is what would become of the game if it is that earlier one, which if in doubt only the user knows."""

    outcome: ImportOutcome
    is_in_doubt: bool = False


class Pairing:
    """One sheet against the imported games that are here. Call `pairs`, and then `gone`."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings, held = holdings, holdings.copies
        in_order = (each for each in (*holdings.catalog.imported, *held) if was_imported(each) and each in held)
        self._earlier = {each: holdings.latest(each) for each in dict.fromkeys(in_order)}
        self._removed = set(filter(holdings.is_removed, self._earlier))
        # By its place in the sheet, each game's earlier id.
        self._ids: dict[int, str] = {}
        self._in_doubt = set[int]()

    def pairs(self, games: Sequence[ImportedGame], sheet: str) -> list[Pair]:
        unchanged = self._pair_the_unchanged([game.judged for game in games])
        lookalikes = set[int | str]()
        if len(unchanged) < len(games):
            new = {
                place: sketch_of(game.judged, self._holdings.aliases, game.has_own_date)
                for place, game in enumerate(games)
                if place not in unchanged
            }
            old = self._holdings.sketches(self._earlier)
            self._pair_the_alike(new, old, may_have_grown=len(games) > 1)
            lookalikes = self._lookalikes(new, old)
        # The id of a game that was replaced still stands for that game.
        pairs, ids_taken = [], {*self._earlier, *self._holdings.catalog.same_game}
        for place, game in enumerate(games):
            earlier = self._earlier.get(self._ids.get(place, ""))
            if earlier and place in unchanged:
                pairs.append(Pair(ImportOutcome(Arrival.UNCHANGED, earlier, earlier, game.judged)))
            elif earlier:
                pairs.append(self._as_version_of(earlier, game, place in lookalikes, place in self._in_doubt))
            else:
                opening = replace(game.judged.timeline.game, id=_free_id(game.judged.id, ids_taken))
                ids_taken.add(opening.id)
                copy = _copy(sheet, _first_line(opening, place in lookalikes), game.judged)
                pairs.append(Pair(ImportOutcome(Arrival.NEW, copy, None, game.judged)))
        return pairs

    def gone(self, had_last_time: Container[str]) -> list[GameCopy]:
        """After `pairs`: the earlier games of this sheet that it no longer has."""
        paired, same_sheet = set(self._ids.values()), self._of_the_same_sheet()
        absent = (each for each in self._earlier if each not in paired and each not in self._removed)
        return [self._earlier[each] for each in absent if each in had_last_time or each in same_sheet]

    def _of_the_same_sheet(self) -> set[str]:
        """The games that were written together with one that has been paired."""
        files = {self._earlier[game_id].file for game_id in self._ids.values()}
        return {game_id for game_id, copy in self._earlier.items() if copy.file in files}

    def _pair_the_unchanged(self, games: Sequence[JudgedGame]) -> set[int]:
        """Pair by their bytes, so that a season which has not changed is never parsed."""
        by_content: dict[str, list[str]] = defaultdict(list)
        for game_id in sorted(self._earlier, key=lambda each: each in self._removed):
            by_content[self._holdings.content(self._earlier[game_id])].append(game_id)
        for place, game in enumerate(games if by_content else ()):
            if same := by_content.get(content_of(RawGame.of("", [event_line(game.timeline.game), *_body(game)]))):
                self._ids[place] = game.id if game.id in same else same[0]
                same.remove(self._ids[place])
        return set(self._ids)

    def _pair_the_alike(self, new: Mapping[int, Sketch], old: Mapping[str, Sketch], may_have_grown: bool) -> None:
        """A removed game comes last, since it would count again beside one that was imported in its place."""
        counting = {each: sketch for each, sketch in old.items() if each not in self._removed}
        # Those that are surely the same show which other games are from this sheet.
        self._pair_with(new, counting, (), may_have_grown, may_ask=False)
        if not self._holdings.choices.keep_both:
            self._pair_with(new, counting, self._of_the_same_sheet(), may_have_grown, may_ask=True)
        removed = {each: sketch for each, sketch in old.items() if each in self._removed}
        self._pair_with(new, removed, (), may_have_grown, may_ask=False)

    def _pair_with(
        self,
        new: Mapping[int, Sketch],
        old: Mapping[str, Sketch],
        same_sheet: Container[str],
        may_have_grown: bool,
        may_ask: bool,
    ) -> None:
        taken = set(self._ids.values())
        unpaired = {place: sketch for place, sketch in new.items() if place not in self._ids}
        left = {each: sketch for each, sketch in old.items() if each not in taken} if unpaired else {}
        for place, game_id, likeness in matches(unpaired, left, same_sheet, may_have_grown):
            if place not in self._ids and game_id not in taken and (may_ask or likeness is Likeness.SAME):
                self._ids[place] = game_id
                taken.add(game_id)
                if likeness is Likeness.ASK:
                    self._in_doubt.add(place)

    def _lookalikes(self, new: Mapping[int, Sketch], old: Mapping[str, Sketch]) -> set[int | str]:
        """Those that `load` would take for repeats of each other, unless they are marked as known to be different."""
        replaced = {self._ids.get(place) for place in new}
        staying = {each: sketch for each, sketch in old.items() if each not in replaced and each not in self._removed}
        sketches: dict[int | str, Sketch] = dict(staying.items())
        sketches.update((place, sketch._replace(has_own_date=True)) for place, sketch in new.items())
        repeats = repeats_among(sketches, new)
        return {*repeats, *repeats.values()}

    def _as_version_of(self, earlier: GameCopy, read: ImportedGame, is_distinct: bool, is_in_doubt: bool) -> Pair:
        """The game takes that id, and keeps the date and the agreed result that the sheet does not give."""
        raw, timeline = earlier.read(), read.judged.timeline
        was = judge(as_imported(read_game(raw)).timeline())
        day = timeline.game.date if read.has_own_date else was.timeline.game.date or timeline.game.date
        opening = replace(timeline.game, id=earlier.game_id, date=day)
        game = read.judged._replace(timeline=timeline._replace(game=opening))
        if isinstance(was.end, End) and was.end.reason == AS_AGREED and as_agreed(game).end == was.end:
            game = as_agreed(game)
        opening, body = game.timeline.game, _body(game)
        same_start = _heading(opening) == _heading(was.timeline.game)
        first_line = _first_line(with_value(opening, REVISION, earlier.revision + 1), is_distinct)
        if same_start and body == _body(was):
            arrival = Arrival.UNCHANGED
        elif was_amended(raw):
            arrival = Arrival.UNCHANGED if _agree(game, judge(read_game(raw).timeline())) else Arrival.DIVERGED
        elif same_start and body[: len(raw.lines) - 1] == tuple(raw.lines[1:]):
            arrival, first_line = Arrival.GROWN, first_line if is_distinct else raw.lines[0]
        else:
            arrival = Arrival.REPLACED
        copy = _copy(earlier.file, first_line, game)
        return Pair(
            ImportOutcome(arrival, copy, earlier.in_memory(), read.judged if is_in_doubt else game), is_in_doubt
        )


def _free_id(wanted: str, taken: Container[str]) -> str:
    """A new game may begin as an old one did."""
    game_id, number = wanted, 1
    while game_id in taken:
        number += 1
        game_id = f"{wanted}-{number}"
    return game_id


def _copy(file: str, first_line: bytes, game: JudgedGame) -> GameCopy:
    raw = RawGame.of(file, [first_line, *_body(game)])
    return copy_of(raw, lambda: raw)


def _first_line(opening: Game, is_distinct: bool) -> bytes:
    return event_line(replace(opening, meta=with_mark(opening.meta, DISTINCT)) if is_distinct else opening)


def _body(game: JudgedGame) -> tuple[bytes, ...]:
    return tuple(map(event_line, game.events))


def _heading(game: Game) -> bytes:
    """All that the sheet says in the `game` event."""
    return event_line(replace(without_pairing_marks(game), format=1, id="id"))


def _agree(sheet: JudgedGame, amended: JudgedGame) -> bool:
    """Whether the sheet has since been given the very correction that was made here."""
    one, other = sheet.timeline.game, amended.timeline.game
    same_start = (one.players, one.date, sheet.rules) == (other.players, other.date, amended.rules)
    untimed = [replace(event, at=None, meta=None) for event in amended.events]
    return same_start and untimed == [replace(event, meta=None) for event in sheet.events]
