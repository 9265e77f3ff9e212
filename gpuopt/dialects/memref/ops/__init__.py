"""The memref dialect's ops, by family."""
