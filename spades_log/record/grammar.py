"""What each typed line records. The referee hears every event at once, so it always knows whose turn is next."""

from collections.abc import Callable
from typing import Literal

from spades_log.game.cards import TRICKS
from spades_log.game.errors import SpadesError
from spades_log.game.events import (
    Bid,
    Deal,
    Draw,
    End,
    Exchange,
    GameEvent,
    NewHand,
    Note,
    Play,
    Score,
    Tally,
    TrickWon,
)
from spades_log.game.hand import Hand
from spades_log.game.referee import Referee
from spades_log.game.words import listed, quoted
from spades_log.record.figures import completed_tally, typed_adjustment, typed_counts, typed_pad, typed_side
from spades_log.record.typed import Words, names_at, names_starting

# Marks a draw typed with its player's name, so that the hand's later draws stay that player's after a resume.
_NAMED = {"named": True}
_TOOK: dict[tuple[str, ...], Literal["first", "second"]] = {("keep", "drop"): "first", ("drop", "keep"): "second"}


class Grammar:
    def __init__(self, referee: Referee, add: Callable[[GameEvent], None]) -> None:
        self.referee, self.add, self.seating = referee, add, referee.seating
        self.players = names_at(self.seating, teams=False)

    def read(self, line: str) -> None:
        name, text = split_name(line, names_at(self.seating))
        words = Words(text)
        if name is None and (keyword := words.next.removesuffix(":")) in _COMMANDS:
            words.left.pop(0)
            _COMMANDS[keyword](self, words, text.strip()[len(text.split()[0]) :].strip())
        elif words.next in ("keep", "drop"):
            self._draw(words, name)
        elif words.take("holds"):
            self._holds(words, name)
        elif words.take("swap"):
            self._swap(words, name)
        else:
            self._moves(words, name)
        words.finish()

    def _hand(self) -> Hand:
        """The hand that the next move belongs to. Its `hand` event is written with its first move."""
        if self.referee.hand is None or self.referee.hand.over:
            self.add(NewHand())
        return self.referee.open_hand()

    def _player(self, name: str) -> str:
        if self.seating.team(name) is not None:
            raise SpadesError(f"{name} is a team. Name the player.")
        return name

    def _moves(self, words: Words, name: str | None) -> None:
        if not words:
            raise words.expected("a bid or a card")
        while words:
            if card := words.maybe_card():
                turn = self._hand().tricks.turn
                self.add(Play(self._player(name) if name else self.seating.players[turn], card))
            elif name is None and self._counting_tricks() and (winner := words.maybe_name(self.players)):
                self.add(TrickWon(winner))
            elif bid := words.maybe_bid():
                self._bid(name, *bid)
            elif name is None and (name := words.maybe_name(names_at(self.seating))):
                # The colon may be left out, as in `ann 7`.
                if not words:
                    raise SpadesError(f"For a trick whose cards were not typed, type: won {name.lower()}")
                continue
            else:
                raise SpadesError(f"{quoted(words.left[0])} is not a bid, a card or a word that I know. Type help.")
            name = None

    def _counting_tricks(self) -> bool:
        hand = self.referee.hand
        return bool(hand and not hand.over and hand.bidding.complete and not hand.tricks.hidden.played)

    def _bid(self, name: str | None, bid: int, blind: bool) -> None:
        waiting = self._hand().bidding.waiting()
        if name is None and not waiting:
            who = self.seating.players[0].lower()
            raise SpadesError(f"The bids are in. Type a card, or: tally {who} 8. To change a bid: fix bid {who} 5")
        if name and self.seating.team(name) is not None:
            self.add(Bid(side=name, bid=bid, blind=blind))
        else:
            self.add(Bid(player=name or self.seating.players[waiting[0]], bid=bid, blind=blind))

    def _draw(self, words: Words, name: str | None) -> None:
        cards: dict[str, str] = {}
        while len(cards) < 2 and (word := words.take(*({"keep", "drop"} - cards.keys()))):
            cards[word] = words.card()
        holdings = self._hand().holdings
        draws = [self.referee.timeline.events[at] for at in sorted(at for turns in holdings.draws for at in turns)]
        named = [draw.player for draw in draws if isinstance(draw, Draw) and draw.meta == _NAMED]
        player = self._player(name) if name else named[-1] if named else self.seating.players[holdings.next_to_draw()]
        took = _TOOK.get(tuple(cards))
        self.add(Draw(player, cards.get("keep"), cards.get("drop"), took, meta=_NAMED if name else None))

    def _holds(self, words: Words, name: str | None) -> None:
        cards = words.cards()
        if words:
            raise words.expected("a card")
        if name is None:
            raise SpadesError(f"Say whose cards they are, as in: {self.seating.players[0].lower()}: holds as ks ...")
        if len(cards) != TRICKS:
            raise SpadesError(f"A hand has {TRICKS} cards, and this line has {len(cards)}.")
        self._hand()
        self.add(Deal(self._player(name), cards))

    def _swap(self, words: Words, name: str | None) -> None:
        gave = words.cards()
        if not words.take("for"):
            raise words.expected("the word for, as in: swap 2c for kd")
        blind = self._hand().bidding.blind
        if name is None and len(blind) != 1:
            raise SpadesError(f"Say who swaps, as in: {self.seating.players[0].lower()}: swap 2c for kd")
        self.add(Exchange(self._player(name) if name else self.seating.players[blind[0]], gave, words.cards()))

    def _won(self, words: Words, _: str) -> None:
        self._hand()
        self.add(TrickWon(words.name(self.players)))

    def _rest(self, words: Words, _: str) -> None:
        winner, hand = words.name(self.players), self._hand()
        while not hand.over:
            self.add(TrickWon(winner))

    def _tally(self, words: Words, _: str) -> None:
        tally = Tally(completed_tally(typed_counts(words, self.seating), self.seating))
        hand = self.referee.hand
        if hand is None or hand.tally_at is not None:
            self._hand()
        self.add(tally)

    def _row(self, words: Words, text: str) -> None:
        words.rest()
        seating, groups = self.seating, [Words(group) for group in text.split("/")]
        team_by_team = [seating.players[seat] for members in seating.members for seat in members]
        in_order = team_by_team if self.referee.timeline.game.teams else seating.players
        names = seating.sides if len(groups) == 2 else in_order
        if len(groups) != len(names):
            raise SpadesError(f"A row has bid, tricks and total for {listed(names)}, as in: row 7 8 71 / 4 5 41")
        bids, tricks, totals = {}, {}, dict[str, int]()
        for name, group in zip(names, groups, strict=True):
            bids[name] = group.bid()
            tricks[name] = group.number(f"the tricks that {name} took")
            side, total = seating.sides[seating.side(name)], group.maybe_number()
            if total is not None and totals.setdefault(side, total) != total:
                raise SpadesError(f"This row gives {side} two different totals.")
            if not 0 <= tricks[name] <= TRICKS:
                raise SpadesError(f"{name}'s tricks must be from 0 to {TRICKS}. Type bid, tricks, then total.")
            if seating.team(name) is not None and not bids[name][0]:
                raise SpadesError("A Nil is one player's bid. Type the bids (us: 4, cat: nil), then: tally us 5 cat 0")
            group.finish()
        if self._hand().begun:
            self.add(NewHand())
        turn = [seating.players[seat] for seat in self._hand().bidding.waiting()]
        for name in sorted(names, key=lambda name: turn.index(name) if name in turn else 0):
            self._bid(name, *bids[name])
        self.add(Tally(tricks))
        if totals:
            self.add(Score(totals))

    def _first(self, words: Words, _: str) -> None:
        hand = self.referee.hand
        self.add(NewHand(words.name(self.players), redeal=bool(hand and not hand.over and not hand.begun)))

    def _redeal(self, _words: Words, _: str) -> None:
        if self.referee.hand is None or self.referee.hand.over:
            raise SpadesError("No hand is under way, so there is nothing to throw in.")
        self.add(NewHand(redeal=True))

    def _pad(self, words: Words, _: str) -> None:
        self.add(typed_pad(words, self.seating))

    def _adjust(self, words: Words, _: str) -> None:
        self.add(typed_adjustment(words, self.seating))

    def _note(self, words: Words, text: str) -> None:
        if not words.rest():
            raise words.expected("the remark")
        self.add(Note(text))

    def _end(self, words: Words, _: str) -> None:
        self._stop(End(reason=words.rest() or None))

    def _concede(self, words: Words, _: str) -> None:
        loser = typed_side(words, self.seating)
        self._stop(End(self.seating.sides[1 - self.seating.side(loser)], f"{loser} conceded"))

    def _stop(self, end: End) -> None:
        if self.referee.record().finished:
            raise SpadesError("The game is already over.")
        self.add(end)


_COMMANDS: dict[str, Callable[[Grammar, Words, str], None]] = {
    "won": Grammar._won,
    "rest": Grammar._rest,
    "tally": Grammar._tally,
    "row": Grammar._row,
    "first": Grammar._first,
    "redeal": Grammar._redeal,
    "pad": Grammar._pad,
    "adjust": Grammar._adjust,
    "note": Grammar._note,
    "end": Grammar._end,
    "concede": Grammar._concede,
}
KEYWORDS = (*_COMMANDS, "keep", "drop", "fix", "undo", "score", "help", "quit")


def split_name(line: str, names: dict[str, str]) -> tuple[str | None, str]:
    """Whose move a line such as `ann: qs` is, and the rest of it."""
    colons = [place for place, char in enumerate(line[:200]) if char == ":"]
    for colon in reversed(colons):
        matches = names_starting(line[:colon], names)
        if len(matches) == 1:
            return matches[0], line[colon + 1 :]
        if matches:
            raise SpadesError(f"{quoted(line[:colon])} could be {listed(matches, 'or')}. Type more of the name.")
    if colons and Words(line).next.removesuffix(":") not in KEYWORDS:
        raise SpadesError(f"{quoted(line[: colons[0]])} is not {listed(dict.fromkeys(names.values()), 'or')}.")
    return None, line
