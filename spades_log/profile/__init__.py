"""A player's profile: verdicts in plain sentences, from plain rows. `profiles.py` is the way in."""
