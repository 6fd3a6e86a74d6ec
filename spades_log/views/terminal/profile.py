"""Profiles in a terminal: the sentences, each with its report, and a line of form."""

from collections.abc import Sequence

from spades_log.log.dates import short_date
from spades_log.profile.form import Form
from spades_log.profile.profiles import Profile
from spades_log.profile.questions.form import describe_chart
from spades_log.text import listed, typed_argument
from spades_log.views.terminal.output import print_item, print_text

_BLOCKS = "▁▂▃▄▅▆▇█"


def print_profiles(profiles: Sequence[Profile]) -> None:
    for place, profile in enumerate(profiles):
        if place:
            print_text()
        print_text(f"{profile.player} ({profile.about})", "bold")
        for line in profile.lines_to_show:
            print_item(line.answer, line.detail)
            if line.question == "form" and profile.form.has_a_chart:
                _print_form(profile.form)
    reports = dict.fromkeys(line.report for profile in profiles for line in profile.lines_to_show)
    players = {profile.player for profile in profiles}
    name = typed_argument(min(players)) if len(players) == 1 else "NAME"
    print_text()
    print_text(f"The figures: stats {listed(reports, 'or')}, with --player {name}", "dim")


def _print_form(form: Form) -> None:
    low, high = form.scale
    steps = [round((len(_BLOCKS) - 1) * (stretch.level - low) / (high - low)) for stretch in form.stretches]
    first_day, last_day = short_date(form.stretches[0].first_day), short_date(form.stretches[-1].last_day)
    print_text(f"{first_day}  {''.join(2 * _BLOCKS[step] for step in steps)}  {last_day}", indent=2)
    print_text(f"{describe_chart(form)}, on a scale of {low} to {high}.".replace("-", "−"), "dim", indent=2)
