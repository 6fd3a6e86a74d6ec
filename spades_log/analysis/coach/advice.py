"""The choices of the player whose turn it is."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.analysis.coach.decision_points import HandReplay, why_not_legal
from spades_log.analysis.coach.evaluation import Effort, Evaluation
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import Option
from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.game.position import Position
from spades_log.game.setup import Setup
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame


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
    options = Evaluation(knowledge, effort, replay.standing_at(len(game.events))).options
    return advice._replace(knowledge=knowledge, options=options, lacks_discards=replay.lacks_discards(seat))


def advise_hand(setup: Setup, cards: Sequence[str], effort: Effort) -> Advice:
    """Advise whoever holds these cards, as the first to bid at the start of a game."""
    position = Position.start(setup, dealer=0, hand=2)
    knowledge = Knowledge(position.with_cards(position.to_move, cards), position.to_move)
    options = Evaluation(knowledge, effort).options
    return Advice(None, "bid", None, knowledge, options, lacks_discards=setup.seating.variant.drawn)


def advise_draw(game: JudgedGame, turned_up: str, player: str | None, effort: Effort) -> Advice:
    """Advise whether to keep a card.

    By default for whoever's draw it is, or if only one player's draws are being recorded, for that one.
    """
    setup, hand, moves = game.setup, game.open_hand, coming_moves(game)
    if not game.seating.variant.drawn:
        return Advice(reason="only two players draw their hands")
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
    options = Evaluation(knowledge, effort, standing).options
    return advice._replace(knowledge=knowledge, options=options, lacks_discards=len(knowledge.discards) < drawn[seat])
