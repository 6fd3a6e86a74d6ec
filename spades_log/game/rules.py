"""House rules. The defaults never change, because logs rely on them."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter, ValidationError

from spades_log.game.cards import JOKERS, Deck, deck_of, parse_card
from spades_log.game.errors import SpadesError
from spades_log.game.fields import STRICT, Card, Count, Number, Positive, UpToThirteen
from spades_log.game.words import did_you_mean, fold, quoted

Options = dict[str, Any]
T = TypeVar("T")

_YES_NO = "true or false"
_COUNT = "a whole number from 0 to 1,000,000"
_POSITIVE = "a whole number from 1 to 1,000,000"
_NUMBER = "a whole number within ±1,000,000"
_TRICKS = "a whole number from 0 to 13"
_CARDS = "cards such as BJ,LJ,2D, or none"
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "none": None, "null": None}

_JOKER_HINT = " For jokers, try high_trumps=BJ,LJ with removed=2H,2C."

FOUR_SEAT_DEFAULTS: Options = {"nil_bags": True, "exchange": 2}


def _option(default: T, takes: str, meaning: str) -> T:
    return field(default=default, metadata={"takes": takes, "description": meaning})


@dataclass(frozen=True, slots=True)
class Rules:
    """A table's house rules. A log holds those that differ from the defaults."""

    __pydantic_config__ = STRICT

    target: Positive = _option(500, _POSITIVE, "Points that win.")
    floor: Number | None = _option(
        None, f"{_NUMBER}, or none", "The game also ends when a side falls to this. The higher score wins."
    )
    hands: Positive | None = _option(
        None, f"{_POSITIVE}, or none", "The game also ends after this many hands. The higher score wins."
    )
    max_sets: Positive | None = _option(
        None, f"{_POSITIVE}, or none", "A side that is set this often loses. A failed Nil is not a set."
    )
    set: Literal["bid", "short", "zero"] = _option(
        "bid", "bid, short or zero", "A set costs 10 a trick of the bid (bid), 10 a trick short (short), or zero."
    )
    ten_for_200: bool = _option(False, _YES_NO, "A made contract of 10 or more scores 200, plus its bags.")
    min_bid: UpToThirteen = _option(0, _TRICKS, "The lowest contract allowed, unless the side bids only Nil.")
    bag_points: Number = _option(1, _NUMBER, "Points for each bag. May be 0 or negative.")
    bag_limit: Count = _option(10, _COUNT, "This many bags bring a penalty. 0 turns penalties off.")
    bag_penalty: Count = _option(100, _COUNT, "Points lost at the bag limit.")
    bags_carry: bool = _option(True, _YES_NO, "Bags past the limit carry on. If false, a penalty resets them to 0.")
    nil: Count = _option(100, _COUNT, "What a Nil wins or loses. 0 forbids the bid.")
    blind_nil: Count = _option(200, _COUNT, "What a Blind Nil wins or loses. 0 forbids the bid.")
    blind_behind: Count = _option(0, _COUNT, "How far behind a side must be to bid Blind Nil. 0 is any time.")
    nil_bags: bool = _option(False, _YES_NO, "The tricks of a failed Nil are bags, even if the partner is set.")
    nil_helps: bool = _option(False, _YES_NO, "The tricks of a failed Nil count towards the partner's bid instead.")
    exchange: UpToThirteen = _option(3, _TRICKS, "The most cards that a Blind Nil may swap.")
    dealer_first: bool = _option(False, _YES_NO, "Whoever draws first, or deals, also bids and leads first.")
    break_spades: bool = _option(True, _YES_NO, "Spades must be broken before they are led.")
    high_trumps: tuple[Card, ...] = _option(
        (), _CARDS, "Cards that are spades above the ace, highest first. The jokers are BJ and LJ."
    )
    removed: tuple[Card, ...] = _option((), _CARDS, "Cards taken out to leave 52 when jokers are in.")

    @property
    def deck(self) -> Deck:
        return deck_of(self.high_trumps, self.removed)


OPTIONS = {option.name: option for option in fields(Rules)}


def rules_for(options: Mapping[str, Any] | None, seats: int) -> Rules:
    """The rules in force, given options that `checked_options` has passed."""
    chosen = (FOUR_SEAT_DEFAULTS if seats == 4 else {}) | dict(options or {})
    frozen: Options = {name: tuple(value) if isinstance(value, list) else value for name, value in chosen.items()}
    rules = Rules(**frozen)
    if rules.floor is not None and rules.floor >= rules.target:
        raise SpadesError(f"The floor ({rules.floor}) must be below the target ({rules.target}).")
    if rules.high_trumps or rules.removed:
        _check_deck(rules)
    return rules


def without_defaults(options: Mapping[str, Any], seats: int) -> Options:
    rules, usual = rules_for(options, seats), rules_for(None, seats)
    return {name: options[name] for name in OPTIONS if getattr(rules, name) != getattr(usual, name)}


def checked_options(options: Mapping[str, Any]) -> Options:
    """Options as people type them, in the form that a log stores."""
    checked: Options = {}
    for typed_name, typed in options.items():
        name = re.sub(r"[- ]", "_", fold(typed_name))
        if name not in OPTIONS:
            hint = _JOKER_HINT if "joker" in name else did_you_mean(name, OPTIONS)
            raise SpadesError(f"There is no rule {quoted(typed_name)}.{hint} The rules are: {', '.join(OPTIONS)}.")
        if name in checked:
            raise SpadesError(f"The rule {name} is given twice. Keep one.")
        checked[name] = _cards(typed) if OPTIONS[name].default == () else _value(typed)
        try:
            _adapter().validate_json(json.dumps({name: checked[name]}, default=str))
        except ValidationError:
            takes = OPTIONS[name].metadata["takes"]
            raise SpadesError(f"The rule {name} takes {takes}, not {quoted(show_value(typed))}.") from None
    return checked


def parse_options(assignments: Iterable[str]) -> Options:
    """Options from NAME=VALUE texts. The last of a name wins."""
    options: Options = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise SpadesError(f"Write a rule as NAME=VALUE, such as target=300, not {quoted(assignment)}.")
        options |= checked_options({name: value})
    return options


def show_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value)) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def default_words(name: str) -> str:
    with_four = f"; {show_value(FOUR_SEAT_DEFAULTS[name])} with four" if name in FOUR_SEAT_DEFAULTS else ""
    return show_value(OPTIONS[name].default) + with_four


def show_options(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={show_value(value)}" for name, value in options.items()]


@cache
def _adapter() -> TypeAdapter[Rules]:
    return TypeAdapter(Rules)


def _value(typed: object) -> object:
    if isinstance(typed, float) and typed.is_integer():
        return int(typed)
    if not isinstance(typed, str):
        return typed
    word = fold(typed).replace("−", "-")
    return int(float(word)) if re.fullmatch(r"[-+]?[0-9]{1,12}(\.0*)?", word) else _WORDS.get(word, word)


def _cards(typed: object) -> object:
    if _value(typed) is None:
        return []
    items = typed.replace(",", " ").split() if isinstance(typed, str) else typed
    return [parse_card(str(item)) or item for item in items] if isinstance(items, list | tuple) else items


def _check_deck(rules: Rules) -> None:
    named = rules.high_trumps + rules.removed
    if len(set(named)) < len(named):
        raise SpadesError("A card stands twice in high_trumps and removed. Name each card once.")
    if set(rules.removed) & set(JOKERS):
        raise SpadesError("A joker is in the deck only if high_trumps names it. Leave it out of removed.")
    if (size := len(rules.deck.cards)) != 52:
        raise SpadesError(
            f"This deck has {size} cards, and it needs 52. Remove one card for each joker, "
            "as in high_trumps=BJ,LJ with removed=2H,2C."
        )
