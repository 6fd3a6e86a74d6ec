"""A profile: how often its verdicts are right, and how long it takes."""

from collections import Counter
from pathlib import Path

from benchmarks.many_games import season
from benchmarks.timing import SPADES_LOG, best_costs, cost, fact, ratio
from spades_log.profile.profiles import profiles
from tests.generators.clubs import MEMBERS
from tests.generators.habits import SOUND_CAUTION, always, season_file, season_rows, sound, until_mid_season

_CLUBS = {
    "two players": (MEMBERS[:2], 2, False),
    "partners, 4 members": (MEMBERS[:4], 4, False),
    "partners, 12 members": (MEMBERS, 4, False),
    "fixed partners": (MEMBERS[:4], 4, True),
}
# Ann's habit, and what she should be told.
_HABITS = {
    "1.5 too high": (always("Ann", 1.5), "too_high"),
    "2 too low": (always("Ann", -2), "too_low"),
    "stops bidding too high": (until_mid_season("Ann", 1.5), "better"),
    "stops bidding too low": (until_mid_season("Ann", -2), "better"),
    "sound": (sound, "about_right"),
}
_CLAIMS = ("too_low", "too_high", "better", "worse")


def verdicts(_: Path, seasons: int = 200, caution: float = SOUND_CAUTION) -> None:
    """Simulated seasons in which each player has 40 games."""
    for club, (names, seats, keep_partners) in _CLUBS.items():
        # Ann's fixed partner shares her verdicts.
        others = [name for name in names[1:] if not keep_partners or name != names[2]]
        for name, (habit, right) in _HABITS.items():
            of_ann, of_others = Counter[str | None](), Counter[str | None]()
            for seed in range(seasons):
                for profile in profiles(season_rows(seed, names, seats, habit, 40, caution, keep_partners)):
                    told = [line.verdict for line in profile.lines]
                    if profile.player == "Ann":
                        of_ann.update(told)
                    elif profile.player in others:
                        of_others.update(told)
            wrong = ", ".join(f"{claim} {of_others[claim] / seasons / len(others):.1%}" for claim in _CLAIMS)
            fact(f"{club}, {name}", f"{right} {of_ann[right] / seasons:.0%}; a sound player: {wrong}")


def profile(folder: Path) -> None:
    club = season_file(folder / "club.jsonl", 1, MEMBERS, 4, sound, games=10_000 // 3 + 1)
    for name, games in {"two players": season(folder, 10_000), "twelve, as partners": club}.items():
        db = folder / f"{name}.duckdb"
        cost([*SPADES_LOG, "load", games, "--db", db])
        asked = (["profile", "--player", "Ann"], ["profile"], ["players"])
        one, everyone, players = best_costs([[*SPADES_LOG, "stats", *words, "--db", db] for words in asked], 7)
        ratio(f"a profile, 10,000 games / players, {name}", one.seconds, players.seconds, 2)
        ratio("  everyone's", everyone.seconds, players.seconds, 2)
