"""What an import did, in sentences."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from spades_log.collection.log_import import NotImported
from spades_log.collection.merge import Arrival, Lookalike, TwoPasts
from spades_log.collection.pairing import Earlier, Pair, Status
from spades_log.errors import SpadesError
from spades_log.log.events import NewHand
from spades_log.referee.pad_result import agreed_end
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import counted, fold, listed, plural, typed_argument
from spades_log.views.sentences.audit import hands_named

MOST_LISTED = 8
_WORDS = {Status.UNCHANGED: "unchanged", Status.CORRECTED: "corrected", Status.EXTENDED: "extended", Status.NEW: "new"}


def summary(pairs: Sequence[Pair]) -> str:
    counts = {word: sum(pair.status is status for pair in pairs) for status, word in _WORDS.items()}
    return f"Games: {', '.join(f'{count:,} {word}' for word, count in counts.items() if count)}."


def changes(pairs: Sequence[Pair], gone: Sequence[Earlier]) -> Iterator[list[str]]:
    """What an import changed, as lists of sentences, each of one kind."""
    changed = [pair for pair in pairs if pair.status in (Status.CORRECTED, Status.EXTENDED)]
    yield [f"{_WORDS[pair.status].capitalize()}: {_placed(pair.game)}: {_what_changed(pair)}." for pair in changed]
    removed = [pair for pair in pairs if pair.status is Status.UNCHANGED and pair.earlier and pair.earlier.removed]
    yield [f"Still left out, since you removed it: {_placed(pair.game)}." for pair in removed]
    yield [
        f"No longer read from the sheet, and kept: {_titled(old.as_it_stands)}. "
        f"If it should not count: spades-log remove {old.game.id}"
        for old in gone
    ]


def arrivals_summary(counts: Counter[Arrival], refused: int = 0) -> str:
    parts = [f"{counts[arrival]:,} {arrival.value}" for arrival in Arrival if counts[arrival]]
    if refused:
        parts.append(f"{refused:,} refused")
    return f"Games: {', '.join(parts) or 'none'}."


def advice_on(refusal: NotImported) -> str:
    """What to do about logs that were not imported."""
    if not refusal.questions:
        return "Nothing was written, since not all of it can be read. To take the rest, add --skip-bad."
    advice = ["--replace to let the new version take the place of the one here"]
    if any(isinstance(question, TwoPasts) for question in refusal.questions):
        advice.append("--keep-amended to keep the one here")
    if any(isinstance(question, Lookalike) for question in refusal.questions):
        advice.append("--keep-both if they are different games")
    return f"Nothing was written. Import again with {', or '.join(advice)}."


def undecided(pairs: Sequence[Pair], sheet: str) -> SpadesError | None:
    lines = []
    for pair in pairs:
        if pair.earlier and pair.status is Status.IN_DOUBT:
            corrected = f"game {pair.earlier.game.id} corrected ({_what_changed(pair)})"
            lines.append(f"{_placed(pair.game)} may be {corrected}, or another game.")
        elif pair.earlier and pair.status is Status.AMENDED_HERE:
            lines.append(
                f"{_placed(pair.game)} has changed in the sheet, and game {pair.game.id} was amended here too."
            )
    if not lines:
        return None
    if len(lines) > MOST_LISTED:
        lines[MOST_LISTED:] = [f"And {len(lines) - MOST_LISTED:,} more."]
    statuses = {pair.status for pair in pairs}
    advice = ["--replace to let the sheet's version take the earlier one's place"]
    if Status.IN_DOUBT in statuses:
        advice.append("--keep-both if they are different games")
    if Status.AMENDED_HERE in statuses:
        advice.append("--keep-amended to keep what was amended here")
    return SpadesError("\n".join(["Nothing was written.", *lines, f"Import again with {', or '.join(advice)}."]), sheet)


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


def _what_changed(pair: Pair) -> str:
    assert pair.earlier is not None
    old, new, parts = pair.earlier.as_it_stands, pair.game, []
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
    if differing and pair.status is not Status.EXTENDED and not _is_reversed(old, new):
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
        parts.append("the result")
    return "; ".join(parts) or ("its last hand" if pair.status is Status.EXTENDED else "the way that it is written")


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
