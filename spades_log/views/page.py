"""One self-contained page for a game. Its script only shows what is computed here."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from spades_log.analysis.decisions import CoachedHand, worth_a_remark
from spades_log.analysis.face_up import can_be_solved
from spades_log.analysis.hindsight import HandReview, costliest, review_hand
from spades_log.audit import Audit
from spades_log.referee.judged import JudgedGame
from spades_log.views import audit_words, coach_words
from spades_log.views.chart import chart_of
from spades_log.views.html import templates
from spades_log.views.page_steps import Link, PageSteps
from spades_log.views.review import HINDSIGHT, worth_words
from spades_log.views.score_sheet import footnotes, score_sheet

Coach = Callable[[JudgedGame], Sequence[CoachedHand]]


class ReviewedHand(NamedTuple):
    number: int
    worth: Sequence[str]
    links: Sequence[Link]


def page_html(audit: Audit, coach: Coach, first_hand: int = 1, served: bool = False) -> str:
    """A page that is `served` goes to the table's phones, so it has no advice until the game is over."""
    game, steps = audit.game, PageSteps(audit)
    may_advise = steps.has_cards and (game.finished or not served)
    reviews = [review_hand(hand) for hand in game.hands] if may_advise and can_be_solved(game.seating) else []
    coached = coach(game) if may_advise else []
    remarks = [steps.to_decision(decision) for decision in worth_a_remark(coached)]
    findings = [steps.to_finding(finding) for finding in game.findings]
    reviewed = [_reviewed(review, audit, steps) for review in reviews if not review.skipped]
    outcome = [words for words, _ in audit_words.fitting_rules_in_words(audit)]
    return (
        templates()
        .get_template("page.html")
        .render(
            seating=game.seating,
            hand_size=game.setup.hand_size,
            served=served,
            verdict=audit_words.verdict(game),
            about=audit_words.about(game),
            chart=chart_of(game),
            sheet=score_sheet(game).rows,
            first_steps={hand.number: steps.step_at(hand.span.start) for hand in game.hands} if steps.has_cards else {},
            findings=findings,
            outcome=[audit.consequence, *outcome] if audit.consequence else outcome,
            remarks=remarks,
            is_coached=any(hand.decisions for hand in coached),
            shares=coach_words.share_rows(game, coached),
            coach_words=coach_words,
            lacking=coach_words.what_was_lacking(game, coached),
            review_note=HINDSIGHT,
            costliest=[steps.to_moment(moment) for moment in costliest(reviews)],
            reviews=reviewed,
            small_print=[*footnotes(game), *audit_words.corrections(audit), *audit_words.unproven(game)],
            data=steps.script_data(first_hand) if steps.has_cards else None,
        )
    )


def _reviewed(review: HandReview, audit: Audit, steps: PageSteps) -> ReviewedHand:
    worth = [worth_words(name, player) for name, player in zip(audit.game.seating.players, review.players, strict=True)]
    return ReviewedHand(review.number, worth, [steps.to_moment(moment) for moment in review.moments])
