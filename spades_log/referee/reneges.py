"""A hand's revokes, and which of them the table has given a penalty."""

from typing import NamedTuple

from spades_log.log.events import RENEGE_BY, Adjust, NewHand, Play
from spades_log.log.marks import ADMITTED, CONFIRMED, has_mark
from spades_log.referee.faults import FalseVoid
from spades_log.referee.findings import FALSE_VOIDS, Code, Finding
from spades_log.referee.results import JudgedGame, JudgedHand


class Revoke(NamedTuple):
    """A card that its player had no right to play: a revoke, or a spade that was led too soon."""

    event_index: int
    seat: int
    trick: int
    is_a_lead: bool = False


def deals_of(game: JudgedGame, hand: JudgedHand) -> list[range]:
    """The events of each of a hand's deals. All but the last were thrown in."""
    starts = [index for index in hand.thrown_in_deals if isinstance(game.events[index], NewHand)]
    return [*map(range, starts, [*starts[1:], hand.span.start]), hand.span]


def unpenalised_revokes(game: JudgedGame, hand: JudgedHand) -> list[Revoke]:
    """The revokes that have had no penalty, in the order of play.

    A renege's penalty settles one revoke of its own deal. Any other penalty settles all of its side's so far.
    """
    side_of, revokes = game.seating.side_of, _revokes(game, hand)
    for deal in deals_of(game, hand):
        for event in game.events[deal.start : deal.stop]:
            if not isinstance(event, Adjust) or not (event.set or event.nil or event.tricks < 0 or event.points < 0):
                continue
            side = game.seating.side_named(event.side)
            if not is_for_a_renege(event):
                revokes = [each for each in revokes if side_of[each.seat] != side or each.event_index >= deal.stop]
                continue
            of_the_side = [each for each in revokes if side_of[each.seat] == side and each.event_index in deal]
            offender = offender_of(game, event)
            if of_the_side:
                # The named player's own comes first, and a revoke before a lead.
                revokes.remove(min(of_the_side, key=lambda each: (each.seat != offender, each.is_a_lead)))
    return revokes


def is_penalised(game: JudgedGame, hand: JudgedHand, event_index: int) -> bool:
    """Whether the revoke at this event has had its penalty."""
    return all(revoke.event_index != event_index for revoke in unpenalised_revokes(game, hand))


def is_confirmed(game: JudgedGame, finding: Finding) -> bool:
    """Whether the table has said that this revoke or early spade lead was real, and no mistyped card."""
    if not isinstance(finding.fault, FalseVoid):
        return False
    hand, index = game.hand_numbered(finding.hand), finding.event_index
    if has_mark(game.events[index], ADMITTED) and has_mark(game.events[index], CONFIRMED):
        return True
    # The table is asked at whichever came later: the card, or what proves it.
    asked_at = max(index, finding.fault.proof_index)
    was_about_another_fault = any(
        each.event_index == asked_at and each.code not in FALSE_VOIDS for each in hand.findings
    )
    if has_mark(game.events[asked_at], CONFIRMED) and not was_about_another_fault:
        return True
    # A penalty for something else, or for a partner's renege, confirms nothing.
    events = [event for deal in deals_of(game, hand) if index in deal for event in game.events[deal.start : deal.stop]]
    offenders = [offender_of(game, event) for event in events if isinstance(event, Adjust) and is_for_a_renege(event)]
    return finding.seat in offenders and is_penalised(game, hand, index)


def is_for_a_renege(event: Adjust) -> bool:
    return (event.reason or "").startswith(RENEGE_BY)


def offender_of(game: JudgedGame, event: Adjust) -> int | None:
    """The seat of the player whom a renege's penalty names. None if it names a team."""
    name = event.nil or (event.reason or "").removeprefix(RENEGE_BY).strip()
    return game.seating.seat_named(name) if game.seating.is_player(name) else None


def _revokes(game: JudgedGame, hand: JudgedHand) -> list[Revoke]:
    """Those that the referee can prove, and those that only a player's hidden cards do, which were said to be real."""
    revokes = {}
    for index in hand.moves.card_indexes:
        play = game.events[index]
        if isinstance(play, Play) and has_mark(play, ADMITTED) and has_mark(play, CONFIRMED):
            revokes[index] = Revoke(index, game.seating.seat_named(play.player), hand.moves.trick_of(index))
    # An audit shows as one finding those that a single slip would explain.
    for finding in [each for shown in hand.findings for each in shown.otherwise or [shown]]:
        if finding.code in FALSE_VOIDS and finding.seat is not None and finding.trick is not None:
            index = finding.event_index
            revokes[index] = Revoke(index, finding.seat, finding.trick, finding.code is Code.SPADE_LEAD)
    return sorted(revokes.values())
