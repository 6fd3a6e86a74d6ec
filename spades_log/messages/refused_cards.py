"""What is wrong with a card that has just been tapped. It is likely a slip of the finger, so nobody is accused."""

from spades_log.game.cards import SUIT_NAMES, format_card
from spades_log.log.events import Play
from spades_log.messages.audience import Audience
from spades_log.messages.findings import describe_finding
from spades_log.referee import faults
from spades_log.referee.findings import Finding
from spades_log.referee.results import JudgedGame


def describe_refused_card(finding: Finding, game: JudgedGame) -> str:
    """Say it in one sentence. `game` is a device's own view, with the refused card in it."""
    name, players = game.player_of(finding), game.during(finding.hand).seating.players
    match finding.fault:
        case faults.FalseVoid(owed=owed, shown_in_trick=None) if owed in SUIT_NAMES:
            return f"{name} still has a {SUIT_NAMES[owed]}, and must follow suit."
        case faults.FalseVoid(shown_in_trick=None):
            return f"Spades are not broken, and {name} has another suit to lead."
        case faults.FalseVoid(card, owed, held):
            if owed in SUIT_NAMES:
                shown = f"playing the {format_card(card)} on a {SUIT_NAMES[owed]} in trick {finding.trick}"
            else:
                shown = f"leading the {format_card(card)} in trick {finding.trick}, before spades were broken"
            return f"{name} can't have the {format_card(held[0])}, after {shown}."
        case faults.CardAlreadyPlayed(card, trick, first_index):
            first = game.events[first_index]
            assert isinstance(first, Play)
            return f"{first.player} already played the {format_card(card)}, in trick {trick}."
        case faults.CardNotHeld(card):
            return f"The {format_card(card)} is not among {name}'s cards."
        case faults.WrongOpeningCard(due=due):
            return f"The first card must be the {format_card(due)}."
        case faults.CardOutOfTurn(due=due):
            return f"It is {players[due]}'s turn."
        case faults.HeldTwice(card):
            return f"The {format_card(card)} is entered already."
    return describe_finding(finding, game, Audience.TABLE).fact
