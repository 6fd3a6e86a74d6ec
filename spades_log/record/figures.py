"""The figures in `tally`, `pad` and `adjust` lines."""

from collections.abc import Mapping

from spades_log.game.cards import TRICKS
from spades_log.game.errors import SpadesError
from spades_log.game.events import Adjust, Score
from spades_log.game.seating import SIDES, Seating
from spades_log.record.typed import Words, names_at


def typed_counts(words: Words, seating: Seating) -> dict[str, int]:
    counts: dict[str, int] = {}
    while words or not counts:
        name = words.name(names_at(seating))
        if name in counts:
            raise SpadesError(f"{name} is counted twice in this line.")
        if counts and not words:
            break
        counts[name] = words.number(f"the tricks that {name} took")
        if not 0 <= counts[name] <= TRICKS:
            raise SpadesError(f"A count of tricks is from 0 to {TRICKS}, not {counts[name]}.")
    return counts


def completed_tally(counts: Mapping[str, int], seating: Seating) -> dict[str, int]:
    """The tally with its last count filled in, where only one is left out."""
    names = [[seating.players[seat] for seat in members] for members in seating.members]
    missing = [[name for name in names[side] if name not in counts] for side in SIDES]
    shares = [sum(counts.get(name, 0) for name in names[side]) for side in SIDES]
    open_sides = [side for side in SIDES if missing[side] and seating.sides[side] not in counts]
    if len(open_sides) != 1:
        return dict(counts)
    side = open_sides[0]
    left = TRICKS - counts.get(seating.sides[1 - side], shares[1 - side])
    if left < shares[side]:
        raise SpadesError(f"Those counts add up to more than {TRICKS} tricks.")
    by_team = len(missing[side]) > 1 or (seating.partnered and seating.sides[1 - side] in counts)
    return {**counts, seating.sides[side]: left} if by_team else {**counts, missing[side][0]: left - shares[side]}


def typed_side(words: Words, seating: Seating) -> str:
    return seating.sides[seating.side(words.name(names_at(seating)))]


def typed_pad(words: Words, seating: Seating) -> Score:
    totals: dict[str, int] = {}
    bags: dict[str, int] = {}
    while words or not totals:
        side = typed_side(words, seating)
        if side in totals:
            raise SpadesError(f"{side} has two totals in this line.")
        totals[side] = words.number(f"the pad's total for {side}")
        if words.take("bags"):
            bags[side] = words.number("a number of bags")
    return Score(totals, bags=bags or None)


def typed_adjustment(words: Words, seating: Seating) -> Adjust:
    side = typed_side(words, seating)
    figures, is_set = {}, False
    if (points := words.maybe_number()) is not None:
        figures["points"] = points
    while word := words.take("points", "bags", "tricks", "set"):
        if word == "set":
            is_set = True
        elif word != "points" or points is None:
            figures[word] = words.number(f"a number after {word}")
    if not figures and not is_set:
        raise words.expected("points, bags N, tricks N or set")
    if words.next.lstrip("+-−").isdigit():
        raise SpadesError("Put the word before its number, as in: adjust ann 253 bags 7")
    points, bags, tricks = (figures.get(name, 0) for name in ("points", "bags", "tricks"))
    return Adjust(side, points, bags, tricks, is_set, words.rest() or None)
