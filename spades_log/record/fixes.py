"""Corrections further back, in the table's words. Nobody counts events."""

from collections import defaultdict
from dataclasses import replace

from spades_log.game.bidding import show_bid
from spades_log.game.cards import show_card
from spades_log.game.errors import SpadesError
from spades_log.game.events import Amend, Bid, Deal, Draw, Exchange, GameEvent, NewHand, Play, Score, Tally, TrickWon
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.referee import Referee
from spades_log.game.words import counted
from spades_log.record.figures import completed_tally, typed_counts, typed_pad
from spades_log.record.typed import Words, names_at

FIX_WORDS = ("hand", "trick", "bid", "tally", "pad", "insert", "remove", "draw")


class Correction:
    """An edit of the game as it stands. `edits` maps an event's index to whatever takes its place."""

    def __init__(self, record: GameRecord, hand: HandRecord) -> None:
        self.record, self.hand, self.seating, self.events = record, hand, record.seating, record.timeline.events
        self.edits: dict[int, list[GameEvent]] = {}
        self.trick: int | None = None

    def amendments(self, reason: str) -> list[Amend]:
        """An amendment restates its slot's whole list."""
        slots = self.record.timeline.slots
        touched = {slots[at] for at, new in self.edits.items() if new != [self.events[at]]}
        lists: dict[int, list[GameEvent]] = defaultdict(list)
        for at, event in enumerate(self.events):
            if slots[at] in touched:
                lists[slots[at]] += self.edits.get(at, [event])
        if not lists:
            raise SpadesError("That is what the log already says.")
        return [Amend(slot, tuple(events), reason) for slot, events in lists.items()]

    def read(self, words: Words) -> str:
        """Make the edits that the words ask for, and describe them."""
        if words.take("trick"):
            self.trick = words.number("a trick's number")
        readers = {
            "bid": self._bid,
            "tally": self._tally,
            "pad": self._pad,
            "won": self._won,
            "insert": self._insert,
            "remove": self._remove,
            "draw": self._held_card,
        }
        return readers.get(words.take(*readers) or "", self._card)(words)

    def _find(self, *kinds: type) -> list[int]:
        return [at for at in self.hand.span if isinstance(self.events[at], kinds)]

    def _plays_of(self, card: str) -> list[int]:
        ends = [-1, *(trick.ended_at for trick in self.hand.hand.tricks.done)]
        return [
            at
            for at in self.hand.span
            if isinstance(event := self.events[at], Play) and event.card == card
            if self.trick in (None, sum(end < at for end in ends))
        ]

    def _one_play(self, card: str) -> tuple[int, Play]:
        found = self._plays_of(card)
        if not found:
            raise SpadesError(
                f"{show_card(card)} was not played in hand {self.hand.number}"
                + (f", trick {self.trick}." if self.trick else ". For another hand, start with: fix hand 3")
            )
        if len(found) > 1 and self.trick is None:
            raise SpadesError(f"{show_card(card)} was played twice. Say which, starting with: fix trick 4")
        play = self.events[found[-1]]
        assert isinstance(play, Play)
        return found[-1], play

    def _card(self, words: Words) -> str:
        if not (old := words.maybe_card()):
            raise SpadesError("Type the wrong card and the right one (fix 2h qh), or fix bid, tally, pad or insert.")
        if not self._plays_of(old) and self.trick is None and old in self.hand.hand.holdings.place:
            words.left.insert(0, old)
            return self._held_card(words)
        (at, play), new = self._one_play(old), words.card()
        self.edits[at] = [replace(play, card=new)]
        return f"{show_card(old)} becomes {show_card(new)}{self._hand_back(at)}"

    def _insert(self, words: Words) -> str:
        new, where = words.card(), words.take("after", "before")
        if where is None:
            raise words.expected("after or before, as in: fix insert qh after 5h")
        at, play = self._one_play(words.card())
        missed = Play("", new)
        self.edits[at] = [play, missed] if where == "after" else [missed, play]
        return f"{show_card(new)} goes in {where} {show_card(play.card)}{self._hand_back(at)}"

    def _remove(self, words: Words) -> str:
        at, play = self._one_play(words.card())
        self.edits[at] = []
        return f"{show_card(play.card)} comes out{self._hand_back(at)}"

    def _won(self, words: Words) -> str:
        done = self.hand.hand.tricks.done
        if self.trick is None or not 1 <= self.trick <= len(done):
            raise SpadesError("Name a finished trick, as in: fix trick 4 won ann")
        at, winner = done[self.trick - 1].ended_at, words.name(names_at(self.seating, teams=False))
        if not isinstance(self.events[at], TrickWon):
            raise SpadesError("That trick's cards are recorded, and they decide it. Correct a card: fix 2h qh")
        self.edits[at] = [TrickWon(winner)]
        return f"{winner} won trick {self.trick}{self._hand_back(at)}"

    def _hand_back(self, first: int) -> str:
        """Give each later card to the player whose turn it now is. One recorded out of turn keeps its name."""
        timeline = self.record.timeline
        old, new = (Referee(timeline.up_to(first), self.record.what_if) for _ in range(2))
        moved = 0
        for at in range(first, self.hand.span.stop):
            was = self.events[at]
            in_turn = isinstance(was, Play) and self.seating.seat[was.player] == old.open_hand().tricks.turn
            old.apply(was)
            self.edits[at] = list(self.edits.get(at, [was]))
            for place, event in enumerate(self.edits[at]):
                turn = new.open_hand().tricks.turn
                if isinstance(event, Play) and (
                    not event.player or (in_turn and self.seating.seat[event.player] != turn)
                ):
                    moved += bool(event.player)
                    self.edits[at][place] = replace(event, player=self.seating.players[turn])
                new.apply(self.edits[at][place])
        return f", which moves {counted(moved, 'later card')} to another player" if moved else ""

    def _held_card(self, words: Words) -> str:
        old, new = words.card(), words.card()

        def swapped(cards: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(new if card == old else card for card in cards)

        for at in self._find(Draw, Deal, Exchange):
            match event := self.events[at]:
                case Draw() if old in (event.kept, event.discarded):
                    self.edits[at] = [replace(event, kept=new) if event.kept == old else replace(event, discarded=new)]
                case Deal() if old in event.cards:
                    self.edits[at] = [replace(event, cards=swapped(event.cards))]
                case Exchange() if old in event.gave + event.got:
                    self.edits[at] = [replace(event, gave=swapped(event.gave), got=swapped(event.got))]
            if self.edits:
                return "a card that was drawn, dealt or swapped is corrected"
        raise SpadesError(f"That card was not drawn, dealt or swapped in hand {self.hand.number}.")

    def _bid(self, words: Words) -> str:
        name, (bid, blind) = words.name(names_at(self.seating)), words.bid()
        team, bidding = self.seating.team(name), self.hand.hand.bidding
        new = Bid(player=name, bid=bid, blind=blind) if team is None else Bid(side=name, bid=bid, blind=blind)
        at = bidding.made_at.get(self.seating.seat[name]) if team is None else bidding.team_at.get(team)
        if at is not None:
            self.edits[at] = [new]
        else:
            order = self.seating.round_from(bidding.opener)
            earlier = order[: order.index(self.seating.seat[name])] if team is None and not blind else []
            at = max([self.hand.span.start, *(bidding.made_at.get(seat, 0) for seat in earlier)])
            self.edits[at] = [self.events[at], new]
        return f"{name}'s bid becomes {show_bid(bid, blind)}"

    def _tally(self, words: Words) -> str:
        counts, hand = typed_counts(words, self.seating), self.hand.hand
        if hand.count:
            # A team's corrected count leaves its Nil bidder's share as it was.
            for seat, tricks in enumerate(hand.count.by_seat):
                if self.seating.partnered and hand.bidding.bids[seat] == 0 and tricks is not None:
                    counts.setdefault(self.seating.players[seat], tricks)
        tally = Tally(completed_tally(counts, self.seating))
        if hand.tally_at is not None:
            self.edits[hand.tally_at] = [tally]
        elif hand.count:
            raise SpadesError(f"Hand {hand.number} has no tally: its tricks count. Fix a card, or: fix trick 4 won ann")
        else:
            last = self.hand.span[-1]
            self.edits[last] = [self.events[last], tally]
        return "the tally becomes " + ", ".join(f"{name} {tricks}" for name, tricks in tally.tricks.items())

    def _pad(self, words: Words) -> str:
        new, sides = typed_pad(words, self.seating), self.seating.sides
        if self.hand.pad:
            entry = self.hand.pad[-1]
            totals, points, bags = (
                {sides[side]: figure for side, figure in figures.items()}
                for figures in (entry.totals, entry.points, entry.bags)
            )
            self.edits[entry.at] = [Score(totals | (new.totals or {}), points or None, bags | (new.bags or {}) or None)]
        else:
            last = self.hand.span[-1]
            self.edits[last] = [self.events[last], new]
        return "the pad reads " + ", ".join(f"{side} {total}" for side, total in (new.totals or {}).items())


def starts_a_fix(text: str) -> bool:
    words = Words(text)
    return words.next in ("fix", "undo", *FIX_WORDS) or words.maybe_card() is not None


def fix(record: GameRecord, words: Words) -> tuple[list[Amend], str]:
    """The amendments for what follows the word `fix`, and what they do."""
    number = words.number("a hand's number") if words.take("hand") else len(record.hands)
    correction = Correction(record, record.hand_required(number))
    description = f"Hand {number}: {correction.read(words)}."
    words.finish()
    return correction.amendments(description), description


def pad_before_open_hand(record: GameRecord, pad: Score) -> list[Amend]:
    """Totals typed after the next hand has begun are still the last hand's, with any points agreed since."""
    hand, events = record.hands[-1], record.timeline.events
    correction = Correction(record, hand)
    agreed = [a.at for a in hand.adjustments if not a.event.tricks and not a.event.set]
    # The hand may have been thrown in and begun again, so this is its first `hand` event.
    after_last = record.hands[-2].span.stop if record.hands[1:] else 0
    start = next(at for at in range(after_last, len(events)) if isinstance(events[at], NewHand))
    correction.edits = {at: [] for at in agreed} | {start: [*(events[at] for at in agreed), pad, events[start]]}
    return correction.amendments("The pad's totals were typed after the next hand began.")
