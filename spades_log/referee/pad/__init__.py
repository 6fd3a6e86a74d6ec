"""The table's own score pad: checking it, and working the tricks out where it has none."""
