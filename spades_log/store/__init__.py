"""Games in DuckDB. The logs' own lines are the truth, and every other table is a replay of them."""

# Raise this when derived.sql or the rows put in it change: databases then rebuild themselves.
SCHEMA_VERSION = 8
PUBLIC_TABLES = (
    "games",
    "players",
    "bids",
    "scores",
    "plays",
    "draws",
    "adjustments",
    "findings",
    "reviews",
    "decisions",
)
