"""How the llvm dialect is inlined. It needs analyses, which a dialect's own package may not import."""
