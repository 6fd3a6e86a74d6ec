"""`spades-log amend`: add a correction to a log."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.common.find_game import find_game, pick_game
from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.game.rules.options import parse_options
from spades_log.log.paths import one_matching
from spades_log.log.split import RawGame
from spades_log.log.versions import id_of
from spades_log.recorder.commands import ChangeRules, Entry
from spades_log.recorder.plan import plan
from spades_log.recorder.session import Session
from spades_log.recorder.syntax.parse import parse_correction, starts_a_correction
from spades_log.repair.merge import with_repairs
from spades_log.views.sentences.audit import verdict
from spades_log.views.terminal.output import print_notice, print_text

# A correction may hold a negative number, which is not an option.
COMMAND_SETTINGS = {"context_settings": {"ignore_unknown_options": True}}


def amend(
    file: options.FileArgument = None,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[FIX]...", help="What you would type after fix, or undo.")
    ] = None,
    game: options.GameOption = None,
    rule: options.RuleOption = None,
    force: Annotated[
        bool, typer.Option("--force", help="Make the fix even if something else then does not fit.")
    ] = False,
) -> None:
    """Correct a card, bid, tally or rule in a log.

    Nothing is erased: the correction is added to the game, and the audit lists it.

    \b
    Example:
      spades-log amend friday.jsonl hand 3 2h qh
      spades-log amend friday.jsonl --rule set=zero
    """
    words = words or []
    if file is not None and not Path(file).exists() and starts_a_correction(file):
        words, file = [file, *words], None
    rules, typed = parse_options(rule or ()), " ".join(words).strip()
    if not rules and not typed:
        raise SpadesError("Say what to correct, such as: hand 3 bid ann 5, or --rule set=zero.")
    if file is None:
        found = find_game(None, game)
        file = found.file
        game = id_of(found) if isinstance(found, RawGame) else game
    path = Path(one_matching(file))
    if not path.exists():
        raise SpadesError("There is no such file. Check the name.", str(path))
    with Session(home.games_folder(), path) as session:
        recorded = session.pick(lambda games: pick_game(games, game))
        entries = []
        if rules:
            entries.append(Entry([ChangeRules(rules)]))
            recorded = plan(recorded, entries[0], now=datetime.now()).game
        if typed:
            fix = parse_correction(typed, recorded.judged)
            entries.append(Entry(fix.commands, fix.confirmed or force))
        if rules and typed:
            # The rules are not changed if the fix would be refused.
            plan(recorded, entries[1], now=datetime.now())
        for reply in map(session.submit, entries):
            for notice in reply.notices:
                print_notice(notice)
            print_text(" ".join(reply.said))
    print_text(f"Game {session.game.id}: {verdict(with_repairs(session.game))}")
