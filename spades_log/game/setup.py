"""All that is settled before a game begins: the seating, the house rules and the deck."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.bids import Bidding
from spades_log.game.cards import CLUBS, JOKERS, SPADES, Deck, deck_of
from spades_log.game.rules.house_rules import RULES, Rules
from spades_log.game.rules.options import Options
from spades_log.game.seating import Names, Seating
from spades_log.game.variants import SOLO, TWO, TWO_DEALT, Variant, variant_for
from spades_log.text import counted

# It is left out of a deck that would otherwise not divide.
_SPARE_CARD = "2C"


class Setup(NamedTuple):
    seating: Seating
    rules: Rules
    deck: Deck
    # The cards that each player holds, and so the tricks in a hand.
    hand_size: int

    @classmethod
    def of(cls, seating: Seating, rules: Rules) -> "Setup":
        deck = deck_of(rules.high_trumps, rules.removed)
        return cls(seating, rules, deck, seating.variant.hand_size or len(deck.cards) // seating.variant.piles)

    @property
    def cards_left_over(self) -> int:
        """How many of the deck's cards are in nobody's hand: the discards of a draw, or those that were not dealt."""
        return len(self.deck.cards) - self.seating.size * self.hand_size

    @property
    def options(self) -> Options:
        """The rules that differ from this variant's defaults, as a log stores them."""
        variant = self.seating.variant
        usual = Rules(**variant.defaults, removed=_usually_removed(variant, self.rules.high_trumps))
        options = {}
        for name in RULES:
            value = getattr(self.rules, name)
            if value != getattr(usual, name):
                options[name] = list(value) if isinstance(value, tuple) else value
        return options

    @property
    def opening_card(self) -> str | None:
        """The card that must be led to the first trick, by whoever holds it, if there is one."""
        if self.rules.club_lead and not self.seating.variant.drawn:
            return self.deck.of_suit[CLUBS][0]
        return None

    def spades_possible(self, held: Collection[str], elsewhere: Collection[str] = (), players: int = 1) -> range:
        """How many spades so many players may have, if they hold these cards, and not those `elsewhere`."""
        spades = set(self.deck.of_suit[SPADES])
        least = len(spades.intersection(held))
        unknown_cards = players * self.hand_size - len(held)
        return range(least, min(least + unknown_cards, len(spades.difference(elsewhere))) + 1)

    def deck_holds_bids(self, bidding: Bidding) -> bool:
        """Whether these could be the players' numbers of spades, where the rules say that they must be."""
        if not self.rules.bids_spades or bidding.bids_itself:
            return True
        spades = len(self.deck.of_suit[SPADES])
        # In Whiz a Nil may hide any number, and one may yet be put beside a team's bid.
        may_hide_some = self.rules.bidding == "whiz" and (
            any(bidding.by_team) or any(map(bidding.is_nil, self.seating.seats))
        )
        if bidding.complete and not may_hide_some:
            return spades - self.cards_left_over <= bidding.tricks_bid <= spades
        return bidding.tricks_bid <= spades

    def opener(self, dealer: int) -> int:
        """Who bids first, and unless there is an opening card, leads first."""
        return dealer if self.rules.dealer_first else self.seating.after(dealer)

    def next_dealer(self, last_dealer: int | None) -> int:
        return 0 if last_dealer is None else self.seating.after(last_dealer)


def setup_for(names: Names, options: Mapping[str, Any] | None = None) -> Setup:
    """The setup for options that `checked_options` has passed, or SpadesError if together they make no game."""
    options = options or {}
    variant = variant_for(len(names.players), solo=options.get("solo", False), dealt=options.get("dealt", False))
    chosen = {**variant.defaults, **options, **options_choosing(variant)}
    for name, value in chosen.items():
        if isinstance(value, list):
            chosen[name] = tuple(value)
    rules = Rules(**chosen)
    if "removed" not in options and (removed := _usually_removed(variant, rules.high_trumps)):
        rules = replace(rules, removed=removed)
    setup = Setup.of(Seating(names, variant), rules)
    _check_deck(setup)
    _check_rules(setup)
    return setup


def options_choosing(variant: Variant) -> Options:
    """The rules that tell this variant from others with as many players."""
    return {"solo": variant == SOLO, "dealt": variant == TWO_DEALT}


def _usually_removed(variant: Variant, high_trumps: tuple[str, ...]) -> tuple[str, ...]:
    cards_over = len(deck_of(high_trumps).cards) % variant.piles
    if variant.deck_size is None and variant.hand_size is None and cards_over == 1 and _SPARE_CARD not in high_trumps:
        return (_SPARE_CARD,)
    return ()


def _check_deck(setup: Setup) -> None:
    rules, variant, size = setup.rules, setup.seating.variant, len(setup.deck.cards)
    named = rules.high_trumps + rules.removed
    if len(set(named)) < len(named):
        raise SpadesError("A card stands twice among the high trumps and those taken out. Name each card once.")
    if set(rules.removed) & set(JOKERS):
        raise SpadesError("A joker is in the deck only if high_trumps names it. Leave it out of removed.")
    if variant.hand_size:
        if setup.cards_left_over < 0:
            needed = variant.size * variant.hand_size
            raise SpadesError(
                f"This deck has {counted(size, 'card')}, and dealing {variant.hand_size} each needs {needed}. "
                "Take fewer out."
            )
        return
    if variant.deck_size not in (None, size):
        or_deal = " Two players who deal may use a shorter deck, with dealt=true." if variant is TWO else ""
        raise SpadesError(
            f"This deck has {size} cards, and it needs {variant.deck_size}. Take out one card for each joker.",
            hint=f"Such as high_trumps=BJ,LJ with removed=2H,2C.{or_deal}",
        )
    if size % variant.piles or not size:
        raise SpadesError(
            f"This deck has {counted(size, 'card')}, which do not divide among {variant.title}. Use 51 or 54.",
            hint="That is no jokers and removed=2C, or both jokers and removed=none.",
        )


def _check_rules(setup: Setup) -> None:
    rules = setup.rules
    if rules.floor is not None and rules.floor >= rules.target:
        raise SpadesError(f"The floor ({rules.floor}) must be below the target ({rules.target}).")
    for name in ("min_bid", "min_total", "blind_bid", "exchange", "nil_exchange"):
        if getattr(rules, name) > setup.hand_size:
            raise SpadesError(
                f"A hand here has {counted(setup.hand_size, 'card')}, so “{RULES[name].label}” can be no more.",
                hint=f"That is the rule {name}.",
            )
    if rules.bidding == "suicide" and not setup.seating.partnered:
        raise SpadesError("In Suicide one partner bids Nil, so it needs four players with partners.")
    if rules.bidding != "usual" and not rules.nil:
        raise SpadesError(
            f"{rules.bidding.title()} needs Nil, which these rules forbid. Give Nil its worth.", hint="Such as nil=100."
        )
    if rules.bids_spades and rules.min_bid:
        raise SpadesError(
            f"In {rules.bidding.title()} you bid your spades, however few, so there can be no lowest bid.",
            hint="Use min_bid=0.",
        )
    if rules.renege == "give" and len(setup.seating.sides) > 2:
        raise SpadesError(
            "With more than two sides, nobody is the one to be given a renege's tricks.", hint="Use take or set."
        )
    if rules.club_lead and not setup.deck.of_suit[CLUBS]:
        raise SpadesError("This deck has no club to lead. Turn club_lead off.")
    if setup.opening_card and setup.cards_left_over:
        raise SpadesError(
            f"With {counted(setup.cards_left_over, 'card')} not dealt, it may be that nobody holds the lowest club. "
            f"Turn “{RULES['club_lead'].label}” off.",
            hint="That is club_lead=false.",
        )
