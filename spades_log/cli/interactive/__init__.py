"""Questions and full-screen programs at a terminal."""
