"""The llvm dialect's attributes."""
