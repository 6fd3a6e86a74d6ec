"""Training the camera's two networks, on nothing but drawn pictures."""
