"""A new drill's page, for the server and the app. NumPy is loaded when one is made."""

from collections.abc import Callable

from spades_log.analysis.play.shuffle import new_seed
from spades_log.game.setup import setup_for
from spades_log.practice.drill_names import names_in_a_drill
from spades_log.views.html.practice_page import drill_html


def drill_page(seats: int, seed: int | None = None, on_progress: Callable[[int], object] = lambda _: None) -> str:
    """By the usual rules. `on_progress` is told 1 for each of the ten questions."""
    from spades_log.practice.drill import drill

    setup = setup_for(names_in_a_drill(seats))
    return drill_html(setup, drill(setup, new_seed() if seed is None else seed, on_progress))
