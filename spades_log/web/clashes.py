"""A played card that disagrees with the cards entered on this phone. Either may be the slip, so nobody is accused."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.cards import format_card
from spades_log.referee import faults
from spades_log.referee.findings import Finding
from spades_log.referee.results import JudgedGame
from spades_log.web.device_state import OwnCards


class Clash(NamedTuple):
    card: str
    trick: int
    # Who played it, and the cards that it disagrees with. Those may be that player's.
    seat: int
    player: str
    own: OwnCards

    @property
    def is_missing(self) -> bool:
        """Whether the card was not entered at all, and so must take the place of one that was."""
        return self.card not in self.own.entered

    @property
    def question(self) -> str:
        whose = "Your" if self.seat == self.own.seat else f"{self.player}'s"
        if self.is_missing:
            where = "not among your cards"
        elif self.card in self.own.discarded:
            where = "a card that you threw away"
        elif self.card in self.own.given:
            where = "a card that you gave away"
        else:
            where = "among your cards too"
        return f"{whose} {format_card(self.card)} in trick {self.trick} is {where}. Which is wrong?"

    @property
    def if_the_play_is_wrong(self) -> str:
        return f"{'I' if self.seat == self.own.seat else self.player} played another card"

    @property
    def if_the_entry_is_wrong(self) -> str:
        if self.seat == self.own.seat:
            return f"I did have the {format_card(self.card)}"
        return f"I never had the {format_card(self.card)}"


def clash_in(finding: Finding, game: JudgedGame, every_own: Sequence[OwnCards]) -> Clash | None:
    """Give the clash that a finding stands for, if only this phone's own entry supports it."""
    if not isinstance(finding.fault, faults.CardNotHeld) or finding.seat is None or finding.trick is None:
        return None
    card = finding.fault.card
    with_the_card = [own for own in every_own if card in own.entered]
    of_the_player = [own for own in every_own if own.seat == finding.seat]
    for own in (*with_the_card, *of_the_player):
        return Clash(card, finding.trick, finding.seat, game.seating.players[finding.seat], own)
    return None
