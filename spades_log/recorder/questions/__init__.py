"""What the table is asked before an entry is recorded. `settle.py` is the way in, for a screen or the prompt."""
