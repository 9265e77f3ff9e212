"""The spirv dialect's attributes, by family."""
