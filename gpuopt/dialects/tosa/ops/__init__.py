"""The tosa dialect's ops, by family."""
