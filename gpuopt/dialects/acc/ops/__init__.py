"""The acc dialect's ops, by family."""
