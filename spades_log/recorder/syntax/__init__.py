"""Typed lines: parsing them into commands, and the hints, help and examples that go with them."""
