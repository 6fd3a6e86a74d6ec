"""The verdicts of the reports, by subject. Each is worked out from the plain rows of one variant."""
