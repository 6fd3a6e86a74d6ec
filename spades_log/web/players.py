"""The phones' list of players, and each one's profile."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from spades_log.collection.contents import Contents
from spades_log.game.people import name_of_each_spelling
from spades_log.profile.profiles import Profile
from spades_log.text import counted, fold
from spades_log.views.html.profile_part import profile_part
from spades_log.web.screens import render


def players_screen(contents: Contents, aliases: Mapping[str, str]) -> str:
    """Everyone who has played or practised, and no bot."""
    games = _by_person(contents.names, aliases)
    practice = _by_person(Counter(copy.who_practised for copy in contents.practice_games), aliases)
    # As in a profile, the table's spelling is shown.
    names = {fold(name): name for name in (*practice, *games)}
    played: dict[str, list[str]] = defaultdict(list)
    for noun, counts in (("game", games), ("practice game", practice)):
        for name, count in counts.items():
            played[names[fold(name)]].append(counted(count, noun))
    return render("players", players=sorted(played.items(), key=lambda item: item[0].casefold()))


def _by_person(by_spelling: Counter[str], aliases: Mapping[str, str]) -> Counter[str]:
    games = Counter[str]()
    for spelling, name in name_of_each_spelling(by_spelling, aliases).items():
        games[name] += by_spelling[spelling]
    return games


def profile_screen(typed: str, profiles: Sequence[Profile]) -> str:
    """`profiles` are one player's."""
    return render("profile", name=profiles[0].player if profiles else typed, profiles=profiles, part=profile_part)
