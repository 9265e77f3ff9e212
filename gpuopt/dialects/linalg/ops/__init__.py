"""The linalg dialect's ops, by family."""
