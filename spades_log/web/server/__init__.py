"""All that knows HTTP: the routes, who is let in, and where to listen."""
