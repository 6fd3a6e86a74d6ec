"""The recorder's board and its replies, drawn in a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from spades_log.game.cards import format_card
from spades_log.recorder.board import Board, TrickFigures
from spades_log.recorder.replies import Reply
from spades_log.views.terminal.output import Paragraph, new_grid, styled, truncated

_FINISHED_TRICKS_SHOWN = 3
_NAME_ROOM = 20
# The room that the names share in the line of a trick.
_TRICK_NAMES_ROOM = 30
_CARD_ROOM = 3


def render_board(board: Board) -> RenderableType:
    title = _one_line(styled(board.title, "bold"))
    status = _one_line(styled(board.status, "bold green" if board.finished else ""))
    return Group(title, "", _figures(board), "", *_tricks(board), status)


def reply_paragraphs(reply: Reply) -> list[Paragraph]:
    paragraphs = [Paragraph(sentence) for sentence in (*reply.notices, *reply.said)]
    paragraphs += [Paragraph(f"! {warning}", "bold red") for warning in reply.warnings]
    if reply.game_over:
        paragraphs.append(Paragraph(reply.game_over))
    return paragraphs


def trick_line(trick: TrickFigures, players: list[str]) -> str:
    most = _TRICK_NAMES_ROOM // len(players)
    room = max(len(truncated(name, most)) for name in players)
    places = [f"{truncated(name, most):<{room}} {format_card(card):<{_CARD_ROOM}}  " for name, card in trick.cards]
    cards = "".join(places)
    if places:
        cards = cards.ljust(len(places[0]) * len(players))
    ending = f"→ {truncated(trick.winner, most)}" if trick.winner else ""
    return f"Trick {trick.number:<2}  {cards}{ending}".rstrip()


def _figures(board: Board) -> Table:
    grid = new_grid("", "score", "bags", "bid", "won", "needs", "", left=(0, 6))
    for side in board.sides:
        figures = [styled("?" if figure is None else figure) for figure in (side.total, side.bags, side.bid, side.won)]
        warning = styled(side.bag_warning, "yellow")
        if len(side.players) == 1:
            [player] = side.players
            grid.add_row(_name(player.name, player.on_turn), *figures, side.needs or player.needs, warning)
            continue
        grid.add_row(_name(side.name, on_turn=False), *figures, side.needs, warning)
        for player in side.players:
            won = "" if player.won is None else str(player.won)
            grid.add_row(_name(player.name, player.on_turn, indent="  "), "", "", player.bid, won, player.needs)
    return grid


def _name(name: str, on_turn: bool, indent: str = "") -> Text:
    if on_turn:
        return styled(f"▸ {indent}{truncated(name, _NAME_ROOM)}", "bold")
    return styled(f"  {indent}{truncated(name, _NAME_ROOM)}")


def _tricks(board: Board) -> list[Text]:
    """The board's tricks, always in as many lines, so that what is below them stays still."""
    players = [player.name for side in board.sides for player in side.players]
    finished = [trick for trick in board.tricks if trick.winner][-_FINISHED_TRICKS_SHOWN:]
    lines = [styled(trick_line(trick, players)) for trick in finished]
    lines += [styled(trick_line(trick, players), "bold") for trick in board.tricks if not trick.winner]
    while len(lines) <= _FINISHED_TRICKS_SHOWN:
        lines.append(Text())
    return [_one_line(line) for line in lines]


def _one_line(line: Text) -> Text:
    line.no_wrap, line.overflow = True, "ellipsis"
    return line
