"""Passes that make and transform kernels and launches."""
