"""A score sheet as logged games, whose lines are the sheet's rows."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta

from spades_log.game.errors import SpadesError
from spades_log.game.events import FORMAT, Adjust, Game, GameEvent, NewHand, Score, Tally
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.referee import Referee
from spades_log.game.rules import Options, without_defaults
from spades_log.game.scoring import bag_penalties
from spades_log.game.seating import SIDES, Seating
from spades_log.game.timeline import Timeline
from spades_log.game.words import counted, fold, listed, quoted
from spades_log.log.dates import AmbiguousDate, parse_date
from spades_log.log.parse import parse_line
from spades_log.log.read import LoggedGame
from spades_log.log.write import event_line, slug
from spades_log.sheets.cells import Workbook, read_workbook
from spades_log.sheets.games import GameSorter, SheetGame
from spades_log.sheets.hands import GameReader, ReadHand
from spades_log.sheets.headings import heading_of
from spades_log.sheets.layout import layouts_in
from spades_log.sheets.readings import EVER, HAND_POINTS, NEW, POINTS, TOTALS, Readings, left_out


@dataclass
class SheetOptions:
    seating: Seating | None = None
    rules: Options = field(default_factory=dict)
    day_first: bool | None = None
    day: date | None = None
    encoding: str | None = None


@dataclass
class ReadSheet:
    games: list[LoggedGame]
    # How the sheet was read, in sentences.
    notes: list[str]


def read_sheet(path: str, options: SheetOptions) -> ReadSheet:
    book = read_workbook(path, options.encoding)
    try:
        return _converted(book, path, options)
    except SpadesError as error:
        # A cell that only looks filled may be the cause.
        error.message = " ".join([error.message, *book.cautions])
        raise


def _converted(book: Workbook, path: str, options: SheetOptions) -> ReadSheet:
    notes = book.notes + book.cautions
    readers = [GameReader(game, options.seating) for game in _sorted_games(book, options, notes)]
    readers = [reader for reader in readers if reader.hands]
    if not readers:
        raise SpadesError("The sheet has its headings, but no hand is filled in.", path)
    days = _dates([reader.game for reader in readers], options, notes)
    readings, taken = Readings(), Counter[str]()
    records = []
    for reader, day in zip(readers, days, strict=True):
        records.append(_played(reader, _game_event(reader, day, options.rules, taken)))
        readings.weigh(reader.hands, records[-1])
    chosen = readings.chosen(role for reader in readers for hand in reader.hands for role, _ in hand.written)
    games = [_with_pad(reader, record, chosen) for reader, record in zip(readers, records, strict=True)]
    tables = list(dict.fromkeys(reader.seating.title for reader in readers))
    hands = sum(len(reader.hands) for reader in readers)
    more = f" and {len(tables) - 4} more" if len(tables) > 4 else ""
    notes += [
        *readings.notes(chosen),
        f"{counted(len(games), 'game')}, {counted(hands, 'hand')}: {'; '.join(tables[:4])}{more}.",
    ]
    if not chosen:
        notes.append("No Total, Score or Points was found, so there is no written score to check.")
    return ReadSheet(games, notes)


def _sorted_games(book: Workbook, options: SheetOptions, notes: list[str]) -> Iterator[SheetGame]:
    seating, names, unread = options.seating, list[str](), dict[str, None]()
    for sheet in book.sheets:
        sorter = GameSorter(sheet)
        layouts = list(layouts_in(sheet, seating.sides if seating else ()))
        for layout in layouts:
            sorter.add(layout)
            names.append(layout.name)
            unread |= dict.fromkeys(layout.unread)
        if sorter.skipped:
            rows = listed(sorter.skipped[:8] + [f"{len(sorter.skipped) - 8} more"] * (len(sorter.skipped) > 8))
            notes.append(
                f"Left out as totals or text: {sheet.place}, {'rows' if sorter.skipped[1:] else 'row'} {rows}."
            )
        if sheet.rows and not layouts:
            notes.append(f"Left out, with no bid and tricks columns: {sheet.place}.")
        yield from sorter.games
    if not names:
        raise _no_header(book)
    if unread:
        notes.append(f"These columns were not read: {listed(list(unread)[:12])}.")
    notes.insert(1, f"Layout: {listed(dict.fromkeys(names))}.")


def _no_header(book: Workbook) -> SpadesError:
    example = "such as: Hand, Ann bid, Ann tricks, Ann total, Bob bid, Bob tricks, Bob total"
    for sheet in book.sheets:
        for row in sheet.rows[:50]:
            roles = {heading.role for cell in row.cells if (heading := heading_of(cell))}
            if len(row.cells) > 1 and (missing := {"bid", "tricks"} - roles) and roles:
                message = f"This header has no {listed(sorted(missing), 'or')} column. Every hand needs both, {example}"
                return sheet.error(row.number, None, message)
    place = book.sheets[0].place if book.sheets else None
    return SpadesError(f"No header with each player's bid and tricks was found. A sheet needs one, {example}", place)


def _dates(games: Sequence[SheetGame], options: SheetOptions, notes: list[str]) -> list[date | None]:
    """One date that can be read only one way settles the others."""
    day_first, texts = options.day_first, {game.date.text for game in games if game.date}
    orders = [order for order in (True, False) if all(_is_date(text, order) for text in texts)]
    if day_first is None and len(orders) == 1:
        day_first = orders[0]
        notes.append(f"Dates were read with the {'day' if day_first else 'month'} first.")
    days: list[date | None] = []
    for game in games:
        cell = game.date
        try:
            days.append(_sheet_date(cell.text, day_first) if cell else options.day)
        except SpadesError as error:
            assert cell
            ambiguous = (
                f"{quoted(cell.text)} could be day/month or month/day. Import with --day-first or --month-first."
            )
            raise game.sheet.error(
                cell.row, cell.column, ambiguous if isinstance(error, AmbiguousDate) else error.message
            ) from None
    return days


def _sheet_date(text: str, day_first: bool | None) -> date:
    """A date cell that has lost its format shows the spreadsheet's own count of days."""
    if re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text):
        return date(1899, 12, 30) + timedelta(days=int(text[:5]))
    return parse_date(text, day_first)


def _is_date(text: str, day_first: bool) -> bool:
    with suppress(SpadesError):
        return bool(_sheet_date(text, day_first))
    return False


def _game_event(reader: GameReader, day: date | None, rules: Options, taken: Counter[str]) -> Game:
    """The id depends on the date, the players and the first three hands, so that it outlasts most edits."""
    seating = reader.seating
    names = sorted(map(fold, seating.players))
    opening = [
        (
            sorted((fold(bid.player or bid.side or ""), bid.bid, bid.blind) for bid in hand.bids),
            sorted((fold(name), tricks) for name, tricks in hand.tricks.items()),
        )
        for hand in reader.hands[:3]
    ]
    digest = hashlib.sha256(ascii((names, opening)).encode()).hexdigest()[:8]
    name = "-".join(filter(None, ["sheet", day.isoformat() if day else None, slug(" ".join(names)), digest]))
    taken[name] += 1
    teams = None if seating.sides == Seating(seating.players).sides else (seating.sides[0], seating.sides[1])
    suffix = f"-{taken[name]}" if taken[name] > 1 else ""
    try:
        game = Game(FORMAT, name + suffix, seating.players, teams, day, without_defaults(rules, seating.size) or None)
        parse_line(event_line(game))
    except SpadesError as error:
        raise reader.sheet.error(reader.hands[0].row, None, error.message) from None
    return game


def _played(reader: GameReader, game: Game) -> GameRecord:
    """The game's bids and tallies alone, with the bids put in turn."""
    referee, seating = Referee(Timeline(game, unit="row")), reader.seating
    if start := reader.carried_in:
        for side in SIDES:
            figures = {role: figure for (role, whose), (figure, _) in start.written.items() if whose == side}
            points = next((figures[role] for role in ("total", "score", "points") if role in figures), 0)
            if points or figures.get("bags"):
                referee.apply(
                    Adjust(seating.sides[side], points, figures.get("bags", 0), reason="carried in"), line=start.row
                )
    for hand in reader.hands:
        referee.apply(NewHand(hand.dealer), line=hand.row)
        turn = [seating.players[seat] for seat in referee.open_hand().bidding.waiting()]
        for bid in sorted(hand.bids, key=lambda bid: turn.index(bid.player) if bid.player else -1):
            referee.apply(bid, line=hand.row)
        if hand.tricks:
            referee.apply(Tally(hand.tricks), line=hand.row)
    return referee.record()


def _with_pad(reader: GameReader, record: GameRecord, chosen: Mapping[str, str]) -> LoggedGame:
    timeline, first = record.timeline, record.hands[0].span.start
    events: list[GameEvent] = timeline.events[:first]
    rows = timeline.lines[:first]
    bags, score_rows = list(record.hands[0].before.bags), dict[tuple[int, int], int]()
    for hand, judged in zip(reader.hands, record.hands, strict=True):
        events += timeline.events[judged.span.start : judged.span.stop]
        rows += timeline.lines[judged.span.start : judged.span.stop]
        for side in SIDES:
            true_new = judged.scores[side].new_bags if judged.scores else 0
            bags[side] = bag_penalties(record.rules, bags[side] + hand.written.get(("bags", side), (true_new,))[0])[1]
        if hand.written:
            events.append(_score(hand, judged, chosen, bags))
            rows.append(hand.row)
        score_rows |= {(judged.number, side): row for (_, side), (_, row) in hand.written.items()}
    return LoggedGame(reader.sheet.place, [record.game, *events], [rows[0], *rows], "row", score_rows)


def _score(hand: ReadHand, judged: HandRecord, chosen: Mapping[str, str], summed_bags: Sequence[int]) -> Score:
    kinds: dict[str, dict[str, int]] = {}
    for (role, side), (figure, _) in hand.written.items():
        reading = chosen[role]
        if reading == NEW:
            figure = summed_bags[side]
        elif reading == EVER and judged.hand.rules.bag_limit:
            figure %= judged.hand.rules.bag_limit
        elif reading in HAND_POINTS:
            figure += left_out(reading, judged.scores[side]) if judged.scores else 0
            reading = POINTS
        kind = reading if reading in (TOTALS, POINTS) else "bags"
        kinds.setdefault(kind, {}).setdefault(judged.hand.seating.sides[side], figure)
    return Score(kinds.get(TOTALS), kinds.get(POINTS), kinds.get("bags"))
