"""The bufferization dialect's canonical patterns."""
