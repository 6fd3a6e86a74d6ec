"""A game being recorded. The referee that audits the log also vets each entry, so the two cannot disagree."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from datetime import datetime, timedelta
from functools import reduce

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Event, Note
from spades_log.log.reader import LoggedGame
from spades_log.messages.audience import Audience
from spades_log.messages.events import describe_events
from spades_log.messages.findings import describe_finding
from spades_log.recorder import commands, replies
from spades_log.recorder.additions import add
from spades_log.recorder.corrections.game import change_rules, rename
from spades_log.recorder.corrections.hand import fix_dealer, fix_hand, pad_before_open_hand
from spades_log.recorder.draft import Draft
from spades_log.recorder.offers import Refusal
from spades_log.recorder.replies import Reply
from spades_log.recorder.undo import describe_undo, is_finely_timed, undo_last_entry
from spades_log.referee.findings import Code, Finding
from spades_log.referee.judge import judge, judge_further
from spades_log.referee.results import JudgedGame

# A correction may well show that the pad was wrong, or that the game was already won.
_CONSEQUENCES = (Code.SCORE_MISMATCH, Code.AFTER_GAME_END)
_NO_CHANGE = "The score does not change."


class OpenGame:
    """`save` must put events on disk, or raise and leave the log as it was."""

    def __init__(
        self, logged: LoggedGame, save: Callable[[Sequence[Event]], None], game: JudgedGame | None = None
    ) -> None:
        """`game` is the log as judged, if that is at hand."""
        self.logged = logged
        self.game = game or judge(logged.timeline())
        self._save = save
        self._times = {event.at for event in logged.events}

    def take(self, entry: commands.Entry) -> Reply:
        """Take an entry whole, or raise SpadesError and take none of it."""
        now = self._unused_time()
        draft = Draft(self.logged, self.game, now)
        try:
            reply = self._draft(draft, entry)
        except SpadesError as error:
            # The entry is in no file, so it has no place to name.
            error.file = error.line = None
            raise
        self._save(draft.events)
        self.logged, self.game = draft.logged, draft.game
        self._times.add(now)
        return reply

    def write(self, events: Sequence[Event]) -> None:
        """For an entry that has been drafted and vetted on a view of this game, as it stands."""
        logged = reduce(LoggedGame.with_event, events, self.logged)
        only_adds = not any(isinstance(event, Amend) for event in events)
        game = judge_further(self.game, logged.timeline()) if only_adds else judge(logged.timeline())
        self._save(events)
        self.logged, self.game = logged, game
        self._times.update(event.at for event in events)

    def _unused_time(self) -> datetime:
        """An entry is known by its time, so no two may share one, however coarse the clock."""
        now = datetime.now().astimezone()
        while now in self._times or not is_finely_timed(now):
            now += timedelta(microseconds=1)
        return now

    def _draft(self, draft: Draft, entry: commands.Entry) -> Reply:
        match entry.commands:
            case [commands.Undo() as undo]:
                return self._undo(draft, undo)
            case [commands.Fix() as fix]:
                amendments, description = fix_hand(self.game, fix, entry.confirmed)
                return self._correct(draft, amendments, description, entry.confirmed)
            case [commands.FixDealer(player, None)] if not self.game.hands:
                return self._add(draft, commands.Entry([commands.NameDealer(player)]))
            case [commands.FixDealer() as fix]:
                amendments, description = fix_dealer(self.game, fix)
                return self._correct(draft, amendments, description, entry.confirmed)
            case [commands.Rename(old, new)]:
                amend, description = rename(self.logged, self.game, old, new)
                return self._correct(draft, [amend], description, confirmed=True, if_no_change=None)
            case [commands.ChangeRules(options)]:
                amend, description = change_rules(self.game, options)
                return self._correct(draft, [amend], description, confirmed=True)
            case [commands.WritePad() as pad] if self.game.open_hand:
                amendments = pad_before_open_hand(self.game, self.game.open_hand, pad)
                return self._correct(draft, amendments, "Recorded the pad's totals.", confirmed=True)
        return self._add(draft, entry)

    def _add(self, draft: Draft, entry: commands.Entry) -> Reply:
        for command in entry.commands:
            if not isinstance(command, commands.Addition):
                raise SpadesError("A correction must stand alone.")
            add(draft, command, entry.confirmed)
        before, after = self.game, draft.game
        findings = _new_findings(before, after, lambda finding: finding)
        last = after.hands[-1] if after.hands else None
        if not entry.confirmed:
            if last and last.after_end and not all(isinstance(event, Note) for event in draft.events):
                raise SpadesError("The game is over. Type rematch, undo or quit.")
            for finding in findings:
                if finding.code is not Code.SCORE_MISMATCH:
                    raise replies.refusal(finding, after, first_new=len(before.events))
        said = [f"Recorded: {describe_events(draft.events)}."]
        if any(finding.code is Code.UNFINISHED_HAND for finding in findings):
            said.append("If that was meant for the hand in play, undo it, and type its tally.")
        if last and last.scores and after.standing != before.standing:
            said.append(replies.hand_result(after, last))
        return replies.reply_for(said, findings, before, after)

    def _undo(self, draft: Draft, undo: commands.Undo) -> Reply:
        amendments = undo_last_entry(self.logged.events, undo.device, undo.only_hidden)
        what = describe_undo(amendments, self.logged.events)
        return self._correct(draft, amendments, f"Took back: {what}.", confirmed=True, if_no_change=None)

    def _correct(
        self,
        draft: Draft,
        amendments: Sequence[Amend],
        description: str,
        confirmed: bool,
        if_no_change: str | None = _NO_CHANGE,
    ) -> Reply:
        draft.amend(amendments)
        before, after = self.game, draft.game
        findings = _new_findings(before, after, _place_in_play)
        if not confirmed and len(_faults(after.findings)) > len(_faults(before.findings)):
            cause = describe_finding(_faults(findings)[0], after, Audience.TABLE).full
            fact = f"That fix would bring a new finding. {cause}"
            raise Refusal(f"{fact} End it with ! to make it anyway.", fact)
        change = replies.score_change(before, after) or if_no_change
        said = [description, change] if change else [description]
        return replies.reply_for(said, findings, before, after)


def _place_in_play(finding: Finding) -> Hashable:
    """A correction moves events about, so a finding is known again by this."""
    return finding.code, finding.hand, finding.trick, finding.seat, finding.mismatch


def _faults(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.code not in _CONSEQUENCES]


def _new_findings(before: JudgedGame, after: JudgedGame, identity: Callable[[Finding], Hashable]) -> list[Finding]:
    known = Counter(identity(finding) for finding in before.findings)
    new = []
    for finding in after.findings:
        if known[identity(finding)]:
            known[identity(finding)] -= 1
        else:
            new.append(finding)
    return new
