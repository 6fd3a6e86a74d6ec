"""The choices of the player whose turn it is."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.analysis.coach.decision_points import HandReplay, why_not_legal
from spades_log.analysis.coach.evaluation import Effort, Evaluation
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import Option
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import SPADES, format_card
from spades_log.game.position import Position
from spades_log.game.setup import Setup
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame
from spades_log.text import counted, listed


class Advice(NamedTuple):
    """The coach's answer: either options, the best first, or the reason why it has none."""

    player: str | None = None
    decision: str | None = None
    reason: str | None = None
    knowledge: Knowledge | None = None
    options: Sequence[Option] = ()
    lacks_discards: bool = False


def advise_game(game: JudgedGame, effort: Effort) -> Advice:
    hand = game.open_hand
    if game.finished:
        return Advice(reason="the game is over")
    if hand is None or hand.moves.is_thrown_in:
        return Advice(reason="no hand is under way")
    if reason := why_not_legal(hand):
        return Advice(reason=f"in hand {hand.number}, {reason}")
    replay, is_bid = HandReplay(game, hand), hand.moves.bidding.complete
    if is_bid and hand.moves.awaits_leader:
        return Advice(reason="the log does not say who holds the lowest club")
    seat = hand.moves.position.to_move
    advice, knowledge = Advice(game.seating.players[seat], "play" if is_bid else "bid"), replay.knowledge_of(seat)
    if not replay.is_followed:
        return advice._replace(reason="some of this hand's cards were played unrecorded")
    if knowledge is None and hand.moves.play_began and replay.has_unrecorded_swap(seat):
        return advice._replace(reason="a Nil may have swapped cards, and the log does not say which")
    if knowledge is None and 0 < len(hand.moves.draw_indexes[seat]) < game.setup.hand_size:
        return advice._replace(
            reason=f"{advice.player}'s draw is not over. To ask about a card in it, add --turned-up CARD"
        )
    if knowledge is None:
        return advice._replace(reason=f"the log does not have {advice.player}'s cards")
    options = Evaluation(knowledge, effort, replay.standing_at(len(game.events))).advice()
    return advice._replace(knowledge=knowledge, options=options, lacks_discards=replay.lacks_discards(seat))


def advise_hand(setup: Setup, cards: Sequence[str], effort: Effort, bids: Sequence[Bid] = ()) -> Advice:
    """Advise whoever holds these cards, at the start of a game, after the others' `bids` in the order made."""
    position = _after_bids(setup, bids)
    _check_spades_bid(position, cards)
    knowledge = Knowledge(position.with_cards(position.to_move, cards), position.to_move)
    options = Evaluation(knowledge, effort).advice()
    return Advice(None, "bid", None, knowledge, options, lacks_discards=setup.seating.variant.drawn)


def advise_kept(setup: Setup, kept: Sequence[str], turned_up: str, effort: Effort) -> Advice:
    """Advise whether to keep a card, at the start of a game, knowing only the cards that were kept before it."""
    if not setup.seating.variant.drawn:
        raise SpadesError(f"With {setup.seating.variant.title} there is no draw, so no card is turned up.")
    if len(kept) >= setup.hand_size:
        raise SpadesError(
            f"That is {counted(len(kept), 'card')} kept, and the draw is over at {setup.hand_size}. "
            "Give only those that you kept before this one."
        )
    if turned_up in kept:
        raise SpadesError(f"You have already kept the {format_card(turned_up)}. Give only the cards kept before it.")
    position = _after_bids(setup, ())
    knowledge = Knowledge(position.with_cards(position.to_move, kept), position.to_move, turned_up=turned_up)
    return Advice(None, "draw", None, knowledge, Evaluation(knowledge, effort).advice(), lacks_discards=bool(kept))


def _after_bids(setup: Setup, bids: Sequence[Bid]) -> Position:
    # The first hand may bid itself.
    position, others = Position.start(setup, dealer=0, hand=2), setup.seating.size - 1
    if len(bids) > others:
        raise SpadesError(
            f"That is {counted(len(bids), 'bid')}, and with {setup.seating.variant.title} at most {others} can come "
            "before yours. Check them, or give --seats 2, 3 or 4."
        )
    for bid in bids:
        if bid not in position.legal_bids(position.to_move):
            legal = listed(map(format_bid, position.legal_bids(position.to_move)), "or")
            raise SpadesError(f"These rules do not allow a bid of {format_bid(bid)} there, only {legal}.")
        position = position.with_bidding(position.bidding.with_bid(position.to_move, bid))
    return position


def _check_spades_bid(position: Position, cards: Sequence[str]) -> None:
    """In Mirror and Whiz, refuse earlier bids that no deal could fit."""
    setup = position.setup
    held, in_all = setup.spades_possible(cards).start, len(setup.deck.of_suit[SPADES])
    if not setup.deck_holds_bids(position.bidding.with_bid(position.to_move, Bid(held))):
        raise SpadesError(
            f"In {setup.rules.bidding.title()} each bids the spades that they hold. Those bids come to "
            f"{position.bidding.tricks_bid}, you hold {held}, and the deck has {in_all}. Check them."
        )


def advise_draw(game: JudgedGame, turned_up: str, player: str | None, effort: Effort) -> Advice:
    """Advise whether to keep a card.

    By default for whoever's draw it is, or if only one player's draws are being recorded, for that one.
    """
    setup, hand, moves = game.setup, game.open_hand, coming_moves(game)
    if not game.seating.variant.drawn:
        return Advice(
            reason="this game's hands are dealt" if setup.rules.dealt else "only two players draw their hands"
        )
    if game.finished:
        return Advice(reason="the game is over")
    if hand and (reason := why_not_legal(hand)):
        return Advice(reason=f"in hand {hand.number}, {reason}")
    drawn = [len(indexes) for indexes in moves.draw_indexes]
    seat = moves.next_to_draw if max(drawn) - min(drawn) <= 1 else drawn.index(max(drawn))
    seat = seat if player is None else game.seating.seat_named(game.seating.player_named(player))
    advice, knowledge = Advice(game.seating.players[seat], "draw"), Knowledge(moves.position.seen_by(seat), seat)
    standing = game.standing
    if hand and not hand.moves.is_thrown_in:
        replay = HandReplay(game, hand)
        knowledge, standing = replay.knowledge_in_the_draw(seat), replay.standing_at(len(game.events))
    bid = moves.bidding.by_seat[seat]
    if max(drawn[seat], len(knowledge.hand)) == setup.hand_size or moves.play_began or (bid and not bid.blind):
        return advice._replace(reason=f"{advice.player}'s draw is over")
    if len(knowledge.hand) < drawn[seat]:
        return advice._replace(reason=f"the log lacks some of the cards that {advice.player} has kept")
    if turned_up not in setup.deck.suit:
        raise SpadesError(f"{format_card(turned_up)} is not in this game's deck.")
    if turned_up in (*knowledge.hand, *knowledge.discards):
        raise SpadesError(
            f"{advice.player} has already seen the {format_card(turned_up)} in this draw. Check the card."
        )
    knowledge = knowledge._replace(turned_up=turned_up)
    options = Evaluation(knowledge, effort, standing).advice()
    return advice._replace(knowledge=knowledge, options=options, lacks_discards=len(knowledge.discards) < drawn[seat])
