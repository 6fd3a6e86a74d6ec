"""What the referee makes of a game. None of it changes once it is returned."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from spades_log.errors import SpadesError
from spades_log.game.bids import Bidding
from spades_log.game.league import SeatResult
from spades_log.game.position import Position
from spades_log.game.rules.house_rules import Rules
from spades_log.game.rules.options import Options
from spades_log.game.scoring import Outcome, SideScore, TrickCount
from spades_log.game.seating import Seating, owner_of_seat
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.log.events import FORFEIT, End, GameEvent, Note
from spades_log.log.marks import LIKELIEST, entry_of
from spades_log.log.timeline import Timeline
from spades_log.referee.checks.tally import PossibleTricks, uncounted_nils
from spades_log.referee.faults import NoCountFits
from spades_log.referee.findings import Finding
from spades_log.referee.pad.check import PadColumn
from spades_log.referee.score_events import Adjustment, PadFigures
from spades_log.referee.substitutes import Substitution, first_move
from spades_log.text import counted

# How much of a hand the log holds. docs/audit.md says what each proves.
Detail = Literal["pad", "tally", "tricks", "cards", "full"]
T = TypeVar("T")


class HandStart(NamedTuple):
    """All that the judging of a hand's moves depends on, besides the moves."""

    setup: Setup
    number: int
    dealer: int
    standing: Standing


class JudgedMoves(NamedTuple):
    """What the moves of one hand prove, before any score. Its position holds only the cards that were played."""

    dealer: int
    position: Position
    final_count: TrickCount | None
    # Where this is given, the count comes from the pad as the hand is scored, and may be one of several that fit.
    left_to_pad: PossibleTricks | None
    detail: Detail
    play_began: bool
    over: bool
    findings: tuple[Finding, ...]
    # After a doubled or missing card, only this many tricks are certain.
    sure_tricks: int | None
    # The events behind the bids (by seat, in the order made), each seat's draws, the cards and the end of each trick.
    bid_index: Mapping[int, int]
    team_bid_index: Mapping[int, int]
    draw_indexes: Sequence[Sequence[int]]
    card_indexes: Sequence[int]
    trick_ends: Sequence[int]
    tally_index: int | None
    # The last card, trick or tally, which settled the count.
    count_index: int | None
    next_to_draw: int
    # Where the draws, deals and swaps put each card, and the seats whose whole hands they prove at the first lead.
    holder: Mapping[str, int]
    known_hands: Sequence[int]
    # Those events agree with each other, and no swap can have gone unrecorded.
    holder_is_sure: bool
    # By seat, the suits that each has shown to be out of.
    void_suits: Sequence[str]

    @property
    def bidding(self) -> Bidding:
        return self.position.bidding

    @property
    def begun(self) -> bool:
        return self.play_began or bool(self.bid_index or self.team_bid_index or self.holder) or any(self.draw_indexes)

    @property
    def is_thrown_in(self) -> bool:
        """Whether its bids are too low for it to be played."""
        return self.bidding.is_thrown_in(self.position.setup.rules)

    @property
    def awaits_leader(self) -> bool:
        """Whether one card must be led next, and the log doesn't say who holds it."""
        due = self.position.card_due
        return due is not None and due not in self.holder

    @property
    def all_cards_played(self) -> bool:
        return self.detail in ("cards", "full")

    @property
    def count_so_far(self) -> TrickCount:
        if self.final_count:
            return self.final_count
        count = TrickCount.of(self.position.setup.seating, self.position.won)
        return count._replace(by_seat=(None,) * len(count.by_seat)) if self.left_to_pad else count

    def trick_of(self, index: int) -> int:
        """The trick that was in progress at an event."""
        return bisect_left(self.trick_ends, index) + 1

    def is_blind(self, seat: int) -> bool:
        """Whether the player's bid, or the team's, is scored as a blind one."""
        bid = self.bidding.bid_for(seat)
        return bid is not None and bid.counts_as_blind(self.position.setup.rules)

    def outcome_so_far(self, side: int) -> Outcome:
        return Outcome.of(self.position, self.count_so_far, side)

    def outcomes(self) -> list[Outcome] | None:
        """What each side bid and took, or None if the hand can't be scored."""
        if self.final_count is None or not self.bidding.complete or uncounted_nils(self.bidding, self.final_count):
            return None
        return [self.outcome_so_far(side) for side in self.bidding.seating.sides]

    @property
    def seats_with_all_cards(self) -> set[int]:
        """Those whose cards were all entered or played, even if a Nil's swap went unrecorded."""
        holders, size = list(self.holder.values()), self.position.setup.hand_size
        return {
            seat for seat in self.bidding.seating.seats if holders.count(seat) == size or self.first_lead_hand(seat)
        }

    def first_lead_hand(self, seat: int) -> list[str] | None:
        """The cards that a player held at the first lead, so after any swap, if they are all known."""
        played = self.position.cards_played_by(seat)
        if len(played) == self.position.setup.hand_size:
            return played
        if seat in self.known_hands:
            return [card for card, holder in self.holder.items() if holder == seat]
        return None


class Slip(NamedTuple):
    """A scorekeeper's mistake that a reading of the pad needs. It has no `code` if it is not a usual one."""

    hand: int
    side: int
    code: str | None
    # What follows "the scorekeeper".
    words: str


class Carried(NamedTuple):
    """What one hand passes on to the next."""

    standing: Standing
    pad_columns: tuple[PadColumn, ...]
    end: End | None
    # By side, whether a pad with no tricks leaves the bags open. The standing then has one count that fits.
    open_bags: Sequence[bool] = ()
    # A hand is missing from the sheet, and no total since has covered it.
    has_a_gap: bool = False

    @property
    def finished(self) -> bool:
        return self.standing.winner is not None or self.end is not None

    def bags_of(self, side: int) -> int | None:
        """The side's count of bags, if it is known."""
        return None if self.open_bags and self.open_bags[side] else self.standing.bags[side]


class JudgedHand(NamedTuple):
    """A hand with its scores and findings.

    A hand that is thrown in and begun again is one hand: `moves`, `start` and `span` are those of its last deal.
    """

    start: HandStart
    moves: JudgedMoves
    # Its first `hand` event, and the events from its last one up to the next hand.
    first_index: int
    span: range
    carried_in: Carried
    carried_out: Carried
    scores: tuple[SideScore, ...] | None
    adjustments: tuple[Adjustment, ...]
    pad: tuple[PadFigures, ...]
    findings: tuple[Finding, ...]
    # By side, for a hand that was worked out from the pad: each score that fits. None do if it stands unproven.
    possible_scores: Sequence[Sequence[SideScore]] | None = None
    # The slips that the reading of the pad puts in this hand.
    slips: tuple[Slip, ...] = ()
    # Time was called during it, or just after.
    is_timed_out: bool = False
    # What the bids added up to, in each of its deals that was thrown in for that.
    low_totals: tuple[int, ...] = ()

    @property
    def number(self) -> int:
        return self.start.number

    @property
    def seating(self) -> Seating:
        """The seating, with those who played this hand."""
        return self.start.setup.seating

    @property
    def before(self) -> Standing:
        return self.carried_in.standing

    @property
    def after(self) -> Standing:
        return self.carried_out.standing

    @property
    def after_end(self) -> bool:
        """Whether the game was over before this hand, which then counts for nothing."""
        return self.carried_in.finished

    def certain(self, side: int, part: Callable[[SideScore], T]) -> T | None:
        """That part of the side's score, unless the hand has no score or the pad leaves the part open."""
        if self.possible_scores is None:
            return part(self.scores[side]) if self.scores else None
        values = {part(score) for score in self.possible_scores[side]}
        return values.pop() if len(values) == 1 else None

    def tricks_of(self, side: int) -> int | None:
        if self.moves.left_to_pad:
            return self.certain(side, lambda score: score.outcome.tricks)
        return self.moves.count_so_far.by_side[side]

    def made_nil(self, seat: int) -> bool | None:
        side = self.start.setup.seating.side_of[seat]
        return self.certain(side, lambda score: any(nil.made for nil in score.outcome.nils if nil.seat == seat))

    @property
    def thrown_in_deals(self) -> range:
        """The events of its earlier deals."""
        return range(self.first_index, self.span.start)

    @property
    def reneged_nils(self) -> list[int]:
        """The seats whose Nils were lost by a renege."""
        return [adjustment.nil for adjustment in self.adjustments if adjustment.nil is not None]

    def written_total(self, side: int) -> int | None:
        for entry in reversed(self.pad):
            if side in entry.totals:
                return entry.totals[side]
        return None

    def pad_error(self, side: int) -> int | None:
        """How far the written total is from the truth, if one is written. A penalty agreed since is no error."""
        written = self.written_total(side)
        if written is None:
            return None
        if self.after_end:
            return written - self.after.totals[side]
        return self.carried_out.pad_columns[side].total_error

    def written_points(self, side: int) -> int | None:
        for entry in reversed(self.pad):
            if side in entry.points:
                return entry.points[side]
        return None


class JudgedGame(NamedTuple):
    timeline: Timeline
    # With those who are seated at the end.
    setup: Setup
    # The options laid over the log's own, to ask how the game would have gone.
    what_if: Options
    hands: tuple[JudgedHand, ...]
    carried: Carried
    adjustments: tuple[Adjustment, ...]
    findings: tuple[Finding, ...]
    # A wrong pad with no tricks is scored by its likeliest reading. These are the others that can't be ruled out.
    other_readings: tuple["JudgedGame", ...] = ()
    substitutions: tuple[Substitution, ...] = ()

    @property
    def id(self) -> str:
        return self.timeline.game.id

    @property
    def events(self) -> Sequence[GameEvent]:
        return self.timeline.events

    @property
    def seating(self) -> Seating:
        return self.setup.seating

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def standing(self) -> Standing:
        return self.carried.standing

    @property
    def end(self) -> End | None:
        return self.carried.end

    @property
    def finished(self) -> bool:
        return self.carried.finished

    @property
    def is_result_only(self) -> bool:
        """Whether it was finished with nothing kept but the result."""
        if self.end is None or self.hands:
            return self.is_forfeit
        return self.is_forfeit or self.end.totals is not None or entry_of(self.end) is None

    @property
    def is_forfeit(self) -> bool:
        if self.end is None or self.end.reason != FORFEIT or self.end.winner is None or self.end.totals is not None:
            return False
        return not self.standing.hands

    @property
    def drawn_sides(self) -> list[int]:
        """Those that share the top score, in a game that was finished so."""
        was_played = self.is_result_only or self.standing.hands > 0
        if not self.finished or self.winner is not None or not was_played or len(self.standing.leaders) < 2:
            return []
        return self.standing.leaders

    @property
    def seat_owners(self) -> tuple[str, ...]:
        """Whose result each seat's is."""
        played = [hand.seating.players for hand in self.hands if hand.moves.begun and not hand.after_end]
        starters = enumerate(self.seating.names.players)
        return tuple(owner_of_seat(starter, [players[seat] for players in played]) for seat, starter in starters)

    @property
    def seat_results(self) -> list[SeatResult]:
        """Each seat's result so far, under the name of the player whom it counts for."""
        results = []
        for seat, player in enumerate(self.seat_owners):
            side = self.seating.side_of[seat]
            total = self.standing.totals[side]
            points = (total, total - self.standing.lead(side)) if self.has_totals else (None, None)
            name = self.seating.side_names[side]
            results.append(SeatResult(self.id, name, player, side == self.winner, side in self.drawn_sides, *points))
        return results

    @property
    def league_results(self) -> list[SeatResult]:
        """The results that count in a league: none, unless the game was won or drawn."""
        return self.seat_results if self.winner is not None or self.drawn_sides else []

    @property
    def has_totals(self) -> bool:
        """Whether the game has scores. A forfeit has none, and a sheet may keep just who won."""
        if self.is_forfeit:
            return False
        return (
            not self.is_result_only or (self.end is not None and self.end.totals is not None) or bool(self.adjustments)
        )

    @property
    def winner(self) -> int | None:
        if self.standing.winner is None and self.end and self.end.winner is not None:
            return self.seating.side_named(self.end.winner)
        return self.standing.winner

    @property
    def winner_name(self) -> str | None:
        return None if self.winner is None else self.seating.side_names[self.winner]

    @property
    def took_likeliest(self) -> bool:
        """Whether the table settled a doubt by taking this reading. That lapses if a correction changes its winner."""
        if not self.other_readings and not self.hands_on_trust:
            return False
        marks = [event.meta for event in self.events if isinstance(event, Note) and event.meta]
        return any(LIKELIEST in meta and meta[LIKELIEST] == self.winner for meta in marks)

    @property
    def rival_readings(self) -> list["JudgedGame"]:
        """The likeliest reading for each other winner, unless the table has settled on this one."""
        if self.took_likeliest:
            return []
        by_winner: dict[int | None, JudgedGame] = {}
        for reading in self.other_readings:
            if reading.winner != self.winner:
                by_winner.setdefault(reading.winner, reading)
        return list(by_winner.values())

    @property
    def hands_on_trust(self) -> list[int]:
        """The hands whose figures no count of tricks explains, and which stand as they are written."""
        return [finding.hand for finding in self.findings if isinstance(finding.fault, NoCountFits)]

    @property
    def is_winner_in_doubt(self) -> bool:
        if self.took_likeliest:
            return False
        return bool(self.rival_readings) or (self.standing.winner is not None and bool(self.hands_on_trust))

    @property
    def slips(self) -> list[Slip]:
        return [slip for hand in self.hands for slip in hand.slips]

    @property
    def open_hand(self) -> JudgedHand | None:
        """The hand that has begun and is not over."""
        if self.hands and not self.hands[-1].moves.over:
            return self.hands[-1]
        return None

    @property
    def next_hand_number(self) -> int:
        """The hand that the next move belongs to: the open one, or else the one that the move would begin."""
        return len(self.hands) if self.open_hand else len(self.hands) + 1

    def hand_numbered(self, number: int) -> JudgedHand:
        if not 1 <= number <= len(self.hands):
            raise SpadesError(f"There is no hand {number}: the game has {counted(len(self.hands), 'hand')}.")
        return self.hands[number - 1]

    def setup_at(self, index: int) -> Setup:
        """The setup with those who were seated as that event came."""
        return next((each.before for each in self.substitutions if each.event_index >= index), self.setup)

    def during(self, hand: int) -> "JudgedGame":
        """The same game with that hand's players in the seats, for telling of the hand or editing it."""
        if not self.substitutions or not 1 <= hand <= len(self.hands):
            return self
        return self._replace(setup=self.hands[hand - 1].start.setup)

    def first_hand_of(self, substitution: Substitution) -> int:
        earlier = [hand for hand in self.hands if first_move(self.events, hand.span) < substitution.event_index]
        return len(earlier) + 1

    def player_of(self, finding: Finding) -> str | None:
        if finding.seat is None:
            return None
        hand = self.hands[finding.hand - 1]
        is_in_an_earlier_deal = finding.event_index < hand.span.start
        seating = self.setup_at(finding.event_index).seating if is_in_an_earlier_deal else hand.seating
        return seating.players[finding.seat]

    def line_of(self, finding: Finding) -> int:
        score_rows = self.timeline.origin.score_rows
        if score_rows and finding.mismatch:
            return score_rows[finding.hand, finding.mismatch.side]
        return self.timeline.lines[finding.event_index]

    def lines_of(self, indexes: Sequence[int]) -> list[int]:
        return sorted({self.timeline.lines[index] for index in indexes})
