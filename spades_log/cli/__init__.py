"""The commands, a module for each. commands.py lists them, and loads only the one that is called."""
