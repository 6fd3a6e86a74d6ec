"""What a program's function is shown at its turn."""

from dataclasses import dataclass, field

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.results import Choice
from spades_log.analysis.play.turn import Turn


@dataclass(slots=True)
class View:
    """All that one player can see. Its lists and dicts are copies, so nothing that is done to them changes the game."""

    decision: str
    choices: list[Choice]
    player: str
    partner: str | None
    side: str
    players: list[str]
    hand: list[str]
    turned_up: str | None
    discards: list[str]
    trick: list[tuple[str, str]]
    plays: list[tuple[str, str]]
    bids: dict[str, int]
    won: dict[str, int]
    totals: dict[str, int]
    bags: dict[str, int]
    # The same knowledge, as our bots take it.
    _turn: Turn = field(repr=False, compare=False)


def view_of(turn: Turn) -> View:
    knowledge, position = turn.knowledge, turn.knowledge.position
    seating, bidding = position.setup.seating, position.bidding
    players, partner = seating.players, seating.partner(knowledge.seat)
    choices = list(turn.choices)
    if turn.question == "play":
        bit = layout_of(position.setup.deck).bit
        choices.sort(key=lambda card: bit[str(card)])
    return View(
        decision=turn.question,
        choices=choices,
        player=players[knowledge.seat],
        partner=None if partner is None else players[partner],
        side=seating.side_names[knowledge.side],
        players=list(players),
        hand=knowledge.hand,
        turned_up=knowledge.turned_up,
        discards=list(knowledge.discards),
        trick=[(players[seat], card) for seat, card in position.current_trick],
        plays=[(players[seat], card) for seat, card in position.plays],
        bids={players[seat]: bid.tricks for seat in bidding.order if (bid := bidding.by_seat[seat])},
        won=dict(zip(players, position.won, strict=True)),
        totals=dict(zip(seating.side_names, turn.standing.totals, strict=True)),
        bags=dict(zip(seating.side_names, turn.standing.bags, strict=True)),
        _turn=turn,
    )


def turn_of(view: View) -> Turn:
    return view._turn
