"""Edits to the cards of a recorded hand, and the search for the one that makes a faulty hand legal."""
