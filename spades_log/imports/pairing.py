"""Pairing each of a sheet's games with its earlier self, if it has one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from spades_log.game.events import End, Game
from spades_log.game.marks import without_pairing_marks
from spades_log.imports.earlier import Earlier
from spades_log.imports.likeness import Likeness, Sketch, clues, further_clues, likeness, sketch_of
from spades_log.log.write import event_line
from spades_log.referee.agreed import AS_AGREED
from spades_log.referee.judged import JudgedGame
from spades_log.sheets.convert import ImportedGame, as_agreed

_MOST_COMPARED = 100


class Fate(Enum):
    UNCHANGED = auto()
    EXTENDED = auto()
    CORRECTED = auto()
    NEW = auto()
    # The sheet has changed, and so has the log. These two need the user's word.
    AMENDED_HERE = auto()
    IN_DOUBT = auto()


class Choices(NamedTuple):
    """What the user has said of games that the sheet alone can't settle."""

    replace: bool = False
    keep_both: bool = False
    keep_amended: bool = False


@dataclass(eq=False)
class Pair:
    game: JudgedGame
    has_own_date: bool
    fate: Fate = Fate.NEW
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
        if pair.fate is Fate.UNCHANGED and pair.earlier and pair.earlier.has_rival_copies:
            pair.fate = Fate.UNCHANGED if pair.earlier.removed else Fate.CORRECTED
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
            pair.earlier, pair.fate = chosen, Fate.UNCHANGED


def _pair_the_alike(
    unpaired: Sequence[Pair], earlier: Sequence[Earlier], every_pair: Sequence[Pair], choices: Choices
) -> None:
    sketches = {each: sketch_of(each.as_imported, has_own_date=True) for each in earlier}
    candidates = sorted(_candidates(unpaired, sketches), key=lambda found: found[:2], reverse=True)
    taken: set[Earlier] = set()
    for is_sure, _, _, pair, old in candidates:
        if is_sure and pair.earlier is None and old not in taken:
            _settle(pair, old, choices)
            taken.add(old)
    # Where the sheet has other games of the same import, it is the same sheet, and no game of it has just vanished.
    files_met = {pair.earlier.raw.file for pair in every_pair if pair.earlier}
    for _, _, verdict, pair, old in candidates:
        if pair.earlier is not None or old in taken or old.removed:
            continue
        is_same_sheet = old.raw.file in files_met
        if verdict is Likeness.FAINT and not is_same_sheet:
            continue
        if choices.replace or (verdict is Likeness.LIKELY and is_same_sheet and not choices.keep_both):
            _settle(pair, old, choices)
        elif not choices.keep_both:
            pair.earlier, pair.fate = old, Fate.IN_DOUBT
        taken.add(old)


def _candidates(
    unpaired: Sequence[Pair], sketches: dict[Earlier, Sketch]
) -> Iterable[tuple[bool, int, Likeness, Pair, Earlier]]:
    by_clue: dict[Hashable, list[Earlier]] = defaultdict(list)
    for old, sketch in sketches.items():
        for clue in clues(sketch):
            by_clue[clue].append(old)
    for place, pair in enumerate(unpaired if sketches else ()):
        new = sketch_of(pair.game, pair.has_own_date)
        for old in dict.fromkeys(
            old
            for clue in [*clues(new), *further_clues(new)]
            for old in _few(by_clue.get(clue, []), place, len(unpaired))
        ):
            verdict, shared = likeness(new, sketches[old])
            if verdict:
                yield verdict is Likeness.SAME, shared, verdict, pair, old


def _few(alike: list[Earlier], place: int, among: int) -> list[Earlier]:
    """Of very many that share a clue, those that stand about as far down as this game does."""
    start = max(0, place * len(alike) // among - _MOST_COMPARED // 2)
    return alike if len(alike) <= _MOST_COMPARED else alike[start : start + _MOST_COMPARED]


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
        pair.fate = Fate.UNCHANGED
    elif old.was_amended and not choices.replace:
        pair.fate = Fate.UNCHANGED if choices.keep_amended or _agree(pair.game, old.as_it_stands) else Fate.AMENDED_HERE
    elif same_start and not old.has_rival_copies and pair.body[: len(old.raw.lines) - 1] == tuple(old.raw.lines[1:]):
        pair.fate = Fate.EXTENDED
    else:
        pair.fate = Fate.CORRECTED


def _agree(sheet: JudgedGame, amended: JudgedGame) -> bool:
    """Whether the sheet has since been given the very correction that was made here."""
    one, other = sheet.timeline.game, amended.timeline.game
    same_start = (one.players, one.date, sheet.rules) == (other.players, other.date, amended.rules)
    untimed = [replace(event, at=None, meta=None) for event in amended.events]
    return same_start and untimed == [replace(event, meta=None) for event in sheet.events]
