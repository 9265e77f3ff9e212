"""The tensor dialect's ops, by family."""
