"""The named sets of house rules that come built in. A log holds the rules themselves, never a set's name."""

from typing import Any, NamedTuple

from spades_log.game.variants import THREE


class RuleSet(NamedTuple):
    summary: str
    options: dict[str, Any]

    def options_for(self, players: int | None) -> dict[str, Any]:
        """Both jokers make a deck that divides among three as it is, so three players take no card out."""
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
