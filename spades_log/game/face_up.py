"""A two-player hand whose 26 cards are all known from its play."""

from typing import NamedTuple

from spades_log.game.cards import Deck, deck_of
from spades_log.game.findings import Code
from spades_log.game.record import HandRecord

_SPOIL_THE_PLAY = (Code.REVOKE, Code.SPADE_LEAD, Code.CARD_REPEATED, Code.CARD_NOT_HELD, Code.OUT_OF_TURN)


class FaceUp(NamedTuple):
    """All that perfect play depends on."""

    leader: tuple[str, ...]
    follower: tuple[str, ...]
    spades_open: bool
    high_trumps: tuple[str, ...]

    @property
    def deck(self) -> Deck:
        return deck_of(self.high_trumps)

    @property
    def key(self) -> str:
        return "/".join([*map("".join, (self.leader, self.follower, self.high_trumps)), "open" * self.spades_open])

    @classmethod
    def from_key(cls, key: str) -> "FaceUp":
        *runs, spades_open = key.split("/")
        leader, follower, high_trumps = (tuple(run[at : at + 2] for at in range(0, len(run), 2)) for run in runs)
        return cls(leader, follower, bool(spades_open), high_trumps)


def why_not_face_up(record: HandRecord) -> str | None:
    hand = record.hand
    if hand.seating.partnered:
        return "only two-player hands are solved"
    if record.after_end:
        return "the game was already over"
    for finding in hand.clerk.findings:
        if finding.code in _SPOIL_THE_PLAY and finding.trick:
            return f"trick {finding.trick} is not legal as recorded ({finding.code.replace('_', ' ')})"
    if hand.detail not in ("cards", "full"):
        return "not every card is recorded"
    return None if record.scores else "a bid is missing"


def face_up(record: HandRecord) -> FaceUp:
    hand = record.hand
    leader, follower = (tuple(sorted(hand.cards_played(seat))) for seat in hand.seating.round_from(hand.opener))
    return FaceUp(leader, follower, not hand.rules.break_spades, hand.rules.high_trumps)
