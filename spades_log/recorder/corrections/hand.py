"""Corrections further back, in the table's words. Nobody counts events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import format_card
from spades_log.log.events import Adjust, Amend, Deal, GameEvent, Score, Tally
from spades_log.log.marks import CONFIRMED, NAMED, in_entry_of, with_mark
from spades_log.log.timeline import Timeline
from spades_log.messages.events import describe_dealer, describe_events
from spades_log.messages.repairs import describe_edit
from spades_log.recorder import commands
from spades_log.recorder.additions import bid_event, deal_event, pad_event, tally_event
from spades_log.recorder.corrections.dealer import with_another_dealer
from spades_log.recorder.corrections.row import edit_row
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import edits
from spades_log.repair.apply import HandEditor, Replacements
from spades_log.repair.own_card import mend_own_card
from spades_log.text import counted


def fix_hand(game: JudgedGame, fix: commands.Fix, confirmed: bool) -> tuple[list[Amend], str]:
    """The amendments that make a fix, and what they do in words."""
    hand = _hand_meant(game, fix.edit) if fix.hand is None else game.hand_numbered(fix.hand)
    _check_they_played(game, hand, fix.edit)
    game = game.during(hand.number)
    if isinstance(fix.edit, edits.CardEdit):
        replacements, change = _fix_cards(HandEditor(game, hand), fix.edit, confirmed)
    elif isinstance(fix.edit, edits.ReplaceOwnCard):
        replacements, change = _fix_own_card(game, hand, fix.edit)
    elif isinstance(fix.edit, commands.RowEdit):
        replacements, change = edit_row(game, hand, fix.edit)
    else:
        editor = _FigureEditor(game, hand)
        replacements, change = editor.replacements, editor.make(fix.edit)
    description = f"Hand {hand.number}: {change}."
    return amendments_for(game.timeline, replacements, description), description


def fix_pads(game: JudgedGame, fix: commands.FixPads) -> tuple[list[Amend], str]:
    replacements: Replacements = {}
    for number, totals in fix.totals.items():
        editor = _FigureEditor(game, game.hand_numbered(number))
        editor.make(commands.FixPad(commands.WritePad(totals, {})))
        replacements |= editor.replacements
    description = "The pad's totals are copied in."
    return amendments_for(game.timeline, replacements, description), description


def fix_dealer(game: JudgedGame, fix: commands.FixDealer) -> tuple[list[Amend], str]:
    hand = game.hand_numbered(len(game.hands) if fix.hand is None else fix.hand)
    dealer = game.seating.seat_named(fix.player)
    description = f"Hand {hand.number}: {describe_dealer(hand.seating, dealer)}"
    if dealer == hand.moves.dealer:
        raise SpadesError(f"{description} already.")
    replacements, moved = with_another_dealer(game, hand, dealer, fix.moves_follow_turns)
    if moved:
        description += f", which gives {counted(moved, 'move')} typed in turn to another player"
    return amendments_for(game.timeline, replacements, f"{description}."), f"{description}."


def pad_before_open_hand(game: JudgedGame, hand: JudgedHand, pad: commands.WritePad) -> list[Amend]:
    """The amendments that put these totals before the open hand.

    Totals typed after the next hand has begun are still the last hand's, with any points agreed since.
    """
    agreed = [adjustment.event_index for adjustment in hand.adjustments if not adjustment.event.is_about_the_bids]
    replacements: Replacements = {index: [] for index in agreed}
    replacements[hand.first_index] = [
        *(game.events[index] for index in agreed),
        pad_event(pad),
        game.events[hand.first_index],
    ]
    return amendments_for(game.timeline, replacements, "The pad's totals were typed after the next hand began.")


def adjust_earlier_hand(
    game: JudgedGame, hand: JudgedHand, adjustments: Sequence[Adjust], deal: range | None = None
) -> tuple[list[Amend], str]:
    """Put adjustments at the end of a hand, or of one of its deals that was thrown in."""
    last = (deal or hand.span)[-1]
    description = f"Hand {hand.number}: {describe_events(adjustments)}."
    if deal:
        description += " It goes with the deal that was thrown in, and so costs nothing."
    return amendments_for(game.timeline, {last: [game.events[last], *adjustments]}, description), description


def amendments_for(timeline: Timeline, replacements: Replacements, reason: str) -> list[Amend]:
    """Turn replacements into amendments. Each restates all that stands in its slot."""
    changed_slots = {timeline.slots[index] for index, new in replacements.items() if new != [timeline.events[index]]}
    if not changed_slots:
        raise SpadesError("That is what the score already says.")
    contents: dict[int, list[GameEvent]] = defaultdict(list)
    for index, slot in enumerate(timeline.slots):
        if slot in changed_slots:
            contents[slot] += replacements.get(index, [timeline.events[index]])
    return [Amend(slot, tuple(events), reason) for slot, events in contents.items()]


def _check_they_played(game: JudgedGame, hand: JudgedHand, edit: commands.Edit) -> None:
    named: list[str] = []
    if isinstance(edit, commands.FixBid):
        named = [edit.bidder]
    elif isinstance(edit, commands.FixTally):
        named = list(edit.counts)
    elif isinstance(edit, commands.HoldCards):
        named = [edit.player]
    for name in named:
        if name in game.seating.everyone and name not in (*hand.seating.players, *game.seating.side_names):
            in_place = hand.seating.players[game.seating.seat_named(name)]
            raise SpadesError(f"{name} did not play hand {hand.number}: {in_place} did.")


def _fix_cards(editor: HandEditor, edit: edits.CardEdit, confirmed: bool) -> tuple[Replacements, str]:
    """The replacements that make the edit, and what they do in words."""
    if isinstance(edit, edits.ReplaceCard) and edit.play.trick is None:
        wrong = edit.play.card
        if wrong in editor.hand.moves.holder and not editor.was_played(wrong):
            edit = edits.ReplaceHeldCard(wrong, edit.right)
    replacements, moved = editor.apply(edit)
    if confirmed and isinstance(edit, edits.ReplaceCard):
        index = editor.locate(edit)
        replacements[index] = [replace(card, meta=with_mark(card.meta, CONFIRMED)) for card in replacements[index]]
    description = describe_edit(edit)
    if moved:
        description += f", which moves {counted(moved, 'later card')} to another player"
    return replacements, description


def _fix_own_card(game: JudgedGame, hand: JudgedHand, edit: edits.ReplaceOwnCard) -> tuple[Replacements, str]:
    """The replacements that make the edit, and what they do in words that name only a card that was played."""
    mend = mend_own_card(game, hand, edit)
    if mend.play_edit is None:
        return mend.replacements, f"{edit.player}'s cards are corrected"
    in_the_play, description = _fix_cards(HandEditor(game, hand), mend.play_edit, confirmed=False)
    return in_the_play | mend.replacements, description


def _hand_meant(game: JudgedGame, edit: commands.Edit) -> JudgedHand:
    """The latest hand, unless it has not yet come to the thing that is to be corrected."""
    if not game.hands:
        raise SpadesError("No hand has begun, so there is nothing to fix.", hint="To take back a line, type: undo")
    if isinstance(edit, commands.FixPad):
        candidates = [hand for hand in game.hands if hand.pad] or [hand for hand in game.hands if hand.moves.over]
    elif isinstance(edit, commands.FixTally | commands.HoldCards):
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


class _FigureEditor:
    def __init__(self, game: JudgedGame, hand: JudgedHand) -> None:
        self._game = game
        self._hand = hand
        self._moves = hand.moves
        self._seating = game.seating
        self._events = game.events
        self.replacements: Replacements = {}

    def make(self, edit: commands.FixBid | commands.FixTally | commands.FixPad | commands.HoldCards) -> str:
        """Make the edit, and describe it."""
        match edit:
            case commands.FixBid(bidder, bid, took):
                description = self._bid(bidder, bid)
                return description + self._nil(bidder, took) if bid.is_nil else description
            case commands.FixTally(counts, replaces_last_trick):
                return self._tally(counts, replaces_last_trick)
            case commands.FixPad(pad):
                return self._pad(pad)
            case commands.HoldCards(cards, player):
                return self._holds(deal_event(self._game.setup, player, cards))

    def _holds(self, deal: Deal) -> str:
        """Enter a player's cards after the hand.

        They are not named in the reply, since everyone is told of a correction.
        """
        if not self._moves.over:
            raise SpadesError(f"Hand {self._hand.number} is not over.", hint="Type: NAME: holds as ks ...")
        if self._seating.seat_named(deal.player) in self._moves.holder.values():
            raise SpadesError(
                f"{deal.player}'s cards for hand {self._hand.number} are entered already.",
                hint="To correct one, see: help fix",
            )
        for card in (card for card in deal.cards if card in self._moves.holder):
            other = self._seating.players[self._moves.holder[card]]
            advice = f"Check yours, or correct {other}'s under hand {self._hand.number} in the sheet."
            raise SpadesError(f"{other} has entered the {format_card(card)} too. {advice}")
        self._insert_after(self._hand.span.start, deal)
        return f"{deal.player}'s cards are added, for the coach to judge"

    def _bid(self, bidder: str, bid: Bid) -> str:
        event = bid_event(self._seating, bidder, bid, {NAMED: True})
        bidder = event.bidder
        team = self._seating.team_named(bidder)
        bid_before: Sequence[int] = ()
        if team is None:
            seat, order = self._seating.seat_named(bidder), self._moves.bidding.order
            index = self._moves.bid_index.get(seat)
            if not bid.blind:
                bid_before = order[: order.index(seat)]
        else:
            index = self._moves.team_bid_index.get(team)
        if index is None:
            earlier_bids = [self._moves.bid_index[seat] for seat in bid_before if seat in self._moves.bid_index]
            self._insert_after(max(earlier_bids, default=self._hand.span.start), event)
        else:
            # It stays a bid that was typed in turn, or by name, as it was.
            self.replacements[index] = [replace(event, at=self._events[index].at, meta=self._events[index].meta)]
        return f"{bidder}'s bid becomes {format_bid(bid)}"

    def _nil(self, bidder: str, took: int | None) -> str:
        """Make the other edits that a new Nil needs.

        Only one may stand beside a team's bid, and its bidder's tricks are counted.
        """
        moves, seating, words = self._moves, self._seating, ""
        seat = seating.seat_named(seating.player_named(bidder))
        side, partner = seating.side_of[seat], seating.partner(seat)
        is_moved = side in moves.team_bid_index and partner in moves.bid_index
        if is_moved and partner is not None:
            index = moves.bid_index[partner]
            self.replacements[index] = self.replacements.get(index, [self._events[index]])[1:]
            words = f", and not {seating.players[partner]}'s"
        if took is None:
            return words
        if moves.final_count is None or moves.tally_index is None or not seating.partnered:
            raise SpadesError("Only a hand that was counted by teams needs the Nil's tricks.")
        counts = dict(zip(seating.side_names, moves.final_count.by_side, strict=True))
        for other, tricks in enumerate(moves.final_count.by_seat):
            if moves.bidding.is_nil(other) and tricks is not None and other != partner:
                counts[seating.players[other]] = tricks
        if took > counts[seating.side_names[side]]:
            raise SpadesError(f"{seating.side_names[side]} took only {counts[seating.side_names[side]]} together.")
        tally = Tally(counts | {seating.players[seat]: took})
        self.replacements[moves.tally_index] = [in_entry_of(self._events[moves.tally_index], tally)]
        return f"{words}, with {counted(took, 'trick')} taken"

    def _tally(self, typed: Mapping[str, int], replaces_last_trick: bool) -> str:
        moves, counts = self._moves, dict(typed)
        if moves.final_count and self._seating.partnered:
            # A team's corrected count leaves its Nil bidder's share as it was.
            for seat, tricks in enumerate(moves.final_count.by_seat):
                if moves.bidding.is_nil(seat) and tricks is not None:
                    counts.setdefault(self._seating.players[seat], tricks)
        tally = tally_event(self._game.setup, counts)
        if replaces_last_trick:
            *_, last_but_one, last = moves.trick_ends
            struck = [index for index in moves.card_indexes if last_but_one < index < last]
            self.replacements |= {index: [] for index in (*struck, moves.tally_index) if index is not None}
            self.replacements[last] = [tally]
        elif moves.tally_index is not None:
            # Sharing an entry with the bids is what marks a `row`.
            self.replacements[moves.tally_index] = [in_entry_of(self._events[moves.tally_index], tally)]
        elif moves.final_count:
            number = self._hand.number
            raise SpadesError(f"Hand {number} has no tally: its tricks count.", hint="To correct one, see: help fix")
        else:
            self._insert_after(self._hand.span[-1], tally)
        return f"the tricks become {_figures(tally.tricks)}"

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
            self.replacements[entry.event_index] = [Score(totals, points or None, bags or None)]
        return f"the pad reads {_figures(pad.totals)}"

    def _by_name(self, by_side: Mapping[int, int]) -> dict[str, int]:
        return {self._seating.side_names[side]: figure for side, figure in by_side.items()}

    def _insert_after(self, index: int, event: GameEvent) -> None:
        self.replacements[index] = [self._events[index], event]


def _figures(by_name: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in by_name.items())
