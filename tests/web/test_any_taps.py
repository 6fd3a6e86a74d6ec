"""Several phones at several tables tap only what their screens offer, however stale, through undos and restarts.

SEEDS and ROUNDS, in the environment, make the search wider and longer.
"""

import json
import os
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from html.parser import HTMLParser
from itertools import count
from random import Random
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import pytest

from spades_log.collection.opening import open_collection
from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Deal, Draw, Exchange
from spades_log.log.marks import device_of
from spades_log.recorder.state import RecordedGame
from spades_log.web.handlers import Handlers
from spades_log.web.params import Params
from spades_log.web.room import Room
from spades_log.web.saved_state import StateFile
from spades_log.web.screens import GAME_SCREENS
from tests.helpers import FOUR, THREE, TWO

# A run goes on past these rounds until each of these things has happened.
ROUNDS = int(os.environ.get("ROUNDS", "200"))
MUST_HAPPEN = ("bid", "tally", "undo", 409, "a look at a hand with secrets")
TABLES = [
    (TWO, {"target": 200}),
    (FOUR, {"target": 200, "nil_exchange": 2, "blind_bid": 6, "min_bid": 4, "renege": "give"}),
    (THREE, {"hands": 3, "first_hand": "itself"}),
    (FOUR, {"hands": 2, "club_lead": True}),
    (FOUR, {"hands": 3, "bidding": "suicide", "min_total": 11}),
]
# These are about the whole game, or go on into later hands.
NOT_FOR_ONE_HAND = (
    "undo",
    "undo-mine",
    "rules",
    "rename",
    "date",
    "fix-first",
    "cancel",
    "pad",
    "fix-pads",
    "insert-row",
    "remove-row",
    "likeliest",
    "note",
    "end",
    "concede",
    "agreed",
    "forfeit",
    "sub",
    "fix-sub",
    "time",
)


class Controls(HTMLParser):
    """A screen's live buttons, links and forms."""

    def __init__(self, html):
        super().__init__()
        self.found, self.inputs = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in ("input", "select"):
            self.inputs.append(attrs)
        elif "disabled" not in attrs and (
            "data-tap" in attrs or attrs.get("data-go", attrs.get("href", "")).startswith(("#", "?"))
        ):
            self.found.append({"tag": tag, **attrs})


class Club:
    def __init__(self, home, rng):
        self.home, self.rng, self.ids, self.taken = home, rng, count(), Counter()
        self.stack = ExitStack()
        self.restart()

    def restart(self):
        self.stack.close()
        room = self.stack.enter_context(Room(open_collection(print), StateFile(self.home / "serve.json", print), print))
        self.handlers = Handlers(room, {})
        self.handlers.default.begin()

    def logs(self):
        return {path.stem: path.read_bytes() for path in (self.home / "games").glob("*.jsonl")}

    def start(self, players, rules):
        return self.post("games", {"id": str(next(self.ids)), "players": players, "rules": rules})[1]["game"]

    def post(self, name, body, device=None):
        answer = self.handlers.post(name, json.dumps(body), device)
        return answer.status, json.loads(answer.text)


class Phone:
    def __init__(self, club, game_id, name):
        self.club, self.rng, self.game_id, self.name = club, club.rng, game_id, name
        self.go("#table")

    @property
    def table(self):
        return self.club.handlers.room.game(self.game_id)

    def go(self, address):
        parts = urlsplit("#table" if address == "back" else address)
        self.game_id = dict(parse_qsl(parts.query)).get("game", self.game_id)
        screen, _, query = parts.fragment.partition("?")
        if screen not in GAME_SCREENS or screen == "delete":
            screen, query = "table", ""
        if screen == "sub" and "text=" not in query:
            query += f"&text={self.rng.choice(['Eve', 'Fay', 'Ann'])}"
        params = Params([*parse_qsl(query), ("game", self.game_id)])
        try:
            self.drawn = self.club.handlers.screen(screen, params, self.name)
        except SpadesError:
            assert screen != "table"
            return self.go("#table")
        self.address, self.offers, self.log = (
            f"#{screen}?{query}",
            Controls(self.drawn.text),
            self.club.logs()[self.game_id],
        )
        return self.check_no_hidden_card_shows(screen, params)

    def check_no_hidden_card_shows(self, screen, params):
        """The screen would be the same if the others held other cards."""
        table = self.table
        game, logged = table.recorded.judged, table.recorded.logged
        if game.open_hand is None or not table.recorded.view(self.name).taken_out:
            return
        first_slot = game.timeline.slots[game.open_hand.first_index]
        other = dict(zip(game.setup.deck.cards, game.setup.deck.cards[::-1], strict=True))

        def disguised(event, slot):
            if isinstance(event, Amend):
                return replace(event, events=tuple(disguised(inner, event.replaces) for inner in event.events))
            if slot < first_slot or device_of(event) == self.name:
                return event
            if isinstance(event, Deal):
                return replace(event, cards=tuple(map(other.get, event.cards)))
            if isinstance(event, Exchange):
                return replace(event, gave=tuple(map(other.get, event.gave)), got=tuple(map(other.get, event.got)))
            return (
                replace(event, kept=other.get(event.kept), discarded=other.get(event.discarded))
                if isinstance(event, Draw)
                else event
            )

        twin = RecordedGame(
            logged._replace(events=[disguised(event, slot) for slot, event in enumerate(logged.events, 1)])
        )
        with patch.object(self.club.handlers.room, "game", lambda _: table._replace(recorded=twin)):
            assert self.club.handlers.screen(screen, params, self.name) == self.drawn
        self.club.taken["a look at a hand with secrets"] += 1

    def step(self):
        kinds = {}
        for offer in self.offers.found:
            command = json.loads(offer.get("data-tap", "{}"))
            kinds.setdefault(
                command.get("do") or offer.get("data-go", offer.get("href", "")).partition("?")[0], []
            ).append(offer)
        usual = {
            "bid": 12,
            "play": 25,
            "tally": 4,
            "won": 12,
            "draw": 6,
            "holds": 9,
            "#mine": 2,
            "end": 0.2,
            "concede": 0.3,
            "forfeit": 0.2,
        }
        [kind] = self.rng.choices(list(kinds), [usual.get(kind, 1) for kind in kinds])
        offer = self.rng.choice([each for each in kinds[kind] if "dim" not in each.get("class", "")] or kinds[kind])
        if "data-tap" not in offer:
            return self.go(offer.get("data-go") or offer["href"])
        command = json.loads(offer["data-tap"])
        if offer["tag"] == "form":
            command |= self.filled_in(command)
        self.tap(
            command,
            may_be_refused=offer["tag"] == "form" or "card" in command or "card" in offer.get("class", "").split(),
        )
        return self.go(offer.get("data-then") or self.address)

    def filled_in(self, command):
        game, rng = self.table.recorded.judged, self.rng
        sides, size = game.seating.side_names, game.setup.hand_size
        ticks = {
            field: [each["value"] for each in self.offers.inputs if each.get("name") == field]
            for field in ("cards", "got")
        }
        match command["do"]:
            case "holds":
                return {"cards": rng.sample(ticks["cards"], size)}
            case "swap":
                return {field: rng.sample(cards, 1) for field, cards in ticks.items() if cards}
            case "row" | "fix-row" | "insert-row":
                tricks = [size - 4 * (len(sides) - 1), *[4] * (len(sides) - 1)]
                return {"row": {name: {"bid": "4", "tricks": took} for name, took in zip(sides, tricks, strict=True)}}
            case "adjust":
                hand = {"hand": rng.randint(1, len(game.hands))} if game.hands else {}
                return {"changes": {name: {"points": -10} for name in sides}, **hand}
            case "pad" | "fix-pad":
                return {"totals": {sides[0]: rng.randrange(100)}}
            case "fix-pads":
                return {"pads": {1: {sides[0]: rng.randrange(100)}}}
            case "rename":
                return {"names": {game.seating.players[0]: f"Zoe {next(self.club.ids)}"}}
        return {"text": "2026-03-05"}

    def tap(self, command, may_be_refused):
        club, shown = self.club, self.drawn.headers
        tap = {"game": shown["x-game"], "version": int(shown["x-version"])}
        if "line" not in command:
            tap["hand"] = int(shown["x-hand"])
        tap |= command | {"id": str(next(club.ids)), "ask": True}
        logs, before = club.logs(), self.table.recorded.judged
        status, answer = club.post("moves", tap, self.name)
        while "question" in answer:
            assert club.logs() == logs
            tap |= self.rng.choice([each["fields"] for each in answer["question"]["answers"] if each["fields"]])
            tap["answered"] = [*tap.get("answered", []), answer["question"]["key"]]
            status, answer = club.post("moves", tap, self.name)
        if "fact" in answer and self.rng.random() < 0.1:
            status, answer = club.post("moves", tap | {"confirmed": True}, self.name)
        after, what = club.logs(), command.get("do", "line")
        is_fresh = logs[self.game_id] == self.log
        assert status == 200 or not is_fresh or (may_be_refused and status == 422), (self.address, tap, answer)
        club.taken[what if status == 200 else int(status)] += 1
        changed = {game_id for game_id in logs if logs[game_id] != after[game_id]}
        assert changed <= ({self.game_id} if status == 200 else set())
        if status != 200:
            return
        if what == "rematch":
            self.game_id = answer["game"]
        elif what not in (*NOT_FOR_ONE_HAND, "line") and "low-bids" not in tap.get("picked", ()):
            now = self.table.recorded.judged
            for number in set(range(1, max(len(before.hands), len(now.hands)) + 1)) - {tap["hand"]}:
                assert events_of(before, number) == events_of(now, number), (tap, number)
        # A tap that is sent again changes nothing.
        assert club.post("moves", tap, self.name)[0] == 200 and club.logs() == after


def events_of(game, number):
    hands = game.hands[number - 1 : number]
    return [game.events[index] for hand in hands for index in range(hand.first_index, hand.span.stop)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "4"))))
@pytest.mark.slow
def test_no_fresh_button_is_refused_no_write_goes_astray_and_no_hidden_card_shows(home, seed):
    club = Club(home, Random(seed))
    games = [club.start(*table) for table in (TABLES * 2)[seed % len(TABLES) :][:2]]
    phones = [
        Phone(club, game_id, f"phone{table}{number}") for table, game_id in enumerate(games) for number in range(3)
    ]
    with club.stack:
        for done in range(3 * ROUNDS):
            if done >= ROUNDS and all(club.taken[what] for what in MUST_HAPPEN):
                break
            phone = club.rng.choice(phones)
            if club.rng.random() < 0.8:
                phone.go(phone.address)
            for _ in range(club.rng.randint(1, 4)):
                phone.step()
            if club.rng.random() < 0.01:
                club.restart()
    assert all(club.taken[what] for what in MUST_HAPPEN), club.taken
