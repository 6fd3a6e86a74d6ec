"""The questions that a typed name may bring: is it that other table's player, or a known one misspelled?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from spades_log.cli.interactive.questions import agrees, ask
from spades_log.collection.contents import Contents
from spades_log.collection.opening import open_collection
from spades_log.collection.people import InPlay, NameDoubt, NearlyKnown, doubts_about
from spades_log.errors import SpadesError
from spades_log.game.seating import Names
from spades_log.log.dates import evening_of
from spades_log.log.marks import was_imported
from spades_log.log.reader import read_game
from spades_log.recorder import commands
from spades_log.recorder.syntax import hints
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.views.terminal.output import print_notice

_MOST_TABLES = 100


def settled_names(names: Names) -> Names:
    players = list(names.players)
    for doubt in _doubts(names.players, None):
        if isinstance(doubt, NearlyKnown):
            meant = doubt.known if agrees(doubt.question) else doubt.name
        elif agrees(doubt.question):
            meant = doubt.name
        else:
            meant = ask(f"Add an initial, as in {doubt.name} B:") or doubt.name
        players[players.index(doubt.name)] = meant
    return names if players == list(names.players) else names._replace(players=tuple(players))


def question_for(request: commands.Parsed, game: JudgedGame) -> str | None:
    """What a prompt asks before it hands this over. The answer must be yes."""
    for command in request.commands if isinstance(request, commands.Entry) else ():
        substitute = command.substitute if isinstance(command, commands.FixSubstitute) else command
        if isinstance(substitute, commands.SubstitutePlayer) and not game.seating.is_player(substitute.player):
            for doubt in _doubts([substitute.player], game):
                if isinstance(doubt, NearlyKnown):
                    return f"Is {doubt.name} new, and not {doubt.known}"
                return doubt.question.removesuffix("?")
    return hints.question_for(request, game)


def _doubts(names: Sequence[str], game: JudgedGame | None) -> list[NameDoubt]:
    contents = open_collection(print_notice).contents()
    others = _in_play(contents, game.id if game else None)
    return doubts_about(names, game.seating.everyone if game else (), contents.names, others)


def _in_play(contents: Contents, own_id: str | None) -> Iterator[InPlay]:
    tonight = evening_of(datetime.now())
    for entry in islice((each for each in contents.last_written() if not was_imported(each.game_id)), _MOST_TABLES):
        if evening_of(datetime.fromtimestamp(contents.logs[entry.file].stamp[1] / 1e9)) < tonight:
            return
        with suppress(SpadesError):
            game = judge(read_game(entry.read()).timeline())
            if not game.finished and game.id != own_id and game.timeline.last_evening == tonight:
                yield InPlay(game.seating.title, game.seating.players)
