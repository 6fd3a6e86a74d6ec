"""The commands. Each imports its heavy libraries only when it runs, so that the others start quickly."""
