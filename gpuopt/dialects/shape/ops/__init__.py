"""The ops of the shape dialect, by family."""
