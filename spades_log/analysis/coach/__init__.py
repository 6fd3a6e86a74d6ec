"""What each draw, bid and card is worth, from what its player could see."""

# Raise this when its figures change. Stored reviews then count as an older coach's, until they are redone.
COACH_VERSION = 3
