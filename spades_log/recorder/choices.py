"""What could come next, for a door that offers it to be tapped. It rests only on the view that it is given."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spades_log.game.bids import Bid, Objection, is_tied_to_spades, objection_to_team_bid, team_bidding
from spades_log.log.events import Draw, Play
from spades_log.log.marks import NAMED, has_mark
from spades_log.referee.judge import coming_moves, would_bring_a_finding
from spades_log.referee.results import JudgedGame, JudgedMoves


class CountAsked(NamedTuple):
    """One figure of a tally. The last side's is never asked, since it is what is left."""

    name: str
    # What the other figures leave, and of that, what the tricks that were recorded allow.
    possible: range
    likely: range
    is_last: bool
    # As the hand is counted now, if it is.
    present: int | None


class _Figure(NamedTuple):
    name: str
    seats: Sequence[int]
    present: int | None


def objection_to_bid(game: JudgedGame, moves: JudgedMoves, bidder: str, bid: Bid) -> Objection | None:
    seating, rules = game.seating, game.rules
    behind = -game.standing.lead(seating.side_named(bidder))
    if team_bidding(seating, bidder, bid) is None:
        seat = seating.seat_named(bidder)
        if objection := moves.bidding.objection_to(rules, seat, bid, behind):
            return objection
        if is_tied_to_spades(rules, bid) and not moves.play_began and not moves.bidding.blind_nil_seats:
            held = cards_held(moves, seat)
            if bid.tricks not in game.setup.spades_possible(held, moves.holder.keys() - held):
                return Objection.NOT_THE_SPADES_HELD
        return None
    side = seating.side_named(bidder)
    if moves.bidding.with_team_bid(side, bid).lacks_its_nil(rules, side):
        # The Nil is asked for first, so that it can't be forgotten.
        return Objection.NOT_A_SUICIDE_PAIR
    return objection_to_team_bid(rules, bid, behind)


def player_on_turn(game: JudgedGame, moves: JudgedMoves) -> int | None:
    """Who bids or plays next, unless nobody does, or the log can't say who holds the card that must be led."""
    if moves.over or game.finished or (moves.bidding.complete and moves.awaits_leader):
        return None
    return moves.position.to_move


def next_drawer(game: JudgedGame, moves: JudgedMoves) -> str:
    """Whose a draw with no name is: the player who was last named for one, or else whoever's turn it is."""
    draws = [game.events[index] for index in sorted(index for indexes in moves.draw_indexes for index in indexes)]
    named = [draw.player for draw in draws if isinstance(draw, Draw) and has_mark(draw, NAMED)]
    return named[-1] if named else game.seating.players[moves.next_to_draw]


def draws_missing(game: JudgedGame, moves: JudgedMoves) -> dict[int, int]:
    """By seat, how many draws are still to come of those that are being typed. A phone's come at its own pace."""
    missing = {}
    for seat, indexes in enumerate(moves.draw_indexes):
        is_typed = any(isinstance(draw := game.events[index], Draw) and not draw.private for index in indexes)
        if is_typed and len(indexes) < game.setup.hand_size:
            missing[seat] = game.setup.hand_size - len(indexes)
    return missing


def is_drawing(moves: JudgedMoves) -> bool:
    """Whether the draw has begun, and the table has not gone on to bid or play."""
    has_bid = any(bid and not bid.blind for bid in moves.bidding.by_seat)
    is_short = any(0 < len(draws) < moves.position.setup.hand_size for draws in moves.draw_indexes)
    return is_short and not has_bid and not moves.play_began


def due_to_draw(game: JudgedGame) -> str | None:
    """Whose draw is to be typed next, while the draw is being typed."""
    moves = coming_moves(game)
    if game.finished or not is_drawing(moves) or not draws_missing(game, moves):
        return None
    return next_drawer(game, moves)


def cards_held(moves: JudgedMoves, seat: int) -> list[str]:
    """Those that the player is known to have, and has not played."""
    played = {card for _, card in moves.position.plays}
    held = (card for card, holder in moves.holder.items() if holder == seat and card not in played)
    return moves.position.setup.deck.in_order(held)


def legal_plays(game: JudgedGame) -> list[str]:
    """The cards that the referee would take from the player on turn, going by all that the log shows."""
    moves, deck = coming_moves(game), game.setup.deck
    if not moves.bidding.complete:
        return []
    position, played = moves.position, {card for _, card in moves.position.plays}
    if position.card_due:
        return [position.card_due]
    player = game.seating.players[position.turn]
    # Unplayed cards of one suit that the log puts in one place fare alike, so the referee is asked about one of each.
    verdicts: dict[tuple[str, int | None], bool] = {}
    legal = []
    for card in deck.cards:
        if card in played:
            continue
        kind = deck.suit[card], moves.holder.get(card)
        if kind not in verdicts:
            verdicts[kind] = not would_bring_a_finding(game, Play(player, card))
        if verdicts[kind]:
            legal.append(card)
    return legal


def next_count(moves: JudgedMoves, given: Mapping[str, int], first_side: int = 0) -> tuple[CountAsked, dict[str, int]]:
    """The figure to ask for next, and those of `given` that stand. One that is impossible is asked again."""
    position, bidding, seating = moves.position, moves.bidding, moves.position.setup.seating
    seats = [seat for seat in seating.seats if seating.partnered and bidding.is_nil(seat)]
    open_sides = [side for side in seating.sides if not set(seating.members[side]) <= set(seats)]
    open_sides.sort(key=lambda side: side != first_side)
    now = moves.final_count
    figures = [_Figure(seating.players[seat], (seat,), now.by_seat[seat] if now else None) for seat in seats]
    figures += [
        _Figure(seating.side_names[side], seating.members[side], now.by_side[side] if now else None)
        for side in open_sides[:-1]
    ]
    # A late Nil brings a new figure, which may be asked after those that would have followed it.
    figures.sort(key=lambda figure: (len(figure.seats) > 1, figure.name not in given))
    size, counts = position.setup.hand_size, dict[str, int]()
    # By seat, the fewest tricks that each can have: by the figures alone, and by the recorded tricks too.
    by_figures, by_tricks = [0] * seating.size, list(position.won)
    for figure in figures:
        is_last = figure is figures[-1]
        possible, likely = (_counts_left(figure, least, size) for least in (by_figures, by_tricks))
        if is_last and not open_sides:
            possible, likely = possible[-1:], likely[-1:]
        if is_last or given.get(figure.name) not in possible:
            break
        count = counts[figure.name] = given[figure.name]
        by_figures[figure.seats[0]] += count - possible.start
        by_tricks[figure.seats[0]] += count - likely.start
        if count not in likely:
            by_tricks = list(by_figures)
    return CountAsked(figure.name, possible, likely, is_last, figure.present), counts


def _counts_left(figure: _Figure, least: Sequence[int], hand_size: int) -> range:
    low = sum(least[seat] for seat in figure.seats)
    return range(low, low + hand_size - sum(least) + 1)
