"""A played hand beside perfect play: what the cards were worth, and the card at which a chance went."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from spades_log.game.cards import SPADES, TRICKS, legal_plays
from spades_log.game.face_up import FaceUp, face_up, why_not_face_up
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.scoring import Nil, score_side
from spades_log.game.seating import SIDES
from spades_log.review.solver import Position, Solver


class Turn(NamedTuple):
    """A card about to be played. `won` is by seat."""

    position: Position
    leader: int
    won: tuple[int, ...]
    trick: int = 0
    card: str = ""
    at: int = 0

    @property
    def seat(self) -> int:
        return self.leader if self.position.led is None else 1 - self.leader


class Goal(NamedTuple):
    """To end the hand with at least `tricks`, or if `ducking` with at most that many."""

    seat: int
    tricks: int
    ducking: bool


class Slip(NamedTuple):
    """The last card before which a goal could be forced and after which it could not."""

    trick: int
    card: str
    better: list[str]
    at: int


@dataclass
class Moment:
    """`kind` is nil, set, bags or defence. `cost` is the swing in the hand's points against the player."""

    kind: str
    hand: int
    seat: int
    slip: Slip
    cost: int
    bags: int = 0


@dataclass
class PlayerReview:
    bid: int
    blind: bool
    tricks: int
    most: int
    fewest: int
    lost_at: Slip | None = None

    @property
    def makeable(self) -> bool:
        return self.most >= self.bid if self.bid else self.fewest == 0

    @property
    def made(self) -> bool:
        return self.tricks >= self.bid if self.bid else self.tricks == 0


@dataclass
class HandReview:
    number: int
    skipped: str | None = None
    players: list[PlayerReview] = field(default_factory=list)
    moments: list[Moment] = field(default_factory=list)


def solve_deals(keys: list[str]) -> list[tuple[str, int, int]]:
    """Each deal's key, with the most tricks that its first leader can force and the fewest that they can hold to."""
    solved = []
    for key in keys:
        deal = FaceUp.from_key(key)
        start = Position(deal.leader, deal.follower, deal.spades_open)
        solved.append((key, Solver(deal.deck, False).points(start), TRICKS - Solver(deal.deck, True).points(start)))
    return solved


def review_hand(record: GameRecord, hand: HandRecord) -> HandReview:
    if reason := why_not_face_up(hand):
        return HandReview(hand.number, reason)
    return _Analysis(record, hand).review()


def costliest(reviews: Iterable[HandReview], how_many: int = 3) -> list[Moment]:
    return sorted((moment for hand in reviews for moment in hand.moments), key=lambda moment: -moment.cost)[:how_many]


class _Analysis:
    def __init__(self, record: GameRecord, hand: HandRecord) -> None:
        self.rules, self.deck, self.record = record.rules, record.rules.deck, hand
        self.solvers = {ducking: Solver(self.deck, ducking) for ducking in (False, True)}
        deal, self.won = face_up(hand), hand.hand.tricks.won
        turn = Turn(Position(deal.leader, deal.follower, deal.spades_open), hand.hand.opener, (0, 0))
        self.turns: list[Turn] = []
        for number, trick in enumerate(hand.hand.tricks.done, 1):
            for _, card, at in trick.plays:
                self.turns.append(turn._replace(trick=number, card=card, at=at))
                turn = self._after(turn, card)

    def review(self) -> HandReview:
        review, bidding = HandReview(self.record.number), self.record.hand.bidding
        for seat in SIDES:
            most, fewest = (self._best(self.turns[0], seat, ducking) for ducking in (False, True))
            review.players.append(
                PlayerReview(bidding.bids[seat] or 0, seat in bidding.blind, self.won[seat], most, fewest)
            )
        for seat, player in enumerate(review.players):
            other = review.players[1 - seat]
            if not player.made:
                goal = Goal(seat, player.bid, ducking=not player.bid)
                player.lost_at = self._note(review, "set" if player.bid else "nil", goal)
            elif player.bid and player.tricks > player.bid:
                self._note_bags(review, seat, player.bid)
            if other.made:
                needed = TRICKS - other.bid + 1 if other.bid else TRICKS - 1
                self._note(review, "defence", Goal(seat, needed, ducking=not other.bid))
        return review

    def _note_bags(self, review: HandReview, seat: int, bid: int) -> None:
        """Only once the bid is in hand is it sure to be safe whatever is ducked."""
        safe = next(place for place, turn in enumerate(self.turns) if turn.won[seat] == bid)
        own = [turn for turn in self.turns[safe:] if turn.seat == seat]
        fewest = min(self._best(turn, seat, True) for turn in own)
        if fewest < self.won[seat]:
            self._note(review, "bags", Goal(seat, fewest, ducking=True), safe)

    def _note(self, review: HandReview, kind: str, goal: Goal, start: int = 0) -> Slip | None:
        slip = self._slip(goal, start)
        if slip:
            bags = self.won[goal.seat] - goal.tricks if kind == "bags" else 0
            cost = self._lead_with(goal.seat, goal.tricks) - self._lead_with(goal.seat, self.won[goal.seat])
            # A chance that would have cost the player more than it gained was no chance.
            if cost > 0 or kind in ("nil", "set"):
                review.moments.append(Moment(kind, review.number, goal.seat, slip, cost, bags))
        return slip

    def _slip(self, goal: Goal, start: int) -> Slip | None:
        """The goal was missed, so the last turn at which it could be forced is where it went."""
        for turn in reversed(self.turns[start:]):
            if turn.seat == goal.seat and self._can_force(turn, goal):
                leader, follower, spades_open, led = turn.position
                legal = legal_plays(self.deck, follower if led else leader, led and self.deck.suit[led], spades_open)
                better = [card for card in self.deck.in_order(legal) if self._can_force(self._after(turn, card), goal)]
                return Slip(turn.trick, turn.card, better, turn.at)
        return None

    def _lead_with(self, seat: int, tricks: int) -> int:
        """The seat's lead on the hand had it taken `tricks`. A bag counts as its share of a penalty."""
        lead, share = 0.0, self.rules.bag_penalty / self.rules.bag_limit if self.rules.bag_limit else 0
        for side, score in enumerate(self.record.scores or ()):
            took = tricks if side == seat else TRICKS - tricks
            nils = tuple(Nil(nil.seat, nil.blind, took) for nil in score.outcome.nils)
            scored = score_side(self.rules, score.outcome._replace(tricks=took, nils=nils))
            lead += (scored.points - scored.penalty_points - share * scored.new_bags) * (1 if side == seat else -1)
        return round(lead)

    def _best(self, turn: Turn, seat: int, ducking: bool) -> int:
        """The seat's tricks at the end of the hand, with best play from this turn."""
        left, points = len(turn.position.follower), self.solvers[ducking].points(turn.position)
        leader_takes = left - points if ducking else points
        return turn.won[seat] + (leader_takes if seat == turn.leader else left - leader_takes)

    def _can_force(self, turn: Turn, goal: Goal) -> bool:
        left, more = len(turn.position.follower), goal.tricks - turn.won[goal.seat]
        need, solver = left - more if goal.ducking else more, self.solvers[goal.ducking]
        if goal.seat == turn.leader:
            return solver.reaches(turn.position, need)
        return not solver.reaches(turn.position, left - need + 1)

    def _after(self, turn: Turn, card: str) -> Turn:
        leader, follower, spades_open, led = turn.position
        spades_open = spades_open or self.deck.suit[card] == SPADES
        if led is None:
            return Turn(
                Position(tuple(c for c in leader if c != card), follower, spades_open, card), turn.leader, turn.won
            )
        rest = tuple(other for other in follower if other != card)
        overtaken = self.deck.beats(card, led)
        winner = 1 - turn.leader if overtaken else turn.leader
        won = tuple(count + (seat == winner) for seat, count in enumerate(turn.won))
        return Turn(
            Position(rest, leader, spades_open) if overtaken else Position(leader, rest, spades_open), winner, won
        )
