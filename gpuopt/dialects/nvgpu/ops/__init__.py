"""The nvgpu dialect's ops, by family."""
