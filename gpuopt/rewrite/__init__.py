"""The two drivers that apply rules: a greedy worklist, and a one-shot conversion."""
