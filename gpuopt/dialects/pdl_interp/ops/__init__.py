"""The pdl_interp dialect's ops, by family."""
