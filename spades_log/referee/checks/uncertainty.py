"""Allowing for the recorder's own slips. A doubled, missing or impossible card must not get anyone accused."""

from spades_log.game.position import Position, winning_play
from spades_log.referee.checks.revokes import RevokeChecker
from spades_log.referee.findings import FALSE_VOIDS, Code, Finding, HandFindings


class Uncertainty:
    def __init__(self, revokes: RevokeChecker, findings: HandFindings) -> None:
        self._revokes = revokes
        self._findings = findings
        # After a doubled or missing card, only this many tricks are certain, and cards prove nothing more.
        self.sure_tricks: int | None = None
        # The latest trick that holds an impossible card, so that its lead or its winner may be other than it seems.
        self.doubtful_trick: int | None = None
        self._doubted_indexes: set[int] = set()

    def proves_voids(self, trick: int) -> bool:
        return self.sure_tricks is None and self.doubtful_trick != trick

    def is_leader_in_doubt(self, trick: int) -> bool:
        return self.doubtful_trick == trick - 1

    def lose_track(self, sure_tricks: int) -> None:
        if self.sure_tricks is not None:
            return
        self.sure_tricks = sure_tricks
        self._revokes.forget_from(sure_tricks + 1)
        self._revokes.drop_all_voids()
        out_of_step = [
            finding
            for finding in self._findings.found
            if finding.code is Code.OUT_OF_TURN and (finding.trick or 0) > sure_tricks
        ]
        # The first says that something is wrong, and the others only follow from it.
        knock_on = out_of_step[1:]
        self._findings.withdraw(lambda finding: finding in knock_on)

    def doubt_first_appearance(self, index: int, trick: int) -> None:
        """Withdraw the findings that rest on a repeated card's first appearance, which may be the typo."""
        if index in self._doubted_indexes or self.sure_tricks is not None:
            return
        self._doubted_indexes.add(index)

        def rests_on_it(finding: Finding) -> bool:
            if finding.code is Code.OUT_OF_TURN:
                return finding.trick == trick + 1
            return finding.code in FALSE_VOIDS and (finding.trick == trick or finding.evidence == (index,))

        self._findings.withdraw(rests_on_it)
        self._revokes.drop_voids(lambda void: void.trick == trick)

    def excuse_gaps(self, position: Position) -> None:
        """Withdraw findings of play out of turn in an incomplete trick, since an unrecorded card may explain them."""
        if not position.current_trick:
            return
        trick = position.trick_number
        order = position.setup.seating.round_from(position.leader)
        places = [order.index(seat) for seat, _ in position.current_trick]
        if places == sorted(places) and self.sure_tricks is None:
            self._findings.withdraw(lambda finding: finding.code is Code.OUT_OF_TURN and finding.trick == trick)
        lead_went_unseen = places[0] > 0
        opening_card = position.setup.opening_card
        if trick == 1 and opening_card and all(card != opening_card for _, card in position.current_trick):
            lead_went_unseen = True
            self._findings.withdraw(lambda finding: finding.code is Code.BAD_LEAD)
        if lead_went_unseen or self.is_leader_in_doubt(trick):
            self._revokes.forget_from(trick)

    def allow_for_one_missing(self, position: Position) -> None:
        """Stop trusting the tricks of a hand that ends one card short, which may have lost that card anywhere."""
        if position.tricks_left == 1 and len(position.to_play) == 1:
            sure_tricks = tricks_in_step(position, next_leader=None)
            if sure_tricks < len(position.tricks):
                self.lose_track(sure_tricks)


def tricks_in_step(position: Position, next_leader: int | None) -> int:
    """How many of the first tricks are as they seem, wherever one card has gone missing.

    After a missing card, each trick's lead reads as the last card of the trick before. Going back, that
    reading holds for as long as each regrouped trick is won by whoever plays next.
    """
    size = position.setup.seating.size
    in_step, later = len(position.tricks), position.current_trick
    for trick in reversed(position.tricks):
        if len(trick.plays) < size:
            break
        regrouped = (trick.plays[-1], *later[: size - 1])
        everyone_played = len({seat for seat, _ in regrouped}) == size
        winner = winning_play(position.setup.deck, regrouped).seat
        if not everyone_played or next_leader not in (None, winner):
            break
        in_step -= 1
        later, next_leader = trick.plays, regrouped[0].seat
    return in_step
