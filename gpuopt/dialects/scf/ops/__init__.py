"""The scf dialect's ops, by family."""
