"""Is the coach better than its pupil, are its odds true, and is it steady and quick?"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev

import numpy as np

from benchmarks.matches import OLD_COACH, Coach, Keen, OldCoach, PlayedHand, Result, Yardstick, match, unpack_old_coach
from benchmarks.release import code_of
from benchmarks.timing import SPADES_LOG, best_costs, cost, fact, python, ratio
from spades_log.analysis.bits import count, layout_of
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.analysis.coach.decision_points import HandReplay
from spades_log.analysis.coach.evaluation import Effort, Evaluation, has_a_choice
from spades_log.analysis.coach.results import GRADES
from spades_log.analysis.coach.review import coach_hands
from spades_log.analysis.coach.sampling import Sampler
from spades_log.log.writer import log_bytes
from spades_log.parallel import in_parallel
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from tests.generators.logs import with_times
from tests.generators.textbook import LESSONS
from tests.helpers import ROOT

# The tuning used the deals before this one.
FIRST_DEAL = 100_000
_ENOUGH_CASES = 200
_TITLES = {2: "two players", 3: "three players", 4: "partners"}
_DEALS_REVIEWED = {2: 60, 4: 30}
_DEALS_AGAINST_THE_OLD_COACH, _DEALS_WITH_A_NIL = {4: 500, 2: 800}, 300
_DEALS_AGAINST_ITSELF = {4: 120, 2: 150}
_PANEL = (
    (4, Keen, 80, "no target"),
    (2, Keen, 200, "no target"),
    (4, Yardstick, 50, "target +45"),
    (2, Yardstick, 150, "target +22"),
    (3, Yardstick, 40, "target +16"),
)
_STEPS = [*GRADES, None]
_GRADES_COMPARED = 300


def coach(folder: Path) -> None:
    earlier = code_of(OLD_COACH, folder)
    for seats in (2, 4):
        _speed(folder, seats, earlier)
        _steadiness(seats)
    _textbook()


def strength(folder: Path) -> None:
    """It takes about an hour of one core."""
    unpack_old_coach(folder)
    for seats, deals in _DEALS_AGAINST_THE_OLD_COACH.items():
        results = list(match(seats, Coach, OldCoach, range(FIRST_DEAL, FIRST_DEAL + deals)))
        report_match(seats, OldCoach, results, "target: no worse")
        if seats == 4:
            with_a_nil = [result for result in results if result.has_a_nil]
            further = match(seats, Coach, OldCoach, itertools.count(FIRST_DEAL + deals), only_nils=True)
            more = list(itertools.islice(further, max(0, _DEALS_WITH_A_NIL - len(with_a_nil))))
            report_match(seats, OldCoach, [*with_a_nil, *more], "only those with a Nil; target +8")
            # The further deals were picked by their bids alone, so they are fair cases of a Nil's odds too.
            results += [each._replace(said=[said for said in each.said if said.is_for_a_nil]) for each in more]
        report_odds(f"{_TITLES[seats]}, v the old coach", results)
        report_inference(results)
    for seats, deals in _DEALS_AGAINST_ITSELF.items():
        results = list(match(seats, Coach, Coach, range(FIRST_DEAL, FIRST_DEAL + deals)))
        report_odds(f"{_TITLES[seats]}, v itself", results)


def weaker_players(_: Path) -> None:
    for seats, theirs, deals, target in _PANEL:
        results = list(match(seats, Coach, theirs, range(FIRST_DEAL, FIRST_DEAL + deals)))
        report_match(seats, theirs, results, target)


def report_match(seats: int, theirs: type, results: Sequence[Result], target: str) -> None:
    leads = [result.lead for result in results]
    said = mean(each.value for result in results for each in result.said if each.when == "bid")
    fact(
        f"{_TITLES[seats]}: the coach v {theirs.__name__}",
        f"{_with_error(leads)} a hand, {len(leads):,} mirrored deals ({target})",
    )
    fact("  the lead that it said at its bids", f"{said:+.1f}")
    if seats != 3 and theirs is not OldCoach:
        games = [(hand.side, hand.as_a_game()) for result in results[: _DEALS_REVIEWED[seats]] for hand in result.hands]
        reviewed = coach_hands(((game, game.hands[0]) for _, game in games), Effort())
        shares = [hand.shares[side] for (side, _), hand in zip(games, reviewed, strict=True)]
        charged = [share.decisions for share in shares]
        fact(
            "  their charged points, less the coach's",
            f"{_with_error(charged)}: {mean(charged) / mean(leads):.2f} of the lead (target 0.67 to 1.5)",
        )
        luck = stdev(share.lead - share.cards - share.decisions for share in shares)
        fact("  the spread of luck, and of the margin", f"{luck:.0f} and {stdev(share.lead for share in shares):.0f}")


def report_odds(title: str, results: Sequence[Result]) -> None:
    cases = defaultdict(list)
    for said in (said for result in results for said in result.said):
        cases[said.when, said.is_for_a_nil, min(4, int(5 * said.chance))].append(said)
    for (when, is_for_a_nil, fifth), of_kind in sorted(cases.items()):
        said, made = (100 * mean(each.chance for each in of_kind), 100 * mean(each.came_true for each in of_kind))
        verdict = "too few" if len(of_kind) < _ENOUGH_CASES else "met" if abs(said - made) <= 4 else "MISSED"
        if len(of_kind) >= _ENOUGH_CASES / 5:
            words = f"{len(of_kind):5} cases, said {said:.1f}, made {made:.1f}: {verdict}"
            what = "Nils" if is_for_a_nil else "contracts"
            fact(f"{title}: {what} at a {when}, {20 * fifth} to {20 * fifth + 20}", words)


def report_inference(results: Sequence[Result]) -> None:
    hands = [hand for result in results[:30] for hand in result.hands]
    with_it, without = np.mean(list(in_parallel(_share_placed_rightly, hands)), axis=0)
    fact("  hidden cards placed rightly", f"{with_it:.1%} with the clues in bids and cards, {without:.1%} without")


def _share_placed_rightly(hand: PlayedHand) -> np.ndarray:
    side, end, _ = hand
    game, layout, rng, shares = hand.as_a_game(), layout_of(end.setup.deck), np.random.default_rng(0), []
    for _, knowledge, _ in HandReplay(game, game.hands[0]).turns:
        position, others = knowledge.position, [seat for seat in end.setup.seating.seats if seat != knowledge.seat]
        if knowledge.side != side or not position.plays or not has_a_choice(knowledge):
            continue
        true = np.array(
            [[layout.of(set(end.cards_played_by(seat)) - set(position.cards_played_by(seat)))] for seat in others]
        )
        sampler = Sampler(knowledge)
        for hands, weights in (sampler.deals(200, rng), (sampler.any_hands(200, rng), np.full(200, 1 / 200))):
            shares.append(count(hands[others] & true).sum(axis=0) @ weights / count(true).sum())
    return np.reshape(shares, (-1, 2)).mean(axis=0)


def _with_error(figures: Sequence[float]) -> str:
    return f"{mean(figures):+.1f} ± {stdev(figures) / len(figures) ** 0.5:.1f}"


def _textbook() -> None:
    wrong = [
        lesson.title
        for lesson, seed in itertools.product(LESSONS, range(3))
        if Evaluation(known := lesson.knowledge(), Effort(seed=seed), lesson.standing(known)).advice()[0].choice
        not in lesson.choices
    ]
    fact(
        "textbook positions, on three seeds",
        f"{3 * len(LESSONS) - len(wrong)} of {3 * len(LESSONS)} (target 95%) {wrong}",
    )


def _twelve_hands(seats: int) -> JudgedGame:
    return next(
        game for number in itertools.count(1) if len((game := judge(simulated_game(1, number, seats))).hands) == 12
    )


def _speed(folder: Path, seats: int, earlier: Path) -> None:
    game, log = _twelve_hands(seats), folder / "twelve.jsonl"
    log.write_bytes(log_bytes(with_times([game.timeline.game, *game.events])))
    review = "import sys; sys.path.insert(0, sys.argv.pop()); from spades_log.cli.main import main; main()"
    now, before = best_costs([python(review, "review", log, code) for code in (ROOT, earlier)], 2)
    ratio(f"review, 12 hands of {_TITLES[seats]} / the old coach", now.seconds, before.seconds, 2)
    fact("  its memory, workers included", f"{cost([*SPADES_LOG, 'review', log], True).mebibytes:.0f} MiB (target 500)")


def _steadiness(seats: int, seed_of_games: int = FIRST_DEAL) -> None:
    moves = []
    for number in itertools.count(1):
        game = judge(simulated_game(seed_of_games, number, seats))
        hands = [(game, hand) for hand in game.hands]
        first, second = (
            [_STEPS.index(each.grade) for hand in coach_hands(hands, Effort(seed=seed)) for each in hand.decisions]
            for seed in (0, 1)
        )
        moves += [abs(one - other) for one, other in zip(first, second, strict=True) if min(one, other) < len(GRADES)]
        if len(moves) >= _GRADES_COMPARED:
            break
    words = f"of {len(moves)} graded, {moves.count(1)} move one step and {sum(move > 1 for move in moves)} more"
    fact(f"another seed, {_TITLES[seats]}", f"{words} (target: under 1 in 20)")
