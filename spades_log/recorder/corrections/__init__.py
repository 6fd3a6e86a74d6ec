"""The amendments that each `fix` and `rule` writes."""
