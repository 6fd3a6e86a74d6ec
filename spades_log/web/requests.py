"""What a phone or a script may send, and the recorder's command for each."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError

from spades_log.analysis.bots.levels import Level
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid
from spades_log.game.fields import MAX_NAME, MAX_NUMBER, MAX_TRICKS, Card, Name, Number, Tricks
from spades_log.game.pad_row import PadRow
from spades_log.game.rules.options import BadValue, checked_options
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import TWO
from spades_log.log.dates import parse_typed_date
from spades_log.log.events import Adjust, Uncounted
from spades_log.practice.start import DEFAULT_LEVEL, DEFAULT_NAME, names_at_practice, new_practice
from spades_log.recorder import commands
from spades_log.recorder.corrections.game import swap_meant
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.played_rows.record import hand_for_rows
from spades_log.recorder.syntax.parse import parse_typed
from spades_log.recorder.visibility import is_private
from spades_log.referee.results import JudgedGame
from spades_log.repair import edits
from spades_log.text import quoted
from spades_log.web.pad_rows import row_of_teams_and_players
from spades_log.web.saved_state import Way
from spades_log.web.version import Freshness, Version

Cards = Annotated[tuple[Card, ...], Field(max_length=MAX_TRICKS)]
# A row that is too long is still taken in, so that the card too many can be found.
PlayedRow = Annotated[tuple[Card, ...], Field(max_length=2 * MAX_TRICKS)]
CardGuesses = Annotated[dict[Card, Annotated[float, Field(ge=0, le=1)]], Field(max_length=60)]
RowGuesses = Annotated[list[CardGuesses], Field(max_length=2 * MAX_TRICKS)]


# A team that is called after its players may have a name as long as both.
SideName = Annotated[str, Field(min_length=1, max_length=3 * MAX_NAME)]
TapId = Annotated[str, Field(min_length=1, max_length=200)]
M = TypeVar("M", bound=BaseModel)


class Change(BaseModel):
    """What is agreed for one side."""

    points: Number = 0
    bags: Number = 0
    tricks: Number = 0
    set: bool = False


class RowPart(BaseModel):
    """One player's or team's figures on a paper pad."""

    bid: Annotated[str, Field(pattern=r"^[0-9]{1,2}b?$")] | None = None
    tricks: Tricks | None = None
    total: Number | None = None


class Start(BaseModel):
    """A new game."""

    model_config = ConfigDict(extra="forbid")

    id: TapId
    players: Annotated[list[Name], Field(max_length=4)] = []
    dealer: Annotated[int, Field(ge=0, le=3)] = 0
    rules: dict[str, Any] = {}
    uncounted: Uncounted | None = None
    # For practice, these take the place of `players`.
    person: Annotated[str, Field(max_length=MAX_NAME)] = ""
    seats: int = TWO.size
    level: Level = DEFAULT_LEVEL
    seed: Annotated[int, Field(ge=0, lt=2**53)] | None = None
    # It comes from a screen, which can put a question to the table. These are the questions that it has answered.
    ask: bool = False
    answered: Annotated[list[str], Field(max_length=20)] = []

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.id.encode("utf-8", "replace")).hexdigest()[:16]

    def new_game(self) -> NewGame:
        if self.uncounted == "practice":
            names = names_at_practice(" ".join(self.person.split()) or DEFAULT_NAME, self.seats, self.level)
            return new_practice(checked_setup(names, self.rules), self.level, self.seed)
        setup = checked_setup(Names(tuple(name.strip() for name in self.players)), self.rules)
        return NewGame(setup, self.dealer % setup.seating.size, uncounted=self.uncounted)


class Tap(Start, Change):
    """Either `line`, as it would be typed at the prompt, or `do` with the fields that it takes."""

    game: str | None = None
    version: Annotated[int, Field(strict=True)] | None = None
    line: str | None = None
    do: str | None = None
    confirmed: bool = False
    # By the key of each of the recorder's questions, the place of the answer that was tapped.
    picked: Annotated[dict[str, int], Field(max_length=20)] = {}

    name: SideName | None = None
    text: Annotated[str, Field(max_length=500)] | None = None
    # The hand that is to be corrected, or else the one that the sender was looking at.
    hand: Annotated[int, Field(ge=0)] | None = None
    trick: Annotated[int, Field(ge=1)] | None = None
    bid: Tricks | None = None
    blind: bool = False
    nil_tricks: Tricks | None = None
    # For a renege: whether the player's Nil still stood, and whether the deal has been thrown in.
    nil_stood: bool | None = None
    thrown_in: bool | None = None
    card: Card | None = None
    other: Card | None = None
    cards: Cards = ()
    got: Cards = ()
    # By player: their cards in the order played, and for each place, what else a camera took its card for.
    rows: Annotated[dict[Name, PlayedRow], Field(max_length=4)] = {}
    guesses: Annotated[dict[Name, RowGuesses], Field(max_length=4)] = {}
    took: Literal["first", "second"] | None = None
    where: Literal["before", "after"] = "after"
    to: Name | None = None
    counts: dict[SideName, Tricks] = {}
    totals: dict[SideName, Number] = {}
    row: dict[SideName, RowPart] = {}
    # The pad's totals, by hand.
    pads: dict[int, dict[SideName, Number]] = {}
    changes: dict[SideName, Change] = {}
    names: dict[SideName, Name] = {}
    what: commands.Cancellable | None = None
    number: int | None = None
    way: Way | None = None
    by_team: bool | None = None
    # Against the bots: the place in the game that the tap is for, what is chosen there, and a hand's points lost.
    place: int | None = None
    choice: StrictInt | Annotated[str, Field(max_length=10)] | None = None
    lost: Annotated[float, Field(ge=0, le=MAX_NUMBER)] | None = None
    # A season's first day.
    date: Annotated[str, Field(max_length=100)] | None = None

    def needs(self, field: str) -> Any:
        value = getattr(self, field)
        if value is None or value in ({}, ()):
            raise SpadesError(_IF_MISSING.get(field, "Something is missing."), hint=f'"{self.do}" needs "{field}".')
        return value

    @property
    def seen(self) -> Version | None:
        return None if self.version is None else Version.from_number(self.version)

    def needs_version(self) -> Version:
        if self.seen is None:
            raise BadRequest('Give the "version" that GET /api/game last gave.')
        return self.seen

    @property
    def play(self) -> edits.PlayRef:
        return edits.PlayRef(self.needs("card"), self.trick, self.name)


_IF_MISSING = {
    "cards": "Tap the cards that were given away.",
    "got": "Tap the cards that came back, too.",
    "totals": "Type at least one total.",
    "pads": "Type at least one total.",
    "rows": "Tap the cards that were played.",
    "row": "Pick everyone's bid.",
    "text": "Type something first.",
}
_A_NUMBER = "must be a whole number, within a million either way."
_A_NAME = f"A name must have 1 to {MAX_NAME} characters, on one line."
# By field, for those that a person fills in.
_IF_WRONG = {
    **{field: f"The {field} {_A_NUMBER}" for field in ("points", "bags", "tricks", "total")},
    "totals": f"A total {_A_NUMBER}",
    "pads": f"A total {_A_NUMBER}",
    "names": _A_NAME,
    "person": _A_NAME,
    "players": f"A game has two to four players. {_A_NAME}",
    "text": "That is too long: 500 characters at most.",
    **dict.fromkeys(("cards", "got"), "That is more cards than a hand has."),
}


class BadRequest(SpadesError):
    """The request is not a tap at all."""


def read_body(model: type[M], body: bytes) -> M:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
    place = [str(part) for part in problem["loc"]]
    if place and place[0] not in ("id", "game", "version", "line", "do"):
        words = _IF_WRONG.get(place[0]) or _IF_WRONG.get(place[-1], "That cannot be taken.")
        raise SpadesError(words, hint=f"{quoted('.'.join(place))}: {problem['msg'].lower()}.")
    where = f'"{place[0]}": ' if place else ""
    example = '{"line":"kh","version":1,"id":"a1"}' if model is Tap else '{"players":["Ann","Bob"],"id":"a1"}'
    raise BadRequest(f"{where}{problem['msg']}. Send JSON such as {example}.")


def read_tap(body: bytes) -> Tap:
    tap = read_body(Tap, body)
    if (tap.line is None) == (tap.do is None):
        raise BadRequest('Give either "line" or "do".')
    return tap


def for_players(error: SpadesError) -> str:
    """Say what is wrong, with no advice on what to type or send."""
    return error.on_a_form if isinstance(error, BadValue) else error.problem


def checked_setup(names: Names, rules: dict[str, Any]) -> Setup:
    setup = setup_for(names, checked_options(rules))
    if any(len(name) > MAX_NAME for name in setup.seating.side_names):
        raise SpadesError(f"Two partners' names may have {MAX_NAME - len(' & ')} characters between them. Shorten one.")
    return setup


def request_of(tap: Tap, game: JudgedGame) -> commands.Entry | commands.Rematch:
    if tap.do == "rematch":
        return commands.Rematch()
    if tap.line is not None:
        request = parse_typed(f"{tap.line} !" if tap.confirmed else tap.line, game)
        if not isinstance(request, commands.Entry | commands.Rematch):
            raise SpadesError(f"{quoted(tap.line)} records nothing. GET /api/game has the board.")
        if isinstance(request, commands.Entry) and tap.hand is not None:
            return replace(request, commands=[_in_hand(command, tap.hand, game) for command in request.commands])
        return request
    if tap.do not in _COMMANDS:
        raise BadRequest(f"There is no command {quoted(tap.do)}.")
    _check_names(tap, game)
    is_from_the_pad = tap.do in ("row", "pad", "fix-pad", "fix-row", "insert-row", "remove-row")
    if tap.do.startswith("fix-") and tap.hand is not None:
        game = game.during(tap.hand)
    return commands.Entry([_COMMANDS[tap.do](tap, game)], tap.confirmed or is_from_the_pad)


def freshness_of(tap: Tap, request: commands.Entry | commands.Rematch, game: JudgedGame) -> Freshness:
    if isinstance(request, commands.Entry) and is_private(request, game):
        return Freshness.THIS_DEAL
    match request:
        case commands.Entry([commands.PlayedRows() as rows]):
            return _freshness_of_rows(rows, game)
    return Freshness.ANY if tap.do == "fix-holds" and tap.hand else Freshness.LATEST


def _freshness_of_rows(rows: commands.PlayedRows, game: JudgedGame) -> Freshness:
    """Each phone sends its row at its own pace. To replace a whole play, its sender must have seen that."""
    number = hand_for_rows(game, rows)
    if rows.hand is None and number != game.next_hand_number:
        return Freshness.LATEST
    if not 1 <= number < game.next_hand_number:
        return Freshness.THIS_DEAL
    return Freshness.LATEST if game.hand_numbered(number).moves.all_cards_played else Freshness.ANY


def _in_hand(command: commands.Command, hand: int, game: JudgedGame) -> commands.Command:
    if hand > game.next_hand_number and isinstance(command, commands.ForAnyHand):
        raise SpadesError(f"There is no hand {hand}.")
    if isinstance(command, commands.PlayedRows) and command.hand is None and not command.is_a_fix:
        return replace(command, hand=hand)
    if isinstance(command, commands.ForAnyHand) and command.hand is None and hand <= len(game.hands):
        return replace(command, hand=hand)
    return command


def _check_names(tap: Tap, game: JudgedGame) -> None:
    known = {*game.seating.everyone, *game.seating.side_names}
    on_pads = [name for totals in tap.pads.values() for name in totals]
    for name in (tap.name, tap.to, *on_pads, *tap.counts, *tap.totals, *tap.row, *tap.rows, *tap.changes, *tap.names):
        if name is not None and name not in known:
            raise SpadesError(f"{quoted(name)} is not in this game.")


def _player(tap: Tap, game: JudgedGame, field: str = "name") -> str:
    return game.seating.player_named(tap.needs(field))


def _side(name: str, game: JudgedGame) -> str:
    return game.seating.side_names[game.seating.side_named(name)]


def _bid(tap: Tap) -> Bid:
    return Bid(tap.needs("bid"), tap.blind)


def _draw(tap: Tap, game: JudgedGame) -> commands.DrawCard:
    return commands.DrawCard(tap.needs("card"), tap.other, tap.took, _player(tap, game))


def _holds(tap: Tap, game: JudgedGame) -> commands.HoldCards:
    if len(tap.cards) != game.setup.hand_size:
        raise SpadesError(f"A hand has {game.setup.hand_size} cards, and you have picked {len(tap.cards)}.")
    return commands.HoldCards(tap.cards, _player(tap, game))


def _row(tap: Tap, game: JudgedGame) -> commands.CopyRow:
    seating, bids, totals = game.seating, {}, {}
    for name, part in tap.needs("row").items():
        if part.bid is not None:
            bids[name] = Bid(int(part.bid.removesuffix("b")), blind=part.bid.endswith("b"))
        if part.total is not None:
            totals[_side(name, game)] = part.total
    tricks = {name: part.tricks for name, part in tap.row.items()}
    teams = tricks.keys() & seating.side_names
    if seating.partnered and teams and len(teams) < len(tricks):
        counts = {name: took for name, took in tricks.items() if took is not None}
        bids_itself = game.rules.bids_itself(tap.hand or game.next_hand_number)
        return commands.CopyRow(row_of_teams_and_players(seating, bids, counts, totals, bids_itself))
    # A form sends nothing for a line that was left empty.
    is_by_player = seating.partnered and all(map(seating.is_player, tricks))
    for name in seating.players if is_by_player or set(tricks) - set(seating.side_names) else seating.side_names:
        tricks.setdefault(name, None)
    return commands.CopyRow(PadRow(bids, tricks, totals))


def _pads(tap: Tap, game: JudgedGame) -> commands.FixPads:
    pads: dict[int, dict[str, int]] = tap.needs("pads")
    by_hand = {hand: {_side(name, game): total for name, total in totals.items()} for hand, totals in pads.items()}
    if not any(by_hand.values()):
        raise SpadesError(_IF_MISSING["pads"])
    return commands.FixPads({hand: totals for hand, totals in by_hand.items() if totals})


def _adjust(tap: Tap, game: JudgedGame) -> commands.AdjustScores:
    changes: Mapping[str, Change] = tap.changes if tap.name is None else {tap.name: tap}
    adjustments = [
        Adjust(_side(name, game), change.points, change.bags, change.tricks, change.set, tap.text)
        for name, change in changes.items()
        if change.points or change.bags or change.tricks or change.set
    ]
    if not adjustments:
        raise SpadesError("Give some points, bags or tricks.")
    return commands.AdjustScores(adjustments, tap.hand)


def _rename(tap: Tap, game: JudgedGame) -> commands.Rename:
    names = {old: new.strip() for old, new in (tap.names or {tap.needs("name"): tap.needs("text")}).items()}
    is_a_swap = tap.ask and swap_meant(game.seating, names) is not None
    if (
        not is_a_swap
        and game.seating.names.teams is None
        and all(names.get(name, name) == name for name in game.seating.side_names)
    ):
        players = tuple(names.get(name, name) for name in game.seating.names.players)
        checked_setup(Names(players), game.setup.options)
    return commands.Rename(names)


def _substitute(tap: Tap, game: JudgedGame) -> commands.SubstitutePlayer:
    return commands.SubstitutePlayer(tap.needs("text").strip(), _player(tap, game))


def _rules(tap: Tap, game: JudgedGame) -> commands.ChangeRules:
    return commands.ChangeRules(checked_options(tap.needs("rules")))


def _fix(edit: Callable[[Tap, JudgedGame], commands.Edit]) -> Callable[[Tap, JudgedGame], commands.Fix]:
    return lambda tap, game: commands.Fix(edit(tap, game), tap.hand)


_COMMANDS: dict[str, Callable[[Tap, JudgedGame], commands.Command]] = {
    "bid": lambda tap, _: commands.MakeBid(_bid(tap), tap.name, bool(tap.by_team)),
    "play": lambda tap, _: commands.PlayCard(tap.needs("card"), tap.name),
    "won": lambda tap, game: commands.WinTrick(_player(tap, game)),
    "rest": lambda tap, game: commands.WinTheRest(_player(tap, game)),
    "tally": lambda tap, _: commands.CountTricks(tap.needs("counts")),
    "draw": _draw,
    "holds": _holds,
    "played": lambda tap, _: commands.PlayedRows(tap.needs("rows"), tap.hand, guesses=tap.guesses),
    "swap": lambda tap, game: commands.SwapCards(tap.needs("cards"), tap.needs("got"), _player(tap, game)),
    "row": _row,
    "pad": lambda tap, _: commands.WritePad(tap.needs("totals"), {}),
    "redeal": lambda *_: commands.Redeal(),
    "renege": lambda tap, _: commands.Renege(tap.needs("name"), tap.hand, tap.nil_stood, tap.thrown_in),
    "adjust": _adjust,
    "note": lambda tap, _: commands.AddNote(tap.needs("text")),
    "end": lambda *_: commands.StopGame(),
    "concede": lambda tap, game: commands.Concede(_side(tap.needs("name"), game)),
    "forfeit": lambda tap, game: commands.Forfeit(_side(tap.needs("name"), game)),
    "sub": _substitute,
    "fix-sub": lambda tap, game: commands.FixSubstitute(_substitute(tap, game), tap.needs("hand")),
    "time": lambda *_: commands.CallTime(),
    "last-hand": lambda *_: commands.CallTime(is_dealt=True),
    "agreed": lambda *_: commands.AgreeResult(),
    "likeliest": lambda *_: commands.TakeLikeliest(),
    "first": lambda tap, game: commands.NameDealer(_player(tap, game)),
    "undo": lambda *_: commands.Undo(),
    "undo-mine": lambda *_: commands.Undo(only_hidden=True),
    "rules": _rules,
    "rename": _rename,
    "date": lambda tap, _: commands.FixDate(parse_typed_date(tap.needs("text"))),
    "keep": lambda tap, _: commands.KeepGame(parse_typed_date(tap.needs("text"))),
    "cancel": lambda tap, _: commands.Cancel(tap.needs("what"), tap.hand, tap.number),
    "fix-result": lambda tap, _: commands.FixResult(tap.needs("totals")),
    "fix-first": lambda tap, game: commands.FixDealer(_player(tap, game), tap.hand),
    "fix-bid": _fix(lambda tap, _: commands.FixBid(tap.needs("name"), _bid(tap), tap.nil_tricks)),
    "fix-tally": _fix(lambda tap, _: commands.FixTally(tap.needs("counts"))),
    "fix-pad": _fix(lambda tap, _: commands.FixPad(commands.WritePad(tap.needs("totals"), {}))),
    "fix-pads": _pads,
    "fix-row": _fix(lambda tap, game: commands.FixRow(_row(tap, game).row)),
    "insert-row": _fix(lambda tap, game: commands.InsertRow(_row(tap, game).row)),
    "remove-row": _fix(lambda *_: commands.RemoveRow()),
    "fix-holds": _fix(_holds),
    "fix-card": _fix(lambda tap, _: edits.ReplaceCard(tap.play, tap.needs("other"))),
    "fix-held": _fix(
        lambda tap, _: edits.ReplaceHeldCard(tap.needs("card"), tap.needs("other"), last=tap.where == "after")
    ),
    "fix-mine": _fix(lambda tap, game: edits.ReplaceOwnCard(_player(tap, game), tap.needs("card"), tap.needs("other"))),
    "fix-order": _fix(lambda tap, _: edits.ReverseCards(tap.play, tap.needs("other"))),
    "fix-player": _fix(lambda tap, game: edits.ReassignCard(tap.play, _player(tap, game, "to"))),
    "fix-winner": _fix(lambda tap, game: edits.ReplaceWinner(tap.needs("trick"), _player(tap, game))),
    "remove": _fix(lambda tap, _: edits.RemoveCard(tap.play)),
    "insert": _fix(lambda tap, _: edits.InsertCards(tap.play, tap.where, (tap.needs("other"),))),
}
