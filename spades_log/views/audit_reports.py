"""Auditing any number of games. Each is put into its final form where it is judged, so that workers can share them."""

import json
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from spades_log.audit.audit import audit_game
from spades_log.errors import Notice, SpadesError
from spades_log.game.rules.options import Options
from spades_log.log.reader import LoggedGame
from spades_log.log.split import RawGame
from spades_log.parallel import LINES_A_JOB, batches, in_parallel
from spades_log.views.json.audit import game_json
from spades_log.views.terminal.audit import Block, brief_report, full_report

GameOrError = RawGame | LoggedGame | SpadesError


class Form(Enum):
    JSON = auto()
    BRIEF = auto()
    FULL = auto()


class Audited(NamedTuple):
    """One game's audit, as `json` or as `blocks`."""

    has_findings: bool
    json: str = ""
    blocks: tuple[Block, ...] = ()


def audit_games(games: Iterable[GameOrError], what_if: Options, form: Form) -> Iterator[Audited | SpadesError]:
    """Audit the games on every core, in order. One that can't be read comes out as its error, and the rest go on."""
    for results in in_parallel(partial(_audit_batch, what_if, form), batches(games, _lines_in, LINES_A_JOB)):
        yield from results


def report_chunks(results: Iterable[Audited | SpadesError]) -> Iterator[str]:
    """All of `audit --json`, a game at a time, so that its size costs no memory."""
    errors: list[dict[str, Any]] = []
    warnings: list[dict[str, Any]] = []
    yield '{"games": ['
    separator = "\n"
    for result in results:
        if isinstance(result, Audited):
            yield separator + result.json
            separator = ",\n"
        else:
            problems = warnings if isinstance(result, Notice) else errors
            problems.append({"file": result.file, "line": result.line, "message": result.message})
    yield f'],\n"errors": {json.dumps(errors)},\n"warnings": {json.dumps(warnings)}}}\n'


def _audit_batch(what_if: Options, form: Form, games: list[GameOrError]) -> list[Audited | SpadesError]:
    results: list[Audited | SpadesError] = []
    for game in games:
        try:
            results.append(game if isinstance(game, SpadesError) else _audited(game, what_if, form))
        except SpadesError as error:
            results.append(error)
    return results


def _lines_in(game: GameOrError) -> int:
    return 1 if isinstance(game, SpadesError) else len(game.lines)


def _audited(game: RawGame | LoggedGame, what_if: Options, form: Form) -> Audited:
    audit = audit_game(game, what_if)
    has_findings = bool(audit.game.findings)
    if form is Form.JSON:
        return Audited(has_findings, json=game_json(audit))
    report = full_report(audit) if form is Form.FULL else brief_report(audit)
    return Audited(has_findings, blocks=tuple(report))
