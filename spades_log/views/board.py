"""The board that both players watch. It shows only what is face up."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from spades_log.game.bidding import show_bid
from spades_log.game.cards import TRICKS, show_card
from spades_log.game.hand import Hand
from spades_log.game.record import GameRecord
from spades_log.game.rules import Rules
from spades_log.game.scoring import tricks_needed
from spades_log.game.seating import SIDES
from spades_log.game.tricks import Played
from spades_log.record.replies import result
from spades_log.views.terminal import short, table, text

_BAGS_NEAR = 3


def board(record: GameRecord) -> RenderableType:
    """A finished hand stays up until the next one's first move."""
    hand = record.hands[-1].hand if record.hands else record.hand_in_play()
    title = text(f"Hand {hand.number} · {first_words(hand)} · game to {record.rules.target}", "bold")
    return Group(_one_line(title), "", _standings(record, hand), "", *_tricks(hand), _one_line(_status(record, hand)))


def first_words(hand: Hand) -> str:
    return f"{hand.seating.players[hand.dealer]} {'deals' if hand.seating.partnered else 'draws first'}"


def trick_line(hand: Hand, number: int, plays: Sequence[Played], winner: int | None) -> Text:
    names = [short(name, 7 if hand.seating.partnered else 16) for name in hand.seating.players]
    room = max(map(len, names))
    cards = "".join(f"{names[seat]:<{room}} {show_card(card):<3}  " for seat, card, _ in plays)
    ending = "" if winner is None else f"→ {names[winner]}"
    return text(f"Trick {number:<2}  {cards:<{(room + 6) * hand.seating.size * bool(plays)}}{ending}")


def _one_line(line: Text) -> Text:
    line.no_wrap, line.overflow = True, "ellipsis"
    return line


def _standings(record: GameRecord, hand: Hand) -> Table:
    seating, bidding, count = record.seating, hand.bidding, hand.count_so_far()
    turn = None if hand.over or record.finished else next(iter(bidding.waiting()), hand.tricks.turn)
    grid = table("", "score", "bags", "bid", "won", "needs", "", left=(0, 6))

    def name(words: str, seat: int | None, indent: str = "") -> Text:
        on_turn = seat is not None and seat == turn
        return text(f"{'▸' if on_turn else ' '} {indent}{short(words, 20)}", "bold" * on_turn)

    def nil_state(seat: int) -> str:
        return "" if bidding.bids[seat] != 0 else "Nil lost" if count.by_seat[seat] else "none"

    for side in SIDES:
        bags, members = record.standing.bags[side], seating.members[side]
        needed = tricks_needed(record.rules, hand.outcome_so_far(side))
        left = 0 if hand.over else TRICKS - len(hand.tricks.done)
        needs = ("made" if not needed else "set" if needed > left else str(needed)) if bidding.contract(side) else ""
        alone = None if seating.partnered else members[0]
        figures = (record.standing.totals[side], bags, bidding.show(side), count.by_side[side])
        grid.add_row(
            name(seating.sides[side], alone),
            *map(text, figures),
            needs or ("" if alone is None else nil_state(alone)),
            text(_bag_warning(record.rules, bags), "yellow"),
        )
        for seat in members if seating.partnered else ():
            bid, won = show_bid(bidding.bids[seat], seat in bidding.blind), count.by_seat[seat]
            grid.add_row(
                name(seating.players[seat], seat, "  "), "", "", bid, "" if won is None else str(won), nil_state(seat)
            )
    return grid


def _bag_warning(rules: Rules, bags: int) -> str:
    to_go = max(1, rules.bag_limit - bags)
    if not rules.bag_limit or not bags or to_go > _BAGS_NEAR:
        return ""
    return f"{to_go} more {'bag costs' if to_go == 1 else 'bags cost'} {rules.bag_penalty}"


def _tricks(hand: Hand) -> list[Text]:
    done = hand.tricks.done
    lines = [trick_line(hand, number, trick.plays, trick.winner) for number, trick in list(enumerate(done, 1))[-3:]]
    if hand.bidding.complete and not hand.over:
        lines.append(trick_line(hand, len(done) + 1, hand.tricks.table, None))
        lines[-1].stylize("bold")
    return [*map(_one_line, lines), *[Text()] * (4 - len(lines))]


def _status(record: GameRecord, hand: Hand) -> Text:
    if record.finished:
        return text(result(record), "bold green")
    if hand.over:
        return text(f"Hand {hand.number} is over. In the next, {first_words(record.hand_in_play())}.")
    drawn = [len(turns) for turns in hand.holdings.draws]
    if any(drawn) and not hand.bidding.closed:
        return text(
            "Drawn: " + ", ".join(f"{short(name)} {n}" for name, n in zip(hand.seating.players, drawn, strict=True))
        )
    if not hand.rules.break_spades:
        return text("Spades may be led at any time.")
    if hand.tricks.broken:
        return text("Spades are broken.")
    return text("Spades may have been broken unseen." if hand.tricks.spades_open else "Spades are not broken.")
