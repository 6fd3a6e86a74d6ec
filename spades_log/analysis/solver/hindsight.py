"""A played hand beside perfect play: what the cards were worth, and the card at which a chance went."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from spades_log.analysis.solver.double_dummy import double_dummy_position, position_for, why_not_double_dummy
from spades_log.analysis.solver.search import Solver, tricks_to_play
from spades_log.game.bids import NIL, Bid
from spades_log.game.position import Position
from spades_log.game.scoring import score_side, worth
from spades_log.referee.results import JudgedHand

MomentKind = Literal["nil", "set", "bags", "defence"]


class CardPlayed(NamedTuple):
    """A card, and the position that it was played in."""

    position: Position
    card: str
    event_index: int


class Goal(NamedTuple):
    """To end the hand with at least `tricks`, or if `ducking` with at most that many."""

    seat: int
    tricks: int
    ducking: bool


class Misplay(NamedTuple):
    """The last card before which a goal could be forced and after which it could not."""

    trick: int
    card: str
    better: list[str]
    event_index: int


class Moment(NamedTuple):
    """`cost` is the swing in the hand's points against the player."""

    kind: MomentKind
    hand: int
    seat: int
    misplay: Misplay
    cost: int
    bags: int


class PlayerReview(NamedTuple):
    bid: Bid
    tricks: int
    most: int
    fewest: int
    lost_at: Misplay | None

    @property
    def makeable(self) -> bool:
        if self.bid.is_nil:
            return self.fewest == 0
        return self.most >= self.bid.tricks


class HandReview(NamedTuple):
    number: int
    skipped: str | None = None
    players: Sequence[PlayerReview] = ()
    moments: Sequence[Moment] = ()


def solve_deals(keys: list[str]) -> list[tuple[str, int, int]]:
    """Each deal's key, with the most tricks that its first leader can force and the fewest that they can hold to."""
    solved = []
    for key in keys:
        start = position_for(key)
        most = Solver(start.setup.deck, ducking=False).points(start)
        ducked = Solver(start.setup.deck, ducking=True).points(start)
        solved.append((key, most, tricks_to_play(start) - ducked))
    return solved


def review_hand(hand: JudgedHand) -> HandReview:
    if reason := why_not_double_dummy(hand):
        return HandReview(hand.number, skipped=reason)
    return _Reviewer(hand).review()


def costliest(reviews: Iterable[HandReview], how_many: int = 3) -> list[Moment]:
    moments = [moment for review in reviews for moment in review.moments]
    return sorted(moments, key=lambda moment: -moment.cost)[:how_many]


class _Reviewer:
    def __init__(self, hand: JudgedHand) -> None:
        self._hand = hand
        self._setup = hand.start.setup
        self._won = hand.moves.position.won
        self._solvers = {ducking: Solver(self._setup.deck, ducking) for ducking in (False, True)}
        self._moments: list[Moment] = []
        self._turns: list[CardPlayed] = []
        position = double_dummy_position(hand)
        for (_, card), index in zip(hand.moves.position.plays, hand.moves.card_indexes, strict=True):
            self._turns.append(CardPlayed(position, card, index))
            position = position.play(card)

    def review(self) -> HandReview:
        players = [self._review_player(seat) for seat in self._setup.seating.seats]
        return HandReview(self._hand.number, players=players, moments=self._moments)

    def _review_player(self, seat: int) -> PlayerReview:
        bid, lost_at = self._bid(seat), None
        if not self._made(seat):
            lost_at = self._note("nil" if bid.is_nil else "set", Goal(seat, bid.tricks, ducking=bid.is_nil))
        elif self._won[seat] > bid.tricks:
            self._note_bags(seat, bid.tricks)
        opponent = self._setup.seating.after(seat)
        if self._made(opponent):
            self._note("defence", self._goal_against(seat, self._bid(opponent)))
        start = self._turns[0].position
        most, fewest = self._best(start, seat, ducking=False), self._best(start, seat, ducking=True)
        return PlayerReview(bid, self._won[seat], most, fewest, lost_at)

    def _bid(self, seat: int) -> Bid:
        return self._hand.moves.bidding.by_seat[seat] or NIL

    def _made(self, seat: int) -> bool:
        """Whether the seat made its bid by the tricks alone, whatever penalty the table agreed."""
        score = score_side(self._setup.rules, self._hand.moves.outcome_so_far(seat))
        return score.made is not False and all(nil.made for nil in score.outcome.nils)

    def _goal_against(self, seat: int, opponents_bid: Bid) -> Goal:
        if opponents_bid.is_nil:
            return Goal(seat, self._setup.hand_size - 1, ducking=True)
        return Goal(seat, self._setup.hand_size - opponents_bid.tricks + 1, ducking=False)

    def _note_bags(self, seat: int, bid: int) -> None:
        """Note bags that could have been ducked.

        Only once the bid is in hand is it sure to be safe whatever is ducked.
        """
        safe_from = next(place for place, turn in enumerate(self._turns) if turn.position.won[seat] == bid)
        own_turns = [turn for turn in self._turns[safe_from:] if turn.position.turn == seat]
        fewest = min(self._best(turn.position, seat, ducking=True) for turn in own_turns)
        if fewest < self._won[seat]:
            self._note("bags", Goal(seat, fewest, ducking=True), safe_from)

    def _note(self, kind: MomentKind, goal: Goal, first_turn: int = 0) -> Misplay | None:
        misplay = self._misplay(goal, first_turn)
        if misplay:
            took = self._won[goal.seat]
            bags = took - goal.tricks if kind == "bags" else 0
            cost = self._lead_with(goal.seat, goal.tricks) - self._lead_with(goal.seat, took)
            # A chance that would have cost the player more than it gained was no chance.
            if cost > 0 or kind in ("nil", "set"):
                self._moments.append(Moment(kind, self._hand.number, goal.seat, misplay, cost, bags))
        return misplay

    def _misplay(self, goal: Goal, first_turn: int) -> Misplay | None:
        """The card that lost a missed goal: that of the last turn at which it could still be forced."""
        for position, card, index in reversed(self._turns[first_turn:]):
            if position.turn == goal.seat and self._can_force(position, goal):
                legal = self._setup.deck.in_order(position.legal_plays())
                better = [other for other in legal if self._can_force(position.play(other), goal)]
                return Misplay(position.trick_number, card, better, index)
        return None

    def _lead_with(self, seat: int, tricks: int) -> int:
        """The seat's lead on the hand had it taken `tricks`. A bag counts as its share of a penalty."""
        rules, lead = self._setup.rules, 0.0
        for side, actual in enumerate(self._hand.scores or ()):
            took = tricks if side == seat else self._setup.hand_size - tricks
            nils = tuple(nil._replace(tricks=took) for nil in actual.outcome.nils)
            score = score_side(rules, actual.outcome._replace(tricks=took, nils=nils))
            lead += worth(rules, score) if side == seat else -worth(rules, score)
        return round(lead)

    def _best(self, position: Position, seat: int, ducking: bool) -> int:
        """The seat's tricks at the end of the hand, with best play from here."""
        left, points = position.tricks_left, self._solvers[ducking].points(position)
        leader_takes = left - points if ducking else points
        seat_takes = leader_takes if seat == position.leader else left - leader_takes
        return position.won[seat] + seat_takes

    def _can_force(self, position: Position, goal: Goal) -> bool:
        left, more = position.tricks_left, goal.tricks - position.won[goal.seat]
        need = left - more if goal.ducking else more
        solver = self._solvers[goal.ducking]
        if goal.seat == position.leader:
            return solver.reaches(position, need)
        return not solver.reaches(position, left - need + 1)
