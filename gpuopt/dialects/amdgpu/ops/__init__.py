"""The amdgpu dialect's ops, by family."""
