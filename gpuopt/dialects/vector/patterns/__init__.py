"""The vector dialect's canonical patterns, by family."""
