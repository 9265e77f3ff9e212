"""The commands other than `gpuopt` itself."""
