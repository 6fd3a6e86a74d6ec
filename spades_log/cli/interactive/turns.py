"""Reading what a person types at their turn, in a game against the bots or in a drill."""

import sys
from typing import cast

from spades_log.analysis.coach.results import DROP, KEEP, Choice, Decision, Option
from spades_log.analysis.play.turn import LOOK, Answer, Turn
from spades_log.errors import SpadesError
from spades_log.game.cards import JOKERS, parse_card
from spades_log.log.split import MAX_LINE
from spades_log.text import fold, listed, quoted
from spades_log.views.sentences.coach import format_choice
from spades_log.views.sentences.practice import why_not_playable
from spades_log.views.sentences.question import question_to
from spades_log.views.terminal.output import flush, print_line, print_text, safe, write

_IN_THE_DRAW = dict.fromkeys(("k", "keep", "y", "yes"), KEEP) | dict.fromkeys(("d", "drop", "n", "no"), DROP)


def read_line(prompt: str) -> str:
    """Raise EOFError when the person leaves. A pipe's line is printed, as a terminal would show it."""
    if sys.stdin.isatty():
        flush()
        typed = input(safe(prompt))
    else:
        write(safe(prompt), flush=True)
        if not (typed := sys.stdin.buffer.readline(MAX_LINE).decode("utf-8-sig", "replace")):
            raise EOFError
        print_line(typed.strip())
    if fold(typed.strip()) in ("quit", "exit"):
        raise EOFError
    return typed.strip()


def ask_about(decision: Decision, may_pass: bool = False) -> Option | None:
    """Ask until the answer is one of a weighed decision's options. If they `may_pass`, an empty line gives None."""
    knowledge, options = decision.knowledge, {option.choice: option for option in decision.options}
    turn = Turn(knowledge.decision, knowledge, decision.standing, sorted(options))
    prompt = f"{question_to(knowledge, is_yours=True)} {'[Enter for the answer] ' if may_pass else ''}"
    while (typed := read_line(prompt)) or not may_pass:
        try:
            return options[cast(Choice, read_answer(turn, typed))]
        except SpadesError as error:
            print_text(error.problem, "yellow")
    return None


def read_answer(turn: Turn, typed: str) -> Answer:
    """Give one of the turn's choices, or raise SpadesError with what to type."""
    words = fold(typed).replace(",", " ").split()
    if turn.swap_sizes is not None:
        return _swap(turn, turn.swap_sizes, words)
    if turn.question == "blind":
        return _blind_bid(turn, words)
    if not words and len(turn.choices) == 1:
        return turn.choices[0]
    if turn.question == "bid":
        return _bid(turn, words)
    if turn.question == "play":
        return _card(turn, "".join(words))
    if len(words) != 1 or words[0] not in _IN_THE_DRAW:
        raise SpadesError("Type k to keep it, or d to drop it and take the next card unseen.")
    return _IN_THE_DRAW[words[0]]


def blind_bids_to_type(turn: Turn) -> str:
    numbers = [choice for choice in turn.choices if choice not in (LOOK, 0)]
    return listed([*(["blind nil"] if 0 in turn.choices else []), *(f"blind {each}" for each in numbers[:1])], "or")


def _tricks_in(words: list[str]) -> int | None:
    if words in (["nil"], ["n"]):
        return 0
    return int(words[0]) if len(words) == 1 and words[0].isdecimal() and len(words[0]) <= 2 else None


def _blind_bid(turn: Turn, words: list[str]) -> Answer:
    if words in ([], [LOOK]):
        return LOOK
    if words == ["blind"] and list(turn.choices) == [LOOK, 0]:
        return 0
    tricks = _tricks_in(words[1:]) if words[0] == "blind" else None
    if tricks is not None and turn.allows(tricks):
        return tricks
    if len(turn.choices) == 1:
        raise SpadesError("Press Enter to begin. You can't bid blind in this hand.")
    raise SpadesError(f"Press Enter to begin, or type {blind_bids_to_type(turn)}.")


def _bid(turn: Turn, words: list[str]) -> int:
    tricks = _tricks_in(words[1:] if words[:1] == ["bid"] else words)
    if tricks is not None and turn.allows(tricks):
        return tricks
    if len(turn.choices) == 1:
        raise SpadesError(f"By this game's rules you must bid {format_choice(turn.choices[0])}.")
    numbers = [str(choice) for choice in turn.choices if choice]
    in_brief = [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 2 else numbers
    raise SpadesError(f"You may bid {listed([*in_brief, *(['nil'] if 0 in turn.choices else [])], 'or')}.")


def _card(turn: Turn, word: str) -> str:
    if card := parse_card(word):
        if not turn.allows(card):
            raise SpadesError(why_not_playable(turn, card))
        return card
    rank = word.upper().replace("10", "T")
    of_rank = [str(card) for card in turn.choices if str(card)[0] == rank and card not in JOKERS]
    if len(of_rank) == 1:
        return of_rank[0]
    if of_rank:
        raise SpadesError(f"That could be {listed(map(format_choice, of_rank), 'or')}. Type its suit too.")
    example = str(turn.choices[0])
    raise SpadesError(f"Type a card, such as {example.lower().replace('t', '10')} for {format_choice(example)}.")


def _swap(turn: Turn, sizes: range, words: list[str]) -> tuple[str, ...]:
    if not words or (words == ["none"] and 0 not in sizes):
        raise SpadesError(f"Type the cards to give{', or none' if 0 in sizes else ''}.")
    cards = []
    for word in [] if words == ["none"] else words:
        if (card := parse_card(word)) is None:
            raise SpadesError(f"{quoted(word)} is not a card. Type each as rank and suit, such as as or 10h.")
        if card not in turn.choices:
            raise SpadesError(why_not_playable(turn, card))
        if card in cards:
            raise SpadesError(f"You typed the {format_choice(card)} twice.")
        cards.append(card)
    return tuple(cards)
