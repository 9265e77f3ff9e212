"""The tensor dialect's canonical patterns, by family."""
