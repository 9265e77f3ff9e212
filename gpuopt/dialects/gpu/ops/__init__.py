"""The gpu dialect's ops, by family."""
