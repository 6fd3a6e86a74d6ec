"""The referee's findings, repairs, events and scores, in players' words."""
