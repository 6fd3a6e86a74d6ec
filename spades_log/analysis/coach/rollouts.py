"""Trying each of a player's choices on the same deals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.bidding import finish_bidding, swap_with_a_blind_nil
from spades_log.analysis.coach.draws import hands_after
from spades_log.analysis.coach.inference import discards_in
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bids, Bits, Counts, Playouts
from spades_log.analysis.coach.policy import LearnedPolicy
from spades_log.analysis.coach.results import Choice
from spades_log.analysis.coach.values import SideResults, side_results
from spades_log.game.position import Position


class Ends(NamedTuple):
    """How each playout ended."""

    bids: Bids
    won: Counts

    def results(self, position: Position) -> list[SideResults]:
        return [side_results(position, self.bids, self.won, side) for side in position.setup.seating.sides]


def try_choices(knowledge: Knowledge, choices: Sequence[Choice], hands: Bits) -> Ends:
    """Play out each choice on each deal: all of the first choice's playouts, then the second's, and so on."""
    position, deals = knowledge.position, hands.shape[1]
    if knowledge.decision == "draw":
        hands = np.hstack([hands_after(str(choice), hands) for choice in choices])
    else:
        hands = np.tile(hands, len(choices))
    chosen: dict[int, Counts] = {}
    if knowledge.decision == "bid":
        # Of a team's one bid, the partner's part is 0.
        chosen = {seat: np.zeros(hands.shape[1], np.int8) for seat in knowledge.seats_seen}
        chosen[knowledge.seat] = np.repeat(np.array(choices, np.int8), deals)
        if not knowledge.passed:
            # Whoever bids a number beside a Blind Nil counts on being handed its high cards.
            swap_with_a_blind_nil(position, hands, knowledge.seat, chosen[knowledge.seat] > 0)
    bids = finish_bidding(position, hands, chosen, knowledge.is_for_the_team)
    playouts = Playouts(position, hands, bids, discards_in(knowledge, hands))
    if knowledge.decision == "play":
        cards = np.array([layout_of(position.setup.deck).bit[str(card)] for card in choices], np.int64)
        playouts.play(np.repeat(cards, deals))
    playouts.play_out(LearnedPolicy(position.setup))
    return Ends(bids, playouts.won)
