"""The scf dialect's canonical patterns, by family."""
