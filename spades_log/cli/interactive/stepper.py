"""`replay --step`: the recorder's board, walked with the keys."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window

from spades_log.game.cards import format_cards
from spades_log.recorder.board import board_of
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.views.sentences.findings import replayed_message
from spades_log.views.steps import Step, steps_of
from spades_log.views.terminal.board import render_board
from spades_log.views.terminal.output import rendered, styled, truncated


class _Stride(NamedTuple):
    back: tuple[str, ...]
    forward: tuple[str, ...]
    # Steps for which this gives the same are passed over together.
    group: Callable[[Step], object]


_STRIDES = (
    _Stride(("left", "backspace"), ("right", "space", "enter"), lambda step: step.event_index),
    _Stride(("up",), ("down",), lambda step: (step.hand, step.trick)),
    _Stride(("pageup", "p"), ("pagedown", "n"), lambda step: step.hand),
    _Stride(("home",), ("end",), lambda _: "the whole game"),
)
_LEGEND = "Left/Right a card   Up/Down a trick   P/N a hand   Home/End   Q quits"


class Stepper:
    def __init__(self, game: JudgedGame, first_hand: int) -> None:
        self._game = game
        self._steps = [step for hand in game.hands for step in steps_of(game, hand)]
        self._place = next(place for place, step in enumerate(self._steps) if step.hand == first_hand)

    def run(self) -> None:
        keys = KeyBindings()
        for stride in _STRIDES:
            for name in stride.back:
                keys.add(name)(partial(self._move, stride, -1))
            for name in stride.forward:
                keys.add(name)(partial(self._move, stride, 1))
        for name in ("q", "Q", "c-c", "c-d", "<sigint>"):
            keys.add(name)(lambda event: event.app.exit())
        panes = [
            Window(FormattedTextControl(self._screen), always_hide_cursor=True),
            Window(FormattedTextControl(_LEGEND), height=1),
        ]
        Application[None](Layout(HSplit(panes)), key_bindings=keys, full_screen=True).run()

    def _move(self, stride: _Stride, way: int, _: KeyPressEvent) -> None:
        """Go to the first step of the next or the previous card, trick or hand."""
        steps, place = self._steps, self._place + way
        while 0 < place < len(steps) and stride.group(steps[place]) == stride.group(steps[place - 1]):
            place += way
        self._place = max(0, min(len(steps) - 1, place))

    def _screen(self) -> ANSI:
        game, step = self._game, self._steps[self._place]
        so_far = judge(game.timeline.up_to(step.event_index + 1), game.what_if)
        lines = [styled(step.caption, "bold")]
        lines += [
            styled(replayed_message(finding, game), "red")
            for finding in game.findings
            if finding.event_index == step.event_index
        ]
        for name, cards in zip(step.players, step.held, strict=True):
            if cards:
                lines.append(styled(f"{truncated(name, 10):<10} {format_cards(cards)}"))
        return ANSI(rendered(render_board(board_of(so_far)), *lines))
