"""The questions of a profile, a file for each. Each gives a `ProfileLine`."""
