"""The llvm dialect's attributes, by family."""
