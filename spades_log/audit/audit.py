"""A game with all that the audit says of it: read, corrected, judged and explained."""

from typing import NamedTuple

from spades_log.audit.explain import Explanation, consequence, explain_mismatches
from spades_log.audit.rule_search import rules_that_fit
from spades_log.game.rules.options import Options
from spades_log.log.reader import LoggedGame, read_game
from spades_log.log.split import RawGame
from spades_log.messages.audience import Audience
from spades_log.referee.findings import Finding, is_pad_wrong
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.repair.merge import with_repairs


class Audit(NamedTuple):
    logged: LoggedGame
    game: JudgedGame
    audience: Audience
    # One for each figure on the pad that is proven wrong. All three are empty if the pad is right.
    explanations: dict[Finding, Explanation]
    rules_that_fit: list[Options]
    consequence: str | None


def audit_game(
    source: RawGame | LoggedGame, what_if: Options | None = None, audience: Audience = Audience.AUDITOR
) -> Audit:
    logged = read_game(source) if isinstance(source, RawGame) else source
    return audit_judged(logged, judge(logged.timeline(), what_if), audience)


def audit_judged(logged: LoggedGame, judged: JudgedGame, audience: Audience = Audience.AUDITOR) -> Audit:
    game = with_repairs(judged)
    if not is_pad_wrong(game.findings):
        return Audit(logged, game, audience, {}, [], None)
    return Audit(logged, game, audience, explain_mismatches(game), rules_that_fit(game), consequence(game))
