"""Before the first line: which game, who is playing, and who draws first."""

from collections import deque
from contextlib import suppress
from pathlib import Path

import typer

from spades_log import home
from spades_log.cli.options import Setup
from spades_log.cli.sitting import Sitting
from spades_log.game.errors import SpadesError
from spades_log.game.record import GameRecord
from spades_log.game.rules import rules_for, show_options
from spades_log.game.seating import Seating, parse_players
from spades_log.game.words import fold, listed
from spades_log.log.paths import raw_games_in
from spades_log.log.read import read_game
from spades_log.log.split import RawGame
from spades_log.record.replies import standing_words
from spades_log.record.table import new_game
from spades_log.record.typed import names_at, names_starting
from spades_log.views.terminal import safe, say

_RECENT_LOGS = 10


def open_sitting(sitting: Sitting, file: Path | None, setup: Setup, may_ask: bool) -> list[str]:
    """Start or resume a game, and return what to say about it."""
    if file is None and may_ask:
        file = _offer_unfinished(setup)
    if file is not None:
        sitting.open(file)
        if not sitting.journal.is_new:
            said = sitting.resume()
            if problem := _differences(sitting.record, setup):
                raise SpadesError(problem, str(file))
            return [*filter(None, [sitting.journal.mend_ending()]), *said]
    if setup.players:
        return sitting.start(setup)
    if not may_ask:
        raise SpadesError("A new game needs its players. Add --players Ann,Bob.")
    setup = _ask_players(setup)
    return sitting.start(setup, _ask_first(Seating(setup.players or (), setup.teams)))


def _differences(record: GameRecord, setup: Setup) -> str | None:
    seating = record.seating
    if setup.players and list(map(fold, setup.players)) != list(map(fold, seating.players)):
        return (
            f"This log is a game of {','.join(seating.players)}. Leave out --players to resume it, or name a new file."
        )
    if rules_for((record.game.rules or {}) | setup.rules, seating.size) != record.rules:
        wanted = " ".join(f"--rule {rule}" for rule in show_options(setup.rules))
        return f"This game has other rules. Leave out --rule to resume it, or change them with: amend {wanted}"
    return None


def _offer_unfinished(setup: Setup) -> Path | None:
    for log in home.logs_latest_first()[:_RECENT_LOGS]:
        for raw in deque((game for game in raw_games_in(log) if isinstance(game, RawGame)), maxlen=1):
            with suppress(SpadesError):
                record = read_game(raw).judged()
                if record.game.at and not record.finished and not _differences(record, setup):
                    say(f"The game of {record.game.date} is unfinished: {standing_words(record)}.")
                    answer = "?"
                    while answer not in ("", "y", "yes", "n", "no"):
                        answer = fold(_ask("Resume it? [Y/n]"))
                    return None if answer.startswith("n") else Path(log)
    return None


def _ask_players(setup: Setup) -> Setup:
    while True:
        typed = _ask("Who is playing? (such as Ann, Bob)").replace(" and ", ", ")
        try:
            players, teams = parse_players(typed if "," in typed else ",".join(typed.split()))
            new_game(players, teams, setup.rules)
            return Setup(players, teams, setup.rules)
        except SpadesError as error:
            say(error.message)


def _ask_first(seating: Seating) -> str:
    question = f"Who {'deals' if seating.partnered else 'draws'} first? [{seating.players[0]}]"
    while len(matches := names_starting(_ask(question) or seating.players[0], names_at(seating, teams=False))) != 1:
        say(f"Type {listed(seating.players, 'or')}.")
    return matches[0]


def _ask(question: str) -> str:
    try:
        return input(f"{safe(question)} ").strip()
    except (EOFError, KeyboardInterrupt):
        say()
        raise typer.Exit from None
