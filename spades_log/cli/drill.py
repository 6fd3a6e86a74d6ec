"""`spades-log drill`: ten questions from simulated hands, asked in the terminal or written as a page."""

import re
import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import DROP, KEEP, Choice, Decision, Option
from spades_log.analysis.play.shuffle import new_seed
from spades_log.cli.common import options
from spades_log.errors import SpadesError
from spades_log.game.cards import Deck, format_card, format_cards, parse_card
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import SOLO, TWO
from spades_log.practice import drill as drills
from spades_log.practice.drill_names import names_in_a_drill
from spades_log.text import fold, listed
from spades_log.views.sentences import question as words
from spades_log.views.sentences.coach import format_choice, reason_for, verdict_on
from spades_log.views.sentences.rules import describe_rules, rules_changed
from spades_log.views.terminal.output import print_grid, print_text, styled, write
from spades_log.views.terminal.progress import progress

_QUITS = ("q", "quit", "exit")
_WORDS: dict[str, Choice] = {"k": KEEP, KEEP: KEEP, "d": DROP, DROP: DROP, "n": 0, "nil": 0}
_HOW_TO_ANSWER = {
    "draw": "Type keep or drop, or just k or d.",
    "bid": "Type a number, or nil.",
    "play": "Type a card, such as kh or 10s.",
}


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
    print_text(f"A drill for {setup.seating.variant.title}, with seed {seed}. Type q to stop.")
    if rules_changed(setup):
        print_text(describe_rules(setup))
    _ask_all(decisions)


def _setup(seats: int | None, rules: list[str], table: str | None) -> Setup:
    """Unless --seats says otherwise, as many play as at the table."""
    at_the_table, table_rules = options.names_and_rules(None, rules, table)
    usual = len(at_the_table.players) if at_the_table else (SOLO if table_rules.get("solo") else TWO).size
    names = names_in_a_drill(options.checked_seats(seats) or usual)
    return setup_for(names, options.RuleFlags(table, rules).options_for(names))


def _questions(setup: Setup, seed: int) -> list[Decision]:
    with progress("Dealing", drills.QUESTIONS) as advance:
        decisions = drills.drill(setup, seed, advance)
    if not decisions:
        raise SpadesError(words.NO_QUESTIONS)
    return decisions


def _ask_all(decisions: Sequence[Decision]) -> None:
    are_right = []
    for number, decision in enumerate(decisions, 1):
        print_text()
        print_text(f"{number} of {len(decisions)} · {words.moment_of(decision.knowledge)}", "bold")
        _print_position(decision.knowledge)
        if (answer := _answer_to(decision)) is None:
            break
        is_right = verdict_on(answer, decision.options[0])[1]
        are_right.append(is_right)
        print_text(words.verdict_in_full(answer, decision.options[0]), "bold green" if is_right else "bold")
        print_text(reason_for(decision))
    if are_right:
        print_text()
        print_text(f"{sum(are_right)} of {len(are_right)} right.", "bold")


def _print_position(knowledge: Knowledge) -> None:
    seats, deck = words.seats_in_turn(knowledge, is_yours=True), knowledge.position.setup.deck
    rows = []
    for seat in seats:
        played = f"{'led' if seat is seats[0] else 'played'} {format_card(seat.card)}" if seat.card else ""
        facts = ", ".join(filter(None, (seat.bid, seat.won, seat.lacks, played)))
        if facts or not knowledge.turned_up:
            rows.append((seat.name + " (partner)" * seat.is_partner, facts or ("?" if seat.is_asked else "to bid")))
    gone = [card for cards in words.cards_gone(knowledge).values() for card in cards]
    rows += [
        ("Teams", ". ".join(words.teams_so_far(knowledge))),
        (words.heading_for_the_gone(knowledge), _by_suit(deck, gone)),
        ("Kept so far" if knowledge.turned_up else "Your hand", _by_suit(deck, knowledge.hand[::-1])),
        ("Turned up", format_card(knowledge.turned_up) if knowledge.turned_up else ""),
    ]
    grid = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    grid.add_column(no_wrap=True)
    for label, text in rows:
        if text:
            grid.add_row(styled(label), styled(text))
    print_grid(grid)
    if passed := words.cards_passed(knowledge):
        print_text(passed, indent=2)


def _by_suit(deck: Deck, cards: Sequence[str]) -> str:
    return "   ".join(format_cards(of_suit) for _, of_suit in groupby(cards, deck.suit.get))


def _answer_to(decision: Decision) -> Option | None:
    """Ask until the answer is one of the choices. None is a wish to stop."""
    while True:
        try:
            write(f"{words.question_to(decision.knowledge, is_yours=True)} ", flush=True)
            line = sys.stdin.readline()
        except KeyboardInterrupt:
            line = ""
        # Only a terminal shows what was typed, and only Enter ends its line.
        if not (line.endswith("\n") and sys.stdin.isatty()):
            write("\n")
        if not line or fold(line.strip()) in _QUITS:
            return None
        choice = _choice_in(fold(line.strip()))
        if option := next((option for option in decision.options if option.choice == choice), None):
            return option
        print_text(_why_not(decision, choice))


def _choice_in(typed: str) -> Choice | None:
    if re.fullmatch("[0-9]{1,2}", typed):
        return int(typed)
    return _WORDS.get(typed, parse_card(typed))


def _why_not(decision: Decision, choice: Choice | None) -> str:
    knowledge, allowed = decision.knowledge, [option.choice for option in decision.options]
    if knowledge.decision == "bid" and isinstance(choice, int):
        return f"You may bid {listed(map(format_choice, sorted(allowed)), 'or')}."
    if knowledge.decision == "play" and isinstance(choice, str) and choice not in (KEEP, DROP):
        why = "You can't play that now" if choice in knowledge.hand else f"You don't hold the {format_card(choice)}"
        cards = [format_card(card) for card in reversed(knowledge.hand) if card in allowed]
        return f"{why}. Choose from {listed(cards, 'or')}."
    return _HOW_TO_ANSWER[knowledge.decision]
