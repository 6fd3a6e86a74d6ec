"""Trying each of a player's choices on the same deals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import either, layout_of
from spades_log.analysis.coach import endings
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.draws import hands_after
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bids, Bits, Counts, Flags, Floats, Noise, Playouts
from spades_log.analysis.coach.results import Choice
from spades_log.analysis.coach.values import SideResults, lead, side_results
from spades_log.analysis.solver.double_dummy import can_be_solved
from spades_log.game.position import Position

# The opponents are ordinary players. They slip from the rule of thumb now and then, and with more than one of them at
# the table they often see only to their own bid. Against strict and keen ones, the coach bid too low.
_NOISE, _CHANCE_OF_TRYING_TO_SET = 0.2, 0.3


class Ends(NamedTuple):
    """How each playout ended."""

    bids: Bids
    won: Counts

    def results(self, position: Position) -> list[SideResults]:
        return [side_results(position, self.bids, self.won, side) for side in position.setup.seating.sides]

    def part(self, start: int, stop: int) -> "Ends":
        contracts, nils = self.bids
        return Ends(Bids(contracts[:, start:stop], nils[:, start:stop]), self.won[:, start:stop])


def try_choices(knowledge: Knowledge, choices: Sequence[Choice], hands: Bits, rng: np.random.Generator) -> Ends:
    """All of the first choice's playouts, then all of the second's, and so on."""
    position, seating, deals = knowledge.position, knowledge.position.setup.seating, hands.shape[1]
    first_card, chosen = None, {}
    if knowledge.decision == "draw":
        hands = np.hstack([hands_after(str(choice), hands) for choice in choices])
    else:
        hands = np.tile(hands, len(choices))
    if knowledge.decision == "bid":
        chosen[knowledge.seat] = np.repeat(np.array(choices, np.int8), deals)
    elif knowledge.decision == "play":
        first_card = np.repeat([layout_of(position.setup.deck).bit[str(card)] for card in choices], deals)
    bids, coin = finish_bidding(position, hands, chosen), np.tile(rng.random(deals), len(choices))
    noise = Noise(rng, [0 if side == knowledge.side else _NOISE for side in seating.side_of], deals)
    if can_be_solved(seating):
        # Face up, the ending is played better than anyone could, and by the rule it is played worse.
        return play_out(Playouts(position, hands, bids), noise, first_card, is_exact=coin < 0.5)
    setters = [True if side == knowledge.side else coin < _CHANCE_OF_TRYING_TO_SET for side in seating.sides]
    return play_out(Playouts(position, hands, bids, setters), noise, first_card)


def play_out(playouts: Playouts, noise: Noise, first_card: Bits | None = None, is_exact: Flags | None = None) -> Ends:
    """`is_exact` picks the deals whose ending is solved."""
    playouts.play_trick(first_card, noise)
    while playouts.tricks_left > endings.MOST_TRICKS:
        playouts.play_trick(noise=noise)
    solved = _after_best_play(playouts) if is_exact is not None and playouts.tricks_left else None
    while playouts.tricks_left:
        playouts.play_trick(noise=noise)
    return Ends(playouts.bids, playouts.won if solved is None else either(is_exact, solved, playouts.won))


def _after_best_play(playouts: Playouts) -> Counts:
    position, left, first_seat_leads = playouts.position, playouts.tricks_left, playouts.leader == 0

    def won_with(leaders: int | Counts) -> Counts:
        first_seats = np.where(first_seat_leads, leaders, left - leaders).astype(np.int8)
        won: Counts = playouts.won + np.array([first_seats, left - first_seats])
        return won

    def leaders_lead(tricks: int) -> Floats:
        worths = [side.worth for side in Ends(playouts.bids, won_with(tricks)).results(position)]
        return lead(worths, 0) * np.where(first_seat_leads, 1, -1)

    payoffs = np.array([leaders_lead(tricks) for tricks in range(left + 1)])
    layout = layout_of(position.setup.deck)
    return won_with(endings.leaders_tricks(layout, playouts.hands, playouts.spades_open, payoffs))
