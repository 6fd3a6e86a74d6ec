"""A game trick by trick."""

from collections.abc import Sequence

from spades_log.game.cards import show_cards
from spades_log.game.events import Adjust, Bid, End, Exchange, Note, Tally
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.working import working
from spades_log.views import audit_words
from spades_log.views.board import first_words, trick_line
from spades_log.views.steps import caption, steps_of
from spades_log.views.terminal import say


def show_replay(record: GameRecord, hands: Sequence[HandRecord]) -> None:
    say(audit_words.about(record), "dim")
    for hand in hands:
        say()
        _show_hand(record, hand)
    say()
    say(audit_words.verdict(record), "bold")


def _show_hand(record: GameRecord, judged: HandRecord) -> None:
    hand, seating = judged.hand, record.seating
    events = record.timeline.events[judged.span.start : judged.span.stop]
    say(f"Hand {hand.number} · {first_words(hand)}", "bold")
    before_play = [step for step in steps_of(record, judged) if not step.trick][-1]
    for name, cards in zip(seating.players, before_play.held, strict=True):
        if cards:
            say(f"{name} held {show_cards(cards)}", indent=2)
    if said := [caption(event, hand.over) for event in events if isinstance(event, Bid | Exchange)]:
        say(", ".join(said) + ".", indent=2)
    for number, trick in enumerate(hand.tricks.done, 1):
        say(trick_line(hand, number, trick.plays, trick.winner).plain, indent=2)
    if hand.tricks.table:
        say(trick_line(hand, len(hand.tricks.done) + 1, hand.tricks.table, None).plain.rstrip(), indent=2)
    for event in events:
        if isinstance(event, Tally | Adjust | Note | End):
            say(caption(event, hand.over), indent=2)
    for finding in record.findings:
        if finding.hand == hand.number:
            say(f"! {audit_words.finding_place(finding, record)}: {finding.message}", "red", indent=2)
    for side, score in enumerate(judged.scores or ()):
        say(
            f"{seating.sides[side]}: {working(score, record.rules, seating)} Total {judged.after.totals[side]}.",
            indent=2,
        )
