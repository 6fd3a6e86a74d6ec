"""`replay --step`: the recorder's board, walked with the keys."""

from functools import partial

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window

from spades_log.game.cards import show_cards
from spades_log.game.record import GameRecord
from spades_log.game.referee import judge
from spades_log.views.board import board
from spades_log.views.steps import steps_of
from spades_log.views.terminal import rendered, short, text

# For each stride, the keys that go back and forward.
_KEYS = {
    "card": (("left", "backspace"), ("right", "space", "enter")),
    "trick": (("up",), ("down",)),
    "hand": (("pageup", "p"), ("pagedown", "n")),
    "game": (("home",), ("end",)),
}
_LEGEND = "Left/Right a card   Up/Down a trick   P/N a hand   Home/End   Q quits"


class Stepper:
    def __init__(self, record: GameRecord, first_hand: int) -> None:
        self.record = record
        self.steps = [(hand.number, step) for hand in record.hands for step in steps_of(record, hand)]
        self.place = next(place for place, (hand, _) in enumerate(self.steps) if hand == first_hand)

    def run(self) -> None:
        keys = KeyBindings()
        for stride, (back, forward) in _KEYS.items():
            for way, names in ((-1, back), (1, forward)):
                for name in names:
                    keys.add(name)(partial(self._move, stride, way))
        for name in ("q", "Q", "c-c", "c-d", "<sigint>"):
            keys.add(name)(lambda event: event.app.exit())
        panes = [
            Window(FormattedTextControl(self._screen), always_hide_cursor=True),
            Window(FormattedTextControl(_LEGEND), height=1),
        ]
        Application[None](Layout(HSplit(panes)), key_bindings=keys, full_screen=True).run()

    def _move(self, stride: str, way: int, _: KeyPressEvent) -> None:
        """Go to the first step of the next or the previous card, trick or hand."""

        def group(place: int) -> object:
            hand, step = self.steps[place]
            return {"card": place, "trick": (hand, step.trick), "hand": hand, "game": None}[stride]

        place = self.place + way
        while 0 < place < len(self.steps) and group(place) == group(place - 1):
            place += way
        self.place = max(0, min(len(self.steps) - 1, place))

    def _screen(self) -> ANSI:
        record, (_, step) = self.record, self.steps[self.place]
        so_far = judge(record.timeline.up_to(step.at + 1), record.what_if)
        held = [
            text(f"{short(name):<10} {show_cards(cards)}")
            for name, cards in zip(record.seating.players, step.held, strict=True)
            if cards
        ]
        findings = [text(finding.message, "red") for finding in record.findings if finding.index == step.at]
        return ANSI(rendered(board(so_far), text(step.caption, "bold"), *findings, *held))
