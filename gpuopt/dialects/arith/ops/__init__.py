"""The arith dialect's ops, by family."""
