"""Profiles in a terminal: the sentences, each with its report, and their small charts."""

from collections.abc import Sequence

from spades_log.log.dates import short_date
from spades_log.profile.profiles import Profile
from spades_log.profile.trend import Trend
from spades_log.text import listed, typed_argument
from spades_log.views.terminal.output import print_item, print_text

_BLOCKS = "▁▂▃▄▅▆▇█"


def print_profiles(profiles: Sequence[Profile], is_practice: bool) -> None:
    """`is_practice` says that all their lines are of practice games."""
    for place, profile in enumerate(profiles):
        if place:
            print_text()
        print_text(f"{profile.player} ({profile.about})", "bold")
        for line in profile.lines_to_show:
            print_item(line.answer, line.detail)
            if line.trend:
                _print_trend(line.trend)
    reports = dict.fromkeys(line.report for profile in profiles for line in profile.lines_to_show if line.report)
    players = {profile.player for profile in profiles}
    name = typed_argument(min(players)) if len(players) == 1 else "NAME"
    print_text()
    if reports:
        flags = f"--player {name} --practice" if is_practice else f"--player {name}"
        print_text(f"The figures: stats {listed(reports, 'or')}, with {flags}", "dim")
    if not is_practice and any(profile.practice_games for profile in profiles):
        print_text(f"More from the practice games: stats profile --player {name} --practice", "dim")


def _print_trend(trend: Trend) -> None:
    low, high = trend.scale
    steps = [round((len(_BLOCKS) - 1) * (stretch.level - low) / (high - low)) for stretch in trend.stretches]
    first_day, last_day = short_date(trend.stretches[0].first_day), short_date(trend.stretches[-1].last_day)
    print_text(f"{first_day}  {''.join(2 * _BLOCKS[step] for step in steps)}  {last_day}", indent=2)
    print_text(f"{trend.caption}, on a scale of {low} to {high}.".replace("-", "−"), "dim", indent=2)
