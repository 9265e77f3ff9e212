"""Lowerings to the LLVM dialect, and the steps that lead to them."""
