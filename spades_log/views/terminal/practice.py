"""A game against the bots, and a question to try, as lines in a terminal."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.table import Table

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.play.turn import Turn
from spades_log.game.cards import Deck, format_card, format_cards
from spades_log.game.position import Position, TrickCard
from spades_log.game.seating import Seating
from spades_log.log.events import Play
from spades_log.messages.events import describe_dealer
from spades_log.messages.scores import describe_totals, working
from spades_log.practice.game import Practice
from spades_log.practice.verdict import HandVerdict
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.views.sentences import practice as words
from spades_log.views.sentences import question as question_words
from spades_log.views.sentences.rules import rules_in_phrases
from spades_log.views.terminal.output import print_grid, print_text, styled


def print_opening(practice: Practice) -> None:
    game = practice.game
    print_text(f"{game.seating.title} · level {practice.level} · seed {practice.seed}", "bold")
    print_text(f"Rules: {rules_in_phrases(game.setup)}.")
    if game.hands and not game.finished:
        print_text(f"Going on at hand {game.next_hand_number}: {describe_totals(game)}. For a new game, add --new.")


def print_turn(game: JudgedGame, turn: Turn) -> None:
    if turn.question != "blind":
        _print_position(turn)
        return
    print_text()
    print_text(f"Hand {game.next_hand_number} · {describe_dealer(game.seating, coming_moves(game).dealer)}", "bold")


def _print_position(turn: Turn) -> None:
    knowledge, position = turn.knowledge, turn.knowledge.position
    setup = position.setup
    print_text()
    if turn.question == "draw":
        held = f" · you hold {_by_suit(setup.deck, knowledge.hand[::-1])}" if knowledge.hand else ""
        print_text(f"Draw {len(knowledge.hand) + 1} of {setup.hand_size}{held}")
        return
    if turn.question == "play":
        print_text(" · ".join(filter(None, (f"Trick {position.trick_number}", _bids_and_tricks(position)))), "dim")
    elif any(position.bidding.by_seat):
        print_text(f"So far: {_bids_and_tricks(position)}", "dim")
    print_text(f"You hold {_by_suit(setup.deck, knowledge.hand[::-1])}")
    if position.current_trick:
        print_text(f"On the table: {_format_trick(setup.seating, position.current_trick)}", "bold")


def print_news(game: JudgedGame, since: int) -> None:
    """Tell of the events from that index on. A card is told with its trick, and one entry ends one trick at most."""
    events = game.events[since:]
    if said := [sentence for event in events if (sentence := words.describe_event(event, game.seating))]:
        print_text(" ".join(said))
    if events and (throw_in := words.describe_throw_in(game)):
        print_text(throw_in)
    if events and isinstance(events[-1], Play) and not (position := game.hands[-1].moves.position).current_trick:
        trick = position.tricks[-1]
        print_text(f"{_format_trick(game.seating, trick.plays)} → {words.name_in(game.seating, trick.winner)} won it.")


def print_hand_result(game: JudgedGame, hand: JudgedHand) -> None:
    print_text()
    print_text(f"After hand {hand.number}: {describe_totals(game)}", "bold")
    for side, score in enumerate(hand.scores or ()):
        print_text(
            f"{game.seating.side_names[side]} {score.points:+}. {working(hand, side, with_total=False)}", indent=2
        )
    if game.standing.is_tied_at_the_end(game.rules):
        print_text(words.A_TIE)


def print_verdict(game: JudgedGame, verdict: HandVerdict) -> None:
    if verdict.bid:
        print_text(" ".join(words.describe_bid(game, verdict.bid)), "yellow" if verdict.bid.grade else "green")
    if verdict.costliest:
        print_text(f"{words.describe_play(verdict)} To try it again, type: again", "yellow")
    else:
        print_text(words.describe_play(verdict))


def print_question(knowledge: Knowledge) -> None:
    """All that there is to know, for someone who comes to the position fresh."""
    seats, deck = question_words.seats_in_turn(knowledge, is_yours=True), knowledge.position.setup.deck
    rows = []
    for seat in seats:
        played = f"{'led' if seat is seats[0] else 'played'} {format_card(seat.card)}" if seat.card else ""
        facts = ", ".join(filter(None, (seat.bid, seat.won, seat.lacks, played)))
        if facts or not knowledge.turned_up:
            name = f"{seat.name} (partner)" if seat.is_partner else seat.name
            rows.append((name, facts or ("?" if seat.is_asked else "to bid")))
    gone = [card for cards in question_words.cards_gone(knowledge).values() for card in cards]
    rows += [
        ("Teams", ". ".join(question_words.teams_so_far(knowledge))),
        (question_words.heading_for_the_gone(knowledge), _by_suit(deck, gone)),
        ("Kept so far" if knowledge.turned_up else "Your hand", _by_suit(deck, knowledge.hand[::-1])),
        ("Turned up", format_card(knowledge.turned_up) if knowledge.turned_up else ""),
    ]
    grid = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    grid.add_column(no_wrap=True)
    for label, text in rows:
        if text:
            grid.add_row(styled(label), styled(text))
    print_grid(grid)
    if passed := question_words.cards_passed(knowledge):
        print_text(passed, indent=2)


def _by_suit(deck: Deck, cards: Sequence[str]) -> str:
    return "   ".join(format_cards(of_suit) for _, of_suit in groupby(cards, deck.suit.get))


def _format_trick(seating: Seating, plays: Iterable[TrickCard]) -> str:
    return ", ".join(f"{words.name_in(seating, seat)} {format_card(card)}" for seat, card in plays)


def _bids_and_tricks(position: Position) -> str:
    seating = position.setup.seating
    figures = {seat: words.bid_and_tricks(position, seat) for seat in position.bidding.order}
    return ", ".join(f"{words.name_in(seating, seat)} {said}" for seat, said in figures.items() if said)
