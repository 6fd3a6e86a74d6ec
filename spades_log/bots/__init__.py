"""Simulated games, for samples, tests and benchmarks."""
