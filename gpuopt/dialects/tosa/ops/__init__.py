"""The ops of the tosa dialect, by family."""
