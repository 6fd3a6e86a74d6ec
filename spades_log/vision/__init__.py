"""Reading cards from a photograph. It knows pictures, and no logs. `reader.py` is the way in."""
