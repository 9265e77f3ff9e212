"""The meaning of the llvm dialect's ops."""
