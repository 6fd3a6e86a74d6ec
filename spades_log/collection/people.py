"""Whether a name that comes to a table may not be who it seems."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spades_log.collection.home import usable_aliases
from spades_log.game.people import may_be_one_name
from spades_log.text import fold, person_key


class InPlay(NamedTuple):
    """One of tonight's unfinished games."""

    title: str
    players: Sequence[str]


@dataclass(frozen=True)
class PlayingElsewhere:
    name: str
    title: str

    @property
    def question(self) -> str:
        return f"{self.name} is already playing in {self.title}. Is this the same {self.name}?"


@dataclass(frozen=True)
class NearlyKnown:
    name: str
    known: str

    @property
    def question(self) -> str:
        return f"Nobody called {self.name} has played yet. Did you mean {self.known}?"


NameDoubt = PlayingElsewhere | NearlyKnown


def doubts_about(
    names: Sequence[str], beside: Iterable[str], known: Counter[str], elsewhere: Iterable[InPlay]
) -> list[NameDoubt]:
    """`beside` are the others at this table, whom no name can be a misspelling of."""
    aliases = usable_aliases()
    playing = {person_key(player, aliases): game.title for game in elsewhere for player in game.players}
    people = {person_key(name, aliases) for name in known}
    at_this_table = {person_key(name, aliases) for name in (*names, *beside)}
    doubts: list[NameDoubt] = []
    for name in names:
        if title := playing.get(person_key(name, aliases)):
            doubts.append(PlayingElsewhere(name, title))
        elif person_key(name, aliases) not in people:
            near = (other for other, _ in known.most_common() if may_be_one_name(name, other))
            if other := next((each for each in near if person_key(each, aliases) not in at_this_table), None):
                doubts.append(NearlyKnown(name, aliases.get(fold(other), other)))
    return doubts
