"""Checking one hand's moves. `hand.py` hands each to the checker for its part of the rules."""
