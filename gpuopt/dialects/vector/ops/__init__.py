"""The vector dialect's ops, by family."""
