"""One self-contained page for a game. Its script only shows what is computed here."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from spades_log.audit import Audit
from spades_log.game.cards import show_card
from spades_log.game.record import GameRecord
from spades_log.game.seating import SIDES
from spades_log.review.verdicts import HandReview, Moment, costliest
from spades_log.views import audit_words
from spades_log.views.chart import chart_of
from spades_log.views.review import HINDSIGHT, TWO_PLAYERS_ONLY, moment_words, worth_words
from spades_log.views.score_sheet import footnotes, sheet_cell
from spades_log.views.steps import steps_of
from spades_log.views.terminal import safe


class Link(NamedTuple):
    """Words that take the card table to a step."""

    step: int
    place: str
    words: str
    details: Sequence[str] = ()


def page_html(audit: Audit, reviews: Sequence[HandReview], first_hand: int = 1) -> str:
    record = audit.record
    steps = [(hand.number, step) for hand in record.hands for step in steps_of(record, hand)]
    indexes = [step.at for _, step in steps]
    by_number = {review.number: review for review in reviews}

    def step_at(index: int) -> int:
        return max(0, bisect_right(indexes, index) - 1)

    def moment_link(moment: Moment) -> Link:
        place = f"Hand {moment.hand}, a swing of {moment.cost}"
        return Link(step_at(moment.slip.at), place, moment_words(moment, by_number[moment.hand], record))

    findings = [
        Link(step_at(f.index), audit_words.finding_place(f, record), f.message, audit_words.finding_details(f, record))
        for f in record.findings
    ]
    moments = {review.number: [moment_link(moment) for moment in review.moments] for review in reviews}
    remarks: dict[int, list[str]] = {}
    for link in (*findings, *(link for links in moments.values() for link in links)):
        remarks.setdefault(link.step, []).append(safe(link.words))
    environment = Environment(
        loader=PackageLoader("spades_log.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: safe(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(
        record=record,
        verdict=audit_words.verdict(record),
        about=audit_words.about(record),
        chart=chart_of(record),
        sheet=[
            (hand.number, step_at(hand.span.start), [sheet_cell(hand, side) for side in SIDES]) for hand in record.hands
        ],
        findings=findings,
        outcome=[audit.consequence] * bool(audit.consequence) + audit_words.fitting_rules(audit),
        review_note=TWO_PLAYERS_ONLY if record.seating.partnered else HINDSIGHT,
        costliest=[moment_link(moment) for moment in costliest(reviews)],
        reviews=[
            (review, list(map(worth_words, record.seating.players, review.players)), moments[review.number])
            for review in reviews
        ],
        small_print=[*footnotes(record), *audit_words.corrections(audit), *audit_words.unproven(record)],
        data={
            "start": next((place for place, (hand, _) in enumerate(steps) if hand == first_hand), 0),
            "cards": _faces(record),
            "steps": [
                {"hand": hand, "caption": safe(step.caption), "remarks": remarks.get(place, [])}
                | {key: getattr(step, key) for key in ("trick", "held", "bids", "won", "table", "winner")}
                for place, (hand, step) in enumerate(steps)
            ],
        },
    )


def is_our_page(path: Path) -> bool:
    """A page that we wrote holds nothing but what its log does, so it may be written again."""
    with open(path, "rb") as stream:
        return b'<meta name="generator" content="spades-log">' in stream.read(1000)


def _faces(record: GameRecord) -> dict[str, Any]:
    return {card: {"face": show_card(card), "red": card[1] in "DH"} for card in record.rules.deck.cards}
