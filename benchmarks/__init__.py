"""Measurements. Each speed is a ratio to a yardstick timed in the same run."""
