"""Paths to judged games: read, correct, referee, explain. Every command that shows a game starts here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from spades_log.dispute.explain import consequence, explain_mismatches
from spades_log.dispute.house_rules import rules_that_fit
from spades_log.game.errors import Remark, SpadesError
from spades_log.game.record import GameRecord
from spades_log.game.rules import Options
from spades_log.log.paths import expand, is_sheet, raw_games_in
from spades_log.log.read import LoggedGame, read_game
from spades_log.log.split import RawGame

if TYPE_CHECKING:
    from spades_log.sheets.convert import SheetOptions


@dataclass
class Audit:
    logged: LoggedGame
    record: GameRecord

    @property
    def disputed(self) -> bool:
        return any(finding.mismatch for finding in self.record.findings)

    @cached_property
    def rules_that_fit(self) -> list[Options]:
        return rules_that_fit(self.record) if self.disputed else []

    @property
    def consequence(self) -> str | None:
        points_differ = any(finding.mismatch and finding.mismatch.field != "bags" for finding in self.record.findings)
        return consequence(self.record) if points_differ else None


def audit_game(game: RawGame | LoggedGame, what_if: Options | None = None) -> Audit:
    logged = read_game(game) if isinstance(game, RawGame) else game
    record = logged.judged(what_if)
    explain_mismatches(record)
    return Audit(logged, record)


def games_in(
    paths: Iterable[str], sheets: "SheetOptions | None" = None
) -> Iterator[RawGame | LoggedGame | SpadesError]:
    for file in expand(paths):
        if isinstance(file, SpadesError):
            yield file
        elif is_sheet(file):
            from spades_log.sheets.convert import SheetOptions, read_sheet

            try:
                sheet = read_sheet(file, sheets or SheetOptions())
            except SpadesError as error:
                yield error
            else:
                yield Remark(" ".join(sheet.notes), file)
                yield from sheet.games
        else:
            yield from raw_games_in(file)


def audit_games(games: Iterable[RawGame | LoggedGame | SpadesError], what_if: Options) -> Iterator[Audit | SpadesError]:
    """A game at a time. One that can't be read comes out as its error, and the rest go on."""
    for game in games:
        try:
            yield game if isinstance(game, SpadesError) else audit_game(game, what_if)
        except SpadesError as error:
            yield error
