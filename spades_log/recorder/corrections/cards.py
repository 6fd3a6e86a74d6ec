"""Corrections to a hand's cards: from the table's words to the slip that they name."""

from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.game.cards import format_card, format_cards
from spades_log.log.events import Play, TrickWon
from spades_log.log.marks import CONFIRMED, with_mark
from spades_log.recorder import commands
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import edits as edits
from spades_log.repair.apply import Replacements, held_cards, mend
from spades_log.text import counted, fold, listed, plural


def fix_cards(game: JudgedGame, hand: JudgedHand, edit: commands.CardEdit, confirmed: bool) -> tuple[Replacements, str]:
    """The replacements that make the edit, and what they do in words."""
    slip, description = _SlipFinder(game, hand).named_by(edit)
    replacements, moved = mend(game, hand, slip)
    if confirmed and isinstance(slip, edits.WrongCard):
        replacements[slip.event_index] = [
            replace(card, meta=with_mark(card.meta, CONFIRMED)) for card in replacements[slip.event_index]
        ]
    if moved:
        description += f", which moves {counted(moved, 'later card')} to another player"
    return replacements, description


def _typed_again(edit: commands.PlayEdit) -> str:
    """The words of a card's fix, for a hint to put a place before."""
    match edit:
        case commands.FixCard(wrong, right):
            words = f"{wrong} {right}"
        case commands.InsertCards(cards, where, neighbour):
            words = f"insert {' '.join(cards)} {where} {neighbour}"
        case commands.InsertTrick(winner, where, neighbour):
            words = f"insert won {winner} {where} {neighbour}"
        case commands.ReverseCards(card, other):
            words = f"swap {card} {other}"
        case commands.FixPlayer(card, player):
            words = f"player {card} {player}"
        case commands.RemoveCard(card):
            words = f"remove {card}"
    return fold(words)


class _SlipFinder:
    def __init__(self, game: JudgedGame, hand: JudgedHand) -> None:
        self._game = game
        self._hand = hand
        self._moves = hand.moves
        self._seating = game.seating

    def named_by(self, edit: commands.CardEdit) -> tuple[edits.Slip, str]:
        match edit:
            case commands.FixCard(wrong, right, which):
                if which.trick is None and wrong in self._moves.holder and not self._plays_of(wrong, which):
                    return self._held_card(commands.FixHeldCard(wrong, right))
                slip = edits.WrongCard(self._one_play(wrong, edit), right)
                return slip, f"{format_card(wrong)} becomes {format_card(right)}"
            case commands.InsertCards(cards, where, neighbour):
                words = f"{format_cards(cards)} {plural(len(cards), 'goes', 'go')} in {where} {format_card(neighbour)}"
                return edits.CardsLeftOut(self._one_play(neighbour, edit), where, cards), words
            case commands.InsertTrick(winner, where, neighbour):
                trick = edits.TrickLeftOut(self._one_play(neighbour, edit), where, self._seating.seat_named(winner))
                return trick, f"a trick to {winner} goes in {where} {format_card(neighbour)}"
            case commands.ReverseCards():
                return self._reversed(edit)
            case commands.FixPlayer(card, player):
                words = f"{format_card(card)} is {player}'s"
                return edits.WrongPlayer(self._one_play(card, edit), self._seating.seat_named(player)), words
            case commands.RemoveCard(card):
                return edits.CardTooMany(self._one_play(card, edit)), f"{format_card(card)} comes out"
            case commands.FixHeldCard():
                return self._held_card(edit)
            case commands.FixWinner(number, winner):
                return self._winner(number, winner)

    def _plays_of(self, card: str, which: commands.Which) -> list[tuple[int, Play]]:
        plays = []
        for index in self._hand.span:
            event = self._game.events[index]
            if isinstance(event, Play) and event.card == card and which.trick in (None, self._moves.trick_of(index)):
                player = self._seating.players[self._seating.seat_named(event.player)]
                if which.player in (None, player):
                    plays.append((index, event))
        return plays

    def _one_play(self, card: str, edit: commands.PlayEdit) -> int:
        plays, trick_of = self._plays_of(card, edit.which), self._moves.trick_of
        if not plays:
            raise SpadesError(self._not_played(card, edit.which, _typed_again(edit)))
        if len(plays) > 1 and edit.which.trick is None:
            is_one_trick = len({trick_of(index) for index, _ in plays}) == 1
            places = [
                f"trick {trick_of(index)}" + (f" {fold(play.player)}" if is_one_trick else "") for index, play in plays
            ]
            hand = "" if self._hand is self._game.hands[-1] else f"hand {self._hand.number} "
            choices = [f"fix {hand}{place} {_typed_again(edit)}" for place in dict.fromkeys(places)]
            raise SpadesError(f"{format_card(card)} was played twice. Say which: {listed(choices, 'or')}")
        index, _ = plays[-1]
        return index

    def _not_played(self, card: str, which: commands.Which, typed: str) -> str:
        message = f"{format_card(card)} was not played in hand {self._hand.number}"
        if which.trick is not None:
            by = f", by {which.player}" if which.player else ""
            return f"{message}, trick {which.trick}{by}."
        for hand in reversed(self._game.hands):
            if any(played.card == card for played in hand.moves.position.plays):
                return f"{message}. For hand {hand.number}, type: fix hand {hand.number} {typed}"
        return f"{message}."

    def _reversed(self, edit: commands.ReverseCards) -> tuple[edits.Slip, str]:
        """A trick's number picks among plays of the first card, and the other is then the nearest."""
        if edit.card == edit.other:
            raise SpadesError("That is the same card twice. Name the two cards that are the wrong way round.")
        index = self._one_play(edit.card, edit)
        other_indexes = [other_index for other_index, _ in self._plays_of(edit.other, commands.Which())]
        if not other_indexes:
            raise SpadesError(self._not_played(edit.other, commands.Which(), _typed_again(edit)))
        nearest = min(other_indexes, key=lambda other_index: abs(other_index - index))
        words = f"{format_card(edit.card)} and {format_card(edit.other)} change places"
        return edits.WrongWayRound(min(index, nearest), max(index, nearest)), words

    def _winner(self, trick: int, winner: str) -> tuple[edits.Slip, str]:
        finished = len(self._moves.trick_ends)
        if not 1 <= trick <= finished:
            raise SpadesError(
                f"Hand {self._hand.number} has {counted(finished, 'finished trick')}, so no trick {trick}."
            )
        index = self._moves.trick_ends[trick - 1]
        if not isinstance(self._game.events[index], TrickWon):
            raise SpadesError(
                "That trick's cards are recorded, and they decide it. After fix, type the wrong card and the right one."
            )
        return edits.WrongWinner(index, self._seating.seat_named(winner)), f"{winner} won trick {trick}"

    def _held_card(self, edit: commands.FixHeldCard) -> tuple[edits.Slip, str]:
        places = [index for index in self._hand.span if edit.wrong in held_cards(self._game.events[index])]
        if not places:
            raise SpadesError(f"That card was not drawn, dealt or swapped in hand {self._hand.number}.")
        slip = edits.WrongHeldCard(places[-1 if edit.last else 0], edit.wrong, edit.right)
        return slip, "a card that was drawn, dealt or swapped is corrected"
