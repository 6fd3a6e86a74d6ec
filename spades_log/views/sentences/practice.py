"""What the person is asked and told in a game against the bots. Nothing here names a card that they have not seen."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from spades_log.analysis.bots.levels import Level
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import KEEP, Decision
from spades_log.analysis.play.turn import Turn
from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import SUIT_NAMES, format_card, format_cards
from spades_log.game.position import Position
from spades_log.game.seating import Seating
from spades_log.log.events import BidEvent, Draw, Exchange, GameEvent
from spades_log.log.marks import PERSON_SEAT
from spades_log.practice.hint import Hint
from spades_log.practice.replay import OwnMove
from spades_log.practice.verdict import HandVerdict
from spades_log.referee.results import JudgedGame
from spades_log.text import counted, listed
from spades_log.views.sentences.coach import advice_in_words, format_choice, remark_on

ABOUT_LEVELS: dict[Level, str] = {
    "easy": "It is careless, and often plays the wrong card.",
    "good": "It bids and plays soundly, by rules of thumb.",
    "coach": "It thinks every card through. It can't see yours.",
}
A_TIE = "It is a tie at the top, so the game goes on."
# A bid that is made at least this often should have been, and a Nil that holds less often than this is lost.
_LIKELY, _HOPELESS = 0.8, 0.02


def name_in(seating: Seating, seat: int) -> str:
    return "You" if seat == PERSON_SEAT else seating.players[seat]


def bid_and_tricks(position: Position, seat: int) -> str:
    """Such as `bid 4`, and once the play has begun, `2 of 4`."""
    bid, won = position.bidding.bid_for(seat), position.won[seat]
    if bid and bid.is_nil:
        return f"{format_bid(bid)} lost" if won else format_bid(bid)
    if not position.plays:
        return f"bid {format_bid(bid)}" if bid else ""
    return f"{won} of {format_bid(bid)}" if bid else f"won {won}"


def describe_discards(knowledge: Knowledge | None) -> str | None:
    if knowledge is None or not knowledge.discards:
        return None
    return (
        f"In this hand you threw away {format_cards(knowledge.position.setup.deck.in_order(knowledge.discards)[::-1])}."
    )


def question_at(turn: Turn) -> str:
    knowledge, seating = turn.knowledge, turn.knowledge.position.setup.seating
    if turn.question == "draw":
        return f"Keep the {format_card(knowledge.turned_up or '')}?"
    if turn.question == "bid":
        return "What do you bid?"
    if turn.question == "play":
        return "Your turn" if knowledge.position.current_trick else "Your lead"
    if turn.swap_sizes is None:
        return "Bid before you look?"
    cards, partner = counted(turn.swap_sizes[-1], "card"), seating.partner(PERSON_SEAT)
    if partner is None:
        return f"Swap up to {cards} for discards, unseen"
    if turn.question == "give":
        return f"Swap up to {cards} with {seating.players[partner]}"
    return f"{seating.players[partner]} bid Nil. Give your partner {cards}"


def describe_event(event: GameEvent, seating: Seating) -> str | None:
    """A draw, bid or swap. Of a bot's draw, nothing is worth saying."""
    if not isinstance(event, Draw | BidEvent | Exchange):
        return None
    seat = seating.seat_named(event.player) if event.player else PERSON_SEAT
    if isinstance(event, BidEvent):
        return f"{name_in(seating, seat)} bid {format_bid(event.value)}."
    if isinstance(event, Exchange):
        return _describe_swap(event, seat, seating)
    if seat != PERSON_SEAT:
        return None
    kept, discarded = format_card(event.kept or ""), format_card(event.discarded or "")
    if event.took == "first":
        return f"You kept the {kept}, and threw away the {discarded}."
    return f"You dropped the {discarded}, and got the {kept}."


def _describe_swap(swap: Exchange, seat: int, seating: Seating) -> str:
    if not swap.gave:
        return f"{name_in(seating, seat)} swapped nothing."
    if seat == PERSON_SEAT:
        return f"You gave {format_cards(swap.gave)}, and got {format_cards(swap.got)}."
    if seating.partner(seat) == PERSON_SEAT:
        return f"You gave {format_cards(swap.got)}, and got {format_cards(swap.gave)}."
    return f"{swap.player} swapped {counted(len(swap.gave), 'card')}."


def describe_throw_in(game: JudgedGame) -> str | None:
    hand = game.open_hand
    if hand is None or not hand.moves.is_thrown_in:
        return None
    return f"The bids add up to {hand.moves.bidding.total}, under {game.rules.min_total}, so the hand is thrown in."


def describe_move(move: OwnMove) -> str:
    """What a take-back undoes."""
    turn, answer = move.turn, move.answer
    if isinstance(answer, tuple):
        return "your swap"
    if isinstance(answer, int):
        return f"your bid of {format_bid(Bid(answer, blind=turn.question == 'blind'))}"
    if turn.question == "draw":
        return f"{'keeping' if answer == KEEP else 'dropping'} the {format_card(turn.knowledge.turned_up or '')}"
    return f"your {format_card(answer)}"


def why_not_playable(turn: Turn, card: str) -> str:
    position = turn.knowledge.position
    if card not in turn.knowledge.hand:
        return f"You don't hold the {format_card(card)}."
    if position.card_due:
        return f"You must lead the {format_card(position.card_due)}."
    if position.current_trick:
        return f"You must follow suit, with a {SUIT_NAMES[position.owed_suits]}."
    return "Spades are not broken yet."


def hint_in_words(hint: Hint) -> str:
    turn, answer = hint.turn, hint.answer
    if hint.options:
        is_playing_a_nil = turn.question == "play" and turn.knowledge.position.has_standing_nil(PERSON_SEAT)
        is_doomed = is_playing_a_nil and max(each.made for each in hint.options) < _HOPELESS
        advice = advice_in_words(turn.knowledge, hint.options)
        return f"Your Nil is as good as lost. {advice}" if is_doomed else advice
    if isinstance(answer, tuple):
        return f"Give {listed(map(format_card, answer))}."
    if turn.question == "blind":
        return "Look at your cards. A blind bid is a gamble, for when you are far behind."
    return f"You have no choice but {format_choice(answer)}."


def describe_bid(game: JudgedGame, bid: Decision) -> tuple[str, str]:
    """The verdict, and why. A bid is judged by what was known then, so how it turned out may need a word."""
    remark, scores = remark_on(bid, is_yours=True), game.hand_numbered(bid.hand).scores or ()
    was_set = scores[bid.knowledge.side].made is False
    if was_set and bid.choice and bid.chosen and bid.chosen.made >= _LIKELY:
        return remark.headline, f"{remark.why} That is with good play, so this set came of the play or of bad luck."
    return remark.headline, remark.why


def describe_play(verdict: HandVerdict) -> str:
    """It says where the costliest choice was, and leaves the answer to be found."""
    costliest = verdict.costliest
    if costliest is None and verdict.has_idle_losses:
        return "You gave up some points, but the game was as good as decided."
    if costliest is None:
        return "The coach found no clear mistake in your play."
    if costliest.trick:
        return f"Your costliest card was at trick {costliest.trick}."
    return f"Your costliest choice was at draw {len(costliest.knowledge.hand) + 1}."


def describe_points_lost(by_hand: Mapping[int, float]) -> str:
    points: Sequence[float] = list(by_hand.values())
    if not round(fmean(points)):
        return "In this game your decisions cost next to nothing."
    return f"In this game your decisions cost about {counted(round(fmean(points)), 'point')} a hand."
