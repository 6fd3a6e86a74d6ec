"""The order in which a hand's events are judged, which is not always that of the log."""

from collections.abc import Sequence

from spades_log.game.events import Deal, Draw, End, Exchange, GameEvent, Play, Tally, TrickWon
from spades_log.game.setup import Setup


def cards_held_first(setup: Setup, events: Sequence[GameEvent], span: range) -> Sequence[int]:
    """What a player held may be written down after a swap, or after the play."""
    kinds = {type(events[at]) for at in span}
    has_private_draws = Draw in kinds and any(_is_a_private_draw(events[at]) for at in span)
    if Deal not in kinds and Exchange not in kinds and not has_private_draws:
        return span
    early: list[int] = []
    later: list[int] = []
    last_late = None
    playing = swapped = False
    for at in span:
        event = events[at]
        playing = playing or isinstance(event, Play | TrickWon | Tally | End)
        swapped = swapped or isinstance(event, Exchange)
        is_at_own_pace = isinstance(event, Deal) or _is_a_private_draw(event)
        if is_at_own_pace or not (playing or isinstance(event, Exchange)):
            early.append(at)
        else:
            later.append(at)
        is_late_deal = is_at_own_pace and (playing or swapped)
        is_late_draw = isinstance(event, Draw) and swapped and not playing and setup.seating.variant.drawn
        if is_late_deal or is_late_draw:
            last_late = at
    if last_late is None:
        return span
    reordered = [at for at in early + later if at <= last_late]
    return [*reordered, *range(last_late + 1, span.stop)]


def _is_a_private_draw(event: GameEvent) -> bool:
    return isinstance(event, Draw) and event.private
