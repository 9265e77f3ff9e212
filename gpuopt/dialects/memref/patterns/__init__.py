"""The memref dialect's canonical patterns."""
