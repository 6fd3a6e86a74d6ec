"""Who will read a message, which decides what it may name."""

from enum import Enum, auto


class Audience(Enum):
    # Has the file, and may know every card: messages name its lines.
    AUDITOR = auto()
    # Reads a page, and never sees the file: no lines.
    PLAYER = auto()
    # Everyone, while the hand is being played: no lines, and no card that has not been played.
    TABLE = auto()
