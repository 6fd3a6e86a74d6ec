"""The state of one hand. A position never changes: each move gives the next."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spades_log.game.bids import BLIND_NIL, Bid, Bidding, is_tied_to_spades, objection_to_team_bid
from spades_log.game.cards import JOKERS, SIDE_SUITS, SPADES, STANDARD_CARDS, SUITS, Deck
from spades_log.game.seating import replaced
from spades_log.game.setup import Setup
from spades_log.game.variants import PARTNERS


class TrickCard(NamedTuple):
    seat: int
    card: str


# A season has millions of plays, and only these few hundred different ones.
_PLAYED = [{card: TrickCard(seat, card) for card in STANDARD_CARDS + JOKERS} for seat in range(PARTNERS.size)]


class Trick(NamedTuple):
    """A finished trick. It has fewer cards than players if some went unseen."""

    plays: tuple[TrickCard, ...]
    leader: int
    winner: int


class Position(NamedTuple):
    """A hand at one moment: its bids, its tricks and who holds what.

    Cards that nobody has told us about are a normal state: `held` has only those that are known.
    """

    setup: Setup
    bidding: Bidding
    held: tuple[tuple[str, ...], ...]
    tricks: tuple[Trick, ...]
    # The trick in progress: its cards, whose lead it was, and the seats that have still to play, in turn.
    current_trick: tuple[TrickCard, ...]
    leader: int
    to_play: tuple[int, ...]
    # Spades may be led: they are broken, may have been broken unseen, or need no breaking.
    spades_open: bool

    @classmethod
    def start(cls, setup: Setup, dealer: int, hand: int = 1) -> "Position":
        seating, opener = setup.seating, setup.opener(dealer)
        return cls(
            setup=setup,
            bidding=Bidding.opened_by(seating, opener, setup.rules.bids_itself(hand)),
            held=((),) * seating.size,
            tricks=(),
            current_trick=(),
            leader=opener,
            to_play=seating.round_from(opener),
            spades_open=not setup.rules.break_spades,
        )

    @property
    def turn(self) -> int:
        """Who plays the next card."""
        return self.to_play[0]

    @property
    def to_move(self) -> int:
        """Who bids next, or once the bids are in, plays next."""
        waiting = self.bidding.waiting
        return waiting[0] if waiting else self.turn

    @property
    def trick_number(self) -> int:
        """The trick in progress, counted from 1."""
        return len(self.tricks) + 1

    @property
    def tricks_left(self) -> int:
        return self.setup.hand_size - len(self.tricks)

    @property
    def won(self) -> tuple[int, ...]:
        """Each seat's tricks."""
        winners = [trick.winner for trick in self.tricks]
        return tuple(map(winners.count, self.setup.seating.seats))

    @property
    def plays(self) -> list[TrickCard]:
        """Every card seen so far, in order."""
        plays: list[TrickCard] = []
        for trick in self.tricks:
            plays += trick.plays
        plays += self.current_trick
        return plays

    @property
    def spades_broken(self) -> bool:
        return any(self.setup.deck.suit[card] == SPADES for _, card in self.plays)

    @property
    def owed_suits(self) -> str:
        """The suits that the next card must come from, if its player has any of them."""
        return _owed_suits(self.setup.deck, self.current_trick, self.spades_open)

    @property
    def card_due(self) -> str | None:
        """The one card that must come next, whoever holds it."""
        if self.tricks or self.current_trick:
            return None
        return self.setup.opening_card

    def void_shown_by(self, card: str) -> str:
        """The suits that whoever plays this card next claims to be out of, by not following or by leading a spade."""
        owed = self.owed_suits
        return "" if self.setup.deck.suit[card] in owed else owed

    def voids(self) -> list[str]:
        """By seat, the suits that each has shown to be out of, by not following or by leading a spade too soon."""
        deck, voids = self.setup.deck, [set[str]() for _ in self.held]
        spades_open = not self.setup.rules.break_spades
        for plays in (*(trick.plays for trick in self.tricks), self.current_trick):
            for place, (seat, card) in enumerate(plays):
                owed = _owed_suits(deck, plays[:place], spades_open)
                if deck.suit[card] not in owed:
                    voids[seat].update(owed)
                spades_open = spades_open or deck.suit[card] == SPADES
        return ["".join(suit for suit in SUITS if suit in of_seat) for of_seat in voids]

    def has_standing_nil(self, seat: int) -> bool:
        """Whether this player bid Nil, and has taken no trick yet."""
        return self.bidding.is_nil(seat) and not self.won[seat]

    def cards_played_by(self, seat: int) -> list[str]:
        return [card for player, card in self.plays if player == seat]

    def legal_bids(self, seat: int) -> list[Bid]:
        """What this player may bid, having seen their cards, as far as those are known."""
        rules, every_bid = self.setup.rules, map(Bid, range(self.setup.hand_size + 1))
        spades = self.setup.spades_possible(self.held[seat])
        allowed = [bid for bid in every_bid if not self.bidding.objection_to(rules, seat, bid)]
        if rules.bidding == "suicide":
            # The partner must then bid Nil, so a number is the whole contract.
            allowed = [bid for bid in allowed if bid.is_nil or bid.tricks >= rules.min_bid]
        return [bid for bid in allowed if bid.tricks in spades or not is_tied_to_spades(rules, bid)]

    def legal_team_bids(self, side: int) -> list[Bid]:
        """What a team may bid as one, with all its cards known. A partner's Nil stands beside that."""
        setup, every_bid = self.setup, map(Bid, range(self.setup.hand_size + 1))
        bidders = [seat for seat in setup.seating.members[side] if not self.bidding.is_nil(seat)]
        spades = sum(setup.spades_possible(self.held[seat]).start for seat in bidders)
        allowed = [bid for bid in every_bid if not objection_to_team_bid(setup.rules, bid)]
        return [bid for bid in allowed if bid.tricks == spades or not is_tied_to_spades(setup.rules, bid)]

    def legal_blind_bids(self, seat: int, behind: int) -> list[Bid]:
        """What this player may bid before looking, when trailing by `behind`. With partners, a number is the team's."""
        rules, bidding, seating = self.setup.rules, self.bidding, self.setup.seating
        if seat not in bidding.waiting:
            return []
        nil = [] if bidding.objection_to(rules, seat, BLIND_NIL, behind) else [BLIND_NIL]
        # In Suicide a team's number leaves no turn in which to bid its Nil.
        if not rules.blind_bid or rules.bidding == "suicide":
            return nil
        numbers = [Bid(tricks, blind=True) for tricks in range(1, self.setup.hand_size + 1)]
        if seating.partnered:
            return nil + [bid for bid in numbers if not objection_to_team_bid(rules, bid, behind)]
        return nil + [bid for bid in numbers if not bidding.objection_to(rules, seat, bid, behind)]

    def legal_plays(self) -> list[str]:
        """What the player on turn may play, of the cards that they are known to hold."""
        held = self.held[self.turn]
        if due := self.card_due:
            return [due] if due in held else []
        owed, suit = self.owed_suits, self.setup.deck.suit
        return [card for card in held if suit[card] in owed] or list(held)

    def seen_by(self, *seats: int) -> "Position":
        """The position without the cards that these players can't see."""
        held: list[tuple[str, ...]] = [()] * len(self.held)
        for seat in seats:
            held[seat] = self.held[seat]
        return self._with_held(tuple(held))

    def _with_held(self, held: tuple[tuple[str, ...], ...]) -> "Position":
        # Every turn of a played game comes here, and `_replace` takes three times as long.
        setup, bidding, _, tricks, current_trick, leader, to_play, spades_open = self
        return Position(setup, bidding, held, tricks, current_trick, leader, to_play, spades_open)

    def with_bidding(self, bidding: Bidding) -> "Position":
        return self._replace(bidding=bidding)

    def with_cards(self, seat: int, cards: Iterable[str]) -> "Position":
        position = self._with_held(replaced(self.held, seat, tuple(cards)))
        if self.setup.rules.club_lead and self.card_due in position.held[seat]:
            return position.with_leader(seat)
        return position

    def with_leader(self, seat: int) -> "Position":
        """The trick in progress, begun afresh by this seat."""
        return self._replace(current_trick=(), leader=seat, to_play=self.setup.seating.round_from(seat))

    def with_spades_open(self) -> "Position":
        """The position with spades free to be led, since a card went unseen that may have been a spade."""
        return self._replace(spades_open=True)

    def swap(self, seat: int, gave: Sequence[str], got: Sequence[str]) -> "Position":
        """A Nil's exchange: with the partner, or if there is none, with the discards."""
        after = self.with_cards(seat, _exchanged(self.held[seat], gave, got))
        partner = self.setup.seating.partner(seat)
        if partner is None:
            return after
        return after.with_cards(partner, _exchanged(self.held[partner], got, gave))

    def play(self, card: str, seat: int | None = None) -> "Position":
        """The position after a card, by default from the player on turn.

        The card lies as it was played, legal or not. `seat` may be anyone who has still to play to this trick.
        """
        position = self
        if seat is not None and seat != self.to_play[0]:
            others = [other for other in self.setup.seating.round_from(seat)[1:] if other in self.to_play]
            position = self._replace(to_play=(seat, *others))
        return position.play_in_turn((card,)).position

    def play_in_turn(self, cards: Iterable[str]) -> "Run":
        """Any number of cards, each from whoever's turn it is."""
        setup, bidding, held, tricks, current_trick, leader, to_play, spades_open = self
        deck = setup.deck
        plays: list[TrickCard] = []
        voids = {}
        for card in cards:
            seat, to_play, suit = to_play[0], to_play[1:], deck.suit[card]
            owed = _owed_suits(deck, current_trick, spades_open)
            if suit not in owed:
                voids[len(plays)] = owed
            if suit == SPADES:
                spades_open = True
            if card in held[seat]:
                held = replaced(held, seat, tuple([other for other in held[seat] if other != card]))
            played = _PLAYED[seat][card]
            plays.append(played)
            current_trick += (played,)
            if not to_play:
                winner = winning_play(deck, current_trick).seat
                tricks += (Trick(current_trick, leader, winner),)
                current_trick, leader, to_play = (), winner, setup.seating.round_from(winner)
        return Run(Position(setup, bidding, held, tricks, current_trick, leader, to_play, spades_open), plays, voids)

    def give_trick(self, winner: int) -> "Position":
        """The position after a trick whose remaining cards went unseen."""
        tricks = (*self.tricks, Trick(self.current_trick, self.leader, winner))
        return self._replace(tricks=tricks, spades_open=True).with_leader(winner)


class Run(NamedTuple):
    """What came of some cards that were played in turn."""

    position: Position
    plays: list[TrickCard]
    # By place in `plays`, what `void_shown_by` gave for each card that showed one.
    voids: dict[int, str]


def _owed_suits(deck: Deck, current_trick: Sequence[TrickCard], spades_open: bool) -> str:
    if current_trick:
        return deck.suit[current_trick[0].card]
    return SUITS if spades_open else SIDE_SUITS


def winning_play(deck: Deck, plays: Sequence[TrickCard]) -> TrickCard:
    """The card that wins a trick, or is winning it so far."""
    best = plays[0]
    for played in plays[1:]:
        if deck.beats(played.card, best.card):
            best = played
    return best


def _exchanged(cards: Sequence[str], gone: Sequence[str], come: Sequence[str]) -> tuple[str, ...]:
    kept = [card for card in cards if card not in gone and card not in come]
    return (*kept, *dict.fromkeys(come))
