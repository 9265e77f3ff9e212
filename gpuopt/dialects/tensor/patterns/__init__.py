"""The tensor dialect's canonical patterns."""
