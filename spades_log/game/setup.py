"""All that is settled before a game begins: the seating, the house rules and the deck."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from spades_log.game.cards import JOKERS, Deck, deck_of
from spades_log.game.errors import SpadesError
from spades_log.game.options import Options
from spades_log.game.rules import RULES, Rules
from spades_log.game.seating import Names, Seating
from spades_log.game.variants import Variant, variant_for

_DECK_SIZE = 52


class Setup(NamedTuple):
    seating: Seating
    rules: Rules
    deck: Deck
    # The cards that each player holds, and so the tricks in a hand.
    hand_size: int

    @classmethod
    def of(cls, seating: Seating, rules: Rules) -> "Setup":
        deck = deck_of(rules.high_trumps, rules.removed)
        return cls(seating, rules, deck, len(deck.cards) // seating.variant.piles)

    @property
    def options(self) -> Options:
        """The rules that differ from this variant's defaults, as a log stores them."""
        usual = _rules_in(self.seating.variant, {})
        options = {}
        for name in RULES:
            value = getattr(self.rules, name)
            if value != getattr(usual, name):
                options[name] = list(value) if isinstance(value, tuple) else value
        return options

    def opener(self, dealer: int) -> int:
        """Who bids and leads first."""
        return dealer if self.rules.dealer_first else self.seating.after(dealer)

    def next_dealer(self, last_dealer: int | None) -> int:
        return 0 if last_dealer is None else self.seating.after(last_dealer)


def setup_for(names: Names, options: Mapping[str, Any] | None = None) -> Setup:
    """The setup for options that `checked_options` has passed, or SpadesError if together they make no game."""
    variant = variant_for(len(names.players))
    setup = Setup.of(Seating(names, variant), _rules_in(variant, options or {}))
    rules = setup.rules
    if rules.floor is not None and rules.floor >= rules.target:
        raise SpadesError(f"The floor ({rules.floor}) must be below the target ({rules.target}).")
    _check_deck(setup)
    return setup


def _rules_in(variant: Variant, options: Mapping[str, Any]) -> Rules:
    chosen = {**variant.defaults, **options}
    for name, value in chosen.items():
        if isinstance(value, list):
            chosen[name] = tuple(value)
    return Rules(**chosen)


def _check_deck(setup: Setup) -> None:
    rules, size = setup.rules, len(setup.deck.cards)
    named = rules.high_trumps + rules.removed
    if len(set(named)) < len(named):
        raise SpadesError("A card stands twice in high_trumps and removed. Name each card once.")
    if set(rules.removed) & set(JOKERS):
        raise SpadesError("A joker is in the deck only if high_trumps names it. Leave it out of removed.")
    if size != _DECK_SIZE:
        raise SpadesError(
            f"This deck has {size} cards, and it needs {_DECK_SIZE}. Remove one card for each joker, "
            "as in high_trumps=BJ,LJ with removed=2H,2C."
        )
