"""All that one player knows of a hand. The coach is handed this and nothing else, so it cannot peek."""

import hashlib
from typing import Literal, NamedTuple

from spades_log.game.position import Position


class Knowledge(NamedTuple):
    # As `seen_by` this seat.
    position: Position
    seat: int
    # The cards that this player saw go out of play, and those that they handed to their partner.
    discards: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()
    # In the draw, the card that is to be kept or dropped.
    turned_up: str | None = None
    # It is a team's one bid, so the position shows both partners' cards.
    is_for_the_team: bool = False

    @property
    def seats_seen(self) -> tuple[int, ...]:
        return self.position.setup.seating.members[self.side] if self.is_for_the_team else (self.seat,)

    @property
    def hand(self) -> list[str]:
        return self.position.setup.deck.in_order(self.position.held[self.seat])

    @property
    def player(self) -> str:
        """Who decides: for a team's one bid, that is the team."""
        seating = self.position.setup.seating
        return seating.side_names[self.side] if self.is_for_the_team else seating.players[self.seat]

    @property
    def side(self) -> int:
        return self.position.setup.seating.side_of[self.seat]

    @property
    def decision(self) -> Literal["draw", "bid", "play"]:
        if self.turned_up:
            return "draw"
        return "play" if self.position.bidding.complete else "bid"

    @property
    def seed(self) -> int:
        """A seed made from this knowledge alone, so that the same knowledge always brings the same deals."""
        facts = [
            *self.hand,
            self.turned_up or "/",
            *sorted(self.discards),
            "/",
            *(card for _, card in self.position.plays),
        ]
        return int.from_bytes(hashlib.sha256(" ".join(facts).encode()).digest()[:8])
