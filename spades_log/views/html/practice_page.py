"""Decisions to try: one as part of a screen, or a page of them, one after another. There is no script."""

import json
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from markupsafe import Markup

from spades_log.analysis.coach.results import Decision
from spades_log.game.cards import SUITS
from spades_log.game.setup import Setup
from spades_log.referee.results import JudgedGame
from spades_log.views.html.environment import templates
from spades_log.views.html.faces import faces_of, faces_of_every_card
from spades_log.views.sentences import coach as coach_words
from spades_log.views.sentences import question as question_words
from spades_log.views.sentences.rules import rules_changed, rules_in_phrases

_SIGNS = {suit: faces_of_every_card()[f"A{suit}"].suit for suit in SUITS}


class PracticeMistake(NamedTuple):
    game: JudgedGame
    decision: Decision


class _Question(NamedTuple):
    place: str
    part: Markup


def question_part(decision: Decision, name: str, is_yours: bool = False, replay: str | None = None) -> Markup:
    """A decision that was made, to try again. Its style is question.css.

    `name` is for its radio buttons, and is its own on the page. With `is_yours`, the player is asked as "you".
    """
    remark = coach_words.remark_on(decision, is_yours)
    return _part(decision, name, f"{remark.headline} {remark.why}", is_yours, replay)


def practice_html(player: str, mistakes: Sequence[PracticeMistake]) -> str:
    questions = []
    for number, (game, decision) in enumerate(mistakes):
        place = [game.seating.title, game.timeline.game.date, coach_words.remark_on(decision).place]
        replay = f"replay?game={quote(game.id)}#event{decision.event_index}"
        part = question_part(decision, f"answer{number}", replay=replay)
        questions.append(_Question(" · ".join(str(each) for each in place if each), part))
    page = templates().get_template("practice.html")
    return page.render(player=player, questions=questions)


def drill_address(setup: Setup) -> str:
    rules = {"rules": json.dumps(setup.options)} if setup.options else {}
    return f"drill?{urlencode({'seats': setup.seating.size, **rules})}"


def drill_html(setup: Setup, decisions: Sequence[Decision], is_served: bool = True) -> str:
    """A page that is not served stands alone, and so has no link to another."""
    questions = [
        _Question(
            question_words.moment_of(decision.knowledge),
            _part(decision, f"answer{number}", coach_words.reason_for(decision), is_yours=True),
        )
        for number, decision in enumerate(decisions)
    ]
    return (
        templates()
        .get_template("drill.html")
        .render(
            questions=questions,
            address=drill_address(setup),
            rules=rules_in_phrases(setup) if rules_changed(setup) else "",
            is_served=is_served,
            words=question_words,
        )
    )


def _part(decision: Decision, name: str, reason: str, is_yours: bool, replay: str | None = None) -> Markup:
    part = templates().get_template("question.html")
    verdicts = [question_words.verdict_in_full(option, decision.options[0]) for option in decision.options]
    return Markup(
        part.render(
            decision=decision,
            knowledge=decision.knowledge,
            name=name,
            reason=reason,
            longest_verdict=max(verdicts, key=len),
            is_yours=is_yours,
            replay=replay,
            faces=faces_of(decision.knowledge.position.setup.deck),
            signs=_SIGNS,
            words=question_words,
            coach_words=coach_words,
        )
    )
