"""Passes on tensors, and the sets of rules that simplify their slices and reshapes."""
