"""A game for a program to play, or to look into."""

import datetime
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from spades_log.api.errors import illegal_move, translate_errors
from spades_log.audit.audit import audit_judged
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid
from spades_log.game.cards import parse_card
from spades_log.game.rules.options import checked_options
from spades_log.game.seating import Names, parse_names
from spades_log.game.setup import Setup, setup_for
from spades_log.log.dates import parse_typed_date
from spades_log.log.reader import check_reads_back
from spades_log.log.writer import event_line
from spades_log.recorder import choices, commands
from spades_log.recorder.new_game import begin_game, new_game_event, rematch_of
from spades_log.recorder.plan import plan
from spades_log.recorder.refusals import GameOver, Refusal
from spades_log.recorder.state import RecordedGame
from spades_log.recorder.syntax.parse import is_blank, parse_typed
from spades_log.referee.findings import Code
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame
from spades_log.text import fold, quoted
from spades_log.views.json.audit import game_json

# A program may play millions of games of one table in a day.
_RANDOM_BYTES_IN_AN_ID = 8


class Game:
    """A game never changes: each move gives the next game. Get one from `Game.new` or `read_games`."""

    __slots__ = ("_recorded",)

    def __init__(self, recorded: RecordedGame) -> None:
        if not isinstance(recorded, RecordedGame):
            raise TypeError('Start a game with Game.new(["Ann", "Bob"]), or read one with read_games.')
        self._recorded = recorded

    @staticmethod
    @translate_errors
    def new(
        players: Iterable[str] | str,
        rules: Mapping[str, Any] | None = None,
        *,
        teams: Iterable[str] | None = None,
        dealer: str | None = None,
        id: str | None = None,
        date: datetime.date | str | None = None,
    ) -> "Game":
        """`players` are in seat order. `dealer` draws or deals first, and is by default the first of them."""
        setup = setup_for(names_of(players, teams), checked_options(rules or {}))
        return _begin(setup, 0 if dealer is None else setup.seating.seat_named(dealer), id, date)

    # Moves.

    @translate_errors
    def bid(self, tricks: int | str, *, player: str | None = None, blind: bool = False) -> "Game":
        """0 or "nil" is Nil. `player` may be a team, and is by default whoever's turn it is."""
        number = 0 if isinstance(tricks, str) and fold(tricks) == "nil" else tricks
        if isinstance(number, bool) or not isinstance(number, Integral):
            raise SpadesError(f'A bid is a whole number, or "nil", not {tricks!r}.')
        game, moves = self._judged, coming_moves(self._judged)
        if player is None and moves.bidding.complete:
            # Under a name it reaches the referee, who says why it is one bid too many.
            player = game.seating.players[moves.position.turn]
        bidder = None if player is None else game.seating.name_as_spelled(player)
        if not 0 <= int(number) <= game.setup.hand_size:
            message = f"A bid is from 0 to {game.setup.hand_size}, not {number}."
            raise illegal_move(message, Code.BAD_BID, game.next_hand_number, None, bidder or self.turn)
        return self._after(commands.Entry([commands.MakeBid(Bid(int(number), bool(blind)), bidder)]))

    @translate_errors
    def play(self, card: str, *, player: str | None = None) -> "Game":
        """A card such as "KH", "10h" or "Q♠", by default from whoever's turn it is."""
        parsed = parse_card(card) if isinstance(card, str) else None
        if parsed is None:
            raise SpadesError(f"{quoted(card)} is not a card. Write rank then suit, such as KH, 10H or 2C.")
        return self._after(commands.Entry([commands.PlayCard(parsed, player)]))

    @translate_errors
    def enter(self, line: str) -> "Game":
        """Any line that `record` takes, or several. One that only shows something gives the same game."""
        game = self
        for typed in line.splitlines():
            parsed = None if is_blank(typed) else parse_typed(typed, game._judged)
            if isinstance(parsed, commands.Entry):
                game = game._after(parsed)
            elif isinstance(parsed, commands.Rematch):
                rematch = rematch_of(game._judged)
                game = _begin(rematch.setup, rematch.dealer)
        return game

    # What may come next.

    @property
    def turn(self) -> str | None:
        """Who bids or plays next. None once the game is over, or while nobody is known to hold the card to lead."""
        seat = choices.player_on_turn(self._judged, coming_moves(self._judged))
        return None if seat is None else self._judged.seating.players[seat]

    def legal_bids(self) -> list[int]:
        """What `bid` takes from the player on turn, who has seen their cards."""
        game, moves, player = self._judged, coming_moves(self._judged), self.turn
        if player is None or moves.bidding.complete or moves.play_began:
            return []
        every_bid = range(game.setup.hand_size + 1)
        return [tricks for tricks in every_bid if not choices.objection_to_bid(game, moves, player, Bid(tricks))]

    def legal_plays(self) -> list[str]:
        """What `play` takes. Where the player's cards are not recorded, it is every card that they could hold."""
        return [] if self.finished else choices.legal_plays(self._judged)

    # How it stands.

    @property
    def id(self) -> str:
        return self._judged.id

    @property
    def players(self) -> list[str]:
        """Those who are seated now."""
        return list(self._judged.seating.players)

    @property
    def totals(self) -> dict[str, int]:
        """By side: a player's name, or a team's."""
        return dict(zip(self._judged.seating.side_names, self._judged.standing.totals, strict=True))

    @property
    def bags(self) -> dict[str, int | None]:
        """By side. None where a pad with no tricks leaves them open."""
        game = self._judged
        return {name: game.carried.bags_of(side) for side, name in enumerate(game.seating.side_names)}

    @property
    def finished(self) -> bool:
        return self._judged.finished

    @property
    def winner(self) -> str | None:
        return self._judged.winner_name

    @property
    def in_doubt(self) -> bool:
        """A wrong pad with no tricks can be read with another winner. `winner` is then the likeliest."""
        return self._judged.is_winner_in_doubt

    @property
    def findings(self) -> list[dict[str, Any]]:
        """As `audit` has them."""
        findings: list[dict[str, Any]] = self.audit()["findings"] if self._judged.findings else []
        return findings

    @property
    def events(self) -> list[dict[str, Any]]:
        """One for each line of its log: the `game` event first, and corrections as they were made."""
        return [json.loads(event_line(event)) for event in self._recorded.logged.events]

    def audit(self) -> dict[str, Any]:
        """One game of `audit --json`."""
        audit: dict[str, Any] = json.loads(game_json(audit_judged(self._recorded.logged, self._judged)))
        return audit

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and list(recorded_of(self).logged.events) == list(
            recorded_of(other).logged.events
        )

    def __hash__(self) -> int:
        return hash((self.id, len(self._recorded.logged.events)))

    def __repr__(self) -> str:
        totals = ", ".join(f"{name} {total}" for name, total in self.totals.items())
        state = "finished" if self.finished else f"hand {self._judged.next_hand_number}"
        return f"<Game {totals}; {state}>"

    @property
    def _judged(self) -> JudgedGame:
        return self._recorded.judged

    def _after(self, entry: commands.Entry) -> "Game":
        try:
            return Game(plan(self._recorded, entry, now=_now()).game)
        except Refusal as refusal:
            finding, player = refusal.finding, refusal.game.player_of(refusal.finding)
            raise illegal_move(refusal.fact, finding.code, finding.hand, finding.trick, player) from None
        except GameOver as error:
            raise illegal_move(error.problem, Code.AFTER_GAME_END, len(error.game.hands), None, None) from None


def recorded_of(game: Game) -> RecordedGame:
    """The recorded game inside a `Game`, for the rest of the API."""
    return game._recorded


def names_of(players: Iterable[str] | str, teams: Iterable[str] | None = None) -> Names:
    names = parse_names(players) if isinstance(players, str) else Names(_checked_names(players))
    if teams is None:
        return names
    team_names = _checked_names(teams)
    if isinstance(teams, str | Mapping) or len(team_names) != 2:
        raise SpadesError('Give just the names, as in teams=["Us", "Them"]. Seats 1 and 3 play seats 2 and 4.')
    return Names(names.players, (team_names[0], team_names[1]))


def _checked_names(given: Iterable[str]) -> tuple[str, ...]:
    names: Sequence[object] = list(given)
    for name in names:
        if not isinstance(name, str):
            raise SpadesError(f"A name must be text, unlike {name!r}.")
    return tuple(str(name).strip() for name in names)


def day_of(date: datetime.date | str | None) -> datetime.date | None:
    if isinstance(date, datetime.datetime):
        return date.date()
    return date if date is None or isinstance(date, datetime.date) else parse_typed_date(str(date))


def _begin(setup: Setup, dealer: int, game_id: str | None = None, date: datetime.date | str | None = None) -> Game:
    now = _now()
    event = new_game_event(setup, now, _RANDOM_BYTES_IN_AN_ID)
    event = replace(event, id=event.id if game_id is None else game_id.strip(), date=day_of(date) or event.date)
    check_reads_back(event)
    return Game(begin_game(event, dealer, now))


def _now() -> datetime.datetime:
    return datetime.datetime.now().astimezone()
