"""Lowerings to SPIR-V, and the host code that launches it."""
