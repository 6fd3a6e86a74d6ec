"""The events that each command adds to a game."""

from collections.abc import Mapping, Sequence

from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, team_bidding
from spades_log.game.pad_row import PadRow, checked_bids
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.game.swaps import swap_limit
from spades_log.log.events import (
    FORFEIT,
    Adjust,
    BidEvent,
    Deal,
    Draw,
    End,
    Exchange,
    NewHand,
    Note,
    Play,
    Score,
    Substitute,
    Tally,
    TimeCalled,
    TrickWon,
)
from spades_log.log.marks import CONFIRMED, DEVICE, FOR_TEAM, LIKELIEST, NAMED, Meta, with_mark
from spades_log.log.reader import LoggedGame
from spades_log.log.timeline import game_versions
from spades_log.recorder import commands
from spades_log.recorder.choices import next_drawer
from spades_log.recorder.reneges import penalty_events
from spades_log.recorder.state import Draft
from spades_log.recorder.syntax.examples import card_example, fix_bid_example, short_name, tally_example
from spades_log.referee.pad_result import agreed_end
from spades_log.referee.results import JudgedGame
from spades_log.text import fold


def add(draft: Draft, command: commands.Addition, confirmed: bool) -> None:
    match command:
        case commands.MakeBid():
            _bid(draft, command)
        case commands.PlayCard(card, player):
            _play(draft, card, player, {CONFIRMED: True} if confirmed else None)
        case commands.WinTrick(player):
            draft.begin_hand_if_needed()
            draft.add(TrickWon(player))
        case commands.WinTheRest(player):
            for _ in range(draft.begin_hand_if_needed().position.tricks_left):
                draft.add(TrickWon(player))
        case commands.DrawCard():
            _draw(draft, command)
        case commands.HoldCards(cards, player):
            _hold(draft, cards, player)
        case commands.SwapCards():
            _swap(draft, command)
        case commands.CountTricks(counts):
            _tally(draft, counts)
        case commands.CopyRow(row):
            _row(draft, row)
        case commands.WritePad():
            draft.add(pad_event(command))
        case commands.NameDealer(player):
            hand = draft.game.open_hand
            draft.add(NewHand(player, redeal=hand is not None and not hand.moves.begun))
        case commands.Redeal():
            if draft.game.open_hand is None:
                raise SpadesError("No hand is under way, so there is nothing to throw in.")
            draft.add(NewHand(redeal=True))
        case commands.AddNote(text):
            draft.add(Note(text))
        case commands.AdjustScores() | commands.Renege():
            for adjustment in adjustments_for(draft.game, command):
                draft.add(adjustment)
        case commands.StopGame(reason):
            _stop(draft, End(reason=reason))
        case commands.AgreeResult():
            _agree(draft)
        case commands.TakeLikeliest():
            if not draft.game.is_winner_in_doubt:
                raise SpadesError("The winner is not in doubt.")
            draft.add(Note("The table took the likeliest reading of the pad", meta={LIKELIEST: draft.game.winner}))
        case commands.Concede(side):
            _concede(draft, side)
        case commands.Forfeit(side):
            _forfeit(draft, side)
        case commands.SubstitutePlayer():
            _substitute(draft, command)
        case commands.CallTime(is_dealt):
            _call_time(draft, is_dealt)


def bid_event(
    seating: Seating, bidder: str, bid: Bid, meta: Meta = None, row: Mapping[str, Bid] | None = None
) -> BidEvent:
    team = team_bidding(seating, bidder, bid, row)
    if team is None:
        # A side of one keeps its name when a substitute bids for it.
        is_a_side = bidder in seating.side_names
        player = seating.players[seating.seat_named(bidder)] if is_a_side else bidder
        return BidEvent(player=player, bid=bid.tricks, blind=bid.blind, meta=meta)
    # Only a blind number can be a team's without its name having been typed.
    return BidEvent(side=seating.side_names[team], bid=bid.tricks, blind=bid.blind, meta=meta if bid.blind else None)


def pad_event(pad: commands.WritePad) -> Score:
    return Score(dict(pad.totals), bags=dict(pad.bags) or None)


def tally_event(setup: Setup, counts: Mapping[str, int]) -> Tally:
    """The tally with its last count filled in, where only one side's is left out."""
    seating = setup.seating
    if not seating.partnered:
        by_seat = seating.by_side(counts)
        counts = {seating.players[seat]: tricks for seat, tricks in by_seat.items()}
    players = [[seating.players[seat] for seat in members] for members in seating.members]
    uncounted = [[name for name in names if name not in counts] for names in players]
    players_tricks = [sum(counts.get(name, 0) for name in names) for names in players]
    open_sides = [
        side
        for side in seating.sides
        if uncounted[side] and (not seating.partnered or seating.side_names[side] not in counts)
    ]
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


def _bid(draft: Draft, command: commands.MakeBid) -> None:
    moves, seating, bid = draft.begin_hand_if_needed(), draft.game.seating, command.bid
    if command.bidder is not None:
        marks = {NAMED: True, FOR_TEAM: True} if command.for_team and bid.is_nil else {NAMED: True}
        draft.add(bid_event(seating, command.bidder, bid, marks))
    elif waiting := moves.bidding.waiting:
        draft.add(bid_event(seating, seating.players[waiting[0]], bid))
    elif fix := fix_bid_example(moves):
        raise SpadesError("The bids are in.", hint=f"Type a card, or: {tally_example(moves)}. To change a bid: {fix}")
    else:
        raise SpadesError("The first hand bids itself.", hint=f"Type a card, or: {tally_example(moves)}")


def _play(draft: Draft, card: str, player: str | None, meta: Meta) -> None:
    moves, seating = draft.begin_hand_if_needed(), draft.game.seating
    if player is not None:
        draft.add(Play(seating.player_named(player), card, meta=with_mark(meta, NAMED)))
    elif moves.awaits_leader and moves.bidding.complete:
        raise SpadesError(
            "Whoever holds the lowest club leads it, so it needs a name.", hint=f"Say who, as in: {card_example(moves)}"
        )
    else:
        draft.add(Play(seating.players[moves.position.turn], card, meta=meta))


def _draw(draft: Draft, command: commands.DrawCard) -> None:
    moves, seating = draft.begin_hand_if_needed(), draft.game.seating
    if command.player:
        named = seating.player_named(command.player)
        draft.add(Draw(named, command.kept, command.discarded, command.took, command.private, meta={NAMED: True}))
        return
    draft.add(Draw(next_drawer(draft.game, moves), command.kept, command.discarded, command.took))


def _hold(draft: Draft, cards: tuple[str, ...], player: str) -> None:
    deal = deal_event(draft.game.setup, player, cards)
    draft.begin_hand_if_needed()
    draft.add(deal)


def deal_event(setup: Setup, player: str, cards: tuple[str, ...]) -> Deal:
    if len(cards) != setup.hand_size:
        raise SpadesError(f"A hand has {setup.hand_size} cards, and this line has {len(cards)}.")
    return Deal(setup.seating.player_named(player), cards)


def _swap(draft: Draft, command: commands.SwapCards) -> None:
    bids, setup, seating = draft.begin_hand_if_needed().bidding.by_seat, draft.game.setup, draft.game.seating
    meta = {DEVICE: command.device} if command.device else None
    if command.player is not None:
        player = seating.player_named(command.player)
        draft.add(Exchange(player, command.gave, command.got, meta=with_mark(meta, NAMED)))
        return
    entitled = [seating.players[seat] for seat, bid in enumerate(bids) if swap_limit(setup, bid) is not None]
    if not entitled:
        raise SpadesError("Nobody has made a bid that allows a swap under these house rules.")
    if len(entitled) > 1:
        raise SpadesError(f"Say who swaps, by starting the line with: {fold(entitled[0])}:")
    draft.add(Exchange(entitled[0], command.gave, command.got, meta=meta))


def _tally(draft: Draft, counts: Mapping[str, int]) -> None:
    tally, hands = tally_event(draft.game.setup, counts), draft.game.hands
    # A hand whose last card has been played may still be given its tally, as a check.
    if not hands or hands[-1].moves.tally_index is not None:
        draft.begin_hand_if_needed()
    draft.add(tally)


def _row(draft: Draft, row: PadRow) -> None:
    if draft.begin_hand_if_needed().begun:
        draft.add(NewHand())
    seating, bidding = draft.game.seating, draft.begin_hand_if_needed().bidding
    bids = checked_bids(row, draft.game.rules, bidding)
    events = [bid_event(seating, bidder, bid, row=bids) for bidder, bid in bids.items()]
    for event in sorted(events, key=lambda event: bidding.turn_of(event.player)):
        draft.add(event)
    if draft.game.hands[-1].moves.is_thrown_in:
        return
    counts = {name: tricks for name, tricks in row.tricks.items() if tricks is not None}
    draft.add(Tally(counts, from_pad=len(counts) < len(row.tricks)))
    if row.totals:
        draft.add(Score(dict(row.totals)))


def adjustments_for(game: JudgedGame, command: commands.AdjustScores | commands.Renege) -> Sequence[Adjust]:
    if isinstance(command, commands.Renege):
        return penalty_events(game, command)
    is_about_a_contract = any(adjustment.is_about_the_bids for adjustment in command.adjustments)
    # Points may be agreed before their hand begins.
    if command.hand is not None and (is_about_a_contract or command.hand != game.next_hand_number):
        game.hand_numbered(command.hand)
    return command.adjustments


def _concede(draft: Draft, loser: str) -> None:
    """End the game with this side's concession. The highest of the others wins, unless they tie."""
    seating = draft.game.seating
    winner = draft.game.standing.highest(seating.other_sides(seating.side_named(loser)))
    # A side of one keeps its starter's name, but it is whoever sits there now that gives up.
    name = loser if seating.partnered else seating.players[seating.side_named(loser)]
    _stop(draft, End(None if winner is None else seating.side_names[winner], f"{name} conceded"))


def _forfeit(draft: Draft, loser: str) -> None:
    game, seating = draft.game, draft.game.seating
    others = seating.other_sides(seating.side_named(loser))
    if len(others) > 1:
        raise SpadesError("A forfeit needs just two sides, so that the other one wins.", hint="To stop early: end")
    if not game.finished and (game.adjustments or any(hand.moves.begun for hand in game.hands)):
        hint = f"Type: concede {short_name(seating, loser)}"
        raise SpadesError("A forfeit is a game that was never played, and this one has begun.", hint=hint)
    _stop(draft, End(seating.side_names[others[0]], FORFEIT))


def substitute_event(logged: LoggedGame, game: JudgedGame, command: commands.SubstitutePlayer) -> Substitute:
    spellings = {fold(name) for version in game_versions(logged.events) for name in version.players}
    if fold(command.player) in spellings and not game.seating.is_player(command.player):
        raise SpadesError(f"{command.player} was once another player's name in this game. Add an initial.")
    return Substitute(command.player, command.out)


def _substitute(draft: Draft, command: commands.SubstitutePlayer) -> None:
    game = draft.game
    _check_not_over(game)
    # A wrong name comes first, since waiting would not mend it.
    game.seating.with_substitute(command.player, command.out)
    if game.open_hand and game.open_hand.moves.begun and not game.open_hand.moves.is_thrown_in:
        number = game.open_hand.number
        raise SpadesError(
            f"A substitute comes in between hands, and hand {number} is under way. Finish it first.",
            hint=f"If {command.player} has played all of it, end the line with: hand {number}",
        )
    draft.add(substitute_event(draft.logged, game, command))


def _call_time(draft: Draft, is_dealt: bool) -> None:
    _check_not_over(draft.game)
    if draft.game.standing.is_timed_out:
        raise SpadesError("Time has already been called.")
    if is_dealt:
        draft.begin_hand_if_needed()
    draft.add(TimeCalled())


def _agree(draft: Draft) -> None:
    end = agreed_end(draft.game)
    if end is None and not draft.game.finished:
        raise SpadesError(
            "The pad shows no winner, so there is no result to agree.", hint="To stop early: end, or concede"
        )
    _stop(draft, end or End())


def _stop(draft: Draft, end: End) -> None:
    _check_not_over(draft.game)
    draft.add(end)


def _check_not_over(game: JudgedGame) -> None:
    if game.finished:
        raise SpadesError("The game is already over.")
