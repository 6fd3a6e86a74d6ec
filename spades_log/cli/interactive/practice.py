"""The talk of a game against the bots: a question, its answer, and what the bots did then."""

import sys
from contextlib import suppress

from spades_log.analysis.coach.results import Decision
from spades_log.analysis.play.turn import Turn
from spades_log.cli.interactive.turns import ask_about, blind_bids_to_type, read_answer, read_line
from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.log.marks import points_lost_by_hand
from spades_log.messages.scores import describe_result
from spades_log.practice.game import Practice, noting_points_lost
from spades_log.practice.hint import hint_at
from spades_log.practice.start import new_practice, was_begun_on_a_phone
from spades_log.recorder import commands
from spades_log.recorder.session import Session
from spades_log.text import fold, typed_argument
from spades_log.views.score_sheet import score_sheet, sheet_grid
from spades_log.views.sentences import coach as coach_words
from spades_log.views.sentences import practice as words
from spades_log.views.sentences.question import moment_of, verdict_in_full
from spades_log.views.terminal import practice as shown
from spades_log.views.terminal.output import flush, print_grid, print_line, print_text

_AT_ANY_TIME = "At any time, type hint, back (to take a move back), score or quit."


class PracticePrompt:
    def __init__(self, session: Session) -> None:
        self._session = session
        # The last hand's costliest decision, while it may be tried again.
        self._to_try: Decision | None = None

    def run(self) -> None:
        """Play until the person leaves. Every move is on disk before it is shown."""
        with suppress(EOFError, KeyboardInterrupt):
            self._play_a_game()
            while sys.stdin.isatty() and self._wants_another():
                practice = Practice(self._session.game)
                self._session.start(new_practice(practice.game.setup, practice.level))
                print_text()
                self._play_a_game()
        game = self._session.game
        print_text()
        if not game.finished:
            print_line(f"Saved. To go on: spades-log play{self._file_argument()}")
        if game.standing.hands:
            print_line(f"For the coach's whole review: spades-log review{self._file_argument()}")

    def _file_argument(self) -> str:
        """A game of the terminal's own, in the home, is found with no argument, as the latest."""
        path, game = self._session.saved_in, self._session.game
        is_found = path.resolve().parent == home.games_folder().resolve() and not was_begun_on_a_phone(game)
        return "" if is_found else f" {typed_argument(str(path))}"

    def _play_a_game(self) -> None:
        practice = Practice(self._session.game)
        shown.print_opening(practice)
        print_text(_AT_ANY_TIME, "dim")
        if practice.game.hands and practice.game.open_hand is None:
            self._judge_hand()
        while not (practice := Practice(self._session.game)).game.finished:
            self._submit(practice, self._ask(practice, practice.turn) if practice.turn else practice.bots_moves())
        print_text()
        print_text(describe_result(practice.game), "bold")
        if points_lost := points_lost_by_hand(practice.game.events):
            print_text(words.describe_points_lost(points_lost))

    def _submit(self, before: Practice, entry: commands.Entry) -> None:
        for notice in self._session.submit(entry).notices:
            print_text(notice)
        game = self._session.game
        shown.print_news(game, since=len(before.game.events))
        if game.standing.hands > before.game.standing.hands:
            self._judge_hand()
        elif game.open_hand:
            self._to_try = None

    def _ask(self, practice: Practice, turn: Turn) -> commands.Entry:
        shown.print_turn(practice.game, turn)
        while True:
            typed = read_line(_prompt_for(turn))
            try:
                if fold(typed) in ("back", "undo", "b"):
                    if practice.last_own_move:
                        print_text(f"Took back {words.describe_move(practice.last_own_move)}.")
                    return practice.take_back()
                if fold(typed) in ("hint", "h"):
                    print_text(words.hint_in_words(hint_at(turn)), "green")
                elif not self._looks(typed):
                    return practice.answer(read_answer(turn, typed))
            except SpadesError as error:
                print_text(error.problem, "yellow")

    def _looks(self, typed: str) -> bool:
        """Do what changes nothing, if that was asked for."""
        if fold(typed) in ("score", "sheet"):
            print_grid(sheet_grid(score_sheet(self._session.game)))
            if discards := words.describe_discards(Practice(self._session.game).knowledge):
                print_text(discards)
        elif fold(typed) in ("help", "?"):
            print_text(_AT_ANY_TIME)
        elif fold(typed) == "again" and self._to_try:
            _try_again(self._to_try)
        else:
            return False
        return True

    def _wants_another(self) -> bool:
        while self._looks(typed := read_line("Another game? [Y/n] ")):
            continue
        return fold(typed) in ("", "y", "yes")

    def _judge_hand(self) -> None:
        # NumPy takes a moment to load, and is not needed before this.
        from spades_log.practice.coaching import judge_hand

        game = self._session.game
        hand = game.hands[-1]
        if not hand.scores:
            return
        shown.print_hand_result(game, hand)
        flush()
        verdict = judge_hand(game, hand.number)
        if verdict.points_lost is not None and (note := noting_points_lost(game, hand.number, verdict.points_lost)):
            self._session.submit(note)
        shown.print_verdict(game, verdict)
        self._to_try = verdict.costliest


def _try_again(decision: Decision) -> None:
    best = decision.options[0]
    print_text()
    print_text(moment_of(decision.knowledge), "bold")
    shown.print_question(decision.knowledge)
    if option := ask_about(decision, may_pass=True):
        print_text(verdict_in_full(option, best), "bold")
    remark = coach_words.remark_on(decision, is_yours=True)
    print_text(f"{remark.headline} {remark.why}")


def _prompt_for(turn: Turn) -> str:
    if turn.question == "blind":
        begin = "Enter to draw" if turn.knowledge.position.setup.seating.variant.drawn else "Enter to deal"
        return f"{begin}, or type {blind_bids_to_type(turn)}: " if len(turn.choices) > 1 else f"{begin}: "
    question = words.question_at(turn)
    if turn.question == "draw":
        return f"{question} [k/d] "
    if len(turn.choices) == 1 and turn.swap_sizes is None:
        return f"{question} [Enter for {coach_words.format_choice(turn.choices[0])}] "
    return f"{question} " if question.endswith("?") else f"{question}: "
