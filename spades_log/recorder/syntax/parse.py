"""A typed line to what it asks for. Parsing reads the game, and changes nothing."""

from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, Bidding, team_bidding
from spades_log.game.cards import parse_card
from spades_log.log.split import MAX_LINE
from spades_log.recorder import commands
from spades_log.recorder.choices import is_drawing
from spades_log.recorder.syntax.fix import FIX_WORDS
from spades_log.recorder.syntax.vocabulary import DRAW_LETTERS, WORD_NAMED
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame
from spades_log.text import fold, listed, quoted
from spades_log.typed_line import TypedLine, check_not_a_team, names_starting, one_name_starting, typed_names

# No name is longer, so a colon further on is part of the text.
_NAME_ROOM = 200
_AMEND_WORDS = ("fix", "undo", "rule", "renege", "adjust", "sub", "time")


def is_blank(typed: str) -> bool:
    """Whether a line in a file of lines is empty, or a comment."""
    return typed.strip()[:1] in ("", "#")


def parse_typed(typed: str, game: JudgedGame) -> commands.Parsed:
    if len(typed) > MAX_LINE:
        raise SpadesError(f"This line is longer than the limit of {MAX_LINE // 1024} KiB.")
    whose, text = _split_name(typed.strip(), game)
    word = WORD_NAMED.get(_draw_word(text, game) or _first_word(text))
    confirmed = text.endswith("!") and not (word and word.free_text)
    line = TypedLine(text.rstrip("! ") if confirmed else text, game, whose)
    if word is None or (whose and not word.follows_name):
        return commands.Entry(_bare_moves(line), confirmed)
    line.skip()
    command = word.read(line)
    line.finish()
    if isinstance(command, commands.Command):
        return commands.Entry([command], confirmed or word.always_written)
    return command


def parse_correction(typed: str, game: JudgedGame) -> commands.Entry:
    """Read the words of `amend`, where `fix` may be left out."""
    if _first_word(typed) not in _AMEND_WORDS:
        typed = f"fix {typed}"
    entry = parse_typed(typed, game)
    assert isinstance(entry, commands.Entry)
    return entry


def starts_a_correction(typed: str) -> bool:
    first = _first_word(typed)
    return first in (*_AMEND_WORDS, *FIX_WORDS) or parse_card(first) is not None


def _first_word(text: str) -> str:
    words = text.rstrip("! ").replace(",", " ").split(maxsplit=1)
    return fold(words[0]).removesuffix(":") if words else ""


def _draw_word(text: str, game: JudgedGame) -> str | None:
    """The word that a first `k` or `d` stands for. Once the cards are being played, `d 2c` may be Dan's card."""
    letter, words = _first_word(text), text.replace(",", " ").split()
    if letter not in DRAW_LETTERS or not game.seating.variant.drawn or len(words) < 2 or not parse_card(words[1]):
        return None
    moves = coming_moves(game)
    may_be_a_play = moves.bidding.complete and not is_drawing(moves)
    is_an_initial = bool(names_starting(letter, typed_names(game.seating)))
    return None if may_be_a_play and is_an_initial else DRAW_LETTERS[letter]


def _split_name(text: str, game: JudgedGame) -> tuple[str | None, str]:
    """Whose move a line such as `ann: qs` is, and the rest of it."""
    names = typed_names(game.seating)
    colons = [place for place, char in enumerate(text[:_NAME_ROOM]) if char == ":"]
    for colon in reversed(colons):
        if name := one_name_starting(text[:colon], names):
            return name, text[colon + 1 :]
    if colons and _first_word(text) not in WORD_NAMED:
        check_not_a_team(text[: colons[0]], game.seating)
        raise SpadesError(f"{quoted(text[: colons[0]])} is not {listed(dict.fromkeys(names.values()), 'or')}.")
    return None, text


def _bare_moves(line: TypedLine) -> list[commands.Addition]:
    """Read bids, cards and tricks' winners, any number to a line. A name is for the one move that follows it."""
    if not line:
        raise line.expected("a bid or a card")
    coming = coming_moves(line.game)
    bidding, has_cards = coming.bidding, bool(coming.card_indexes)
    moves: list[commands.Addition] = []
    whose = line.whose
    while line:
        # Once the bids are in, in a hand with no cards, a name alone is a trick's winner.
        may_be_winner = whose is None and bidding.complete and not has_cards
        if card := line.maybe_card():
            moves.append(commands.PlayCard(card, whose))
            has_cards = True
        elif may_be_winner and (winner := line.maybe_player()):
            moves.append(commands.WinTrick(winner))
        elif bid := line.maybe_bid():
            moves.append(commands.MakeBid(bid, whose))
            bidding = _after_bid(bidding, bid, whose)
        elif whose is None and (whose := line.maybe_name()):
            # The colon may be left out, as in `ann 7`.
            if not line:
                raise SpadesError(f"For a trick whose cards were not typed, type: won {whose.lower()}")
            continue
        else:
            check_not_a_team(line.next, line.seating)
            raise SpadesError(f"{quoted(line.skip())} is not a bid, a card or a word that I know.", hint="Type help.")
        whose = None
    return moves


def _after_bid(bidding: Bidding, bid: Bid, bidder: str | None) -> Bidding:
    seating = bidding.seating
    if bidding.complete:
        return bidding
    bidder = bidder or seating.players[bidding.waiting[0]]
    team = team_bidding(seating, bidder, bid)
    if team is None:
        return bidding.with_bid(seating.seat_named(bidder), bid)
    return bidding.with_team_bid(team, bid)
