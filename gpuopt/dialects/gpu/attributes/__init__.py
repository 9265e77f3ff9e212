"""The gpu dialect's attributes."""
