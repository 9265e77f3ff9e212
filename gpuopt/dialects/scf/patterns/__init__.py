"""The scf dialect's canonical patterns."""
