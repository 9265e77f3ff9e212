"""Passes on tensors, and the sets of rules that simplify their slices and reshapes. `rule_sets.py` names the sets."""
