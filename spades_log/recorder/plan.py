"""What an entry would write, and what to say back. Every way of recording goes through `plan`.

The referee that audits the log also vets each entry, so the two cannot disagree.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial, reduce
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.rules.house_rules import RULES
from spades_log.log.events import Amend, Event, NewHand, Note
from spades_log.log.marks import ADMITTED, DEVICE, TAP, device_of, with_value
from spades_log.log.reader import LoggedGame
from spades_log.log.timeline import UNDO
from spades_log.messages.audience import Audience
from spades_log.messages.events import describe_dealer, describe_events
from spades_log.messages.findings import describe_finding
from spades_log.messages.scores import describe_time
from spades_log.recorder import commands, replies, visibility
from spades_log.recorder.additions import add, adjustments_for, substitute_event
from spades_log.recorder.corrections.cancel import cancel
from spades_log.recorder.corrections.draws import insert_draw
from spades_log.recorder.corrections.game import change_rules, fix_date, fix_result, keep_game, rename, swap_names
from spades_log.recorder.corrections.hand import (
    adjust_earlier_hand,
    amendments_for,
    fix_dealer,
    fix_hand,
    fix_pads,
    pad_before_open_hand,
)
from spades_log.recorder.corrections.reneged_nils import lose_reneged_nils
from spades_log.recorder.corrections.substitutes import substitute_from
from spades_log.recorder.corrections.turns import with_dealers_as_before, with_moves_in_turn
from spades_log.recorder.played_rows.record import check_swaps_come_first, draft_rows
from spades_log.recorder.refusals import GameOver, RefusedCorrection, cards_played_again, refusal
from spades_log.recorder.reneges import thrown_in_deal, what_was_assumed
from spades_log.recorder.replies import Reply
from spades_log.recorder.state import Draft, RecordedGame
from spades_log.recorder.undo import describe_undo, undo_last_entry
from spades_log.referee.findings import FALSE_VOIDS, Code, Finding
from spades_log.referee.judge import judge, judge_further
from spades_log.referee.results import JudgedGame
from spades_log.text import listed

# A correction may well show that the pad was wrong, or that the game was already won.
_CONSEQUENCES = (Code.SCORE_MISMATCH, Code.AFTER_GAME_END)
_NO_CHANGE = "The score does not change."


class Plan(NamedTuple):
    events: Sequence[Event]
    reply: Reply
    # As it will be once the events are written.
    game: RecordedGame


def plan(game: RecordedGame, entry: commands.Entry, viewer: str | None = None, *, now: datetime) -> Plan:
    """Work out an entry's events and its reply.

    It writes nothing and changes nothing. An entry is taken whole, or refused with a SpadesError.

    A `viewer` is a device, whose entry is vetted against its own view. With none, the whole log is in sight.
    """
    view = visibility.View(game.logged, game.judged)
    match entry.commands:
        case [commands.PlayedRows() as rows]:
            return _plan_rows(game, entry, rows, viewer, now)
        case [commands.WriteEvents(events)]:
            return _plan_events(game, _marked(events, None, entry.tap), now)
    check_swaps_come_first(game.judged, entry)
    if viewer is not None:
        view = game.view(viewer)
        entry = replace(entry, commands=[visibility.from_device(command, viewer) for command in entry.commands])
        for command in entry.commands:
            visibility.check_against_secrets(command, view, viewer)
    draft = Draft(view.logged, view.game, now)
    try:
        reply = _draft(draft, entry, is_own_view=viewer is not None)
    except SpadesError as error:
        # The entry is in no file, so it has no place to name.
        error.file = error.line = None
        raise
    if viewer is None:
        return Plan(draft.events, reply, RecordedGame(draft.logged, draft.game))
    return _for_the_log(game, entry, viewer, draft, reply)


def _plan_events(game: RecordedGame, events: Sequence[Event], now: datetime) -> Plan:
    """Every card is known to whoever made these events, so they are vetted against the whole log."""
    draft = Draft(game.logged, game.judged, now)
    draft.extend(events)
    if findings := _new_findings(game.judged, draft.game, _place_in_play):
        raise SpadesError(describe_finding(findings[0], draft.game, Audience.TABLE).full)
    return Plan(draft.events, Reply(), RecordedGame(draft.logged, draft.game))


def _plan_rows(
    game: RecordedGame, entry: commands.Entry, rows: commands.PlayedRows, viewer: str | None, now: datetime
) -> Plan:
    """The plan for rows of played cards. The last one needs the others, so they are drafted on the whole log."""
    before, draft = game.judged, Draft(game.logged, game.judged, now)
    number, description = draft_rows(draft, game, rows, entry.confirmed, viewer)
    said = [description, *lose_reneged_nils(draft, before)]
    after = draft.game
    hand = after.hand_numbered(number)
    if number < before.next_hand_number:
        said += filter(None, [replies.score_change(before, after)])
    elif hand.scores:
        said += filter(None, [replies.hand_result(after, hand), describe_time(after)])
    if viewer is None:
        reply = replies.reply_for(said, _new_findings(before, after, _place_in_play), before, after)
        return Plan(draft.events, reply, RecordedGame(draft.logged, after))
    is_hidden = hand is after.open_hand
    # While the hand is open, a finding may rest on another device's cards.
    findings = [] if is_hidden else _new_findings(before, after, _place_in_play)
    events = _marked(draft.events, viewer if is_hidden else None, entry.tap)
    recorded = RecordedGame(reduce(LoggedGame.with_event, events, game.logged))
    return Plan(events, replies.reply_for(said, findings, before, after), recorded)


def _marked(events: Sequence[Event], hidden_on: str | None, tap: str | None) -> list[Event]:
    """A device's events, marked with their tap, and if they are hidden, with the device."""
    marked = list(events)
    if hidden_on:
        marked = [event if isinstance(event, NewHand) else with_value(event, DEVICE, hidden_on) for event in marked]
    if tap:
        # On the last event, so that an entry which a crash cuts short is not taken for done.
        marked[-1] = with_value(marked[-1], TAP, tap)
    return marked


def _for_the_log(game: RecordedGame, entry: commands.Entry, device: str, draft: Draft, reply: Reply) -> Plan:
    """The plan for a draft on a device's view: with the real cards back, and marked as that device's."""
    view = game.view(device)
    visibility.check_hidden_cards_still_fit(view, draft.game)
    events = view.restored(draft.events)
    is_hidden = visibility.is_hidden(entry, events, view)
    events = _marked(events, device if is_hidden else None, entry.tap)
    logged = reduce(LoggedGame.with_event, events, game.logged)
    timeline = logged.timeline()
    if not view.taken_out and not is_hidden:
        # The view was the whole log, so the referee has already spoken.
        judged = draft.game._replace(timeline=timeline)
    elif any(isinstance(event, Amend) for event in events):
        judged = judge(timeline)
    else:
        judged = judge_further(game.judged, timeline)
    return Plan(events, reply, RecordedGame(logged, judged))


def _draft(draft: Draft, entry: commands.Entry, is_own_view: bool) -> Reply:
    if entry.rules_off:
        amend, _ = change_rules(draft.game, {name: RULES[name].default for name in entry.rules_off})
        draft.amend([amend])
        reply = _draft(draft, replace(entry, rules_off=()), is_own_view)
        changed = listed(f"“{RULES[name].label}”" for name in entry.rules_off)
        return reply._replace(said=[f"The rule {changed} is off for this game.", *reply.said])
    game, logged, correct = draft.game, draft.logged, partial(_correct, draft, entry)
    match entry.commands:
        case [commands.Undo(device, only_hidden)]:
            amendments = undo_last_entry(logged.events, device, only_hidden)
            description = f"Took back: {describe_undo(amendments, logged.events)}."
            return correct(amendments, description, confirmed=True, if_no_change=None)
        case [commands.Fix() as fix]:
            amendments, description = fix_hand(game, fix, entry.confirmed)
            return correct(amendments, description, entry.confirmed)
        case [commands.FixPads() as fix]:
            amendments, description = fix_pads(game, fix)
            return correct(amendments, description, confirmed=True)
        case [commands.FixDealer(player, None)] if not game.hands:
            return _add(draft, commands.Entry([commands.NameDealer(player)]), is_own_view)
        case [commands.FixDealer() as fix]:
            amendments, description = fix_dealer(game, fix)
            return correct(amendments, description, entry.confirmed)
        case [commands.NameDealer(player)] if is_own_view and _has_only_hidden_cards(game):
            # To begin the hand afresh would throw those away.
            amendments, description = fix_dealer(game, commands.FixDealer(player))
            return correct(amendments, description, confirmed=True, if_no_change=None)
        case [commands.Renege(_, hand) as renege] if deal := thrown_in_deal(game, renege):
            thrown_in = game.hand_numbered(hand or len(game.hands))
            amendments, description = adjust_earlier_hand(game, thrown_in, adjustments_for(game, renege), deal)
            description = " ".join([description, *what_was_assumed(game, renege)])
            return correct(amendments, description, confirmed=True, if_no_change=None)
        case [commands.AdjustScores(_, int(hand)) | commands.Renege(_, int(hand)) as agreed] if hand < len(game.hands):
            amendments, description = adjust_earlier_hand(game, game.hand_numbered(hand), adjustments_for(game, agreed))
            description = " ".join([description, *what_was_assumed(game, agreed)])
            return correct(amendments, description, confirmed=True)
        case [commands.FixSubstitute(substitute, hand)] if hand == game.next_hand_number > len(game.hands):
            return _add(draft, commands.Entry([substitute]), is_own_view)
        case [commands.FixSubstitute(substitute, hand)]:
            event = substitute_event(logged, game, substitute)
            amendments, description = substitute_from(game, game.hand_numbered(hand), event)
            return correct(amendments, description, confirmed=True, if_no_change=None)
        case [commands.Cancel() as command]:
            amendments, description = cancel(game, command)
            return correct(amendments, description, entry.confirmed)
        case [commands.FixResult(totals)]:
            amendments, description = fix_result(game, totals)
            return correct(amendments, description, confirmed=True)
        case [commands.Rename(names)]:
            amendments, description = rename(logged, game, names)
            return correct(amendments, description, confirmed=True, if_no_change=None)
        case [commands.SwapNames(names)]:
            amendments, description = swap_names(game, names)
            return correct(amendments, description, confirmed=True, if_no_change=None)
        case [commands.InsertDraw() as missed] if not is_own_view:
            amendments, description = insert_draw(game, missed)
            return correct(amendments, description, entry.confirmed, if_no_change=None)
        case [commands.InsertDraw()]:
            raise SpadesError("On a phone, draws are entered under My cards.")
        case [commands.FixDate(day)]:
            amend, description = fix_date(game, day)
            return correct([amend], description, confirmed=True, if_no_change=None)
        case [commands.KeepGame(day)]:
            amend, description = keep_game(game, day)
            return correct([amend], description, confirmed=True, if_no_change=None)
        case [commands.ChangeRules(options)]:
            amend, description = change_rules(game, options)
            return correct([amend], description, confirmed=True)
        case [commands.WritePad() as pad] if game.open_hand:
            amendments = pad_before_open_hand(game, game.open_hand, pad)
            return correct(amendments, "Recorded the pad's totals.", confirmed=True)
    return _add(draft, entry, is_own_view)


def _has_only_hidden_cards(game: JudgedGame) -> bool:
    hand = game.open_hand
    if hand is None or hand.moves.play_began or hand.moves.bid_index or hand.moves.team_bid_index:
        return False
    return any(device_of(game.events[index]) for index in hand.span)


def _add(draft: Draft, entry: commands.Entry, is_own_view: bool) -> Reply:
    before = draft.game
    for command in entry.commands:
        if not isinstance(command, commands.Addition):
            raise SpadesError("A correction must stand alone.")
        add(draft, command, entry.confirmed)
    after = draft.game
    findings = _new_findings(before, after, lambda finding: finding)
    last = after.hands[-1] if after.hands else None
    if not entry.confirmed:
        if last and last.after_end and not all(isinstance(event, Note) for event in draft.events):
            raise GameOver(after)
        for finding in [*findings, *(cards_played_again(after, len(before.events)) if is_own_view else ())]:
            if finding.code is not Code.SCORE_MISMATCH:
                raise refusal(finding, after, len(before.events), is_own_view)
    for finding in findings if is_own_view else ():
        if finding.code in FALSE_VOIDS and finding.event_index >= len(before.events):
            draft.mark(finding.event_index - len(before.events), ADMITTED)
    said = [f"Recorded: {describe_events(draft.events)}.", *_redeal_if_thrown_in(draft)]
    if lost_nils := lose_reneged_nils(draft, before):
        said += lost_nils
        after = draft.game
        findings, last = _new_findings(before, after, _place_in_play), after.hands[-1]
    if any(finding.code is Code.UNFINISHED_HAND for finding in findings):
        said.append("If that was meant for the hand in play, undo it, and type its tally.")
    is_time_called = after.standing.is_timed_out and not before.standing.is_timed_out
    is_scored = bool(last and last.scores) and after.standing != before.standing and not is_time_called
    if last and is_scored:
        said.append(replies.hand_result(after, last))
    if (is_time_called or is_scored) and (time := describe_time(after)):
        said.append(time)
    if len(entry.commands) == 1:
        said += what_was_assumed(before, entry.commands[0])
    if is_time_called and after.finished:
        said.append("If another hand was already dealt, undo this, and type: time dealt")
    return replies.reply_for(said, findings, before, after)


def _correct(
    draft: Draft,
    entry: commands.Entry,
    amendments: Sequence[Amend],
    description: str,
    confirmed: bool,
    if_no_change: str | None = _NO_CHANGE,
) -> Reply:
    before = draft.game
    draft.amend(amendments)
    if entry.keeps_turns:
        _keep_turns(draft, before, entry.commands[0], description)
    is_an_undo = any(amend.reason == UNDO for amend in amendments)
    lost_nils = [] if is_an_undo else lose_reneged_nils(draft, before)
    after = draft.game
    findings = _new_findings(before, after, _place_in_play)
    if not confirmed and (faults := faults_brought(before, after)):
        finding = faults[0]
        fact = (
            f"With that change, something else would not fit. {describe_finding(finding, after, Audience.TABLE).full}"
        )
        raise RefusedCorrection(finding, after, fact, f"{fact} End it with ! to make it anyway.")
    change = replies.score_change(before, after) or if_no_change
    said = [description, *lost_nils, change] if change else [description, *lost_nils]
    if not is_an_undo:
        said += _redeal_if_thrown_in(draft)
    return replies.reply_for(said, findings, before, after)


def _keep_turns(draft: Draft, before: JudgedGame, command: commands.Command, reason: str) -> None:
    if isinstance(command, commands.Fix | commands.ChangeRules) and (
        named := with_dealers_as_before(before, draft.game)
    ):
        draft.amend(amendments_for(draft.game.timeline, named, reason))
    if isinstance(command, commands.FixDealer | commands.ChangeRules) and (
        moved := with_moves_in_turn(before, draft.game)
    ):
        draft.amend(amendments_for(draft.game.timeline, moved, reason))


def _redeal_if_thrown_in(draft: Draft) -> list[str]:
    """Begin the next deal if the bids throw this one in, and return what to say of it.

    That is part of the same entry, so that one undo takes back both.
    """
    hand = draft.game.open_hand
    if hand is None or not hand.moves.is_thrown_in:
        return []
    draft.redeal_if_thrown_in()
    return [
        f"The bids add up to {hand.moves.bidding.total}, which is under {draft.game.rules.min_total}, so the hand is "
        f"thrown in, and scores nothing. {describe_dealer(draft.game.seating, hand.moves.dealer)} again."
    ]


def faults_brought(before: JudgedGame, after: JudgedGame) -> list[Finding]:
    """The faults that a correction brings, unless it clears as many."""
    if len(_faults(after.findings)) <= len(_faults(before.findings)):
        return []
    return _faults(_new_findings(before, after, _place_in_play))


def _place_in_play(finding: Finding) -> Hashable:
    """A key by which a finding is known again after a correction has moved the events about."""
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
