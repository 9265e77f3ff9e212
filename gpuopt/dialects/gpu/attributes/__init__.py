"""The gpu dialect's attributes, by family."""
