"""Corrections further back, in the table's words. Nobody counts events."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import format_card
from spades_log.game.errors import SpadesError
from spades_log.game.events import Amend, Deal, Draw, Exchange, GameEvent, Play, Score, TrickWon
from spades_log.game.timeline import Timeline
from spades_log.game.words import counted
from spades_log.recorder import commands
from spades_log.recorder.additions import bid_event, pad_event, tally_event
from spades_log.referee.judged import JudgedGame, JudgedHand
from spades_log.referee.moves import MoveChecker

# For an event's index in the timeline, whatever takes its place.
Replacements = dict[int, list[GameEvent]]

# The player of an inserted card, until the turns are worked out.
_WHOEVER_IS_ON_TURN = ""


def fix_hand(game: JudgedGame, fix: commands.Fix) -> tuple[list[Amend], str]:
    """The amendments that make a fix, and what they do in words."""
    hand = game.hand_numbered(len(game.hands) if fix.hand is None else fix.hand)
    editor = _HandEditor(game, hand)
    description = f"Hand {hand.number}: {editor.make(fix.edit)}."
    return amendments_for(game.timeline, editor.replacements, description), description


def pad_before_open_hand(game: JudgedGame, hand: JudgedHand, pad: commands.WritePad) -> list[Amend]:
    """Totals typed after the next hand has begun are still the last hand's, with any points agreed since."""
    agreed = [
        adjustment.at for adjustment in hand.adjustments if not adjustment.event.tricks and not adjustment.event.set
    ]
    replacements: Replacements = {at: [] for at in agreed}
    replacements[hand.first_at] = [*(game.events[at] for at in agreed), pad_event(pad), game.events[hand.first_at]]
    return amendments_for(game.timeline, replacements, "The pad's totals were typed after the next hand began.")


def amendments_for(timeline: Timeline, replacements: Replacements, reason: str) -> list[Amend]:
    """An amendment restates all that stands in its slot."""
    changed_slots = {timeline.slots[at] for at, new in replacements.items() if new != [timeline.events[at]]}
    if not changed_slots:
        raise SpadesError("That is what the log already says.")
    contents: dict[int, list[GameEvent]] = defaultdict(list)
    for at, slot in enumerate(timeline.slots):
        if slot in changed_slots:
            contents[slot] += replacements.get(at, [timeline.events[at]])
    return [Amend(slot, tuple(events), reason) for slot, events in contents.items()]


class _HandEditor:
    def __init__(self, game: JudgedGame, hand: JudgedHand) -> None:
        self._game = game
        self._hand = hand
        self._moves = hand.moves
        self._seating = game.seating
        self._events = game.events
        self.replacements: Replacements = {}

    def make(self, edit: commands.Edit) -> str:
        """Make the edit, and describe it."""
        match edit:
            case commands.FixCard(wrong, right, trick):
                return self._card(wrong, right, trick)
            case commands.InsertCard(card, where, neighbour, trick):
                at, play = self._one_play(neighbour, trick)
                missed = Play(_WHOEVER_IS_ON_TURN, card)
                self.replacements[at] = [play, missed] if where == "after" else [missed, play]
                return f"{format_card(card)} goes in {where} {format_card(neighbour)}{self._hand_back()}"
            case commands.RemoveCard(card, trick):
                at, _ = self._one_play(card, trick)
                self.replacements[at] = []
                return f"{format_card(card)} comes out{self._hand_back()}"
            case commands.FixHeldCard(wrong, right):
                return self._held_card(wrong, right)
            case commands.FixWinner(trick, player):
                return self._winner(trick, player)
            case commands.FixBid(bidder, bid):
                return self._bid(bidder, bid)
            case commands.FixTally(counts):
                return self._tally(counts)
            case commands.FixPad(pad):
                return self._pad(pad)

    def _trick_of(self, at: int) -> int:
        return bisect_left(self._moves.trick_ends, at) + 1

    def _plays_of(self, card: str, trick: int | None) -> list[tuple[int, Play]]:
        plays = []
        for at in self._hand.span:
            event = self._events[at]
            if isinstance(event, Play) and event.card == card and trick in (None, self._trick_of(at)):
                plays.append((at, event))
        return plays

    def _one_play(self, card: str, trick: int | None) -> tuple[int, Play]:
        plays, not_played = (
            self._plays_of(card, trick),
            f"{format_card(card)} was not played in hand {self._hand.number}",
        )
        if not plays and trick is not None:
            raise SpadesError(f"{not_played}, trick {trick}.")
        if not plays:
            raise SpadesError(f"{not_played}. For another hand, start with: fix hand 3")
        if len(plays) > 1 and trick is None:
            raise SpadesError(f"{format_card(card)} was played twice. Say which, starting with: fix trick 4")
        return plays[-1]

    def _card(self, wrong: str, right: str, trick: int | None) -> str:
        if trick is None and wrong in self._moves.holder and not self._plays_of(wrong, trick):
            return self._held_card(wrong, right)
        at, play = self._one_play(wrong, trick)
        self.replacements[at] = [replace(play, card=right)]
        return f"{format_card(wrong)} becomes {format_card(right)}{self._hand_back()}"

    def _winner(self, trick: int, winner: str) -> str:
        if not 1 <= trick <= len(self._moves.trick_ends):
            raise SpadesError("Name a finished trick, as in: fix trick 4 won ann")
        at = self._moves.trick_ends[trick - 1]
        if not isinstance(self._events[at], TrickWon):
            raise SpadesError("That trick's cards are recorded, and they decide it. Correct a card: fix 2h qh")
        self.replacements[at] = [TrickWon(winner)]
        return f"{winner} won trick {trick}{self._hand_back()}"

    def _hand_back(self) -> str:
        """Give each later card to the player whose turn it now is. One recorded out of turn keeps its name."""
        as_it_was, as_fixed = MoveChecker(self._hand.start), MoveChecker(self._hand.start)
        moved = 0
        for at in self._hand.span:
            was = self._events[at]
            was_in_turn = isinstance(was, Play) and self._seating.seat_named(was.player) == as_it_was.turn
            as_it_was.take(was, at)
            fixed = []
            for event in self.replacements.get(at, [was]):
                if isinstance(event, Play):
                    on_turn = self._seating.players[as_fixed.turn]
                    if event.player == _WHOEVER_IS_ON_TURN:
                        event = replace(event, player=on_turn)
                    elif was_in_turn and self._seating.seat_named(event.player) != as_fixed.turn:
                        event = replace(event, player=on_turn)
                        moved += 1
                as_fixed.take(event, at)
                fixed.append(event)
            self.replacements[at] = fixed
        return f", which moves {counted(moved, 'later card')} to another player" if moved else ""

    def _held_card(self, wrong: str, right: str) -> str:
        for at in self._hand.span:
            if fixed := _with_held_card(self._events[at], wrong, right):
                self.replacements[at] = [fixed]
                return "a card that was drawn, dealt or swapped is corrected"
        raise SpadesError(f"That card was not drawn, dealt or swapped in hand {self._hand.number}.")

    def _bid(self, bidder: str, bid: Bid) -> str:
        event, team = bid_event(self._seating, bidder, bid), self._seating.team_named(bidder)
        bid_before: Sequence[int] = ()
        if team is None:
            seat, order = self._seating.seat_named(bidder), self._moves.bidding.order
            at = self._moves.bid_at.get(seat)
            if not bid.blind:
                bid_before = order[: order.index(seat)]
        else:
            at = self._moves.team_bid_at.get(team)
        if at is None:
            earlier_bids = [self._moves.bid_at[seat] for seat in bid_before if seat in self._moves.bid_at]
            self._insert_after(max(earlier_bids, default=self._hand.span.start), event)
        else:
            self.replacements[at] = [event]
        return f"{bidder}'s bid becomes {format_bid(bid)}"

    def _tally(self, typed: Mapping[str, int]) -> str:
        moves, counts = self._moves, dict(typed)
        if moves.final_count and self._seating.partnered:
            # A team's corrected count leaves its Nil bidder's share as it was.
            for seat, tricks in enumerate(moves.final_count.by_seat):
                if moves.bidding.is_nil(seat) and tricks is not None:
                    counts.setdefault(self._seating.players[seat], tricks)
        tally = tally_event(self._game.setup, counts)
        if moves.tally_at is not None:
            self.replacements[moves.tally_at] = [tally]
        elif moves.final_count:
            number = self._hand.number
            raise SpadesError(f"Hand {number} has no tally: its tricks count. Fix a card, or: fix trick 4 won ann")
        else:
            self._insert_after(self._hand.span[-1], tally)
        return f"the tally becomes {_figures(tally.tricks)}"

    def _pad(self, pad: commands.WritePad) -> str:
        if not self._hand.pad:
            self._insert_after(self._hand.span[-1], pad_event(pad))
        else:
            entry = self._hand.pad[-1]
            totals, points, bags = (self._by_name(figures) for figures in (entry.totals, entry.points, entry.bags))
            totals.update(pad.totals)
            bags.update(pad.bags)
            self.replacements[entry.at] = [Score(totals, points or None, bags or None)]
        return f"the pad reads {_figures(pad.totals)}"

    def _by_name(self, by_side: Mapping[int, int]) -> dict[str, int]:
        return {self._seating.side_names[side]: figure for side, figure in by_side.items()}

    def _insert_after(self, at: int, event: GameEvent) -> None:
        self.replacements[at] = [self._events[at], event]


def _with_held_card(event: GameEvent, wrong: str, right: str) -> GameEvent | None:
    """The draw, deal or swap with that card corrected, or None if the event has no such card."""

    def corrected(cards: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(right if card == wrong else card for card in cards)

    match event:
        case Draw() if event.kept == wrong:
            return replace(event, kept=right)
        case Draw() if event.discarded == wrong:
            return replace(event, discarded=right)
        case Deal() if wrong in event.cards:
            return replace(event, cards=corrected(event.cards))
        case Exchange() if wrong in event.gave + event.got:
            return replace(event, gave=corrected(event.gave), got=corrected(event.got))
    return None


def _figures(by_name: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in by_name.items())
