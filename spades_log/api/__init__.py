"""The public Python API, which `spades_log/__init__.py` names. It goes by the same paths as the commands."""
