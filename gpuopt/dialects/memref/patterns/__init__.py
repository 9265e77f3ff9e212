"""The memref dialect's canonical patterns, by family."""
