"""The form of house rules, for these players. All that it says of a rule comes from that rule's field."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.cards import RANKS, SUITS
from spades_log.game.rules.house_rules import RULES, Group, Rules
from spades_log.game.rules.options import Options
from spades_log.game.rules.presets import RuleSet
from spades_log.game.setup import Setup, options_choosing, setup_for

# The cards that tables raise above the ace, highest first, and those that they take out to make room.
_CARDS_OFFERED = {"high_trumps": ("BJ", "LJ", "2D", "2H", "2C", "2S"), "removed": ("2C", "2D", "2H", "2S", "3C")}
_LOWEST_FIRST = tuple(rank + suit for rank in RANKS for suit in SUITS)


class SwitchField(NamedTuple):
    label: str
    is_on: bool
    # What the page puts in the form's fields when it is flipped.
    when_on: Options
    when_off: Options


class RuleField(NamedTuple):
    name: str
    label: str
    help: str
    kind: Literal["yes-no", "choice", "cards", "number"]
    value: Any
    choices: Mapping[str, str]
    may_be_empty: bool
    is_signed: bool
    switch: SwitchField | None
    # Those that matter only while this one is on.
    beneath: Sequence["RuleField"]


class RuleGroup(NamedTuple):
    title: str
    is_common: bool
    has_a_change: bool
    fields: Sequence[RuleField]


def rule_groups(setup: Setup, in_a_game: bool = False) -> list[RuleGroup]:
    """List the rules that apply to these players. A new game's own screen asks about partners, and dealing."""
    usual = _rules_with(setup, {})
    names = [name for name, rule in RULES.items() if rule.form.applies_to(setup.seating.variant)]
    if not in_a_game:
        names = [name for name in names if name not in options_choosing(setup.seating.variant)]
    under = {name: RULES[name].form.under for name in names}
    if usual.removed or usual.dealt or (setup.rules.removed and not setup.rules.high_trumps):
        # These players may take cards out even with no jokers, so that rule is not hidden with them.
        under["removed"] = None

    def field(name: str) -> RuleField:
        return _field(setup, name, usual, [field(other) for other in names if under[other] == name])

    groups = []
    for group in Group:
        own = [name for name in names if under[name] is None and RULES[name].form.group is group]
        has_a_change = any(getattr(setup.rules, name) != getattr(usual, name) for name in own)
        if own:
            groups.append(RuleGroup(group.value, group.is_common, has_a_change, [field(name) for name in own]))
    return groups


def _field(setup: Setup, name: str, usual: Rules, beneath: Sequence[RuleField]) -> RuleField:
    rule, value = RULES[name], getattr(setup.rules, name)
    kind: Literal["yes-no", "choice", "cards", "number"] = "number"
    choices = {}
    if isinstance(rule.default, bool):
        kind = "yes-no"
    elif isinstance(rule.default, tuple):
        offered = _LOWEST_FIRST if name == "removed" and usual.dealt else _CARDS_OFFERED.get(name, ())
        cards = offered if value == tuple(card for card in offered if card in value) else (*value, *offered)
        kind, choices = "cards", dict.fromkeys(cards, "")
    elif rule.choices:
        kind = "choice"
        choices = {word: label for word, label in rule.choices.items() if word == value or _fits(setup, {name: word})}
    return RuleField(
        name=name,
        label=rule.label,
        help=rule.form.help or rule.meaning,
        kind=kind,
        value=value,
        choices=choices,
        may_be_empty=rule.default is None,
        is_signed=rule.may_be_negative,
        switch=_switch(setup, name, usual),
        beneath=beneath,
    )


def _switch(setup: Setup, name: str, usual: Rules) -> SwitchField | None:
    rule, value = RULES[name], getattr(setup.rules, name)
    switch = rule.form.switch
    if switch is None:
        return None
    off = 0 if isinstance(rule.default, int) else rule.default
    # Two who deal need make no room for jokers, and the cards that they have taken out must stay out.
    along_with = {each: value for each, value in switch.along_with.items() if each != "removed" or not usual.dealt}
    turned_on = RuleSet("", {name: getattr(usual, name) or switch.on, **along_with})
    rules_when_on = _rules_with(setup, turned_on.options_for(setup.seating.size))
    when_on = {each: getattr(rules_when_on, each) for each in turned_on.options}
    when_off = {name: off} | {each: getattr(usual, each) for each in along_with}
    return SwitchField(switch.label, value != off, when_on, when_off)


def _rules_with(setup: Setup, options: Options) -> Rules:
    """Give these players' usual rules, but for `options`."""
    return setup_for(setup.seating.names, options_choosing(setup.seating.variant) | options).rules


def _fits(setup: Setup, options: Options) -> bool:
    try:
        _rules_with(setup, options)
    except SpadesError:
        return False
    return True
