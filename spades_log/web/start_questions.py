"""What a table is asked as it starts a game: whether that game is here already, and who its namesakes are."""

from collections.abc import Iterator
from urllib.parse import urlencode

from spades_log.collection.people import PlayingElsewhere
from spades_log.text import listed
from spades_log.web.new_game import address_of_form, games_of
from spades_log.web.questions import Choice, ScreenQuestion
from spades_log.web.requests import Start
from spades_log.web.summaries import Summaries, Summary


def questions_at_start(start: Start, summaries: Summaries) -> Iterator[ScreenQuestion]:
    if start.uncounted:
        # A quarrel is as likely as not to be about a game that is being played.
        return
    players = start.new_game().setup.seating.players
    in_play = [game for game in summaries.recent() if not game.finished and game.was_played_tonight]
    if theirs := games_of(players, in_play):
        yield _join_it(theirs[0])
        return
    for doubt in summaries.name_doubts(players):
        if isinstance(doubt, PlayingElsewhere):
            yield _same_person(doubt, start)


def _join_it(game: Summary) -> ScreenQuestion:
    state = "has just been started"
    if not game.is_empty:
        first, *others = game.totals.values()
        state = f"is at hand {game.hand}, {first} to {listed(others)}"
    answers = [Choice("Join that game", go=f"?{urlencode({'game': game.id})}#table"), Choice("Start another game", {})]
    return ScreenQuestion(f"game {game.id}", "You already have a game", f"{game.title} {state}.", answers)


def _same_person(doubt: PlayingElsewhere, start: Start) -> ScreenQuestion:
    name = doubt.name
    answers = [Choice("No, add an initial", go=address_of_form(start, again=name)), Choice(f"Yes, the same {name}", {})]
    text = f"{name} is already playing in {doubt.title}."
    return ScreenQuestion(f"name {name}", f"Is this the same {name}?", text, answers)
