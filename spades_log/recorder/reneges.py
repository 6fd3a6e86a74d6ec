"""The penalty for a renege: the deal that it goes with, and whether it costs a Nil."""

from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.reneges import had_taken_a_trick, renege_penalties
from spades_log.log.events import RENEGE_BY, Adjust
from spades_log.recorder.commands import Command, Renege
from spades_log.recorder.syntax.examples import short_name
from spades_log.referee.judge import judge_hand_events
from spades_log.referee.reneges import Revoke, deals_of, unpenalised_revokes
from spades_log.referee.results import JudgedGame, JudgedHand


class NilAtRenege(NamedTuple):
    """Whether a Nil still stood when its bidder reneged. Unless `is_certain`, only the table can really say."""

    stood: bool
    is_certain: bool


def penalty_events(game: JudgedGame, command: Renege) -> list[Adjust]:
    hand, seating = _hand_of(game, command), game.seating
    standing_nil = _standing_nil(game, hand, command)
    return [
        Adjust(
            seating.side_names[penalty.side],
            tricks=penalty.tricks,
            set=penalty.set,
            reason=f"{RENEGE_BY} {command.offender}",
            nil=None if penalty.nil is None else hand.seating.players[penalty.nil],
        )
        for penalty in renege_penalties(game.setup, seating.side_named(command.offender), standing_nil)
    ]


def thrown_in_deal(game: JudgedGame, command: Renege) -> range | None:
    """The events of the deal that the renege was in, if that deal has been thrown in."""
    hand = _hand_of(game, command)
    *earlier, last = deals_of(game, hand)
    if not earlier or command.thrown_in is False:
        return None
    revokes = _revokes_by(game, hand, command.offender)
    with_a_revoke = next((deal for deal in earlier if any(each.event_index in deal for each in revokes)), None)
    if command.thrown_in:
        return with_a_revoke or earlier[-1]
    if any(each.event_index in last for each in revokes):
        return None
    return with_a_revoke


def has_a_played_deal_thrown_in(game: JudgedGame, hand: JudgedHand) -> bool:
    """Whether a deal of this hand got as far as the play, where a renege could be, and was then thrown in."""
    return any(_was_played(game, hand, deal) for deal in deals_of(game, hand)[:-1])


def is_deal_in_doubt(game: JudgedGame, command: Renege) -> bool:
    """Whether only the table can say if the renege was in a thrown-in deal, or in the new one."""
    hand = game.open_hand
    if hand is None or command.thrown_in is not None or command.hand not in (None, hand.number):
        return False
    if hand.moves.play_began or _revokes_by(game, hand, command.offender):
        return False
    return has_a_played_deal_thrown_in(game, hand)


def nil_at_renege(game: JudgedGame, hand: JudgedHand, seat: int) -> NilAtRenege | None:
    """What the hand shows of this player's Nil, at a renege that has had no penalty yet. None if there is no Nil."""
    moves = hand.moves
    if not moves.bidding.is_nil(seat):
        return None
    if seat in hand.reneged_nils:
        return NilAtRenege(stood=False, is_certain=True)
    revokes = [each for each in unpenalised_revokes(game, hand) if each.seat == seat and each.event_index in hand.span]
    if revokes:
        first = min(revokes, key=lambda each: each.is_a_lead)
        return NilAtRenege(not had_taken_a_trick(moves.position, seat, first.trick), is_certain=True)
    if moves.left_to_pad:
        possible = moves.left_to_pad.by_seat[seat]
        return NilAtRenege(0 in possible, is_certain=possible == range(1))
    taken = moves.count_so_far.by_seat[seat]
    if taken:
        return NilAtRenege(stood=False, is_certain=False)
    return NilAtRenege(stood=True, is_certain=taken == 0 and moves.play_began)


def what_was_assumed(game: JudgedGame, command: Command) -> list[str]:
    """Say what a typed renege left open, and how to say otherwise. `game` is as it was before the penalty."""
    if not isinstance(command, Renege):
        return []
    hand, seating = _hand_of(game, command), game.seating
    in_hand = "" if command.hand is None else f" hand {command.hand}"
    if thrown_in_deal(game, command):
        is_in_doubt = command.thrown_in is None and hand.moves.bidding.complete
        return ["For a renege in the new deal, give it again."] if is_in_doubt else []
    if command.nil_stood is not None:
        return []
    if not seating.is_player(command.offender):
        members = seating.members[seating.side_named(command.offender)]
        names = [hand.seating.players[seat] for seat in members if hand.moves.bidding.is_nil(seat)]
        return [
            f"If it was {name}, who bid Nil, undo this, and type: renege {short_name(hand.seating, name)}{in_hand}"
            for name in names[:1]
        ]
    seat = seating.seat_named(command.offender)
    nil, name = nil_at_renege(game, hand, seat), hand.seating.players[seat]
    if nil is None or nil.is_certain:
        return []
    line = f"renege {short_name(hand.seating, name)}{in_hand}"
    if nil.stood:
        return [f"If {name} had already taken a trick, undo this, and type: {line} nil failed"]
    return [f"If {name} had not yet taken a trick when it happened, undo this, and type: {line} nil stood"]


def _hand_of(game: JudgedGame, command: Renege) -> JudgedHand:
    if command.hand is not None:
        return game.hand_numbered(command.hand)
    if not game.hands:
        raise SpadesError("No hand has begun, so there is no renege to penalise.")
    return game.hands[-1]


def _standing_nil(game: JudgedGame, hand: JudgedHand, command: Renege) -> int | None:
    """The offender's seat, if the renege costs their Nil. What the table says comes before what the hand shows."""
    if thrown_in_deal(game, command):
        return None
    name, is_a_player = command.offender, game.seating.is_player(command.offender)
    seat = game.seating.seat_named(name) if is_a_player else None
    nil = None if seat is None else nil_at_renege(game, hand, seat)
    if command.nil_stood is None:
        return seat if nil and nil.stood else None
    if seat is None:
        raise SpadesError(f"{name} is a team. Name the player who bid Nil.")
    if nil is None:
        raise SpadesError(f"{name} did not bid Nil in hand {hand.number}.")
    if command.nil_stood and seat in hand.reneged_nils:
        raise SpadesError(f"{name} has already lost that Nil by a renege.")
    if not command.nil_stood and hand.made_nil(seat):
        raise SpadesError(f"{name} took no trick in hand {hand.number}, so the Nil had not failed.")
    return seat if command.nil_stood else None


def _revokes_by(game: JudgedGame, hand: JudgedHand, offender: str) -> list[Revoke]:
    seating = game.seating
    is_a_player = seating.is_player(offender)
    seats = [seating.seat_named(offender)] if is_a_player else seating.members[seating.side_named(offender)]
    return [revoke for revoke in unpenalised_revokes(game, hand) if revoke.seat in seats]


def _was_played(game: JudgedGame, hand: JudgedHand, deal: range) -> bool:
    moves = judge_hand_events(hand.start, game.events[deal.start : deal.stop])
    return moves.bidding.complete and not moves.is_thrown_in
