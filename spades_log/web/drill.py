"""A new drill's page, for the server and the app. Importing this loads NumPy."""

from collections.abc import Callable
from itertools import count

from spades_log.analysis.play.shuffle import new_seed
from spades_log.game.variants import TWO
from spades_log.practice.drill import QUESTIONS, drill
from spades_log.practice.drill_names import names_in_a_drill
from spades_log.views.html.practice_page import drill_html
from spades_log.web.new_game import options_in
from spades_log.web.params import Params
from spades_log.web.requests import checked_setup


def drill_page(params: Params, on_progress: Callable[[float], object] = lambda _: None) -> str:
    """The address may give `seats`, `rules` and `seed`. `on_progress` is told the share that is done."""
    setup = checked_setup(names_in_a_drill(params.number("seats") or TWO.size), options_in(params.get("rules", "{}")))
    seed, found = params.number("seed"), count(1)
    questions = drill(setup, new_seed() if seed is None else seed, lambda _: on_progress(next(found) / QUESTIONS))
    return drill_html(setup, questions)
