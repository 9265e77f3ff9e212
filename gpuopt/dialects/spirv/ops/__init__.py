"""The spirv dialect's ops, by family."""
