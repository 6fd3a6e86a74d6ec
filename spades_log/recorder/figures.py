"""The figures in `tally` and `pad` lines, which `fix` takes too."""

from spades_log.game.errors import SpadesError
from spades_log.recorder.commands import WritePad
from spades_log.recorder.line import Line


def read_counts(line: Line) -> dict[str, int]:
    first = line.name()
    counts = {first: line.tricks_of(first)}
    while line:
        name = line.name()
        if name in counts:
            raise SpadesError(f"{name} is counted twice in this line.")
        # The last name may stand without its count, which is then worked out.
        if line:
            counts[name] = line.tricks_of(name)
    return counts


def read_pad(line: Line) -> WritePad:
    totals: dict[str, int] = {}
    bags: dict[str, int] = {}
    while line or not totals:
        side = line.side()
        if side in totals:
            raise SpadesError(f"{side} has two totals in this line.")
        totals[side] = line.number(f"the pad's total for {side}")
        if line.take("bags"):
            bags[side] = line.number("a number of bags")
    return WritePad(totals, bags)
