"""Rules by name: the built-in sets, and phrases such as "no nil". A log holds the rules themselves, never a name."""

import re
from typing import Any, NamedTuple

from spades_log.game.variants import THREE
from spades_log.text import fold


class RuleSet(NamedTuple):
    summary: str
    options: dict[str, Any]

    def options_for(self, players: int | None) -> dict[str, Any]:
        """The set's options for this many players.

        Both jokers make a deck that divides among three as it is, so three players take no card out.
        """
        if players == THREE.size:
            return {name: value for name, value in self.options.items() if name != "removed"}
        return dict(self.options)


RULE_SETS = {
    "jokers": RuleSet(
        "joker, joker, 2♦, 2♠; bid 4 or more; 10 for 200; blind 6",
        {
            "high_trumps": ["BJ", "LJ", "2D", "2S"],
            "removed": ["2H", "2C"],
            "min_bid": 4,
            "ten_for_200": True,
            "blind_bid": 6,
            "blind_behind": 100,
        },
    ),
    "tournament": RuleSet(
        "joker, joker, 2♠; to 350; bid 4 or more; two sets lose; no Nil",
        {
            "high_trumps": ["BJ", "LJ", "2S"],
            "removed": ["2H", "2D"],
            "target": 350,
            "min_bid": 4,
            "max_sets": 2,
            "nil": 0,
            "blind_nil": 0,
        },
    ),
    "cutthroat": RuleSet("no partners; to 300", {"solo": True, "target": 300}),
}


_NUMBERS = {"four": "4", "five": "5", "six": "6", "seven": "7", "ten": "10"}
# What may be said, and the rules that it stands for.
_PHRASES = {
    r"no nils?": "nil=0 blind_nil=0",
    r"no blind nils?": "blind_nil=0",
    r"no blinds?": "blind_nil=0 blind_bid=0",
    r"no (?:sand)?bags?": "bag_points=0 bag_limit=0",
    r"no (?:sand)?bags? penalty": "bag_limit=0",
    r"no jokers?": "high_trumps=none",
    r"no bostons?": "boston=0 boston_wins=false",
    r"no partners|solo|alone": "solo=true",
    r"partners": "solo=false",
    r"(?:we )?deal(?: 13(?: each)?)?|dealt|no draw(?:ing)?": "dealt=true",
    r"(?:we )?draw": "dealt=false",
    r"(?:the )?first hand bids (?:for )?itself": "first_hand=itself",
    r"blind (\d+)": r"blind_bid=\1",
    r"(?:game |play )?to (\d+)": r"target=\1",
    r"10 for 200": "ten_for_200=true",
    r"(mirror|whiz|suicide)s?": r"bidding=\1",
}


def options_in_words(said: str) -> dict[str, Any] | None:
    # Every command reads the sets above, and most do without pydantic.
    from spades_log.game.rules.options import parse_options

    words = " ".join(_NUMBERS.get(word, word) for word in fold(said).split())
    for phrase, rules in _PHRASES.items():
        if match := re.fullmatch(phrase, words):
            return parse_options(match.expand(rules).split())
    return None
