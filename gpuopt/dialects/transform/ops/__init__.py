"""The transform dialect's ops, by family."""
