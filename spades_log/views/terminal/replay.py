"""A game trick by trick."""

from collections.abc import Iterator, Sequence

from spades_log.game.cards import format_cards
from spades_log.log.events import Adjust, BidEvent, End, Exchange, Note, Substitute, Tally, TimeCalled
from spades_log.messages.events import describe_dealer
from spades_log.messages.scores import working
from spades_log.recorder.board import tricks_of
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.views.sentences import audit as audit_words
from spades_log.views.sentences import findings as finding_words
from spades_log.views.steps import caption, steps_of
from spades_log.views.terminal.board import trick_line
from spades_log.views.terminal.output import print_text


def print_replay(game: JudgedGame, hands: Sequence[JudgedHand]) -> None:
    print_text(audit_words.about(game), "dim")
    for hand in hands:
        print_text()
        print_text(f"Hand {hand.number} · {describe_dealer(hand.seating, hand.moves.dealer)}", "bold")
        for line in _moves(game, hand):
            print_text(line, indent=2)
        for finding in hand.findings:
            message = finding_words.replayed_message(finding, game)
            print_text(f"! {finding_words.finding_place(finding, game)}: {message}", "red", indent=2)
            for repair in finding_words.repair_sentences(finding, game, finding_words.replay_audience(finding, game)):
                print_text(repair, indent=4)
        for side in game.seating.sides if hand.scores else ():
            name = game.seating.side_names[side]
            print_text(f"{name}: {working(hand, side)} Total {hand.after.totals[side]}.", indent=2)
    print_text()
    print_text(audit_words.verdict(game), "bold")


def _moves(game: JudgedGame, hand: JudgedHand) -> Iterator[str]:
    players, revealed = list(hand.seating.players), hand.moves.over
    events = game.events[hand.span.start : hand.span.stop]
    before_play = [step for step in steps_of(game, hand) if not step.trick][-1]
    for name, cards in zip(players, before_play.held, strict=True):
        if cards:
            yield f"{name} held {format_cards(cards)}"
    if bids := [caption(event, revealed) for event in events if isinstance(event, BidEvent | Exchange)]:
        yield ", ".join(bids) + "."
    for trick in tricks_of(hand.moves.position):
        yield trick_line(trick, players)
    for event in events:
        if isinstance(event, Tally | Adjust | Note | Substitute | TimeCalled | End):
            yield caption(event, revealed)
