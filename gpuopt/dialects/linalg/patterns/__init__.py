"""The linalg dialect's canonical patterns, by family."""
