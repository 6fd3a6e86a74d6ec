"""Two-player hands with both hands face up: what perfect play could have done."""
