"""One hand: it sends each move to the part of the rules that judges it."""

from collections.abc import Iterable, Sequence

from spades_log.game.bidding import Bidding
from spades_log.game.cards import TRICKS, show_card
from spades_log.game.errors import SpadesError
from spades_log.game.events import Bid, Deal, Draw, Exchange, Play, Tally, TrickWon
from spades_log.game.findings import Clerk, Code
from spades_log.game.holdings import Holdings
from spades_log.game.rules import Rules
from spades_log.game.scoring import Nil, Outcome
from spades_log.game.seating import SIDES, Seating
from spades_log.game.tally import TrickCount, contradiction, count_of, read_tally
from spades_log.game.tricks import Tricks
from spades_log.game.words import listed


class Hand:
    def __init__(self, seating: Seating, rules: Rules, clerk: Clerk, dealer: int, totals: Sequence[int]) -> None:
        self.seating, self.rules, self.clerk, self.dealer = seating, rules, clerk, dealer
        self.number = clerk.hand
        self.opener = dealer if rules.dealer_first else seating.after(dealer)
        self.bidding = Bidding(seating, rules, clerk, self.opener, totals)
        self.holdings = Holdings(seating, rules, clerk, dealer)
        self.tricks = Tricks(self.holdings, self.opener)
        self.count: TrickCount | None = None
        self.over = False
        self.over_at: int | None = None
        self.tally_at: int | None = None
        self._deck = rules.deck.suit
        self._flagged_overrun = False

    def play(self, event: Play, at: int) -> None:
        seat = self.seating.seat[event.player]
        if event.card not in self._deck:
            self._check_cards([event.card])
        if self.over:
            self._overrun(seat, f"played {show_card(event.card)}", at)
            return
        if not self.bidding.closed:
            self._begin_play(at)
        tricks = self.tricks
        tricks.play(seat, event.card, at)
        if not tricks.table and len(tricks.done) == TRICKS:
            self._finish(count_of(tricks.won), at)

    def trick(self, event: TrickWon, at: int) -> None:
        seat = self.seating.seat[event.winner]
        if self.over:
            self._overrun(seat, "won a trick", at)
            return
        self._begin_play(at)
        self.tricks.won_unseen(seat, at)
        if len(self.tricks.done) == TRICKS:
            self._finish(count_of(self.tricks.won), at)

    def draw(self, event: Draw, at: int) -> None:
        seat = self.seating.seat[event.player]
        if event.kept not in self._deck or event.discarded not in self._deck:
            self._check_cards([event.kept, event.discarded])
        if self.over:
            self._overrun(seat, "drew", at)
        elif self.bidding.closed:
            self.holdings.bad_draw(seat, at, "drew after play began")
        elif self.seating.partnered:
            self.holdings.bad_draw(seat, at, "drew, but with four players the cards are dealt")
        else:
            self.holdings.draw(seat, event.kept, event.discarded, at)

    def deal(self, event: Deal, at: int) -> None:
        self._check_cards(event.cards)
        self.holdings.deal(self.seating.seat[event.player], event.cards, at)

    def exchange(self, event: Exchange, at: int) -> None:
        seat = self.seating.seat[event.player]
        self._check_cards(event.gave + event.got)
        objection = None
        if seat not in self.bidding.blind:
            objection = "swapped cards without a Blind Nil"
        elif self.bidding.closed:
            objection = "swapped cards after play began"
        self.tricks.hidden.drop_claims()
        self.holdings.exchange(seat, event.gave, event.got, objection, at)

    def bid(self, event: Bid, at: int) -> None:
        if event.side is not None and self.seating.partnered:
            self.bidding.team_bids_for(self.seating.side(event.side), event.bid, event.blind, at)
            return
        seat = self.seating.seat[event.player or event.side or ""]
        if self.over and seat not in self.bidding.waiting():
            self._overrun(seat, "bid", at)
            return
        draws = self.holdings.draws[seat]
        self.bidding.player_bids(seat, event.bid, event.blind, draws[0] if draws else None, at)

    def tally(self, event: Tally, at: int) -> None:
        count, problem = read_tally(self.seating, event.tricks)
        if self.over and self.over_at is None:
            self.clerk.flag(Code.OUT_OF_TURN, at, "This tally comes after the table ended the game. It is ignored.")
            return
        if self.tally_at is not None:
            if count and self.count and not problem and _agree(count, self.count):
                return
            message = "This second tally differs from the first, which stands."
            self.clerk.flag(Code.TALLY_MISMATCH, at, message, evidence=[self.tally_at])
            return
        self.tally_at = at
        self._begin_play(at)
        self.tricks.excuse_gaps()
        self.tricks.allow_for_one_missing()
        all_recorded = len(self.tricks.done) == TRICKS
        sure = self.tricks.done if all_recorded else self.tricks.done[: self.tricks.sure_tricks]
        if count and not problem:
            won = [sum(trick.winner == seat for trick in sure) for seat in self.seating.seats]
            problem = contradiction(self.seating, count, won)
        if not self.over:
            self._finish(count, at)
        if not problem and (unknown := self._nils_without_count()):
            problem = f"does not say how many tricks {listed(unknown)} took on Nil"
        if problem:
            counts = "The recorded tricks count." if all_recorded else "The hand is scored by the tally."
            if self.count is None or self._nils_without_count():
                counts = "The hand cannot be scored."
            self.clerk.flag(Code.TALLY_MISMATCH, at, f"The tally {problem}. {counts}")

    def count_so_far(self) -> TrickCount:
        return self.count or count_of(self.tricks.won)

    def outcome_so_far(self, side: int) -> Outcome:
        count, bidding = self.count_so_far(), self.bidding
        nil_seats = bidding.nil_seats(side) if 0 in bidding.bids else ()
        nils = [Nil(seat, seat in bidding.blind, count.by_seat[seat] or 0) for seat in nil_seats]
        return Outcome(bidding.contract(side) or 0, count.by_side[side], tuple(nils))

    def outcomes(self) -> list[Outcome] | None:
        """What each side bid and took, or None if the hand can't be scored."""
        if self.count is None or not self.bidding.complete or self._nils_without_count():
            return None
        return [self.outcome_so_far(side) for side in SIDES]

    def cards_played(self, seat: int) -> list[str]:
        return [card for trick in self.tricks.done for player, card, _ in trick.plays if player == seat]

    @property
    def detail(self) -> str:
        done = self.tricks.done
        if len(done) == TRICKS and sum([len(trick.plays) for trick in done]) == TRICKS * self.seating.size:
            return "full" if all(map(self.holdings.knows_hand, self.seating.seats)) else "cards"
        return "tricks" if done or self.tricks.table else "tally"

    @property
    def begun(self) -> bool:
        bidding, holdings = self.bidding, self.holdings
        return bool(
            bidding.closed or bidding.made_at or any(bidding.team_bids) or holdings.place or any(holdings.draws)
        )

    def _nils_without_count(self) -> list[str]:
        if not self.count or None not in (counts := self.count.by_seat):
            return []
        return [
            self.seating.players[s] for s, tricks in enumerate(counts) if tricks is None and self.bidding.bids[s] == 0
        ]

    def _begin_play(self, at: int) -> None:
        if not self.bidding.closed:
            self.bidding.close(at)
            self.tricks.hidden.allow_unrecorded_swaps(self.bidding.blind)

    def _finish(self, count: TrickCount | None, at: int) -> None:
        self.count, self.over, self.over_at = count, True, at

    def _overrun(self, seat: int, act: str, at: int) -> None:
        if not self._flagged_overrun:
            name = self.seating.players[seat]
            message = f"As recorded, {name} {act} after the hand was over. Moves after the hand are ignored."
            self.clerk.flag(Code.OUT_OF_TURN, at, message, player=name)
        self._flagged_overrun = True

    def _check_cards(self, cards: Iterable[str | None]) -> None:
        for card in cards:
            if card is not None and card not in self._deck:
                raise SpadesError(
                    f"{show_card(card)} is not in this game's deck. Check it, or the rules high_trumps and removed."
                )


def next_dealer(seating: Seating, last: Hand | None) -> int:
    return seating.after(last.dealer) if last else 0


def _agree(one: TrickCount, other: TrickCount) -> bool:
    seats = zip(one.by_seat, other.by_seat, strict=True)
    return list(one.by_side) == list(other.by_side) and all(a is None or b is None or a == b for a, b in seats)
