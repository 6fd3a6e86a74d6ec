"""One game of a sheet as events. Its bids and tricks are judged first, since they show what its scores mean."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from spades_log.game.errors import SpadesError
from spades_log.game.events import Adjust, Game, GameEvent, NewHand, Score, Tally
from spades_log.game.setup import Setup
from spades_log.game.timeline import Origin, Timeline
from spades_log.game.words import fold
from spades_log.log.parse import check_reads_back
from spades_log.log.read import LoggedGame
from spades_log.referee.judge import judge
from spades_log.referee.judged import JudgedGame, JudgedHand
from spades_log.sheets.hands import GameReader, ReadHand
from spades_log.sheets.ids import imported_id
from spades_log.sheets.readings import EVER, HAND_POINTS, NEW, TOTALS, left_out

_HANDS_IN_THE_ID = 3


def game_event(reader: GameReader, day: date | None, ids_taken: Counter[str]) -> Game:
    seating = reader.setup.seating
    opening = [_without_order(hand) for hand in reader.hands[:_HANDS_IN_THE_ID]]
    game_id = imported_id(day, sorted(fold(player) for player in seating.players), opening)
    ids_taken[game_id] += 1
    if ids_taken[game_id] > 1:
        game_id += f"-{ids_taken[game_id]}"
    has_own_team_names = any(seating.side_names[side] != seating.joined_names(side) for side in seating.sides)
    teams = seating.names.teams if has_own_team_names else None
    game = Game(reader.setup.format, game_id, seating.players, teams, day, reader.setup.options or None)
    try:
        check_reads_back(game)
    except SpadesError as error:
        raise reader.sheet.error(reader.hands[0].row, None, error.message) from None
    return game


def judged_without_pad(reader: GameReader, game: Game) -> JudgedGame:
    placed = list(_moves(reader))
    timeline = Timeline.of(game, [event for event, _ in placed])
    rows = [row for _, row in placed]
    return judge(timeline._replace(lines=rows, game_line=rows[0], origin=Origin(reader.sheet.place, is_sheet=True)))


def with_pad(reader: GameReader, game: JudgedGame, readings: Mapping[str, str]) -> LoggedGame:
    timeline, first = game.timeline, game.hands[0].span.start
    events, rows = list(timeline.events[:first]), list(timeline.lines[:first])
    # The count of bags that a column of each hand's own adds up to.
    summed_bags = list(game.hands[0].before.bags)
    score_rows: dict[tuple[int, int], int] = {}
    for read, hand in zip(reader.hands, game.hands, strict=True):
        events += timeline.events[hand.span.start : hand.span.stop]
        rows += timeline.lines[hand.span.start : hand.span.stop]
        for side in game.seating.sides:
            _, summed_bags[side] = game.rules.bag_penalties(summed_bags[side] + _new_bags(read, hand, side))
        if read.written:
            events.append(_score(game.setup, read, hand, readings, summed_bags))
            rows.append(read.row)
        for (_, side), written in read.written.items():
            score_rows[hand.number, side] = written.row
    origin = timeline.origin._replace(score_rows=score_rows)
    return LoggedGame(origin, [timeline.game, *events], [timeline.game_line, *rows])


def _without_order(hand: ReadHand) -> object:
    bids = sorted((fold(bid.bidder), bid.bid, bid.blind) for bid in hand.bids)
    tricks = sorted((fold(name), tricks) for name, tricks in hand.tricks.items())
    return bids, tricks


def _moves(reader: GameReader) -> Iterator[tuple[GameEvent, int]]:
    """Each event with its row, and the bids put in turn."""
    setup, seating = reader.setup, reader.setup.seating
    if reader.carried_in:
        yield from _carried_in(setup, reader.carried_in)
    dealer = None
    for hand in reader.hands:
        dealer = seating.seat_named(hand.dealer) if hand.dealer else setup.next_dealer(dealer)
        turns = [seating.players[seat] for seat in seating.round_from(setup.opener(dealer))]
        yield NewHand(hand.dealer), hand.row
        for bid in sorted(hand.bids, key=lambda bid: turns.index(bid.player) if bid.player else -1):
            yield bid, hand.row
        if hand.tricks:
            yield Tally(hand.tricks), hand.row


def _carried_in(setup: Setup, start: ReadHand) -> Iterator[tuple[Adjust, int]]:
    for side, name in enumerate(setup.seating.side_names):
        figures = {role: written.figure for (role, whose), written in start.written.items() if whose == side}
        points = next((figures[role] for role in ("total", "score", "points") if role in figures), 0)
        bags = figures.get("bags", 0)
        if points or bags:
            yield Adjust(name, points, bags, reason="carried in"), start.row


def _new_bags(read: ReadHand, hand: JudgedHand, side: int) -> int:
    if written := read.written.get(("bags", side)):
        return written.figure
    return hand.scores[side].new_bags if hand.scores else 0


def _score(
    setup: Setup, read: ReadHand, hand: JudgedHand, readings: Mapping[str, str], summed_bags: Sequence[int]
) -> Score:
    totals: dict[str, int] = {}
    points: dict[str, int] = {}
    bags: dict[str, int] = {}
    for (role, side), (figure, _) in read.written.items():
        reading, name = readings[role], setup.seating.side_names[side]
        if reading == TOTALS:
            totals.setdefault(name, figure)
        elif reading in HAND_POINTS:
            points.setdefault(name, figure + (left_out(reading, hand.scores[side]) if hand.scores else 0))
        elif reading == NEW:
            bags[name] = summed_bags[side]
        elif reading == EVER and setup.rules.bag_limit:
            bags[name] = figure % setup.rules.bag_limit
        else:
            bags[name] = figure
    return Score(totals or None, points or None, bags or None)
