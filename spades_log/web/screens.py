"""The phone's screens. Each is drawn here from the device's view, and the page's script only shows it."""

from collections.abc import Container, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from spades_log.audit.audit import audit_game
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, format_bid
from spades_log.game.cards import SUITS
from spades_log.game.swaps import swap_limit
from spades_log.log.events import Exchange, Play, TrickWon
from spades_log.messages.audience import Audience
from spades_log.messages.events import describe_dealer
from spades_log.messages.scores import counts_in_question, describe_result, working
from spades_log.recorder import choices
from spades_log.recorder.board import Board, board_of, tricks_of
from spades_log.recorder.visibility import View
from spades_log.referee.judge import coming_moves
from spades_log.referee.pad_result import agreed_end
from spades_log.referee.results import JudgedGame, JudgedHand, JudgedMoves
from spades_log.views.html.environment import templates
from spades_log.views.html.faces import faces_of
from spades_log.views.score_sheet import footnotes, score_sheet
from spades_log.views.sentences import audit as audit_words
from spades_log.views.sentences import findings as finding_words
from spades_log.views.sentences.rules import rules_in_phrases
from spades_log.web import device_state
from spades_log.web.params import Params

GAME_SCREENS = (
    "table",
    "mine",
    "sheet",
    "hand",
    "more",
    "bid",
    "count",
    "card",
    "pick",
    "who",
    "swap",
    "adjust",
    "totals",
    "text",
    "pad",
    "stop",
)
_WAYS = ("count", "tricks", "cards")


def link(screen: str, **params: Any) -> str:
    query = urlencode({name: value for name, value in params.items() if value is not None}, doseq=True)
    return f"#{screen}?{query}" if query else f"#{screen}"


@cache
def static_file(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text("utf-8")


def render(screen: str, **context: Any) -> str:
    return templates("spades_log.web").get_template(f"{screen}.html").render(link=link, **context)


class Screen:
    """All that a template may ask about the game, and about the address that it was opened at."""

    def __init__(self, view: View, device: str | None, params: Params, interrupted: JudgedGame | None) -> None:
        self.interrupted = None if view.game.standing.hands else interrupted
        self._view, self._device, self.params = view, device, params
        self.game: JudgedGame = view.game
        self.seating, self.setup = view.game.seating, view.game.setup
        self.faces = faces_of(self.setup.deck)
        self.moves: JudgedMoves = coming_moves(view.game)
        self.format_bid, self.working, self.describe_dealer = format_bid, working, describe_dealer
        self.tricks_of = tricks_of

    # The address.

    def number(self, name: str, allowed: range, otherwise: int | None = None) -> int:
        text = self.params.get(name, "")
        number = int(text) if text.isascii() and text.isdigit() and len(text) < 10 else otherwise
        if number is None or number not in allowed:
            raise SpadesError("That screen is no longer there.")
        return number

    def card(self, name: str) -> str | None:
        card = self.params.get(name)
        return card if card in self.faces else None

    def one_of(self, name: str, allowed: Container[str]) -> str:
        if self.params.get(name, "") not in allowed:
            raise SpadesError("That screen is no longer there.")
        return self.params[name]

    @property
    def played_card(self) -> str:
        return self.one_of("card", self.faces)

    @cached_property
    def hand(self) -> JudgedHand:
        return self.game.hands[self.number("hand", range(1, len(self.game.hands) + 1)) - 1]

    @cached_property
    def bidders(self) -> list[str]:
        """The players, and then any teams. An address names one by its place here."""
        return list(dict.fromkeys([*self.seating.players, *self.seating.side_names]))

    @cached_property
    def who(self) -> int | None:
        return self.number("who", range(len(self.bidders))) if "who" in self.params else None

    # The table.

    @cached_property
    def board(self) -> Board:
        return board_of(self.game)

    @property
    def result(self) -> str:
        return describe_result(self.game)

    @property
    def counts_in_question(self) -> list[tuple[int, str]]:
        return counts_in_question(self.game)

    @property
    def rules(self) -> str:
        return rules_in_phrases(self.setup)

    @property
    def hand_number(self) -> int:
        return self.game.next_hand_number

    @property
    def pad_winner(self) -> str | None:
        end = agreed_end(self.game)
        return end.winner if end else None

    @cached_property
    def last_hand(self) -> JudgedHand | None:
        """The latest that is over, whose result stays up until the next hand's first bid."""
        over = [hand for hand in self.game.hands[-2:] if hand.moves.over]
        has_bids = bool(self.moves.bid_index or self.moves.team_bid_index or self.moves.play_began)
        return over[-1] if over and not has_bids else None

    @property
    def bids_by_team(self) -> bool:
        """As the table did last, unless this phone says otherwise."""
        if not self.seating.partnered or any(not self.moves.bidding.is_nil(seat) for seat in self.moves.bid_index):
            return False
        if self.moves.team_bid_index and not any(bid and bid.blind for bid in self.moves.bidding.by_team):
            return True
        if "teams" in self.params:
            return self.params["teams"] == "1"
        return any(len(hand.moves.team_bid_index) > 1 for hand in self.game.hands[-2:])

    @cached_property
    def way(self) -> str:
        """How the play is being recorded: as this phone has chosen, or else as the table has been doing it."""
        if self.params.get("way") in _WAYS:
            return self.params["way"]
        for hand in reversed(self.game.hands[-2:]):
            events = self.game.events[hand.span.start : hand.span.stop]
            last = next((event for event in reversed(events) if isinstance(event, Play | TrickWon)), None)
            if last:
                return "cards" if isinstance(last, Play) else "tricks"
            if self.own:
                return "cards"
        return "count"

    def bids(self, bidder: str, blind: bool = False, any_bid: bool = False) -> list[tuple[Bid, bool]]:
        """Each bid, and whether the rules allow it now."""
        every = [Bid(tricks, blind) for tricks in range(self.setup.hand_size + 1)]
        if self.seating.team_named(bidder) is not None:
            every = every[1:]
        return [(bid, any_bid or choices.is_bid_allowed(self.game, self.moves, bidder, bid)) for bid in every]

    def bidders_in(self, moves: JudgedMoves, is_fix: bool) -> list[int]:
        """Those whose bid may be corrected, or else those who may still make one."""
        seating, bidding = self.seating, moves.bidding
        sides = [self.number("side", seating.sides)] if "side" in self.params else seating.sides
        names = []
        for side in sides:
            has_team_bid = bidding.by_team[side] is not None
            unbid = [seat for seat in seating.members[side] if bidding.by_seat[seat] is None]
            if is_fix:
                names += [seating.side_names[side]] if has_team_bid else []
                names += [
                    seating.players[seat] for seat in seating.members[side] if not has_team_bid or seat not in unbid
                ]
            else:
                names += [seating.players[seat] for seat in unbid]
                names += [seating.side_names[side]] if len(unbid) > 1 and not has_team_bid else []
        return [self.bidders.index(name) for name in names]

    def most_to_swap(self, seat: int) -> int | None:
        return swap_limit(self.setup, self.moves.bidding.by_seat[seat])

    @property
    def may_swap(self) -> list[int]:
        return [seat for seat in self.seating.seats if self.most_to_swap(seat)]

    def counting(self, moves: JudgedMoves, afresh: bool = False) -> tuple[choices.CountAsked, dict[str, int], bool]:
        """The next count to ask for, those that this phone has already given, and whether it is the last."""
        asked = choices.counts_asked(moves, afresh)
        is_current = self.params.get("for") == str(self.hand.number if afresh else self.hand_number)
        texts = self.params.getlist("n")[: len(asked) - 1] if is_current else []
        given = [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 3]
        counts = {each.name: count for each, count in zip(asked, given, strict=False)}
        return asked[len(given)], counts, len(given) == len(asked) - 1

    @cached_property
    def legal_plays(self) -> list[str]:
        return choices.legal_plays(self.game)

    @property
    def suits(self) -> list[tuple[str, list[str]]]:
        return [(suit, self.setup.deck.of_suit[suit][::-1]) for suit in reversed(SUITS)]

    # This device's own cards.

    @cached_property
    def own(self) -> device_state.OwnCards | None:
        """Of the player on turn, if this device has entered more than one player's."""
        every = device_state.own_cards(self.game, self._device)
        wanted = self.moves.position.to_move if self.who is None else self.who
        return next((own for own in every if own.seat == wanted), every[0] if every and self.who is None else None)

    @cached_property
    def own_hands(self) -> dict[int, Sequence[str]]:
        return {own.seat: own.held for own in device_state.own_cards(self.game, self._device) if own.is_complete}

    @property
    def my_seat(self) -> int | None:
        if self.who is not None and self.who < self.seating.size:
            return self.who
        return next(iter(device_state.seats_entered(self.game, self._device)), None)

    def is_entered_elsewhere(self, seat: int) -> bool:
        return seat in self._view.held_elsewhere

    @property
    def swap_to_enter(self) -> int | None:
        """The Nil bidder whose swap changed this phone's cards, and was entered only on another."""
        if self.own is None or self.moves.play_began or self.game.open_hand is None:
            return None
        if any(isinstance(event, Exchange) for event in self.game.events[self.game.open_hand.span.start :]):
            return None
        own_side = self.seating.members[self.seating.side_of[self.own.seat]]
        return next((seat for seat in own_side if seat in self._view.swapped_elsewhere), None)

    def undo(self, only_hidden: bool = False) -> str | None:
        return device_state.undo_label(self._view, self._device, only_hidden)

    @cached_property
    def correction(self) -> str | None:
        return device_state.last_correction(self._view)

    # The sheet and the audit.

    @property
    def sheet(self) -> Sequence[Any]:
        return score_sheet(self.game).rows

    @cached_property
    def answer(self) -> Mapping[str, Any]:
        audit = audit_game(self._view.logged, audience=Audience.PLAYER)
        game = audit.game
        return {
            "verdict": audit_words.verdict(game),
            "findings": [finding_words.for_players(finding, audit) for finding in game.findings],
            "consequence": audit.consequence,
            "readings": audit_words.readings(game),
            "rules": audit_words.fitting_rules_in_words(audit),
            "notes": footnotes(game),
        }

    @cached_property
    def new_findings(self) -> Sequence[Any]:
        """Those of the hand in play, or of the one that has just ended."""
        hands = [hand.number for hand in (self.game.open_hand, self.last_hand) if hand]
        if not any(finding.hand in hands for finding in self.game.findings):
            return []
        return [told for told in self.answer["findings"] if told.hand in hands]

    def line_with(self, card: str) -> tuple[str, bool]:
        """A repair's line with its next unknown card filled in, and whether that was the last."""
        line = self.params.get("line", "").replace("CARD", card.lower(), 1)
        return line, "CARD" not in line
