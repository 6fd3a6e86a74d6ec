"""Saying whose cards the coach still needs for a team's one bid. The phones ask before the coach is loaded."""

from spades_log.referee.results import JudgedHand


def team_bids_lacking(hand: JudgedHand) -> list[str]:
    seating, known, sentences = hand.seating, hand.moves.seats_with_all_cards, []
    for name, members, bid in zip(seating.side_names, seating.members, hand.moves.bidding.by_team, strict=True):
        lacking = [seating.players[seat] for seat in members if seat not in known]
        if bid and not bid.blind and len(lacking) == 1:
            sentences.append(f"the bid of {name} will be judged once {lacking[0]}'s cards are in too.")
    return sentences
