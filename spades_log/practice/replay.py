"""Taking up the deal in play again: its seed gives the cards, and its log everyone's answers so far."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.analysis.bots.levels import good
from spades_log.analysis.coach.results import DROP, KEEP
from spades_log.analysis.play.hand import HandInPlay
from spades_log.analysis.play.loop import play_on
from spades_log.analysis.play.shuffle import Shuffler
from spades_log.analysis.play.turn import LOOK, Answer, Turn
from spades_log.errors import SpadesError
from spades_log.log.events import BidEvent, Draw, Exchange, GameEvent, NewHand, Note, Play
from spades_log.log.marks import PERSON_SEAT
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame

_NO_FIT = "This game's log has been changed, and its cards no longer fit. Start another game."


class ChangedByHand(SpadesError):
    """The log is no longer as its game wrote it, so that can't go on."""


class OwnMove(NamedTuple):
    """One of the person's answers, and how many of the deal's events came before it."""

    turn: Turn
    answer: Answer
    events_before: int


class Replayed(NamedTuple):
    hand: HandInPlay
    # Where the deal's events stand in the game's timeline. There are none before it is dealt.
    indexes: Sequence[int]
    last_own_move: OwnMove | None


def replayed_deal(game: JudgedGame, seed: int) -> Replayed:
    """The deal in play as far as it has gone, or else the coming one."""
    open_hand, indexes, redeals = game.open_hand, [], 0
    if open_hand:
        redeals = sum(isinstance(each, NewHand) and each.redeal for each in game.events[open_hand.first_index :])
        if open_hand.moves.is_thrown_in:
            redeals += 1
        else:
            indexes = [index for index in open_hand.span if not isinstance(game.events[index], Note)]
    shuffler = Shuffler.of(seed, game.next_hand_number, redeals)
    hand = HandInPlay(game.setup, coming_moves(game).dealer, game.standing, shuffler, is_redeal=redeals > 0)
    logged, own_moves = [game.events[index] for index in indexes], list[OwnMove]()

    def as_logged(turn: Turn) -> Answer:
        answer = _answer_in(turn, next(iter(logged[len(hand.events) :]), None))
        if not turn.allows(answer):
            raise ChangedByHand(_NO_FIT)
        if turn.knowledge.seat == PERSON_SEAT and answer != LOOK:
            own_moves.append(OwnMove(turn, answer, len(hand.events)))
        return answer

    if logged:
        players = [as_logged] * game.seating.size
        play_on(hand, players, until=lambda turn: len(hand.events) >= len(logged) and not _leaves_no_event(turn))
    if [replace(event, at=None, meta=None) for event in logged] != hand.events[: len(logged)]:
        raise ChangedByHand(_NO_FIT)
    return Replayed(hand, indexes, own_moves[-1] if own_moves else None)


def _leaves_no_event(turn: Turn) -> bool:
    """Looking at one's cards is not logged, and nor are a bot's cards for the person until those are answered."""
    is_for_the_person = turn.knowledge.position.setup.seating.partner(turn.knowledge.seat) == PERSON_SEAT
    return turn.question == "blind" or (turn.question == "give" and is_for_the_person)


def _answer_in(turn: Turn, event: GameEvent | None) -> Answer:
    match turn.question, event:
        case "blind", BidEvent(blind=True, bid=tricks):
            return tricks
        case "blind", _:
            return LOOK
        case "draw", Draw(took=took):
            return KEEP if took == "first" else DROP
        case "bid", BidEvent(bid=tricks):
            return tricks
        case "give", None:
            return good(turn)
        case "give", Exchange(gave=cards):
            return cards
        case "give back", Exchange(got=cards):
            return cards
        case "play", Play(card=card):
            return card
    raise ChangedByHand(_NO_FIT)
