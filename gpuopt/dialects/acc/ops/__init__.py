"""The ops of the acc dialect, by family."""
