"""The smt dialect's ops, by family."""
