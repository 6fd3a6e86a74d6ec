"""A profile as part of a page. The club's page and the phones both show it."""

from collections.abc import Mapping

from markupsafe import Markup

from spades_log.log.dates import short_date
from spades_log.profile.profiles import Profile
from spades_log.views.html.charts import trend_chart
from spades_log.views.html.environment import templates


def profile_part(profile: Profile, reports: Mapping[str, str] | None = None) -> Markup:
    """Each line leads to its games' replays. A page that stands alone has none, and gives its `reports`' addresses."""
    template = templates().get_template("profile.html")
    charts = [trend_chart(line.trend) for line in profile.lines_to_show if line.trend]
    return Markup(template.render(profile=profile, reports=reports, charts=charts, short_date=short_date))
