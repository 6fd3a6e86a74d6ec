"""What could come next, for a door that offers it to be tapped. It rests only on the view that it is given."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.bids import Bid, Objection, is_tied_to_spades, objection_to_team_bid, team_bidding
from spades_log.log.events import Play
from spades_log.referee.judge import coming_moves, would_bring_a_finding
from spades_log.referee.results import JudgedGame, JudgedMoves


class CountAsked(NamedTuple):
    """One figure of a tally. The last side's is never asked, since it is what is left."""

    name: str
    possible: range
    is_last: bool
    # As the hand is counted now, if it is.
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


def next_count(moves: JudgedMoves, given: Sequence[int], first_side: int = 0) -> tuple[CountAsked, dict[str, int]]:
    """The figure to ask for once these have been given, and those by name. One that is impossible is asked again."""
    position, bidding, seating = moves.position, moves.bidding, moves.position.setup.seating
    seats = [seat for seat in seating.seats if seating.partnered and bidding.is_nil(seat)]
    open_sides = [side for side in seating.sides if not set(seating.members[side]) <= set(seats)]
    open_sides.sort(key=lambda side: side != first_side)
    # Each name, the seats that it stands for, and its figure now.
    now = moves.final_count
    questions: list[tuple[str, Sequence[int], int | None]] = [
        (seating.players[seat], (seat,), now.by_seat[seat] if now else None) for seat in seats
    ]
    questions += [
        (seating.side_names[side], seating.members[side], now.by_side[side] if now else None)
        for side in open_sides[:-1]
    ]
    least, counts = list(position.won), dict[str, int]()
    for place, (name, members, present) in enumerate(questions):
        is_last, low = place == len(questions) - 1, sum(least[seat] for seat in members)
        high = low + position.setup.hand_size - sum(least)
        asked = CountAsked(name, range(high if is_last and not open_sides else low, high + 1), is_last, present)
        if is_last or place >= len(given) or given[place] not in asked.possible:
            break
        counts[name] = given[place]
        least[members[0]] += given[place] - low
    return asked, counts
