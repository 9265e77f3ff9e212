"""The spirv dialect's attributes."""
