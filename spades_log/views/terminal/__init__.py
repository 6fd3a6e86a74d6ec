"""Text and tables for a terminal or a pipe."""
