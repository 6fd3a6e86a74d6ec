"""An edit as the words that follow `fix`, or `fix hand 3`: reading them, and writing them."""

from spades_log.errors import SpadesError
from spades_log.repair import edits
from spades_log.text import fold
from spades_log.typed_line import TypedLine

# It stands in a fix for a card that the screen must not show.
SOME_CARD = "CARD"
_AFTER_A_TRICK = ("insert", "remove", "swap", "player", "won")
EDIT_WORDS = ("trick", "draw", *_AFTER_A_TRICK)


def parse_fix(line: TypedLine) -> edits.CardEdit:
    if line.take("draw"):
        last = line.take("last") is not None
        return edits.ReplaceHeldCard(line.card(), line.card(), last)
    trick, player = _parse_place(line)

    def play() -> edits.PlayRef:
        return edits.PlayRef(line.card(), trick, player)

    match line.take(*_AFTER_A_TRICK):
        case "insert" if line.take("won"):
            winner, where = line.player(), _parse_where(line)
            return edits.InsertTrick(play(), where, winner)
        case "insert":
            cards, where = (line.card(), *line.cards()), _parse_where(line)
            return edits.InsertCards(play(), where, cards)
        case "remove":
            return edits.RemoveCard(play())
        case "swap":
            return edits.ReverseCards(play(), line.card())
        case "player":
            return edits.ReassignCard(play(), line.player())
        case "won":
            winner = line.player()
            if trick is None:
                raise SpadesError(f"Put the trick's number first: fix trick NUMBER won {fold(winner)}")
            return edits.ReplaceWinner(trick, winner)
    if not line.ahead().maybe_card():
        raise SpadesError(
            "After fix comes the wrong card and then the right one.", hint="For the other fixes, type: help fix"
        )
    return edits.ReplaceCard(play(), line.card())


def format_fix(edit: edits.CardEdit, hide_cards: bool = False) -> str:
    """An edit as it is typed after `fix`. With `hide_cards`, each card that has not been played is SOME_CARD."""

    def unplayed(*cards: str) -> str:
        return " ".join(SOME_CARD if hide_cards else card.lower() for card in cards)

    if isinstance(edit, edits.ReplaceWinner):
        return f"trick {edit.trick} won {fold(edit.winner)}"
    if isinstance(edit, edits.ReplaceHeldCard):
        last = "last " if edit.last and not hide_cards else ""
        return f"draw {last}{unplayed(edit.wrong, edit.right)}"
    card = edit.play.card.lower()
    match edit:
        case edits.ReplaceCard():
            words = f"{card} {unplayed(edit.right)}"
        case edits.ReverseCards():
            words = f"swap {card} {edit.other.lower()}"
        case edits.ReassignCard():
            words = f"player {card} {fold(edit.player)}"
        case edits.RemoveCard():
            words = f"remove {card}"
        case edits.InsertCards():
            words = f"insert {unplayed(*edit.cards)} {edit.where} {card}"
        case edits.InsertTrick():
            words = f"insert won {fold(edit.winner)} {edit.where} {card}"
    return _format_place(edit.play) + words


def _parse_place(line: TypedLine) -> tuple[int | None, str | None]:
    if not line.take("trick"):
        return None, None
    trick = line.number("a trick's number")
    if line.next in _AFTER_A_TRICK or line.ahead().maybe_card():
        return trick, None
    return trick, line.maybe_player()


def _format_place(play: edits.PlayRef) -> str:
    if play.trick is None:
        return ""
    if play.player is None:
        return f"trick {play.trick} "
    return f"trick {play.trick} {fold(play.player)} "


def _parse_where(line: TypedLine) -> edits.Where:
    if line.take("after"):
        return "after"
    if line.take("before"):
        return "before"
    raise line.expected("after or before, and a card that was played")
