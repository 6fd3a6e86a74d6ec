"""A file to cells, and what one cell says."""
