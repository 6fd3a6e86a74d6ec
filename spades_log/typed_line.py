"""A typed line, read a word at a time."""

import re
from collections.abc import Mapping

from spades_log.errors import SpadesError
from spades_log.game.bids import BLIND_NIL, Bid
from spades_log.game.cards import parse_card
from spades_log.game.seating import Seating
from spades_log.referee.results import JudgedGame
from spades_log.text import fold, listed, quoted

_MOST_WORDS_IN_A_NAME = 12


def typed_players(seating: Seating) -> dict[str, str]:
    """What may be typed for each player, and the name that it stands for."""
    return {fold(name): name for name in seating.everyone}


def typed_names(seating: Seating) -> dict[str, str]:
    """What may be typed for each player and team. Teams with no names of their own answer to `us` and `them`."""
    names = typed_players(seating)
    if seating.partnered:
        for name, word in zip(seating.side_names, ("us", "them"), strict=True):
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


def one_name_starting(start: str, names: Mapping[str, str]) -> str | None:
    matches = names_starting(start, names)
    if len(matches) > 1:
        raise SpadesError(f"{quoted(start)} could be {listed(matches, 'or')}. Type more of the name.")
    return matches[0] if matches else None


def check_not_a_team(word: str, seating: Seating) -> None:
    if fold(word) in ("us", "them") and not seating.partnered:
        raise SpadesError(
            f"Everyone plays alone in this game, so there are no teams. Name {listed(seating.players, 'or')}."
        )


class TypedLine:
    """A line that is read a word at a time.

    A `maybe_` method takes the next word only if it is of that kind. The others refuse the line if it is not.
    """

    def __init__(self, text: str, game: JudgedGame, whose: str | None = None) -> None:
        self.game = game
        self.seating = game.seating
        # The name before a colon, as in `ann: qs`.
        self.whose = whose
        self._text = text
        self._words = text.replace(",", " ").split()

    def __bool__(self) -> bool:
        return bool(self._words)

    @property
    def next(self) -> str:
        return fold(self._words[0]) if self._words else ""

    @property
    def example_name(self) -> str:
        return fold(self.seating.players[0])

    def ahead(self) -> "TypedLine":
        """A copy to read on in, which leaves this line where it is."""
        return TypedLine(" ".join(self._words), self.game, self.whose)

    def skip(self) -> str:
        return self._words.pop(0)

    def take(self, *keywords: str) -> str | None:
        return fold(self.skip()) if self.next in keywords else None

    def rest(self) -> str:
        """The remaining words."""
        words, self._words = self._words, []
        return " ".join(words)

    def rest_as_typed(self) -> str:
        """All that follows the line's first word, with its own spacing and commas."""
        self._words = []
        _, *rest = self._text.split(maxsplit=1)
        return "".join(rest).strip()

    def finish(self) -> None:
        if self._words:
            raise SpadesError(f"{quoted(self.rest())} at the end of the line is not understood.")

    def expected(self, what: str) -> SpadesError:
        if not self._words:
            return SpadesError(f"Expected {what} at the end.")
        return SpadesError(f"Expected {what}, not {quoted(self._words[0])}.")

    def maybe_number(self) -> int | None:
        word = self.next.replace("−", "-").replace("–", "-")
        if not re.fullmatch(r"[-+]?[0-9]{1,9}", word):
            return None
        self.skip()
        return int(word)

    def number(self, what: str) -> int:
        if (number := self.maybe_number()) is None:
            raise self.expected(what)
        return number

    def tricks_of(self, name: str) -> int:
        tricks, most = self.number(f"the tricks that {name} took"), self.game.setup.hand_size
        if not 0 <= tricks <= most:
            raise SpadesError(f"{name}'s count of tricks must be from 0 to {most}, not {tricks}.")
        return tricks

    def maybe_card(self) -> str | None:
        card = parse_card(self.next)
        if card:
            self.skip()
        return card

    def card(self) -> str:
        if (card := self.maybe_card()) is None:
            raise self.expected("a card such as kh or 10s")
        return card

    def cards(self) -> tuple[str, ...]:
        cards = []
        while card := self.maybe_card():
            cards.append(card)
        return tuple(cards)

    def maybe_bid(self) -> Bid | None:
        if self.take("bn", "dn"):
            return BLIND_NIL
        if self.take("board"):
            if not self.game.rules.min_bid:
                raise SpadesError("This game has no lowest bid. Type the number, or set one with: rule min_bid=4")
            return Bid(self.game.rules.min_bid)
        blind = self.take("blind", "double") is not None
        tricks = 0 if self.take("nil", "n") else self.maybe_number()
        if tricks is None:
            if blind:
                raise self.expected("nil or a number")
            return None
        most = self.game.setup.hand_size
        if not 0 <= tricks <= most:
            raise SpadesError(f"A bid is nil or a number up to {most}, not {tricks}.")
        return Bid(tricks, blind)

    def bid(self) -> Bid:
        if (bid := self.maybe_bid()) is None:
            raise self.expected("a bid such as 4 or nil")
        return bid

    def maybe_player(self) -> str | None:
        return self._maybe_one_of(typed_players(self.seating))

    def player(self) -> str:
        return self._one_of(typed_players(self.seating))

    def maybe_name(self) -> str | None:
        """Take a player's or a team's name, if one comes next."""
        return self._maybe_one_of(typed_names(self.seating))

    def name(self) -> str:
        return self._one_of(typed_names(self.seating))

    def side(self) -> str:
        """A side's name, typed as its own or as one of its players'."""
        return self.seating.side_names[self.seating.side_named(self.name())]

    def _one_of(self, names: Mapping[str, str]) -> str:
        if (name := self._maybe_one_of(names)) is None:
            check_not_a_team(self.next, self.seating)
            raise self.expected(listed(dict.fromkeys(names.values()), "or"))
        return name

    def _maybe_one_of(self, names: Mapping[str, str]) -> str | None:
        """A name, which may have several words, or any unique start of one. A whole name beats a longer start."""
        plain = {typed.replace(",", ""): name for typed, name in names.items()}
        longest = min(len(self._words), _MOST_WORDS_IN_A_NAME)
        spans = [" ".join(self._words[:size]) for size in range(longest, 0, -1)]
        whole_names = [span for span in spans if fold(span) in plain]
        for span in whole_names + spans:
            if name := one_name_starting(span.removesuffix(":"), plain):
                del self._words[: len(span.split())]
                return name
        return None
