"""A hand's events with one edit made. `fix` writes them, and the search for repairs tries them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.log.events import Deal, Draw, Exchange, GameEvent, Play, TrickWon
from spades_log.log.marks import CONFIRMED, NAMED, in_entry_of, row_on, with_mark, with_row, without_mark
from spades_log.referee.judge import follow_turns
from spades_log.referee.results import HandStart, JudgedGame, JudgedHand
from spades_log.repair import edits
from spades_log.repair.notation import format_fix
from spades_log.text import counted, listed

# For an event's index in the timeline, whatever takes its place.
Replacements = dict[int, list[GameEvent]]

# The player of a card that is put in or moved, until the turns are worked out.
WHOEVER_IS_ON_TURN = ""


class HandEditor:
    """Finds the event that an edit names, and makes the edit. The game itself never changes."""

    def __init__(self, game: JudgedGame, hand: JudgedHand) -> None:
        self.game, self.hand = game.during(hand.number), hand
        # By card, each play of it in full, by its index.
        self._plays: dict[str, dict[int, edits.PlayRef]] = defaultdict(dict)
        for index in hand.span:
            event = game.events[index]
            if isinstance(event, Play):
                player = hand.seating.player_named(event.player)
                self._plays[event.card][index] = edits.PlayRef(event.card, hand.moves.trick_of(index), player)

    @cached_property
    def in_turn(self) -> set[int]:
        return cards_in_turn(self.game, self.hand)

    def was_played(self, card: str) -> bool:
        return bool(self._plays[card])

    def ref_to(self, index: int) -> edits.PlayRef:
        """The fewest words that pick the play at this index from any others of the same card."""
        card = self._play_at(index).card
        play = self._plays[card][index]
        twins = [twin for other_index, twin in self._plays[card].items() if other_index != index]
        if not twins:
            return edits.PlayRef(card)
        if all(twin.trick != play.trick for twin in twins):
            return edits.PlayRef(card, play.trick)
        return play

    def locate(self, edit: edits.CardEdit) -> int:
        """The index of the event that the edit changes, or puts something beside."""
        if isinstance(edit, edits.ReplaceHeldCard):
            return self._locate_held_card(edit)
        if isinstance(edit, edits.ReplaceWinner):
            return self._locate_winner(edit.trick)
        if isinstance(edit, edits.ReverseCards) and edit.play.card == edit.other:
            raise SpadesError("That is the same card twice. Name the two cards that are the wrong way round.")
        return self._locate_play(edit)

    def apply(self, edit: edits.CardEdit) -> tuple[Replacements, int]:
        """The replacements that make the edit, and how many other cards they give to another player."""
        replacements = self.replacements_in_place(edit)
        if isinstance(edit, edits.ReplaceHeldCard):
            return replacements, 0
        moved = reassign_cards(self.game, self.hand.span, self.hand.start, self.in_turn, replacements)
        return replacements, moved

    def events_after(self, edit: edits.CardEdit) -> list[GameEvent]:
        """The hand's events, once the edit is made."""
        replacements, _ = self.apply(edit)
        return with_replacements(self.game.events, self.hand.span, replacements)

    def replacements_in_place(self, edit: edits.CardEdit) -> Replacements:
        """The replacements at just the edit's own place, before any card is given to another player."""
        replacements = self._replacements(edit, self.locate(edit))
        cards = self.hand.moves.card_indexes
        if self.game.setup.opening_card and cards and min(replacements) <= cards[0]:
            self._name_opening_leader(replacements)
        return replacements

    def _play_at(self, index: int) -> Play:
        play = self.game.events[index]
        assert isinstance(play, Play)
        return play

    def _locate_play(self, edit: edits.PlayEdit) -> int:
        card, trick, player = edit.play
        plays = self._plays[card]
        found = [
            index for index, play in plays.items() if trick in (None, play.trick) and player in (None, play.player)
        ]
        if not found:
            raise self._not_played(edit.play, edit)
        if len(found) > 1 and trick is None:
            raise self._played_twice([plays[index] for index in found], edit)
        return found[-1]

    def _not_played(self, play: edits.PlayRef, edit: edits.PlayEdit) -> SpadesError:
        message = f"{format_card(play.card)} was not played in hand {self.hand.number}"
        if play.trick is not None:
            by = f", by {play.player}" if play.player else ""
            return SpadesError(f"{message}, trick {play.trick}{by}.")
        for hand in reversed(self.game.hands):
            if any(played.card == play.card for played in hand.moves.position.plays):
                return SpadesError(f"{message}. For hand {hand.number}: fix hand {hand.number} {format_fix(edit)}")
        return SpadesError(f"{message}.")

    def _played_twice(self, plays: Sequence[edits.PlayRef], edit: edits.PlayEdit) -> SpadesError:
        if len({play.trick for play in plays}) > 1:
            plays = [play._replace(player=None) for play in plays]
        hand = "" if self.hand is self.game.hands[-1] else f"hand {self.hand.number} "
        choices = [f"fix {hand}{format_fix(replace(edit, play=play))}" for play in dict.fromkeys(plays)]
        return SpadesError(f"{format_card(edit.play.card)} was played twice. Say which: {listed(choices, 'or')}")

    def _locate_other(self, edit: edits.ReverseCards, index: int) -> int:
        if not self.was_played(edit.other):
            raise self._not_played(edits.PlayRef(edit.other), edit)
        return min(self._plays[edit.other], key=lambda other_index: abs(other_index - index))

    def _locate_winner(self, trick: int) -> int:
        trick_ends = self.hand.moves.trick_ends
        if not 1 <= trick <= len(trick_ends):
            finished = counted(len(trick_ends), "finished trick")
            raise SpadesError(f"Hand {self.hand.number} has {finished}, so no trick {trick}.")
        index = trick_ends[trick - 1]
        if not isinstance(self.game.events[index], TrickWon):
            raise SpadesError(
                "That trick's cards are recorded, and they decide it. After fix come the wrong card and the right one."
            )
        return index

    def _locate_held_card(self, edit: edits.ReplaceHeldCard) -> int:
        found = [index for index in self.hand.span if edit.wrong in held_cards(self.game.events[index])]
        if not found:
            raise SpadesError(f"That card was not drawn, dealt or swapped in hand {self.hand.number}.")
        return found[-1] if edit.last else found[0]

    def _replacements(self, edit: edits.CardEdit, index: int) -> Replacements:
        if isinstance(edit, edits.ReplaceHeldCard):
            return {index: [with_held_card(self.game.events[index], edit.wrong, edit.right)]}
        if isinstance(edit, edits.ReplaceWinner):
            return {index: [TrickWon(edit.winner)]}
        play = self._play_at(index)
        match edit:
            case edits.ReplaceCard():
                return {index: [Play(play.player, edit.right, at=play.at, meta=without_mark(play.meta, CONFIRMED))]}
            case edits.ReassignCard():
                return {index: [replace(play, player=edit.player, meta=with_mark(play.meta, NAMED))]}
            case edits.RemoveCard():
                return {index: []}
            case edits.ReverseCards():
                other_index = self._locate_other(edit, index)
                other = self._play_at(other_index)
                return {index: [_in_place_of(play, other.card)], other_index: [_in_place_of(other, play.card)]}
            case edits.InsertCards():
                missed: list[GameEvent] = [_in_place_of(play, card) for card in edit.cards]
            case edits.InsertTrick():
                missed = [in_entry_of(play, TrickWon(edit.winner))]
        return {index: [play, *missed] if edit.where == "after" else [*missed, play]}

    def _name_opening_leader(self, replacements: Replacements) -> None:
        """Where the lowest club leads, no turn says who had it. Count back from the first card that has a name."""
        seating, events = self.game.seating, with_replacements(self.game.events, self.hand.span, replacements)
        plays = [event for event in events if isinstance(event, Play)]
        named = [(place, play) for place, play in enumerate(plays) if play.player != WHOEVER_IS_ON_TURN]
        if not named or named[0][0] == 0:
            return
        cards_before, play = named[0]
        leader = seating.round_from(seating.seat_named(play.player))[-cards_before % seating.size]
        for in_place in replacements.values():
            if in_place and in_place[0] is plays[0]:
                in_place[0] = replace(plays[0], player=seating.players[leader])


def with_replacements(events: Sequence[GameEvent], span: range, replacements: Replacements) -> list[GameEvent]:
    return [event for index in span for event in replacements.get(index, [events[index]])]


def cards_in_turn(game: JudgedGame, hand: JudgedHand) -> set[int]:
    """The cards that are recorded under the name of whoever's turn it was. The recorder hands them out so."""
    checker, in_turn = follow_turns(hand.start), set()
    for index in hand.span:
        event = game.events[index]
        if isinstance(event, Play) and game.seating.seat_named(event.player) == checker.turn:
            in_turn.add(index)
        checker.take(event, index)
    return in_turn


def goes_by_turn(card: Play, index: int, events: Sequence[GameEvent], in_turn: set[int]) -> bool:
    """Whether a card that stands at `index` after a correction belongs to whoever's turn it then is."""
    recorded = events[index]
    keeps_its_name = isinstance(recorded, Play) and recorded.player == card.player
    return card.player == WHOEVER_IS_ON_TURN or (index in in_turn and keeps_its_name)


def reassign_cards(
    game: JudgedGame, span: range, start: HandStart, in_turn: set[int], replacements: Replacements
) -> int:
    """Add to `replacements` those cards of `in_turn` that now fall on another player's turn, and count them."""
    seating, checker, moved = start.setup.seating, follow_turns(start), 0
    for index in span:
        edited = []
        for event in replacements.get(index, [game.events[index]]):
            if isinstance(event, Play) and goes_by_turn(event, index, game.events, in_turn):
                if event.player == WHOEVER_IS_ON_TURN:
                    event = replace(event, player=seating.players[checker.turn])
                elif not checker.anyone_may_lead and seating.seat_named(event.player) != checker.turn:
                    event = replace(event, player=seating.players[checker.turn])
                    moved += 1
            checker.take(event, index)
            edited.append(event)
        replacements[index] = edited
    return moved


def held_cards(event: GameEvent) -> list[str]:
    """The cards that a draw, a deal or a swap names."""
    match event:
        case Draw():
            return [card for card in (event.kept, event.discarded) if card]
        case Deal():
            return list(event.cards)
        case Exchange():
            return [*event.gave, *event.got]
    return []


def with_held_card(event: GameEvent, wrong: str, right: str) -> GameEvent:
    cards = held_cards(event)
    cards[cards.index(wrong)] = right
    if isinstance(event, Deal):
        row = [right if card == wrong else card for card in row_on(event)]
        return with_row(replace(event, cards=tuple(cards)), row)
    if isinstance(event, Exchange):
        return replace(event, gave=tuple(cards[: len(event.gave)]), got=tuple(cards[len(event.gave) :]))
    assert isinstance(event, Draw)
    return replace(event, kept=right) if event.kept == wrong else replace(event, discarded=right)


def _in_place_of(play: Play, card: str) -> Play:
    """Another card, as if it had been typed in turn along with this one."""
    return in_entry_of(play, Play(WHOEVER_IS_ON_TURN, card))
