"""A typed line, read a word at a time."""

import re
from collections.abc import Mapping

from spades_log.game.cards import parse_card
from spades_log.game.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.game.words import fold, listed, quoted

_LONGEST_NAME = 12


def names_at(seating: Seating, teams: bool = True) -> dict[str, str]:
    """What may be typed for each player or team, and the name that it stands for."""
    names = {fold(name): name for name in seating.players}
    if teams and seating.partnered:
        for name, word in zip(seating.sides, ("us", "them"), strict=True):
            names[fold(name)] = name
            if " & " in name:
                names.setdefault(word, name)
    return names


def names_starting(start: str, names: Mapping[str, str]) -> list[str]:
    key = fold(start)
    if key in names:
        return [names[key]]
    matches = [typed for typed in names if key and typed.startswith(key)]
    # `a` is Ann, and not also the team `Ann & Cat`.
    own = [typed for typed in matches if not any(typed.startswith(f"{other} & ") for other in matches)]
    return list(dict.fromkeys(names[typed] for typed in own))


class Words:
    def __init__(self, text: str) -> None:
        self.left = text.replace(",", " ").split()

    def __bool__(self) -> bool:
        return bool(self.left)

    @property
    def next(self) -> str:
        return fold(self.left[0]) if self.left else ""

    def take(self, *keywords: str) -> str | None:
        return fold(self.left.pop(0)) if self.next in keywords else None

    def rest(self) -> str:
        text, self.left = " ".join(self.left), []
        return text

    def finish(self) -> None:
        if self.left:
            raise SpadesError(f"{quoted(self.rest())} at the end of the line is not understood.")

    def expected(self, what: str) -> SpadesError:
        return SpadesError(f"Expected {what}" + (f", not {quoted(self.left[0])}." if self.left else " at the end."))

    def maybe_number(self) -> int | None:
        word = self.next.replace("−", "-").replace("–", "-")
        if not re.fullmatch(r"[-+]?[0-9]{1,9}", word):
            return None
        self.left.pop(0)
        return int(word)

    def number(self, what: str) -> int:
        if (number := self.maybe_number()) is None:
            raise self.expected(what)
        return number

    def maybe_card(self) -> str | None:
        if card := parse_card(self.next):
            self.left.pop(0)
        return card

    def card(self) -> str:
        if (card := self.maybe_card()) is None:
            raise self.expected("a card such as kh or 10s")
        return card

    def cards(self) -> tuple[str, ...]:
        return tuple(iter(self.maybe_card, None))

    def maybe_bid(self) -> tuple[int, bool] | None:
        """A bid, and whether it is blind."""
        if self.take("bn", "dn"):
            return 0, True
        blind = bool(self.take("blind", "double"))
        bid = 0 if self.take("nil", "n") else self.maybe_number()
        if bid is None and blind:
            raise self.expected("nil")
        if bid is not None and not 0 <= bid <= 13:
            raise SpadesError(f"A bid is nil or a number up to 13, not {bid}.")
        return None if bid is None else (bid, blind)

    def bid(self) -> tuple[int, bool]:
        if (bid := self.maybe_bid()) is None:
            raise self.expected("a bid such as 4 or nil")
        return bid

    def maybe_name(self, names: Mapping[str, str]) -> str | None:
        """A name, which may have several words, or any unique start of one."""
        plain = {key.replace(",", ""): name for key, name in names.items()}
        spans = [" ".join(self.left[:size]) for size in range(min(len(self.left), _LONGEST_NAME), 0, -1)]
        for span in sorted(spans, key=lambda span: fold(span) not in plain):
            if matches := names_starting(span.removesuffix(":"), plain):
                if len(matches) > 1:
                    raise SpadesError(f"{quoted(span)} could be {listed(matches, 'or')}. Type more of the name.")
                del self.left[: len(span.split())]
                return matches[0]
        return None

    def name(self, names: Mapping[str, str]) -> str:
        if (name := self.maybe_name(names)) is None:
            raise self.expected(listed(dict.fromkeys(names.values()), "or"))
        return name
