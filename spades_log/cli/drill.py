"""`spades-log drill`: ten questions from simulated hands, asked in the terminal or written as a page."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from spades_log.analysis.coach.results import Decision
from spades_log.analysis.play.shuffle import new_seed
from spades_log.cli.common import options
from spades_log.cli.interactive.turns import ask_about
from spades_log.errors import SpadesError
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import TWO
from spades_log.practice import drill as drills
from spades_log.practice.drill_names import names_in_a_drill
from spades_log.views.sentences import question as words
from spades_log.views.sentences.coach import reason_for, verdict_on
from spades_log.views.sentences.rules import describe_rules, rules_changed
from spades_log.views.terminal.output import print_text
from spades_log.views.terminal.practice import print_question
from spades_log.views.terminal.progress import progress


def drill(
    seats: options.SeatsOption = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="S", min=0, help="The same seed gives the same questions.")
    ] = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write the drill as a page, to tap through.")
    ] = None,
    force: options.ForceOption = False,
) -> None:
    """Try ten draws, bids and cards, and hear why.

    Each is from a simulated hand, and has one clearly best answer.

    \b
    Example:
      spades-log drill
      spades-log drill --seats 4 --seed 7 --html drill.html
    """
    setup, seed = _setup(seats, rule or [], table), new_seed() if seed is None else seed
    if html:
        from spades_log.cli.common.pages import write_page
        from spades_log.views.html.practice_page import drill_html

        write_page(html, lambda: drill_html(setup, _questions(setup, seed), is_served=False), force)
        return
    decisions = _questions(setup, seed)
    print_text(f"A drill for {setup.seating.variant.title}, with seed {seed}. Type quit to stop.")
    if rules_changed(setup):
        print_text(describe_rules(setup))
    _ask_all(decisions)


def _setup(seats: int | None, rules: list[str], table: str | None) -> Setup:
    names = names_in_a_drill(options.seats_meant(seats, rules, table) or TWO.size)
    return setup_for(names, options.RuleFlags(table, rules).options_for(names))


def _questions(setup: Setup, seed: int) -> list[Decision]:
    with progress("Dealing", drills.QUESTIONS) as advance:
        decisions = drills.drill(setup, seed, advance)
    if not decisions:
        raise SpadesError(words.NO_QUESTIONS)
    return decisions


def _ask_all(decisions: Sequence[Decision]) -> None:
    are_right = []
    with suppress(EOFError, KeyboardInterrupt):
        for number, decision in enumerate(decisions, 1):
            print_text()
            print_text(f"{number} of {len(decisions)} · {words.moment_of(decision.knowledge)}", "bold")
            print_question(decision.knowledge)
            answer, best = ask_about(decision), decision.options[0]
            assert answer is not None
            _, is_right = verdict_on(answer, best)
            are_right.append(is_right)
            print_text(words.verdict_in_full(answer, best), "bold green" if is_right else "bold")
            print_text(reason_for(decision))
    print_text()
    if are_right:
        print_text(f"{sum(are_right)} of {len(are_right)} right.", "bold")
