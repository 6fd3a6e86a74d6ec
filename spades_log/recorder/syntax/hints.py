"""What the recorder expects next, its help, and how a half-typed word could go on."""

from itertools import pairwise
from typing import get_args

from spades_log.game.cards import format_card, parse_card
from spades_log.recorder import commands
from spades_log.recorder.choices import due_to_draw, is_drawing
from spades_log.recorder.syntax.examples import bid_example, card_example, tally_example
from spades_log.recorder.syntax.vocabulary import BARE_MOVES, DRAW_LETTERS, WORD_NAMED, WORDS, Topic
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame, JudgedMoves
from spades_log.text import fold

_BID_WORDS = ("nil", "blind nil", "board")
_HELP_FOOT = (
    "End a line with ! to record an illegal move as it happened.",
    "Tab completes. Every line is saved at once, so you can quit at any time.",
)


def expected(game: JudgedGame) -> str:
    if game.finished:
        return "rematch, undo or quit"
    moves = coming_moves(game)
    name = game.seating.players[moves.position.to_move]
    if not moves.bidding.complete:
        return "next draw" if is_drawing(moves) else f"{name} to bid"
    if moves.awaits_leader:
        return f"who leads {format_card(moves.position.card_due or '')}?"
    return f"{name} to {'play' if moves.position.current_trick else 'lead'}"


def prompt(game: JudgedGame) -> str:
    """What is expected of a typist. Unlike a phone's, a typed draw has its turn."""
    drawer = due_to_draw(game)
    return f"{drawer} to draw" if drawer else expected(game)


def question_for(request: commands.Parsed, game: JudgedGame) -> str | None:
    """What a prompt should ask before it hands this over."""
    if isinstance(request, commands.Entry) and request.stops_game and not game.finished:
        return "End the game now"
    return None


def examples(game: JudgedGame) -> str:
    if game.finished:
        return "score shows the sheet. Later, try spades-log audit, review or stats."
    moves = coming_moves(game)
    if is_drawing(moves):
        return "Type a draw: k as d 2c, or d 2c k as (keep, drop). Also: undo, help more."
    if moves.bidding.waiting:
        return f"Type a bid, such as {bid_example(game)}. Also: undo, score, help, quit."
    name = fold(game.seating.players[moves.position.turn])
    return f"Type a card ({card_example(moves)}), or {tally_example(moves)}, or won {name}. Also: undo, help."


def help_text(topic: str | None) -> str:
    """The help on one topic, which fits a screen of 80 by 24 above the prompt, or with None on all of them."""
    blocks = []
    for shown in [topic] if topic else get_args(Topic):
        entries = dict(BARE_MOVES) if shown == "moves" else {}
        for word in WORDS:
            if word.topic == shown:
                entries.update(word.help)
        blocks.append("\n".join(f"{example:<33}{meaning}" for example, meaning in entries.items()))
    if topic in (None, "moves"):
        blocks.append("\n".join(_HELP_FOOT))
    return "\n\n".join(blocks)


def is_secret(typed: str) -> bool:
    """Whether a line may name cards that the others should not see again."""
    words = fold(typed).replace(":", " ").replace(",", " ").split()
    if any(word in DRAW_LETTERS and parse_card(card) for word, card in pairwise(words)):
        return True
    return any(word in WORD_NAMED and WORD_NAMED[word].secret for word in words)


def completions(game: JudgedGame, before_cursor: str) -> list[str]:
    """Whole words for the last, half-typed word."""
    earlier = fold(before_cursor).replace(":", ": ").split()
    is_between_words = not earlier or before_cursor.endswith((" ", ":"))
    start = "" if is_between_words else earlier.pop()
    moves = coming_moves(game)
    cards = [card.lower() for card in _cards_to_offer(moves, earlier)]
    if start.startswith("1"):
        cards = [card.replace("t", "10") for card in cards]
    return [word for word in (*cards, *_words_to_offer(game, moves, earlier)) if word.startswith(start)]


def _words_to_offer(game: JudgedGame, moves: JudgedMoves, earlier: list[str]) -> list[str]:
    names = [name.lower() for name in dict.fromkeys(game.seating.players + game.seating.side_names)]
    if not earlier:
        return [*(word.name for word in WORDS), *_BID_WORDS, *(f"{name}:" for name in names)]
    if earlier[-1].endswith(":"):
        return [*_BID_WORDS, *(word.name for word in WORDS if word.follows_name)]
    if earlier[0] in WORD_NAMED:
        return [*WORD_NAMED[earlier[0]].then, *names]
    return ["nil"] if moves.bidding.waiting else []


def _cards_to_offer(moves: JudgedMoves, earlier: list[str]) -> list[str]:
    position, deck = moves.position, moves.position.setup.deck
    played = list(dict.fromkeys(card for _, card in position.plays))
    if earlier and earlier[0] in WORD_NAMED:
        return played if earlier[0] == "fix" else []
    # With hands on record, both offering a card and leaving it out would say where it is.
    if moves.holder or not moves.bidding.complete:
        return []
    void = moves.void_suits[position.turn]
    unplayed = [card for card in reversed(deck.cards) if card not in played and card.lower() not in earlier]
    return [card for card in unplayed if deck.suit[card] not in void]
