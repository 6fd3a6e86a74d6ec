"""A table's lines to people, figures and events."""
