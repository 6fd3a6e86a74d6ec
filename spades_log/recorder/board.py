"""The board that the table watches, as plain data for a terminal or a page to draw. It holds only what is face up."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.bids import format_bid, format_side_bids
from spades_log.game.position import Position
from spades_log.game.scoring import tricks_needed
from spades_log.messages.events import describe_dealer
from spades_log.messages.scores import describe_result
from spades_log.recorder.choices import player_on_turn
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame, JudgedMoves
from spades_log.referee.score_events import with_penalties
from spades_log.text import plural

# A side is warned when it is this few bags from a penalty.
_BAGS_NEAR = 3


class PlayerFigures(NamedTuple):
    name: str
    on_turn: bool
    bid: str
    # None where only the team's count is known.
    won: int | None
    # For a Nil: no trick, Nil lost, or Nil made.
    needs: str


class SideFigures(NamedTuple):
    name: str
    total: int
    # These are None where a pad with no tricks leaves them open.
    bags: int | None
    bid: str
    won: int | None
    # For a contract: the tricks still needed, made, or set.
    needs: str
    bag_warning: str
    players: Sequence[PlayerFigures]


class TrickFigures(NamedTuple):
    number: int
    # Each player's name and card, as played.
    cards: Sequence[tuple[str, str]]
    winner: str | None


class Board(NamedTuple):
    title: str
    sides: Sequence[SideFigures]
    # The finished tricks, and then the one in progress.
    tricks: Sequence[TrickFigures]
    status: str
    finished: bool


def board_of(game: JudgedGame) -> Board:
    """The board to show for a game. A finished hand stays up until the next one's first move."""
    moves = game.hands[-1].moves if game.hands else coming_moves(game)
    number = max(1, len(game.hands))
    goal = "time is called" if game.standing.is_timed_out else f"game to {game.rules.target}"
    return Board(
        title=f"Hand {number} · {describe_dealer(moves.bidding.seating, moves.dealer)} · {goal}",
        sides=[_side(game, moves, side) for side in game.seating.sides],
        tricks=tricks_of(moves.position, with_empty_trick=moves.bidding.complete and not moves.over),
        status=_status(game, moves, number),
        finished=game.finished,
    )


def with_turn_at(board: Board, name: str) -> Board:
    """The same board, with the mark beside this player."""
    sides = [
        side._replace(players=[player._replace(on_turn=player.name == name) for player in side.players])
        for side in board.sides
    ]
    return board._replace(sides=sides)


def tricks_of(position: Position, with_empty_trick: bool = False) -> list[TrickFigures]:
    players = position.setup.seating.players
    tricks = [
        TrickFigures(number, [(players[seat], card) for seat, card in trick.plays], players[trick.winner])
        for number, trick in enumerate(position.tricks, 1)
    ]
    if position.current_trick or with_empty_trick:
        tricks.append(
            TrickFigures(position.trick_number, [(players[seat], card) for seat, card in position.current_trick], None)
        )
    return tricks


def _side(game: JudgedGame, moves: JudgedMoves, side: int) -> SideFigures:
    return SideFigures(
        name=game.seating.side_names[side],
        total=game.standing.totals[side],
        bags=game.carried.bags_of(side),
        bid=format_side_bids(moves.bidding, side),
        won=game.hands[-1].tricks_of(side) if game.hands else 0,
        needs=_contract_needs(game, moves, side),
        bag_warning=_bag_warning(game, side),
        players=[_player(game, moves, seat) for seat in game.seating.members[side]],
    )


def _player(game: JudgedGame, moves: JudgedMoves, seat: int) -> PlayerFigures:
    won, needs = moves.count_so_far.by_seat[seat], ""
    if moves.bidding.is_nil(seat):
        needs = "Nil lost" if won or seat in game.hands[-1].reneged_nils else "no trick"
        if moves.over and not won:
            needs = {True: "Nil made", False: "Nil lost", None: ""}[game.hands[-1].made_nil(seat)]
    bid = format_bid(moves.bidding.by_seat[seat])
    return PlayerFigures(moves.bidding.seating.players[seat], seat == player_on_turn(game, moves), bid, won, needs)


def _contract_needs(game: JudgedGame, moves: JudgedMoves, side: int) -> str:
    """What a side still needs, or how it fared, in words.

    Once the hand is over its score has the last word. Until then, agreed penalties count as they will in it.
    """
    hand = game.hands[-1] if game.hands else None
    if hand and moves.over:
        if not hand.scores:
            return ""
        score, made = hand.scores[side], hand.certain(side, lambda score: score.made)
        return "Boston" if score.kind == "boston" else {True: "made", False: "set", None: ""}[made]
    outcome = with_penalties(moves.outcome_so_far(side), side, hand.adjustments if hand else ())
    needed = tricks_needed(game.rules, outcome, moves.position.tricks_left)
    if needed is None:
        return ""
    return "made" if needed == 0 else str(needed)


def _bag_warning(game: JudgedGame, side: int) -> str:
    bags = game.carried.bags_of(side) or 0
    to_go = game.rules.bags_to_penalty(bags)
    if game.finished or not bags or to_go is None or to_go > _BAGS_NEAR:
        return ""
    to_go = max(1, to_go)
    return f"{to_go} more {plural(to_go, 'bag costs', 'bags cost')} {game.rules.bag_penalty}"


def _status(game: JudgedGame, moves: JudgedMoves, number: int) -> str:
    if game.finished:
        return describe_result(game)
    if moves.over:
        return f"Hand {number} is over. In the next, {describe_dealer(game.seating, coming_moves(game).dealer)}."
    if any(moves.draw_indexes) and not moves.play_began:
        drawn = zip(game.seating.players, moves.draw_indexes, strict=True)
        return "Drawn: " + ", ".join(f"{name} {len(draws)}" for name, draws in drawn)
    if moves.bidding.bids_itself and not moves.play_began:
        return "This hand bids itself."
    if not game.rules.break_spades:
        return "Spades may be led at any time."
    if moves.position.spades_broken:
        return "Spades are broken."
    if moves.position.spades_open:
        return "Spades may have been broken unseen."
    return "Spades are not broken."
