"""The screen on which a game against the bots is set up, or taken up again."""

from collections.abc import Sequence

from spades_log.analysis.bots.levels import LEVELS
from spades_log.game.rules.options import Options
from spades_log.game.seating import SEAT_NAMES
from spades_log.game.variants import TWO, VARIANTS
from spades_log.log.marks import PERSON_SEAT
from spades_log.practice.start import DEFAULT_LEVEL, DEFAULT_NAME, settings_of
from spades_log.views.html.practice_page import drill_address
from spades_log.views.sentences.practice import ABOUT_LEVELS
from spades_log.web.game_rows import game_row
from spades_log.web.new_game import NewGameForm, new_game_form, setup_on_form
from spades_log.web.params import Params
from spades_log.web.room import Room
from spades_log.web.rules_form import rule_groups
from spades_log.web.screens import render
from spades_log.web.summaries import Summary


def practice_lobby(name: str, params: Params, room: Room, games: Sequence[Summary], usual: Options) -> str:
    """`games` are the latest practice games, the latest first. The form begins as this phone's last one was."""
    last = next((game for game in games if game.id == params.get("practised")), None)
    form = _form(params, room, last, usual)
    if name == "rules":
        return render(name, form=form, groups=rule_groups(setup_on_form(form)))
    person = last.players[PERSON_SEAT] if last else ""
    rows = [game_row(game, {}) for game in games if not game.is_empty]
    unfinished = [row for row in rows if not row.summary.finished]
    return render(
        "practice/start",
        form=form,
        levels=ABOUT_LEVELS,
        drill_address=drill_address,
        person=person,
        is_unnamed=person == DEFAULT_NAME,
        own=[row for row in unfinished if row.summary is last],
        unfinished=[row for row in unfinished if row.summary is not last],
        finished=[row for row in rows if row.summary.finished],
    )


def _form(params: Params, room: Room, last: Summary | None, usual: Options) -> NewGameForm:
    """It is a new game's form, with the seats' own names for players, so that rules are chosen in the same way."""
    shared = room.game_if_any(last.id) if last else None
    settings = settings_of(shared.recorded.judged.timeline.game) if shared else None
    level = params["level"] if params.get("level") in LEVELS else settings.level if settings else DEFAULT_LEVEL
    seats = params.number("seats") or 0
    if seats not in {variant.size for variant in VARIANTS.values()}:
        seats = len(last.players) if last else TWO.size
    players = SEAT_NAMES[:seats]
    past = [last._replace(players=players)] if last and len(last.players) == seats else []
    given = [(key, params[key]) for key in params if key not in ("p", "then")]
    form = new_game_form(Params([*given, ("then", "practice"), *(("p", name) for name in players)]), past, usual)
    return form._replace(choices=form.choices | {"level": level, "seats": str(seats)})
