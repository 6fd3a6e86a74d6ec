"""A score sheet as logged games, whose lines are the sheet's rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.rules.house_rules import POINTS_A_TRICK
from spades_log.game.setup import Setup
from spades_log.log.events import End, Tally, format_needed
from spades_log.log.marks import MISSING, NAMED_WINNER, has_mark, unchecked_columns, with_value
from spades_log.log.reader import LoggedGame, check_reads_back
from spades_log.log.timeline import Origin, Timeline
from spades_log.messages.scores import describe_substitution
from spades_log.referee.judge import judge, judge_further
from spades_log.referee.pad_result import agreed_end
from spades_log.referee.results import JudgedGame
from spades_log.sheets.contents import SheetContents, find_contents
from spades_log.sheets.ids import imported_id
from spades_log.sheets.interpret.events import game_event
from spades_log.sheets.interpret.hands import ReadGame, read_hands
from spades_log.sheets.interpret.people import resolve
from spades_log.sheets.interpret.results import as_forfeits, read_result
from spades_log.sheets.interpret.score_columns import judged_games
from spades_log.sheets.interpret.score_pads import read_pad
from spades_log.sheets.layout.left_out import LeftOut, left_out_of
from spades_log.sheets.layout.result_rows import SheetResult
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read.cell_errors import ErrorCollector, combined
from spades_log.sheets.read.dates import SheetDates
from spades_log.sheets.read.files import read_file
from spades_log.sheets.read.grid import Workbook, cell_name
from spades_log.sheets.read.values import maybe_score, name_key
from spades_log.sheets.roster import NotInRoster
from spades_log.text import counted, fold, listed, plural, quoted

_MOST_LISTED = 4
_MOST_NAMES_SHOWN = 12

Dated = tuple[JudgedGame, date | None]


class ImportedGame(NamedTuple):
    judged: JudgedGame
    # Its date is the sheet's own, and not the one given for games that have none.
    has_own_date: bool

    @property
    def logged(self) -> LoggedGame:
        timeline = self.judged.timeline
        return LoggedGame(timeline.origin, [timeline.game, *timeline.events], [timeline.game_line, *timeline.lines])


class ReadSheet(NamedTuple):
    read: list[ImportedGame]
    # Why each of the other games could not be read.
    refused: list[SpadesError]
    # How the sheet was read, in sentences.
    account: list[str]
    left_out: list[LeftOut]
    # Something was guessed, taken on trust or left out, and the notes say what.
    needs_a_look: bool

    @property
    def games(self) -> list[LoggedGame]:
        return [game.logged for game in self.read]

    def notes(self, in_full: bool = False) -> list[str]:
        several = len(self.left_out) > 1
        return self.account + [each for sheet in self.left_out for each in sheet.sentences(in_full, several)]


def read_sheet(path: str, options: SheetOptions) -> ReadSheet:
    """Read a file's games. If not one can be read, this raises an error that lists what needs mending."""
    book = read_file(path, options.encoding)
    try:
        sheet = _Converter(book, options).convert(path)
    except NotInRoster:
        raise
    except SpadesError as error:
        raise _with_warnings(error, book) from None
    return sheet._replace(refused=[_with_warnings(error, book) for error in sheet.refused])


def _with_warnings(error: SpadesError, book: Workbook) -> SpadesError:
    """Add the workbook's warnings. A cell that only looks filled may be the cause, or the wrong encoding."""
    error.problem = " ".join([error.problem, *book.warnings, *_encoding_note(book, ())])
    return error


def _encoding_note(book: Workbook, names: Iterable[str]) -> list[str]:
    """Say which encoding was guessed. The accented names show at a glance whether the guess was right."""
    if book.guessed_encoding is None:
        return []
    accented = [name for name in dict.fromkeys(names) if not name.isascii()]
    gives = f", which gives {_abridged(accented, ', ', _MOST_NAMES_SHOWN)}" if accented else ""
    return [
        f"It is not UTF-8, so it was read as {book.guessed_encoding}{gives}. "
        "If a name looks wrong, give --encoding, such as mac-roman for a sheet from a Mac."
    ]


class _Converter:
    def __init__(self, book: Workbook, options: SheetOptions) -> None:
        self._book, self._options = book, options
        self._notes = book.notes + book.warnings
        self._refused: list[SpadesError] = []
        self._unfinished: list[SpadesError] = []
        self._dates = SheetDates(options.day_first)
        # The game, round or table of each result, by its worksheet and row.
        self._labels: dict[tuple[str, int], tuple[str, ...]] = {}

    def convert(self, path: str) -> ReadSheet:
        found = find_contents(self._book, self._options)
        self._notes.insert(1, f"Layout: {'; '.join(found.layouts)}.")
        results = [*found.results, *self._results_of_pads(found)]
        self._dates.settle(
            [(game.sheet, game.date) for game in found.games] + [(each.sheet, each.date) for each in results]
        )
        dated = list(self._games_with_hands(found))
        dated += self._results(results, list(dated))
        self._notes += [*self._dates.notes(), *_marked_scores_note(self._book)]
        if found.byes:
            byes = _abridged((f"{bye.side} (row {bye.row})" for bye in found.byes), "; ", _MOST_NAMES_SHOWN)
            self._notes.append(
                f"{plural(len(found.byes), 'A bye, which counts', 'Byes, which count')} for nobody: {byes}."
            )
        if not dated:
            what = "game" if "results only" in found.layouts else "hand"
            nothing = SpadesError(f"The sheet has its headings, but no {what} is filled in.", path)
            raise combined(self._refused or self._unfinished or [nothing])
        self._notes += [f"Left out, at row {error.line}: {error.message}" for error in self._unfinished]
        games = list(self._with_ids(_oldest_first(list(self._without_copies(dated)))))
        if not games:
            raise combined(self._refused)
        names = (
            name for game in games for name in (*game.judged.seating.everyone, *(game.judged.seating.names.teams or ()))
        )
        self._notes += _encoding_note(self._book, names)
        judged = [game.judged for game in games]
        remarks = list(_remarks(judged))
        left_out = [left_out_of(sheet, found.regions[sheet.place]) for sheet in self._book.sheets]
        is_all_read = not any(sheet.columns or sheet.rows or sheet.cells for sheet in left_out)
        is_routine = is_all_read and not remarks and len(self._notes) == len(self._book.notes) + 1
        return ReadSheet(games, self._refused, [*self._notes, *_summary(judged), *remarks], left_out, not is_routine)

    def _results_of_pads(self, found: SheetContents) -> list[SheetResult]:
        results = []
        for pad in found.pads:
            read = read_pad(pad, self._options)
            results += read.results
            self._refused += read.refused
            self._unfinished += read.unfinished
            if read.note and read.note not in self._notes:
                self._notes.append(read.note)
        return results

    def _games_with_hands(self, found: SheetContents) -> Iterator[Dated]:
        games: list[ReadGame] = []
        for game in found.games:
            read, problems = None, ErrorCollector()
            try:
                read = read_hands(game, self._options)
            except NotInRoster:
                raise
            except SpadesError as error:
                problems.errors.append(error)
            with problems:
                if read or problems.errors:
                    self._dates.read(game.sheet, game.date)
            self._refused += problems.as_one()
            if read and not problems.errors:
                games.append(read)
        for read, judged in judged_games(games, self._notes):
            yield _with_named_winner(read, judged), self._dates.read(read.source.sheet, read.source.date)

    def _without_copies(self, dated: Sequence[Dated]) -> Iterator[Dated]:
        """Drop copies: dated games that come again on another worksheet, or from the other side's view."""
        first_seen: dict[object, JudgedGame] = {}
        for game, day in dated:
            sides = sorted(zip(map(name_key, game.seating.side_names), game.standing.totals, strict=True))
            moves = repr(game.events) if game.hands else ""
            first = first_seen.setdefault((day, tuple(sides), moves), game)
            if first is game or day is None or not game.has_totals:
                yield game, day
                continue
            here, there = (f"{each.timeline.origin.file}, row {each.timeline.game_line}" for each in (game, first))
            if self._is_a_copy(game, first):
                self._notes.append(f"Left out as a copy: {here}, which is the same game as {there}.")
            else:
                self._notes.append(f"Both count, but check them: {here} is just like row {first.timeline.game_line}.")
                yield game, day

    def _is_a_copy(self, game: JudgedGame, first: JudgedGame) -> bool:
        """Whether two with the same sides and scores are one. Partners in another order are no other view."""
        here, there = ((each.timeline.origin.file, each.timeline.game_line) for each in (game, first))
        if here[0] != there[0]:
            return True
        is_other_view = name_key(game.seating.side_names[0]) != name_key(first.seating.side_names[0])
        return is_other_view and self._labels.get(here) == self._labels.get(there)

    def _results(self, results: Sequence[SheetResult], with_hands: Sequence[Dated]) -> list[Dated]:
        """Judge the results. One is skipped as a summary if a player of it may have hands on the same day."""
        played: dict[date | None, set[str]] = defaultdict(set)
        for game, day in with_hands:
            played[day].update(map(fold, game.seating.players))
        read: list[tuple[SheetResult, Setup, End, date | None]] = []
        dated, summaries, everyone = [], 0, set[str]().union(*played.values())
        for result in results:
            day, problems = None, ErrorCollector()
            with problems:
                day = self._dates.read(result.sheet, result.date)
            with problems:
                setup, end = read_result(result, self._options)
            if problems.errors:
                if not with_hands or (day and not played[day] and not played[None]):
                    self._refused += problems.as_one()
                continue
            if not (played[day] | played[None] if day else everyone).isdisjoint(map(fold, setup.seating.players)):
                summaries += 1
                continue
            read.append((result, setup, end, day))
        forfeits = as_forfeits([end for _, _, end, _ in read])
        if rows := [str(read[place][0].place.row) for place in forfeits]:
            self._notes.append(
                f"1 to 0 was read as a forfeit, since the other games are in the hundreds: "
                f"{plural(len(rows), 'row', 'rows')} {_abridged(rows, ', ', _MOST_NAMES_SHOWN)}."
            )
        for place, (result, setup, end, day) in enumerate(read):
            result.sheet.mark_read(result.cells)
            row, origin = result.place.row, Origin(result.sheet.place, is_sheet=True)
            self._labels[origin.file, row] = result.label
            timeline = Timeline.of(game_event(setup), [forfeits.get(place, end)])._replace(
                lines=[row], game_line=row, origin=origin
            )
            dated.append((judge(timeline), day))
        if summaries:
            self._notes.append(
                f"{counted(summaries, 'result')} of players whose hands are here too: taken for a summary."
            )
        return dated

    def _with_ids(self, dated: Iterable[Dated]) -> Iterator[ImportedGame]:
        ids_taken = Counter[str]()
        for judged, own_day in dated:
            timeline, day = judged.timeline, own_day or self._options.day
            game_id = imported_id(day, judged)
            ids_taken[game_id] += 1
            if ids_taken[game_id] > 1:
                game_id += f"-{ids_taken[game_id]}"
            version = max([timeline.game.format, *map(format_needed, timeline.events)])
            game = replace(timeline.game, format=version, id=game_id, date=day)
            try:
                check_reads_back(game)
            except SpadesError as error:
                self._refused.append(error.at(timeline.origin.file, timeline.game_line, "row"))
                continue
            judged = judged._replace(timeline=timeline._replace(game=game))
            yield ImportedGame(as_agreed(judged) if self._options.as_agreed else judged, own_day is not None)


def _marked_scores_note(book: Workbook) -> Iterator[str]:
    for sheet in book.sheets:
        cells = sorted(filter(sheet.was_read, sheet.marked_scores), key=lambda cell: (cell.row, cell.column))
        if read := [f"{quoted(cell.text)} in {cell_name(cell)} was read as {maybe_score(cell.text)}" for cell in cells]:
            where = f", in {sheet.place}" if len(book.sheets) > 1 else ""
            which = plural(len(read), "this score, which has a mark", "these scores, which have marks")
            yield f"Check {which}{where}: {_abridged(read, '; ', _MOST_NAMES_SHOWN)}."


def _with_named_winner(read: ReadGame, game: JudgedGame) -> JudgedGame:
    """Mark an unfinished game with the winner that its sheet names, unless the column is each hand's winner."""
    cells = [hand.winner for hand in read.hands if hand.winner]
    is_at_an_end = len(cells) == 1 and (read.hands[0].winner or read.hands[-1].winner)
    is_in_every_row = len(cells) == len(read.hands) and len({fold(cell.text) for cell in cells}) == 1
    if not is_at_an_end and not is_in_every_row:
        return game
    try:
        winner = game.seating.side_named(resolve(cells[0].text, game.seating, named_by_user=True))
    except SpadesError:
        return game
    if game.finished and game.winner != winner:
        return game
    read.source.sheet.mark_read(cells)
    if game.finished:
        return game
    marked = with_value(game.timeline.game, NAMED_WINNER, game.seating.side_names[winner])
    return game._replace(timeline=game.timeline._replace(game=marked))


def as_agreed(game: JudgedGame) -> JudgedGame:
    """Close a game with the pad's winner, where the true score has none."""
    end, timeline = agreed_end(game), game.timeline
    if end is None:
        return game
    return judge_further(game, timeline.with_event(end, len(timeline.events) + 2, timeline.lines[-1]))


def _oldest_first(dated: list[Dated]) -> list[Dated]:
    days = [day for _, day in dated if day]
    is_newest_first = len(set(days)) > 1 and all(later <= earlier for earlier, later in pairwise(days))
    return dated[::-1] if is_newest_first else dated


def _summary(games: Sequence[JudgedGame]) -> Iterator[str]:
    hands = sum(1 for game in games for hand in game.hands if hand.moves.begun)
    how_much = counted(len(games), "game") + (f", {counted(hands, 'hand')}" if hands else "")
    yield f"{how_much}: {_abridged(dict.fromkeys(game.seating.title for game in games), '; ')}."
    if forfeits := sum(game.is_forfeit for game in games):
        yield f"{counted(forfeits, 'forfeit')}: {plural(forfeits, 'a win', 'wins')} with no margin."
    if draws := sum(bool(game.drawn_sides) for game in games):
        yield f"{counted(draws, 'draw')}, which stats league counts."
    if left_to_pad := sum(isinstance(event, Tally) and event.from_pad for game in games for event in game.events):
        yield f"In {counted(left_to_pad, 'hand')}, the tricks are worked out from the scores."


def _remarks(games: Sequence[JudgedGame]) -> Iterator[str]:
    for game in games:
        timeline = game.timeline
        missing = [hand for hand in game.hands if has_mark(game.events[hand.first_index], MISSING)]
        placed = [(timeline.lines[hand.first_index], hand.number) for hand in missing]
        for row, run in groupby(placed, lambda pair: pair[0]):
            first, *others = (number for _, number in run)
            which = f"Hands {first} to {others[-1]} are" if others else f"Hand {first} is"
            yield f"{which} missing, before row {row}. The pad's next totals are taken on trust."
        for each in game.substitutions:
            yield f"Row {timeline.lines[each.event_index]}: {describe_substitution(game, each)}"
        if game.is_winner_in_doubt:
            yield f"The winner of the game at row {timeline.game_line} is in doubt."
        if game.is_result_only and game.winner is not None and game.standing.lead(game.winner) < 0:
            yield f"Row {timeline.game_line} names {game.winner_name} as the winner, with the lower score. It stands."
    results = [game for game in games if game.is_result_only and game.has_totals]
    if results and all(max(game.standing.totals) < POINTS_A_TRICK for game in results):
        yield "The scores are very low. If they count games won, each row still counts as one game."
    if headings := dict.fromkeys(heading for game in games for heading in unchecked_columns(game.timeline.game)):
        it = plural(len(headings), "It looks like a score", "They look like scores")
        yield f"Unchecked: {listed(map(quoted, headings))}. {it}, but the heading does not say whose, or of what."


def _abridged(items: Iterable[str], separator: str, most: int = _MOST_LISTED) -> str:
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return separator.join(every[:most]) + more
