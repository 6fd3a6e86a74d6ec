"""Mending a card that a player entered as their own, wherever it stands: in the draw or deal, a swap, and the play."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.game.position import TrickCard
from spades_log.game.seating import Seating
from spades_log.log.events import Deal, Draw, Exchange
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import edits
from spades_log.repair.apply import Replacements, held_cards, with_held_card


class Swapped(NamedTuple):
    """A swap, as it went for one player. A Nil's partner gets what the Nil gives."""

    left: Sequence[str]
    came: Sequence[str]


class OwnCardMend(NamedTuple):
    # To the draws, the deal and the swaps.
    replacements: Replacements
    # If the card that leaves the hand was played, the card that takes its place was the one played.
    play_edit: edits.ReplaceCard | None


def swapped_by(seat: int, swap: Exchange, seating: Seating) -> Swapped:
    nil_seat = seating.seat_named(swap.player)
    if seat == nil_seat:
        return Swapped(swap.gave, swap.got)
    return Swapped(swap.got, swap.gave) if seat == seating.partner(nil_seat) else Swapped((), ())


def mend_own_card(game: JudgedGame, hand: JudgedHand, edit: edits.ReplaceOwnCard) -> OwnCardMend:
    """Work out what `edit` changes. It raises SpadesError if the player entered no such card."""
    seat, wrong, right = game.seating.seat_named(edit.player), edit.wrong, edit.right
    replacements = (
        _draw_turned_round(game, hand, seat, {wrong, right})
        or _other_card_swapped(game, hand, seat, wrong, right)
        or _other_card_swapped(game, hand, seat, right, wrong)
    )
    if replacements and hand.moves.holder.get(right) == seat:
        leaves, comes = right, wrong
    else:
        leaves, comes = wrong, right
    replacements = replacements or _misread(game, hand, seat, wrong, right)
    if not replacements:
        raise SpadesError(f"The {format_card(wrong)} is not among the cards that you entered for {edit.player}.")
    if hand.moves.holder.get(leaves) != seat or leaves not in hand.moves.position.cards_played_by(seat):
        return OwnCardMend(replacements, None)
    index = hand.moves.card_indexes[hand.moves.position.plays.index(TrickCard(seat, leaves))]
    play = edits.PlayRef(leaves, hand.moves.trick_of(index), hand.seating.players[seat])
    return OwnCardMend(replacements, edits.ReplaceCard(play, comes))


def _draw_turned_round(game: JudgedGame, hand: JudgedHand, seat: int, cards: set[str]) -> Replacements:
    """If these are one draw's two cards, keep the other. The card that was turned up first stays the first."""
    for index in hand.moves.draw_indexes[seat]:
        draw = game.events[index]
        if isinstance(draw, Draw) and {draw.kept, draw.discarded} == cards:
            turned = replace(draw, kept=draw.discarded, discarded=draw.kept)
            if draw.took:
                turned = replace(turned, took="second" if draw.took == "first" else "first")
            return {index: [turned]}
    return {}


def _other_card_swapped(game: JudgedGame, hand: JudgedHand, seat: int, given: str, held: str) -> Replacements:
    """If the player gave the one card and holds the other, give the other."""
    if hand.moves.holder.get(held) != seat:
        return {}
    return {
        index: [with_held_card(swap, given, held)]
        for index, swap in _swaps(game, hand).items()
        if given in swapped_by(seat, swap, game.seating).left
    }


def _misread(game: JudgedGame, hand: JudgedHand, seat: int, wrong: str, right: str) -> Replacements:
    """Put `right` where `wrong` came into the hand, and in any swap by which it left."""
    swaps = {index: swapped_by(seat, swap, game.seating) for index, swap in _swaps(game, hand).items()}
    indexes = [index for index, swapped in swaps.items() if wrong in swapped.came]
    if not indexes:
        entered = [
            index
            for index in hand.span
            if isinstance(event := game.events[index], Draw | Deal)
            and game.seating.seat_named(event.player) == seat
            and wrong in held_cards(event)
        ]
        # A card that was drawn twice is mended once, but a deal goes with the draws that it repeats.
        draws = [index for index in entered if isinstance(game.events[index], Draw)]
        indexes = [index for index in entered if index not in draws[:-1]]
        indexes += [index for index, swapped in swaps.items() if wrong in swapped.left]
    return {index: [with_held_card(game.events[index], wrong, right)] for index in indexes}


def _swaps(game: JudgedGame, hand: JudgedHand) -> dict[int, Exchange]:
    return {index: event for index in hand.span if isinstance(event := game.events[index], Exchange)}
