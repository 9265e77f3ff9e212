"""The llvm dialect's ops, by family."""
