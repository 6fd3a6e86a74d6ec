"""What the recorder says back. Both players read it, so it gives away no unplayed card."""

from collections.abc import Sequence

from spades_log.game.bidding import show_bid
from spades_log.game.cards import show_card
from spades_log.game.events import Adjust, Bid, Deal, Draw, End, Event, Exchange, Game, NewHand, Play, Tally, TrickWon
from spades_log.game.findings import Code, Finding
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.seating import SIDES
from spades_log.game.words import counted
from spades_log.game.working import show_adjustment


def describe(events: Sequence[Event]) -> str:
    parts = [words for event in events if (words := _describe(event))]
    if len(parts) > 6:
        parts = [*parts[:2], f"{len(parts) - 4} more", *parts[-2:]]
    return ", ".join(parts) or "a new hand"


def _describe(event: Event) -> str | None:
    match event:
        case Play():
            return f"{event.player} {show_card(event.card)}"
        case Bid():
            return f"{event.player or event.side} bids {show_bid(event.bid, event.blind)}"
        case TrickWon():
            return f"trick to {event.winner}"
        case Tally():
            return "tally " + " ".join(f"{name} {tricks}" for name, tricks in event.tricks.items())
        case Draw():
            return f"{event.player} draws"
        case Deal():
            return f"{event.player}'s 13 cards"
        case Exchange():
            return f"{event.player} swaps {counted(len(event.gave), 'card')}"
        case Adjust():
            return f"{event.side} {show_adjustment(event)}"
        case NewHand():
            return f"{event.dealer} first" if event.dealer else "redeal" if event.redeal else None
        case End():
            return event.reason or "the game ends"
        case Game():
            return "the rules"
    return {"score": "the pad's totals", "note": "a note"}.get(event.type, "a correction")


def standing_words(record: GameRecord) -> str:
    return ", ".join(
        f"{name} {total}" for name, total in zip(record.seating.sides, record.standing.totals, strict=True)
    )


def result(record: GameRecord) -> str:
    totals, winner, hands = record.standing.totals, record.winner, counted(record.standing.hands, "hand")
    if record.standing.winner is not None and winner is not None:
        how = " on sets" if record.rules.max_sets and record.standing.sets[1 - winner] >= record.rules.max_sets else ""
        return f"{record.winner_name} won{how}, {totals[winner]} to {totals[1 - winner]}, in {hands}."
    if record.end:
        outcome = "with no winner" if winner is None else f"and {record.winner_name} won"
        reason = f" ({record.end.reason})" if record.end.reason else ""
        return f"The table stopped{reason} after {hands}, {outcome}: {standing_words(record)}."
    return f"In progress after {hands}: {standing_words(record)}."


def hand_result(record: GameRecord, hand: HandRecord) -> str:
    points = [f"{record.seating.sides[side]} {score.points:+}" for side, score in enumerate(hand.scores or ())]
    notes = [
        f" {record.seating.sides[side]} loses {-score.penalty_points} for bags."
        for side, score in enumerate(hand.scores or ())
        if score.penalties
    ]
    return f"Hand {hand.number}: {', '.join(points)}.{''.join(notes)} Score: {standing_words(record)}."


def score_change(before: GameRecord, after: GameRecord) -> str:
    old, new, sides = before.standing, after.standing, after.seating.sides
    changes = [f"{sides[s]} {old.totals[s]} → {new.totals[s]}" for s in SIDES if old.totals[s] != new.totals[s]]
    changes += [f"bags for {sides[s]} {old.bags[s]} → {new.bags[s]}" for s in SIDES if old.bags[s] != new.bags[s]]
    said = f"The score changes: {', '.join(changes)}." if changes else "The score does not change."
    if before.winner != after.winner:
        said += f" {after.winner_name} now wins." if after.winner_name else " The game is not over now."
    return said


def refusal(finding: Finding, record: GameRecord, first_new: int) -> str:
    """Why a line was not written, and how to go on. Events from index `first_new` on are that line's."""
    events = record.timeline.events
    event = events[finding.index]
    advice = "Retype it, or end the line with ! if it really happened."
    if finding.code in (Code.REVOKE, Code.SPADE_LEAD) and finding.index < first_new and isinstance(event, Play):
        advice = (
            f"Retype this card, undo, correct the earlier one (fix {event.card.lower()} CARD), "
            "or end the line with ! if it really happened."
        )
    elif finding.code is Code.CARD_REPEATED and isinstance(event, Play):
        advice = f"Retype this card, or correct the earlier one: fix {event.card.lower()} CARD"
    elif finding.code is Code.UNFINISHED_HAND:
        return f"Hand {finding.hand} is not finished. Finish it, type its tally, or throw it in with redeal."
    elif finding.code is Code.BAD_BID and not isinstance(event, Bid):
        return f"{finding.discreet} Type the bids first."
    # The rest of the message says how the audit scores it, which is no help for a line that was not written.
    return f"{finding.discreet.split('. The ')[0].split('. It is ')[0].removesuffix('.')}. {advice}"
