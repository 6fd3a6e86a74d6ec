"""What users see: the terminal, JSON and the page."""
