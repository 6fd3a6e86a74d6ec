"""House rules as players say them, such as "no nil" or "game to 300"."""

import re

from spades_log.game.options import Options, parse_options
from spades_log.game.words import fold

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
    r"(?:the )?first hand bids (?:for )?itself": "first_hand=itself",
    r"blind (\d+)": r"blind_bid=\1",
    r"(?:game |play )?to (\d+)": r"target=\1",
    r"10 for 200": "ten_for_200=true",
}


def options_in_words(said: str) -> Options | None:
    words = " ".join(_NUMBERS.get(word, word) for word in fold(said).split())
    for phrase, rules in _PHRASES.items():
        if match := re.fullmatch(phrase, words):
            return parse_options(match.expand(rules).split())
    return None
