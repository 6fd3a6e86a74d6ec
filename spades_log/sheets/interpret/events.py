"""One game of a sheet as events."""

from collections.abc import Iterator, Mapping, Sequence

from spades_log.game.bids import Bidding
from spades_log.game.setup import Setup
from spades_log.log.events import Adjust, Game, GameEvent, NewHand, Score, format_for
from spades_log.log.marks import MISSING, UNCHECKED
from spades_log.log.timeline import Origin, Timeline
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.sheets.interpret.column_meanings import EVER, HAND_POINTS, NEW, TOTALS, left_out
from spades_log.sheets.interpret.figures import ReadHand
from spades_log.sheets.interpret.hands import ReadGame
from spades_log.sheets.read.headings import BAGS, SCORES

# By the role of each column: what it holds.
Chosen = Mapping[str, str]


def game_event(setup: Setup, unchecked: Sequence[str] = ()) -> Game:
    """The `game` event, until it is given its id and date."""
    seating = setup.seating
    has_own_team_names = any(seating.side_names[side] != seating.joined_names(side) for side in seating.sides)
    teams = seating.names.teams if has_own_team_names else None
    meta = {UNCHECKED: list(unchecked)} if unchecked else None
    return Game(format_for(setup), "sheet", seating.names.players, teams, rules=setup.options or None, meta=meta)


def judged_by_moves(game: ReadGame, counted_by: Chosen) -> JudgedGame:
    """Judge with only the scores that tricks are worked out from. This shows what the other columns mean."""
    if not is_left_to_pad(game):
        counted_by = {}
    return _judged(game, [_scores(game.setup, hand, None, counted_by, []) for hand in game.hands])


def judged_whole(game: ReadGame, by_moves: JudgedGame, chosen: Chosen) -> JudgedGame:
    # What a column of each hand's own bags adds up to.
    summed_bags = list(by_moves.hands[0].before.bags)
    scores: list[list[Score]] = []
    judged = dict(zip(map(id, game.last_deals), by_moves.hands, strict=True))
    for read in game.hands:
        if (hand := judged.get(id(read))) is None:
            scores.append([])
            continue
        for side in game.setup.seating.sides:
            _, summed_bags[side] = game.setup.rules.bag_penalties(
                summed_bags[side] + _new_bags(read, hand, side, chosen)
            )
        scores.append(_scores(game.setup, read, hand, chosen, summed_bags))
    return _judged(game, scores)


def is_left_to_pad(game: ReadGame) -> bool:
    return any(hand.tally and hand.tally.from_pad for hand in game.hands)


def _judged(game: ReadGame, scores: Sequence[Sequence[Score]]) -> JudgedGame:
    placed = list(_events(game, scores))
    rows = [row for _, row in placed]
    score_rows = {
        (number, side): written.row
        for number, hand in enumerate(game.last_deals, 1)
        for (_, side), written in reversed(hand.written.items())
    }
    origin = Origin(game.source.sheet.place, is_sheet=True, score_rows=score_rows)
    timeline = Timeline.of(game_event(game.setup, game.unchecked), [event for event, _ in placed])
    return judge(timeline._replace(lines=rows, game_line=rows[0], origin=origin))


def _events(game: ReadGame, scores: Sequence[Sequence[Score]]) -> Iterator[tuple[GameEvent, int]]:
    """Each event with its row, and the bids put in turn."""
    setup, seating = game.setup, game.setup.seating
    if game.carried_in:
        yield from _carried_in(setup, game.carried_in)
    dealer, is_redeal = setup.next_dealer(None), False
    for place, (hand, written) in enumerate(zip(game.hands, scores, strict=True)):
        for substitute in hand.substitutes:
            seating = seating.with_substitute(substitute.player, substitute.out)
            yield substitute, hand.row
        if hand.dealer:
            dealer = seating.seat_named(hand.dealer)
        elif place and not is_redeal:
            dealer = setup.next_dealer(dealer)
        bidding = Bidding.opened_by(seating, setup.opener(dealer), bids_itself=False)
        yield NewHand(hand.dealer, is_redeal, meta={MISSING: True} if hand.is_missing else None), hand.row
        for bid in sorted(hand.bids, key=lambda bid: bidding.turn_of(bid.player)):
            yield bid, hand.row
        if hand.tally:
            yield hand.tally, hand.row
        for score in written:
            yield score, hand.row
        is_redeal = hand.is_thrown_in(setup)


def _carried_in(setup: Setup, start: ReadHand) -> Iterator[tuple[Adjust, int]]:
    for side, name in enumerate(setup.seating.side_names):
        figures = {role: written.figure for (role, whose), written in start.written.items() if whose == side}
        points = next((figures[role] for role in SCORES if role in figures), 0)
        bags = next((figures[role] for role in BAGS if role in figures), 0)
        if points or bags:
            yield Adjust(name, points, bags, reason="carried in"), start.row


def _new_bags(read: ReadHand, hand: JudgedHand, side: int, chosen: Chosen) -> int:
    for role in BAGS:
        if chosen.get(role) == NEW and (role, side) in read.written:
            return read.written[role, side].figure
    return hand.scores[side].new_bags if hand.scores else 0


def _scores(
    setup: Setup, read: ReadHand, hand: JudgedHand | None, chosen: Chosen, summed_bags: list[int]
) -> list[Score]:
    """A hand's written figures as one event, and a second where two columns that mean the same disagree."""
    fields: list[dict[str, dict[str, int]]] = [{}, {}]
    for (role, side), (figure, _) in read.written.items():
        if role not in chosen:
            continue
        reading, name, field = chosen[role], setup.seating.side_names[side], "bags"
        if reading == TOTALS:
            field = "totals"
        elif reading in HAND_POINTS:
            field = "points"
            figure += left_out(reading, hand.scores[side]) if hand and hand.scores else 0
        elif reading == NEW:
            figure = summed_bags[side]
        elif reading == EVER and setup.rules.bag_limit:
            figure %= setup.rules.bag_limit
        first = fields[0].setdefault(field, {}).setdefault(name, figure)
        if first != figure:
            fields[1].setdefault(field, {})[name] = figure
        if field == "bags" and reading == NEW:
            summed_bags[side] = first
    return [Score(each.get("totals"), each.get("points"), each.get("bags")) for each in fields if each]
