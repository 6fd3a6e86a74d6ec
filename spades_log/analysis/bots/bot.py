"""A player who follows the rules of thumb, in whichever seat it is asked."""

from collections.abc import Sequence
from typing import cast

from spades_log.analysis.bits import layout_of
from spades_log.analysis.bots.play_policy import PlayContext, PlayPolicy, tricks_wanted
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.results import DROP, KEEP, Choice
from spades_log.analysis.play.turn import LOOK, Answer, Turn
from spades_log.game.bids import SUICIDE_BID
from spades_log.game.position import Position, winning_play
from spades_log.game.setup import Setup


class Bot:
    def __init__(self, setup: Setup, caution: float = 0) -> None:
        """`caution` is how far below the usual the bot bids: a cautious one collects bags."""
        self._caution = caution
        self._setup = setup
        self._layout = layout_of(setup.deck)
        self._strength = Strength(setup, self._layout)
        self._policy = PlayPolicy(setup, self._layout)

    def __call__(self, turn: Turn) -> Answer:
        match turn.question:
            case "play":
                return self.play(turn)
            case "draw":
                return self.draw(turn, for_nil=self._draws_for_nil(turn))
            case "bid":
                return self.bid(turn)
            case "blind":
                return LOOK
            case "give" | "give back":
                return self.swap(turn)

    def draw(self, turn: Turn, for_nil: bool) -> Choice:
        return KEEP if self._is_a_keeper(turn.knowledge.turned_up or "", for_nil) else DROP

    def bid(self, turn: Turn) -> int:
        seen, seat, side = turn.knowledge.position, turn.knowledge.seat, turn.knowledge.side
        rules, hand = self._setup.rules, self._layout.of(seen.held[seat])
        numbers, may_bid_nil = [int(tricks) for tricks in turn.choices if tricks], 0 in turn.choices
        if not numbers or (may_bid_nil and not seen.bidding.nil_seats(side) and self._strength.bids_nil(hand)):
            return 0
        earlier = [bid.tricks for bid in seen.bidding.by_seat if bid and not bid.blind]
        usual = max(1, min(self._setup.hand_size, round(self._strength.usual_bid(hand, earlier) - self._caution)))
        if rules.bidding == "suicide" and may_bid_nil and usual < SUICIDE_BID:
            return 0
        # A partner who has yet to bid may bid Nil, and leave this bid as the whole contract.
        bids_so_far = [seen.bidding.by_seat[member] for member in self._setup.seating.members[side]]
        wanted = max(usual, rules.min_bid - sum(bid.tricks for bid in bids_so_far if bid))
        return min(numbers, key=lambda tricks: abs(tricks - wanted))

    def swap(self, turn: Turn) -> tuple[str, ...]:
        """A Nil gives its highest cards, and its partner the lowest."""
        assert turn.swap_sizes is not None
        most, lowest_first = turn.swap_sizes[-1], self._layout.cards_in(self._layout.of(turn.knowledge.hand))
        if turn.question == "give back":
            return tuple(lowest_first[:most])
        highest = lowest_first[-most:]
        if self._setup.seating.partnered:
            return tuple(highest)
        # What comes from the discards may be worse than a safe card.
        return tuple([card for card in highest if not self._is_a_keeper(card, for_nil=True)] or highest[-1:])

    def play(self, turn: Turn) -> Choice:
        if len(turn.choices) == 1:
            return turn.choices[0]
        seen, seat = turn.knowledge.position, turn.knowledge.seat
        layout, seating, won = self._layout, self._setup.seating, seen.won
        order, hand = seating.round_from(seen.leader), layout.of(seen.held[seat])
        best = winning_play(self._setup.deck, seen.current_trick) if seen.current_trick else None
        nil_seats = list(filter(seen.bidding.is_nil, order))
        nils = [each in nil_seats and not won[each] for each in order] if nil_seats else []
        context = PlayContext(
            place=len(seen.current_trick),
            hand=hand,
            legal=layout.of(cast("Sequence[str]", turn.choices)),
            unseen=layout.everything ^ hand ^ layout.of([card for _, card in seen.plays]),
            led_suit=layout.suit[seen.owed_suits] if best else 0,
            best=layout.bit[best.card] if best else 0,
            best_place=order.index(best.seat) if best else 0,
            wanted=tricks_wanted(seen, self._needs(seen, won, nil_seats), seen.tricks_left)[seating.side_of[seat]],
            nils=nils if any(nils) else [],
        )
        card: int = self._policy.card(context)
        return layout.cards[card.bit_length() - 1]

    def _draws_for_nil(self, turn: Turn) -> bool:
        seen, seat = turn.knowledge.position, turn.knowledge.seat
        return bool(self._strength.draws_for_nil(seen.bidding, seat, self._layout.of(seen.held[seat])))

    def _is_a_keeper(self, card: str, for_nil: bool) -> bool:
        keepers = self._strength.kept_for_nil if for_nil else self._strength.kept_for_tricks
        return bool(self._layout.bit[card] & keepers)

    def _needs(self, seen: Position, won: tuple[int, ...], nil_seats: Sequence[int]) -> list[int]:
        seating = self._setup.seating
        needs = [seen.bidding.contract(side) or 0 for side in seating.sides]
        for seat, side in enumerate(seating.side_of):
            if seat not in nil_seats or self._setup.rules.nil_helps:
                needs[side] -= won[seat]
        return needs
