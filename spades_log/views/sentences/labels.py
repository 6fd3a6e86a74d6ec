"""A name where it stands alone, or begins a sentence."""

from spades_log.practice.drill_names import DESCRIPTIONS


def as_a_label(name: str) -> str:
    """A drill's names take a capital there. Anyone else's stay as they were typed."""
    return name.capitalize() if name in DESCRIPTIONS else name
