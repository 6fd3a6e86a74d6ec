"""The second door: a small server, so that the table's phones can watch and record."""
