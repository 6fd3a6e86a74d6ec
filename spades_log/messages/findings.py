"""Findings in players' words. Nothing else words one, and nothing takes these sentences apart."""

from typing import NamedTuple, assert_never

from spades_log.game import swaps
from spades_log.game.bids import SUICIDE_BID, Objection, format_bid
from spades_log.game.cards import SUIT_NAMES, format_card, format_cards
from spades_log.messages.audience import Audience
from spades_log.messages.sides import winner_in_words
from spades_log.referee import faults
from spades_log.referee.findings import FALSE_VOIDS, Finding
from spades_log.referee.reneges import is_confirmed
from spades_log.referee.results import JudgedGame
from spades_log.text import counted, listed, plural

_SCORED_AS_BID = "It is scored as bid."
_SCORED_BY = {
    faults.ScoredBy.TRICKS: "The hand is scored by the tricks as they were played.",
    faults.ScoredBy.TALLY: "The hand is scored by the tally.",
    faults.ScoredBy.NOTHING: "The hand cannot be scored.",
}
_BAD_DRAWS = {
    faults.BadDraw.AFTER_PLAY_BEGAN: "drew after play began",
    faults.BadDraw.CARDS_ARE_DEALT: "drew, but in this game the cards are dealt",
    faults.BadDraw.ONE_TOO_MANY: "drew a fourteenth time",
    faults.BadDraw.SECOND_HAND: "is given a second, different hand",
}
_BAD_SWAPS = {
    swaps.BadSwap.NOT_EARNED: "swapped cards without a bid that allows it here",
    swaps.BadSwap.AFTER_PLAY_BEGAN: "swapped cards after play began",
    swaps.BadSwap.SECOND_TIME: "swapped cards a second time",
    swaps.BadSwap.SAME_CARD_TWICE: "has the same card twice in the swap",
}
_SWAPPED_WRONG_CARD = "swapped a card that was entered somewhere else"


class FindingMessage(NamedTuple):
    fact: str
    # What the audit makes of it.
    ruling: str = ""
    # The events whose lines the fact names.
    cites: tuple[int, ...] = ()

    @property
    def full(self) -> str:
        return f"{self.fact} {self.ruling}".strip()


def describe_finding(finding: Finding, game: JudgedGame, audience: Audience = Audience.AUDITOR) -> FindingMessage:
    fault, name, game = finding.fault, game.player_of(finding) or "", game.during(finding.hand)
    if isinstance(fault, faults.BidFault):
        return _bid(fault, name, game, audience)
    if isinstance(fault, faults.HoldingFault):
        return _holding(fault, name, finding, game, audience)
    if isinstance(fault, faults.PlayFault):
        return _play(fault, name, finding, game, audience)
    match fault:
        case faults.BadTally(problem, scored_by):
            return FindingMessage(f"The tally {_tally_problem(problem, game)}.", _SCORED_BY[scored_by])
        case faults.StrayTally.DIFFERS_FROM_FIRST:
            return FindingMessage("This second tally differs from the first, which stands.")
        case faults.StrayTally.AFTER_TABLE_STOPPED:
            return FindingMessage("This tally comes after the table ended the game.", "It is ignored.")
        case faults.Mismatch():
            return FindingMessage(_mismatch(fault, game))
        case faults.NoCountFits():
            return FindingMessage(_no_count_fits(fault, game), "The written score stands, unproven.")
        case faults.StrayHand.UNFINISHED:
            return FindingMessage(f"Hand {finding.hand} was not finished when the next began, so it scores nothing.")
        case faults.StrayHand.AFTER_GAME_END:
            winner = game.standing.winner
            why = "The table had ended the game" if winner is None else f"{winner_in_words(game)} had already won"
            if game.rival_readings and winner is not None:
                why = f"On the likeliest reading of the pad, {why}"
            return FindingMessage(f"{why}, so this hand and any later do not count.")
        case faults.Misrecorded():
            return FindingMessage(
                "The cards do not fit together, and one slip in entering them would explain it.",
                "Nobody is accused. Until it is mended, the hand is scored as it stands.",
            )
    assert_never(fault)


def _bid(fault: faults.BidFault, name: str, game: JudgedGame, audience: Audience) -> FindingMessage:
    players, side_names = game.seating.players, game.seating.side_names

    def bidder(team: int | None) -> str:
        return name if team is None else side_names[team]

    match fault:
        case faults.SecondBid(first, team):
            return FindingMessage(f"{bidder(team)} bid a second time.", f"The first bid, {format_bid(first)}, stands.")
        case faults.BidBesideTeamBid(bid):
            fact = f"{name} bid {format_bid(bid)} beside the team's bid. Only one partner's Nil may do that."
            return FindingMessage(fact, "The team's bid stands.")
        case faults.TeamBidBesideOwnBids(team):
            fact = f"{bidder(team)} made a team bid beside the partners' own bids."
            return FindingMessage(fact, "The partners' bids stand.")
        case faults.TeamNil(team):
            return FindingMessage(f"{bidder(team)} bid Nil as a team, but a Nil is one player's bid. Say whose it is.")
        case faults.ForbiddenBid(bid, objection, team):
            return FindingMessage(
                f"{bidder(team)} bid {format_bid(bid)}, but {describe_objection(objection, game)}.", _SCORED_AS_BID
            )
        case faults.FalseBid(bid, spades, team):
            held = "more spades than that" if spades else "fewer spades than that"
            if spades and audience is not Audience.TABLE:
                held = format_cards(spades)
            return FindingMessage(
                f"The bid does not fit the cards: {bidder(team)} bid {format_bid(bid)}, but held {held}. "
                f"In {game.rules.bidding.title()}, the bid is the number of spades held.",
                f"{_SCORED_AS_BID} A mistyped bid or card would look the same.",
            )
        case faults.NoSuicideNil(team):
            return FindingMessage(
                f"There is no Nil for {bidder(team)}, but in Suicide one partner bids Nil.", _SCORED_AS_BID
            )
        case faults.PlayedThoughThrownIn(total):
            fact = f"The bids add up to {total}, and these house rules throw in a hand of under {game.rules.min_total}."
            return FindingMessage(fact, "Its tricks score nothing, and the next deal takes its number.")
        case faults.LateBid(bid, team):
            return FindingMessage(f"{bidder(team)} bid {format_bid(bid)}, but play had already begun.", _SCORED_AS_BID)
        case faults.BlindAfterDrawing(bid):
            return FindingMessage(f"{name} bid {format_bid(bid)} after their first draw was entered.", _SCORED_AS_BID)
        case faults.BidInUnbidHand(team):
            return FindingMessage(f"{bidder(team)} bid, but the first hand bids itself.", "Its bids are ignored.")
        case faults.BidOutOfTurn(due):
            return FindingMessage(f"{name}'s bid was entered when it was {players[due]}'s turn.")
        case faults.MissingBids(seats):
            names = listed(players[seat] for seat in seats)
            return FindingMessage(f"There is no bid for {names}, so the hand cannot be scored.")
    assert_never(fault)


def describe_objection(objection: Objection, game: JudgedGame) -> str:
    match objection:
        case Objection.NOT_PLAYED:
            return "these house rules forbid it"
        case Objection.ONLY_NIL_IS_BLIND:
            return "only Nil may be bid blind under these house rules"
        case Objection.NOT_FAR_ENOUGH_BEHIND:
            return f"these house rules allow it only from {game.rules.blind_behind} points behind"
        case Objection.BELOW_BLIND_MINIMUM:
            return f"a blind bid must be at least {game.rules.blind_bid} under these house rules"
        case Objection.BLIND_IS_FOR_THE_TEAM:
            return "with partners a blind number is the team's bid"
        case Objection.NIL_IS_FOR_A_PLAYER:
            return "a Nil is one player's bid"
        case Objection.NOT_THE_SPADES_HELD:
            return f"in {game.rules.bidding.title()} the bid is the number of spades held"
        case Objection.NOT_A_SUICIDE_PAIR:
            return f"in Suicide one partner bids Nil, and the other {SUICIDE_BID} or more"
        case Objection.BELOW_MINIMUM:
            return f"the contract must be at least {game.rules.min_bid} under these house rules"


def _holding(
    fault: faults.HoldingFault, name: str, finding: Finding, game: JudgedGame, audience: Audience
) -> FindingMessage:
    def as_entered(act: str, act_without_cards: str = "") -> FindingMessage:
        if audience is Audience.TABLE:
            return FindingMessage(f"{name} {act_without_cards or act}.")
        return FindingMessage(f"{name} {act}, unless that was entered wrongly.")

    match fault:
        case faults.BadDraw():
            return as_entered(_BAD_DRAWS[fault])
        case faults.DrawOutOfTurn(due):
            return FindingMessage(f"{name}'s draw was entered when it was {game.seating.players[due]}'s turn.")
        case faults.DealAgainstDraws(card):
            act = "has a hand and draws that disagree"
            return as_entered(f"{act} about {format_card(card)}", act)
        case faults.HeldTwice() if audience is Audience.TABLE:
            return FindingMessage("One of those cards is already drawn or dealt in this hand.")
        case faults.HeldTwice(card, first_index):
            fact = f"{format_card(card)} is drawn or dealt twice{_cite(first_index, game, audience, ', first at {}')}."
            return FindingMessage(fact, "One of them is mistyped.", cites=(first_index,))
        case swaps.BadSwap():
            return as_entered(_BAD_SWAPS[fault])
        case swaps.UnevenSwap(gave, got):
            return as_entered(f"gave up {counted(gave, 'card')} but took {got}")
        case swaps.SwapOverLimit(cards, limit):
            return as_entered(f"swapped {counted(cards, 'card')}, and the limit is {limit}")
        case faults.GaveCardNotHeld(card):
            return as_entered(f"gave up {format_card(card)} without holding it", _SWAPPED_WRONG_CARD)
        case faults.GotCardFromElsewhere(card):
            partner = None if finding.seat is None else game.seating.partner(finding.seat)
            where = "among the discards" if partner is None else f"in {game.seating.players[partner]}'s hand"
            return as_entered(f"took {format_card(card)}, which was not {where}", _SWAPPED_WRONG_CARD)
    assert_never(fault)


def _play(fault: faults.PlayFault, name: str, finding: Finding, game: JudgedGame, audience: Audience) -> FindingMessage:
    match fault:
        case faults.FalseVoid():
            return _false_void(fault, name, finding, game, audience)
        case faults.WrongOpeningCard(card, due):
            fact = f"{_does_not_fit(name, card)}: the first card must be {format_card(due)}."
            return FindingMessage(fact, "It is scored as played.")
        case faults.CardOutOfTurn(card, due, is_lead):
            turn, other = "turn to lead" if is_lead else "turn", game.seating.players[due]
            return FindingMessage(f"{_does_not_fit(name, card)}: it was {other}'s {turn}.")
        case faults.CardWrittenTwice(card):
            return FindingMessage(f"{name}'s {format_card(card)} was entered twice running.", "The second is ignored.")
        case faults.SecondCardInTrick(card):
            return FindingMessage(
                f"{_does_not_fit(name, card)}: it is a second card of theirs in one trick.",
                "It is ignored. If a card is missing before it, the hand needs that card or a tally.",
            )
        case faults.CardAlreadyPlayed(card, trick) if audience is Audience.TABLE:
            return FindingMessage(f"{format_card(card)} was already played at trick {trick}.")
        case faults.CardAlreadyPlayed(card, trick, first_index):
            earlier = f"trick {trick}{_cite(first_index, game, audience)}"
            fact = f"{name} played {format_card(card)}, but it was already played at {earlier}."
            return FindingMessage(fact, "One of the two is mistyped.", cites=(first_index,))
        case faults.CardNotHeld(card):
            fact = f"{_does_not_fit(name, card)}: it is not among the cards that {name} held."
            return FindingMessage(fact, "The play or the hand may be mistyped.")
        case faults.MoveAfterHand(move, card):
            what = format_card(card) if card else move
            return FindingMessage(
                f"{name}'s {what} was entered after the hand was over.", "Moves after the hand are ignored."
            )
    assert_never(fault)


def _does_not_fit(name: str, card: str) -> str:
    """Blame the card, which may be mistyped, and not its player."""
    return f"{name}'s {format_card(card)} does not fit"


def describe_renege(name: str, card: str, owed: str) -> str:
    """A renege that the table has confirmed. `owed` is the suit led; anything else means an early spade lead."""
    if owed in SUIT_NAMES:
        return f"{name} reneged: they played {format_card(card)} while they still had a {SUIT_NAMES[owed]}."
    return f"{name} led {format_card(card)} before spades were broken, while they still had another suit."


def _false_void(
    fault: faults.FalseVoid, name: str, finding: Finding, game: JudgedGame, audience: Audience
) -> FindingMessage:
    held = ", ".join(format_card(card) for card in fault.held)
    if fault.shown_in_trick:
        held = f"{held}, played at trick {fault.shown_in_trick}"
    elif len(fault.held) > 1:
        held = f"one of {held}"
    is_secret = audience is Audience.TABLE and not fault.shown_in_trick
    proof = _cite(fault.proof_index, game, audience)
    again = ""
    if later := [other.trick for other in finding.otherwise[1:] if other.code in FALSE_VOIDS]:
        again = f" The same goes for {plural(len(later), 'trick', 'tricks')} {listed(later)}."

    if is_confirmed(game, finding):
        which = "" if is_secret else f" It was {held}{proof}."
        return FindingMessage(
            f"{describe_renege(name, fault.card, fault.owed)}{which}{again}", cites=(fault.proof_index,)
        )

    if fault.owed in SUIT_NAMES:
        why, in_public = f"{SUIT_NAMES[fault.owed]}s were led", f"a {SUIT_NAMES[fault.owed]}"
    else:
        why, in_public = "spades were not broken", "another suit"
    but = f"{why}, and {name} still held {in_public if is_secret else held}{proof}.{again}"
    if audience is Audience.TABLE:
        return FindingMessage(f"{name}'s {format_card(fault.card)} at trick {finding.trick} does not fit: {but}")
    ruling = "A card may only be mistyped, so nobody is accused."
    return FindingMessage(f"{_does_not_fit(name, fault.card)}: {but}", ruling, cites=(fault.proof_index,))


def _tally_problem(problem: faults.TallyProblem, game: JudgedGame) -> str:
    players = game.seating.players
    match problem:
        case faults.TeamAgainstPlayers(team, team_tricks, players_tricks):
            return f"gives {game.seating.side_names[team]} {team_tricks}, but their players {players_tricks}"
        case faults.WrongSum(tricks, uncounted):
            if uncounted:
                return f"adds up to {tricks}, with no count for {listed(players[seat] for seat in uncounted)}"
            return f"adds up to {tricks} tricks, not {game.setup.hand_size}"
        case faults.FewerThanRecorded(name, tallied, recorded):
            return f"gives {name} {counted(tallied, 'trick')}, but the tricks played give {recorded}"
        case faults.NilsUncounted(seats):
            return f"does not say how many tricks {listed(players[seat] for seat in seats)} took on Nil"
        case faults.TooFewFigures():
            return "leaves the tricks to the pad, whose figures do not settle them"
    assert_never(problem)


def _mismatch(wrong: faults.Mismatch, game: JudgedGame) -> str:
    name = game.seating.side_names[wrong.side]
    if not wrong.is_certain and wrong.field != "bags":
        hand = " for this hand" if wrong.field == "points" else ""
        return f"The pad gives {name} {wrong.written}{hand}, but on its likeliest reading that is {wrong.expected}."
    if wrong.field == "totals":
        return f"The pad gives {name} {wrong.written}, but the hands add up to {wrong.expected}."
    if wrong.field == "points":
        return f"The pad gives {name} {wrong.written} for this hand, but it scores {wrong.expected}."
    return f"The pad gives {name} {counted(wrong.written, 'bag')}, but the count is {wrong.expected}."


def _no_count_fits(fault: faults.NoCountFits, game: JudgedGame) -> str:
    figures = listed(f"{name} {points}" for name, points in zip(game.seating.side_names, fault.points, strict=True))
    return f"No count of tricks gives the pad's points for this hand, or even all but one of them: {figures}."


def _cite(index: int, game: JudgedGame, audience: Audience, form: str = " ({})") -> str:
    if audience is not Audience.AUDITOR:
        return ""
    return form.format(f"{game.timeline.origin.unit} {game.timeline.lines[index]}")
