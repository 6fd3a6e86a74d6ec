"""JSON for programs. Its keys are a promise: add, but never rename or remove."""
