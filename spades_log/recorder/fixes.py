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
from spades_log.game.words import counted, fold, listed
from spades_log.recorder import commands
from spades_log.recorder.additions import bid_event, pad_event, tally_event
from spades_log.recorder.turns import NAMED, WHOEVER_IS_ON_TURN, Replacements, hand_cards_back, with_another_dealer
from spades_log.referee.judged import JudgedGame, JudgedHand
from spades_log.referee.narration import describe_dealer


def fix_hand(game: JudgedGame, fix: commands.Fix) -> tuple[list[Amend], str]:
    """The amendments that make a fix, and what they do in words."""
    hand = _hand_meant(game, fix.edit) if fix.hand is None else game.hand_numbered(fix.hand)
    editor = _HandEditor(game, hand)
    description = f"Hand {hand.number}: {editor.make(fix.edit)}."
    return amendments_for(game.timeline, editor.replacements, description), description


def fix_dealer(game: JudgedGame, fix: commands.FixDealer) -> tuple[list[Amend], str]:
    hand, dealer = (
        game.hand_numbered(len(game.hands) if fix.hand is None else fix.hand),
        game.seating.seat_named(fix.player),
    )
    description = f"Hand {hand.number}: {describe_dealer(game.seating, dealer)}"
    if dealer == hand.moves.dealer:
        raise SpadesError(f"{description} already.")
    replacements, moved = with_another_dealer(game, hand, dealer)
    if moved:
        description += f", which gives {counted(moved, 'move')} typed in turn to another player"
    return amendments_for(game.timeline, replacements, f"{description}."), f"{description}."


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


def _hand_meant(game: JudgedGame, edit: commands.Edit) -> JudgedHand:
    """The latest hand, unless it has not yet come to the thing that is to be corrected."""
    if not game.hands:
        raise SpadesError("No hand has begun, so there is nothing to fix. To take back a line, type: undo")
    if isinstance(edit, commands.FixPad):
        candidates = [hand for hand in game.hands if hand.pad] or [hand for hand in game.hands if hand.moves.over]
    elif isinstance(edit, commands.FixTally):
        candidates = [hand for hand in game.hands if hand.moves.over]
    elif isinstance(edit, commands.FixBid):
        candidates = [hand for hand in game.hands if hand.moves.play_began or _has_bid(game, hand, edit.bidder)]
    else:
        candidates = []
    return (candidates or game.hands)[-1]


def _has_bid(game: JudgedGame, hand: JudgedHand, bidder: str) -> bool:
    team = game.seating.team_named(bidder)
    seats = [game.seating.seat_named(bidder)] if team is None else game.seating.members[team]
    return any(hand.moves.bidding.bid_for(seat) for seat in seats)


def _typed_again(edit: commands.FixCard | commands.InsertCard | commands.RemoveCard) -> str:
    """The words of a card's fix, for a hint to put a place before."""
    match edit:
        case commands.FixCard(wrong, right):
            return f"{wrong} {right}".lower()
        case commands.InsertCard(card, where, neighbour):
            return f"insert {card} {where} {neighbour}".lower()
        case commands.RemoveCard(card):
            return f"remove {card}".lower()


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
            case commands.FixCard():
                return self._card(edit)
            case commands.InsertCard(card, where, neighbour):
                at, play = self._one_play(neighbour, edit)
                missed = Play(WHOEVER_IS_ON_TURN, card, at=play.at)
                self.replacements[at] = [play, missed] if where == "after" else [missed, play]
                return f"{format_card(card)} goes in {where} {format_card(neighbour)}{self._hand_back()}"
            case commands.RemoveCard(card):
                at, _ = self._one_play(card, edit)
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

    def _plays_of(self, card: str, which: commands.Which) -> list[tuple[int, Play]]:
        plays = []
        for at in self._hand.span:
            event = self._events[at]
            if isinstance(event, Play) and event.card == card and which.trick in (None, self._trick_of(at)):
                player = self._seating.players[self._seating.seat_named(event.player)]
                if which.player in (None, player):
                    plays.append((at, event))
        return plays

    def _one_play(
        self, card: str, edit: commands.FixCard | commands.InsertCard | commands.RemoveCard
    ) -> tuple[int, Play]:
        plays = self._plays_of(card, edit.which)
        if not plays:
            raise SpadesError(self._not_played(card, edit.which, _typed_again(edit)))
        if len(plays) > 1 and edit.which.trick is None:
            is_one_trick = len({self._trick_of(at) for at, _ in plays}) == 1
            places = [
                f"trick {self._trick_of(at)}" + (f" {fold(play.player)}" if is_one_trick else "") for at, play in plays
            ]
            hand = "" if self._hand is self._game.hands[-1] else f"hand {self._hand.number} "
            choices = [f"fix {hand}{place} {_typed_again(edit)}" for place in dict.fromkeys(places)]
            raise SpadesError(f"{format_card(card)} was played twice. Say which: {listed(choices, 'or')}")
        return plays[-1]

    def _not_played(self, card: str, which: commands.Which, typed: str) -> str:
        message = f"{format_card(card)} was not played in hand {self._hand.number}"
        if which.trick is not None:
            by = f", by {which.player}" if which.player else ""
            return f"{message}, trick {which.trick}{by}."
        for hand in reversed(self._game.hands):
            if any(played.card == card for played in hand.moves.position.plays):
                return f"{message}. For hand {hand.number}, type: fix hand {hand.number} {typed}"
        return f"{message}."

    def _card(self, edit: commands.FixCard) -> str:
        wrong, right, which = edit
        if which.trick is None and wrong in self._moves.holder and not self._plays_of(wrong, which):
            return self._held_card(wrong, right)
        at, play = self._one_play(wrong, edit)
        self.replacements[at] = [replace(play, card=right)]
        return f"{format_card(wrong)} becomes {format_card(right)}{self._hand_back()}"

    def _winner(self, trick: int, winner: str) -> str:
        finished = len(self._moves.trick_ends)
        if not 1 <= trick <= finished:
            raise SpadesError(
                f"Hand {self._hand.number} has {counted(finished, 'finished trick')}, so no trick {trick}."
            )
        at = self._moves.trick_ends[trick - 1]
        if not isinstance(self._events[at], TrickWon):
            raise SpadesError(
                "That trick's cards are recorded, and they decide it. After fix, type the wrong card and the right one."
            )
        self.replacements[at] = [TrickWon(winner)]
        return f"{winner} won trick {trick}{self._hand_back()}"

    def _hand_back(self) -> str:
        moved = hand_cards_back(self._game, self._hand, self.replacements)
        return f", which moves {counted(moved, 'later card')} to another player" if moved else ""

    def _held_card(self, wrong: str, right: str) -> str:
        for at in self._hand.span:
            if fixed := _with_held_card(self._events[at], wrong, right):
                self.replacements[at] = [fixed]
                return "a card that was drawn, dealt or swapped is corrected"
        raise SpadesError(f"That card was not drawn, dealt or swapped in hand {self._hand.number}.")

    def _bid(self, bidder: str, bid: Bid) -> str:
        event = bid_event(self._seating, bidder, bid, NAMED)
        bidder = event.bidder
        team = self._seating.team_named(bidder)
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
            # It stays a bid that was typed in turn, or by name, as it was.
            self.replacements[at] = [replace(event, at=self._events[at].at, meta=self._events[at].meta)]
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
            # Its time is what marks a `row`.
            self.replacements[moves.tally_at] = [replace(tally, at=self._events[moves.tally_at].at)]
        elif moves.final_count:
            number = self._hand.number
            raise SpadesError(f"Hand {number} has no tally: its tricks count. To correct one, see: help fix")
        else:
            self._insert_after(self._hand.span[-1], tally)
        return f"the tally becomes {_figures(tally.tricks)}"

    def _pad(self, pad: commands.WritePad) -> str:
        if not self._moves.over:
            raise SpadesError(f"Hand {self._hand.number} is not finished, so the pad has no total for it yet.")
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
