"""Which imported games only repeat another game that the home holds, and so do not count."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress

from spades_log.collection.catalog import Catalog
from spades_log.collection.index import FinalScore, GameCopy
from spades_log.errors import SpadesError
from spades_log.log.marks import was_imported
from spades_log.log.reader import read_game
from spades_log.referee.judge import judge
from spades_log.text import fold, person_key

# Two results hardly ever share a score this high by chance. Lower ones may count games won.
TELLING_SCORE = 50


def covered_games(
    games: Iterable[GameCopy], catalog: Catalog, aliases: Mapping[str, str], scores: dict[str, FinalScore]
) -> dict[str, str]:
    """By id, the game that covers each. One game covers one other. `scores` is a cache, which this adds to.

    A recorded game covers a result with its day, people and totals. An imported game covers its own respelling.
    """
    by_day: dict[str, list[GameCopy]] = defaultdict(list)
    for game in games:
        if day := game.played.partition(" ")[0]:
            by_day[day].append(game)
    covered: dict[str, str] = {}
    for of_day in by_day.values():
        imported = [game for game in of_day if was_imported(game.game_id)]
        if not imported or (len(imported) == len(of_day) and not aliases):
            continue
        by_person: dict[str, list[GameCopy]] = defaultdict(list)
        for game in sorted(of_day, key=lambda game: (was_imported(game.game_id), game.game_id)):
            people = {person_key(name, aliases) for name in game.names.split("\n")}
            earlier = by_person[min(people)] if was_imported(game.game_id) else []
            cover = next((each for each in earlier if _covers(each, game, catalog, aliases, scores)), None)
            if cover is None:
                for person in people:
                    by_person[person].append(game)
            else:
                covered[game.game_id] = cover.game_id
                for name in cover.names.split("\n"):
                    with suppress(ValueError):
                        by_person[person_key(name, aliases)].remove(cover)
    return covered


def _covers(
    cover: GameCopy, game: GameCopy, catalog: Catalog, aliases: Mapping[str, str], scores: dict[str, FinalScore]
) -> bool:
    names, cover_names = ({fold(name) for name in each.names.split("\n")} for each in (game, cover))
    if not {person_key(name, aliases) for name in names} <= {person_key(name, aliases) for name in cover_names}:
        return False
    if catalog.are_different(game.game_id, cover.game_id) or (was_imported(cover.game_id) and names == cover_names):
        return False
    for each in (game, cover):
        if each.digest not in scores:
            scores[each.digest] = _final_score(each)
    score, cover_score = scores[game.digest], scores[cover.digest]
    totals, cover_totals = (
        {(person_key(name, aliases), total) for name, total in each.totals.items()} for each in (score, cover_score)
    )
    if not totals or score.seats != cover_score.seats or not totals <= cover_totals:
        return False
    return max(score.totals.values()) >= TELLING_SCORE if was_imported(cover.game_id) else score.is_result_only


def _final_score(copy: GameCopy) -> FinalScore:
    with suppress(SpadesError):
        game = judge(read_game(copy.read()).timeline())
        names = game.seating.everyone if game.has_totals else ()
        totals = {fold(name): game.standing.totals[game.seating.side_named(name)] for name in names}
        return FinalScore(game.seating.size, game.is_result_only, totals)
    return FinalScore(0, False, {})
