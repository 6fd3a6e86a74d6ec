"""Which imported games only repeat another game that the home holds, and so do not count."""

from collections import defaultdict
from collections.abc import Container, Hashable, Mapping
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


class Covering:
    """`scores` is a cache by digest, which this adds to."""

    def __init__(self, catalog: Catalog, aliases: Mapping[str, str], scores: dict[str, FinalScore]) -> None:
        self._catalog, self._aliases, self._scores = catalog, aliases, scores

    def covered(self, games: Mapping[str, GameCopy], removed: Container[str]) -> dict[str, str]:
        """By id, the game that covers each.

        A recorded game covers one result with its day, people and totals. Once the catalog has noted that, it holds
        though either is corrected, or the recorded one removed.
        """
        imported = sorted(filter(was_imported, games), key=lambda each: (each not in self._catalog.covered_by, each))
        covered = self._respellings([games[each] for each in imported]) if self._aliases else {}
        recorded: dict[tuple[str, str], list[str]] = defaultdict(list)
        for game_id in sorted(games.keys() - imported) if imported else ():
            for person in self._people(games[game_id]) if games[game_id].day else ():
                recorded[games[game_id].day, person].append(game_id)
        used = set[str]()
        for game in (games[each] for each in imported if each not in covered):
            noted = self._catalog.covered_by.get(game.game_id, "")
            covers = [noted] if noted in games or noted in removed else []
            if not covers and recorded:
                alike = recorded.get((game.day, min(self._people(game))), ())
                covers = [each for each in alike if self._is_the_result_of(game, games[each])]
            for cover in covers:
                if cover not in used and not self._catalog.are_different(game.game_id, cover):
                    covered[game.game_id] = cover
                    used.add(cover)
                    break
        return covered

    def _respellings(self, imported: list[GameCopy]) -> dict[str, str]:
        """Games that were imported under two spellings before an alias joined them. The fuller spelling counts."""
        by_table: dict[Hashable, list[GameCopy]] = defaultdict(list)
        for game in imported:
            by_table[game.day, self._people(game)].append(game)
        by_score: dict[Hashable, dict[frozenset[str], list[str]]] = defaultdict(lambda: defaultdict(list))
        for games in by_table.values():
            for game in games if games[0].day and len(set(map(_spelling, games))) > 1 else ():
                if any(total >= TELLING_SCORE for _, total in self._totals(game)):
                    by_score[game.day, self._totals(game)][_spelling(game)].append(game.game_id)
        covered: dict[str, str] = {}
        for by_spelling in by_score.values():
            counting, *others = sorted(by_spelling.values(), key=len, reverse=True)
            pairs = (pair for game_ids in others for pair in zip(game_ids, counting, strict=False))
            covered.update(pair for pair in pairs if not self._catalog.are_different(*pair))
        return covered

    def _is_the_result_of(self, result: GameCopy, game: GameCopy) -> bool:
        """A result may leave out a substitute."""
        if not self._people(result) <= self._people(game) or not self._score(result).is_result_only:
            return False
        is_as_large = self._score(result).seats == self._score(game).seats
        return is_as_large and bool(self._totals(result)) and self._totals(result) <= self._totals(game)

    def _people(self, game: GameCopy) -> frozenset[str]:
        return frozenset(person_key(name, self._aliases) for name in game.names.split("\n"))

    def _totals(self, game: GameCopy) -> frozenset[tuple[str, int]]:
        return frozenset((person_key(name, self._aliases), total) for name, total in self._score(game).totals.items())

    def _score(self, copy: GameCopy) -> FinalScore:
        if copy.digest not in self._scores:
            self._scores[copy.digest] = FinalScore(0, False, {})
            with suppress(SpadesError):
                game = judge(read_game(copy.read()).timeline())
                names = game.seating.everyone if game.has_totals else ()
                totals = {fold(name): game.standing.totals[game.seating.side_named(name)] for name in names}
                self._scores[copy.digest] = FinalScore(game.seating.size, game.is_result_only, totals)
        return self._scores[copy.digest]


def _spelling(game: GameCopy) -> frozenset[str]:
    return frozenset(map(fold, game.names.split("\n")))
