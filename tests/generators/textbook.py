"""Thirty positions with partners, whose right answers any book on Spades would give. They are model-labelled."""

from typing import NamedTuple

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.game.bids import Bid
from spades_log.game.position import Position
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.game.standing import Standing
from tests.helpers import FOUR


class Lesson(NamedTuple):
    """`bids` and `won` go round from the player: left, partner, right. A bid of - is the one to be made."""

    title: str
    bids: str
    hand: str
    trick: str
    right: str
    # Later in the hand: each player's tricks, and the cards that the others still hold.
    won: str = ""
    out: str = ""
    totals: tuple[int, int] = (0, 0)

    @property
    def choices(self):
        return [int(word) if word.isdigit() else word for word in self.right.split()]

    def knowledge(self):
        setup = setup_for(Names(FOUR), {"break_spades": not self.won})
        face_up, hand = self.trick.split(), self.hand.split()
        leader = 1 if "-" in self.bids else -len(face_up) % 4
        position = Position.start(setup, (leader - 1) % 4)
        for seat, bid in enumerate(self.bids.split()):
            if bid != "-":
                position = position.with_bidding(position.bidding.with_bid(seat, Bid(int(bid))))
        if self.won:
            position = self._after_whole_rounds(position, {*hand, *face_up, *self.out.split()}, leader)
        position = position.with_cards(0, hand).play_in_turn(face_up).position
        assert len(hand) == position.tricks_left and position.to_move == 0
        return Knowledge(position, 0)

    def standing(self, knowledge):
        start = Standing.at_start(knowledge.position.setup.seating)
        return start._replace(totals=self.totals, bags=tuple(total % 10 for total in self.totals))

    def _after_whole_rounds(self, position, left, leader):
        """Everyone has followed suit so far."""
        rounds = []
        for cards in position.setup.deck.of_suit.values():
            gone = [card for card in cards if card not in left]
            rounds += [gone[first :: len(gone) // 4] for first in range(len(gone) // 4)]
        winners = [seat for seat, won in enumerate(self.won.split()) for _ in range(int(won))]
        for winner, cards in zip(sorted(winners, key=lambda seat: seat == leader), rounds, strict=True):
            in_turn = [cards[(seat - winner - 1) % 4] for seat in position.to_play]
            position = position.play_in_turn(in_turn).position
        return position


LESSONS = (
    Lesson("cover: overtake the Nil", "4 3 0 4", "AS KS 5S 4S QH 3H 2H AD 7D 4D KC 8C 5C", "4H 9H 6H", "QH"),
    Lesson("cover: ruff for the Nil", "4 3 0 4", "AS KS 5S 4S QH 7H 3H 2H AD 9D 7D 4D 3D", "4C TC 6C", "4S 5S"),
    Lesson("cover: high ahead of the Nil", "4 3 0 4", "AS KS 5S 4S QH 8H 2H AD 4D 2D KC 8C 5C", "3D", "AD"),
    Lesson("cover: lead a top card", "5 3 0 3", "AS KS 5S 4S AH KH QH 2H 4D 3D 2D 3C 2C", "", "AH KH QH"),
    Lesson("cover: the Nil's own lead", "4 3 0 4", "AS KS 5S 4S QH 8H 2H AD 7D 4D KC 4C 3C", "8C 2C", "KC"),
    Lesson("cover: keep it for later", "4 4 0 3", "AS KS 5S 4S QH 2H AD 9D 7D 4D KC 8C 5C", "KH 3H 5H", "2H"),
    Lesson("duck: the highest loser", "0 3 4 4", "3S JH 3H 2H 8D 5D 3D 2D 9C 6C 4C 3C 2C", "QH 4H 6H", "JH"),
    Lesson("duck: just under the lead", "0 3 4 4", "3S 5H 3H 2H QD 8D 2D 9C 7C 6C 4C 3C 2C", "9D", "8D"),
    Lesson("duck: throw the danger", "0 3 4 4", "4S 3S KH 3H 9D 8D 7D 6D 5D 4D 3D 2D 2H", "AC 4C 6C", "KH"),
    Lesson("duck: under partner's ace", "0 3 4 4", "3S 7H 3H 2H KD 3D 2D 9C 7C 6C 4C 3C 2C", "5D AD 7D", "KD"),
    Lesson("duck: under a ruff", "0 3 4 4", "JS 2S 8H 6H 5H 4H 3H 2H 7D 5D 4D 3D 2D", "4C 9C QS", "JS"),
    Lesson("set: leave the Nil winning", "3 5 3 0", "AS 9S 4S KH 4H 2H AD 8D 6D 3D 9C 7C 5C", "3H 5H 9H", "4H 2H"),
    Lesson("set: under the Nil's lead", "3 0 3 5", "AS 9S 4S KH 8H 4H 2H 9D 8D 6D 3D AC 7C", "TC 4C 6C", "7C"),
    Lesson(
        "set: no ruff over a Nil",
        "3 5 3 0",
        "AS 9S 4S KH 8H 7H 4H 2H 9D 8D 6D 5D 3D",
        "3C 5C JC",
        "KH 8H 7H 4H 2H 9D 8D 6D 5D 3D",
    ),
    Lesson("set: leave partner's trick", "3 3 4 3", "KS 9S 4S KH 8H 4H 2H AD 3D 2D 9C 7C 5C", "4D KD 6D", "3D 2D"),
    Lesson("set: win a tight trick", "3 3 4 3", "AS 9S 4S KH 8H 4H 2H 9D 8D 3D KC 7C 2C", "QC 3C 5C", "KC"),
    Lesson("set: ruff their ace", "3 3 4 3", "AS 4S 3S KD 9D 8D 6D 3D QC 9C 7C 5C 2C", "AH 3H 5H", "4S 3S"),
    Lesson(
        "set: no ruff of partner's ace",
        "3 3 4 3",
        "AS 4S 3S KD 9D 8D 6D 3D QC 9C 7C 5C 2C",
        "4H AH 5H",
        "9D 8D 6D 3D 9C 7C 5C 2C",
    ),
    Lesson("set: take it now", "2 4 3 4", "AH 2H 2S", "KH 3H 4H", "AH", "2 3 3 2", "AS KS QS JS 5C 5D"),
    Lesson("set: ruff in", "2 4 3 4", "2S 2C 2D", "AH 3H 4H", "2S", "2 3 3 2", "AS KS QS JS KH QH"),
    Lesson("set: over-ruff", "2 4 3 4", "TS 2C 2D", "5H 2H 9S", "TS", "2 3 3 2", "AS KS QS AH KH QH"),
    Lesson(
        "set: they need them all",
        "2 5 2 4",
        "KD 2D 2H 3H 2C",
        "QD 3D 4D",
        "KD",
        "2 2 2 2",
        "AS KS QS JS TS AH KH QH AC KC QC JC",
    ),
    Lesson("set: draw their trumps", "4 3 3 2", "AS KS 2C", "", "AS KS", "2 3 2 3", "4S 3S 2S 6H 5H 4H 3H 2H 2D"),
    Lesson("bags: duck", "2 2 2 2", "AH JH 2C", "QH 3H 4H", "JH", "2 3 3 2", "6S 5S 4S 3S 2S 5D"),
    Lesson("bags: no ruff", "2 2 2 2", "2S 2C 2D", "AH 3H 4H", "2C 2D", "2 3 3 2", "AS KS QS JS KH QH"),
    Lesson("bags: lose a high spade", "2 2 2 2", "KS 2C 2D", "5H 2H AS", "KS", "2 3 3 2", "4S 3S 2S AH KH QH"),
    Lesson("last hand: bid enough", "- 3 3 2", "AS KS 7S 4S AH 7H 2H KD 8D 3D 9C 6C 5C", "", "5", totals=(454, 480)),
    Lesson(
        "last hand: no needless Nil", "- 3 5 2", "JS 5S 2S QH 7H 3H 9D 6D 4D 2D KC 6C 3C", "", "1", totals=(490, 300)
    ),
    Lesson(
        "last hand: only a Nil will do", "- 3 4 2", "TS 8S 4S KH 9H 6H QD 9D 6D 4D JC 8C 5C", "", "0", totals=(400, 470)
    ),
    Lesson(
        "last hand: a bag wins it", "2 2 2 2", "AH JH 2C", "QH 3H 4H", "AH", "2 3 3 2", "6S 5S 4S 3S 2S 5D", (462, 460)
    ),
)
