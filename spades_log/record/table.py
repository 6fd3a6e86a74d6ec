"""A game being recorded. The referee that audits the log also vets each line, so the two cannot disagree."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import TypeVar

from spades_log.game.errors import SpadesError
from spades_log.game.events import FORMAT, Amend, Event, Game, GameEvent
from spades_log.game.findings import Code, Finding
from spades_log.game.referee import Referee
from spades_log.game.rules import Options, show_options, without_defaults
from spades_log.game.seating import Seating
from spades_log.log.parse import parse_line
from spades_log.log.read import LoggedGame
from spades_log.log.split import MAX_EVENTS, MAX_LINE
from spades_log.log.write import event_line, slug
from spades_log.record import replies
from spades_log.record.figures import typed_pad
from spades_log.record.fixes import fix, pad_before_open_hand
from spades_log.record.grammar import Grammar, split_name
from spades_log.record.typed import Words, names_at
from spades_log.record.undo import undo_last_line

E = TypeVar("E", bound=Event)

# A correction may well show that the pad was wrong, or that the game was already won.
_CONSEQUENCES = (Code.SCORE_MISMATCH, Code.AFTER_GAME_END)


@dataclass
class Reply:
    said: list[str]
    findings: list[Finding] = field(default_factory=list)


def new_game(players: Sequence[str], teams: tuple[str, str] | None, options: Options) -> Game:
    seating, now = Seating(players, teams), datetime.now().astimezone()
    name = "-".join(filter(None, [now.date().isoformat(), slug(" ".join(seating.sides)), os.urandom(2).hex()]))
    game = Game(
        FORMAT, name, tuple(players), teams, now.date(), without_defaults(options, seating.size) or None, at=now
    )
    parse_line(event_line(game))
    return game


class Table:
    """`save` must put events on disk, or raise and leave the log as it was."""

    def __init__(self, logged: LoggedGame, save: Callable[[Sequence[Event]], None]) -> None:
        self.logged, self._save = logged, save
        self.record = logged.judged()
        self._referee = Referee(logged.timeline())
        self._times = {event.at for event in logged.events}
        self._draft: list[Event] = []
        self._now = datetime.now()

    def keyword(self, line: str) -> str:
        """The line's first word, unless the line starts with a player's name and a colon."""
        name, text = split_name(line, names_at(self.record.seating))
        return "" if name else Words(text.rstrip("! ")).next.removesuffix(":")

    def enter(self, line: str) -> Reply:
        """Take a line whole, or raise SpadesError and take none of it."""
        if len(line) > MAX_LINE:
            raise SpadesError(f"This line is longer than the limit of {MAX_LINE // 1024} KiB.")
        line, keyword = line.strip(), self.keyword(line)
        forced = line.endswith("!") and keyword != "note"
        text = line.rstrip("! ") if forced else line
        return self._attempt(lambda: self._interpret(text, keyword, forced or keyword in ("pad", "row")))

    def change_rules(self, options: Options) -> Reply:
        game = self.record.game
        rules = without_defaults((game.rules or {}) | options, len(game.players))
        if rules == without_defaults(game.rules or {}, len(game.players)):
            raise SpadesError("The game already has those rules.")
        said = f"The rules become: {', '.join(show_options(rules)) or 'the defaults'}."
        return self._attempt(lambda: self._amend([Amend(1, (replace(game, rules=rules or None),), said)], said, True))

    def _attempt(self, act: Callable[[], Reply]) -> Reply:
        before, self._draft = self.record, []
        self._now = datetime.now().astimezone()
        while self._now in self._times:
            self._now += timedelta(microseconds=1)
        try:
            reply = act()
            self._save(self._draft)
        except SpadesError as error:
            self._referee = Referee(self.logged.timeline())
            self.record = self._referee.record() if self._draft else before
            raise SpadesError(error.message, error.file) from None
        self._times.add(self._now)
        self.logged.lines += self._draft_lines()
        self.logged.events += self._draft
        return reply

    def _interpret(self, text: str, keyword: str, forced: bool) -> Reply:
        words, hand = Words(text), self._referee.hand
        del words.left[:1]
        if keyword == "undo":
            words.finish()
            return self._undo()
        if keyword == "fix":
            return self._amend(*fix(self.record, words), forced)
        if keyword == "pad" and hand and not hand.over:
            pad = typed_pad(words, self.record.seating)
            return self._amend(pad_before_open_hand(self.record, pad), "Recorded the pad's totals.", forced)
        before, first_new = self.record, len(self._referee.timeline.events)
        Grammar(self._referee, self._add).read(text)
        findings = self._new_findings(lambda finding: (finding.code, finding.index, finding.message))
        refused = [finding for finding in findings if finding.code is not Code.SCORE_MISMATCH]
        last = self.record.hands[-1] if self.record.hands else None
        if last and last.after_end and keyword != "note" and not forced:
            raise SpadesError("The game is over. Type rematch, undo or quit.")
        if refused and not forced:
            raise SpadesError(replies.refusal(refused[0], self.record, first_new))
        said = [f"Recorded: {replies.describe(self._draft)}."]
        if last and last.scores and self.record.standing != before.standing:
            said.append(replies.hand_result(self.record, last))
        return Reply(said, findings)

    def _undo(self) -> Reply:
        amendments = undo_last_line(self.logged.events)
        struck = [self.logged.events[amend.replaces - 1] for amend in reversed(amendments) if not amend.events]
        what = replies.describe(struck) if len(struck) == len(amendments) else "the last correction"
        reply = self._amend(amendments, f"Took back: {what}.", forced=True)
        return Reply([words for words in reply.said if words != "The score does not change."], reply.findings)

    def _amend(self, amendments: Sequence[Amend], said: str, forced: bool) -> Reply:
        before = self.record
        for amend in amendments:
            self._stamp(amend)
        amended = LoggedGame("", self.logged.events + self._draft, [*self.logged.lines, *self._draft_lines()])
        self._referee = Referee(amended.timeline())
        findings = self._new_findings(lambda finding: (finding.code, finding.hand, finding.trick, finding.player))
        faults = [[f for f in record.findings if f.code not in _CONSEQUENCES] for record in (before, self.record)]
        if len(faults[1]) > len(faults[0]) and not forced:
            cause = next(finding for finding in findings if finding.code not in _CONSEQUENCES)
            raise SpadesError(f"That fix would bring a new finding. {cause.discreet} End it with ! to make it anyway.")
        return Reply([said, replies.score_change(before, self.record)], findings)

    def _new_findings(self, key: Callable[[Finding], object]) -> list[Finding]:
        known = Counter(map(key, self.record.findings))
        self.record = self._referee.record()
        new = []
        for finding in self.record.findings:
            known[key(finding)] -= 1
            if known[key(finding)] < 0:
                new.append(finding)
        return new

    def _add(self, event: GameEvent) -> None:
        stamped = self._stamp(event)
        self._referee.apply(stamped, len(self.logged.events) + len(self._draft), self._draft_lines()[-1])

    def _stamp(self, event: E) -> E:
        """Join the draft, but only an event that will read back."""
        stamped: E = replace(event, at=self._now)
        parse_line(event_line(stamped))
        if len(self.logged.events) + len(self._draft) >= MAX_EVENTS:
            raise SpadesError(f"A game may have {MAX_EVENTS:,} events at most. Start a new one.")
        self._draft.append(stamped)
        return stamped

    def _draft_lines(self) -> range:
        return range(self.logged.lines[-1] + 1, self.logged.lines[-1] + 1 + len(self._draft))
