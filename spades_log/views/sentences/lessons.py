"""The plain facts behind a better choice. Each is said only where the cards prove it."""

from collections.abc import Iterator
from itertools import takewhile

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import Decision
from spades_log.game.bids import NIL
from spades_log.game.cards import SPADES, SUIT_NAMES, format_card, format_cards
from spades_log.game.position import Position, winning_play
from spades_log.game.scoring import Outcome, TrickCount, score_side
from spades_log.game.swaps import swap_limit
from spades_log.text import counted
from spades_log.views.sentences.labels import as_a_label

_ORDINALS = {3: "third", 5: "fifth", 7: "seventh", 10: "tenth"}


def lessons(decision: Decision, is_past: bool = True) -> Iterator[str]:
    """Unless it `is_past`, the decision's choice is only one that might be made."""
    knowledge, was = decision.knowledge, "was" if is_past else "is"
    if knowledge.decision == "bid":
        yield from _of_the_bid(decision, is_past)
    if knowledge.decision != "play":
        return
    chosen, better = str(decision.choice), str(decision.options[0].choice)
    yield from _of_the_trick(knowledge, chosen, better, is_past)
    # That the card which was played was top is a lesson only to someone who wants no trick.
    card, other = (chosen, better) if knowledge.position.has_standing_nil(knowledge.seat) else (better, chosen)
    if _is_top(knowledge, card) and not _is_top(knowledge, other):
        deck = knowledge.position.setup.deck
        highest = [each for each in knowledge.hand if deck.suit[each] == deck.suit[card]][-1]
        as_high = "" if highest == card else f", and {format_card(card)} {was} as good"
        yield f"{format_card(highest)} {was} the top {SUIT_NAMES[deck.suit[card]]}{as_high}."
    if is_past and _brings_a_penalty(decision, chosen) and not _brings_a_penalty(decision, better):
        limit, seating = knowledge.position.setup.rules.bag_limit, knowledge.position.setup.seating
        bag = f"{_ORDINALS[limit]} bag" if limit in _ORDINALS else f"bag number {limit}"
        yield f"That trick made {seating.side_names[knowledge.side]}'s {bag}."


def _of_the_bid(decision: Decision, is_past: bool) -> Iterator[str]:
    """Count the hand as a player would: its tricks, and which of them are sure."""
    knowledge, best = decision.knowledge, decision.options[0]
    if best.choice == 0:
        return
    held = {card for seat in knowledge.seats_seen for card in knowledge.position.held[seat]}
    spades = reversed(knowledge.position.setup.deck.of_suit[SPADES])
    # Partners' top spades may fall on one trick.
    tops = takewhile(
        lambda card: card in held or card in knowledge.discards, [] if knowledge.is_for_the_team else spades
    )
    sure = [card for card in tops if card in held]
    if decision.choice == 0 and sure and not swap_limit(knowledge.position.setup, NIL):
        yield f"The {format_card(sure[0])} {'had' if is_past else 'has'} to take a trick."
        return
    tricks = round(sum(best.prospects.won[seat] for seat in knowledge.seats_seen))
    if not tricks:
        yield "These cards seldom take a trick."
    elif int(best.choice) > int(decision.choice) or tricks < int(decision.choice):
        of_them = f", {len(sure)} of them sure: {format_cards(sure)}" if 1 < len(sure) <= tricks else ""
        yield f"Played for {best.choice}, these cards take about {counted(tricks, 'trick')}{of_them}."


def _of_the_trick(knowledge: Knowledge, chosen: str, better: str, is_past: bool) -> Iterator[str]:
    position, deck, seating = knowledge.position, knowledge.position.setup.deck, knowledge.position.setup.seating
    if not position.current_trick:
        return
    winning = winning_play(deck, position.current_trick)
    name, is_partner = seating.players[winning.seat], winning.seat == seating.partner(knowledge.seat)
    overtook, should_overtake = deck.beats(chosen, winning.card), deck.beats(better, winning.card)
    if overtook == should_overtake:
        return
    was, stays, needs, saves = (
        ("was", "would have stayed", "needed", "saved") if is_past else ("is", "stays", "needs", "would save")
    )
    if position.has_standing_nil(knowledge.seat) and overtook:
        yield f"{format_card(better)} {stays} under the {format_card(winning.card)}."
    elif position.has_standing_nil(winning.seat) and is_partner and should_overtake:
        yield f"Partner {name}'s Nil {was} winning the trick, and {needs} covering."
    elif position.has_standing_nil(winning.seat) and not is_partner and overtook:
        yield f"{as_a_label(name)}'s Nil {was} winning the trick, and {format_card(chosen)} {saves} it."
    elif is_partner and overtook:
        yield f"Partner {name} {was} already winning the trick."


def _is_top(knowledge: Knowledge, card: str) -> bool:
    """Whether the card would be winning the trick, and this player knew that no higher card of its suit was out."""
    position, deck = knowledge.position, knowledge.position.setup.deck
    if position.current_trick and not deck.beats(card, winning_play(deck, position.current_trick).card):
        return False
    of_suit = deck.of_suit[deck.suit[card]]
    seen = {*knowledge.hand, *knowledge.discards, *(played.card for played in position.plays)}
    higher = of_suit[of_suit.index(card) + 1 :]
    # Nobody needs telling that an ace is high.
    return bool(higher) and seen.issuperset(higher) and not set(knowledge.hand).issuperset(higher)


def _brings_a_penalty(decision: Decision, card: str) -> bool:
    """Whether this card, as the trick's last, brings a bag penalty."""
    knowledge = decision.knowledge

    def penalties(position: Position) -> int:
        outcome = Outcome.of(position, TrickCount.of(position.setup.seating, position.won), knowledge.side)
        return score_side(position.setup.rules, outcome, decision.standing.bags[knowledge.side]).penalties

    return penalties(knowledge.position.play(card)) > penalties(knowledge.position)
