"""Options are house rules by name, as a person types them and as a log stores them: `{"target": 300}`."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Integral
from typing import Any

from pydantic import TypeAdapter, ValidationError

from spades_log.errors import SpadesError
from spades_log.game.cards import parse_card
from spades_log.game.rules.house_rules import RULES, Rules
from spades_log.game.variants import VARIANTS
from spades_log.text import did_you_mean, fold, listed, quoted, unquoted

Options = dict[str, Any]

_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "none": None, "null": None}
_JOKER_HINT = " For jokers, try high_trumps=BJ,LJ with removed=2H,2C."


class BadValue(SpadesError):
    def __init__(self, name: str, typed: object) -> None:
        wanted = f"takes {RULES[name].takes}, not {quoted(format_value(typed))}."
        super().__init__(f"The rule {name} {wanted}")
        # For a form, which knows a rule by its label.
        self.on_a_form = f"“{RULES[name].label}” {wanted}"
        self.args = name, typed


def parse_options(assignments: Iterable[str]) -> Options:
    """Options from NAME=VALUE texts. The last of a name wins."""
    options: Options = {}
    for assignment in assignments:
        name, equals, value = unquoted(assignment).partition("=")
        if not equals:
            raise SpadesError(f"Write a rule as NAME=VALUE, such as target=300, not {quoted(assignment)}.")
        options |= checked_options({name: value})
    return options


def parse_typed_options(typed: str) -> Options:
    """Options from one line, such as `target=300 high_trumps=BJ, LJ`, or for one rule `target 300`."""
    if "=" not in typed:
        typed = "=".join(typed.split(maxsplit=1))
    assignments = re.split(r"[\s,]+(?=[\w-]+\s*=)", typed.strip())
    return parse_options(assignments)


def checked_options(options: Mapping[str, Any]) -> Options:
    """Options as people type them, in the form that a log stores."""
    if not isinstance(options, Mapping):
        raise SpadesError(f'Give the rules by name, as in {{"target": 300}}, not as {quoted(options)}.')
    checked: Options = {}
    for typed_name, typed_value in options.items():
        name = _rule_named(typed_name)
        if name in checked:
            raise SpadesError(f"The rule {name} is given twice. Keep one.")
        checked[name] = _checked_value(name, typed_value)
    return checked


def format_options(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={format_value(value)}" for name, value in options.items()]


def format_value(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(str(item) for item in value) or "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def format_defaults(name: str) -> list[str]:
    """A rule's default, and then those of the variants that have their own."""
    defaults = [format_value(RULES[name].default)]
    titles_by_value: dict[str, list[str]] = {}
    for variant in VARIANTS.values():
        if name in variant.defaults:
            titles_by_value.setdefault(format_value(variant.defaults[name]), []).append(variant.title)
    defaults += [f"{value} with {listed(titles, 'or')}" for value, titles in titles_by_value.items()]
    return defaults


def _rule_named(typed: str) -> str:
    name = re.sub(r"[- ]", "_", fold(typed))
    if name not in RULES:
        hint = _JOKER_HINT if "joker" in name else did_you_mean(name, RULES)
        raise SpadesError(f"There is no rule {quoted(typed)}.{hint} The rules are: {', '.join(RULES)}.")
    return name


def _checked_value(name: str, typed: object) -> object:
    takes_cards = isinstance(RULES[name].default, tuple)
    value = _cards(typed) if takes_cards else _value(typed)
    try:
        _adapter().validate_json(json.dumps({name: value}, default=str))
    except ValidationError:
        raise BadValue(name, typed) from None
    return value


@cache
def _adapter() -> TypeAdapter[Rules]:
    return TypeAdapter(Rules)


def _value(typed: object) -> object:
    if isinstance(typed, float) and typed.is_integer():
        return int(typed)
    if isinstance(typed, Integral) and not isinstance(typed, bool):
        return int(typed)
    if not isinstance(typed, str):
        return typed
    word = fold(typed).replace("−", "-")
    if re.fullmatch(r"[-+]?[0-9]{1,12}(\.0*)?", word):
        return int(float(word))
    return _WORDS.get(word, word)


def _cards(typed: object) -> object:
    if _value(typed) is None:
        return []
    if isinstance(typed, str):
        typed = typed.replace(",", " ").split()
    if isinstance(typed, list | tuple):
        return [parse_card(str(item)) or item for item in typed]
    return typed
