"""The events that each command adds to a game."""

from collections.abc import Mapping

from spades_log.game.bids import Bid
from spades_log.game.errors import SpadesError
from spades_log.game.events import BidEvent, Deal, Draw, End, Exchange, NewHand, Play, Score, Tally, TrickWon
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.recorder import commands
from spades_log.recorder.draft import Draft

# Marks a draw typed with its player's name, so that the hand's later draws stay that player's after a resume.
_NAMED = {"named": True}


def add(draft: Draft, command: commands.Addition) -> None:
    seating = draft.game.seating
    match command:
        case commands.MakeBid(bid, bidder):
            _bid(draft, bid, bidder)
        case commands.PlayCard(card, player):
            turn = draft.open_moves().position.turn
            draft.add(Play(_player(seating, player) if player else seating.players[turn], card))
        case commands.WinTrick(player):
            draft.open_moves()
            draft.add(TrickWon(player))
        case commands.WinTheRest(player):
            for _ in range(draft.open_moves().position.tricks_left):
                draft.add(TrickWon(player))
        case commands.DrawCard():
            _draw(draft, command)
        case commands.HoldCards(cards, player):
            _hold(draft, cards, player)
        case commands.SwapCards():
            _swap(draft, command)
        case commands.CountTricks(counts):
            _tally(draft, counts)
        case commands.CopyRow():
            _row(draft, command)
        case commands.WritePad():
            draft.add(pad_event(command))
        case commands.NameDealer(player):
            hand = draft.game.open_hand
            draft.add(NewHand(player, redeal=hand is not None and not hand.moves.begun))
        case commands.Redeal():
            if draft.game.open_hand is None:
                raise SpadesError("No hand is under way, so there is nothing to throw in.")
            draft.add(NewHand(redeal=True))
        case commands.AddEvent(event):
            draft.add(event)
        case commands.StopGame(reason):
            _stop(draft, End(reason=reason))
        case commands.Concede(side):
            _concede(draft, side)


def bid_event(seating: Seating, bidder: str, bid: Bid) -> BidEvent:
    if seating.team_named(bidder) is None:
        return BidEvent(player=bidder, bid=bid.tricks, blind=bid.blind)
    return BidEvent(side=bidder, bid=bid.tricks, blind=bid.blind)


def pad_event(pad: commands.WritePad) -> Score:
    return Score(dict(pad.totals), bags=dict(pad.bags) or None)


def tally_event(setup: Setup, counts: Mapping[str, int]) -> Tally:
    """The tally with its last count filled in, where only one side's is left out."""
    seating = setup.seating
    players = [[seating.players[seat] for seat in members] for members in seating.members]
    uncounted = [[name for name in names if name not in counts] for names in players]
    players_tricks = [sum(counts.get(name, 0) for name in names) for names in players]
    open_sides = [side for side in seating.sides if uncounted[side] and seating.side_names[side] not in counts]
    if len(open_sides) != 1:
        return Tally(dict(counts))
    [side] = open_sides
    others = seating.other_sides(side)
    left = setup.hand_size - sum(counts.get(seating.side_names[other], players_tricks[other]) for other in others)
    if left < players_tricks[side]:
        raise SpadesError(f"Those counts add up to more than {setup.hand_size} tricks.")
    is_by_teams = any(seating.team_named(name) is not None for name in counts)
    if is_by_teams or len(uncounted[side]) > 1:
        return Tally({**counts, seating.side_names[side]: left})
    return Tally({**counts, uncounted[side][0]: left - players_tricks[side]})


def _player(seating: Seating, name: str) -> str:
    if seating.team_named(name) is not None:
        raise SpadesError(f"{name} is a team. Name the player.")
    return name


def _bid(draft: Draft, bid: Bid, bidder: str | None) -> None:
    seating, waiting = draft.game.seating, draft.open_moves().bidding.waiting
    if bidder is None:
        if not waiting:
            who = seating.players[0].lower()
            raise SpadesError(f"The bids are in. Type a card, or: tally {who} 8. To change a bid: fix bid {who} 5")
        bidder = seating.players[waiting[0]]
    draft.add(bid_event(seating, bidder, bid))


def _draw(draft: Draft, command: commands.DrawCard) -> None:
    moves, seating = draft.open_moves(), draft.game.seating
    if command.player:
        draft.add(Draw(_player(seating, command.player), command.kept, command.discarded, command.took, meta=_NAMED))
        return
    player = seating.players[moves.next_to_draw]
    for at in sorted(at for draws_at in moves.draws_at for at in draws_at):
        earlier = draft.game.events[at]
        if isinstance(earlier, Draw) and earlier.meta == _NAMED:
            player = earlier.player
    draft.add(Draw(player, command.kept, command.discarded, command.took))


def _hold(draft: Draft, cards: tuple[str, ...], player: str) -> None:
    size = draft.game.setup.hand_size
    if len(cards) != size:
        raise SpadesError(f"A hand has {size} cards, and this line has {len(cards)}.")
    draft.open_moves()
    draft.add(Deal(_player(draft.game.seating, player), cards))


def _swap(draft: Draft, command: commands.SwapCards) -> None:
    bids, seating, rules = draft.open_moves().bidding.by_seat, draft.game.seating, draft.game.rules
    player = command.player
    if player is None:
        entitled = [seat for seat, bid in enumerate(bids) if rules.swap_limit(bid) is not None]
        if len(entitled) != 1:
            raise SpadesError(f"Say who swaps, as in: {seating.players[0].lower()}: swap 2c for kd")
        player = seating.players[entitled[0]]
    draft.add(Exchange(_player(seating, player), command.gave, command.got))


def _tally(draft: Draft, counts: Mapping[str, int]) -> None:
    tally, hands = tally_event(draft.game.setup, counts), draft.game.hands
    # A hand whose last card has been played may still be given its tally, as a check.
    if not hands or hands[-1].moves.tally_at is not None:
        draft.open_moves()
    draft.add(tally)


def _row(draft: Draft, row: commands.CopyRow) -> None:
    if draft.open_moves().begun:
        draft.add(NewHand())
    players = draft.game.seating.players
    turn = {players[seat]: place for place, seat in enumerate(draft.open_moves().bidding.order)}
    for bidder in sorted(row.bids, key=lambda bidder: turn.get(bidder, 0)):
        _bid(draft, row.bids[bidder], bidder)
    draft.add(Tally(dict(row.tricks)))
    if row.totals:
        draft.add(Score(dict(row.totals)))


def _concede(draft: Draft, loser: str) -> None:
    seating = draft.game.seating
    [winner] = seating.other_sides(seating.side_named(loser))
    _stop(draft, End(seating.side_names[winner], f"{loser} conceded"))


def _stop(draft: Draft, end: End) -> None:
    if draft.game.finished:
        raise SpadesError("The game is already over.")
    draft.add(end)
