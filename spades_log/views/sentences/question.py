"""A position as it is put to someone who must choose: the few facts that a page and a terminal both show."""

from collections.abc import Iterator
from typing import NamedTuple

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import DROP, KEEP, Option, cost_of, grade_of
from spades_log.game.bids import format_bid, format_side_bids
from spades_log.game.cards import SUIT_NAMES, SUITS, format_card, format_cards
from spades_log.game.scoring import TrickCount
from spades_log.text import listed
from spades_log.views.sentences.coach import format_choice, verdict_on
from spades_log.views.sentences.labels import as_a_label

NO_QUESTIONS = "These rules leave no decision with one clearly best answer."
HOW_IT_IS_JUDGED = (
    "The coach plays each choice out on hundreds of deals that fit what you can see. "
    "A cost is what a choice loses on average against the others' score, with each bag at its share of the penalty."
)


class SeatFacts(NamedTuple):
    number: int
    name: str
    is_asked: bool
    is_partner: bool
    # Such as `bid 3` and `won 1`. Each is empty where there is nothing to say.
    bid: str
    won: str
    lacks: str
    # What it has played to this trick.
    card: str | None


def seats_in_turn(knowledge: Knowledge, is_yours: bool) -> list[SeatFacts]:
    """Everyone, in the order in which they bid, or play to this trick."""
    position, seating = knowledge.position, knowledge.position.setup.seating
    is_in_play, on_the_table, voids = knowledge.decision == "play", dict(position.current_trick), position.voids()
    seats = []
    for seat in seating.round_from(position.leader) if is_in_play else position.bidding.order:
        is_asked, bid = seat == knowledge.seat, position.bidding.by_seat[seat]
        lacks = [f"{SUIT_NAMES[suit]}s" for suit in voids[seat] if not is_asked]
        seats.append(
            SeatFacts(
                number=seat,
                name="You" if is_asked and is_yours else as_a_label(seating.players[seat]),
                is_asked=is_asked,
                is_partner=seat == seating.partner(knowledge.seat),
                bid=f"bid {format_bid(bid)}" if bid else "",
                won=f"won {position.won[seat]}" if is_in_play else "",
                lacks=f"no {listed(lacks, 'or')}" if lacks else "",
                card=on_the_table.get(seat),
            )
        )
    return seats


def teams_so_far(knowledge: Knowledge) -> Iterator[str]:
    """Each team's bids and tricks, the player's own first."""
    position, seating = knowledge.position, knowledge.position.setup.seating
    if not seating.partnered:
        return
    won = TrickCount.of(seating, position.won).by_side
    for side in (knowledge.side, *seating.other_sides(knowledge.side)):
        name, bids = as_a_label(seating.side_names[side]), format_side_bids(position.bidding, side)
        if position.bidding.bids_itself:
            yield f"{name} won {won[side]}"
        elif knowledge.decision == "play":
            yield f"{name} bid {bids}, won {won[side]}"
        elif position.bidding.by_team[side]:
            yield f"{name} bid {bids}"


def cards_gone(knowledge: Knowledge) -> dict[str, list[str]]:
    """By suit and from the top, the cards of finished tricks and the player's own discards."""
    position = knowledge.position
    gone = {card for trick in position.tricks for _, card in trick.plays}.union(knowledge.discards)
    of_suits = {suit: [card for card in position.setup.deck.of_suit[suit] if card in gone] for suit in SUITS}
    return {suit: cards[::-1] for suit, cards in reversed(of_suits.items()) if cards}


def heading_for_the_gone(knowledge: Knowledge) -> str:
    return "Gone" if knowledge.position.tricks else "Thrown away"


def cards_passed(knowledge: Knowledge) -> str:
    played = [card for _, card in knowledge.position.plays]
    passed = [card for card in knowledge.passed if card not in played]
    return f"Passed to partner: {format_cards(passed)}" if passed else ""


def moment_of(knowledge: Knowledge) -> str:
    size = knowledge.position.setup.hand_size
    if knowledge.decision == "draw":
        return f"Draw {len(knowledge.hand) + 1} of {size}"
    return f"Trick {knowledge.position.trick_number} of {size}" if knowledge.decision == "play" else "The bid"


def question_to(knowledge: Knowledge, is_yours: bool) -> str:
    if knowledge.turned_up:
        return f"Keep the {format_card(knowledge.turned_up)}, or drop it?"
    who = "do you" if is_yours else f"should {knowledge.player}"
    if knowledge.decision == "bid":
        return f"What {who} bid?"
    return f"Which card {who} {'play' if knowledge.position.current_trick else 'lead'}?"


def verdict_in_full(option: Option, best: Option) -> str:
    words, is_best = verdict_on(option, best)
    choice = {KEEP: "keeping it", DROP: "dropping it"}.get(str(option.choice), format_choice(option.choice))
    # Where a choice costs too little for a grade, it is not called wrong.
    return f"{'Right' if is_best else 'No' if grade_of(cost_of(option, best)) else 'Close'}: {choice} {words}."
