"""Writing a plan into the home: all of it, or nothing that counts. No line that was here is lost."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from spades_log.collection.contents import Contents
from spades_log.collection.games import Collection
from spades_log.collection.home import Home, settings_text
from spades_log.collection.importing.holdings import Held
from spades_log.collection.importing.offers import OfferedGames
from spades_log.collection.importing.outcomes import Choices, ImportOutcome
from spades_log.collection.importing.plan import ImportPlan, plan_import
from spades_log.collection.index import GameCopy
from spades_log.collection.staging import Transaction
from spades_log.errors import SpadesError
from spades_log.log.disk import stamp_of, write_whole, write_without_loss
from spades_log.log.journal import open_journal
from spades_log.log.marks import was_imported
from spades_log.log.writer import log_name

ReleaseLocks = Callable[[set[Path]], AbstractContextManager[object]]


class Applied(NamedTuple):
    new_logs: list[Path]
    # Some game's earlier lines were moved to the home's replaced/.
    has_replaced: bool
    # For each offer, the file that has the settings which gave way.
    overruled_settings: list[Path | None]


class NotImported(SpadesError):
    def __init__(self, errors: Sequence[SpadesError], questions: Sequence[ImportOutcome]) -> None:
        super().__init__("Nothing was written.")
        self.errors, self.questions = errors, questions


def held_in(home: Home, contents: Contents) -> Held:
    sheet_ids: dict[str, list[str]] = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        sheet_ids = {name: list(map(str, ids)) for name, ids in json.loads(home.sheet_ids.read_bytes()).items()}
    return Held(contents.copies, contents.catalog, settings_text(home.settings), contents.in_question, sheet_ids)


def import_offers(
    collection: Collection,
    offers: Sequence[OfferedGames],
    choices: Choices,
    skip_bad: bool = False,
    release_locks: ReleaseLocks = nullcontext,
) -> tuple[ImportPlan, Applied]:
    """Plan and apply, or raise NotImported. `release_locks` is for a caller that may itself hold the logs to edit."""
    with collection.writing() as contents:
        plan = plan_import(offers, held_in(collection.home, contents), choices, datetime.now(UTC))
        errors = [error for each in plan.offers for error in each.errors if not skip_bad]
        questions = [question for each in plan.offers for question in each.questions]
        if errors or questions:
            raise NotImported(errors, questions)
        with release_locks({Path(copy.file) for going, _ in plan.changes() for copy in going}):
            return plan, apply(plan, collection.home)


def apply(plan: ImportPlan, home: Home) -> Applied:
    """Call it inside the `Collection.writing` that the plan was made in."""
    edits: dict[str, dict[str, GameCopy | None]] = defaultdict(dict)
    new_files: dict[str | GameCopy, list[GameCopy]] = defaultdict(list)
    changes = list(plan.changes())
    leaving = {going[0].game_id: going for going, _ in changes if going and going[0].game_id not in plan.after.copies}
    for going, _ in changes:
        for copy in going:
            edits[copy.file][copy.digest] = None
    for going, coming in changes:
        if not going:
            # It takes the place of any game that it replaces under another id.
            replaced = leaving.keys() & plan.after.catalog.links_of(coming[0].game_id)
            going = leaving.pop(min(replaced)) if replaced else []
        if going and coming:
            newest = max(going, key=lambda copy: copy.version)
            edits[newest.file][newest.digest] = coming.pop(0)
        for copy in coming:
            # A sheet's games stay together, which is how a later import knows that it is the same sheet.
            new_files[copy.file if was_imported(copy.game_id) else copy].append(copy)
    keeps_times = all(each.offer.source.is_a_home for each in plan.offers)
    with Transaction(home) as transaction:
        for file, of_file in edits.items():
            with open_journal(Path(file)) as journal:
                texts = {digest: copy.read().text if copy else b"" for digest, copy in of_file.items()}
                transaction.stage(Path(file), journal.with_games_replaced(texts))
        new_logs = [_stage_new_log(transaction, home, copies, keeps_times) for copies in new_files.values()]
        if plan.after.settings != plan.before.settings:
            transaction.stage(home.settings, plan.after.settings.encode())
        if plan.after.sheet_ids != plan.before.sheet_ids:
            transaction.stage(home.sheet_ids, json.dumps(plan.after.sheet_ids).encode())
        has_replaced = _keep_replaced_games([copy for going, _ in changes for copy in going], plan.after, home)
        applied = Applied(new_logs, has_replaced, _keep_the_rest(plan, home))
        if not transaction.is_empty or plan.after.catalog != plan.before.catalog:
            transaction.commit(plan.after.catalog)
    return applied


def _stage_new_log(transaction: Transaction, home: Home, copies: Sequence[GameCopy], keeps_time: bool) -> Path:
    """A restored log keeps the time of its source, so that it is not mistaken for the latest game."""
    _, changed = stamp_of(copies[0].file) if keeps_time else (0, 0)
    text = b"".join(copy.read().text for copy in copies)
    return transaction.stage_new(home.games / log_name(copies[0].game_id), text, changed)


def _keep_replaced_games(going: Sequence[GameCopy], after: Held, home: Home) -> bool:
    replaced = [copy for copy in going if not any(each.continues(copy) for each in after.copies.get(copy.game_id, ()))]
    for copy in replaced:
        write_without_loss(home.replaced / log_name(copy.game_id), copy.read().text)
    return bool(replaced)


def _keep_the_rest(plan: ImportPlan, home: Home) -> list[Path | None]:
    """Write the coach's work, and the settings that gave way. None of it changes what counts."""
    files: list[Path | None] = []
    for each in plan.offers:
        for review in each.offer.reviews:
            if not (home.reviews / review.name).exists():
                write_whole(home.reviews / review.name, review.read_bytes())
        text = each.settings.overruled
        is_theirs = text == each.offer.settings
        wanted = home.settings.with_stem("settings-from-backup") if is_theirs else home.replaced / home.settings.name
        files.append(None if text is None else write_without_loss(wanted, text.encode()))
    return files
