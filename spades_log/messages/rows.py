"""Rows of played cards that don't fit, in words. They speak of the rows, and never of what a player did."""

from spades_log.game.cards import SUIT_NAMES, format_card
from spades_log.game.setup import Setup
from spades_log.referee.faults import FalseBid
from spades_log.referee.findings import FALSE_VOIDS, Finding
from spades_log.repair import row_fit, row_search
from spades_log.repair.row_fit import HandFacts, Misfit, Place, Rows
from spades_log.repair.row_search import MendedRows
from spades_log.text import counted, listed


def describe_misfit(misfit: Misfit, facts: HandFacts, rows: Rows) -> str:
    setup = facts.start.setup
    names = setup.seating.players
    match misfit:
        case row_fit.WrongLength(seat):
            return f"{names[seat]}'s row has {counted(len(rows[seat]), 'card')}, and a hand has {setup.hand_size}."
        case row_fit.NotInDeck(places):
            return f"{names[places[0].seat]}'s row has the {_card(rows, places[0])}, which is not in this game's deck."
        case row_fit.StandsTwice(places):
            first, second, *_ = places
            if first.seat == second.seat:
                return f"The {_card(rows, first)} is in {names[first.seat]}'s row twice."
            return f"The {_card(rows, first)} is in both {names[first.seat]}'s row and {names[second.seat]}'s."
        case row_fit.NotAsHeld(seat, places):
            which = f", at the {listed(_card(rows, place) for place in places)}" if 0 < len(places) <= 3 else ""
            return f"{names[seat]}'s row differs from the cards that were entered earlier{which}."
        case row_fit.NotAsRecorded(place, recorded):
            return (
                f"{names[place.seat]}'s row has the {_card(rows, place)} at trick {place.at + 1}, "
                f"where the {format_card(recorded)} was recorded."
            )
        case row_fit.NotAllowed():
            return f"The rows do not fit at trick {misfit.place.at + 1}: {_why_not_allowed(misfit, rows)}."
        case row_fit.OtherWinner(trick, winner, recorded):
            return f"The rows give trick {trick} to {names[winner]}, and it was recorded as {names[recorded]}'s."
        case row_fit.OtherCount(count):
            sides = zip(setup.seating.side_names, count.by_side, facts.tricks_by_side, strict=True)
            players = zip(names, count.by_seat, facts.tricks_by_seat, strict=True)
            name, tricks, possible = next(each for each in (*sides, *players) if each[1] not in each[2])
            the_count = f"the count was {possible[0]}" if len(possible) == 1 else "that does not fit the pad"
            return f"The rows give {name} {counted(tricks or 0, 'trick')}, and {the_count}."


def describe_other_fault(finding: Finding, setup: Setup) -> str:
    """Say what else in the hand the referee finds that the rows go against."""
    whose = "a row" if finding.seat is None else f"{setup.seating.players[finding.seat]}'s row"
    if isinstance(finding.fault, FalseBid):
        return f"The spades in {whose} do not match the bid."
    if finding.trick is not None and finding.code in FALSE_VOIDS:
        return f"The cards in {whose} do not fit trick {finding.trick} as it was recorded."
    return f"The cards in {whose} do not fit what was entered earlier in the hand."


def describe_mend(mend: MendedRows, setup: Setup, rows: Rows) -> str:
    """What follows "It fits if". `rows` are as they were given."""
    names = setup.seating.players
    match mend.slip:
        case row_search.Swapped(place, other):
            whose = "" if other.seat == place.seat else f"{names[other.seat]}'s "
            return f"{names[place.seat]}'s {_card(rows, place)} and {whose}{_card(rows, other)} change places"
        case row_search.Moved(place, to):
            where = "before" if to < place.at else "after"
            return f"{names[place.seat]}'s {_card(rows, place)} comes {where} the {_card(rows, place._replace(at=to))}"
        case row_search.Backwards(seats):
            whose = listed(f"{names[seat]}'s" for seat in seats)
            return f"{whose} {'row is' if len(seats) == 1 else 'rows are'} read from the other end"
        case row_search.OwnersSwapped(seat, other):
            if other not in rows:
                return f"that row is {names[other]}'s, and not {names[seat]}'s"
            return f"{names[seat]}'s row is {names[other]}'s, and {names[other]}'s is {names[seat]}'s"
        case row_search.Misread(place, card):
            right = "another card" if mend.is_card_open else f"the {format_card(card)}"
            return f"{names[place.seat]}'s {_card(rows, place)} at trick {place.at + 1} is {right}"
        case row_search.LeftOut(place, card):
            missing = "a card" if mend.is_card_open else f"the {format_card(card)}"
            return f"{missing} is missing from {names[place.seat]}'s row, at trick {place.at + 1}"
        case row_search.OneTooMany(place):
            return f"card {place.at + 1} of {names[place.seat]}'s row, the {_card(rows, place)}, is taken out"
        case row_search.OtherDealer(dealer):
            return f"{names[setup.opener(dealer)]} led first"


def describe_check(mend: MendedRows, setup: Setup) -> str:
    """What to look for in the real cards before taking a mend."""
    if isinstance(mend.slip, row_search.OtherDealer):
        dealt = "drew first" if setup.seating.variant.drawn else "dealt"
        return f"Check that {setup.seating.players[mend.slip.dealer]} {dealt}."
    return "Check that against the real cards."


def _why_not_allowed(misfit: row_fit.NotAllowed, rows: Rows) -> str:
    position, card, instead = misfit.position, _card(rows, misfit.place), _card(rows, misfit.instead)
    name = position.setup.seating.players[misfit.place.seat]
    if position.card_due:
        return f"the {instead} must be led, and {name}'s row starts with the {card}"
    if position.current_trick:
        return (
            f"a {SUIT_NAMES[position.owed_suits]} is led, and {name}'s row has the {card} there and the {instead} later"
        )
    return f"spades are not broken, and {name}'s row leads the {card} there and has the {instead} later"


def _card(rows: Rows, place: Place) -> str:
    return format_card(rows[place.seat][place.at])
