"""What a table's phones are told beside the score: corrections and revokes."""

from collections.abc import Iterator, Sequence

from spades_log.log.events import Adjust, Amend, Event, NewHand, Play, Substitute, TrickWon
from spades_log.log.marks import ADMITTED, CONFIRMED, ENTRY, device_of, entry_of, has_mark
from spades_log.log.reader import LoggedGame
from spades_log.log.timeline import UNDO
from spades_log.messages.events import describe_events
from spades_log.messages.findings import describe_renege
from spades_log.recorder.undo import ROWS_ENTERED, RULES_BECOME, describe_undo
from spades_log.recorder.visibility import View
from spades_log.referee.judge import judge
from spades_log.referee.reneges import is_penalised
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import listed, plural
from spades_log.views.sentences.findings import FindingText
from spades_log.views.sentences.rules import rules_in_phrases

_MOST_EVENTS_READ = 200


def last_correction(view: View) -> str | None:
    """Describe the last thing that everyone could see, if it was a correction, a penalty or a misdeal."""
    events = view.logged.events
    public = [event for event in events[-_MOST_EVENTS_READ:] if not device_of(event)]
    last = public[-1] if public else None
    if isinstance(last, Adjust):
        return f"Agreed: {describe_events([event for event in public if entry_of(event) == entry_of(last)])}."
    if isinstance(last, Substitute):
        return f"{describe_events([last])}."
    if isinstance(last, NewHand) and last.redeal and not last.dealer:
        hand = view.game.open_hand
        is_its_own_entry = len(public) < 2 or entry_of(public[-2]) != entry_of(last)
        if hand and hand.low_totals and not is_its_own_entry:
            return f"The bids added up to only {hand.low_totals[-1]}, so the hand is thrown in. Deal again."
        return "A misdeal: the hand was thrown in."
    if not isinstance(last, Amend):
        return None
    if last.reason == UNDO:
        undone = [event for event in public if isinstance(event, Amend) and entry_of(event) == entry_of(last)]
        first = next(index for index, event in enumerate(events) if event is undone[0])
        return f"Took back: {describe_undo(undone, events[:first])}."
    if last.reason and last.reason.startswith(RULES_BECOME):
        return f"The rules are now: {rules_in_phrases(view.game.setup)}."
    if last.reason and last.reason.startswith(ROWS_ENTERED):
        return last.reason
    return f"Corrected. {last.reason or describe_events(last.events)}"


def correction_on_screen(view: View) -> str | None:
    """Describe the last correction. A mended card stays up for a round of cards, since the next often comes at once."""
    events = view.logged.events
    since = 0
    for place in reversed(range(max(1, len(events) - _MOST_EVENTS_READ), len(events))):
        event = events[place]
        if device_of(event):
            continue
        if isinstance(event, Amend) and _corrects_the_play(event, events):
            first = next(index for index in range(1, place + 1) if entry_of(events[index]) == entry_of(event))
            before, after = (_judged_up_to(view.logged, end) for end in (first, place + 1))
            return " ".join([f"Corrected. {event.reason}", *_tricks_that_moved(before, after)])
        since += 1
        if not isinstance(event, Play | TrickWon) or since > view.game.seating.size:
            break
    return last_correction(view)


def _corrects_the_play(amend: Amend, events: Sequence[Event]) -> bool:
    is_from_a_recorder = ENTRY in (amend.meta or {}) and amend.reason not in (None, UNDO)
    is_a_row = (amend.reason or "").startswith(ROWS_ENTERED)
    return is_from_a_recorder and not is_a_row and isinstance(events[amend.replaces - 1], Play | TrickWon)


def _judged_up_to(logged: LoggedGame, end: int) -> JudgedGame:
    return judge(logged._replace(events=logged.events[:end], lines=logged.lines[:end]).timeline())


def _tricks_that_moved(before: JudgedGame, after: JudgedGame) -> Iterator[str]:
    for old, new in zip(before.hands, after.hands, strict=False):
        pairs = enumerate(zip(old.moves.position.tricks, new.moves.position.tricks, strict=False), 1)
        moved = [(number, now.winner) for number, (was, now) in pairs if was.winner != now.winner]
        for seat, name in enumerate(new.seating.players):
            if won := [number for number, winner in moved if winner == seat]:
                yield f"{name} now wins {plural(len(won), 'trick', 'tricks')} {listed(won)}."


def admitted_revokes(game: JudgedGame, hand: JudgedHand) -> Iterator[FindingText]:
    """List the revokes that only their player's hidden cards prove, and that were recorded as real."""
    told = {finding.event_index for finding in hand.findings}
    for index in hand.moves.card_indexes:
        play = game.events[index]
        if isinstance(play, Play) and has_mark(play, ADMITTED) and has_mark(play, CONFIRMED) and index not in told:
            trick = hand.moves.trick_of(index)
            lead = next(each for each in hand.moves.card_indexes if hand.moves.trick_of(each) == trick)
            led = game.events[lead]
            owed = game.setup.deck.suit[led.card] if isinstance(led, Play) and lead != index else ""
            place, message = f"Hand {hand.number}, trick {trick}", describe_renege(play.player, play.card, owed)
            reneger = None if is_penalised(game, hand, index) else play.player
            yield FindingText(hand.number, place, message, (), (), reneger)
