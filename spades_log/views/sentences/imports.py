"""What an import did, in sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from spades_log.collection.contents import Contents
from spades_log.collection.importing.apply import NotImported
from spades_log.collection.importing.offers import Source
from spades_log.collection.importing.outcomes import Arrival, Choices, ImportOutcome
from spades_log.collection.importing.plan import OfferPlan
from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.log.events import NewHand
from spades_log.log.reader import read_game
from spades_log.referee.judge import judge
from spades_log.referee.pad_result import agreed_end
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import counted, fold, listed, plural, typed_argument
from spades_log.views.sentences.audit import hands_named

MOST_LISTED = 8
_WORDS = {
    Arrival.NEW: "new",
    Arrival.GROWN: "grown",
    Arrival.REPLACED: "replaced",
    Arrival.BROUGHT_BACK: "brought back",
    Arrival.UNCHANGED: "unchanged",
    Arrival.OLDER: "skipped as older",
    Arrival.KEPT: "kept as it is here",
}
_SHEET_WORDS = {
    Arrival.UNCHANGED: "unchanged",
    Arrival.STILL_REMOVED: "unchanged",
    Arrival.KEPT: "unchanged",
    Arrival.REPLACED: "corrected",
    Arrival.GROWN: "extended",
    Arrival.NEW: "new",
}


def shortened(sentences: list[str], list_all: bool) -> list[str]:
    if list_all or len(sentences) <= MOST_LISTED + 1:
        return sentences
    return [*sentences[:MOST_LISTED], f"And {len(sentences) - MOST_LISTED:,} more like it. --list-all lists them."]


def games_summary(outcomes: Sequence[ImportOutcome], covered: int = 0, refused: int = 0) -> str:
    words = _SHEET_WORDS if any(outcome.sheet_game for outcome in outcomes) else _WORDS
    counts = Counter(words.get(outcome.arrival) for outcome in outcomes)
    parts = [(counts[word], word) for word in dict.fromkeys(words.values())]
    parts += [(covered, "here already"), (refused, "refused")]
    return f"Games: {', '.join(f'{count:,} {word}' for count, word in parts if count) or 'none'}."


def what_was_imported(plan: OfferPlan, before: Contents, after: Contents, list_all: bool) -> list[str]:
    outcomes = plan.game_outcomes
    offered = {outcome.offered.game_id for outcome in outcomes}
    counting = [outcome for outcome in outcomes if outcome.offered.game_id not in after.covered]
    # A backup's own home has said so already.
    repeats = [
        each
        for each, cover in after.covered.items()
        if (each in offered or (cover in offered and each not in before.covered))
        and not (plan.offer.source is Source.BACKUP and {each, cover} <= offered)
    ]

    def sheet_games(*arrivals: Arrival) -> list[tuple[ImportOutcome, JudgedGame]]:
        return [(each, each.sheet_game) for each in outcomes if each.sheet_game and each.arrival in arrivals]

    def log_games(arrival: Arrival) -> list[ImportOutcome]:
        return [each for each in outcomes if each.arrival is arrival and not each.sheet_game]

    def way_back(copy: GameCopy) -> str:
        return f"To bring it back: spades-log remove --undo {typed_argument(copy.game_id)}"

    def left_out(game_id: str) -> str:
        title, cover = _titled(_judged(after.find(game_id))), after.covered[game_id]
        if cover in after.removed:
            return f"Left out {title}, since you removed that game. {way_back(after.removed[cover])}"
        if game_id not in offered:
            return f"{title} was here as a sheet's result. The recorded game counts in its place."
        return f"Left out {title}, since it is here as {cover}. If it is another game, add --keep-both to its sheet."

    by_kind = [
        [
            f"{_SHEET_WORDS[outcome.arrival].capitalize()}: {_placed(game)}: {_what_changed(outcome)}."
            for outcome, game in sheet_games(Arrival.REPLACED, Arrival.GROWN)
        ],
        [
            f"Replaced: {_titled(_judged(each.offered))}, is now {_final_score(each.offered)}{_was(each, plan)}."
            for each in log_games(Arrival.REPLACED)
        ],
        [
            f"Kept yours, and not the sheet's: {_placed(game)}. --replace takes the sheet's."
            for _, game in sheet_games(Arrival.KEPT)
        ],
        [f"Still left out, since you removed it: {_placed(game)}." for _, game in sheet_games(Arrival.STILL_REMOVED)],
        [
            f"No longer read from the sheet, and kept: {_titled(_judged(copy))}. "
            f"If it should not count: spades-log remove {copy.game_id}"
            for copy in plan.gone
        ],
        [
            f"Removed here too, as it was there: {_title_of(each.offered)}. {way_back(each.offered)}"
            for each in log_games(Arrival.REMOVED)
        ],
        [
            f"Still left out, since it was removed: {_title_of(each.offered)}. {way_back(each.offered)}"
            for each in log_games(Arrival.STILL_REMOVED)
        ],
        list(map(left_out, repeats)),
    ]
    summary = games_summary(counting, covered=len(outcomes) - len(counting))
    return [summary, *(sentence for sentences in by_kind for sentence in shortened(sentences, list_all))]


def what_became_of_settings(plan: OfferPlan, overruled_file: Path | None) -> list[str]:
    added, conflicts = (_some(list(map(_setting, keys))) for keys in (plan.settings.added, plan.settings.conflicts))
    sentences = [f"Took from its settings: {added}."] if added else []
    what = f"You differ on {conflicts}" if conflicts else "Its settings differ from yours"
    if overruled_file and plan.settings.overruled == plan.offer.settings:
        sentences.append(f"{what}. Yours stay, and its own are in {overruled_file}; --replace takes them.")
    elif overruled_file:
        sentences.append(f"{what}. Its own are now in use, and yours are in {overruled_file}")
    return sentences


def describe_problem(problem: SpadesError) -> str:
    """Without its hint, which is for `load`."""
    return str(SpadesError(problem.problem, problem.file, problem.line))


def describe_question(outcome: ImportOutcome) -> str:
    assert outcome.held is not None
    yours, theirs = _final_score(outcome.held), _final_score(outcome.offered)
    scores = f"Both have {yours}." if yours == theirs else f"It has {theirs}, and yours has {yours}."
    is_a_lookalike = outcome.arrival is Arrival.LOOKALIKE
    if outcome.sheet_game is None:
        what = f"may be your {outcome.held.game_id}, or another game" if is_a_lookalike else "has a different past here"
        return f"{outcome.offered.file}: {_title_of(outcome.offered)}, {what}. {scores}"
    if is_a_lookalike:
        what = f"may be game {outcome.held.game_id} corrected ({_what_changed(outcome)}), or another game"
    else:
        what = "differs in the sheet from the version that was settled or amended here"
    return f"{_placed(outcome.sheet_game)} {what}. {scores}"


def advice_on(refusal: NotImported, choices: Choices) -> str:
    if not refusal.questions:
        return "Nothing was written, since not all of it can be read. To take the rest, add --skip-bad."
    asked = {outcome.arrival for outcome in refusal.questions}
    lines = ["Nothing was written. Import again, with one of these:", "  --replace       take theirs"]
    if choices.replace:
        lines = ["Nothing was written, since more than one version came. Import the right one alone, or use:"]
    lines.append("  --keep-mine     keep yours")
    if Arrival.DIVERGED in asked:
        lines.append("  --keep-amended  keep yours, just this once")
    if Arrival.LOOKALIKE in asked:
        lines.append("  --keep-both     they are different games")
    return "\n".join(lines)


def ended_only_by_the_pad(games: Sequence[JudgedGame]) -> str | None:
    open_games = [game for game in games if agreed_end(game)]
    if not open_games:
        return None
    rows = [game.timeline.game_line for game in open_games]
    where = f"{plural(len(rows), 'row', 'rows')} {listed(rows[:MOST_LISTED])}" + (
        "…" if len(rows) > MOST_LISTED else ""
    )
    return (
        f"In {counted(len(rows), 'game')} (from {where}) the pad has a winner and the true score has none, so "
        f"{plural(len(rows), 'it counts', 'they count')} for nobody. Unless that is a typo, import again with "
        "--as-agreed, and the pad's result stands. That also suits a game that was stopped on time."
    )


def _titled(game: JudgedGame) -> str:
    day = game.timeline.game.date
    return f"{game.seating.title}, {day}" if day else game.seating.title


def _placed(game: JudgedGame) -> str:
    return f"{_titled(game)} (row {game.timeline.game_line})"


def _setting(key: str) -> str:
    section, _, name = key.partition(".")
    table, _, part = name.partition(".")
    if section == "aliases":
        return f"who {name} is"
    if section == "seasons":
        return f"the season {name}"
    return f"the {part.removeprefix('rules.')} of table {table}" if part else f"the table {table}"


def _some(names: Sequence[str]) -> str:
    more = [f"{len(names) - MOST_LISTED:,} more"] if len(names) > MOST_LISTED else []
    return listed([*names[:MOST_LISTED], *more])


def _judged(copy: GameCopy) -> JudgedGame:
    return judge(read_game(copy.read()).timeline())


def _title_of(copy: GameCopy) -> str:
    try:
        return _titled(_judged(copy))
    except SpadesError:
        return f"game {copy.game_id}"


def _was(outcome: ImportOutcome, plan: OfferPlan) -> str:
    """What the replaced game had, and if nobody here asked for that, why it gave way."""
    if outcome.held is None:
        return ""
    ruling = plan.offer.catalog.rejection_of(outcome.held)
    why = ", since that was the later answer" if ruling and ruling.by_user else ""
    return f"{why}. You had {_final_score(outcome.held)}"


def _final_score(copy: GameCopy) -> str:
    try:
        game = _judged(copy)
    except SpadesError:
        return "a line that can't be read"
    if not game.has_totals:
        return f"{game.winner_name or 'nobody'} winning"
    return ", ".join(
        f"{name} {total}" for name, total in zip(game.seating.side_names, game.standing.totals, strict=True)
    )


def _what_changed(outcome: ImportOutcome) -> str:
    assert outcome.held is not None and outcome.sheet_game is not None
    old, new, parts = _judged(outcome.held), outcome.sheet_game, []
    is_extended = outcome.arrival is Arrival.GROWN
    came = [name for name in new.seating.everyone if name not in old.seating.everyone]
    went = [name for name in old.seating.everyone if name not in new.seating.everyone]
    if came and not went:
        parts.append(f"{listed(came)} {plural(len(came), 'comes', 'come')} in")
    elif came and old.seating.size != new.seating.size:
        parts.append("who is in each team")
    elif came:
        parts.append(f"{listed(went)} {plural(len(went), 'is', 'are')} now {listed(came)}")
    if old.timeline.game.date != new.timeline.game.date:
        parts.append("the date")
    if old.rules != new.rules:
        parts.append("the rules")
    differing = [
        one.number
        for one, other in zip(old.hands, new.hands, strict=False)
        if _figures(old, one) != _figures(new, other)
    ]
    if differing and not is_extended and not _is_reversed(old, new):
        parts.append(hands_named(differing))
    if more := len(new.hands) - len(old.hands):
        parts.append(f"{counted(abs(more), 'hand')} {'more' if more > 0 else 'fewer'}")
    if _is_reversed(old, new):
        parts.append(
            f"the result is reversed, so the winner is {new.winner_name}"
            if new.winner_name
            else "the result is reversed"
        )
    elif (
        old.winner != new.winner
        or old.is_forfeit != new.is_forfeit
        or (new.is_result_only and old.standing != new.standing)
    ):
        was, now = (" to ".join(map(str, game.standing.totals)) for game in (old, new))
        parts.append(
            f"the result, {now} for {was}" if old.has_totals and new.has_totals and was != now else "the result"
        )
    return "; ".join(parts) or ("its last hand" if is_extended else "the way that it is written")


def _is_reversed(old: JudgedGame, new: JudgedGame) -> bool:
    """Whether the same sides have each other's results."""

    def results(game: JudgedGame) -> dict[frozenset[str], tuple[int, bool]]:
        return {
            frozenset(fold(game.seating.players[seat]) for seat in members): (
                game.standing.totals[side],
                game.winner == side,
            )
            for side, members in enumerate(game.seating.members)
        }

    before, after = results(old), results(new)
    return before != after and before.keys() == after.keys() and sorted(before.values()) == sorted(after.values())


def _figures(game: JudgedGame, hand: JudgedHand) -> object:
    bidding, opening = hand.moves.bidding, game.events[hand.span.start]
    dealer = hand.moves.dealer if isinstance(opening, NewHand) and opening.dealer else None
    return bidding.by_seat, bidding.by_team, hand.moves.final_count, [entry[:3] for entry in hand.pad], dealer


def describe_misspelling(rare: str, usual: str, games: Mapping[str, set[str]]) -> str:
    return (
        f"{rare} ({counted(len(games[rare]), 'game')}) may be {usual} ({counted(len(games[usual]), 'game')}). "
        f"If so: spades-log people merge {typed_argument(rare)} {typed_argument(usual)}"
    )
