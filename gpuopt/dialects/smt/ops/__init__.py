"""The ops of the smt dialect, by family."""
