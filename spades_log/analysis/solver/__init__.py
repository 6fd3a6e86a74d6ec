"""Exact play of a two-player hand, with both hands face up."""
