"""A two-player hand whose cards are all known from its play, which is what the solver takes."""

from spades_log.game.position import Position
from spades_log.game.rules.house_rules import Rules
from spades_log.game.seating import Names, Seating
from spades_log.game.setup import Setup
from spades_log.game.variants import TWO
from spades_log.referee.findings import Code, Finding
from spades_log.referee.results import JudgedHand

_SPOIL_THE_PLAY = (Code.REVOKE, Code.SPADE_LEAD, Code.CARD_REPEATED, Code.CARD_NOT_HELD, Code.OUT_OF_TURN)


def can_be_solved(seating: Seating) -> bool:
    # A worker has a copy of the variant.
    return seating.variant.name == TWO.name


def not_legal(finding: Finding) -> str:
    what = f"trick {finding.trick}" if finding.trick else "it"
    return f"{what} does not fit the rules ({finding.code.replace('_', ' ')})"


def why_not_double_dummy(hand: JudgedHand) -> str | None:
    if not can_be_solved(hand.start.setup.seating):
        return "only two-player hands are solved"
    if hand.after_end:
        return "the game was already over"
    for finding in hand.moves.findings:
        if finding.code in _SPOIL_THE_PLAY and finding.trick:
            return not_legal(finding)
    if not hand.moves.all_cards_played:
        return "not every card is recorded"
    if hand.moves.bidding.bids_itself:
        return "the hand bid itself"
    return None if hand.scores else "a bid is missing"


def double_dummy_position(hand: JudgedHand) -> Position:
    """The position at the first lead, with both players' cards."""
    played, setup = hand.moves.position, hand.start.setup
    held = tuple(tuple(played.cards_played_by(seat)) for seat in setup.seating.seats)
    return Position.start(setup, hand.moves.dealer, hand.number)._replace(bidding=played.bidding, held=held)


def deal_key(position: Position) -> str:
    """All that perfect play from the first lead depends on. Databases keep answers under it, so it must not change."""
    leader, follower = ("".join(sorted(position.held[seat])) for seat in position.to_play)
    high_trumps = "".join(position.setup.rules.high_trumps)
    return "/".join([leader, follower, high_trumps, "open" if position.spades_open else ""])


def position_for(key: str) -> Position:
    leader, follower, high_trumps, spades_open = key.split("/")
    rules = Rules(high_trumps=_cards(high_trumps), break_spades=not spades_open, dealer_first=True)
    setup = Setup.of(Seating(Names(("leader", "follower")), TWO), rules)
    return Position.start(setup, dealer=0).with_cards(0, _cards(leader)).with_cards(1, _cards(follower))


def _cards(run: str) -> tuple[str, ...]:
    return tuple(run[start : start + 2] for start in range(0, len(run), 2))
