"""Before the first line: which game, who is playing, by what rules, and who draws first."""

from contextlib import suppress
from datetime import date, datetime
from itertools import islice
from pathlib import Path

from spades_log.cli.common.options import RuleFlags
from spades_log.cli.interactive.names import settled_names
from spades_log.cli.interactive.new_rules import choose_rules
from spades_log.cli.interactive.questions import agrees, ask
from spades_log.collection.opening import open_collection
from spades_log.errors import SpadesError
from spades_log.game.seating import Names, Seating, parse_names
from spades_log.game.setup import Setup, setup_for
from spades_log.log.marks import was_imported
from spades_log.log.reader import read_game
from spades_log.messages.scores import describe_totals
from spades_log.recorder.new_game import NewGame, new_game_event
from spades_log.recorder.questions.about_game import doubt_about_date
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import GameFilter, Session
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.text import fold, listed
from spades_log.typed_line import names_starting, typed_players
from spades_log.views.terminal.output import print_notice, print_text

_RECENT_GAMES = 10


def open_game(session: Session, wanted: GameFilter, flags: RuleFlags, file_is_named: bool, may_ask: bool) -> Reply:
    """Start or resume a game."""
    if session.can_resume:
        return session.resume(wanted)
    if may_ask and wanted.day and (doubt := doubt_about_date(wanted.day, date.today())):
        wanted = wanted._replace(day=None) if agrees(f"{doubt} Use today's date instead?") else wanted
    recent = recent_games() if may_ask else []
    if not file_is_named and (found := _unfinished(recent, wanted)):
        file, game = found
        print_text(f"The game of {game.timeline.game.date} is unfinished: {describe_totals(game)}.")
        if agrees("Resume it?"):
            return session.resume(wanted, file)
    if wanted.names:
        return session.start(NewGame(setup_for(wanted.names, wanted.options), day=wanted.day))
    if not may_ask:
        raise SpadesError("A new game needs its players. Add --players Ann,Bob.")
    last_game = next((game for _, game in recent if not game.timeline.is_empty), None)
    setup = _ask_setup(flags, last_game.setup if last_game else None)
    return session.start(NewGame(setup, _ask_dealer(setup.seating), wanted.day))


def recent_games() -> list[tuple[Path | None, JudgedGame]]:
    """Those that a recorder began, the latest first, each with its file if it is the last there, and so can go on."""
    contents, recent = open_collection(print_notice).contents(), []
    for problem in contents.in_question.values():
        print_notice(problem)
    for entry in islice((each for each in contents.last_written() if not was_imported(each.game_id)), _RECENT_GAMES):
        with suppress(SpadesError):
            game = judge(read_game(entry.read()).timeline())
            if game.timeline.game.at:
                recent.append((Path(entry.file) if contents.logs[entry.file].copies[-1] is entry else None, game))
    return recent


def _unfinished(recent: list[tuple[Path | None, JudgedGame]], wanted: GameFilter) -> tuple[Path, JudgedGame] | None:
    """The latest unfinished game that fits. An empty one counts only while it is the latest, as a rematch may be."""
    for place, (file, game) in enumerate(recent):
        if file and not game.finished and (place == 0 or not game.timeline.is_empty):
            with suppress(SpadesError):
                wanted.check(game)
                return file, game
    return None


def _ask_setup(flags: RuleFlags, last: Setup | None) -> Setup:
    setup = _ask_players(flags, last.seating.names_now if last else None)
    if flags.any_given:
        return setup
    names, last_rules = setup.seating.names, None
    if last:
        # The last game's rules may make no game for these players.
        with suppress(SpadesError):
            last_rules = setup_for(names, last.options).options
    is_same_table = last is not None and _people(last.seating.names_now) == _people(names)
    return choose_rules(names, last_rules if last_rules and is_same_table else {}, last_rules)


def _ask_players(flags: RuleFlags, last: Names | None) -> Setup:
    if last:
        print_text("Press Enter for the same players as last time, or type two to four names.")
        question = f"Who is playing? [{', '.join(last.players)}]"
    else:
        print_text("Type two to four names, in the order that you sit. With four, partners sit opposite.")
        question = "Who is playing? (such as Ann, Bob)"
    while True:
        typed = ask(question).replace(", and ", ", ").replace(" and ", ", ")
        try:
            names = last if last and not typed else parse_names(typed if "," in typed else ",".join(typed.split()))
            setup_for(names, flags.options_for(names))
            names = settled_names(names) if typed else names
            setup = setup_for(names, flags.options_for(names))
            new_game_event(setup, datetime.now())
        except SpadesError as error:
            print_text(error.message)
        else:
            return setup


def _people(names: Names) -> set[str]:
    return {fold(player) for player in names.players}


def _ask_dealer(seating: Seating) -> int:
    question = f"Who {'draws' if seating.variant.drawn else 'deals'} first? [{seating.players[0]}]"
    while True:
        matches = names_starting(ask(question) or seating.players[0], typed_players(seating))
        if len(matches) == 1:
            return seating.seat_named(matches[0])
        print_text(f"Type {listed(seating.players, 'or')}.")
