"""Before the first line: which game, who is playing, and who draws first."""

import typer

from spades_log import home
from spades_log.game.errors import SpadesError
from spades_log.game.options import Options
from spades_log.game.seating import Seating, parse_names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.words import fold, listed
from spades_log.recorder.line import names_starting, typed_players
from spades_log.recorder.recorder import Recorder, Wanted, new_game_event, unfinished_game
from spades_log.recorder.replies import Reply
from spades_log.referee.narration import describe_totals
from spades_log.views.terminal import print_text, safe

_RECENT_LOGS = 10


def open_game(recorder: Recorder, wanted: Wanted, file_is_named: bool, may_ask: bool) -> Reply:
    """Start or resume a game."""
    if recorder.can_resume:
        return recorder.resume(wanted)
    if may_ask and not file_is_named and (found := unfinished_game(home.logs_latest_first()[:_RECENT_LOGS], wanted)):
        file, game = found
        print_text(f"The game of {game.timeline.game.date} is unfinished: {describe_totals(game)}.")
        if _agrees("Resume it?"):
            return recorder.resume(wanted, file)
    if wanted.names:
        return recorder.start(setup_for(wanted.names, wanted.options))
    if not may_ask:
        raise SpadesError("A new game needs its players. Add --players Ann,Bob.")
    setup = _ask_players(wanted.options)
    return recorder.start(setup, _ask_dealer(setup.seating))


def _ask_players(options: Options) -> Setup:
    while True:
        typed = _ask("Who is playing? (such as Ann, Bob)").replace(" and ", ", ")
        try:
            setup = setup_for(parse_names(typed if "," in typed else ",".join(typed.split())), options)
            new_game_event(setup)
        except SpadesError as error:
            print_text(error.message)
        else:
            return setup


def _ask_dealer(seating: Seating) -> int:
    question = f"Who {'draws' if seating.variant.drawn else 'deals'} first? [{seating.players[0]}]"
    while True:
        matches = names_starting(_ask(question) or seating.players[0], typed_players(seating))
        if len(matches) == 1:
            return seating.seat_named(matches[0])
        print_text(f"Type {listed(seating.players, 'or')}.")


def _agrees(question: str) -> bool:
    while True:
        answer = fold(_ask(f"{question} [Y/n]"))
        if answer in ("", "y", "yes"):
            return True
        if answer in ("n", "no"):
            return False


def _ask(question: str) -> str:
    try:
        return input(f"{safe(question)} ").strip()
    except (EOFError, KeyboardInterrupt):
        print_text()
        raise typer.Exit from None
