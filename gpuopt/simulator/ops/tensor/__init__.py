"""The tensor dialect, and what ops of other dialects do when they are given tensors."""
