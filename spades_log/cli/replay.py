"""`spades-log replay`: show a game in the terminal, or write its page."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from spades_log.audit.audit import audit_game
from spades_log.cli.common import options
from spades_log.cli.common.find_game import chosen_hands, find_game
from spades_log.errors import SpadesError
from spades_log.messages.audience import Audience
from spades_log.views.terminal.replay import print_replay


def replay(
    file: options.FileArgument = None,
    game: options.GameOption = None,
    hand: options.HandOption = None,
    step: Annotated[bool, typer.Option("--step", help="Walk through it with the arrow keys.")] = False,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Write a page to send to the others.")
    ] = None,
    force: options.ForceOption = False,
    deals: options.DealsOption = None,
) -> None:
    """Show a game trick by trick, here or as a web page.

    \b
    Example:
      spades-log replay friday.jsonl --hand 3
      spades-log replay --html game.html
    """
    audit = audit_game(find_game(file, game, or_practice=True), audience=Audience.PLAYER if html else Audience.AUDITOR)
    hands = chosen_hands(audit.game, hand)
    if html:
        from spades_log.cli.common.coach import coached
        from spades_log.cli.common.pages import write_page
        from spades_log.views.html.replay_page import page_html

        coach = partial(coached, deals=deals)
        write_page(html, lambda: page_html(audit, coach, hand or 1), force)
    elif step and hands:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise SpadesError("--step needs a terminal. Leave it out to print the whole game.")
        from spades_log.cli.interactive.stepper import Stepper

        Stepper(audit.game, hands[0].number).run()
    else:
        print_replay(audit.game, hands)
