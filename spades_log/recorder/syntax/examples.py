"""Lines for hints to quote. Each would be taken as the game stands, and rests only on what is face up."""

from spades_log.game.bids import NIL, Bid, objection_to
from spades_log.game.seating import Seating
from spades_log.referee.results import JudgedGame, JudgedMoves
from spades_log.typed_line import typed_names

_USUAL_BID = 4


def short_name(seating: Seating, name: str) -> str:
    """The shortest whole name that may be typed for a player or a team."""
    return min((typed for typed, meant in typed_names(seating).items() if meant == name), key=len)


def bid_example(game: JudgedGame) -> str:
    number = min(max(_USUAL_BID, game.rules.min_bid), game.setup.hand_size)
    return str(number) if objection_to(game.rules, NIL) else f"{number} or nil"


def card_example(moves: JudgedMoves) -> str:
    position, seating = moves.position, moves.position.setup.seating
    if due := position.card_due:
        leader = f"{short_name(seating, seating.players[position.turn])}: " if moves.awaits_leader else ""
        return leader + due.lower()
    deck, played = position.setup.deck, {card for _, card in position.plays}
    void = moves.void_suits[position.turn]
    possible = [card for card in deck.cards if card not in played and deck.suit[card] not in void]
    following = [card for card in possible if not position.void_shown_by(card)]
    return (following or possible or deck.cards)[-1].lower()


def tally_example(moves: JudgedMoves) -> str:
    """The tricks so far, and the rest shared round among those who have not bid Nil."""
    position, bidding, seating = moves.position, moves.bidding, moves.position.setup.seating
    won = list(position.won)
    takers = [seat for seat in seating.seats if not bidding.is_nil(seat)] or list(seating.seats)
    for trick in range(position.tricks_left):
        won[takers[trick % len(takers)]] += 1
    # The last side's count is worked out, but a Nil in a team needs its own.
    counts = {seating.side_names[side]: sum(won[seat] for seat in seating.members[side]) for side in seating.sides[:-1]}
    if seating.partnered:
        counts |= {seating.players[seat]: won[seat] for seat in seating.seats if bidding.is_nil(seat)}
    return "tally " + " ".join(f"{short_name(seating, name)} {tricks}" for name, tricks in counts.items())


def fix_bid_example(moves: JudgedMoves) -> str | None:
    """An example of a fix to the bid of the side that opened, if it has a bid to change."""
    bidding, seating = moves.bidding, moves.position.setup.seating
    side = seating.side_of[bidding.opener]
    bidder = seating.side_names[side] if bidding.by_team[side] else seating.players[bidding.opener]
    bid = bidding.by_team[side] or bidding.by_seat[bidding.opener]
    if bid is None:
        return None
    setup = moves.position.setup
    other = Bid(min(max(bid.tricks + 1, setup.rules.min_bid), setup.hand_size))
    tricks = other.tricks - 1 if other == bid else other.tricks
    return f"fix bid {short_name(seating, bidder)} {tricks}"


def row_example(game: JudgedGame) -> str:
    sides, size = len(game.seating.sides), game.setup.hand_size
    tricks = [size // sides] * sides
    tricks[0] += size % sides
    if game.rules.bids_itself(game.next_hand_number):
        return "row " + " / ".join(f"- {took}" for took in tricks)
    return "row " + " / ".join(f"{max(took, game.rules.min_bid)} {took}" for took in tricks)
