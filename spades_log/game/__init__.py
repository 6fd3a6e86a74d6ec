"""The rules of Spades, as values. Nothing here finds fault with a log, or touches a file, a terminal or a database."""

# Raise this when a replay would give a different result: databases then rebuild themselves.
ENGINE_VERSION = 6
