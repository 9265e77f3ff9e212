"""The vector dialect's canonical patterns."""
