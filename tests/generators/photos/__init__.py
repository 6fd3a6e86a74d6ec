"""Drawn photographs of cards, for training the camera and for testing it. `scenes.py` is the way in."""
