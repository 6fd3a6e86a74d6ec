"""The phone's screens. Each is drawn here from the device's view, and the page's script only shows it."""

from collections.abc import Container, Mapping, Sequence
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlencode

from jinja2 import Environment

from spades_log.audit.audit import Audit, audit_game, audit_judged
from spades_log.errors import SpadesError
from spades_log.game.bids import format_bid
from spades_log.game.cards import SUITS, format_card
from spades_log.game.fields import MAX_NAME
from spades_log.game.swaps import swap_limit
from spades_log.log.events import Deal, Draw, Exchange, Play, TrickWon
from spades_log.log.marks import FOR_TEAM, has_mark
from spades_log.log.reader import LoggedGame
from spades_log.messages.audience import Audience
from spades_log.messages.scores import counts_in_question, describe_result, describe_time, working
from spades_log.messages.sides import result_sides
from spades_log.recorder import choices
from spades_log.recorder.board import Board, board_of, tricks_of
from spades_log.recorder.commands import Cancellable, Entry
from spades_log.recorder.corrections.cancel import cancellable
from spades_log.recorder.plan import plan
from spades_log.recorder.played_rows import why_no_rows
from spades_log.recorder.played_rows.stored import is_too_late_to_swap
from spades_log.recorder.reneges import has_a_played_deal_thrown_in, nil_at_renege
from spades_log.recorder.visibility import SCRIPT, holders_of_secrets
from spades_log.referee.findings import Finding
from spades_log.referee.judge import coming_moves
from spades_log.referee.pad_result import agreed_end
from spades_log.referee.results import JudgedGame, JudgedHand, JudgedMoves
from spades_log.repair.apply import held_cards
from spades_log.views.html.charts import chart_of
from spades_log.views.html.environment import asset, templates
from spades_log.views.html.faces import faces_of, faces_of_every_card
from spades_log.views.score_sheet import score_sheet
from spades_log.views.sentences import audit as audit_words
from spades_log.views.sentences import findings as finding_words
from spades_log.views.sentences.findings import FindingText
from spades_log.views.sentences.pad import has_a_pad, pad_verdict, verdict_lines
from spades_log.views.sentences.result import result_lines
from spades_log.views.sentences.rules import rules_in_phrases
from spades_log.views.sentences.team_bids import team_bids_lacking
from spades_log.views.terminal.output import safe
from spades_log.web import device_state, notices
from spades_log.web.bid_choices import BidChoices
from spades_log.web.clashes import Clash, clash_in
from spades_log.web.pad_rows import copied_rows, has_players_figures, row_as_copied
from spades_log.web.params import Params
from spades_log.web.requests import Tap, request_of
from spades_log.web.saved_state import Way
from spades_log.web.shared_game import SharedGame

GAME_SCREENS = sorted(path.stem for path in (Path(__file__).with_name("templates") / "game").glob("*.html"))
# These are given the cards that their phone is still checking. static/js/fans.js names them too.
FAN_SCREENS = ("played", "photo", "fan", "seen")
_WAYS = get_args(Way)
_STATIC = Path(__file__).with_name("static")
# Each is served as one file, in this order.
_SCRIPTS = (
    "screen",
    "navigation",
    "news",
    "taps",
    "refusals",
    "questions",
    "forms",
    "fans",
    "camera",
    "verdicts",
    "practice",
    "share",
    "wall",
    "clicks",
    "start",
)
_STYLES = ("common", "cards", "fans", "sheet", "forms", "lists", "table", "tonight", "practice")


def link(screen: str, **params: Any) -> str:
    query = urlencode({name: value for name, value in params.items() if value is not None}, doseq=True)
    return f"#{screen}?{query}" if query else f"#{screen}"


@cache
def script() -> str:
    return "".join((_STATIC / "js" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)


@cache
def stylesheet() -> str:
    return (
        asset("base.css")
        + asset("profile.css")
        + asset("question.css")
        + "".join((_STATIC / "css" / f"{name}.css").read_text("utf-8") for name in _STYLES)
    )


@cache
def environment() -> Environment:
    """Load the templates. In the app, `app` is set, and they ask it before offering what only a computer can do."""
    phones = templates("spades_log.web")
    of_a_game = (result_sides, counts_in_question, describe_result, describe_time, agreed_end, score_sheet)
    others = (link, faces_of_every_card, format_bid, format_card, rules_in_phrases, tricks_of, working)
    phones.globals.update({function.__name__: function for function in (*of_a_game, *others)}, app=None)
    of_the_table = (chart_of, nil_at_renege, result_lines, team_bids_lacking)
    phones.globals.update({function.__name__: function for function in of_the_table})
    of_a_pad = (copied_rows, has_a_pad, has_players_figures, pad_verdict, row_as_copied, verdict_lines)
    phones.globals.update({function.__name__: function for function in of_a_pad})
    return phones


def render(screen: str, **context: Any) -> str:
    folder = "game/" if screen in GAME_SCREENS else ""
    return environment().get_template(f"{folder}{screen}.html").render(**context)


def replay_page(logged: LoggedGame) -> str:
    """Make a game's page, with no advice."""
    from spades_log.views.html.replay_page import page_html

    return page_html(audit_game(logged, audience=Audience.PLAYER), None, served=True)


def _bidders_to_judge(hand: JudgedHand) -> list[int]:
    if not hand.scores or hand.moves.findings or hand.after_end:
        return []
    return [seat for seat in hand.seating.seats if (bid := hand.moves.bidding.bid_for(seat)) and not bid.blind]


class Screen:
    """All that a template may ask about the game, and about the address that it was opened at."""

    def __init__(
        self, shared: SharedGame, device: str | None, params: Params, rematch: SharedGame | None = None
    ) -> None:
        view = shared.recorded.view(device)
        self._shared, self._view, self._device, self.params = shared, view, device, params
        self.rematch_id = rematch.id if rematch else None
        self.game: JudgedGame = view.game
        # A screen about one hand has that hand's players.
        number = params.number("hand")
        seated = view.game if number is None else view.game.during(number)
        self.seating, self.setup = seated.seating, seated.setup
        self.faces = faces_of(self.setup.deck)
        self.moves: JudgedMoves = coming_moves(view.game)
        self.bids = BidChoices(seated)

    # The address.

    def number(self, name: str, allowed: range, otherwise: int | None = None) -> int:
        given = self.params.number(name)
        number = otherwise if given is None else given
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

    @property
    def deals_for_a_renege(self) -> list[tuple[int, bool]]:
        """The deal that the address names, or else those played in the last two hands, the latest first.

        Each is its hand's number, and whether it was thrown in.
        """
        if "hand" in self.params:
            return [(self.hand.number, "thrown_in" in self.params)]
        deals = []
        for hand in self.game.hands:
            if has_a_played_deal_thrown_in(self.game, hand) and not hand.after_end:
                deals.append((hand.number, True))
            if hand.moves.bidding.complete and not hand.after_end:
                deals.append((hand.number, False))
        last_two = sorted({number for number, _ in deals})[-2:]
        return [(number, thrown_in) for number, thrown_in in reversed(deals) if number in last_two]

    @cached_property
    def bidders(self) -> list[str]:
        """The players, and then any teams. An address names one by its place here."""
        return list(dict.fromkeys([*self.seating.players, *self.seating.side_names]))

    @property
    def every_name(self) -> list[str]:
        return list(dict.fromkeys([*self.seating.everyone, *self.seating.side_names]))

    @property
    def incoming(self) -> str:
        """The substitute whose name has been typed."""
        return " ".join(safe(self.params.get("text", "")).split())[:MAX_NAME]

    @cached_property
    def who(self) -> int | None:
        return self.number("who", range(len(self.bidders))) if "who" in self.params else None

    # The table.

    @cached_property
    def board(self) -> Board:
        return board_of(self.game)

    @property
    def hand_number(self) -> int:
        return self.game.next_hand_number

    @property
    def dealer_link(self) -> str:
        """Where the coming hand's dealer is named, or once it has begun, corrected."""
        return link("who", do="fix-first", hand=self.hand_number) if self.moves.begun else link("who", do="first")

    @property
    def may_forfeit(self) -> bool:
        return self.allows({"do": "forfeit", "name": self.seating.players[0]})

    @cached_property
    def last_hand(self) -> JudgedHand | None:
        """The latest hand that is over, whose result stays up until the next hand's first bid."""
        over = [hand for hand in self.game.hands[-2:] if hand.moves.over]
        has_bids = bool(self.moves.bid_index or self.moves.team_bid_index or self.moves.play_began)
        return over[-1] if over and not has_bids else None

    @property
    def bids_by_team(self) -> bool:
        """Whether to ask one bid a team: as this hand has begun, as the table has chosen, or else as it did last."""
        if not self.seating.partnered or any(not self.moves.bidding.is_nil(seat) for seat in self.moves.bid_index):
            return False
        if self.moves.team_bid_index and not any(bid and bid.blind for bid in self.moves.bidding.by_team):
            return True
        if any(has_mark(self.game.events[index], FOR_TEAM) for index in self.moves.bid_index.values()):
            return True
        if self._shared.state.by_team is not None:
            return self._shared.state.by_team
        return any(len(hand.moves.team_bid_index) > 1 for hand in self.game.hands[-2:])

    @cached_property
    def way(self) -> str:
        """How the play is being recorded: as the table has chosen, or else as it has been doing it."""
        if self.params.get("way") in _WAYS:
            return self.params["way"]
        if self._shared.state.way:
            return self._shared.state.way
        for hand in reversed(self.game.hands[-2:]):
            events = self.game.events[hand.span.start : hand.span.stop]
            last = next((event for event in reversed(events) if isinstance(event, Play | TrickWon)), None)
            if last:
                return "cards" if isinstance(last, Play) else "tricks"
            if self.own:
                return "cards"
        return "count"

    @property
    def side_to_bid(self) -> int:
        """The side to ask next, with one bid a team. A Nil does not pass the question on."""
        bidding, side_of = self.moves.bidding, self.seating.side_of
        waiting = {side_of[seat] for seat in bidding.waiting}
        return next(side_of[seat] for seat in bidding.order if side_of[seat] in waiting)

    def may_be_counted(self, hand: JudgedHand) -> bool:
        """Whether a count may be entered: not if the table stopped in mid-hand."""
        moves = hand.moves
        is_open_to_it = not moves.over or moves.tally_index is not None or not moves.position.tricks_left
        return is_open_to_it and moves.bidding.complete

    def most_to_swap(self, seat: int) -> int | None:
        return swap_limit(self.setup, self.moves.bidding.by_seat[seat])

    @property
    def may_swap(self) -> list[int]:
        """The Nil bidders whose swap this phone has not entered."""
        start = self.game.open_hand.span.start if self.game.open_hand else len(self.game.events)
        swapped = {event.player for event in self.game.events[start:] if isinstance(event, Exchange)}
        return [
            seat for seat in self.seating.seats if self.most_to_swap(seat) and self.seating.players[seat] not in swapped
        ]

    @property
    def swaps_due(self) -> list[tuple[int, bool]]:
        """Each Nil bidder whose swap is worth a word, and whether it was entered on the partner's phone."""
        due = []
        for seat in self.may_swap:
            if is_too_late_to_swap(self._shared.recorded.judged, seat):
                continue
            is_ours = self.own is not None and self.seating.side_of[self.own.seat] == self.seating.side_of[seat]
            if seat in self._view.swapped_elsewhere:
                due += [(seat, True)] if is_ours else []
            elif not self.moves.play_began or (is_ours and not self.moves.position.tricks):
                due.append((seat, False))
        return due

    def counting(self, moves: JudgedMoves, hand: int) -> tuple[choices.CountAsked, dict[str, int]]:
        """The next count to ask for, and those that this phone has already given."""
        texts = self.params.getlist("n") if self.params.get("for") == str(hand) else []
        pairs = (text.rpartition(":") for text in texts)
        given = {name: int(count) for name, _, count in pairs if count.isascii() and count.isdigit() and len(count) < 3}
        return choices.next_count(moves, given, self.number("side", self.seating.sides, 0))

    def is_counted_so(self, moves: JudgedMoves, counts: Mapping[str, int]) -> bool:
        if moves.final_count is None or moves.left_to_pad:
            return False
        now = dict(zip(self.seating.side_names, moves.final_count.by_side, strict=True))
        by_name = dict(zip(self.seating.players, moves.final_count.by_seat, strict=True)) | now
        return all(by_name[name] == count for name, count in counts.items())

    def allows(self, command: Mapping[str, Any]) -> bool:
        """Whether this tap would be taken. It costs a replay, so it is for the buttons that no rule can vouch for."""
        return self.objection_to(command) is None

    def objection_to(self, command: Mapping[str, Any]) -> str | None:
        try:
            request = request_of(Tap(id="trial", **command), self.game)
            assert isinstance(request, Entry)
            plan(self._shared.recorded, request, self._device or SCRIPT, now=datetime.now())
        except SpadesError as error:
            return error.problem
        return None

    @cached_property
    def legal_plays(self) -> list[str]:
        return choices.legal_plays(self.game)

    @property
    def suits(self) -> list[tuple[str, list[str]]]:
        return [(suit, self.setup.deck.of_suit[suit][::-1]) for suit in reversed(SUITS)]

    # This device's own cards.

    @cached_property
    def every_own(self) -> list[device_state.OwnCards]:
        return device_state.own_cards(self.game, self._device)

    @cached_property
    def own(self) -> device_state.OwnCards | None:
        """The cards that this device entered. If it has more than one player's, those of the player on turn."""
        every = self.every_own
        wanted = self.moves.position.to_move if self.who is None else self.who
        return next((own for own in every if own.seat == wanted), every[0] if every and self.who is None else None)

    @cached_property
    def own_hands(self) -> dict[int, Sequence[str]]:
        return {own.seat: own.held for own in self.every_own if own.is_complete}

    @property
    def my_seat(self) -> int | None:
        if self.who is not None and self.who < self.seating.size:
            return self.who
        return next(iter(device_state.seats_entered(self.game, self._device)), None)

    def without_cards(self, hand: JudgedHand) -> list[int]:
        """The bidders whose bids the coach could judge, if it had their cards for this finished hand."""
        if hand.moves.card_indexes:
            return []
        return [seat for seat in _bidders_to_judge(hand) if seat not in hand.moves.holder.values()]

    def has_a_bid_to_judge(self, hand: JudgedHand) -> bool:
        """Whether the hand is over, and has the cards behind a player's own bid, or behind a team's."""
        known, bidding = hand.moves.seats_with_all_cards, hand.moves.bidding
        for seat in _bidders_to_judge(hand):
            needed = [seat] if bidding.by_seat[seat] else hand.seating.members[hand.seating.side_of[seat]]
            if known.issuperset(needed):
                return True
        return False

    def lacks_its_play(self, number: int) -> bool:
        """Whether a hand could take its players' rows of cards, and has not got them all."""
        has_them = number <= len(self.game.hands) and self.game.hands[number - 1].moves.all_cards_played
        return not has_them and why_no_rows(self.game, number) is None

    def is_entered_elsewhere(self, seat: int) -> bool:
        return seat in self._view.held_elsewhere

    @cached_property
    def clashes(self) -> dict[Finding, Clash]:
        findings = self.game.open_hand.findings if self.game.open_hand else ()
        return {each: clash for each in findings if (clash := clash_in(each, self.game, self.every_own))}

    @property
    def has_hidden_cards(self) -> bool:
        return bool(holders_of_secrets(self.game))

    @property
    def were_cards_shown(self) -> bool:
        return self._shared.has_shown_the_open_hand and self.has_hidden_cards

    def undo(self, only_hidden: bool = False) -> str | None:
        return device_state.undo_label(self._view, self._device, only_hidden)

    @cached_property
    def correction(self) -> str | None:
        return notices.correction_on_screen(self._view)

    # The sheet and the audit.

    @cached_property
    def _audit(self) -> Audit:
        # A repair for a card of this phone's own would be told of as another player's fault.
        findings = tuple(finding for finding in self.game.findings if finding not in self.clashes)
        hands = tuple(
            hand._replace(findings=tuple(each for each in hand.findings if each in findings))
            for hand in self.game.hands
        )
        game = self.game._replace(findings=findings, hands=hands) if self.clashes else self.game
        return audit_judged(self._view.logged, game, Audience.PLAYER)

    @cached_property
    def findings(self) -> list[FindingText]:
        told = [finding_words.for_players(finding, self._audit) for finding in self._audit.game.findings]
        return [*told, *self._admitted_revokes]

    @cached_property
    def _admitted_revokes(self) -> list[FindingText]:
        return list(notices.admitted_revokes(self.game, self.game.open_hand)) if self.game.open_hand else []

    @cached_property
    def answer(self) -> Mapping[str, Any]:
        audit = self._audit
        return {
            "readings": audit_words.readings(audit.game),
            "rules": audit_words.fitting_rules_in_words(audit),
        }

    def entered(self, *kinds: Cancellable, hand: int | None = None) -> list[tuple[str, dict[str, Any]]]:
        """Each thing of these kinds in words, and the tap that cancels it."""
        found = []
        for what in kinds:
            for number, entered in enumerate(cancellable(self.game, what, hand), 1):
                words = entered.describe(self.game)
                place = f"Hand {entered.hand}" if entered.hand else "At the start"
                tap = {"do": "cancel", "what": what, "hand": hand, "number": number, "confirmed": True}
                if what == "sub" and not self.allows(tap):
                    continue
                found.append((words if hand else f"{place}: {words}", tap))
        return found

    @property
    def cards_entered(self) -> list[tuple[str, bool, list[tuple[str, str]]]]:
        """In a hand that is over, by player and whether it is a swap: each card, and which it is if there are two."""
        events = [self.game.events[index] for index in self.hand.span] if self.hand is not self.game.open_hand else []
        by_player: dict[tuple[str, bool], list[tuple[str, str]]] = {}
        for place, event in enumerate(events):
            if isinstance(event, Draw | Deal | Exchange):
                later = {card for other in events[place + 1 :] for card in held_cards(other)}
                cards = [(card, "before" if card in later else "after") for card in held_cards(event)]
                by_player.setdefault((event.player, isinstance(event, Exchange)), []).extend(cards)
        return [(player, is_a_swap, cards) for (player, is_a_swap), cards in by_player.items() if cards]

    @cached_property
    def new_findings(self) -> Sequence[FindingText]:
        """The findings of the hand in play, or of the one that has just ended."""
        hands = [hand.number for hand in (self.game.open_hand, self.last_hand) if hand]
        if not any(finding.hand in hands for finding in self.game.findings):
            return self._admitted_revokes
        return [told for told in self.findings if told.hand in hands]

    def line_with(self, card: str) -> tuple[str, bool]:
        """A repair's line with its next unknown card filled in, and whether that was the last."""
        line = self.params.get("line", "").replace("CARD", card.lower(), 1)
        return line, "CARD" not in line
