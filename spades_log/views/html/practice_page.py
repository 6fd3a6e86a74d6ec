"""A player's costliest mistakes, from any games, to be tried again one after another. It has no script."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.analysis.coach.results import Decision
from spades_log.referee.results import JudgedGame
from spades_log.views.html.environment import templates
from spades_log.views.html.faces import faces_of
from spades_log.views.sentences import coach as coach_words


class PracticeMistake(NamedTuple):
    game: JudgedGame
    decision: Decision


def practice_html(player: str, mistakes: Sequence[PracticeMistake]) -> str:
    page = templates().get_template("practice.html")
    return page.render(player=player, mistakes=mistakes, coach_words=coach_words, faces_of=faces_of)
