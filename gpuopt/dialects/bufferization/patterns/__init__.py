"""The bufferization dialect's canonical patterns, by family."""
