"""A wrong figure in players' words: the working, the likely slip, and what came of it."""

from spades_log.dispute.causes import Suspect
from spades_log.game.findings import Mismatch
from spades_log.game.record import GameRecord
from spades_log.game.scoring import game_winner
from spades_log.game.seating import SIDES
from spades_log.game.words import listed
from spades_log.game.working import working


def explain_mismatches(record: GameRecord) -> None:
    """Fill in the causes and the explanation of every `score_mismatch`."""
    mismatches = [(finding.hand, finding.mismatch) for finding in record.findings if finding.mismatch]
    by_place = {(hand, wrong.side): wrong for hand, wrong in mismatches}
    for hand, wrong in mismatches:
        causes = Suspect(record, hand, wrong, by_place.get((hand, 1 - wrong.side))).causes()
        wrong.causes = [cause.code for cause in causes]
        wrong.explanation = sentences = list[str]()
        culprit = record.hand_numbered(causes[0].hand if causes else hand)
        if culprit and culprit.scores:
            where = "" if culprit.number == hand else f"In hand {culprit.number}: "
            sentences.append(where + working(culprit.scores[wrong.side], record.rules, record.seating))
        if causes:
            sentences.append(f"The pad's figure fits if the scorekeeper {causes[0].words}.")
        elif (
            wrong.field == "totals"
            and culprit
            and culprit.scores
            and culprit.scores[wrong.side].points == wrong.written
        ):
            sentences.append("The pad has this hand's own points where the running total belongs.")
        else:
            sentences.append(f"No usual slip gives exactly this difference of {wrong.slip:+}.")
        if causes[1:]:
            sentences.append(f"It also fits if they {listed((cause.words for cause in causes[1:]), 'or')}.")
        if carried := _carried(record, hand, wrong):
            sentences.append(carried)


def consequence(record: GameRecord) -> str:
    """Whether going by the pad changes who wins, or when."""
    sides, winner, ended = record.seating.sides, record.standing.winner, _last_counted(record)
    by_pad = _pad_result(record)
    if winner is None:
        if by_pad is None:
            return "The error has not decided the game."
        side, hand = by_pad
        return f"It ended the game too early: the pad has {sides[side]} winning in hand {hand}, but nobody had won."
    totals = record.standing.totals
    truth = f"{sides[winner]} won in hand {ended}, {totals[winner]} to {totals[1 - winner]}"
    if by_pad == (winner, ended):
        return f"It does not change the result: {truth}."
    if by_pad is None:
        return f"It kept the game going too long: the pad shows no winner, but {truth}."
    pad_winner, pad_ended = by_pad
    timing = "ended the game too early" if pad_ended < ended else "ended the game too late"
    if pad_winner == winner:
        return f"It {timing}, in hand {pad_ended}, but the winner is the same: {truth}."
    also = "" if pad_ended == ended else f", and {timing}"
    return f"It changes the winner{also}: the pad has {sides[pad_winner]} winning in hand {pad_ended}, but {truth}."


def _last_counted(record: GameRecord) -> int:
    return next((hand.number for hand in reversed(record.hands) if hand.scores), 0)


def _pad_result(record: GameRecord) -> tuple[int, int] | None:
    """The side that wins, and the hand, if the pad is believed."""
    errors = [0, 0]
    for hand in record.hands:
        for side in SIDES:
            total = hand.written_total(side)
            points = next((entry.points[side] for entry in reversed(hand.pad) if side in entry.points), None)
            if total is not None:
                errors[side] = total - hand.after.totals[side]
            elif points is not None:
                errors[side] += points - (hand.scores[side].points if hand.scores else 0)
        if hand.scores or hand.pad:
            totals = [hand.after.totals[side] + errors[side] for side in SIDES]
            winner = game_winner(record.rules, totals, hand.after.sets, hand.after.hands)
            if winner is not None:
                return winner, hand.number
    return None


def _carried(record: GameRecord, number: int, wrong: Mismatch) -> str | None:
    if wrong.field != "totals":
        return None
    last = None
    for place in range(number, len(record.hands)):
        hand = record.hands[place]
        if hand.scores and (total := hand.written_total(wrong.side)) is not None:
            if total == hand.after.totals[wrong.side]:
                return f"The pad is right again in hand {hand.number}."
            if total - hand.after.totals[wrong.side] != wrong.written - wrong.expected:
                return "Later totals carry this error."
            last = hand
    return "Every later total carries this error." if last else None
