"""The nvvm dialect's attributes."""
