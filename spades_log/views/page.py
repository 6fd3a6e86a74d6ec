"""One self-contained page for a game. Its script only shows what is computed here."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from spades_log.analysis.face_up import can_be_solved
from spades_log.analysis.hindsight import HandReview, Moment, costliest, review_hand
from spades_log.audit import Audit
from spades_log.game.cards import format_card
from spades_log.referee.findings import Finding
from spades_log.referee.judged import JudgedGame
from spades_log.views import audit_words, finding_words
from spades_log.views.chart import chart_of
from spades_log.views.html import templates
from spades_log.views.review import HINDSIGHT, moment_words, two_players_only, worth_words
from spades_log.views.score_sheet import footnotes, score_sheet
from spades_log.views.steps import Step, steps_of
from spades_log.views.terminal import safe


class Link(NamedTuple):
    """Words that take the cards to a step."""

    step: int
    place: str
    words: str
    details: Sequence[str] = ()


class ReviewedHand(NamedTuple):
    number: int
    skipped: str | None
    worth: Sequence[str]
    links: Sequence[Link]


def page_html(audit: Audit, first_hand: int = 1) -> str:
    game = audit.game
    steps = [step for hand in game.hands for step in steps_of(game, hand)]
    linker = _Linker(audit, steps)
    is_solvable = can_be_solved(game.seating)
    reviews = [review_hand(hand) for hand in game.hands] if is_solvable else []
    findings = [linker.to_finding(finding) for finding in game.findings]
    reviewed = [linker.to_review(review) for review in reviews]
    outcome = audit_words.fitting_rules(audit)
    if audit.consequence:
        outcome.insert(0, audit.consequence)
    return (
        templates()
        .get_template("page.html")
        .render(
            seating=game.seating,
            hand_size=game.setup.hand_size,
            verdict=audit_words.verdict(game),
            about=audit_words.about(game),
            chart=chart_of(game),
            sheet=score_sheet(game).rows,
            first_steps={hand.number: linker.step_at(hand.span.start) for hand in game.hands},
            findings=findings,
            outcome=outcome,
            review_note=HINDSIGHT if is_solvable else two_players_only(game),
            costliest=[linker.to_moment(moment) for moment in costliest(reviews)],
            reviews=reviewed,
            small_print=[*footnotes(game), *audit_words.corrections(audit), *audit_words.unproven(game)],
            data=_script_data(
                game, steps, [*findings, *(link for hand in reviewed for link in hand.links)], first_hand
            ),
        )
    )


class _Linker:
    def __init__(self, audit: Audit, steps: Sequence[Step]) -> None:
        self._audit = audit
        self._game = audit.game
        self._events_of_steps = [step.at for step in steps]

    def step_at(self, at: int) -> int:
        return max(0, bisect_right(self._events_of_steps, at) - 1)

    def to_finding(self, finding: Finding) -> Link:
        return Link(
            self.step_at(finding.at),
            finding_words.finding_place(finding, self._game),
            finding_words.replayed_message(finding, self._game),
            finding_words.finding_details(finding, self._audit, finding_words.is_in_play(finding, self._game)),
        )

    def to_moment(self, moment: Moment) -> Link:
        place = f"Hand {moment.hand}, a swing of {moment.cost}"
        return Link(self.step_at(moment.misplay.at), place, moment_words(moment, self._game))

    def to_review(self, review: HandReview) -> ReviewedHand:
        worth = [worth_words(self._game.seating.players[seat], player) for seat, player in enumerate(review.players)]
        return ReviewedHand(review.number, review.skipped, worth, [self.to_moment(moment) for moment in review.moments])


def _script_data(game: JudgedGame, steps: Sequence[Step], links: Sequence[Link], first_hand: int) -> dict[str, Any]:
    remarks: dict[int, list[str]] = defaultdict(list)
    for link in links:
        remarks[link.step].append(safe(link.words))
    return {
        "start": next((place for place, step in enumerate(steps) if step.hand == first_hand), 0),
        "cards": {
            card: {"face": format_card(card), "red": card.endswith(("D", "H"))} for card in game.setup.deck.cards
        },
        "steps": [
            step._asdict() | {"caption": safe(step.caption), "remarks": remarks[place]}
            for place, step in enumerate(steps)
        ],
    }
