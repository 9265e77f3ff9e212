"""The interpreter of transform scripts, and what each transform op means. `meanings.py` says how to add one."""
