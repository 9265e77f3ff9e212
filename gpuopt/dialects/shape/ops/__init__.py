"""The shape dialect's ops, by family."""
