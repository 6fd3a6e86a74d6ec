"""Seeded games, slips and seasons, which the tests and the benchmarks share."""
