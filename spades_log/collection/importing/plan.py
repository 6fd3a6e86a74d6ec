"""What becomes of each game that is offered to the collection, or to a database. It writes nothing."""

from collections.abc import Container, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from spades_log.collection.covering import Covering
from spades_log.collection.home import usable_aliases
from spades_log.collection.importing.holdings import Held, Holdings
from spades_log.collection.importing.offers import OfferedGames, Source
from spades_log.collection.importing.other_id import settle_repeats
from spades_log.collection.importing.outcomes import QUESTIONS, TAKEN, Arrival, Choices, ImportOutcome
from spades_log.collection.importing.same_id import add_versions
from spades_log.collection.importing.settings import MergedSettings, merge_settings
from spades_log.collection.index import GameCopy, by_id
from spades_log.errors import Notice, SpadesError
from spades_log.log.marks import was_imported
from spades_log.text import fold


class OfferPlan(NamedTuple):
    offer: OfferedGames
    outcomes: list[ImportOutcome]
    problems: list[SpadesError]
    # Earlier games of a sheet that it no longer has.
    gone: list[GameCopy]
    settings: MergedSettings

    @property
    def questions(self) -> list[ImportOutcome]:
        return [outcome for outcome in self.outcomes if outcome.arrival in QUESTIONS]

    @property
    def game_outcomes(self) -> list[ImportOutcome]:
        """One for each game, however many copies of it were offered."""
        first: dict[str, ImportOutcome] = {}
        for outcome in self.outcomes:
            first.setdefault(outcome.offered.game_id, outcome)
        return list(first.values())

    @property
    def errors(self) -> list[SpadesError]:
        return [problem for problem in self.problems if not isinstance(problem, Notice)]


class ImportPlan(NamedTuple):
    """A game that raises a question or an error is left as it was."""

    before: Held
    after: Held
    offers: list[OfferPlan]

    def changes(self) -> Iterator[tuple[list[GameCopy], list[GameCopy]]]:
        """For each game that changes, the copies that go and those that come."""
        for game_id in {**self.before.copies, **self.after.copies}:
            before, after = self.before.copies.get(game_id, ()), self.after.copies.get(game_id, ())
            if before != after:
                yield [copy for copy in before if copy not in after], [copy for copy in after if copy not in before]


def plan_import(offers: Sequence[OfferedGames], held: Held, choices: Choices, now: datetime) -> ImportPlan:
    # The settings come first, so that every game is matched under all the aliases.
    settings, sheet_ids, plans = held.settings, dict(held.sheet_ids), []
    for offer in offers:
        merged = merge_settings(settings, offer.settings, choices.replace)
        plans.append(OfferPlan(offer, [], list(offer.problems), [], merged))
        settings = merged.text
    holdings = Holdings(held, usable_aliases(settings), choices, now)
    for plan in plans:
        was_held, was_removed = set(holdings.copies), set(filter(holdings.is_removed, holdings.catalog.removals))
        holdings.catalog.merge(plan.offer.catalog)
        if plan.offer.source is Source.SHEET:
            name = fold(Path(plan.offer.name).name)
            _add_sheet(holdings, plan, set(sheet_ids.get(name, ())))
            sheet_ids[name] = [outcome.offered.game_id for outcome in plan.outcomes]
        else:
            _add_logs(holdings, plan, was_removed)
        taken = [outcome.offered.game_id for outcome in plan.outcomes if outcome.arrival in (*TAKEN, Arrival.UNCHANGED)]
        holdings.catalog.add_imported(
            each for each in taken if was_imported(each) and each in holdings.copies and each not in was_held
        )
        _follow_removals(holdings, plan, was_held, was_removed)
    return ImportPlan(held, Held(holdings.copies, holdings.catalog, settings, sheet_ids=sheet_ids), plans)


def _add_logs(holdings: Holdings, plan: OfferPlan, was_removed: Container[str]) -> None:
    offer, before, outcomes = plan.offer, dict(holdings.copies), {}
    for game_id, copies in by_id(offer.games).items():
        if game_id in offer.undecided and game_id not in before:
            holdings.copies[game_id] = copies
            plan.problems.append(
                Notice(f"Game {game_id} came with copies that differ, and counts once you choose one.")
            )
            continue
        try:
            outcomes[game_id] = add_versions(holdings, copies, offer.source)
        except SpadesError as error:
            plan.problems.append(error)
    # One that comes back may have been imported anew while it was out.
    new = {each: None for each, (first, *_) in outcomes.items() if first.arrival is Arrival.NEW or each in was_removed}
    counting_there = {
        each: None for each, (first, *_) in outcomes.items() if not offer.catalog.is_removed([first.offered])
    }
    for game_id, outcome in settle_repeats(holdings, new, counting_there, offer.source).items():
        outcomes[game_id] = [outcome]
        if outcome.arrival in QUESTIONS:
            holdings.copies.pop(game_id, None)
            if game_id in before:
                holdings.copies[game_id] = before[game_id]
    # One that was copied in by hand, and in question, is adopted now.
    adopted = (each for each in outcomes if each in before and outcomes[each][0].arrival in TAKEN)
    holdings.catalog.add_imported(filter(was_imported, adopted))
    plan.outcomes.extend(outcome for of_game in outcomes.values() for outcome in of_game)


def _add_sheet(holdings: Holdings, plan: OfferPlan, had_last_time: Container[str]) -> None:
    from spades_log.collection.importing.pairing import Pairing

    pairing = Pairing(holdings)
    for outcome, is_in_doubt in pairing.pairs(plan.offer.sheet_games, plan.offer.name):
        arrival = _sheet_arrival(holdings, outcome, is_in_doubt)
        if arrival in TAKEN:
            holdings.take(outcome.offered, by_user=False)
        plan.outcomes.append(outcome._replace(arrival=arrival))
    plan.gone.extend(pairing.gone(had_last_time))
    if holdings.choices.keep_both:
        _uncover(holdings, {outcome.offered.game_id for outcome in plan.outcomes})


def _sheet_arrival(holdings: Holdings, outcome: ImportOutcome, is_in_doubt: bool) -> Arrival:
    """What becomes of a paired game, once any question about it has been put."""
    arrival, copy, held, _ = outcome
    if held is None:
        return arrival
    # A version that the user has turned down is no correction.
    has_diverged = arrival is Arrival.DIVERGED or (arrival is Arrival.REPLACED and holdings.declined(copy, held))
    if not is_in_doubt and not has_diverged:
        # The first release wrote a corrected game beside its earlier self, and the sheet chooses between them.
        has_rivals = arrival is Arrival.UNCHANGED and len(holdings.rivals(copy.game_id)) > 1
        return Arrival.REPLACED if has_rivals and not holdings.is_removed(copy.game_id) else arrival
    # With --replace it is a correction like any other, unless it takes back an earlier answer.
    if not holdings.choices.replace or holdings.declined(copy, held):
        answer = holdings.answer(copy, held, Arrival.LOOKALIKE if is_in_doubt else Arrival.DIVERGED)
        if answer is not Arrival.REPLACED:
            return answer
    return Arrival.REPLACED if has_diverged else arrival


def _uncover(holdings: Holdings, game_ids: set[str]) -> None:
    """Record that these games are not the recorded ones that they seem to repeat."""
    removed = set(filter(holdings.is_removed, holdings.copies))
    games = {each: holdings.latest(each) for each in holdings.copies if each not in removed}
    games = {each: copy for each, copy in games.items() if copy.uncounted != "practice"}
    covering = Covering(holdings.catalog, holdings.aliases, {})
    while True:
        covered = covering.covered(games, removed)
        repeats = [each for each in game_ids if each in covered and not was_imported(covered[each])]
        if not repeats:
            return
        for game_id in repeats:
            holdings.keep_apart(holdings.latest(game_id), holdings.latest(covered[game_id]))


def _follow_removals(holdings: Holdings, plan: OfferPlan, was_held: Container[str], was_removed: set[str]) -> None:
    """Bring back what was asked for, and tell each outcome by whether its game now counts."""
    outcomes = []
    for outcome in plan.outcomes:
        game_id = outcome.offered.game_id
        if outcome.arrival in TAKEN and not plan.offer.source.is_a_home and game_id in was_removed:
            holdings.catalog.set_removal(game_id, None, holdings.now)
        if outcome.arrival in QUESTIONS or game_id not in holdings.copies:
            outcomes.append(outcome)
        elif not holdings.is_removed(game_id):
            is_back = game_id in was_removed and outcome.sheet_game is None
            outcomes.append(outcome._replace(arrival=Arrival.BROUGHT_BACK) if is_back else outcome)
        elif game_id in was_removed and not plan.offer.catalog.is_removed([outcome.offered]):
            outcomes.append(outcome._replace(arrival=Arrival.STILL_REMOVED))
    counted = (each for each in holdings.catalog.removals if each in was_held and each not in was_removed)
    outcomes += [ImportOutcome(Arrival.REMOVED, holdings.latest(each)) for each in counted if holdings.is_removed(each)]
    plan.outcomes[:] = outcomes
