"""The ops of the pdl_interp dialect, by family."""
