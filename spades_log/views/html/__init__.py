"""The pages that stand alone as files."""
