"""The phones' list of players, and each one's profile."""

from collections import Counter
from collections.abc import Mapping, Sequence

from spades_log.collection.contents import Contents
from spades_log.game.people import name_of_each_spelling
from spades_log.profile.profiles import Profile
from spades_log.views.html.profile_part import profile_part
from spades_log.web.screens import render


def players_screen(contents: Contents, aliases: Mapping[str, str]) -> str:
    games = Counter[str]()
    for spelling, name in name_of_each_spelling(contents.names, aliases).items():
        games[name] += contents.names[spelling]
    return render("players", players=sorted(games.items(), key=lambda item: item[0].casefold()))


def profile_screen(typed: str, profiles: Sequence[Profile]) -> str:
    """`profiles` are one player's."""
    return render("profile", name=profiles[0].player if profiles else typed, profiles=profiles, part=profile_part)
