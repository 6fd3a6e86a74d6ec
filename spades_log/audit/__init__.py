"""A judged game with its explanations: why the pad is wrong, and whether it mattered."""
