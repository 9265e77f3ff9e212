"""The nvvm dialect's attributes, by family."""
