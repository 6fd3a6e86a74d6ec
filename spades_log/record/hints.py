"""What the recorder expects next, and how a half-typed word could go on."""

from spades_log.game.cards import TRICKS
from spades_log.game.hand import Hand
from spades_log.game.record import GameRecord
from spades_log.game.words import fold
from spades_log.record.fixes import FIX_WORDS
from spades_log.record.grammar import KEYWORDS

_SECRET_WORDS = {"keep", "drop", "holds", "swap", "fix"}
_FOLLOWING = {"fix": FIX_WORDS, "adjust": ("bags", "tricks", "set")}


def expected(record: GameRecord) -> str:
    if record.finished:
        return "rematch, undo or quit"
    hand, names = record.hand_in_play(), record.seating.players
    if waiting := hand.bidding.waiting():
        drawn = [len(draws) for draws in hand.holdings.draws]
        drawing = not hand.bidding.closed and any(0 < count < TRICKS for count in drawn)
        return "next draw" if drawing else f"{names[waiting[0]]} to bid"
    return f"{names[hand.tricks.turn]} to {'play' if hand.tricks.table else 'lead'}"


def examples(record: GameRecord) -> str:
    hand, name = record.hand_in_play(), record.seating.players[0].lower()[:12]
    if record.finished:
        return "score shows the sheet. Later, try spades-log audit, review or stats."
    if hand.bidding.waiting():
        return "Type a bid, such as 4 or nil. Also: undo, score, help, quit."
    return f"Type a card, such as kh. Or: won {name}, tally {name} 8, undo, help."


def is_secret(line: str) -> bool:
    """Whether a line may name cards that the other player should not see again."""
    return not _SECRET_WORDS.isdisjoint(fold(line).replace(":", " ").replace(",", " ").split())


def completions(record: GameRecord, before_cursor: str) -> list[str]:
    """Whole words for the last, half-typed word."""
    *earlier, start = fold(before_cursor + "|").removesuffix("|").replace(":", ": ").split(" ")
    earlier = [word for word in earlier if word]
    hand, seating = record.hand_in_play(), record.seating
    names = [name.lower() for name in dict.fromkeys(seating.players + seating.sides)]
    cards = [card.lower() for card in _cards_left(hand) if card.lower() not in earlier]
    if not earlier:
        words = [*KEYWORDS, "nil", "blind nil", *["rematch"] * record.finished, *(f"{name}:" for name in names)]
    elif earlier[-1].endswith(":"):
        words = ["nil", "blind nil", "keep", "drop", "holds", "swap"]
    elif earlier[0] == "fix":
        words, cards = [*FIX_WORDS, "after", "before", *names], [card.lower() for card in hand.tricks.hidden.played]
    elif earlier[0] in KEYWORDS:
        words, cards = [*names, *_FOLLOWING.get(earlier[0], ())], []
    else:
        words = ["nil"] * bool(hand.bidding.waiting())
    if start.startswith("1"):
        cards = [card.replace("t", "10") for card in cards]
    return [word for word in (*cards, *words) if word.startswith(start)]


def _cards_left(hand: Hand) -> list[str]:
    # With hands on record, both offering a card and leaving it out would say where it is.
    if hand.holdings.place or not hand.bidding.complete:
        return []
    hidden, deck = hand.tricks.hidden, hand.rules.deck
    void = "".join(claim.suits for claim in hidden.voids[hand.tricks.turn])
    return [card for card in reversed(deck.cards) if card not in hidden.played and deck.suit[card] not in void]
