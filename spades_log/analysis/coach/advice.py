"""The choices of the player whose turn it is."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.analysis.coach.decision_points import HandReplay, why_not_legal
from spades_log.analysis.coach.evaluation import Effort, Evaluation
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import Option
from spades_log.game.position import Position
from spades_log.game.setup import Setup
from spades_log.referee.results import JudgedGame

# The coach plays better than its playouts do. Over a whole hand, that multiplies the odds by about this much.
_EDGE_IN_A_CONTRACT, _EDGE_IN_A_NIL = 1.6, 2.2


class Advice(NamedTuple):
    """It has either options, the best first, or the reason why not."""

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
        return advice._replace(reason=f"{advice.player}'s draw is not over")
    if knowledge is None:
        return advice._replace(reason=f"the log does not have {advice.player}'s cards")
    evaluation = Evaluation(knowledge, effort)
    options = evaluation.with_game_chances(evaluation.options, replay.standing_at(len(game.events)))
    return advice._replace(
        knowledge=knowledge, options=if_followed(options, knowledge), lacks_discards=replay.lacks_discards(seat)
    )


def advise_hand(setup: Setup, cards: Sequence[str], effort: Effort) -> Advice:
    """For the first to bid, at the start of a game."""
    position = Position.start(setup, dealer=0, hand=2)
    knowledge = Knowledge(position.with_cards(position.to_move, cards), position.to_move)
    options = Evaluation(knowledge, effort).options
    return Advice(
        None, "bid", None, knowledge, if_followed(options, knowledge), lacks_discards=setup.seating.variant.drawn
    )


def if_followed(options: Sequence[Option], knowledge: Knowledge) -> list[Option]:
    position, followed = knowledge.position, []
    for option in options:
        is_nil = option.choice == 0 or position.bidding.is_nil(knowledge.seat)
        edge = (_EDGE_IN_A_NIL if is_nil else _EDGE_IN_A_CONTRACT) ** (position.tricks_left / position.setup.hand_size)
        followed.append(option._replace(made=edge * option.made / (edge * option.made + 1 - option.made)))
    return followed
