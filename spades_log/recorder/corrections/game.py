"""Corrections to the `game` event: its rules, its date, the spelling of its names, and a bare result."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from itertools import permutations

from spades_log.errors import SpadesError
from spades_log.game.rules.options import Options, format_options
from spades_log.game.seating import Names, Seating
from spades_log.game.setup import setup_for
from spades_log.log.dates import long_date
from spades_log.log.events import RENEGE_BY, Adjust, Amend, Draw, End, Exchange, GameEvent, format_for
from spades_log.log.reader import LoggedGame
from spades_log.log.rename import FORMAT_WITH_SWAPS, all_names, renamed
from spades_log.log.timeline import game_versions
from spades_log.recorder.corrections.hand import amendments_for
from spades_log.recorder.corrections.substitutes import respelled
from spades_log.recorder.undo import RULES_BECOME
from spades_log.recorder.visibility import is_a_placeholder
from spades_log.referee.results import JudgedGame
from spades_log.text import fold, listed, quoted


def change_rules(game: JudgedGame, changes: Options) -> tuple[Amend, str]:
    """The amendment, and what it does in words."""
    event = game.timeline.game
    if changes.get("dealt") and game.seating.variant.drawn:
        _check_nobody_drew(game)
        # It did nothing while they drew, and their form does not show it.
        changes = {"club_lead": False} | changes
    setup = setup_for(event.names, (event.rules or {}) | changes)
    if setup.options == game.setup.options:
        raise SpadesError("The game already has those rules.")
    description = f"{RULES_BECOME} {', '.join(format_options(setup.options)) or 'the defaults'}."
    amended = replace(event, rules=setup.options or None, format=max(event.format, format_for(setup)))
    return Amend(1, (amended,), description), description


def _check_nobody_drew(game: JudgedGame) -> None:
    """Refuse to call a game dealt if that would make its draws, or a swap with the discards, look like cheating."""
    for hand in game.hands:
        if any(isinstance(game.events[index], Draw | Exchange) for index in hand.span):
            raise SpadesError(
                f"Hand {hand.number} has cards that were drawn or swapped, and a rule counts from the first hand. "
                "To deal from now on, start a new game."
            )


def fix_date(game: JudgedGame, day: date) -> tuple[Amend, str]:
    if day == game.timeline.game.date:
        raise SpadesError("That is what the score already says.")
    description = f"The date becomes {long_date(day)}."
    return Amend(1, (replace(game.timeline.game, date=day),), description), description


def keep_game(game: JudgedGame, day: date) -> tuple[Amend, str]:
    if game.timeline.counts:
        raise SpadesError("This game counts already.", hint=f"To change its date: fix date {day}")
    if game.timeline.is_practice:
        raise SpadesError("A game against the bots never counts.")
    description = f"It counts, as a game of {long_date(day)}."
    return Amend(1, (replace(game.timeline.game, date=day, uncounted=None),), description), description


def fix_result(game: JudgedGame, totals: Mapping[str, int]) -> tuple[list[Amend], str]:
    """The amendments that correct a result's totals, and their words. The higher score then wins."""
    if not game.is_result_only or game.end is None:
        raise SpadesError("This game's score comes from its hands. Correct one of those.")
    names = game.seating.side_names
    scores = ({} if game.end.totals is None else game.seating.by_side(game.end.totals)) | game.seating.by_side(totals)
    if len(scores) < len(names):
        raise SpadesError(f"Give a score for each of {listed(names)}.")
    standing = game.standing._replace(totals=tuple(scores[side] for side in game.seating.sides))
    winner = standing.highest(game.seating.sides)
    by_name = dict(zip(names, standing.totals, strict=True))
    reason = None if game.is_forfeit else game.end.reason
    end = replace(game.end, winner=None if winner is None else names[winner], reason=reason, totals=by_name)
    description = f"The result becomes {', '.join(f'{name} {total}' for name, total in by_name.items())}."
    return amendments_for(game.timeline, {game.events.index(game.end): [end]}, description), description


def rename(logged: LoggedGame, game: JudgedGame, spellings: Mapping[str, str]) -> tuple[list[Amend], str]:
    event = game.timeline.game
    changes = {old: new for old, new in spellings.items() if new != old}
    if not changes:
        raise SpadesError("That is what the score already says.")
    substitutes = game.seating.everyone[game.seating.size :]
    known = [*all_names(event), *substitutes]
    for old, new in changes.items():
        for version in game_versions(logged.events):
            for name, now in zip([*all_names(version), *substitutes], known, strict=True):
                if now != old and fold(name) == fold(new):
                    raise SpadesError(f"{quoted(new)} already names {now}. Choose another name.")
    description = " ".join(f"{old} becomes {new}." for old, new in changes.items())
    amendments = []
    if of_substitutes := {old: new for old, new in changes.items() if old in substitutes}:
        amendments = amendments_for(game.timeline, respelled(game, of_substitutes), description)
    if len(of_substitutes) < len(changes):
        names = _renamed_names(game.seating, changes)
        amendments.append(Amend(1, (replace(event, players=names.players, teams=names.teams),), description))
    return amendments, description


def swap_meant(seating: Seating, spellings: Mapping[str, str]) -> dict[str, str] | None:
    """Read these spellings as players, or teams, who have each other's names. One half of a swap implies the other."""
    changes = {old: new for old, new in spellings.items() if new != old}
    if seating.partnered and seating.names.teams is None:
        changes = _as_changes_of_players(seating, changes)
    for names in (seating.names.players, seating.names.teams or ()):
        known = {fold(name): name for name in names}
        swap = {old: known.get(fold(new), new) for old, new in changes.items()}
        if len(swap) == 1:
            swap |= {new: old for old, new in swap.items()}
        if len(swap) > 1 and set(swap) == set(swap.values()) <= set(names):
            return swap
    return None


def _as_changes_of_players(seating: Seating, changes: Mapping[str, str]) -> dict[str, str]:
    """Where teams are called after their players, read a team that is given two players' names as changing those."""
    players, of_players = seating.names.players, dict(changes)
    pairs = {fold(f"{first} & {second}"): (first, second) for first, second in permutations(players, 2)}
    for team, seats in zip(seating.side_names, seating.members, strict=True):
        if pair := pairs.get(fold(changes.get(team, ""))):
            del of_players[team]
            moved = {players[seat]: new for seat, new in zip(seats, pair, strict=True) if players[seat] != new}
            of_players = moved | of_players
    return of_players


def swap_names(game: JudgedGame, swap: Mapping[str, str]) -> tuple[list[Amend], str]:
    """The amendments that leave every seat its moves, under its right name, and what they do in words."""
    if any(map(is_a_placeholder, game.events)):
        raise SpadesError("Someone has entered their cards, so swap the names when this hand is over.")
    event, names = game.timeline.game, _renamed_names(game.seating, swap)
    log_format = max(event.format, FORMAT_WITH_SWAPS) if names.players != event.players else event.format
    swapped = replace(event, players=names.players, teams=names.teams, format=log_format)
    by_folded = {fold(old): new for old, new in zip(all_names(event), all_names(swapped), strict=True)}
    description = f"{listed(swap)} change places."
    restated = {
        index: [_with_reason_renamed(renamed(each, by_folded), by_folded)] for index, each in enumerate(game.events)
    }
    has_names = any(events != [game.events[index]] for index, events in restated.items())
    amendments = amendments_for(game.timeline, restated, description) if has_names else []
    return [Amend(1, (swapped,), description), *amendments], description


def _with_reason_renamed(event: GameEvent, by_folded: Mapping[str, str]) -> GameEvent:
    """Put the right name to a renege or a concession. Otherwise a swap would blame the wrong player."""
    if isinstance(event, Adjust | End) and event.reason:
        for old, new in by_folded.items():
            for form in (f"{RENEGE_BY} {{}}", "{} conceded"):
                if fold(event.reason) == form.format(old):
                    return replace(event, reason=form.format(new))
    return event


def _renamed_names(seating: Seating, changes: Mapping[str, str]) -> Names:
    players = tuple(changes.get(name, name) for name in seating.names.players)
    if not seating.partnered or (seating.names.teams is None and changes.keys().isdisjoint(seating.side_names)):
        return Names(players)
    # A team that is called after its players follows their spelling.
    unnamed = setup_for(Names(players)).seating
    first, second = (
        changes.get(name, unnamed.side_names[side] if name == seating.joined_names(side) else name)
        for side, name in enumerate(seating.side_names)
    )
    return Names(players, (first, second))
