"""Players who go by rules of thumb, and whole games between them."""
