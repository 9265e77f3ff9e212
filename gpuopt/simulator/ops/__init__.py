"""The meaning of each op. `meanings.py` says which module knows which dialect."""
