"""The nvvm dialect's ops, by family."""
