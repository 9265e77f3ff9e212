"""The linalg dialect, on tensors and on memrefs. Its ops run as they are, and so can check their own lowering."""
