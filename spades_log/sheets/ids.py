"""An imported game's id."""

import hashlib
from datetime import date

from spades_log.log.events import BidEvent, Score, Tally
from spades_log.log.marks import IMPORTED_ID_START
from spades_log.log.writer import slug
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import fold

_HANDS_IN_THE_ID = 3


def imported_id(day: date | None, game: JudgedGame) -> str:
    """Make an id from the date, the players and the first hands, so that it outlasts most edits of the sheet."""
    names = sorted(fold(player) for player in game.seating.names.players)
    played = [hand for hand in game.hands if hand.moves.begun]
    opening: list[object] = [_without_order(game, hand) for hand in played[:_HANDS_IN_THE_ID]]
    if game.is_result_only:
        opening = [sorted(game.standing.totals), fold(game.winner_name or "")]
    digest = hashlib.sha256(ascii((names, opening)).encode()).hexdigest()[:8]
    parts = [day.isoformat() if day else "", slug(" ".join(names)), digest]
    return IMPORTED_ID_START + "-".join(part for part in parts if part)


def _without_order(game: JudgedGame, hand: JudgedHand) -> object:
    events = game.events[hand.span.start : hand.span.stop]
    bids = sorted((fold(bid.bidder), bid.bid, bid.blind) for bid in events if isinstance(bid, BidEvent))
    figures = [event.tricks for event in events if isinstance(event, Tally)]
    if hand.moves.left_to_pad:
        figures += [event.totals or event.points or {} for event in events if isinstance(event, Score)]
    return bids, sorted((fold(name), figure) for by_name in figures for name, figure in by_name.items())
