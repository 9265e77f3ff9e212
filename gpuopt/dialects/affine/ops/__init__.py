"""The affine dialect's ops, by family."""
