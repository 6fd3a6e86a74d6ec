"""Importing the same sheet all season: each of its games is paired with what earlier imports brought."""
