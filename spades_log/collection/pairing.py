"""Pairing each of a sheet's games with its earlier import, so that it counts once however often it is imported."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from spades_log.collection.games import Contents
from spades_log.collection.index import Entry
from spades_log.collection.matching import Likeness, as_imported, matches, sketch_of
from spades_log.collection.merge import Choices
from spades_log.errors import SpadesError
from spades_log.log.events import End, Game
from spades_log.log.marks import was_imported, without_pairing_marks
from spades_log.log.reader import LoggedGame, read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import game_event_of
from spades_log.log.writer import event_line
from spades_log.referee.judge import judge
from spades_log.referee.pad_result import AS_AGREED
from spades_log.referee.results import JudgedGame
from spades_log.sheets.convert import ImportedGame, as_agreed
from spades_log.text import fold


@dataclass(eq=False)
class Earlier:
    """A game that an earlier import brought."""

    game: Game
    raw: RawGame
    last_revision: int
    # The user took it out, and it is to stay out.
    removed: bool
    # The first release wrote a corrected game beside its earlier self.
    is_in_question: bool

    @cached_property
    def logged(self) -> LoggedGame:
        return read_game(self.raw)

    @cached_property
    def as_it_stands(self) -> JudgedGame:
        return judge(self.logged.timeline())

    @cached_property
    def as_imported(self) -> JudgedGame:
        return judge(as_imported(self.logged).timeline()) if self.was_amended else self.as_it_stands

    @property
    def was_amended(self) -> bool:
        return as_imported(self.logged) is not self.logged


def earlier_imports(contents: Contents) -> list[Earlier]:
    earlier, places = [], contents.places
    for game_id in sorted(filter(was_imported, contents.copies), key=lambda each: places.get(each, len(places))):
        copies = contents.copies[game_id]
        entry = contents.games.get(game_id) or max(copies, key=lambda copy: copy.version)
        if game := game_event_of(raw := entry.read()):
            has_rivals = game_id in contents.in_question and len(copies) > 1
            earlier.append(Earlier(game, raw, entry.revision, game_id in contents.removed, has_rivals))
    return earlier


class Status(Enum):
    UNCHANGED = auto()
    EXTENDED = auto()
    CORRECTED = auto()
    NEW = auto()
    # The sheet has changed, and so has the log. These two need the user's word.
    AMENDED_HERE = auto()
    IN_DOUBT = auto()


@dataclass(eq=False)
class Pair:
    game: JudgedGame
    has_own_date: bool
    status: Status = Status.NEW
    earlier: Earlier | None = None
    # Its lines after the first.
    body: tuple[bytes, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.body = _body(self.game)


def pair_games(games: Sequence[ImportedGame], earlier: Sequence[Earlier], choices: Choices) -> list[Pair]:
    pairs = [Pair(game.judged, game.has_own_date) for game in games]
    _pair_the_unchanged(pairs, earlier)
    taken = {pair.earlier for pair in pairs}
    unpaired = [pair for pair in pairs if pair.earlier is None]
    if unpaired:
        _pair_the_alike(unpaired, [each for each in earlier if each not in taken], pairs, choices)
    for pair in pairs:
        if pair.status is Status.UNCHANGED and pair.earlier and pair.earlier.is_in_question:
            pair.status = Status.UNCHANGED if pair.earlier.removed else Status.CORRECTED
    return pairs


def _body(game: JudgedGame) -> tuple[bytes, ...]:
    return tuple(map(event_line, game.events))


def _heading(game: Game) -> Hashable:
    """All that the sheet says in the `game` event, but for the date."""
    return event_line(replace(without_pairing_marks(game), format=1, id="id", date=None))


def _pair_the_unchanged(pairs: Sequence[Pair], earlier: Sequence[Earlier]) -> None:
    """By their bytes, so that a season which has not changed is never parsed."""
    by_content: dict[Hashable, list[Earlier]] = defaultdict(list)
    for each in sorted(earlier, key=lambda each: not each.removed)[::-1]:
        by_content[_heading(each.game), each.game.date, tuple(each.raw.lines[1:])].append(each)
    for pair in pairs:
        game = pair.game.timeline.game
        if same := by_content.get((_heading(game), game.date, pair.body)):
            chosen = next((each for each in same if each.game.id == game.id), same[0])
            same.remove(chosen)
            pair.earlier, pair.status = chosen, Status.UNCHANGED


def _pair_the_alike(
    unpaired: Sequence[Pair], earlier: Sequence[Earlier], every_pair: Sequence[Pair], choices: Choices
) -> None:
    new = {pair: sketch_of(pair.game, pair.has_own_date) for pair in unpaired} if earlier else {}
    old = {}
    for each in earlier:
        with suppress(SpadesError):
            old[each] = sketch_of(each.as_imported, has_own_date=True)
    candidates, taken = matches(new, old), set[Earlier]()
    for pair, other, likeness in candidates:
        if likeness is Likeness.SAME and pair.earlier is None and other not in taken:
            _settle(pair, other, choices)
            taken.add(other)
    # Where the sheet has other games of the same import, it is the same sheet, and no game of it has just vanished.
    files_met = {pair.earlier.raw.file for pair in every_pair if pair.earlier}
    for pair, other, likeness in candidates:
        if pair.earlier is not None or other in taken or other.removed:
            continue
        is_same_sheet = other.raw.file in files_met
        # It may be last week's sheet with more rows, given this week's date.
        may_have_grown = len(every_pair) > 1 and new[pair].totals == old[other].totals
        if likeness is Likeness.FAINT and not is_same_sheet and not may_have_grown:
            continue
        if choices.replace or (likeness is Likeness.LIKELY and is_same_sheet and not choices.keep_both):
            _settle(pair, other, choices)
        elif not choices.keep_both:
            pair.earlier, pair.status = other, Status.IN_DOUBT
        taken.add(other)


def _settle(pair: Pair, old: Earlier, choices: Choices) -> None:
    """The game takes its earlier self's id, and keeps the date and the agreed result that the sheet does not give."""
    timeline, was = pair.game.timeline, old.as_imported
    day = timeline.game.date if pair.has_own_date else old.game.date or timeline.game.date
    pair.game = pair.game._replace(timeline=timeline._replace(game=replace(timeline.game, id=old.game.id, date=day)))
    if isinstance(was.end, End) and was.end.reason == AS_AGREED and as_agreed(pair.game).end == was.end:
        pair.game = as_agreed(pair.game)
    pair.earlier, pair.body = old, _body(pair.game)
    game = pair.game.timeline.game
    same_start = (_heading(game), game.date) == (_heading(old.game), old.game.date)
    if same_start and pair.body == _body(was):
        pair.status = Status.UNCHANGED
    elif old.was_amended and not choices.replace:
        pair.status = (
            Status.UNCHANGED if choices.keep_amended or _agree(pair.game, old.as_it_stands) else Status.AMENDED_HERE
        )
    elif same_start and not old.is_in_question and pair.body[: len(old.raw.lines) - 1] == tuple(old.raw.lines[1:]):
        pair.status = Status.EXTENDED
    else:
        pair.status = Status.CORRECTED


def _agree(sheet: JudgedGame, amended: JudgedGame) -> bool:
    """Whether the sheet has since been given the very correction that was made here."""
    one, other = sheet.timeline.game, amended.timeline.game
    same_start = (one.players, one.date, sheet.rules) == (other.players, other.date, amended.rules)
    untimed = [replace(event, at=None, meta=None) for event in amended.events]
    return same_start and untimed == [replace(event, meta=None) for event in sheet.events]


def recorded_at_the_table(pairs: Sequence[Pair], contents: Contents) -> dict[Pair, str]:
    """The new results that have the day, the players and the scores of a recorded game, each with that game's id."""
    by_day: dict[str, list[Entry]] = defaultdict(list)
    for entry in contents.games.values():
        if not was_imported(entry.game_id):
            by_day[entry.played.partition(" ")[0]].append(entry)
    found: dict[Pair, str] = {}
    for pair in pairs:
        if pair.status is not Status.NEW or not (pair.game.is_result_only and pair.game.has_totals):
            continue
        totals = _totals_by_person(pair.game).items()
        for entry in by_day.get(str(pair.game.timeline.game.date), ()):
            if entry.game_id not in found.values() and dict(totals).keys() <= set(map(fold, entry.names.split("\n"))):
                with suppress(SpadesError):
                    game = judge(read_game(entry.read()).timeline())
                    if game.seating.size == pair.game.seating.size and totals <= _totals_by_person(game).items():
                        found[pair] = entry.game_id
                        break
    return found


def _totals_by_person(game: JudgedGame) -> dict[str, int]:
    return {fold(name): game.standing.totals[game.seating.side_named(name)] for name in game.seating.everyone}
