"""One self-contained page for a game. Its script only shows what is computed here."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from spades_log.analysis.coach.results import CoachedHand, Decision, judged_bids, notable_decisions
from spades_log.analysis.solver.double_dummy import can_be_solved
from spades_log.analysis.solver.hindsight import HandReview, Moment, costliest, review_hand
from spades_log.audit.audit import Audit
from spades_log.game.bids import format_side_bids
from spades_log.log.events import Play
from spades_log.messages.scores import describe_result
from spades_log.referee import faults
from spades_log.referee.findings import Finding
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.views.hindsight import HINDSIGHT, moment_words, worth_words
from spades_log.views.html.charts import chart_of
from spades_log.views.html.environment import as_page_text, templates
from spades_log.views.html.faces import faces_of
from spades_log.views.score_sheet import footnotes, score_sheet
from spades_log.views.sentences import audit as audit_words
from spades_log.views.sentences import coach as coach_words
from spades_log.views.sentences import findings as finding_words
from spades_log.views.steps import Step, steps_of

# One term of a sum such as 60+1-100.
_TERM = re.compile(r"[+-]?[^+-]+|[+-]")


class Link(NamedTuple):
    """Words that take the cards to a step, or where there are none, that lead to the hand's row in the sheet."""

    step: int | None
    hand: int
    place: str
    words: str
    details: Sequence[str] = ()
    can_be_tried: bool = False


class _Remark(NamedTuple):
    words: str
    # By card: blamed, proof or better.
    marks: Mapping[str, str]
    # Each button's words, and its step.
    links: Sequence[tuple[str, int]] = ()
    is_blame: bool = True
    can_be_tried: bool = False


class PageSteps:
    def __init__(self, audit: Audit) -> None:
        self._audit, self._game = audit, audit.game
        self.has_cards = any(hand.moves.card_indexes or hand.moves.holder for hand in audit.game.hands)
        self._steps = [step for hand in audit.game.hands for step in self._with_its_score(hand)]
        self._events_of_steps = [step.event_index for step in self._steps]
        self._remarks: dict[int, dict[str, _Remark]] = defaultdict(dict)
        # By event. Another page links to a decision by this.
        self._steps_of_turns: dict[int, int] = {}
        self._puzzles: dict[int, dict[str, Any]] = {}

    def step_at(self, index: int) -> int:
        step = max(0, bisect_right(self._events_of_steps, index) - 1)
        # A hand's score is a step of its own, after that of its last event.
        return step - 1 if step and self._events_of_steps[step - 1] == self._events_of_steps[step] else step

    def to_finding(self, finding: Finding) -> Link:
        game, told = self._game, finding_words.for_players(finding, self._audit)
        details = [*told.details, *(words for words, _ in told.repairs)]
        if not self.has_cards or not finding.hand:
            return Link(None, finding.hand, told.place, told.message, details)
        hand = game.hand_numbered(finding.hand)
        # An unfinished hand is found only as the next begins.
        step = self.step_at(min(finding.event_index, hand.span[-1]))
        event = game.events[finding.event_index]
        marks, links = {event.card: "blamed"} if isinstance(event, Play) else {}, []
        if isinstance(finding.fault, faults.FalseVoid) and hand.moves.over:
            marks |= dict.fromkeys(finding.fault.held, "proof")
        for index in finding.evidence:
            if isinstance(proof := game.events[index], Play) and index != finding.event_index:
                links.append((f"See trick {hand.moves.trick_of(index)}", self.step_at(index)))
                back = [(f"See trick {finding.trick}", step)]
                self._add(self.step_at(index), _Remark("This card shows it.", {proof.card: "proof"}, back))
        self._add(step, _Remark(told.message, marks, links))
        return Link(step, finding.hand, told.place, told.message, details)

    def to_moment(self, moment: Moment) -> Link:
        step, words = self.step_at(moment.misplay.event_index), moment_words(moment, self._game)
        self._add(
            step,
            _Remark(
                f"With both hands face up: {words}",
                {moment.misplay.card: "blamed"} | dict.fromkeys(moment.misplay.better, "better"),
            ),
        )
        return Link(step, moment.hand, f"Hand {moment.hand}, a swing of {moment.cost}", words)

    def to_decision(self, decision: Decision) -> Link:
        step, remark, knowledge = (
            self.step_at(decision.event_index),
            coach_words.remark_on(decision),
            decision.knowledge,
        )
        marks, self._steps_of_turns[decision.event_index] = {}, step
        if knowledge.decision == "play" and decision.grade:
            better = coach_words.as_good_as_the_best(decision.options)
            marks = {str(decision.choice): "blamed"} | dict.fromkeys(map(str, better), "better")
        is_graded = bool(decision.grade)
        self._add(step, _Remark(f"{remark.headline} {remark.why}", marks, is_blame=is_graded, can_be_tried=is_graded))
        if is_graded:
            self._puzzles[step] = self._puzzle(decision)
        return Link(step, decision.hand, remark.place, remark.headline, [remark.situation, remark.why], is_graded)

    def _puzzle(self, decision: Decision) -> dict[str, Any]:
        """The table as the player saw it, and what each choice costs."""
        knowledge, best = decision.knowledge, decision.options[0]
        players = knowledge.position.setup.seating.players
        face_up = dict(knowledge.position.current_trick)
        answers = {
            option.choice: (coach_words.format_choice(option.choice), *coach_words.verdict_on(option, best))
            for option in sorted(decision.options, key=lambda option: option.choice)
        }
        if knowledge.turned_up:
            face_up = {knowledge.seat: knowledge.turned_up}
        return {
            "seat": knowledge.seat,
            "seen": [knowledge.position.setup.deck.in_order(cards)[::-1] for cards in knowledge.position.held],
            "face_up": [face_up.get(seat) for seat in self._game.seating.seats],
            "leader": knowledge.position.leader if knowledge.position.current_trick else None,
            "question": as_page_text(coach_words.question_for(knowledge) + coach_words.at_stake(decision)),
            "answers": answers,
            "earlier": [
                (
                    as_page_text(players[trick.winner]),
                    [(as_page_text(players[seat]), card) for seat, card in trick.plays],
                )
                for trick in knowledge.position.tricks
            ],
            "discards": knowledge.discards,
        }

    def script_data(self, first_hand: int) -> dict[str, Any]:
        return {
            "turns": self._steps_of_turns,
            "start": next((place for place, step in enumerate(self._steps) if step.hand == first_hand), 0),
            "cards": faces_of(self._game.setup.deck),
            "steps": [self._step_data(place) for place in range(len(self._steps))],
        }

    def _add(self, step: int, remark: _Remark) -> None:
        self._remarks[step][remark.words] = remark._replace(words=as_page_text(remark.words))

    def _with_its_score(self, hand: JudgedHand) -> list[Step]:
        game, steps = self._game, steps_of(self._game, hand)
        sentences = []
        if hand.scores:
            figures = zip(game.seating.side_names, hand.scores, hand.after.totals, strict=True)
            sentences = [f"{name} {score.points:+}, to {total}." for name, score, total in figures]
        if hand is game.hands[-1]:
            sentences.append(describe_result(game))
        if not sentences:
            return steps
        no_cards = [None] * game.seating.size
        return [
            *steps,
            steps[-1]._replace(caption=" ".join(sentences), trick=0, face_up=no_cards, leader=None, winner=None),
        ]

    def _step_data(self, place: int) -> dict[str, Any]:
        step, following = self._steps[place], self._steps[place + 1 : place + 2]
        is_last_of_hand = not following or following[0].hand != step.hand
        ends_a_trick = step.winner is not None and step.face_up != self._steps[place - 1].face_up
        data = step._asdict() | {"caption": as_page_text(step.caption), "is_stop": ends_a_trick or is_last_of_hand}
        # A name is sent with a step only where it is not the one that the page begins with.
        data["players"] = (
            None if step.players == self._game.seating.names.players else list(map(as_page_text, step.players))
        )
        if self._remarks[place]:
            data["remarks"] = [remark._asdict() for remark in self._remarks[place].values()]
        if place in self._puzzles:
            data["puzzle"] = self._puzzles[place]
        if self._game.seating.partnered and all(step.bids):
            data["contracts"] = as_page_text(
                " · ".join(self._contract(step, side) for side in self._game.seating.sides)
            )
        return data

    def _contract(self, step: Step, side: int) -> str:
        seating, bidding = self._game.seating, self._game.hand_numbered(step.hand).moves.bidding
        won = [step.won[seat] for seat in seating.members[side]]
        so_far = "" if None in won else f", won {sum(tricks or 0 for tricks in won)}"
        contract = bidding.contract(side) if not bidding.nil_seats(side) else format_side_bids(bidding, side)
        return f"{seating.side_names[side]} bid {contract}{so_far}"


Coach = Callable[[JudgedGame], Sequence[CoachedHand]]


class ReviewedHand(NamedTuple):
    number: int
    worth: Sequence[str]
    links: Sequence[Link]


def page_html(audit: Audit, coach: Coach | None, first_hand: int = 1, served: bool = False) -> str:
    """A game's replay page. One that is `served` goes to the phones, so has no advice until the game is over."""
    game, steps = audit.game, PageSteps(audit)
    may_advise = steps.has_cards and (game.finished or not served)
    reviews: list[HandReview] = []
    coached: Sequence[CoachedHand] = []
    if may_advise and coach:
        reviews = [review_hand(hand) for hand in game.hands] if can_be_solved(game.seating) else []
        coached = coach(game)
    decisions = (each for hand in coached for each in hand.decisions if each.has_a_remark)
    links = {decision.event_index: steps.to_decision(decision) for decision in decisions}
    remarks = [links[decision.event_index] for decision in notable_decisions(coached)]
    findings = [steps.to_finding(finding) for finding in game.findings]
    reviewed = [_reviewed(review, audit, steps) for review in reviews if not review.skipped]
    outcome = [*audit_words.readings(game), *(words for words, _ in audit_words.fitting_rules_in_words(audit))]
    return (
        templates()
        .get_template("page.html")
        .render(
            seating=game.seating,
            hand_size=game.setup.hand_size,
            served=served,
            game_id=game.id,
            verdict=audit_words.verdict(game),
            about=audit_words.about(game, audit.audience),
            chart=chart_of(game),
            sheet=score_sheet(game).rows,
            terms_of=_TERM.findall,
            first_steps={hand.number: steps.step_at(hand.span.start) for hand in game.hands} if steps.has_cards else {},
            findings=findings,
            outcome=[audit.consequence, *outcome] if audit.consequence else outcome,
            remarks=remarks,
            awaits_the_coach=may_advise and not coach,
            bids=[links[decision.event_index] for decision in judged_bids(coached)],
            is_coached=any(hand.decisions for hand in coached),
            shares=coach_words.share_rows(game, coached),
            coach_words=coach_words,
            lacking=coach_words.what_was_lacking(game, coached) if any(not hand.skipped for hand in coached) else [],
            review_note=HINDSIGHT,
            costliest=[steps.to_moment(moment) for moment in costliest(reviews)],
            reviews=reviewed,
            small_print=[*footnotes(game), *audit_words.corrections(audit), *audit_words.unproven(game)],
            data=steps.script_data(first_hand) if steps.has_cards else None,
        )
    )


def _reviewed(review: HandReview, audit: Audit, steps: PageSteps) -> ReviewedHand:
    names = audit.game.during(review.number).seating.players
    worth = [worth_words(name, player) for name, player in zip(names, review.players, strict=True)]
    return ReviewedHand(review.number, worth, [steps.to_moment(moment) for moment in review.moments])
