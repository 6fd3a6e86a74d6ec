"""The phones: their screens and requests. `handlers.py` is the way in, and only `server/` knows HTTP."""
