"""What a phone or a script may send, and the recorder's command for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from spades_log.errors import SpadesError
from spades_log.game.bids import Bid
from spades_log.game.fields import MAX_TRICKS, Card, Name, Number, Tricks
from spades_log.game.pad_row import PadRow
from spades_log.game.rules.options import Options, checked_options
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.log.events import Adjust, Note
from spades_log.recorder import commands
from spades_log.recorder.syntax.parse import parse_typed
from spades_log.referee.results import JudgedGame
from spades_log.repair import edits
from spades_log.text import quoted

Cards = Annotated[tuple[Card, ...], Field(max_length=MAX_TRICKS)]


@dataclass(frozen=True)
class NewGame:
    setup: Setup
    dealer: int


@dataclass(frozen=True)
class Resume:
    game_id: str


Request = commands.Entry | commands.Rematch | NewGame | Resume


class RowPart(BaseModel):
    """One player's or team's figures on a paper pad."""

    bid: Annotated[str, Field(pattern=r"^[0-9]{1,2}b?$")] | None = None
    tricks: Tricks | None = None
    total: Number | None = None


class Tap(BaseModel):
    """Either `line`, as it would be typed at the prompt, or `do` with the fields that it takes."""

    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, Field(min_length=1, max_length=200)]
    version: Annotated[int, Field(strict=True)] | None = None
    line: str | None = None
    do: str | None = None
    confirmed: bool = False

    name: Name | None = None
    text: Annotated[str, Field(max_length=500)] | None = None
    hand: Annotated[int, Field(ge=1)] | None = None
    trick: Annotated[int, Field(ge=1)] | None = None
    bid: Tricks | None = None
    blind: bool = False
    card: Card | None = None
    other: Card | None = None
    cards: Cards = ()
    got: Cards = ()
    took: Literal["first", "second"] | None = None
    where: Literal["before", "after"] = "after"
    to: Name | None = None
    counts: dict[Name, Tricks] = {}
    totals: dict[Name, Number] = {}
    row: dict[Name, RowPart] = {}
    points: Number = 0
    bags: Number = 0
    tricks: Number = 0
    set: bool = False
    players: Annotated[list[Name], Field(max_length=4)] = []
    dealer: Annotated[int, Field(ge=0, le=3)] = 0
    rules: dict[str, Any] = {}

    def needs(self, field: str) -> Any:
        value = getattr(self, field)
        if value is None or value in ({}, ()):
            raise SpadesError(f"To {self.do}, give its {field}.")
        return value

    @property
    def play(self) -> edits.PlayRef:
        return edits.PlayRef(self.needs("card"), self.trick, self.name)


class BadRequest(SpadesError):
    """It is not a tap at all."""


def read_tap(body: bytes) -> Tap:
    try:
        tap = Tap.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] and problem["loc"][0] not in ("id", "version", "line", "do"):
            raise SpadesError(f"{quoted(problem['loc'][-1])} cannot be taken: {problem['msg'].lower()}.") from None
        where = f'"{problem["loc"][0]}": ' if problem["loc"] else ""
        raise BadRequest(f'{where}{problem["msg"]}. Send JSON such as {{"line":"kh","version":1,"id":"a1"}}.') from None
    if (tap.line is None) == (tap.do is None):
        raise BadRequest('Give either "line" or "do".')
    return tap


def request_of(tap: Tap, game: JudgedGame | None) -> Request:
    if tap.do == "new":
        setup = setup_for(Names(tuple(name.strip() for name in tap.players)), checked_options(tap.rules))
        return NewGame(setup, tap.dealer % setup.seating.size)
    if tap.do == "resume":
        return Resume(tap.needs("text"))
    if game is None:
        raise SpadesError("No game has been started yet.")
    if tap.do == "rematch":
        return commands.Rematch()
    if tap.line is not None:
        request = parse_typed(f"{tap.line} !" if tap.confirmed else tap.line, game)
        if not isinstance(request, commands.Entry | commands.Rematch):
            raise SpadesError(f"{quoted(tap.line)} records nothing. GET /api/game has the board.")
        return request
    if tap.do not in _COMMANDS:
        raise BadRequest(f"There is no command {quoted(tap.do)}.")
    _check_names(tap, game)
    is_from_the_pad = tap.do in ("row", "pad", "fix-pad")
    return commands.Entry([_COMMANDS[tap.do](tap, game)], tap.confirmed or is_from_the_pad)


def _check_names(tap: Tap, game: JudgedGame) -> None:
    known = {*game.seating.players, *game.seating.side_names}
    for name in (tap.name, tap.to, *tap.counts, *tap.totals, *tap.row):
        if name is not None and name not in known:
            raise SpadesError(f"{quoted(name)} is not in this game.")


def _player(tap: Tap, game: JudgedGame, field: str = "name") -> str:
    return game.seating.player_named(tap.needs(field))


def _side(tap: Tap, game: JudgedGame) -> str:
    return game.seating.side_names[game.seating.side_named(tap.needs("name"))]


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
            totals[seating.side_names[seating.side_named(name)]] = part.total
    tricks = {name: part.tricks for name, part in tap.row.items()}
    return commands.CopyRow(PadRow(bids, tricks, totals))


def _adjust(tap: Tap, game: JudgedGame) -> commands.AddEvent:
    if not (tap.points or tap.bags or tap.tricks or tap.set):
        raise SpadesError("Give some points, bags or tricks.")
    return commands.AddEvent(Adjust(_side(tap, game), tap.points, tap.bags, tap.tricks, tap.set, tap.text))


def _rules(tap: Tap, game: JudgedGame) -> commands.ChangeRules:
    options: Options = checked_options(tap.needs("rules"))
    return commands.ChangeRules(options)


def _fix(edit: Callable[[Tap, JudgedGame], commands.Edit]) -> Callable[[Tap, JudgedGame], commands.Fix]:
    return lambda tap, game: commands.Fix(edit(tap, game), tap.hand)


_COMMANDS: dict[str, Callable[[Tap, JudgedGame], commands.Command]] = {
    "bid": lambda tap, _: commands.MakeBid(_bid(tap), tap.name),
    "play": lambda tap, _: commands.PlayCard(tap.needs("card"), tap.name),
    "won": lambda tap, game: commands.WinTrick(_player(tap, game)),
    "rest": lambda tap, game: commands.WinTheRest(_player(tap, game)),
    "tally": lambda tap, _: commands.CountTricks(tap.needs("counts")),
    "draw": _draw,
    "holds": _holds,
    "swap": lambda tap, game: commands.SwapCards(tap.needs("cards"), tap.needs("got"), _player(tap, game)),
    "row": _row,
    "pad": lambda tap, _: commands.WritePad(tap.needs("totals"), {}),
    "redeal": lambda *_: commands.Redeal(),
    "renege": lambda tap, _: commands.Renege(tap.needs("name")),
    "adjust": _adjust,
    "note": lambda tap, _: commands.AddEvent(Note(tap.needs("text"))),
    "end": lambda *_: commands.StopGame(),
    "concede": lambda tap, game: commands.Concede(_side(tap, game)),
    "agreed": lambda *_: commands.AgreeResult(),
    "first": lambda tap, game: commands.NameDealer(_player(tap, game)),
    "undo": lambda *_: commands.Undo(),
    "undo-mine": lambda *_: commands.Undo(only_hidden=True),
    "rules": _rules,
    "rename": lambda tap, _: commands.Rename(tap.needs("name"), tap.needs("text").strip()),
    "fix-first": lambda tap, game: commands.FixDealer(_player(tap, game), tap.hand),
    "fix-bid": _fix(lambda tap, _: commands.FixBid(tap.needs("name"), _bid(tap))),
    "fix-tally": _fix(lambda tap, _: commands.FixTally(tap.needs("counts"))),
    "fix-pad": _fix(lambda tap, _: commands.FixPad(commands.WritePad(tap.needs("totals"), {}))),
    "fix-card": _fix(lambda tap, _: edits.ReplaceCard(tap.play, tap.needs("other"))),
    "fix-held": _fix(lambda tap, _: edits.ReplaceHeldCard(tap.needs("card"), tap.needs("other"), last=True)),
    "fix-order": _fix(lambda tap, _: edits.ReverseCards(tap.play, tap.needs("other"))),
    "fix-player": _fix(lambda tap, game: edits.ReassignCard(tap.play, _player(tap, game, "to"))),
    "fix-winner": _fix(lambda tap, game: edits.ReplaceWinner(tap.needs("trick"), _player(tap, game))),
    "remove": _fix(lambda tap, _: edits.RemoveCard(tap.play)),
    "insert": _fix(lambda tap, _: edits.InsertCards(tap.play, tap.where, (tap.needs("other"),))),
}
