"""Doing as a spelling checker does: trying each single edit on a hand, and keeping those that make it legal."""

from collections import defaultdict
from collections.abc import Iterator

from spades_log.game.position import Position
from spades_log.game.scoring import TrickCount
from spades_log.log.marks import entry_of
from spades_log.referee import faults
from spades_log.referee.findings import Code, Finding
from spades_log.referee.judge import judge_hand_events, pad_agrees_with, tally_rules_out
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.apply import HandEditor
from spades_log.repair.candidates import Candidate, cards_short, held_candidates, play_candidates
from spades_log.repair.edits import Repair, ReplaceCard, ReplaceHeldCard
from spades_log.repair.plausibility import Plausibility
from spades_log.repair.prefilter import Ending, Prefilter

MOST_REPAIRS = 5
# These bound the search. A hand that is any longer has more than one slip.
_MOST_EVENTS_A_HAND = 200
_MOST_EDITS_JUDGED = 24

# How much likelier a slip is if, once it is mended, the pad is right, or the hand has just its last card.
_PAD_AGREES = 30
_FINISHES_THE_HAND = 20
# And how much less likely if it takes cards from players whom the log names for itself, and not by turn.
_RENAMES_WRITTEN_NAMES = 1 / 10
# At the table, a repair names its card only if that is so likely among all that fit its place.
_SURE_OF_THE_CARD = 0.9


def is_about_cards(finding: Finding, hand: JudgedHand) -> bool:
    """Whether a slip in recording a card could be the cause."""
    fault, moves = finding.fault, hand.moves
    if finding.event_index < hand.span.start:
        # It is in a deal that was thrown in.
        return False
    if isinstance(fault, faults.MoveAfterHand):
        return fault.card is not None
    if isinstance(fault, faults.BadTally):
        return isinstance(fault.problem, faults.FewerThanRecorded) and bool(moves.card_indexes)
    if finding.code is Code.UNFINISHED_HAND:
        # A hand that was left earlier than its last trick was just left.
        return bool(moves.card_indexes) and (moves.position.tricks_left == 1 or moves.sure_tricks is not None)
    return _is_play(finding)


def would_give_a_card_away(hand: JudgedHand) -> bool:
    """Whether offering repairs would reveal a hidden card.

    Which slips fit a card that is known to be elsewhere depends on who holds it, so the table can't be told them.
    """
    return any(isinstance(finding.fault, faults.CardNotHeld | faults.HeldTwice) for finding in hand.moves.findings)


def find_repairs(game: JudgedGame, hand: JudgedHand) -> list[Repair]:
    """The single edits that clear all of the hand's findings about cards: the likeliest first, one for each place."""
    if not _is_searchable(hand):
        return []
    search = _RepairSearch(game, hand)
    by_place: dict[tuple[int, ...], list[Candidate]] = defaultdict(list)
    for candidate in sorted(search.candidates(), key=lambda candidate: -candidate.odds):
        by_place[candidate.place].append(candidate)
    repairs = []
    # A slip tends to show soon, so of two that are equally likely the later comes first.
    for place in sorted(by_place, key=lambda place: (_odds_of(by_place[place]), place), reverse=True):
        fitting = filter(search.makes_the_hand_legal, by_place[place])
        if first := next(fitting, None):
            is_one_of_several = any(type(other.edit) is type(first.edit) for other in fitting)
            is_wrong_suit = isinstance(first.edit, ReplaceCard) and first.edit.play.card[0] == first.edit.right[0]
            is_a_guess = is_one_of_several and not is_wrong_suit
            repairs.append(Repair(first.edit, first.event_index, place, is_one_of_several, is_a_guess))
        if len(repairs) == MOST_REPAIRS:
            break
    return repairs


def repairs_in_play(game: JudgedGame, hand: JudgedHand, use_held_cards: bool) -> Iterator[Repair]:
    """Repairs for a hand that stops at a refused card.

    The likeliest come first, one for each kind of slip in each place.

    No count or pad can yet tell the edits apart, so each is weighed by how plausible it leaves the play.
    """
    if not _is_searchable(hand):
        return
    search = _RepairSearch(game, hand)
    by_slip: dict[tuple[tuple[int, ...], type], list[Candidate]] = defaultdict(list)
    for candidate in sorted(search.candidates_in_play(use_held_cards), key=lambda candidate: -candidate.odds):
        by_slip[candidate.place, type(candidate.edit)].append(candidate)
    for alike in sorted(by_slip.values(), key=_total_odds, reverse=True):
        if first := next(filter(search.makes_the_hand_legal, alike), None):
            is_a_guess = first.odds < _SURE_OF_THE_CARD * _total_odds(alike)
            yield Repair(first.edit, first.event_index, first.place, len(alike) > 1, is_a_guess)


def _is_searchable(hand: JudgedHand) -> bool:
    has_finding = any(is_about_cards(finding, hand) for finding in hand.moves.findings)
    return has_finding and len(hand.span) <= _MOST_EVENTS_A_HAND


def _total_odds(candidates: list[Candidate]) -> float:
    return sum(candidate.odds for candidate in candidates)


def _odds_of(candidates: list[Candidate]) -> float:
    return round(_total_odds(candidates), 9)


class _RepairSearch:
    def __init__(self, game: JudgedGame, hand: JudgedHand) -> None:
        self._game, self._hand = game, hand
        about_cards = [finding for finding in hand.moves.findings if is_about_cards(finding, hand)]
        self._is_held_twice = any(isinstance(finding.fault, faults.HeldTwice) for finding in about_cards)
        self._other_codes = [finding.code for finding in hand.moves.findings if finding not in about_cards]
        self._is_cut_short = hand.span.stop < len(game.events)
        self._editor = HandEditor(game, hand)
        self._edits_judged = 0
        self._odds_of_count: dict[tuple[int, ...], float] = {}

    def candidates(self) -> Iterator[Candidate]:
        """The edits that pass the prefilter, with odds that allow for the rest of the log."""
        game, hand = self._game, self._hand
        yield from held_candidates(game, hand)
        if self._is_held_twice:
            return
        prefilter = Prefilter(self._editor)
        short = cards_short(game, prefilter.steps)
        must_finish = self._is_cut_short and hand.moves.tally_index is None and 0 <= short <= game.seating.size
        has_written_names = any(
            step.card and (not step.goes_by_turn or entry_of(game.events[step.event_index]) is None)
            for step in prefilter.steps[1:]
        )
        for candidate in play_candidates(self._editor, prefilter, must_finish):
            ending = prefilter.ending_with(self._editor.replacements_in_place(candidate.edit))
            if ending and (odds := candidate.odds * self._odds_of_ending(ending, has_written_names)):
                yield candidate._replace(odds=odds)

    def candidates_in_play(self, use_held_cards: bool) -> Iterator[Candidate]:
        """The edits that pass the prefilter, with odds that allow for the play that each would leave."""
        game, moves, prefilter = self._game, self._hand.moves, Prefilter(self._editor)
        start = Position.start(game.setup, moves.dealer, self._hand.number)
        holder, known_hands = (moves.holder, moves.known_hands) if use_held_cards and moves.holder_is_sure else ({}, ())
        for candidate in held_candidates(game, self._hand):
            edit = candidate.edit
            assert isinstance(edit, ReplaceHeldCard)
            mended = {edit.right if card == edit.wrong else card: seat for card, seat in holder.items()}
            chance = Plausibility(start, mended, known_hands).chance_of(prefilter.steps)
            yield candidate._replace(odds=candidate.odds * chance)
        if self._is_held_twice:
            return
        plausibility = Plausibility(start, holder, known_hands)
        for candidate in play_candidates(self._editor, prefilter, must_finish=False):
            replacements = self._editor.replacements_in_place(candidate.edit)
            if prefilter.ending_with(replacements):
                # The chance of the play includes that of any card put in, so the odds are not also shared out.
                chance = plausibility.chance_of(prefilter.steps_with(prefilter.steps, replacements))
                yield candidate._replace(odds=candidate.odds * candidate.ways * chance)

    def makes_the_hand_legal(self, candidate: Candidate) -> bool:
        """Ask the referee about the very events that `fix` would write."""
        self._edits_judged += 1
        if self._edits_judged > _MOST_EDITS_JUDGED:
            return False
        if self._editor.locate(candidate.edit) != candidate.event_index:
            # Where a player has one card twice in a trick, `fix` takes the later, and has no word for the earlier.
            return False
        events = self._editor.events_after(candidate.edit)
        moves = judge_hand_events(self._hand.start, events, self._is_cut_short)
        return all(finding.code in self._other_codes and not _is_play(finding) for finding in moves.findings)

    def _odds_of_ending(self, ending: Ending, has_written_names: bool) -> float:
        won = tuple(ending.winners.count(seat) for seat in self._game.seating.seats)
        if won not in self._odds_of_count:
            self._odds_of_count[won] = self._weigh_count(won)
        odds = self._odds_of_count[won]
        if ending.renames and has_written_names:
            odds *= _RENAMES_WRITTEN_NAMES
        return odds

    def _weigh_count(self, won: tuple[int, ...]) -> float:
        count = TrickCount.of(self._game.seating, won)
        if tally_rules_out(self._game, self._hand, count):
            return 0
        if sum(won) < self._game.setup.hand_size:
            return 1
        return _FINISHES_THE_HAND * (_PAD_AGREES if pad_agrees_with(self._hand, count) else 1)


def _is_play(finding: Finding) -> bool:
    return isinstance(finding.fault, faults.PlayFault | faults.HeldTwice)
